#include "platform/file_system.hpp"

#include "platform/paths.hpp"
#include "platform/temporary_folder.hpp"
#include "platform/windows/win32.hpp"

#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

#include <cerrno>
#include <random>

namespace carom {

namespace fs = std::filesystem;

std::string path_text(const fs::path& path) { return narrow_text(path.native()); }

fs::path path_from_text(std::string_view text) { return wide_text(text); }

// The C library has no "x" in its modes, and would hand the file on to every program that is started.
std::FILE* open_stream(const fs::path& path, std::string_view mode) {
    const bool reads = mode.starts_with('r');
    int flags = reads ? _O_RDONLY : _O_WRONLY | _O_CREAT | (mode.starts_with('a') ? _O_APPEND : _O_TRUNC);
    if (mode.ends_with('x')) flags |= _O_EXCL;
    const int descriptor = _wopen(path.c_str(), flags | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
    if (descriptor >= 0) return _fdopen(descriptor, (std::string(mode.substr(0, 1)) + 'b').c_str());
    const int failure = errno;
    std::error_code ignored;
    errno = fs::is_directory(path, ignored) ? EISDIR : failure;  // it says "Permission denied" of a folder
    return nullptr;
}

// What is in the user's profile is private already.
std::error_code make_private_folders(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    return error;
}

fs::path make_unique_folder(const fs::path& start_of_name) {
    for (std::random_device random;;) {
        fs::path folder = start_of_name.native() + std::to_wstring(random());
        if (_wmkdir(folder.c_str()) == 0) return folder;
        if (errno != EEXIST) return {};
    }
}

bool reach_the_disk(std::FILE* stream) { return _commit(_fileno(stream)) == 0; }

fs::path absolute_path(const fs::path& path) {
    const std::wstring whole =
        text_from_call([&](wchar_t* text, DWORD size) { return GetFullPathNameW(path.c_str(), size, text, nullptr); });
    return whole.empty() ? path : fs::path(whole);
}

fs::path resolved_path(const fs::path& path) { return absolute_path(path); }

fs::path path_from(const fs::path& folder, const fs::path& path) {
    const bool names_server = !path.empty() && path.native().find_first_not_of(L"\\/") == 2 && !path.has_root_name();
    return names_server ? path : folder / path;
}

std::vector<Drive> drives() {
    std::vector<Drive> found;
    const DWORD present = GetLogicalDrives();
    for (char letter = 'A'; letter <= 'Z'; ++letter) {
        const std::string name{letter, ':'};
        if ((present >> (letter - 'A') & 1) != 0) found.push_back({"Drive " + name, name + '\\'});
    }
    return found;
}

}  // namespace carom
