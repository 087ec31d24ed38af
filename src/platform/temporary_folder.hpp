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

// Makes a private folder, with random letters to end its name. Empty if it cannot, and then errno says why.
std::filesystem::path make_unique_folder(const std::filesystem::path& start_of_name);

// Removes those that a killed Carom left. Making a new one does so too.
void clear_abandoned_temporary_folders();

}  // namespace carom
