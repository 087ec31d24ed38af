#include "platform/terminal.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#include <unistd.h>

namespace carom {
namespace {

// Tools such as timeout send the signal twice at once. Within this time it is not a second key press.
constexpr std::int64_t same_key_press_ms = 200;

constexpr unsigned seconds_to_tidy_up = 5;

std::atomic<int> ending_signal{0};
std::atomic<std::int64_t> interrupted_at_ms{0};  // 0 until the first signal
std::atomic<int> interrupted_exit_status{0};

void on_interrupt(int /*signal*/) {
    using namespace std::chrono;
    const std::int64_t now = 1 + duration_cast<milliseconds>(steady_clock::now().time_since_epoch()).count();
    std::int64_t first = 0;
    if (!interrupted_at_ms.compare_exchange_strong(first, now) && now - first > same_key_press_ms) {
        std::_Exit(interrupted_exit_status);
    }
}

// Whoever sent the signal then sees the program end by it, as if it had never been caught.
void end_by_signal(int /*alarm*/ = 0) {
    std::signal(ending_signal, SIG_DFL);
    std::raise(ending_signal);
}

void on_request_to_end(int signal) {
    int none = 0;
    if (!ending_signal.compare_exchange_strong(none, signal)) return;
    std::signal(SIGALRM, end_by_signal);
    alarm(seconds_to_tidy_up);
}

void end_as_requested() {
    if (ending_signal == 0) return;
    std::fflush(nullptr);
    end_by_signal();
}

}  // namespace

bool standard_error_is_terminal() { return isatty(fileno(stderr)) != 0; }

void catch_interrupts(int exit_status) {
    interrupted_exit_status = exit_status;
    // Unlike std::signal, this lets Ctrl-C end a read or write that is waiting.
    struct sigaction action {};
    action.sa_handler = on_interrupt;
    sigaction(SIGINT, &action, nullptr);

    action.sa_handler = on_request_to_end;
    for (const int signal : {SIGTERM, SIGHUP}) {
        struct sigaction before {};
        sigaction(signal, nullptr, &before);
        if (before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // as under nohup
    }
    std::atexit(end_as_requested);
}

bool interrupt_was_caught() { return interrupted_at_ms != 0 || ending_signal != 0; }

void ignore_output_signals() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace carom
