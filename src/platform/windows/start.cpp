#include "platform/windows/start.hpp"

#include "platform/windows/win32.hpp"

#include <fcntl.h>
#include <io.h>

#include <filesystem>
#include <vector>

namespace carom {
namespace {

HANDLE handle_of(std::FILE* stream) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as numbers
    return _fileno(stream) < 0 ? nullptr : reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
}

bool is_redirected(std::FILE* stream) {
    return GetFileType(handle_of(stream)) != FILE_TYPE_UNKNOWN && !is_console(stream);
}

bool reopen(std::FILE* stream, const wchar_t* file, const wchar_t* mode) {
    if (_fileno(stream) < 0) stream->_file = _wopen(L"NUL", _O_RDWR);  // Wine reopens only a stream that is open
    return _wfreopen(file, mode, stream) != nullptr;
}

// Both read and write, as only then does Windows say that it is a console.
void connect_stream(std::FILE* stream, const wchar_t* device) {
    if (!is_redirected(stream) && !reopen(stream, device, L"r+b")) return;
    _setmode(_fileno(stream), _O_BINARY);
}

// Gives standard error a file that goes when the program does.
bool keep_errors() {
    std::error_code error;
    const std::filesystem::path file =
        std::filesystem::temp_directory_path(error) / ("carom-errors-" + std::to_string(GetCurrentProcessId()));
    return !error && reopen(stderr, file.c_str(), L"w+bTD");
}

void show_kept_errors() {
    constexpr std::size_t longest = 2000;  // bytes; more would not fit the screen
    std::string text(longest, '\0');
    std::rewind(stderr);
    text.resize(std::fread(text.data(), 1, text.size(), stderr));
    if (!text.empty()) MessageBoxW(nullptr, wide_text(text).c_str(), L"Carom", MB_ICONERROR);
}

}  // namespace

bool is_console(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) != 0;
}

int run_on_windows(int count, const wchar_t* const* arguments, int (*run)(int, char**)) {
    SetErrorMode(SEM_FAILCRITICALERRORS);  // a drive with no disk in it then fails quietly
    const bool has_console =
        AttachConsole(ATTACH_PARENT_PROCESS) || GetLastError() == ERROR_ACCESS_DENIED;  // or has one
    const bool keeps_errors = !has_console && !is_redirected(stderr) && keep_errors();
    connect_stream(stdin, has_console ? L"CONIN$" : L"NUL");
    connect_stream(stdout, has_console ? L"CONOUT$" : L"NUL");
    connect_stream(stderr, has_console ? L"CONOUT$" : L"NUL");
    // Left to itself, the C library hands a console one byte at a time, which breaks letters apart.
    std::setvbuf(stdout, nullptr, _IOFBF, 1 << 16);
    std::setvbuf(stderr, nullptr, _IONBF, 0);

    const UINT code_page = GetConsoleOutputCP();
    const bool prints_in_console = is_console(stdout) || is_console(stderr);
    if (prints_in_console) SetConsoleOutputCP(CP_UTF8);

    std::vector<std::string> words(count);
    std::vector<char*> pointers(count + 1);
    for (int i = 0; i < count; ++i) {
        words[i] = narrow_text(arguments[i]);
        pointers[i] = words[i].data();
    }
    const int status = run(count, pointers.data());

    std::fflush(nullptr);
    if (prints_in_console) SetConsoleOutputCP(code_page);
    if (keeps_errors && status != 0) show_kept_errors();
    return status;
}

}  // namespace carom
