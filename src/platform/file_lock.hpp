#pragma once

#include <cstdint>
#include <filesystem>

namespace carom {

// A lock that the system lets go of however the program ends, so it tells a running Carom from one that crashed.
class FileLock {
public:
    enum class Purpose : std::uint8_t {
        // Makes the file if need be. Where the file system has no locks it counts as held, so that work is still kept.
        own,
        // To learn that the file's owner has gone. Held only if that is certain, and the file is this user's.
        clear_away,
    };

    explicit FileLock(const std::filesystem::path& file, Purpose purpose = Purpose::own);  // never waits
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    bool held() const { return descriptor_ != -1; }

private:
    int descriptor_ = -1;
};

}  // namespace carom
