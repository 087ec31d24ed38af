#include "platform/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace carom {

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

}  // namespace carom
