#include "text/errors.hpp"

#include "platform/system.hpp"
#include "text/words.hpp"

#include <cerrno>
#include <system_error>

namespace carom {
namespace {

std::string place_prefix(const FilePlace& place) {
    std::string prefix = place.file;
    if (place.line > 0) prefix += (prefix.empty() ? "line " : ":") + std::to_string(place.line);
    if (!prefix.empty()) prefix += ": ";
    if (!place.path.empty()) prefix += place.path + ": ";
    return printable(prefix);
}

}  // namespace

InputError::InputError(const FilePlace& place, const std::string& cause)
    : std::runtime_error(place_prefix(place) + cause), place_(place), cause_(cause) {}

OutputError::OutputError(const std::string& file, int error_number)
    : std::runtime_error("cannot write " + printable(file) + ": " + std::generic_category().message(error_number)),
      error_number_(error_number) {
    // Windows' C library gives this error for a pipe that nobody reads.
    if (runs_on_windows && error_number == EINVAL && file == "standard output") error_number_ = EPIPE;
}

bool OutputError::closed_pipe() const { return error_number_ == EPIPE; }

}  // namespace carom
