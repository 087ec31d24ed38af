#include "edit/part_edits.hpp"

#include "edit/bodies.hpp"
#include "scene/scene_file.hpp"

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
