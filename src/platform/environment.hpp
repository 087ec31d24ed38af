// What the system says of the user and the machine. Each text or path is empty if there is none.
#pragma once

#include <filesystem>
#include <string>

namespace carom {

std::string environment_text(const char* variable);
std::filesystem::path path_in_environment(const char* variable);

std::filesystem::path home_folder();
std::filesystem::path user_config_folder();  // shared by all programs, such as ~/.config

int processor_count();  // at least 1

}  // namespace carom
