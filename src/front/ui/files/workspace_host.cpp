#include "ui/files/workspace_host.hpp"

#include "ui/editor/edits.hpp"
#include "ui/viewport/camera_controls.hpp"
#include "view/camera.hpp"

#include <utility>

namespace carom {

void WorkspaceHost::add_view(Scene& scene) const {
    CameraPose& camera = scene.camera.emplace(workspace_.camera);
    // Gravity may have been turned since the view was set up.
    const Vec3 zenith = zenith_of(camera);
    camera.up = zenith == natural_zenith(scene) ? std::nullopt : std::optional(zenith);
    camera.target -= frame_drift(workspace_, scene);
    scene.shown = workspace_.shown;
    scene.staging = workspace_.staging;
}

void WorkspaceHost::open(Scene scene, const std::filesystem::path& file, bool keeps_camera) {
    const CameraPose camera = workspace_.camera;
    open_scene(workspace_, std::move(scene), file);
    if (keeps_camera) workspace_.camera = camera;
}

void WorkspaceHost::saved(const std::filesystem::path& file, Target what) {
    Session& session = workspace_.session;
    if (what == Target::moment && !session.transport().at_start()) make_moment_the_start(workspace_);
    workspace_.scene_path = file;
    workspace_.fit.camera = workspace_.camera;
    workspace_.fit.camera.target -= frame_drift(workspace_, session.scene());
}

void WorkspaceHost::copy_failed(const std::string& cause) {
    tell_error(workspace_, "Unsaved work would not survive a crash", cause);
}

}  // namespace carom
