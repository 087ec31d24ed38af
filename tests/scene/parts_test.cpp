// Joints, forces and bursts in scene files, --set and expressions.
#include "scene/any_bytes.hpp"
#include "scene/mechanism_keys.hpp"
#include "scene/scene_file.hpp"
#include "study/scene_run.hpp"
#include "support/dice.hpp"
#include "text/files.hpp"

#include <gtest/gtest.h>

#include <string>

namespace carom {
namespace {

constexpr const char* parts_sample = CAROM_SOURCE_DIR "/tests/scene/samples/version-2.json";

std::string with_two_balls(const std::string& more) {
    return "{bodies: [{name: p, shape: sphere}, {name: q, shape: sphere, position: [3, 0, 0]}], " + more + "}";
}

TEST(Parts, TheSampleOpensWholeAndIsSavedAgain) {
    const Scene scene = read_scene(parts_sample);
    ASSERT_EQ(scene.mechanism.joints.size(), joint_kind_names.size());
    EXPECT_EQ(scene.mechanism.joints[2].model.b, 3U);
    EXPECT_EQ(scene.mechanism.joints[2].model.stiffness, 40);
    EXPECT_TRUE(scene.mechanism.joints[7].model.on_touch);
    EXPECT_EQ(scene.mechanism.forces.at(0).until, 2);
    EXPECT_EQ(scene.mechanism.bursts.at(0).energy, 6);
    EXPECT_TRUE(scene.bodies[1].model.driven);
    EXPECT_TRUE(parse_scene(scene_text(scene), "") == scene);
}

TEST(Parts, ADamagedSampleIsReadOrRefused) {
    const std::string whole = read_text_file(parts_sample);
    constexpr std::string_view likely = "0123456789-.e\",]} a";
    Dice dice(3);
    for (int trial = 0; trial < 400; ++trial) {
        std::string changed = whole;
        changed[dice.below(static_cast<int>(whole.size()))] = likely[dice.below(likely.size())];
        ASSERT_EQ(fault_on_reading(changed), "") << changed;
    }
    for (const char* assignment :
         {"rod.kind=pulley", "hinge.kind=rope", "wire.axis=1e-200,0,0", "wire.axis=1e300,1e300,0", "pulley.b=null",
          "bob.position=0,0,0", "joints=[{kind: weld, a: bob}]", "burst.name=null"})
        EXPECT_EQ(fault_on_reading(whole + "\n%%\n" + assignment), "") << assignment;
}

TEST(Parts, OnlyNewKeysMakeAFileVersionTwo) {
    const auto version = [](const std::string& text) { return version_needed(parse_scene(text, "")); };
    EXPECT_EQ(version(with_two_balls("version: 2, joints: []")), 1);
    EXPECT_EQ(version(with_two_balls("version: 1, joints: [{kind: rod, a: p, b: q}]")), 2);
    EXPECT_EQ(version(with_two_balls("forces: [{body: p}]")), 2);
    EXPECT_EQ(version("{bodies: [{shape: box, driven: true}]}"), 2);
    EXPECT_EQ(version("{bodies: [{shape: plane, surface_velocity: [1, 0, 0]}]}"), 2);
}

TEST(Parts, AreRefusedByCause) {
    const std::pair<const char*, const char*> cases[] = {
        {"joints: [{kind: rod, a: p, b: r}]", "unknown body"},
        {"joints: [{kind: rod, a: p, b: p}]", "to itself"},
        {"joints: [{kind: rod, b: p}]", "\"a\""},
        {"joints: [{kind: rope, a: p}]", "needs at_b"},
        {"joints: [{kind: hinge, a: p, axis: [0, 0, 0]}]", "zero"},
        {"joints: [{kind: hinge, a: p}]", "axis"},
        {"joints: [{kind: spring, a: p, b: q}]", "stiffness"},
        {"joints: [{kind: spring, a: p, b: q, stiffness: -1}]", "stiffness must be"},
        {"joints: [{kind: rod, a: p, b: q, stiffness: 1}]", "a rod has no"},
        {"joints: [{kind: rod, a: p, at_b: [0, 0, 0]}]", "length is zero"},
        {"joints: [{kind: weld, a: p, from: touch}]", "needs a body b"},
        {"joints: [{kind: weld, a: p, from: soon}]", "\"touch\""},
        {"joints: [{kind: weld, a: p, from: 2, until: 1}]", "later than"},
        {"joints: [{kind: rope, a: p, b: q, wound: true}]", "off the body's own y axis"},
        {"joints: [{kind: pulley, a: p, b: q, over_a: [0, 0, 0], over_b: [3, 1, 0]}]", "at its pulley"},
        {"joints: [{name: x, kind: weld, a: p}], forces: [{name: x, body: p}]", "duplicate name"},
        {"bursts: [{a: p, b: p, energy: 1}]", "two different bodies"},
    };
    for (const auto& [keys, cause] : cases) {
        try {
            parse_scene(with_two_balls(keys), "");
            ADD_FAILURE() << keys;
        } catch (const InputError& error) {
            EXPECT_NE(error.cause().find(cause), std::string::npos) << keys << ": " << error.cause();
        }
    }
}

TEST(Parts, AreSetByNameOrPlaceAndMoveWithTheirBodies) {
    Scene scene = read_scene(parts_sample);
    for (const char* assignment : {"spring.stiffness=7", "joints[0].at_b.y=2", "thrust.force.x=4", "burst.b=bead",
                                   "clay.from=3", "door.position.y=1", "string.kind=rod"})
        apply_override(scene, assignment);
    const MechanismDef& parts = scene.mechanism;
    EXPECT_EQ(parts.joints[2].model.stiffness, 7);
    EXPECT_EQ(parts.joints[0].at_b, Vec3(0, 2, 0));
    EXPECT_EQ(parts.forces[0].force, Vec3(4, 0, 3));
    EXPECT_EQ(parts.bursts[0].b, 5U);
    EXPECT_FALSE(parts.joints[7].model.on_touch);
    EXPECT_EQ(parts.joints[5].at, Vec3(2.5, 1, 0));
    EXPECT_FALSE(parts.joints[1].model.wound);
    EXPECT_THROW(apply_override(scene, "spring.b=bob"), InputError);
    EXPECT_THROW(apply_override(scene, "spring.name=rod"), InputError);
}

TEST(Parts, HaveWordsInExpressions) {
    Scene scene = parse_scene(with_two_balls("joints: [{kind: spring, a: p, b: q, stiffness: 8, length: 1}]"), "");
    scene.lesson = {.seconds = 0,
                    .readouts = {{.measured = "spring.stiffness * spring.stretch"}, {.measured = "elastic"}}};
    const std::vector<ReadoutValue> values = measure_lesson(scene);
    EXPECT_EQ(values.at(0).measured, 16);
    EXPECT_EQ(values.at(1).measured, 16);
}

TEST(Parts, HaveEveryKeyInTheManual) {
    const std::string manual = read_text_file(CAROM_SOURCE_DIR "/docs/scene-files.md");
    for (const auto& names : {joint_keys().names, force_keys().names, burst_keys().names}) {
        for (const std::string_view name : names)
            EXPECT_NE(manual.find("`" + std::string(name) + "`"), std::string::npos) << name;
    }
}

}  // namespace
}  // namespace carom
