#include "scene/readouts.hpp"

#include "scene/names.hpp"
#include "scene/scene_file.hpp"
#include "study/scene_run.hpp"
#include "support/errors.hpp"
#include "world/world.hpp"

#include <numbers>

namespace carom {
namespace {

// It falls for 1 s, lands at 10 m/s, and is back at 2 s.
Scene dropped_ball(const std::string& measured, const std::string& formula = "") {
    Scene scene =
        parse_scene(R"({gravity: [0, -10, 0], contact: {e: 0.5, mu: 0}, time_step: 0.03, lesson: {seconds: 2.4},
        bodies: [{name: floor, shape: plane}, {name: ball, shape: sphere, radius: 1, mass: 2, position: [0, 6, 0]},
                 {name: "far box", shape: box, position: [9, 0.5, 0]}]})",
                    "");
    scene.lesson.readouts = {{.formula = formula, .measured = measured}};
    return scene;
}

ReadoutValue readout_of(const std::string& expression) { return measure_lesson(dropped_ball(expression)).at(0); }

TEST(Expressions, GiveWhatTheDocsSay) {
    const std::vector<std::pair<std::string, double>> cases{
        {"1 + 2 * 3 - 8 / 4 / 2", 6},
        {"-2^2 + 2^3^2 + 2^-1", 508.5},
        {"a = 3; b = a + 1; sqrt(a^2 + b^2)", 5},
        {"if(1 < 2 and not(2 <= 1 or 1 == 2), min(3, 4), none)", 3},
        {"degrees(atan2(1, 1)) + 2 * elliptic_k(0)", 45 + std::numbers::pi},
        {"e + contact.e + g + ball.mass + 'far box'.size.x", 14},
        {"start(ball.y) + start(energy.potential)", 6 + 125},
        {"highest(ball.y)", 6},
        {"lowest(-t)", -2.4},
        {"when(t > 0.29, ball.velocity.y)", -3},
        {"before(1, t)", 1},
        {"before(ball, 1, ball.vy)", -10},
        {"after(floor, ball, 2, ball.vy)", 2.5},
        {"after(ball, last, j_n)", 15},
        {"impacts(ball, floor) + impacts('far box') + impact_count", 4},
        {"peak(ball, 1)", 1 + 1.25},
        {"peak(ball, 2)", 1 + 0.3125},
        {"crossing(2, ball.vy)", 1.5},
        {"sum(each.mass) + sum(each.x > 1)", 4}};
    for (const auto& [expression, expected] : cases) {
        const ReadoutValue value = readout_of(expression);
        EXPECT_NEAR(value.measured.value_or(NAN), expected, 1e-9) << expression << " " << value.problem;
    }
}

TEST(Expressions, WhatHasNotHappenedHasNoValue) {
    for (const char* expression : {"after(9, j_n)", "1 + peak(ball, 9)", "when(t > 99, 1) < 2", "1 / 0", "none",
                                   "after(ball, 1, 'far box'.y)"}) {
        const ReadoutValue value = readout_of(expression);
        EXPECT_FALSE(value.measured) << expression;
        EXPECT_EQ(value.problem, "") << expression;
    }
}

TEST(Expressions, SlipsAreNamed) {
    std::string doubling = "a = 1";
    for (int i = 0; i < 60; ++i) doubling += "; a = a + a";
    const std::vector<std::pair<std::string, std::string>> cases{{"bal.y", "\"ball\""},
                                                                 {"ball.sped", "\"speed\""},
                                                                 {"sqr(2)", "\"sqrt\""},
                                                                 {"kinetc", "\"kinetic\""},
                                                                 {"ball", "is a body"},
                                                                 {"(1 + 2", "the end"},
                                                                 {"2 pi", "an operator"},
                                                                 {"j_n", "inside before()"},
                                                                 {"each.y", "inside sum()"},
                                                                 {"after(1, kinetic)", "totals"},
                                                                 {"sum(sum(1))", "another total"},
                                                                 {"peak(ball, 0)", "last"},
                                                                 {"'ball", "closing quote"},
                                                                 {std::string(500, '('), "deeply"},
                                                                 {doubling, "too long"}};
    for (const auto& [expression, cause] : cases) EXPECT_TRUE(mentions(readout_of(expression).problem, {cause}));
}

TEST(Measurer, FormulasFollowASliderAtOnce) {
    const Scene scene = dropped_ball("after(1, ball.vy)", "10 * e");
    World world(scene.settings, scene.bodies);
    Measurer measurer(scene.lesson.readouts, world);
    for (int i = 0; i < 40; ++i) {
        world.step();
        measurer.observe(world);
    }
    EXPECT_TRUE(measurer.values(world)[0].agrees);
    EXPECT_FALSE(measurer.disturbed(world));

    Settings livelier = scene.settings;
    livelier.contact.e = 0.75;
    world.set_settings(livelier);
    EXPECT_EQ(measurer.values(world)[0].formula, 7.5);
    EXPECT_FALSE(measurer.values(world)[0].agrees);
    EXPECT_TRUE(measurer.disturbed(world));
}

TEST(Measurer, ACopyRewindsWithASnapshot) {
    const Scene scene = dropped_ball("impacts(ball)");
    World world(scene.settings, scene.bodies);
    Measurer measurer(scene.lesson.readouts, world);
    const Measurer kept = measurer;
    const auto snapshot = world.snapshot();
    for (int pass = 0; pass < 2; ++pass) {
        world.restore(*snapshot);
        measurer = kept;
        for (int i = 0; i < 40; ++i) {
            world.step();
            measurer.observe(world);
        }
        EXPECT_EQ(measurer.values(world)[0].measured, 1);
    }
}

TEST(Measurer, RenamingABodyLeavesOtherWordsAlone) {
    Scene scene;
    scene.lesson.readouts = {{.formula = "min(e, 1) * e.e + after(a, e, 1, e) + impacts(e) + before(last, e)"}};
    rename_in_lesson(scene, "e", "x");
    EXPECT_EQ(scene.lesson.readouts[0].formula, "min(e, 1) * x.e + after(a, x, 1, e) + impacts(x) + before(last, e)");
}

}  // namespace
}  // namespace carom
