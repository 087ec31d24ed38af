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

int processor_count() { return std::max(1, static_cast<int>(std::thread::hardware_concurrency())); }

}  // namespace carom
