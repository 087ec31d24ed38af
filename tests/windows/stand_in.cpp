// A Windows program for Carom to start. Debian has no ffmpeg for Windows, so this takes its place: the "clip" that it
// writes is the bytes that it was sent. With the argument "crash" or "hang" it is a user's program that goes wrong.
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <array>
#include <cstdio>
#include <cwchar>

int wmain(int count, wchar_t** arguments) {
    const wchar_t* const last = arguments[count - 1];
    if (std::wcscmp(last, L"-encoders") == 0) return std::puts(" V....D libx264  H.264") < 0 ? 1 : 0;
    if (std::wcscmp(last, L"crash") == 0) RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, nullptr);
    if (std::wcscmp(last, L"hang") == 0) Sleep(INFINITE);

    std::FILE* const clip = _wfopen(last + std::wcslen(L"file:"), L"wb");
    if (clip == nullptr) return 1;
    _setmode(_fileno(stdin), _O_BINARY);
    std::array<char, 1 << 14> block{};
    while (const std::size_t size = std::fread(block.data(), 1, block.size(), stdin))
        std::fwrite(block.data(), 1, size, clip);
    return std::fclose(clip);
}
