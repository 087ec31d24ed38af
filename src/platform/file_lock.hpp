#pragma once

#include <filesystem>

namespace carom {

// A lock that the system lets go of however the program ends, so it tells a running Carom from one that crashed.
class FileLock {
public:
    explicit FileLock(const std::filesystem::path& file);  // makes the file if need be; never waits
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    bool held() const { return descriptor_ != -1; }

private:
    int descriptor_ = -1;
};

}  // namespace carom
