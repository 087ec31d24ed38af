// Joints and forces in a session: edits, undo, restart, and deleting their bodies.
#include "session/runs.hpp"

namespace carom {
namespace {

Scene two_on_a_spring() {
    Scene scene{.bodies = {runs::ball("spare", {0, 9, 0}), runs::ball("p", {0, 0, 0}), runs::ball("q", {3, 0, 0})}};
    scene.settings.gravity = Vec3(0);
    scene.mechanism.joints = {{"spring", {.kind = JointKind::spring, .a = 1, .b = 2, .length = 2, .stiffness = 8}}};
    return scene;
}

JointDef joint_called(const Session& session, std::string_view name) {
    return std::get<JointDef>(session.part(name).value_or(ForceDef()));
}

TEST(SessionParts, AreAddedToTheStartAndTakenBack) {
    runs::Quiet session(two_on_a_spring());
    const JointDef rope{.model = {.kind = JointKind::rope, .a = 1}, .at_b = Vec3(0, 2, 0)};
    EXPECT_EQ(session.editor().edit_part("", rope, Target::start, "Add rope"), "rope");
    session.finish();
    EXPECT_EQ(joint_called(session, "rope").model.length, 2);
    session.editor().undo();
    session.finish();
    EXPECT_TRUE(session.scene() == two_on_a_spring());

    EXPECT_EQ(session.editor().edit_part("", JointDef{.model = {.a = 1, .b = 1}}, Target::moment, "Add rod"), "");
    EXPECT_EQ(session.editor().take_refusal(), "a joint cannot join a body to itself");
}

TEST(SessionParts, ARestartKeepsNumbersAndMendsCuts) {
    runs::Quiet session(two_on_a_spring());
    JointDef spring = joint_called(session, "spring");
    spring.model.stiffness = 20;
    session.editor().edit_part("spring", spring, Target::moment, "Change stiffness");
    session.finish();
    EXPECT_EQ(session.world().totals().energy.added_by_user, (20 - 8) / 2.0);
    session.editor().cut_joint("spring");
    session.finish();
    EXPECT_EQ(session.world().joint_states()[0].phase, JointPhase::cut);
    EXPECT_TRUE(session.scene_at_moment().mechanism.empty());
    session.editor().restart();
    session.finish();
    EXPECT_TRUE(session.world().joint_states()[0].holds());
    EXPECT_EQ(joint_called(session, "spring").model.stiffness, 20);
}

TEST(SessionParts, FollowTheirBodiesAndGoWithThem) {
    for (const Target target : {Target::start, Target::moment}) {
        runs::Quiet session(two_on_a_spring());
        const auto remove = [&](BodyId id) {
            const BodyEdit edit{id};
            session.editor().edit_bodies({&edit, 1}, target, "Delete");
            session.finish();
        };
        remove(0);
        EXPECT_EQ(session.scene_at_moment().mechanism.joints.at(0).model.a, 0U);
        remove(joint_called(session, "spring").model.b);
        EXPECT_FALSE(session.part("spring").has_value());
        session.editor().undo();
        session.finish();
        EXPECT_TRUE(session.part("spring").has_value());
    }
}

TEST(SessionParts, ARestartKeepsALengthButNotWhatHasComeOffASpool) {
    for (const JointKind kind : {JointKind::rod, JointKind::rope, JointKind::spring, JointKind::pulley}) {
        Scene scene = two_on_a_spring();
        scene.mechanism.joints = {{"tie", {.kind = kind, .a = 1, .b = 2, .over_a = {0, 1, 0}, .over_b = {3, 1, 0}}}};
        runs::Quiet session(scene);
        runs::play_until(session, 0.1);
        JointDef tie = joint_called(session, "tie");
        tie.model.length = 3.5;
        session.editor().edit_part("tie", tie, Target::moment, "Change length");
        session.finish();
        EXPECT_FALSE(session.editor().moment_edited());
        session.editor().restart();
        session.finish();
        EXPECT_EQ(joint_called(session, "tie").model.length, 3.5) << name_of(kind);
    }

    Scene yo_yo{.bodies = {runs::ball("spool", Vec3(0))}};
    yo_yo.mechanism.joints = {
        {"string", {.kind = JointKind::rope, .a = 0, .wound = true}, Vec3(0.1, 0, 0), Vec3(0.1, 0, 2)}};
    runs::Quiet session(yo_yo);
    runs::play_until(session, 0.1);
    JointDef string = joint_called(session, "string");
    string.model.length = 3;
    session.editor().edit_part("string", string, Target::moment, "Change length");
    session.finish();
    EXPECT_TRUE(session.scene_at_start().mechanism == yo_yo.mechanism);
}

// Here a body has the joint's name too, and keeps what is its own.
TEST(SessionParts, WhatNamesAPartFollowsItsNewName) {
    for (const Target target : {Target::start, Target::moment}) {
        Scene scene = two_on_a_spring();
        scene.bodies[0].label.name = "spring";
        scene.description = "{spring.stiffness} {spring.mass}";
        scene.lesson.readouts = {{.measured = "spring.tension / spring.y + impacts(spring)"}};
        scene.staging.sliders = {{"spring.stiffness"}, {"spring.speed"}};
        scene.lab.hidden = {"spring.damping", "spring.velocity"};
        runs::Quiet session(scene);
        JointDef renamed = joint_called(session, "spring");
        renamed.name = "my coil";
        session.editor().edit_part("spring", renamed, target, "Rename");
        session.finish();
        const Scene now = session.scene_at_moment();
        EXPECT_EQ(now.description, "{'my coil'.stiffness} {spring.mass}");
        EXPECT_EQ(now.lesson.readouts[0].measured, "'my coil'.tension / spring.y + impacts(spring)");
        EXPECT_TRUE((now.staging.sliders == std::vector<ChosenSlider>{{"my coil.stiffness"}, {"spring.speed"}}));
        EXPECT_EQ(now.lab.hidden, (std::vector<std::string>{"my coil.damping", "spring.velocity"}));
    }
}

TEST(SessionParts, ANameThatPassesToAnotherDuringTheRunTakesNoMentionWithIt) {
    Scene scene = two_on_a_spring();
    scene.mechanism.joints.push_back(scene.mechanism.joints[0]);
    scene.mechanism.joints[1].name = "coil";
    scene.description = "{p.mass} {q.mass} {spring.tension} {coil.tension}";
    scene.lab.hidden = {"p.mass", "spring.stiffness"};
    runs::Quiet session(scene);
    std::swap(scene.bodies[1].label, scene.bodies[2].label);
    const std::vector<BodyEdit> swap{{1, scene.bodies[1]}, {2, scene.bodies[2]}};
    session.editor().edit_bodies(swap, Target::moment, "Rename");
    for (const auto& [from, to] : {std::pair("coil", "wire"), {"spring", "coil"}}) {
        JointDef renamed = joint_called(session, from);
        renamed.name = to;
        session.editor().edit_part(from, renamed, Target::moment, "Rename");
    }
    session.finish();
    const Scene now = session.scene_at_moment();
    EXPECT_EQ(now.description, "{q.mass} {p.mass} {coil.tension} {wire.tension}");
    EXPECT_EQ(now.lab.hidden, (std::vector<std::string>{"q.mass", "coil.stiffness"}));

    session.editor().edit_bodies(swap, Target::start, "Rename");
    session.finish();
    EXPECT_EQ(session.scene().description, "{q.mass} {p.mass} {spring.tension} {coil.tension}");
}

}  // namespace
}  // namespace carom
