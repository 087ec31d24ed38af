#include "platform/file_lock.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#endif

namespace carom {

#ifdef _WIN32

FileLock::FileLock(const std::filesystem::path& file) {
    _wsopen_s(&descriptor_, file.c_str(), _O_CREAT | _O_RDWR | _O_NOINHERIT, _SH_DENYRW, _S_IREAD | _S_IWRITE);
}

FileLock::~FileLock() {
    if (held()) _close(descriptor_);
}

#else

FileLock::FileLock(const std::filesystem::path& file)
    : descriptor_(::open(file.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600)) {
    // On a file system that has no locks, it is better to keep work without one than not to keep it.
    if (held() && ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        ::close(descriptor_);
        descriptor_ = -1;
    }
}

FileLock::~FileLock() {
    if (held()) ::close(descriptor_);
}

#endif

}  // namespace carom
