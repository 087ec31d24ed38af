// Takes a world's steps, on another thread if asked, so that no step can hold up the caller.
#pragma once

#include "platform/job.hpp"
#include "session/history.hpp"

#include <atomic>
#include <chrono>
#include <functional>

namespace carom {

using WallClock = std::chrono::steady_clock;

inline double seconds_since(WallClock::time_point start) {
    return std::chrono::duration<double>(WallClock::now() - start).count();
}

// Times this close are the same instant.
inline constexpr double same_instant = 1e-9;

struct StepOptions {
    bool in_background = false;  // otherwise, and wherever jobs have no threads, each call waits for its steps
    double long_after = 0.5;     // s of wall time after which a step counts as long

    // Called on the stepping thread, as part of each step of the run or its ghost. Tests hold a step open with it.
    std::function<void(const World&, const AbandonFlag& abandoned)> before_step;
};

// Steps that are taken in one go. There is always at least one.
struct Stride {
    SeekGoal until;
    double wall_seconds = 0;  // after which no further step is begun
    BodyId watched = no_body;
    std::shared_ptr<OutsideLaw> outside_law;
};

// A step that gave no usable state.
struct StepFailure {
    std::uint64_t from_step = 0;  // the last that can be reached
    std::string cause;
};

// What a stride leaves to be recorded.
struct StrideRecord {
    Measurer measurer;
    RunPoint begin;               // of the last step
    std::vector<BodyState> from;  // the states there
    std::vector<NumberedImpact> impacts;
    std::vector<Sample> samples;
    double wall_seconds = 0;
    std::optional<StepFailure> failure;  // if set, the world must be restored
};

// The worker takes the caller's world away, and shares nothing with the caller. If it is soon done, the world comes
// straight back. Only if it is late does the caller get a copy, as the world was before the stride. To abandon the
// stride is then just to keep that copy.
class Stepper {
public:
    Stepper(StepOptions options, int threads) : options_(std::move(options)), threads_(threads) {}

    // Each moves `world` on and gives the record; or gives nothing, as the steps are still under way.
    std::optional<StrideRecord> begin(World& world, const Measurer& measurer, const Stride& stride);
    std::optional<StrideRecord> collect(World& world);

    void abandon() { late_.reset(); }  // returns at once

    bool is_late() const { return late_ != nullptr; }
    bool is_long() const;  // the one step under way has taken StepOptions::long_after
    const StepOptions& options() const { return options_; }

private:
    struct Signals {
        AbandonFlag abandoned = false;
        std::atomic<WallClock::time_point> step_began = WallClock::now();
    };

    struct Outcome {
        World world;
        StrideRecord record;
    };

    struct Worker {
        ~Worker();

        std::shared_ptr<Signals> signals = std::make_shared<Signals>();
        Job<Outcome> job;
    };

    static StrideRecord take_steps(World& world, Measurer measurer, const Stride& stride, const StepOptions& options,
                                   Signals& signals);

    StepOptions options_;
    int threads_;
    std::unique_ptr<Worker> late_;
    std::optional<World> spare_;  // the last copy, whose memory the next one uses again
};

}  // namespace carom
