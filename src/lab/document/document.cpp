#include "document/document.hpp"

#include "core/assert.hpp"
#include "document/folders.hpp"
#include "scene/lab.hpp"
#include "scene/scene_file.hpp"
#include "text/files.hpp"

#include <utility>

namespace carom {
namespace {

constexpr const char* recovery_folder = "recovery";
constexpr std::chrono::seconds wait_after_failed_copy{10};  // a full disk is not worth trying every second

// A very large scene takes seconds to write, so copies are a second further apart for each so many bodies.
constexpr std::size_t bodies_per_second_between_copies = 10'000;

}  // namespace

FileChange change_since(const std::filesystem::path& file, const std::string& fingerprint) {
    const std::string now = file_fingerprint(file);
    if (now.empty() || now == fingerprint) return FileChange::none;
    return fingerprint.empty() ? FileChange::unknown : FileChange::changed;
}

Document::Document(Session& session, DocumentHost& host, DocumentFolders folders)
    : session_(session), host_(host), folders_(std::move(folders)), copy_(folders_.state / recovery_folder) {}

void Document::opened() {
    discard_copy();
    camera_in_file_ = session_.scene().camera;
    watch_.watch(host_.scene_path());
    began_from_ = watch_.fingerprint();
    if (!can_save_in_place()) return;
    remember(host_.scene_path());
    clear_abandoned_drafts(whole_path(host_.scene_path()).parent_path());
}

bool Document::unsaved() const { return session_.editor().unsaved(); }

bool Document::can_save_in_place() const {
    const std::filesystem::path& file = host_.scene_path();
    std::error_code ignored;
    const bool is_stream = file == "-" || std::filesystem::is_other(file, ignored);
    return !file.empty() && !is_stream && !is_inside_folder(file, folders_.lessons);
}

Scene Document::as_seen(Target what) const {
    Scene scene = what == Target::start ? session_.scene_at_start() : session_.scene_at_moment();
    // A moment becomes the start of the file that it is saved in, which would get round a lab's locks.
    if (const Problem problem = what == Target::moment ? locked_change(session_.scene_at_start(), scene) : Problem())
        throw InputError("this moment cannot be saved, since " + *problem);
    host_.add_view(scene);
    return scene;
}

void Document::remember(const std::filesystem::path& file) {
    const std::vector<std::filesystem::path> before = host_.preferences().recent_files;
    note_recent_file(host_.preferences(), file);
    // Now and not only at exit, so that the list outlives a crash. A failure is reported at exit.
    if (before != host_.preferences().recent_files) save_preferences(folders_.config, host_.preferences());
}

void Document::save(const std::filesystem::path& file, Target what) {
    const Scene saved = as_seen(what);
    save_scene(file, saved);
    host_.saved(file, what);
    CAROM_ASSERT(host_.scene_path() == file);
    session_.editor().mark_saved();
    camera_in_file_ = saved.camera;
    watch_.watch(file);
    began_from_ = watch_.fingerprint();
    remember(file);
    discard_copy();
}

void Document::save_moment_aside(const std::filesystem::path& file) {
    if (!host_.scene_path().empty() && same_file(file, host_.scene_path())) {
        save(file, Target::moment);
        return;
    }
    save_scene(file, as_seen(Target::moment));
    remember(file);
}

Scene Document::read_from_disk() {
    last_read_ = file_fingerprint(host_.scene_path());
    return read_scene(host_.scene_path());
}

void Document::reload(Scene scene) {
    const bool keeps_camera = scene.camera == camera_in_file_;
    const bool was_playing = session_.transport().playing();
    host_.open(std::move(scene), std::filesystem::path(host_.scene_path()), keeps_camera);
    began_from_ = last_read_;  // the file may have changed again while the user was being asked
    if (!was_playing) session_.transport().pause();
}

void Document::finish_copy() {
    if (!copying_.is_pending()) return;
    try {
        copying_.take();
        told_of_failure_ = false;
    } catch (const std::exception& error) {
        copied_at_.reset();
        next_copy_ = std::chrono::steady_clock::now() + wait_after_failed_copy;
        if (!std::exchange(told_of_failure_, true)) {
            host_.copy_failed(error.what());
        }
    }
}

void Document::keep_copy() {
    if (folders_.state.empty()) return;
    if (copying_.is_pending() && !copying_.is_done()) return;
    finish_copy();
    if (!unsaved()) {
        if (copied_at_) discard_copy();
        return;
    }
    const auto now = std::chrono::steady_clock::now();
    if (copied_at_ == session_.editor().edit_revision() || now < next_copy_) return;
    copied_at_ = session_.editor().edit_revision();
    next_copy_ = now + std::chrono::seconds(session_.world().body_count() / bodies_per_second_between_copies);

    UnsavedWork work{as_seen(Target::start), std::nullopt, {}, began_from_};
    if (session_.editor().moment_edited() && !session_.scene().lab.is_students_copy)
        work.moment = as_seen(Target::moment);
    if (!host_.scene_path().empty()) work.file = whole_path(host_.scene_path());
    copying_.start([this, kept = std::move(work)] { copy_.keep(kept); });
    if (!jobs_have_threads()) finish_copy();  // or it would not be written until the next call
}

void Document::keep_copy_now() {
    finish_copy();
    next_copy_ = {};
    keep_copy();
    finish_copy();
}

void Document::discard_copy() {
    if (folders_.state.empty()) return;
    copying_.drop();
    copy_.discard();
    copied_at_.reset();
    next_copy_ = {};
}

bool Document::copy_is_current() const {
    return copied_at_ == session_.editor().edit_revision() && !copying_.is_pending();
}

std::vector<WorkCopy> Document::work_left_behind() const {
    std::vector<std::filesystem::path> roots;
    if (!folders_.state.empty()) roots.push_back(folders_.state / recovery_folder);
    if (!folders_.config.empty() && folders_.config != folders_.state)
        roots.push_back(folders_.config / recovery_folder);
    return WorkCopy::left_behind(roots);
}

void Document::restore(WorkCopy& copy, Target what) {
    UnsavedWork work = copy.read();
    host_.open(std::move(work.start), work.file, false);
    began_from_ = work.fingerprint;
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
    keep_copy_now();
    if (copy_is_current()) copy.discard();
}

}  // namespace carom
