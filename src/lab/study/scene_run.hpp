// The one loop that runs a scene from its start, with nobody's hand in it. Runs share nothing, so any number of threads
// may each do one.
#pragma once

#include "scene/readouts.hpp"
#include "world/world.hpp"

#include <chrono>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <vector>

namespace carom {

// Sees the world before the first step, and again after each.
using RunObserver = std::function<void(const World&)>;

struct RunOptions {
    std::int64_t steps = 0;
    int threads = 1;
    std::span<const Readout> readouts;
    bool record_impacts = false;  // for observers that read World::impacts; readouts ask for themselves
    std::vector<RunObserver> observers;
    std::function<void(double)> progress;           // is told the share of the steps done, now and then
    std::function<bool(const World&)> should_stop;  // is asked before each step
    const AbandonFlag* abandon = nullptr;  // stops it even within a step, and the outcome's world is then of no use
};

struct RunOutcome {
    World world;                       // as the last step left it
    std::vector<ReadoutValue> values;  // one for each readout
    bool stopped_early = false;
    std::uint64_t fallback_count = 0;                            // of impacts that the scene's law left to Newton's
    std::chrono::duration<double, std::milli> stepping_time{0};  // on the wall clock, without the observers' share
    std::chrono::duration<double, std::milli> longest_step{0};
};

class BreakdownError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// If a body's state has stopped being finite, throws a BreakdownError that names the body and the time.
void throw_if_broken_down(const World& world);

// Takes the bodies by value, so that a caller who moves them in does not hold a large scene twice while it runs.
// Throws BreakdownError, before any observer sees the step that broke down.
RunOutcome run_scene(const Settings& settings, std::vector<BodyDef> bodies, const MechanismDef& parts,
                     const RunOptions& options);

// The whole number of steps that is nearest to a time.
std::int64_t steps_in(double seconds, const Settings& settings);

// Runs the scene for lesson_seconds, so that both columns answer to its present values. It takes a few milliseconds for
// a few bodies, and gives nothing once `cancelled` returns true.
std::vector<ReadoutValue> measure_lesson(const Scene& scene, const std::function<bool()>& cancelled = {});

}  // namespace carom
