#include "platform/windows/win32.hpp"

namespace carom {

std::wstring wide_text(std::string_view text) {
    const auto size = static_cast<int>(text.size());
    std::wstring wide(text.size(), L'\0');  // never more units than bytes
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
    return wide;
}

std::string narrow_text(std::wstring_view text) {
    std::string narrow(3 * text.size(), '\0');  // a unit takes at most three bytes
    narrow.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), narrow.data(),
                                      static_cast<int>(narrow.size()), nullptr, nullptr));
    return narrow;
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): Windows' own macro
Handle own_handle(HANDLE handle) { return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle); }

std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

}  // namespace carom
