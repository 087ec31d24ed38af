// What the system says of the user and the machine. Each text or path is empty if there is none.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace carom {

std::string environment_text(const char* variable);
std::filesystem::path path_in_environment(const char* variable);

std::filesystem::path home_folder();
std::filesystem::path user_config_folder();  // shared by all programs, such as ~/.config
std::filesystem::path user_state_folder();   // likewise, for what belongs to this machine, such as ~/.local/state

// Where the desktop keeps it, under whatever name the user's language gives it. It may not exist.
enum class UserFolder : std::uint8_t { desktop, documents, downloads };
std::filesystem::path user_folder(UserFolder which);

int processor_count();  // at least 1

}  // namespace carom
