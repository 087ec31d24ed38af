// A page cannot start a program, so no ChildProcess ever exists.
#include "platform/child_process.hpp"

#include <system_error>

namespace carom {

// NOLINTBEGIN(performance-unnecessary-value-param): a shared header
ChildProcess::ChildProcess(std::vector<std::string> /*command*/, const ProcessOptions& /*options*/) {
    throw std::system_error(std::make_error_code(std::errc::function_not_supported));
}

ChildProcess::~ChildProcess() = default;
Transfer ChildProcess::write(std::string_view /*bytes*/, TimeLimit /*limit*/) { return Transfer::closed; }
void ChildProcess::close_input() {}
Transfer ChildProcess::read_line(std::string& /*line*/, TimeLimit /*limit*/) { return Transfer::closed; }
std::optional<int> ChildProcess::wait(TimeLimit /*limit*/) { return std::nullopt; }
void ChildProcess::send_signal(int /*signal*/) {}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace carom
