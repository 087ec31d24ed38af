#include "platform/environment.hpp"

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace carom {

std::string environment_text(const char* variable) {
    const char* const value = std::getenv(variable);
    return value != nullptr ? value : "";
}

std::filesystem::path path_in_environment(const char* variable) { return environment_text(variable); }

std::filesystem::path home_folder() { return path_in_environment("HOME"); }

std::filesystem::path user_config_folder() {
    // The XDG specification says to ignore a relative path, which also keeps us out of the working directory.
    std::filesystem::path folder = path_in_environment("XDG_CONFIG_HOME");
    if (!folder.is_absolute()) folder = home_folder() / ".config";
    return folder.is_absolute() ? folder : std::filesystem::path();
}

int processor_count() { return std::max(1, static_cast<int>(std::thread::hardware_concurrency())); }

}  // namespace carom
