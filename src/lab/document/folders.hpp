// What the file browser needs to know of folders and typed paths.
#pragma once

#include "platform/environment.hpp"

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

struct FolderEntry {
    std::string name;
    bool is_folder = false;
    std::uintmax_t bytes = 0;
    std::filesystem::file_time_type changed;
};

struct FolderListing {
    std::vector<FolderEntry> entries;  // folders first, each kind in natural order
    std::string problem;               // why the folder cannot be read
};

// With `everything`, also hidden files and those with other extensions.
FolderListing list_folder(const std::filesystem::path& folder, std::span<const std::string> extensions,
                          bool everything = false);

// As people sort: without regard to letter case, and with "run 2" before "run 10".
bool naturally_before(std::string_view a, std::string_view b);

// Takes a name in `folder`, a whole path, ~ for the home folder, and the quotes that a copied path may come in.
std::filesystem::path typed_path(const std::filesystem::path& folder, std::string_view typed);

// Adds the first extension, unless the name ends in one of them.
std::filesystem::path with_extension(std::filesystem::path file, std::span<const std::string> extensions);

// A title as a name that any file system takes.
std::string file_name_for(std::string_view title);

std::filesystem::path whole_path(const std::filesystem::path& path);
bool is_inside_folder(const std::filesystem::path& path, const std::filesystem::path& folder);
bool is_folder(const std::filesystem::path& path);

// Both throw OutputError. Carom's own folders hold the user's work and file names, so only that user may look in.
void make_folders(const std::filesystem::path& folder);
void make_own_folders(const std::filesystem::path& folder);

struct NamedFolder {
    std::string name;
    std::filesystem::path path;
};

// Those that exist of home, desktop, documents, downloads, the working directory and the root.
std::vector<NamedFolder> usual_folders();

std::string bytes_text(std::uintmax_t bytes);                // "12 kB"
std::string age_text(std::filesystem::file_time_type time);  // "5 minutes ago"

}  // namespace carom
