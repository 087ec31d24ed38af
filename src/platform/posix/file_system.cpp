#include "platform/file_system.hpp"

#include "platform/paths.hpp"
#include "platform/temporary_folder.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace carom {

std::string path_text(const std::filesystem::path& path) { return path.native(); }

std::filesystem::path path_from_text(std::string_view text) { return text; }

std::FILE* open_stream(const std::filesystem::path& path, std::string_view mode) {
    return std::fopen(path.c_str(), std::string(mode).c_str());
}

std::error_code make_private_folders(const std::filesystem::path& folder) {
    std::filesystem::path so_far;
    for (const std::filesystem::path& name : folder) {
        so_far /= name;
        const int failure = mkdir(so_far.c_str(), S_IRWXU) == 0 ? 0 : errno;
        std::error_code ignored;
        if (failure != 0 && !std::filesystem::is_directory(so_far, ignored))
            return {failure == EEXIST ? ENOTDIR : failure, std::generic_category()};
    }
    return {};
}

bool reach_the_disk(std::FILE* stream) {
    return fsync(fileno(stream)) == 0 || errno == EINVAL;  // some file systems have no such thing
}

std::filesystem::path make_unique_folder(const std::filesystem::path& start_of_name) {
    std::string name = start_of_name.native() + "XXXXXX";
    return mkdtemp(name.data()) != nullptr ? name : "";
}

std::filesystem::path absolute_path(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::path whole = std::filesystem::absolute(path, error);
    return error ? path : whole.lexically_normal();
}

std::filesystem::path resolved_path(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::path resolved =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    return error ? path : resolved;
}

std::filesystem::path path_from(const std::filesystem::path& folder, const std::filesystem::path& path) {
    return folder / path;
}

std::vector<Drive> drives() { return {{"Computer", "/"}}; }

}  // namespace carom
