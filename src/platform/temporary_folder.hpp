#pragma once

#include "platform/file_lock.hpp"

#include <filesystem>
#include <optional>

namespace carom {

// A new folder that only this user can read. It is removed, with all that is in it, when this is destroyed.
class TemporaryFolder {
public:
    TemporaryFolder();  // throws std::runtime_error with a message for the user
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
    std::optional<FileLock> in_use_;
};

// Removes those that a killed Carom left. Making a new one does so too.
void clear_abandoned_temporary_folders();

}  // namespace carom
