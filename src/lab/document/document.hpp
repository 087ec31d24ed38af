// The open scene as a file: saving it, reloading it, and keeping a copy of what is not saved. It asks no questions.
#pragma once

#include "document/file_watch.hpp"
#include "document/preferences.hpp"
#include "document/recovery.hpp"
#include "platform/job.hpp"
#include "session/session.hpp"

#include <chrono>

namespace carom {

// What a document needs of the program that shows it.
class DocumentHost {
public:
    virtual ~DocumentHost() = default;

    virtual const std::filesystem::path& scene_path() const = 0;  // of the open scene; empty if it has none
    virtual Preferences& preferences() = 0;
    virtual void add_view(Scene& scene) const = 0;  // the camera, and what is shown

    // Loads the scene into the session, and then calls Document::opened().
    virtual void open(Scene scene, const std::filesystem::path& file, bool keeps_camera) = 0;

    // From now on this is the open file, and a moment that was saved is the scene's start.
    virtual void saved(const std::filesystem::path& file, Target what) = 0;

    virtual void copy_failed(const std::string& cause) = 0;
};

// Whether a file still holds what a piece of work began from. One that has gone has no changes to lose.
enum class FileChange : std::uint8_t { none, changed, unknown };
FileChange change_since(const std::filesystem::path& file, const std::string& fingerprint);

struct DocumentFolders {
    std::filesystem::path config;   // of the preferences, and of the copies that earlier releases kept
    std::filesystem::path state;    // if empty, no copy is kept
    std::filesystem::path lessons;  // those that come with Carom, which are never saved over
};

class Document {
public:
    Document(Session& session, DocumentHost& host, DocumentFolders folders);

    void opened();  // call when a scene has been loaded
    bool unsaved() const;
    bool can_save_in_place() const;  // not with no file, nor with one of the shipped lessons

    // With the camera and what is shown. Both throw OutputError or InputError, and then change nothing.
    // After `save`, the file is the open one, so a moment that is saved becomes the start.
    void save(const std::filesystem::path& file, Target what);
    void save_moment_aside(const std::filesystem::path& file);

    // Ask the user before saving in place unless this is `none`. It reads the file now, so it misses no change.
    FileChange change_at_risk() const { return change_since(host_.scene_path(), began_from_); }

    bool changed_on_disk() { return watch_.changed(); }
    Scene read_from_disk();    // throws InputError
    void reload(Scene scene);  // the one last read

    // Call about once a second. The copy is written in the background.
    void keep_copy();
    void keep_copy_now();  // and wait for it, as the program may be about to end
    void discard_copy();
    bool copy_is_current() const;

    std::vector<WorkCopy> work_left_behind() const;
    void restore(WorkCopy& copy, Target what);  // throws InputError

private:
    Scene as_seen(Target what) const;
    void remember(const std::filesystem::path& file);
    void finish_copy();

    Session& session_;
    DocumentHost& host_;
    DocumentFolders folders_;
    FileWatch watch_;
    std::string began_from_;  // the fingerprint of the file that the open scene came from
    std::string last_read_;   // and of the one that read_from_disk() last read
    std::optional<CameraPose> camera_in_file_;
    std::optional<std::uint64_t> copied_at_;  // the edit revision
    std::chrono::steady_clock::time_point next_copy_;
    bool told_of_failure_ = false;
    WorkCopy copy_;
    Job<void> copying_;  // last, so that it is waited for before the copy goes
};

}  // namespace carom
