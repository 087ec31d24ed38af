// The user's program, asked one question at a time. No call waits longer than it is told, or than a moment.
#pragma once

#include "check/cases.hpp"
#include "platform/child_process.hpp"

#include <functional>
#include <optional>
#include <string>

namespace carom {

struct ProgramOptions {
    std::string command;  // for the shell, so that it may compile first
    CaseKinds kinds;      // the impacts that its function can take
    double timeout = 10;  // s for each answer; the first includes compiling and starting
};

// Whatever the program does wrong throws InputError, with a message for its author. It is then of no more use.
class UserProgram {
public:
    // `other_output` gets each line that is not an answer, those of standard error included.
    UserProgram(const ProgramOptions& options, std::function<void(std::string_view)> other_output);

    void ask(std::string_view question);

    // The text after the mark, or nothing yet.
    std::optional<std::string> answer(TimeLimit patience);

    void look_in();  // between questions: takes what it has printed, and notices if it has ended
    void finish();   // lets it end by itself

private:
    using Clock = std::chrono::steady_clock;

    Transfer read(std::optional<std::string>& found, TimeLimit patience);
    [[noreturn]] void fail_as_ended();
    [[noreturn]] void fail_as_silent() const;

    TimeLimit timeout_;
    std::function<void(std::string_view)> other_output_;
    std::optional<ChildProcess> process_;
    Clock::time_point waiting_since_;
    bool is_overdue_ = false;  // its input has been closed, to see whether it was holding the answer back
    std::size_t answers_ = 0;
    std::size_t other_lines_ = 0;  // since the question
};

}  // namespace carom
