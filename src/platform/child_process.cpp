// What is the same on every system that can start a program.
#ifndef __EMSCRIPTEN__

#include "platform/child_process.hpp"

#include "platform/deadline.hpp"

namespace carom {

Transfer ChildProcess::write(std::string_view bytes, TimeLimit limit) {
    const Deadline deadline(limit);
    while (!bytes.empty()) {
        if (!has_input()) return Transfer::closed;
        exchange(bytes, deadline.left());
        if (!bytes.empty() && has_input() && deadline.has_passed()) return Transfer::timed_out;
    }
    return Transfer::done;
}

Transfer ChildProcess::read_line(std::string& line, TimeLimit limit) {
    const Deadline deadline(limit);
    std::size_t end = unread_.find('\n');
    for (bool is_late = false; end == std::string::npos && has_output(); is_late = deadline.has_passed()) {
        if (!can_take_output()) return Transfer::too_long;
        if (is_late) return Transfer::timed_out;
        const std::size_t searched = unread_.size();
        std::string_view nothing;
        exchange(nothing, deadline.left());
        end = unread_.find('\n', searched);
    }
    if (unread_.empty()) return Transfer::closed;
    line = unread_.substr(0, end);  // the last line may have no ending
    unread_.erase(0, line.size() + 1);
    if (line.ends_with('\r')) line.pop_back();
    return Transfer::done;
}

}  // namespace carom

#endif
