#include "study/scene_run.hpp"
#include "scene/scene_file.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace carom {
namespace {

RunOutcome run_free_fall(const RunOptions& options) {
    const Scene scene =
        parse_scene("{gravity: [0, -10, 0], time_step: 0.01, bodies: [{name: ball, shape: sphere}]}", "");
    return run_scene(scene.settings, scene.bodies, scene.mechanism, options);
}

TEST(SceneRun, ObserversSeeTheStartAndEveryStep) {
    std::vector<double> heights;
    std::vector<double> shares;
    const Readout speed{.measured = "ball.speed"};
    const RunOutcome outcome =
        run_free_fall({.steps = 100,
                       .readouts = {&speed, 1},
                       .observers = {[&](const World& world) { heights.push_back(world.states()[0].position.y); }},
                       .progress = [&](double share) { shares.push_back(share); }});
    ASSERT_EQ(heights.size(), 101U);
    for (int step = 0; step <= 100; ++step) EXPECT_NEAR(heights[step], -5 * (0.01 * step) * (0.01 * step), 1e-12);
    EXPECT_NEAR(outcome.values.at(0).measured.value_or(0), 10, 1e-12);
    EXPECT_FALSE(outcome.stopped_early);
    ASSERT_FALSE(shares.empty());
    EXPECT_TRUE(std::ranges::is_sorted(shares) && shares.front() == 0 && shares.back() > 0.8 && shares.back() <= 1);
}

TEST(SceneRun, StopsWhenAsked) {
    const RunOutcome outcome =
        run_free_fall({.steps = 100, .should_stop = [](const World& world) { return world.step_count() == 7; }});
    EXPECT_TRUE(outcome.stopped_early);
    EXPECT_EQ(outcome.world.step_count(), 7U);
}

TEST(SceneRun, DoesNotCountABurstAsLeftToNewtonsLaw) {
    const Scene scene = parse_scene(
        "{law: elastic, gravity: [0, 0, 0], bursts: [{time: 0.02, a: left, b: right, energy: 1}], bodies: ["
        "{name: left, shape: sphere}, {name: right, shape: sphere, position: [2, 0, 0]}]}",
        "");
    const RunOutcome outcome = run_scene(scene.settings, scene.bodies, scene.mechanism, {.steps = 4});
    EXPECT_EQ(outcome.world.impact_count(), 1U);
    EXPECT_EQ(outcome.fallback_count, 0U);
}

}  // namespace
}  // namespace carom
