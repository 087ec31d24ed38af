#pragma once

#include <filesystem>
#include <string>

namespace carom {

// Drops a file on the one window of an X display, as a file manager does. Throws if the window does not take it.
void drop_file_on(const std::string& display_name, const std::filesystem::path& file);

}  // namespace carom
