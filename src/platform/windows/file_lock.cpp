#include "platform/file_lock.hpp"

#include "platform/windows/win32.hpp"

namespace carom {

// The lock is the file itself, opened so that nobody else may write to it. That fails too while somebody is writing.
// Windows promises that a handle fits in 32 bits, and its invalid one is -1.
FileLock::FileLock(const std::filesystem::path& file, Purpose purpose)
    : descriptor_(HandleToLong(CreateFileW(file.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr,
                                           purpose == Purpose::own ? OPEN_ALWAYS : OPEN_EXISTING,
                                           FILE_FLAG_OPEN_REPARSE_POINT, nullptr))) {}

FileLock::~FileLock() {
    if (held()) CloseHandle(LongToHandle(descriptor_));
}

}  // namespace carom
