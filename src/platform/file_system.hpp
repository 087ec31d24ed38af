// Files, where the standard library leaves the work to the operating system.
#pragma once

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace carom {

// Between paths and UTF-8.
std::string path_text(const std::filesystem::path& path);
std::filesystem::path path_from_text(std::string_view text);

// As fopen, for a path in any script.
std::FILE* open_stream(const std::filesystem::path& path, std::string_view mode);

// Makes the folder and those above it that are missing, each for this user alone. Those that exist stay as they are.
std::error_code make_private_folders(const std::filesystem::path& folder);

// Waits until what has been flushed is on the disk. Sets errno if it fails.
bool reach_the_disk(std::FILE* stream);

// Writes a draft beside the file, waits for it to reach the disk, and renames it into place. So even after a power cut
// the file holds all of its old bytes or all of the new. It keeps its permissions. Gives 0, or the error number.
int replace_file(const std::filesystem::path& file, std::string_view bytes);

// Removes the drafts that a killed Carom left in the folder, and never one that is still being written.
void clear_abandoned_drafts(const std::filesystem::path& folder);

// False if its time cannot be read.
bool is_older_than(const std::filesystem::path& path, std::chrono::seconds age);

}  // namespace carom
