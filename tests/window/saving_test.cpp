// What the window adds to a saved scene, and keeps when one is reloaded.
#include "edit/bodies.hpp"
#include "scene/scene_file.hpp"
#include "support/scratch_folder.hpp"
#include "text/files.hpp"
#include "ui/editor/edits.hpp"
#include "ui/files/workspace_host.hpp"

namespace carom {
namespace {

class Saving : public testing::Test {
protected:
    Saving() {
        open_scene(workspace,
                   {.name = "Drop", .description = "Watch.", .bodies = {plane_facing({0, 1, 0}), ball_at({0, 5, 0})}});
        document.opened();
    }

    void fall_for_half_a_second() {
        for (int i = 0; i < 30; ++i) session.transport().step_forward();
        session.finish();
    }

    ScratchFolder scratch;
    std::filesystem::path config = scratch.path() / "config";
    std::filesystem::path file = scratch.path() / path_from_text("落下 é.json");
    Session session;
    Workspace workspace{session};
    WorkspaceHost host{workspace};
    Document document{session, host, {config, config, scratch.path() / "lessons"}};
};

TEST_F(Saving, TheStartIsSavedWithTheCameraAndWhatIsShown) {
    add_body(workspace, ShapeKind::box);
    fall_for_half_a_second();
    workspace.camera.yaw = 77;
    workspace.shown.trails = true;
    EXPECT_TRUE(document.unsaved());
    document.save(file, Target::start);

    const Scene saved = read_scene(file);
    EXPECT_TRUE(saved.bodies == session.scene().bodies);
    EXPECT_TRUE(saved.camera == workspace.camera && saved.shown.trails);
    EXPECT_EQ(saved.description, "Watch.");
    EXPECT_FALSE(document.unsaved() || document.changed_on_disk() || document.changed_on_disk());
    EXPECT_EQ(load_preferences(config).preferences.recent_files, std::vector{file});
}

TEST_F(Saving, ASavedMomentBecomesTheStartButACopyOfItDoesNot) {
    fall_for_half_a_second();
    document.save_moment_aside(file);
    EXPECT_NEAR(read_scene(file).bodies[1].state.velocity.y, -9.81 / 2, 1e-9);
    EXPECT_TRUE(workspace.scene_path.empty() && !session.transport().at_start());
    document.save(file, Target::moment);
    EXPECT_TRUE(read_scene(file).bodies == session.scene().bodies);
    EXPECT_TRUE(session.transport().at_start() && !document.unsaved());
}

TEST_F(Saving, AReloadKeepsTheCameraUnlessTheFileMovesIt) {
    document.save(file, Target::start);
    Scene edited = document.read_from_disk();
    workspace.camera.yaw = 77;
    document.reload(edited);
    EXPECT_EQ(workspace.camera.yaw, 77);
    edited.camera = CameraPose{.yaw = 5};
    document.reload(edited);
    EXPECT_EQ(workspace.camera.yaw, 5);
}

}  // namespace
}  // namespace carom
