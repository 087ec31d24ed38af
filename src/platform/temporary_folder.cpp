#include "platform/temporary_folder.hpp"

#include "platform/file_system.hpp"
#include "platform/paths.hpp"

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

namespace carom {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_prefix = "carom-work-";
constexpr const char* in_use_lock = "carom-in-use.lock";  // also marks the folder as one of ours

}  // namespace

TemporaryFolder::TemporaryFolder() {
    clear_abandoned_temporary_folders();
    std::error_code error;
    const fs::path parent = fs::temp_directory_path(error);
    if (error) throw std::system_error(error, "cannot find a folder for temporary files");
    path_ = make_unique_folder(resolved_path(parent) / temporary_prefix);
    if (path_.empty()) {
        const int failure = errno;
        throw std::system_error(failure, std::generic_category(), "cannot make a folder in " + path_text(parent));
    }
    // The lock gets its name only once it is held, so the folder never looks abandoned.
    in_use_.emplace(path_ / "new.lock");
    fs::rename(path_ / "new.lock", path_ / in_use_lock, error);
}

TemporaryFolder::~TemporaryFolder() {
    in_use_.reset();  // Windows may keep a folder in which a file is open
    std::error_code left_behind;
    fs::remove_all(path_, left_behind);
}

void clear_abandoned_temporary_folders() {
    std::error_code error;
    const fs::path parent = fs::temp_directory_path(error);
    for (fs::directory_iterator next(parent, error), end; !error && next != end; next.increment(error)) {
        std::error_code ignored;
        const fs::path& folder = next->path();
        if (!path_text(folder.filename()).starts_with(temporary_prefix) || next->is_symlink(ignored)) continue;
        const bool is_abandoned = FileLock(folder / in_use_lock, FileLock::Purpose::clear_away).held();
        if (is_abandoned) fs::remove_all(folder, ignored);
    }
}

}  // namespace carom
