// The open scene as a file: saving it, reloading it, and keeping a copy of what is not saved. It asks no questions.
#pragma once

#include "session/session.hpp"
#include "ui/files/file_watch.hpp"
#include "ui/files/recovery.hpp"
#include "ui/workspace.hpp"

#include <chrono>
#include <future>

namespace carom {

class Document {
public:
    // With an empty `config`, no copy is kept.
    Document(Workspace& workspace, std::filesystem::path config);

    void opened();  // call when a scene has been loaded
    bool unsaved() const;
    bool can_save_in_place() const;  // not with no file, nor with one of the shipped lessons

    // With the camera and what is shown. Both throw OutputError or InputError, and then change nothing.
    // After `save`, the file is the open one, so a moment that is saved becomes the start.
    void save(const std::filesystem::path& file, Target what);
    void save_moment_aside(const std::filesystem::path& file);

    bool changed_on_disk() { return watch_.changed(); }
    Scene read_from_disk() const;  // throws InputError
    void reload(Scene scene);

    // Call about once a second. The copy is written on another thread.
    void keep_copy();
    void discard_copy();
    bool copy_is_current() const;

    std::vector<WorkCopy> work_left_behind() const;
    void restore(WorkCopy& copy, Target what);  // throws InputError

private:
    Scene as_seen(Target what) const;
    void remember(const std::filesystem::path& file);
    void finish_copy();

    Workspace& workspace_;
    Session& session_;
    std::filesystem::path config_;
    FileWatch watch_;
    std::optional<CameraPose> camera_in_file_;
    std::optional<std::uint64_t> copied_at_;  // the edit revision
    std::chrono::steady_clock::time_point next_copy_;
    bool told_of_failure_ = false;
    WorkCopy copy_;
    std::future<void> copying_;  // last, so that it is waited for before the copy goes
};

}  // namespace carom
