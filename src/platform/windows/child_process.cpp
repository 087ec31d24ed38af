#include "platform/child_process.hpp"

#include "core/assert.hpp"
#include "platform/deadline.hpp"
#include "platform/windows/command_line.hpp"
#include "platform/windows/pipe.hpp"

#include <csignal>

namespace carom {
namespace {

constexpr DWORD longest_wait_for_kill_ms = 2000;

// Windows gives the cause of a crash as the exit status. Callers know the numbers that a POSIX shell gives.
int status_as_in_shell(DWORD status) {
    constexpr DWORD unknown_to_cmd = 9009;
    switch (status) {
        case unknown_to_cmd:
        case STATUS_DLL_NOT_FOUND: return 127;
        case STATUS_ACCESS_VIOLATION:
        case STATUS_STACK_OVERFLOW: return signal_status_base + SIGSEGV;
        case STATUS_STACK_BUFFER_OVERRUN: return signal_status_base + SIGABRT;  // how abort() ends a program
        case STATUS_INTEGER_DIVIDE_BY_ZERO: return signal_status_base + SIGFPE;
        default: return static_cast<int>(status);
    }
}

// The log, or else our own standard error, or else nowhere.
Handle error_stream(const std::filesystem::path& log) {
    HANDLE copy = nullptr;
    if (log.empty() && DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_ERROR_HANDLE), GetCurrentProcess(), &copy,
                                       0, FALSE, DUPLICATE_SAME_ACCESS)) {
        return Handle(copy);
    }
    Handle file = own_handle(CreateFileW(log.empty() ? L"NUL" : log.c_str(), GENERIC_WRITE,
                                         FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, CREATE_ALWAYS,
                                         0, nullptr));
    if (!file) throw std::system_error(last_error());
    return file;
}

// Starts the program, not yet running, with these three streams and no other handle of ours. Its console is its own and
// has no window, so none flashes up, and it does not get Ctrl-C, which is ours to report.
PROCESS_INFORMATION start_suspended(std::span<const std::string> command, HANDLE input, HANDLE output, HANDLE errors) {
    const std::wstring program = find_program(command.front());
    if (program.empty()) throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory));
    std::wstring line = wide_text(command_line_of(command));

    std::vector<HANDLE> inherited{input, output};
    if (errors != output) inherited.push_back(errors);
    for (HANDLE handle : inherited) SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<std::byte> attributes(size);
    STARTUPINFOEXW startup{{.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = input,
                            .hStdOutput = output,
                            .hStdError = errors},
                           reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
    InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
    UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                              inherited.size() * sizeof(HANDLE), nullptr, nullptr);
    PROCESS_INFORMATION started{};
    const bool has_started = CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                                            CREATE_SUSPENDED | CREATE_NO_WINDOW | EXTENDED_STARTUPINFO_PRESENT, nullptr,
                                            nullptr, &startup.StartupInfo, &started) != 0;
    const std::error_code failure = last_error();
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    if (!has_started) throw std::system_error(failure);
    return started;
}

// Holds the program and all that it starts, and ends them even if we crash.
Handle job_holding(HANDLE process) {
    Handle job(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job.get(), process);
    return job;
}

}  // namespace

struct ChildProcess::Handles {
    Handle process;
    Handle job;
    PipeEnd input;
    PipeEnd output;
    bool input_is_closing = false;  // once the block that is on its way has gone
};

ChildProcess::ChildProcess(std::vector<std::string> command, const ProcessOptions& options)
    : handles_(std::make_unique<Handles>()) {
    CAROM_ASSERT(!command.empty());
    const Handle input = handles_->input.open(PipeEnd::Direction::writes);
    const Handle piped = options.reads_output ? handles_->output.open(PipeEnd::Direction::reads) : nullptr;
    const Handle errors = error_stream(options.log);
    HANDLE output = piped ? piped.get() : errors.get();
    const PROCESS_INFORMATION started =
        start_suspended(command, input.get(), output, options.reads_errors ? output : errors.get());
    handles_->process.reset(started.hProcess);
    handles_->job = job_holding(started.hProcess);
    ResumeThread(Handle(started.hThread).get());
}

ChildProcess::~ChildProcess() {
    TerminateJobObject(handles_->job.get(), 1);
    TerminateProcess(handles_->process.get(), 1);
    WaitForSingleObject(handles_->process.get(), longest_wait_for_kill_ms);  // until then its files cannot be removed
}

bool ChildProcess::has_input() const { return handles_->input.is_open() && !handles_->input_is_closing; }

bool ChildProcess::has_output() const { return handles_->output.is_open(); }

void ChildProcess::exchange(std::string_view& unsent, TimeLimit limit) {
    PipeEnd& input = handles_->input;
    PipeEnd& output = handles_->output;
    const bool writes = !unsent.empty() && has_input() && !input.is_busy();
    if (writes) input.begin_write(unsent);
    const bool reads = can_take_output() && !output.is_busy();
    if (reads) output.begin_read();
    const bool has_news = writes || (reads && !output.is_open());

    std::vector<HANDLE> awaited;
    for (const PipeEnd* pipe : {&input, &output}) {
        if (pipe->is_busy()) awaited.push_back(pipe->event());
    }
    if (!status_) awaited.push_back(handles_->process.get());
    if (!has_news && !awaited.empty())
        WaitForMultipleObjects(static_cast<DWORD>(awaited.size()), awaited.data(), FALSE, wait_milliseconds(limit));

    input.finish();
    if (handles_->input_is_closing && !input.is_busy()) input.close();
    unread_ += output.finish();
    DWORD status = 0;
    if (WaitForSingleObject(handles_->process.get(), 0) == WAIT_OBJECT_0 &&
        GetExitCodeProcess(handles_->process.get(), &status)) {
        status_ = status_as_in_shell(status);
    }
}

void ChildProcess::close_input() {
    handles_->input_is_closing = true;
    if (!handles_->input.is_busy()) handles_->input.close();
}

std::optional<int> ChildProcess::wait(TimeLimit limit) {
    const Deadline deadline(limit);
    for (bool is_late = false; !status_ && !is_late; is_late = deadline.has_passed()) {
        std::string_view nothing;
        exchange(nothing, deadline.left());
    }
    return status_;
}

// Windows has no signals, so each of them ends the program.
void ChildProcess::send_signal(int signal) { TerminateProcess(handles_->process.get(), signal_status_base + signal); }

}  // namespace carom
