// Whole paths. Use these and not std::filesystem's own, which with MinGW turn \\server\share into a folder of drive C.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace carom {

// From the working folder, and with no "." or "..". If that cannot be worked out, the path as it is.
std::filesystem::path absolute_path(const std::filesystem::path& path);

// Likewise, and with links followed as far as the path exists, where the standard library knows of links.
std::filesystem::path resolved_path(const std::filesystem::path& path);

// As folder / path, which is the path alone if that is whole.
std::filesystem::path path_from(const std::filesystem::path& folder, const std::filesystem::path& path);

struct Drive {
    std::string name;
    std::filesystem::path root;
};

// The folders that are inside no other.
std::vector<Drive> drives();

}  // namespace carom
