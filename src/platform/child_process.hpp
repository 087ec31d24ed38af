// Another program, run with no shell in between, and spoken to through its standard input and output.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

using TimeLimit = std::chrono::duration<double>;
inline constexpr TimeLimit no_time_limit = TimeLimit::max();

inline constexpr int signal_status_base = 128;  // as shells report a program that a signal ended

// The command that has the system's shell run a line as the user would type it.
inline std::vector<std::string> shell_words(const std::string& line) {
#ifdef _WIN32
    return {"cmd.exe", "/d", "/s", "/c", line};
#else
    return {"/bin/sh", "-c", line};
#endif
}

struct ProcessOptions {
    std::filesystem::path log;  // takes its standard error; if empty, that goes where ours does
    bool reads_output = false;  // its standard output is for read_line(); otherwise it goes with its standard error
    bool reads_errors = false;  // its standard error is for read_line() too
};

enum class Transfer : std::uint8_t {
    done,
    timed_out,
    closed,    // the program has ended, or has closed its end
    too_long,  // it printed most_unread_bytes with no end of line
};

class ChildProcess {
public:
    // Bounds the memory that a program can take from us by printing without end.
    static constexpr std::size_t most_unread_bytes = std::size_t{16} << 20;

    // The first word is sought on the PATH. Throws std::system_error if the program cannot be started.
    explicit ChildProcess(std::vector<std::string> command, const ProcessOptions& options = {});
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();  // kills it, and the programs that it started

    // What the program prints meanwhile is kept for read_line(), so neither side waits for the other.
    // After a time-out, a part of the bytes may have been sent.
    Transfer write(std::string_view bytes, TimeLimit limit = no_time_limit);
    void close_input();

    // Gives the line without its ending. After a time-out nothing is lost, and the call can be made again.
    Transfer read_line(std::string& line, TimeLimit limit = no_time_limit);

    // The exit status, or 128 plus the number of the signal that ended it. Nothing if it is still running.
    std::optional<int> wait(TimeLimit limit = no_time_limit);
    void send_signal(int signal);

private:
    bool has_input() const;
    bool has_output() const;
    bool can_take_output() const { return has_output() && unread_.size() < most_unread_bytes; }
    // Waits until either pipe is ready, then sends what it can of `unsent` and takes what has been printed.
    void exchange(std::string_view& unsent, TimeLimit limit);

#ifdef _WIN32
    struct Handles;
    std::unique_ptr<Handles> handles_;
#else
    int id_ = -1;
    bool owns_id_ = true;
    int input_ = -1;
    int output_ = -1;
#endif
    std::string unread_;
    std::optional<int> status_;
};

}  // namespace carom
