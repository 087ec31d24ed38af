#include "edit/part_edits.hpp"

#include "edit/bodies.hpp"
#include "edit/swinging.hpp"
#include "scene/scene_file.hpp"

#include <atomic>
#include <thread>

namespace carom {
namespace {

// The bob hangs 2 m under a point of the world, and a spring joins it to a crate that stands aside.
class PartEditing : public testing::Test {
protected:
    static constexpr BodyId bob = 1;
    static constexpr BodyId crate = 2;

    PartEditing() {
        session.what_if().set_prediction_seconds(0);
        session.load(parse_scene(R"({"bodies": [{"shape": "plane"},
            {"name": "bob", "shape": "sphere", "position": [0, 2, 0]},
            {"name": "crate", "shape": "box", "mass": 5, "position": [-4, 0.5, 0]}],
          "joints": [{"kind": "rope", "a": "bob", "at_b": [0, 4, 0]},
                     {"kind": "spring", "a": "bob", "b": "crate", "stiffness": 0}],
          "forces": [{"body": "bob", "force": [0, -1, 0], "until": 1}]})",
                                 "rig"));
    }

    void run_steps(int count) {
        for (int i = 0; i < count; ++i) session.transport().step_forward();
        session.finish();
    }

    JointDef rope() const { return std::get<JointDef>(editable_part(session, "rope").value_or(JointDef())); }

    Session session;
    Selection selection{session};
    Viewpoint view;
};

TEST_F(PartEditing, ACopyTakesItsOwnPartsAlongInOneStepOfUndo) {
    for (const int steps : {0, 3}) {
        run_steps(steps);
        selection.assign({&bob, 1});
        ASSERT_FALSE(duplicate_selected(session, selection, view).refusal);
        session.finish();
        const Scene scene = session.scene_at_moment();
        ASSERT_EQ(scene.mechanism.joints.size(), 3U) << "the spring to the crate is not copied";
        EXPECT_EQ(scene.mechanism.forces.size(), 2U);
        const JointDef& copy = scene.mechanism.joints.back();
        EXPECT_EQ(copy.model.a, 3U);
        EXPECT_TRUE(is_near(copy.at_b.value_or(Vec3(0)) - scene.bodies[3].state.position, {0, 2, 0}, 1e-9));
        session.editor().undo();
        session.finish();
        EXPECT_EQ(session.scene_at_moment().bodies.size(), 3U);
        EXPECT_EQ(session.scene_at_moment().mechanism.joints.size(), 2U);
    }
}

// The edit is asked for while a step is held open on the other thread, and so has to wait.
TEST_F(PartEditing, AnEditThatWaitsForALateStepIsMadeWhole) {
    const auto is_held = std::make_shared<std::atomic<bool>>(false);
    const auto hold = [is_held](const World&, const AbandonFlag& abandoned) {
        while (*is_held && !abandoned) std::this_thread::yield();
    };
    Session late(session.scene(), {.steps = {.in_background = true, .long_after = infinity, .before_step = hold}});
    late.what_if().set_prediction_seconds(0);
    const auto during_a_late_step = [&](const std::function<void()>& edit) {
        late.transport().step_forward();
        late.finish();
        *is_held = true;
        late.transport().step_forward();
        EXPECT_TRUE(late.transport().seeking());
        edit();
        *is_held = false;
        late.finish();
    };
    Selection both(late);
    both.assign(std::array{bob, crate});
    during_a_late_step([&] { duplicate_selected(late, both, view); });
    EXPECT_EQ(late.scene_at_moment().mechanism.joints.size(), 4U);
    EXPECT_EQ(late.scene_at_moment().mechanism.forces.size(), 2U);
    EXPECT_EQ(std::get<JointDef>(late.part("spring2").value_or(JointDef())).model.b, 4U);

    during_a_late_step([&] { make_moment_the_start(late); });
    EXPECT_EQ(late.scene().bodies.size(), 5U);
    EXPECT_EQ(late.scene().mechanism.joints.size(), 4U);
}

TEST_F(PartEditing, ACopyHangsStraightDownFromTheSameBeam) {
    session.load(parse_scene(R"({"bodies": [{"name": "beam", "shape": "box", "static": true, "position": [0, 4, 0]},
        {"name": "bob", "shape": "sphere"}], "joints": [{"kind": "rod", "a": "bob", "b": "beam"}]})",
                             "rig"));
    selection.assign({&bob, 1});
    ASSERT_FALSE(duplicate_selected(session, selection, view).refusal);
    session.finish();
    EXPECT_NEAR(std::get<JointDef>(session.part("rod2").value_or(JointDef())).model.length.value_or(0), 4, 1e-9);
}

TEST_F(PartEditing, ABodyThatHangsIsPulledAsideAlongItsArc) {
    const auto hang = [&](const std::string& joints) {
        session.load(
            parse_scene("{bodies: [{shape: plane, position: [-1, 0, 0], normal: [1, 0, 0]}, {name: bob, shape: "
                        "sphere}], joints: [" +
                            joints + "]}",
                        ""));
        return swing_of(session, bob);
    };
    for (const char* joints :
         {"{kind: rope, a: bob, at_a: [0, 0.5, 0], at_b: [0, 5, 0]}", "{kind: ball, a: bob, at: [0, 5, 0]}",
          "{kind: hinge, a: bob, at: [0, 5, 0], axis: [0, 0, 1]}",
          "{kind: rod, a: bob, at_b: [0, 5, 1]}, {kind: rope, a: bob, at_b: [0, 5, -1]}"}) {
        const Swing swing = hang(joints).value_or(Swing());
        const double length = session.world().joint_states()[0].anchors.length;
        EXPECT_TRUE(swung(session, bob, swing, {0, 0, 0.5}, {-3, 0, 0}).empty()) << "into the wall";
        session.editor().edit_bodies(swung(session, bob, swing, {0, 0, 0.5}, {6, -3, 0}), Target::start, "Place");
        session.finish();
        EXPECT_TRUE(is_near(session.states()[bob].position, {3, 1, 0}, 1e-12)) << joints;
        EXPECT_NEAR(session.world().joint_states()[0].anchors.length, length, 1e-12) << joints;
    }
    for (const char* joints :
         {"{kind: rope, a: bob, at_b: [0, 5, 0], length: 6}", "{kind: slider, a: bob, axis: [1, 0, 0]}",
          "{kind: spring, a: bob, at_b: [0, 5, 0], stiffness: 1}",
          "{kind: rod, a: bob, at_b: [0, 5, 0]}, {kind: rod, a: bob, at_a: [0.3, 0, 0], at_b: [0.3, 5, 0]}"})
        EXPECT_FALSE(hang(joints).has_value()) << joints;
}

TEST_F(PartEditing, ALinkOfAChainSwingsFromTheOneAboveAndCarriesThoseBelow) {
    session.load(parse_scene(R"({bodies: [{name: top, shape: sphere, position: [0, 5, 0]},
        {name: link, shape: sphere}, {name: end, shape: sphere, position: [0, -5, 0]}],
        joints: [{kind: rod, a: top, at_b: [0, 7, 0]}, {kind: rope, a: top, b: link},
                 {kind: hinge, a: link, b: end, at: [0, -2.5, 0], axis: [0, 0, 1]}]})",
                             ""));
    session.editor().edit_bodies(swung(session, 1, swing_of(session, 1).value_or(Swing()), {0, 0, 0}, {3, 1, 0}),
                                 Target::start, "Place");
    session.finish();
    EXPECT_EQ(session.states()[0].position, Vec3(0, 5, 0));
    EXPECT_TRUE(is_near(session.states()[1].position, {3, 1, 0}, 1e-12));
    EXPECT_TRUE(is_near(session.states()[2].position, {6, -3, 0}, 1e-12));
    EXPECT_TRUE(is_near(session.scene().mechanism.joints[2].at.value_or(Vec3(0)), {4.5, -1, 0}, 1e-12));
}

TEST_F(PartEditing, TheAxisOfAHingeOrASliderIsDraggedByItsTip) {
    for (const JointKind kind : {JointKind::hinge, JointKind::slider}) {
        const JointDef joint{.model = {.kind = kind, .a = bob}, .axis = {0, 0, 7}};
        const PartGrip tip = grips_of(session, joint, 1).back();
        EXPECT_EQ(tip.anchor, Vec3(0, 2, 0));
        EXPECT_EQ(across(tip.point - tip.anchor, {0, 0, 1}), Vec3(0));
        const auto axis_to = [&](const Vec3& point) {
            return std::get<JointDef>(with_grip_at(session, joint, tip.grip, {no_body, point}, 1)).axis;
        };
        EXPECT_EQ(axis_to({0, 2.6, 0}), Vec3(0, 1, 0));
        EXPECT_EQ(axis_to(tip.anchor), joint.axis) << "an axis is never zero";
    }
}

TEST_F(PartEditing, StartingFromAMomentKeepsACutAndCountsTimesFromThere) {
    run_steps(15);
    session.editor().cut_joint("rope");
    run_steps(15);
    ASSERT_FALSE(make_moment_the_start(session).refusal);
    const MechanismDef& parts = session.scene().mechanism;
    ASSERT_EQ(parts.joints.size(), 1U);
    EXPECT_EQ(parts.joints[0].name, "spring");
    EXPECT_NEAR(parts.forces.at(0).until.value_or(0), 0.5, 1e-12);
}

TEST_F(PartEditing, ATautRopeStaysTautWhenItsEndIsDraggedAndASlackOneKeepsItsLength) {
    run_steps(3);
    const PickedPoint lower{no_body, {0, 3, 0}};
    EXPECT_FALSE(std::get<JointDef>(with_grip_at(session, rope(), Grip::b, lower, 1)).model.length);
    JointDef slack = rope();
    slack.model.length = 2.5;
    EXPECT_EQ(std::get<JointDef>(with_grip_at(session, slack, Grip::b, lower, 1)).model.length, 2.5);
}

TEST_F(PartEditing, EveryKindIsPlacedWhicheverEndIsClickedFirst) {
    const PickedPoint on_bob{bob, {0, 2, 0}};
    for (std::size_t kind = 0; kind < joint_kind_names.size(); ++kind) {
        const JointDef wanted{.model = {.kind = static_cast<JointKind>(kind)}};
        for (const PickedPoint& other : {PickedPoint{no_body, {1, 3, 0}}, PickedPoint{crate, {-4, 1, 0}}}) {
            for (const PlacedPart& placed : {place_part(session, wanted, on_bob, other, view, 1),
                                             place_part(session, wanted, other, on_bob, view, 1)}) {
                EXPECT_NE(session.editor().edit_part("", placed.part, Target::start, "Add"), "")
                    << joint_kind_names[kind] << ": " << session.editor().take_refusal().value_or("");
            }
        }
        EXPECT_TRUE(place_part(session, wanted, {0, Vec3(0)}, {no_body, Vec3(1)}, view, 1).refusal);
    }
    const PlacedPart force = place_part(session, ForceDef(), on_bob, {no_body, {0.601, 2.002, 0}}, view, 0.1);
    EXPECT_EQ(std::get<ForceDef>(force.part).force, Vec3(6, 0, 0));
}

}  // namespace
}  // namespace carom
