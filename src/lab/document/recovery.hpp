// Copies of unsaved work, to be offered back after a crash. Each running Carom keeps its own in a folder that it locks.
#pragma once

#include "platform/file_lock.hpp"
#include "scene/scene.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace carom {

struct UnsavedWork {
    Scene start;
    std::optional<Scene> moment;   // if bodies were edited during the run
    std::filesystem::path file;    // that it came from, if any
    std::string fingerprint = {};  // of that file when it was opened or last saved; the first release kept none
};

// It stays on disk when it is destroyed: only discard() removes it.
class WorkCopy {
public:
    // A new copy under `root`. Nothing is written until keep().
    explicit WorkCopy(const std::filesystem::path& root);

    // The copies whose Carom no longer runs, newest first. No other Carom finds them while they are held.
    // Folders that a kill left with no scene in them are removed.
    static std::vector<WorkCopy> left_behind(std::span<const std::filesystem::path> roots);

    void keep(const UnsavedWork& work);  // throws OutputError
    UnsavedWork read() const;            // throws InputError
    void discard();

    const std::filesystem::path& folder() const { return folder_; }
    const std::string& title() const { return title_; }
    const std::filesystem::path& file() const { return file_; }
    const std::string& fingerprint() const { return fingerprint_; }
    bool has_moment() const { return has_moment_; }
    std::filesystem::file_time_type kept_at() const { return kept_at_; }

private:
    WorkCopy() = default;
    bool adopt(const std::filesystem::path& folder);

    std::filesystem::path folder_;
    std::unique_ptr<FileLock> lock_;
    std::string title_;
    std::filesystem::path file_;
    std::string fingerprint_;
    bool has_moment_ = false;
    std::filesystem::file_time_type kept_at_;
};

}  // namespace carom
