// Windows' own header, and what every use of it needs. Only sources include this, as it defines thousands of macros.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <memory>
#include <string>
#include <string_view>
#include <system_error>

namespace carom {

// Between UTF-8 and Windows' UTF-16. What is not well formed becomes U+FFFD.
std::wstring wide_text(std::string_view text);
std::string narrow_text(std::wstring_view text);

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

// Some calls fail with a null handle, and some with INVALID_HANDLE_VALUE. Either gives an empty one.
Handle own_handle(HANDLE handle);

std::error_code last_error();

// For the calls that fill a buffer and give the text's length, or else give the size that the buffer must have.
template <class Call>
std::wstring text_from_call(Call call) {
    std::wstring text(MAX_PATH, L'\0');
    DWORD length = 0;
    while ((length = call(text.data(), static_cast<DWORD>(text.size()))) >= text.size()) text.resize(2 * length);
    text.resize(length);
    return text;
}

}  // namespace carom
