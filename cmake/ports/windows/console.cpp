// carom.com, which a command prompt prefers to carom.exe when "carom" is typed.
//
// A Windows program either always gets a console or is never waited for by a prompt. carom.exe is of the second kind,
// so that a double click opens only its window. This is of the first kind: it runs carom.exe, and waits for it.
#include <windows.h>

#include <shlwapi.h>

#include <array>
#include <cstdio>
#include <cwchar>

namespace {

constexpr int not_found_status = 127;
constexpr DWORD longest_path = 32768;

// carom.exe hears of the same events, and decides when to end. Returning from any but the keys ends this program.
BOOL WINAPI leave_it_to_carom(DWORD event) {
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
}

// If this program is killed, carom.exe ends too.
void tie_to_this_process(HANDLE process) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    HANDLE job = CreateJobObjectW(nullptr, nullptr);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, process);
}

}  // namespace

int wmain() {
    static std::array<wchar_t, longest_path + 4> program{};
    GetModuleFileNameW(nullptr, program.data(), longest_path);
    std::wmemcpy(PathFindExtensionW(program.data()), L".exe", 5);

    STARTUPINFOW startup{.cb = sizeof startup,
                         .dwFlags = STARTF_USESTDHANDLES,
                         .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                         .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                         .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION carom{};
    const UINT code_page = GetConsoleOutputCP();
    SetConsoleCtrlHandler(leave_it_to_carom, TRUE);
    if (!CreateProcessW(program.data(), GetCommandLineW(), nullptr, nullptr, TRUE, CREATE_SUSPENDED, nullptr, nullptr,
                        &startup, &carom)) {
        std::fputs("carom: cannot start carom.exe, which must be in the same folder as carom.com\n", stderr);
        return not_found_status;
    }
    tie_to_this_process(carom.hProcess);
    ResumeThread(carom.hThread);
    WaitForSingleObject(carom.hProcess, INFINITE);
    SetConsoleOutputCP(code_page);  // in case carom.exe ended before it could
    DWORD status = 0;
    GetExitCodeProcess(carom.hProcess, &status);
    return static_cast<int>(status);
}
