// What the window adds to an edit: the camera's move, and the message.
#include "edit/bodies.hpp"
#include "ui/editor/edits.hpp"
#include "ui/shell/body_names.hpp"

namespace carom {
namespace {

class WindowEdits : public testing::Test {
protected:
    WindowEdits() {
        session.what_if().set_prediction_seconds(0);
        open_scene(workspace, {.bodies = {plane_facing({0, 1, 0}), ball_at({0, 5, 0})}, .camera = CameraPose{}});
    }

    Session session;
    Workspace workspace{session};
};

TEST_F(WindowEdits, TheCameraStepsBackOnlyForAGroupThatItCannotSee) {
    add_body(workspace, ShapeKind::box);
    EXPECT_TRUE(workspace.camera == CameraPose{});
    ASSERT_TRUE(add_group(workspace, {Arrangement::stack, 60, 0, block_at({})}));
    EXPECT_GT(project(workspace.lens(), session.scene().bodies.back().state.position).value_or(Vec2(-1)).y, 0);
}

TEST_F(WindowEdits, APresentersSliderFollowsARenamedJointThroughUndo) {
    JointDef rope{"rope", {.kind = JointKind::rope, .a = 1}, {}, Vec3(0, 7, 0)};
    put_selected_part(workspace, rope, "Add");
    workspace.staging.sliders = {{"rope.length"}};
    BodyNameKeeper keeper;
    keeper.follow_renames(workspace);
    rope.name = "string";
    put_selected_part(workspace, rope, "Rename");
    keeper.follow_renames(workspace);
    EXPECT_EQ(workspace.staging.sliders[0].key, "string.length");
    session.editor().undo();
    keeper.follow_renames(workspace);
    EXPECT_EQ(workspace.staging.sliders[0].key, "rope.length");
}

TEST_F(WindowEdits, DeletingABodySaysThatItsJointsWentToo) {
    put_selected_part(workspace, JointDef{"rope", {.kind = JointKind::rope, .a = 1}, {}, Vec3(0, 7, 0)}, "Add");
    workspace.selected_part.clear();
    for (const int steps : {0, 1}) {
        if (steps == 1) session.transport().step_forward();
        session.finish();
        workspace.messages.clear();
        select_body(workspace, 1);
        delete_selected(workspace);
        ASSERT_EQ(workspace.messages.size(), 1U) << steps;
        EXPECT_EQ(workspace.messages.back().title, "Its joint or force was deleted too");
        session.editor().undo();
    }
}

TEST_F(WindowEdits, ARefusalIsToldWithItsCause) {
    rename_body(workspace, 1, "floor");
    ASSERT_EQ(workspace.messages.size(), 1U);
    EXPECT_TRUE(workspace.messages.back().title.starts_with("Not changed: another body"));
}

}  // namespace
}  // namespace carom
