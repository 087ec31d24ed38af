#include "fit/trials.hpp"

#include "core/portable.hpp"
#include "study/scene_run.hpp"

#include <algorithm>
#include <cmath>

namespace carom {

double Weighing::cost(const Numbers& residuals) const {
    double sum = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const double term = square(weights[i] * residuals[i]);
        sum += is_robust ? portable::log1p(term) : term;
    }
    return sum;
}

Numbers Weighing::weighted(Numbers residuals) const {
    for (std::size_t i = 0; i < weights.size(); ++i) residuals[i] *= weights[i];
    return residuals;
}

Weighing weighing_by(const Track& track, const Numbers& errors, double until, bool is_robust) {
    Weighing weighing{.until = until, .is_robust = is_robust};
    for (std::size_t s = 0; s < errors.size(); ++s) {
        for (const double time : track.series[s].times) weighing.weights.push_back(time <= until ? 1 / errors[s] : 0);
    }
    return weighing;
}

Trials::Trials(const Track& track, const Unknowns& unknowns, int threads, FitStop stop,
               std::function<void(int)> progress)
    : track_(track), unknowns_(unknowns), pool_(threads), stop_(std::move(stop)), progress_(std::move(progress)) {}

Trial Trials::run(Numbers guess, double until) { return std::move(run_all({std::move(guess)}, until).front()); }

std::vector<Trial> Trials::run_all(std::vector<Numbers> guesses, double until) {
    std::vector<Trial> trials(guesses.size());
    pool_.run(guesses.size(), [&](std::size_t index, std::size_t) {
        Trial& trial = trials[index];
        trial.guess = std::move(guesses[index]);
        for (std::size_t j = 0; j < trial.guess.size(); ++j)
            trial.guess[j] = std::clamp(trial.guess[j], unknowns()[j].least, unknowns()[j].most);
        try {
            trial.residuals = track_residuals(unknowns_.scene_of(trial.guess), track_, until, stop_);
        } catch (const BreakdownError&) {
            trial.residuals.assign(point_count(track_), limits::position.most);
        }
    });
    runs_ += static_cast<int>(trials.size());
    if (progress_) progress_(runs_);
    return trials;
}

std::vector<Numbers> Trials::slopes_at(const Trial& trial, double until, const Descent& descent) {
    constexpr double nudge = 1e-4;  // well above the solver's tolerances, and well below any curve in the motion
    std::vector<Numbers> slopes =
        descent.known_slopes ? *descent.known_slopes : std::vector<Numbers>(trial.guess.size());
    std::vector<std::size_t> nudged;
    std::vector<Numbers> guesses;
    for (std::size_t j = 0; j < slopes.size(); ++j) {
        if (descent.known_slopes && std::ranges::count(descent.renewed, j) == 0) continue;
        nudged.push_back(j);
        guesses.emplace_back(trial.guess)[j] += trial.guess[j] + nudge > unknowns()[j].most ? -nudge : nudge;
    }
    std::vector<Trial> results = run_all(std::move(guesses), until);
    for (std::size_t k = 0; k < nudged.size(); ++k) {
        const double change = results[k].guess[nudged[k]] - trial.guess[nudged[k]];
        Numbers& slope = slopes[nudged[k]] = std::move(results[k].residuals);
        for (std::size_t i = 0; i < slope.size(); ++i)
            slope[i] = change == 0 ? 0 : (trial.residuals[i] - slope[i]) / change;
    }
    return slopes;
}

// An unknown that would leave its range, or leap, is held at that limit, and the rest are solved for again.
Numbers Trials::bounded_step(const Numbers& guess, const std::vector<Numbers>& slopes, Numbers target,
                             double damping) const {
    constexpr double longest_step = 0.5;
    constexpr double least_ridge = 0.3;  // keeps an unknown still while the track says nothing of it
    Numbers step(guess.size());
    std::vector<std::size_t> loose(guess.size());
    for (std::size_t j = 0; j < loose.size(); ++j) loose[j] = j;
    while (!loose.empty()) {
        std::vector<const Numbers*> columns;
        Numbers ridge;
        for (const std::size_t j : loose) {
            columns.push_back(&slopes[j]);
            ridge.push_back(std::sqrt(damping * sum_of_squares(slopes[j]) + square(least_ridge)));
        }
        const Numbers wanted = solve_least_squares(columns, target, ridge);
        std::vector<std::size_t> still_loose;
        for (std::size_t k = 0; k < loose.size(); ++k) {
            const std::size_t j = loose[k];
            step[j] = std::clamp(std::isfinite(wanted[k]) ? wanted[k] : 0,
                                 std::max(unknowns()[j].least - guess[j], -longest_step),
                                 std::min(unknowns()[j].most - guess[j], longest_step));
            step[j] == wanted[k] ? still_loose.push_back(j) : add_multiple(target, -step[j], slopes[j]);
        }
        if (still_loose.size() == loose.size()) break;
        loose = still_loose;
    }
    return step;
}

Trial Trials::descend(Trial trial, const Weighing& weighing, const Descent& descent) {
    constexpr double least_damping = 1e-7;
    constexpr double most_damping = 10;
    constexpr double damping_factor = 20;
    double damping = least_damping;
    for (int steps = 0; steps < descent.most_steps; ++steps) {
        Weighing local = weighing;
        for (std::size_t i = 0; weighing.is_robust && i < local.weights.size(); ++i)
            local.weights[i] /= std::sqrt(1 + square(local.weights[i] * trial.residuals[i]));
        std::vector<Numbers> slopes = slopes_at(trial, weighing.until, descent);
        for (Numbers& slope : slopes) slope = local.weighted(std::move(slope));
        const Numbers target = local.weighted(trial.residuals);
        const double cost = weighing.cost(trial.residuals);
        const double least_gain = descent.least_gain + descent.least_gain_share * cost;
        for (;; damping = std::max(damping * damping_factor, 1e-3)) {
            if (damping > most_damping) return trial;
            const Numbers step = bounded_step(trial.guess, slopes, target, damping);
            Numbers left = target;
            for (std::size_t j = 0; j < step.size(); ++j) add_multiple(left, -step[j], slopes[j]);
            const double promised = sum_of_squares(target) - sum_of_squares(left);
            if (promised < 0) continue;
            Numbers guess = trial.guess;
            add_multiple(guess, 1, step);
            Trial next = run(guess, weighing.until);
            double gain = cost - weighing.cost(next.residuals);
            // Reweighting understates how far a robust fit can go, so a step that pays is tried at twice the length.
            for (double more = 1; weighing.is_robust && gain > std::max(promised, least_gain) && more <= 4; more *= 2) {
                add_multiple(guess, more, step);
                Trial farther = run(guess, weighing.until);
                if (cost - weighing.cost(farther.residuals) <= gain) break;
                next = std::move(farther);
                gain = cost - weighing.cost(next.residuals);
            }
            if (gain > 0) trial = std::move(next);
            if (std::max(promised, gain) <= least_gain) return trial;
            if (gain > 0) break;
        }
        damping = std::max(damping / damping_factor, least_damping);
    }
    return trial;
}

}  // namespace carom
