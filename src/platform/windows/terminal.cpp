#include "platform/terminal.hpp"

#include "platform/windows/start.hpp"
#include "platform/windows/win32.hpp"

#include <atomic>
#include <cstdlib>

namespace carom {
namespace {

std::atomic<bool> was_interrupted{false};
std::atomic<int> interrupted_exit_status{0};
std::atomic<HANDLE> main_thread{nullptr};

// Windows calls this in a thread of its own.
BOOL WINAPI on_console_event(DWORD event) {
    const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    if (was_interrupted.exchange(true) && is_key) std::_Exit(interrupted_exit_status);
    CancelSynchronousIo(main_thread);  // a read or write that is waiting
    // When the console is closed, the program ends as soon as this returns, or else after five seconds.
    if (!is_key) Sleep(INFINITE);
    return TRUE;
}

}  // namespace

bool standard_error_is_terminal() { return is_console(stderr); }

void catch_interrupts(int exit_status) {
    interrupted_exit_status = exit_status;
    if (main_thread != nullptr) return;
    main_thread = OpenThread(THREAD_TERMINATE, FALSE, GetCurrentThreadId());  // the right to cancel its reads
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

bool interrupt_was_caught() { return was_interrupted; }

void ignore_output_signals() {}  // Windows has none: the write just fails

}  // namespace carom
