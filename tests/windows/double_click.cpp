// Starts a program as Explorer does, with no console and no standard streams, and gives its exit status.
#include <windows.h>

int wmain(int /*count*/, wchar_t** arguments) {
    FreeConsole();
    STARTUPINFOW startup{.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION program{};
    if (!CreateProcessW(arguments[1], nullptr, nullptr, nullptr, FALSE, 0, nullptr, nullptr, &startup, &program))
        return -1;
    WaitForSingleObject(program.hProcess, INFINITE);
    DWORD status = 0;
    GetExitCodeProcess(program.hProcess, &status);
    return static_cast<int>(status);
}
