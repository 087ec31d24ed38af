// Labs that hide, free and vary the numbers of joints, forces and bursts.
#include "explain/school_working.hpp"
#include "scene/expression/facts.hpp"
#include "scene/lab.hpp"
#include "scene/scene_file.hpp"
#include "session/session.hpp"
#include "study/answers.hpp"
#include "support/errors.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

Scene springs_lab() { return read_scene(CAROM_SOURCE_DIR "/tests/scene/samples/version-3.json"); }

TEST(PartsInALab, NeedVersionThreeSoThatNoEarlierReleaseShowsThem) {
    Scene scene = springs_lab();
    EXPECT_TRUE(parse_scene(scene_text(scene), "") == scene);
    EXPECT_TRUE(mentions(scene_text(students_copy(scene)), {R"("version": 3)"}));
    scene.lab = {.hidden = {"bob.mass"}};
    EXPECT_TRUE(mentions(scene_text(students_copy(scene)), {R"("version": 2)"}));
}

TEST(PartsInALab, AreLockedUnlessSetFree) {
    Scene copy = students_copy(springs_lab());
    for (const char* change :
         {"spring.stiffness=40", "joints[0].length=2", "spring.a=ball", "spring.name=x", "pull.force.x=1"})
        EXPECT_TRUE(mentions(input_error_of([&] { apply_override(copy, change); }), {"is locked"})) << change;
    apply_override(copy, "spring.damping=2");

    for (const Target target : {Target::start, Target::moment}) {
        Session session(copy);
        const auto refusal_of = [&](const auto& change) {
            JointDef spring = target == Target::start ? session.scene().mechanism.joints[0]
                                                      : std::get<JointDef>(session.part("spring").value_or(JointDef()));
            change(spring.model);
            session.editor().edit_part("spring", spring, target, "Change");
            session.finish();
            return session.editor().take_refusal().value_or("");
        };
        EXPECT_EQ(refusal_of([](JointModel& model) { model.damping = 3; }), "");
        EXPECT_NE(refusal_of([](JointModel& model) { model.stiffness = 3; }), "");
        EXPECT_NE(refusal_of([](JointModel& model) { model.a = 1; }), "");
        EXPECT_EQ(session.scene_at_start().mechanism.joints[0].model.damping, 3);
    }
}

TEST(PartsInALab, KeepFromExpressionsWhatWouldTellThem) {
    const Scene copy = students_copy(springs_lab());
    for (const char* told : {"spring.stiffness", "spring.tension", "spring.elastic", "elastic", "pull.fx", "rope.e"})
        EXPECT_TRUE(facts_of(told, copy, Secrets(copy)).reads_hidden) << told;
    for (const char* seen : {"spring.stretch", "spring.damping", "rope.length", "bob.kinetic", "bob.mass", "e", "py"})
        EXPECT_FALSE(facts_of(seen, copy, Secrets(copy)).reads_hidden) << seen;
}

TEST(PartsInALab, KeepARopesBounceOutOfTheWorkingOfItsJerk) {
    const Scene copy = students_copy(springs_lab());
    World world(copy.settings, copy.bodies, copy.mechanism);
    while (world.impacts().empty() && world.time() < 1) world.step();
    const auto text = [&](const Secrets& secrets) {
        return working_text(school_working(world.impacts().front(), world.labels(), secrets), "");
    };
    EXPECT_NE(text({}).find("0.617"), std::string::npos);
    EXPECT_EQ(text(Secrets(copy)).find("0.617"), std::string::npos);
}

TEST(ShapesInALab, HideWhatFollowsFromALengthOrABore) {
    for (const std::string key : {"length", "inner_radius"}) {
        const Scene copy = students_copy(
            parse_scene("{lab: {hidden: ['can." + key + "']}, bodies: [{name: can, shape: cylinder}]}", ""));
        for (const char* told : {"can.ixx", "can.kinetic", "lz"})
            EXPECT_TRUE(facts_of(told, copy, Secrets(copy)).reads_hidden) << key << ", " << told;
        EXPECT_EQ(facts_of("can.height", copy, Secrets(copy)).reads_hidden, key == "length");
        EXPECT_TRUE(Secrets(copy).locks("shape", 0));
    }
}

TEST(PartsInALab, VaryByStudent) {
    const AnswerKey key = answer_key(springs_lab(), {1, 2}, {});
    for (const std::vector<double>& row : key.rows) EXPECT_EQ(row[2], row[1]);
    EXPECT_NE(key.rows.at(0)[1], key.rows.at(1)[1]);
}

TEST(PartsInALab, SayWhichOfTheirKeysALabCanName) {
    Scene scene = springs_lab();
    scene.lab.hidden = {"spring.at_b"};
    EXPECT_TRUE(
        mentions(problem_with_lab(scene).value_or(""), {"spring.at_b", R"(only "stiffness", "length", "damping")"}));
}

}  // namespace
}  // namespace carom
