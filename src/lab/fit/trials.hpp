// Runs guesses side by side, and improves one by the method of Levenberg and Marquardt. What is run never depends on
// the number of threads.
#pragma once

#include "core/thread_pool.hpp"
#include "fit/residuals.hpp"
#include "fit/unknowns.hpp"

namespace carom {

struct Trial {
    Numbers guess;
    Numbers residuals;
};

// How much each point counts.
struct Weighing {
    Numbers weights;  // one over its error; 0 leaves it out
    double until = infinity;
    bool is_robust = false;  // by Cauchy's loss, in which a far point counts little more than a fairly far one

    double cost(const Numbers& residuals) const;
    Numbers weighted(Numbers residuals) const;
};

// Gives every point up to `until` the error of its series.
Weighing weighing_by(const Track& track, const Numbers& errors, double until, bool is_robust);

struct Descent {
    int most_steps = 1;
    double least_gain = 0;        // a step that promises less is not taken
    double least_gain_share = 0;  // of the cost

    // If slopes are known from nearby, only those of the renewed unknowns are run again.
    const std::vector<Numbers>* known_slopes = nullptr;
    std::vector<std::size_t> renewed;
};

class Trials {
public:
    // `progress` is told the count of runs so far.
    Trials(const Track& track, const Unknowns& unknowns, int threads, FitStop stop, std::function<void(int)> progress);

    const std::vector<Unknown>& unknowns() const { return unknowns_.all(); }
    int runs() const { return runs_; }

    // A run that breaks down is far from every point. All of these throw FitStopped.
    Trial run(Numbers guess, double until);
    std::vector<Trial> run_all(std::vector<Numbers> guesses, double until);

    // How the run's values change with each unknown.
    std::vector<Numbers> slopes_at(const Trial& trial, double until, const Descent& descent = {});

    Trial descend(Trial trial, const Weighing& weighing, const Descent& descent);

private:
    Numbers bounded_step(const Numbers& guess, const std::vector<Numbers>& slopes, Numbers target,
                         double damping) const;

    const Track& track_;
    const Unknowns& unknowns_;
    ThreadPool pool_;
    FitStop stop_;
    std::function<void(int)> progress_;
    int runs_ = 0;
};

}  // namespace carom
