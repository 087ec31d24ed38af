#include "platform/file_system.hpp"

#include <unistd.h>

#include <cerrno>

namespace carom {

std::filesystem::path path_from_text(std::string_view text) { return text; }

std::FILE* open_stream(const std::filesystem::path& path, std::string_view mode) {
    return std::fopen(path.c_str(), std::string(mode).c_str());
}

bool reach_the_disk(std::FILE* stream) {
    return fsync(fileno(stream)) == 0 || errno == EINVAL;  // some file systems have no such thing
}

}  // namespace carom
