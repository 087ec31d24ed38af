#include "program/user_program.hpp"

#include "program/protocol.hpp"
#include "text/errors.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <csignal>
#include <system_error>

namespace carom {
namespace {

constexpr TimeLimit a_moment{0.1};
constexpr TimeLimit time_to_end{1};                // once its input is closed
constexpr TimeLimit longest_idle_read{0.002};      // a program that never stops printing must not hold us up
constexpr std::size_t most_other_lines = 100'000;  // for one question
constexpr std::size_t longest_line_kept = 2000;    // bytes; enough for a logged record

// As the shell reports them.
constexpr int cannot_run_status = 126;
constexpr int not_found_status = 127;

std::string how_it_ended(int status) {
    switch (status) {
        case cannot_run_status:
        case not_found_status: return "could not be found or started";
        case signal_status_base + SIGSEGV: return "crashed with a segmentation fault";
        case signal_status_base + SIGABRT: return "aborted";
        case signal_status_base + SIGFPE: return "crashed with an arithmetic error";
        default: break;
    }
    if (status > signal_status_base) return fmt::format("was ended by signal {}", status - signal_status_base);
    return status == 0 ? "ended" : fmt::format("failed with exit status {}", status);
}

[[noreturn]] void fail_as_unasked() {
    throw InputError(
        fmt::format("Your program gave an answer that was not asked for. Print one {} line for each line "
                    "that you read.",
                    answer_mark));
}

}  // namespace

UserProgram::UserProgram(const ProgramOptions& options, std::function<void(std::string_view)> other_output)
    : timeout_(options.timeout), other_output_(std::move(other_output)) {
    try {
        process_.emplace(shell_words(options.command), ProcessOptions{.reads_output = true, .reads_errors = true});
    } catch (const std::system_error& error) {
        throw InputError(fmt::format("Your program could not be started: {}.", error.code().message()));
    }
}

// Reads lines up to an answer. The mark may follow a stray print that had no end of line.
Transfer UserProgram::read(std::optional<std::string>& found, TimeLimit patience) {
    const Clock::time_point began = Clock::now();
    for (std::string line;;) {
        const Transfer transfer = process_->read_line(line, patience - (Clock::now() - began));
        if (transfer == Transfer::too_long) throw InputError("Your program prints without end, and never ends a line.");
        if (transfer != Transfer::done) return transfer;
        // A traceback may quote the line of source that prints the mark.
        const std::size_t mark = line.find(answer_mark);
        const bool is_quoted =
            mark != std::string::npos && mark > 0 && (line[mark - 1] == '"' || line[mark - 1] == '\'');
        if (mark != std::string::npos && !is_quoted) {
            found = line.substr(mark + answer_mark.size(), longest_line_kept);
            return Transfer::done;
        }
        ++other_lines_;
        other_output_(std::string_view(line).substr(0, longest_line_kept));
        if (Clock::now() - began > patience + longest_idle_read) return Transfer::timed_out;
    }
}

void UserProgram::look_in() {
    std::optional<std::string> unasked;
    if (read(unasked, TimeLimit(0)) == Transfer::closed) fail_as_ended();
    if (unasked) fail_as_unasked();
}

void UserProgram::ask(std::string_view question) {
    if (answers_ > 0) look_in();
    other_lines_ = 0;
    waiting_since_ = Clock::now();
    // If it has closed its input, answer() finds out why.
    if (process_->write(question, a_moment) == Transfer::timed_out)
        throw InputError("Your program does not read its standard input.");
}

std::optional<std::string> UserProgram::answer(TimeLimit patience) {
    std::optional<std::string> found;
    const Transfer transfer = read(found, patience);
    if (found && is_overdue_) {
        throw InputError(fmt::format(
            "Your program answered only after its input was closed. Flush standard output after each answer: "
            "fflush(stdout) in C, or print(..., flush=True) in Python. Answer each line before you read the next. "
            "If it just needs more than {} s, give a longer --timeout.",
            timeout_.count()));
    }
    if (found) {
        ++answers_;
        return found;
    }
    if (other_lines_ > most_other_lines)
        throw InputError(
            fmt::format("Your program floods its output: over {} lines, and no answer.", most_other_lines));
    if (transfer == Transfer::closed) is_overdue_ ? fail_as_silent() : fail_as_ended();
    if (Clock::now() - waiting_since_ < (is_overdue_ ? time_to_end : timeout_)) return std::nullopt;
    if (is_overdue_) fail_as_silent();
    is_overdue_ = true;
    waiting_since_ = Clock::now();
    process_->close_input();
    return std::nullopt;
}

void UserProgram::finish() {
    process_->close_input();
    std::optional<std::string> unasked;
    read(unasked, time_to_end);
    if (unasked) fail_as_unasked();
}

void UserProgram::fail_as_ended() {
    const std::optional<int> status = process_->wait(a_moment);
    throw InputError(fmt::format("Your program {} {}.{}", status ? how_it_ended(*status) : "closed its output",
                                 answers_ == 0   ? "before its first answer"
                                 : answers_ == 1 ? "after 1 answer"
                                                 : fmt::format("after {} answers", answers_),
                                 status == 0 ? " It must go on answering until its input ends." : ""));
}

void UserProgram::fail_as_silent() const {
    throw InputError(fmt::format("Your program gave no answer within {} s. {}", timeout_.count(),
                                 other_lines_ > 0
                                     ? fmt::format("It printed lines, but none began with {}.", answer_mark)
                                     : "If it is slow and not stuck, give a longer --timeout."));
}

}  // namespace carom
