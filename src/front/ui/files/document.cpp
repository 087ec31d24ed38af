#include "ui/files/document.hpp"

#include "platform/background.hpp"
#include "render/data_files.hpp"
#include "scene/scene_file.hpp"
#include "text/files.hpp"
#include "ui/editor/edits.hpp"
#include "ui/files/folders.hpp"

#include <utility>
#include "view/camera.hpp"

namespace carom {

Document::Document(Workspace& workspace, std::filesystem::path config)
    : workspace_(workspace), session_(workspace.session), config_(std::move(config)), copy_(config_ / "recovery") {}

void Document::opened() {
    discard_copy();
    camera_in_file_ = session_.scene().camera;
    watch_.watch(workspace_.scene_path);
    if (can_save_in_place()) remember(workspace_.scene_path);
}

bool Document::unsaved() const { return session_.editor().unsaved(); }

bool Document::can_save_in_place() const {
    const std::filesystem::path& file = workspace_.scene_path;
    std::error_code ignored;
    const bool is_stream = file == "-" || std::filesystem::is_other(file, ignored);
    return !file.empty() && !is_stream && !is_inside_folder(file, scenes_folder());
}

Scene Document::as_seen(Target what) const {
    Scene scene = what == Target::start ? session_.scene_at_start() : session_.scene_at_moment();
    CameraPose& camera = scene.camera.emplace(workspace_.camera);
    // Gravity may have been turned since the view was set up.
    const Vec3 zenith = zenith_of(camera);
    camera.up = zenith == natural_zenith(scene) ? std::nullopt : std::optional(zenith);
    scene.shown = workspace_.shown;
    return scene;
}

void Document::remember(const std::filesystem::path& file) {
    const std::vector<std::filesystem::path> before = workspace_.preferences.recent_files;
    note_recent_file(workspace_.preferences, file);
    // Now and not only at exit, so that the list outlives a crash. A failure is reported at exit.
    if (before != workspace_.preferences.recent_files) save_preferences(config_, workspace_.preferences);
}

void Document::save(const std::filesystem::path& file, Target what) {
    const Scene saved = as_seen(what);
    save_scene(file, saved);
    if (what == Target::moment && !session_.transport().at_start()) make_moment_the_start(workspace_);
    session_.editor().mark_saved();
    workspace_.scene_path = file;
    camera_in_file_ = saved.camera;
    workspace_.fit.camera = workspace_.camera;
    watch_.watch(file);
    remember(file);
    discard_copy();
}

void Document::save_moment_aside(const std::filesystem::path& file) {
    if (!workspace_.scene_path.empty() && same_file(file, workspace_.scene_path)) {
        save(file, Target::moment);
        return;
    }
    save_scene(file, as_seen(Target::moment));
    remember(file);
}

Scene Document::read_from_disk() const { return read_scene(workspace_.scene_path); }

void Document::reload(Scene scene) {
    const CameraPose camera = workspace_.camera;
    const bool keeps_camera = scene.camera == camera_in_file_;
    const bool was_playing = session_.transport().playing();
    open_scene(workspace_, std::move(scene), std::filesystem::path(workspace_.scene_path));
    if (keeps_camera) workspace_.camera = camera;
    if (!was_playing) session_.transport().pause();
}

void Document::finish_copy() {
    if (!copying_.valid()) return;
    try {
        copying_.get();
        told_of_failure_ = false;
    } catch (const std::exception& error) {
        copied_at_.reset();
        next_copy_ = std::chrono::steady_clock::now() + std::chrono::seconds(10);
        if (!std::exchange(told_of_failure_, true)) {
            tell_error(workspace_, "Unsaved work would not survive a crash", error.what());
        }
    }
}

void Document::keep_copy() {
    if (config_.empty()) return;
    if (copying_.valid() && !has_finished(copying_)) return;
    finish_copy();
    if (!unsaved()) {
        if (copied_at_) discard_copy();
        return;
    }
    const auto now = std::chrono::steady_clock::now();
    if (copied_at_ == session_.editor().edit_revision() || now < next_copy_) return;
    copied_at_ = session_.editor().edit_revision();
    // A very large scene takes seconds to write, so it is copied less often.
    next_copy_ = now + std::chrono::seconds(session_.world().body_count() / 10'000);

    UnsavedWork work{as_seen(Target::start), std::nullopt, {}};
    if (session_.editor().moment_edited()) work.moment = as_seen(Target::moment);
    if (!workspace_.scene_path.empty()) work.file = whole_path(workspace_.scene_path);
    copying_ = std::async(std::launch::async, [this, kept = std::move(work)] { copy_.keep(kept); });
}

void Document::discard_copy() {
    if (config_.empty()) return;
    if (copying_.valid()) std::exchange(copying_, {}).wait();
    copy_.discard();
    copied_at_.reset();
    next_copy_ = {};
}

bool Document::copy_is_current() const { return copied_at_ == session_.editor().edit_revision() && !copying_.valid(); }

std::vector<WorkCopy> Document::work_left_behind() const {
    return config_.empty() ? std::vector<WorkCopy>() : WorkCopy::left_behind(config_ / "recovery");
}

void Document::restore(WorkCopy& copy, Target what) {
    UnsavedWork work = copy.read();
    open_scene(workspace_, std::move(work.start), work.file);
    session_.transport().pause();
    if (what == Target::moment && work.moment) {
        // As an edit, so that Undo still leads to the start that was kept beside it.
        std::vector<BodyEdit> edits;
        for (BodyId id = 0; id < session_.scene().bodies.size(); ++id) edits.push_back({id, std::nullopt});
        for (BodyDef& body : work.moment->bodies) edits.push_back({no_body, std::move(body)});
        session_.editor().mark_unsaved();
        session_.editor().edit_bodies(edits, Target::start, "Start from the restored moment");
    }
    session_.editor().mark_unsaved();

    // The old copy goes only once there is a new one.
    keep_copy();
    finish_copy();
    if (copy_is_current()) copy.discard();
}

}  // namespace carom
