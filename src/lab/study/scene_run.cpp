#include "study/scene_run.hpp"

#include "core/assert.hpp"
#include "platform/job.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <cmath>

namespace carom {

void throw_if_broken_down(const World& world) {
    const std::optional<Breakdown>& broken = world.breakdown();
    if (!broken) return;
    throw BreakdownError("the motion of " + in_quotes(world.labels()[broken->body].name) + " stopped being finite at " +
                         rounded_text(broken->time) +
                         " s; look for an extreme mass, inertia or speed in it or in what it touched");
}

RunOutcome run_scene(const Settings& settings, std::vector<BodyDef> bodies, const MechanismDef& parts,
                     const RunOptions& options) {
    // A step of a small scene takes about a microsecond, so telling another thread of each would slow the run.
    constexpr std::int64_t steps_a_report = 16;
    CAROM_ASSERT(options.steps >= 0 && options.threads >= 1);

    RunOutcome outcome{World(settings, bodies, parts, options.threads)};
    bodies = std::vector<BodyDef>();
    World& world = outcome.world;
    Measurer measurer(options.readouts, world);
    Recording recording{.impacts = options.record_impacts || measurer.needs_impacts()};
    const bool may_fall_back = settings.law != LawKind::newton;
    if (may_fall_back && !recording.impacts) recording = {.impacts = true, .most_approximate_impacts = 0};
    std::uint64_t followed = 0;
    for (const RunObserver& observe : options.observers) observe(world);

    for (std::int64_t step = 0; step < options.steps; ++step) {
        share_the_thread();
        outcome.stopped_early = options.should_stop && options.should_stop(world);
        if (outcome.stopped_early) break;
        if (options.progress && step % steps_a_report == 0)
            options.progress(static_cast<double>(step) / static_cast<double>(options.steps));
        const auto start = std::chrono::steady_clock::now();
        outcome.stopped_early = !world.step(recording, options.abandon);
        if (outcome.stopped_early) break;
        const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
        outcome.stepping_time += taken;
        outcome.longest_step = std::max(outcome.longest_step, taken);
        throw_if_broken_down(world);
        if (may_fall_back) {
            followed += std::ranges::count_if(world.impacts(), [&](const ImpactRecord& impact) {
                return impact.law_used == settings.law || impact.is_burst;  // a burst needs no law
            });
            outcome.fallback_count = world.impact_count() - followed;
        }
        measurer.observe(world);
        for (const RunObserver& observe : options.observers) observe(world);
    }
    outcome.values = measurer.values(world);
    CAROM_ASSERT(outcome.values.size() == options.readouts.size());
    return outcome;
}

std::int64_t steps_in(double seconds, const Settings& settings) { return std::llround(seconds / settings.time_step); }

std::vector<ReadoutValue> measure_lesson(const Scene& scene, const std::function<bool()>& cancelled) {
    if (scene.lesson.readouts.empty()) return {};
    try {
        RunOutcome outcome = run_scene(scene.settings, scene.bodies, scene.mechanism,
                                       {.steps = steps_in(lesson_seconds(scene), scene.settings),
                                        .readouts = scene.lesson.readouts,
                                        .should_stop = [&](const World&) { return cancelled && cancelled(); }});
        if (outcome.stopped_early) return {};
        return std::move(outcome.values);
    } catch (const BreakdownError& error) {
        return {scene.lesson.readouts.size(), {.problem = error.what()}};
    }
}

}  // namespace carom
