// Runs every shipped scene. Its formulas must agree with its measurements, and both with what is worked out here.
#include "scene/catalog.hpp"
#include "scene/placeholders.hpp"
#include "scene/presets.hpp"
#include "scene/readouts.hpp"
#include "scene/scene_file.hpp"
#include "study/scene_run.hpp"
#include "study/worked_lesson.hpp"
#include "world/world.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <regex>
#include <set>

namespace carom {
namespace {

constexpr const char* shipped_scenes = CAROM_SOURCE_DIR "/scenes";
constexpr double earth_g = 9.81;

Scene shipped_scene(const std::string& name, const std::vector<std::string>& changes = {}) {
    Scene scene = read_scene(std::filesystem::path(shipped_scenes) / (name + ".json"));
    for (const std::string& change : changes) apply_override(scene, change);
    return scene;
}

struct StatedResult {
    std::size_t readout = 0;
    double value = 0;
};

// The rod of Kane's paradox, in the plane of its motion. Its rebound is cut to just keep the energy.
double kanes_lowered_e() {
    const double half_diagonal = 0.1 / std::numbers::sqrt2;
    const double x = (0.7 - half_diagonal) / std::numbers::sqrt2;
    const double y = (0.7 + half_diagonal) / std::numbers::sqrt2;
    const double inertia = (1.4 * 1.4 + 0.1 * 0.1) / 12;
    const double slip_share = 2.6 / std::sqrt(2 * earth_g * (1.7 - y));
    return std::sqrt(1 + ((inertia + x * x) * square(slip_share) - 2 * x * y * slip_share) / (inertia + y * y));
}

// Half a period of the spin about the middle axis: Euler's equations leave an integral, here by the midpoint rule.
double time_between_flips() {
    const double least = 2 * (0.2 * 0.2 + 0.9 * 0.9) / 12;
    const double middle = 2 * (1.5 * 1.5 + 0.2 * 0.2) / 12;
    const double most = 2 * (1.5 * 1.5 + 0.9 * 0.9) / 12;
    constexpr int slices = 2000;
    double time = 0;
    for (int i = 0; i < slices; ++i) {
        const double lost = 5 * std::sin(std::numbers::pi * (i + 0.5) / slices);  // √(5² − ω_z²)
        const double wx = std::sqrt(0.1 * 0.1 + middle * (most - middle) / (least * (most - least)) * square(lost));
        const double wy = std::sqrt(middle * (middle - least) / (most * (most - least))) * lost;
        time += lost * std::numbers::pi / slices * middle / ((most - least) * wx * wy);
    }
    return time;
}

std::map<std::string, std::vector<StatedResult>> stated_results() {
    const double slope = std::numbers::pi / 6;
    const double gentle_slope = std::numbers::pi / 18;
    const double clays_spin =
        0.5 * 3 * 1.1 / (1.5 * (1.2 * 1.2 / 3 + 0.06 * 0.06 / 12) + 0.5 * (0.4 * 0.07 * 0.07 + 1.1 * 1.1 + 0.1 * 0.1));
    const double plank_inertia = 2 * (0.16 * 0.16 + 2.4 * 2.4) / 12;
    return {{"playground", {}},
            {"two-carts", {{0, 2 * 1.5}, {1, 0.5 * 1.5}}},
            {"carts-that-stick", {{0, 2.0 / 4}, {1, 2 - 4 * 0.25 / 2}}},
            {"velcro-carts", {{0, (3 - 1.4) / 4}, {1, 4 * 0.4 * 0.4 / 2}}},
            {"carts-burst-apart", {{0, -3}, {1, 1}, {2, 4.5}}},
            {"ballistic-pendulum", {{0, 0.5 * 8 / 2}, {1, 2 * 2 / (2 * earth_g)}, {2, 16 - 4}}},
            {"spring-bumper", {{0, 2.25 - 1.5}, {1, std::sqrt(2 * 0.75 / 20)}, {2, 2}}},
            {"force-and-time", {{0, 2 * 2 * 1.5}, {1, 1.5 * 8}, {2, std::numbers::pi / 4}}},
            {"rocket", {{0, 15 - earth_g}, {1, (15 - earth_g) / 2 * 15 / earth_g}}},
            {"stacked-blocks", {{0, 8.0 / 4}, {1, 2}}},
            {"crate-on-a-truck", {{0, 4 / (2 * 0.3 * earth_g)}, {1, 80}, {2, 40}}},
            {"atwoods-machine", {{0, earth_g / 5}, {1, 2 * 3 * 2 * earth_g / 5}}},
            {"yo-yo", {{0, earth_g / 5.5}, {1, 0.5 * earth_g * 4.5 / 5.5}}},
            {"coupled-flywheels", {{0, 12.0 / 3}, {1, 18 - 6}}},
            {"clay-on-a-rod", {{0, clays_spin}, {1, (1.5 * 0.6 + 0.5 * 1.1) * clays_spin - 1.5}}},
            {"gyroscope", {{0, 2 * earth_g * 0.4 / (0.16 * 60)}}},
            {"centre-of-mass", {{0, (3 * 1.2 - 0.8) / 4}}},
            {"head-on", {{0, 1.8 * 3 * 0.75}, {1, 0.45}, {2, 2.85}}},
            {"glancing-hit", {{0, 1.8 * std::cos(slope)}, {2, 90}}},
            {"what-f-does", {{0, 2.4}, {1, 1.2}, {2, 0}}},
            {"bounce-heights", {{0, 2 * 0.09}, {1, 2 * 0.36}, {2, 2 * 0.81}, {3, 2 * 0.5625}, {4, 2 * square(0.5625)}}},
            {"off-centre-hit", {{0, 1.8 * 2 / (1 / 0.6 + 0.5 + 0.81 / plank_inertia)}}},
            {"grip-or-slide", {{0, 1.7 * 2 / 7}, {1, 0.2 * 1.7 * std::sqrt(2 * earth_g * 0.3)}}},
            {"four-presets", {{0, 0}, {1, 2.6}, {2, 2.6 * 5 / 7}, {3, 2.6 * 3.2 / 7}}},
            {"superball", {{0, 4.5 * 3.2 / 7}}},
            {"slide-to-roll", {{0, 2.1 * 5 / 7}, {2, 5 * 2.1 * 2.1 / 7}}},
            {"backspin", {{0, 9 / (2 * 0.2 * earth_g)}, {1, (5 * 3 - 2 * 0.3 * 36) / 7}}},
            {"slope",
             {{0, earth_g * (0.5 - 0.3 * std::cos(slope))}, {1, earth_g * (0.5 - 0.55 * std::cos(slope))}, {2, 0}}},
            {"solid-and-hollow",
             {{0, earth_g * std::sin(gentle_slope) * 5 / 7}, {1, earth_g * std::sin(gentle_slope) * 3 / 5}}},
            {"hoop-disc-sphere",
             {{0, earth_g / std::sqrt(37) / 1.4},
              {1, earth_g / std::sqrt(37) / 1.5},
              {2, earth_g / std::sqrt(37) / (1.5 + square(0.28 / 0.3) / 2)}}},
            {"free-wedge", {{0, earth_g * 0.4 / 3.2}, {1, 3}}},
            {"newtons-cradle", {{0, 1.5}}},
            {"measure-a-bounce", {{0, 0.25 * 1.2}}},
            {"stacked-balls", {{1, 0.6 * square(1.9 * 1.9 / 1.1 - 1)}}},
            {"billiard-break", {{0, std::sqrt(49 - 2 * 0.2 * earth_g * (1.36 - 0.0572))}}},
            {"counting-pi", {{0, 314}}},
            {"flipping-box", {{0, time_between_flips()}}},
            {"kanes-paradox", {{1, kanes_lowered_e()}, {2, 0}}},
            {"steel-and-rubber",
             {{0, 2 * 0.26 * std::sqrt(2 * earth_g * 0.2)}, {1, 2 * 0.26 * std::sqrt(2 * earth_g * 0.2)}}},
            {"real-cradle", {{0, 0.09888}, {1, -0.00711}, {2, 0.064 * 0.1}}},
            {"f-against-angle", {{0, 1 - 3.5 * 0.207}, {3, 1 - 3.5 * 0.403}}},
            {"four-laws", {}},
            {"dominoes", {{0, 12}, {1, glm::degrees(std::acos(0.25))}}},
            {"brick-wall", {{0, (4.5 - 0.38 - 0.15) / 6.5}}},
            {"ball-pit", {{0, 15 * 14 * 15}, {1, 3150 * 4 * std::numbers::pi / 3 * std::pow(0.12, 3) / (0.55 * 25)}}}};
}

// Gives how many readouts had both a formula and a measurement.
int expect_agreement(const Scene& scene, const std::vector<ReadoutValue>& values) {
    int compared = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const ReadoutValue& value = values[i];
        const Readout& readout = scene.lesson.readouts[i];
        EXPECT_EQ(value.problem, "") << readout.label;
        if (!value.formula || !value.measured) continue;
        EXPECT_TRUE(value.agrees) << readout.label << ": " << *value.formula << " against " << *value.measured;
        ++compared;
    }
    return compared;
}

std::vector<std::string> shipped_names() {
    std::vector<std::string> names;
    for (const SceneEntry& entry : list_scenes(shipped_scenes)) names.push_back(entry.path.stem().string());
    return names;
}

class ShippedScene : public testing::TestWithParam<std::string> {};

TEST_P(ShippedScene, GivesItsStatedResult) {
    const Scene scene = shipped_scene(GetParam());
    const std::vector<ReadoutValue> values = measure_lesson(scene);
    const auto& readouts = scene.lesson.readouts;
    const auto has_both = [](const Readout& readout) { return !readout.formula.empty() && !readout.measured.empty(); };
    EXPECT_EQ(expect_agreement(scene, values), std::count_if(readouts.begin(), readouts.end(), has_both));

    const auto all_stated = stated_results();
    for (const StatedResult& stated : all_stated.at(GetParam())) {
        const ReadoutValue& value = values.at(stated.readout);
        EXPECT_NEAR(value.formula.value_or(NAN), stated.value, 1e-6) << readouts[stated.readout].label;
        EXPECT_TRUE(value.agrees) << readouts[stated.readout].label;
    }
}

std::string case_name(const testing::TestParamInfo<std::string>& info) {
    std::string name = info.param;
    std::replace(name.begin(), name.end(), '-', '_');
    return name;
}

INSTANTIATE_TEST_SUITE_P(Lessons, ShippedScene, testing::ValuesIn(shipped_names()), case_name);

TEST(Lessons, FormACourseThatCoversEveryPreset) {
    std::set<std::optional<Preset>> used;
    double number = 0;
    for (const std::string& name : shipped_names()) {
        const Scene scene = shipped_scene(name);
        EXPECT_EQ(scene.lesson.number, number++) << name;
        EXPECT_TRUE(scene.camera && !scene.description.empty() && scene.lesson.things_to_try.size() >= 2) << name;
        used.insert(preset_of(scene.settings));
    }
    for (const PresetInfo& preset : presets()) EXPECT_TRUE(used.contains(preset.preset)) << preset.title;
}

// The wall and the pit are there to show bulk. A last digit changes how dominoes fall, so two runs are tried.
TEST_P(ShippedScene, StaysExactIfItIsSmall) {
    Scene scene = shipped_scene(GetParam());
    if (scene.bodies.size() > 40) return;
    for (int run = 0; run < 2; ++run) {
        World world(scene.settings, scene.bodies, scene.mechanism);
        while (world.time() < 6) world.step({.impacts = false});
        EXPECT_EQ(world.approximate_impact_count(), 0U) << run;
        EXPECT_EQ(world.bulk_step_count(), 0U) << run;
        scene.settings.gravity *= 1.0001;
    }
}

TEST(Lessons, TheWallHasNoMoreApproximateImpactsThanInTheFirstRelease) {
    const Scene scene = shipped_scene("brick-wall");
    World world(scene.settings, scene.bodies);
    while (world.time() < 10) world.step({.impacts = false});
    EXPECT_GT(world.impact_count(), 0U);
    EXPECT_LE(world.approximate_impact_count(), 1880U);
}

// A formula may say that it does not apply, but it must never be wrong.
TEST(Lessons, FormulasFollowTheSliders) {
    const std::vector<std::string> changes{
        "e=0.35", "e=1",          "f=-0.5",         "f=0",           "f=0.4",          "f=1",         "mu=0", "mu=0.06",
        "mu=0.9", "mu=unlimited", "rotation=false", "rotation=true", "mu_static=0.95", "rolling=0.03"};
    for (const std::string& name : shipped_names()) {
        const Scene usual = shipped_scene(name);
        if (usual.bodies.size() > 9) continue;
        int compared = 0;
        for (const std::string& change : changes) {
            SCOPED_TRACE(testing::Message() << name << " with " << change);
            const Scene scene = shipped_scene(name, {change});
            compared += expect_agreement(scene, measure_lesson(scene));
        }
        EXPECT_GE(compared, 8) << name;
    }
}

// The last line of a readout's equation, "= 2 × 1.5²", as an expression. It is empty if there is no such line.
std::string typed_into_a_calculator(const std::string& equation) {
    const std::size_t start = equation.rfind("\n= ");
    if (start == std::string::npos) return "";
    std::string typed = equation.substr(start + 3);
    for (const auto& [printed, keys] : {std::pair(R"((sin|cos) ([0-9.]+)°)", "$1(radians($2))"),
                                        {"×", "*"},
                                        {"−", "-"},
                                        {"²", "^2"},
                                        {"³", "^3"},
                                        {"⁴", "^4"},
                                        {"√", "sqrt"},
                                        {"½", "0.5"},
                                        {"π", "pi"},
                                        {"∞|unlimited", "1e30"}})
        typed = std::regex_replace(typed, std::regex(printed), keys);
    return typed;
}

// What a student works out from the printed numbers is what the card says, whatever has been changed.
TEST_P(ShippedScene, PrintsFormulasThatGiveTheirValues) {
    const Scene usual = shipped_scene(GetParam());
    if (usual.bodies.size() > 9) return;
    std::vector<std::string> changes{"e=0.35", "f=-0.5", "f=0.4", "mu=0.06", "rotation=false", "rotation=true"};
    for (const BodyDef& body : usual.bodies) {
        if (body.model.moves()) changes.push_back(body.label.name + ".mass=" + std::to_string(2 * body.model.mass));
    }
    for (const std::string& change : changes) {
        Scene scene = shipped_scene(GetParam(), {change});
        const Lesson printed = worked_lesson(scene).lesson;
        for (std::size_t i = 0; i < printed.readouts.size(); ++i)
            scene.lesson.readouts[i].measured = typed_into_a_calculator(printed.readouts[i].equation);
        const std::vector<ReadoutValue> values = measure_lesson(scene);
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (!values[i].formula || scene.lesson.readouts[i].measured.empty()) continue;
            // The numbers are printed to four digits, and a few are multiplied or subtracted.
            EXPECT_NEAR(values[i].measured.value_or(NAN), *values[i].formula, 2e-3 * (1 + std::abs(*values[i].formula)))
                << "with " << change << ": " << printed.readouts[i].equation << " " << values[i].problem;
        }
    }
}

TEST(Lessons, StateTheirMassesAndAskForAPrediction) {
    for (const std::string& name : shipped_names()) {
        const Scene scene = shipped_scene(name);
        if (name == "playground" || scene.lab != Lab()) continue;
        EXPECT_NE(scene.description.find(".mass} kg"), std::string::npos) << name;
        EXPECT_TRUE(scene.staging.start_paused && !scene.lesson.questions.empty()) << name;
        if (scene.bodies.size() > 9) continue;
        WorkedLesson worked = worked_lesson(scene);
        for (const std::string* text : lesson_texts(worked.description, worked.lesson))
            EXPECT_FALSE(std::regex_search(*text, std::regex(R"([{}]|(^| )\?)"))) << name << ": " << *text;
    }
}

struct Suggestion {
    std::string lesson;
    std::vector<std::string> changes;
    std::string measured;
    double value = 0;
};

TEST(Lessons, WhatTheySuggestComesOutAsTheySay) {
    const std::vector<Suggestion> suggestions{
        {"two-carts", {"blue.mass=10"}, "red.vx < 0", 1},
        {"carts-that-stick", {"blue.mass=1"}, "kinetic / start(kinetic)", 0.5},
        {"centre-of-mass", {}, "(red.vx - 0.7) / start(red.vx - 0.7)", -0.8},
        {"bounce-heights", {"e=0.5"}, "peak(gold, 1) - gold.radius", 0.5},
        {"slope", {"red.mass=10"}, "red.speed", 0},
        {"newtons-cradle", {"red.mass=2"}, "after(blue, 1, blue.vx) / before(1, red.vx)", 4.0 / 3},
        {"velcro-carts", {"blue.velocity.x=-3"}, "kinetic", 0},
        {"carts-burst-apart", {"blue.mass=10"}, "red.kinetic / kinetic", 10.0 / 11},
        {"ballistic-pendulum",
         {"dart.velocity.x=4", "time_step=0.002"},
         "peak(block, 1) - start(block.y)",
         1 / (2 * earth_g)},
        {"spring-bumper", {"bumper.stiffness=80"}, "blue.vx", 2},
        {"rocket", {"thrust.force.y=19.6"}, "highest(rocket.y) - start(rocket.y)", 0},
        {"stacked-blocks", {"pull.force.x=18"}, "top.vx / t", 0.4 * earth_g},
        {"atwoods-machine", {"pulley.wheel_mass=10"}, "pulley.force - pulley.force_b", 5 * earth_g / 10},
        {"coupled-flywheels", {"blue.angular_velocity.x=-6"}, "kinetic", 0},
        {"head-on", {"e=0"}, "red.vx - blue.vx", 0},
        {"head-on", {"e=1", "red.mass=1"}, "red.vx", -1.2},
        {"what-f-does", {"f=-0.5"}, "after(gold, 1, gold.vx)", -1.2},
        {"off-centre-hit", {"ball.position.z=0.4"}, "abs(after(1, plank.vx - 1.2 * plank.wy)) < 0.01", 1},
        {"grip-or-slide", {}, "after(steep, 1, grips) - after(shallow, 1, grips)", 1},
        {"grip-or-slide", {"mu=0.04"}, "after(steep, 1, grips)", 0},
        {"four-presets", {}, "after(red, 2, red.vx) > 2 * after(red, 1, red.vx)", 1},
        {"superball", {}, "ball.vx < 0 and ball.x < start(ball.x)", 1},
        {"superball", {"e=1", "f=-1"}, "after(ball, 3, ball.vx) / 4.5", -333.0 / 343},
        {"superball", {"f=0"}, "after(ball, 2, ball.vx) > 0", 1},
        {"backspin", {"ball.angular_velocity.z=25"}, "ball.speed + ball.spin", 0},
        {"slope", {"mu=0.58"}, "gold.x - start(gold.x)", 0},
        {"slope", {"mu=0.57"}, "gold.speed > 0.05", 1},
        {"slope", {"mu_static=0.6"}, "gold.speed", 0},
        {"solid-and-hollow", {"mu=0"}, "solid.x - hollow.x", 0},
        {"solid-and-hollow",
         {"mu=0.06"},
         "abs(solid.speed - 0.3 * solid.spin) + (hollow.speed > 0.31 * hollow.spin)",
         1},
        {"newtons-cradle", {}, "when(t >= 1, red.speed + ball1.speed + ball2.speed + ball3.speed + impact_count)", 4},
        {"stacked-balls", {"e=1", "small.mass=0.2"}, "after(small, 1, big.vy)", 0},
        {"counting-pi", {"heavy.mass=1"}, "impact_count", 3},
        {"counting-pi", {"heavy.mass=100"}, "impact_count", 31},
        {"counting-pi", {"heavy.mass=1e6"}, "impact_count", 3141},
        {"flipping-box", {"box.angular_velocity=5,0,0.1"}, "lowest(box.own_wx) > 4.9", 1},
        {"flipping-box", {"box.angular_velocity=0.1,5,0"}, "lowest(box.own_wy) > 4.9", 1},
        {"steel-and-rubber", {}, "floor(after(steel, 1, peak_force) / after(rubber, 1, peak_force) / 10 + 0.5)", 4},
        {"real-cradle", {"law=newton"}, "red.speed + blue.vx", 0.1},
        {"real-cradle",
         {"ball1.position.x=-0.0253", "ball2.position.x=-0.0002", "ball3.position.x=0.0249"},
         "red.speed + blue.vx",
         0.1},
        {"four-laws", {"mu=0.3"}, "after(1, grips)", 0},
        {"four-laws", {"law=poisson"}, "after(1, rod.kinetic) < 0.92 * before(1, rod.kinetic)", 1},
        {"kanes-paradox", {"e=0.8"}, "after(1, e_used)", 0.8},
        {"kanes-paradox", {"mu=0"}, "after(1, e_used)", 1}};
    for (const Suggestion& suggestion : suggestions) {
        Scene scene = shipped_scene(suggestion.lesson, suggestion.changes);
        scene.lesson.readouts = {{.measured = suggestion.measured}};
        EXPECT_NEAR(measure_lesson(scene).at(0).measured.value_or(NAN), suggestion.value, 1e-5)
            << suggestion.lesson << ": " << suggestion.measured;
    }
}

}  // namespace
}  // namespace carom
