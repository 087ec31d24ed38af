#pragma once

#include <filesystem>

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
};

}  // namespace carom
