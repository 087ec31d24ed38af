#include "platform/file_lock.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#endif

namespace carom {

#ifdef _WIN32

FileLock::FileLock(const std::filesystem::path& file, Purpose purpose) {
    _wsopen_s(&descriptor_, file.c_str(), (purpose == Purpose::own ? _O_CREAT : 0) | _O_RDWR | _O_NOINHERIT, _SH_DENYRW,
              _S_IREAD | _S_IWRITE);
}

FileLock::~FileLock() {
    if (held()) _close(descriptor_);
}

#else

FileLock::FileLock(const std::filesystem::path& file, Purpose purpose)
    : descriptor_(::open(file.c_str(), O_RDWR | O_CLOEXEC | (purpose == Purpose::own ? O_CREAT : O_NOFOLLOW),
                         S_IRUSR | S_IWUSR)) {
    if (!held()) return;
    const int failure = ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    struct stat facts {};
    const bool is_ours = purpose == Purpose::own
                             ? failure != EWOULDBLOCK
                             : failure == 0 && ::fstat(descriptor_, &facts) == 0 && facts.st_uid == ::geteuid();
    if (!is_ours) {
        ::close(descriptor_);
        descriptor_ = -1;
    }
}

FileLock::~FileLock() {
    if (held()) ::close(descriptor_);
}

#endif

}  // namespace carom
