#include "platform/child_process.hpp"

#include "core/assert.hpp"
#include "platform/deadline.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

extern char** environ;

namespace carom {
namespace {

constexpr std::size_t pipe_bytes = 1 << 16;      // what a pipe holds on Linux
constexpr TimeLimit exit_check_interval{0.002};  // POSIX has no wait for a process with a time limit

void close_descriptor(int& descriptor) {
    if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

struct Pipe {
    Pipe() {
        if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe() {
        for (int& end : ends) close_descriptor(end);
    }

    int take_end(std::size_t end) {
        fcntl(ends.at(end), F_SETFL, O_NONBLOCK);
        return std::exchange(ends.at(end), -1);
    }

    std::array<int, 2> ends{-1, -1};  // to read from, and to write to
};

sigset_t only_sigpipe() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    return signals;
}

// Writing to a pipe whose reader has gone raises SIGPIPE, which would end us. Gives nothing in that case.
std::optional<std::size_t> write_without_signal(int descriptor, std::string_view bytes) {
    const sigset_t signals = only_sigpipe();
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &signals, &before);
    const ssize_t sent = write(descriptor, bytes.data(), bytes.size());
    const bool is_broken = sent < 0 && errno != EAGAIN && errno != EINTR;
    const timespec no_wait{};
    if (sent < std::ssize(bytes)) sigtimedwait(&signals, nullptr, &no_wait);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (is_broken) return std::nullopt;
    return static_cast<std::size_t>(std::max<ssize_t>(sent, 0));
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> command, const ProcessOptions& options) {
    CAROM_ASSERT(!command.empty());
    std::vector<char*> words(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
    Pipe input;
    Pipe output;

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input.ends[0], STDIN_FILENO);
    if (!options.log.empty()) {
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, options.log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                         S_IRUSR | S_IWUSR);
    }
    posix_spawn_file_actions_adddup2(&actions, options.reads_output ? output.ends[1] : STDERR_FILENO, STDOUT_FILENO);
    if (options.reads_errors) posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);

    // In a process group of its own it does not get Ctrl-C, which is ours to report, and one kill reaches all that it
    // starts. It must not inherit our ignoring of SIGPIPE.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    const sigset_t signals = only_sigpipe();
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    const int failure = posix_spawnp(&id_, words.front(), &actions, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) throw std::system_error(failure, std::generic_category());

    input_ = input.take_end(1);
    if (options.reads_output) output_ = output.take_end(0);
}

ChildProcess::~ChildProcess() {
    CAROM_ASSERT(id_ > 0);
    if (owns_id_) {
        kill(-id_, SIGKILL);
        kill(id_, SIGKILL);  // it may have left its group
        while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
    }
    close_descriptor(input_);
    close_descriptor(output_);
}

bool ChildProcess::has_input() const { return input_ >= 0; }

bool ChildProcess::has_output() const { return output_ >= 0; }

void ChildProcess::exchange(std::string_view& unsent, TimeLimit limit) {
    std::array<pollfd, 2> pipes{
        {{unsent.empty() ? -1 : input_, POLLOUT, 0}, {can_take_output() ? output_ : -1, POLLIN, 0}}};
    if (poll(pipes.data(), pipes.size(), wait_milliseconds(limit)) <= 0) return;
    if (pipes[0].revents != 0) {
        const std::optional<std::size_t> sent = write_without_signal(input_, unsent);
        unsent.remove_prefix(sent.value_or(0));
        if (!sent) close_input();
    }
    if (pipes[1].revents != 0) {
        std::array<char, pipe_bytes> block;
        const ssize_t count = read(output_, block.data(), block.size());
        if (count > 0) {
            unread_.append(block.data(), static_cast<std::size_t>(count));
        } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
            close_descriptor(output_);
        }
    }
}

void ChildProcess::close_input() { close_descriptor(input_); }

std::optional<int> ChildProcess::wait(TimeLimit limit) {
    const Deadline deadline(limit);
    while (!status_) {
        // WNOWAIT keeps its id from going to another process before the destructor has used it.
        siginfo_t ended{};
        if (waitid(P_PID, static_cast<id_t>(id_), &ended, WEXITED | WNOHANG | WNOWAIT) != 0 && errno == ECHILD) {
            // We were started with SIGCHLD ignored, so the system has dropped the process and its status.
            owns_id_ = false;
            status_ = 0;
        } else if (ended.si_pid != 0) {
            status_ = ended.si_status + (ended.si_code == CLD_EXITED ? 0 : signal_status_base);
        } else if (deadline.has_passed()) {
            break;
        } else {
            std::string_view nothing;
            exchange(nothing, std::min(deadline.left(), exit_check_interval));
        }
    }
    return status_;
}

void ChildProcess::send_signal(int signal) {
    if (!wait(TimeLimit(0))) kill(id_, signal);
}

}  // namespace carom
