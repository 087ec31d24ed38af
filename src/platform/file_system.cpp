#include "platform/file_system.hpp"

#include <cerrno>
#include <random>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace carom {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draft_prefix = ".carom-";
constexpr std::string_view draft_suffix = ".tmp";
constexpr std::string_view hex_digits = "0123456789abcdef";
constexpr std::size_t draft_digits = 8;

std::string new_draft_name() {
    std::random_device random;
    std::string name(draft_prefix);
    for (std::size_t i = 0; i < draft_digits; ++i) name += hex_digits[random() % hex_digits.size()];
    return name.append(draft_suffix);
}

bool reach_the_disk(std::FILE* stream) {
#ifdef _WIN32
    return _commit(_fileno(stream)) == 0;
#else
    return fsync(fileno(stream)) == 0 || errno == EINVAL;  // some file systems have no such thing
#endif
}

// Closes the stream. Gives 0, or the error number.
int write_to_disk(std::FILE* stream, std::string_view bytes) {
    const bool written = (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size()) &&
                         std::fflush(stream) == 0 && reach_the_disk(stream);
    const int failure = written ? 0 : errno;
    return std::fclose(stream) == 0 || failure != 0 ? failure : errno;
}

}  // namespace

std::string path_text(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

fs::path path_from_text(std::string_view text) {
#ifdef _WIN32
    return std::u8string(text.begin(), text.end());
#else
    return text;
#endif
}

std::FILE* open_stream(const fs::path& path, std::string_view mode) {
#ifdef _WIN32
    return _wfopen(path.c_str(), std::wstring(mode.begin(), mode.end()).c_str());
#else
    return std::fopen(path.c_str(), std::string(mode).c_str());
#endif
}

int replace_file(const fs::path& file, std::string_view bytes) {
    const fs::path draft = file.parent_path() / new_draft_name();
    std::FILE* const stream = open_stream(draft, "wbx");
    if (stream == nullptr) return errno;
    std::error_code error;
    if (const fs::file_status old = fs::status(file, error); fs::exists(old))
        fs::permissions(draft, old.permissions(), error);

    int failure = write_to_disk(stream, bytes);
    if (failure == 0) {
        fs::rename(draft, file, error);
        failure = error.default_error_condition().value();
    }
    if (failure != 0) fs::remove(draft, error);
    return failure;
}

}  // namespace carom
