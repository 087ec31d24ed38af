#include "platform/environment.hpp"

#include "platform/windows/win32.hpp"

#include <shlobj.h>

#include <algorithm>
#include <array>

namespace carom {
namespace {

std::wstring wide_variable(const char* variable) {
    const std::wstring name = wide_text(variable);
    return text_from_call([&](wchar_t* text, DWORD size) { return GetEnvironmentVariableW(name.c_str(), text, size); });
}

// Windows is asked, as a school may keep any of these on a server.
std::filesystem::path known_folder(const KNOWNFOLDERID& id) {
    wchar_t* text = nullptr;
    const bool is_known = SUCCEEDED(SHGetKnownFolderPath(id, KF_FLAG_DONT_VERIFY, nullptr, &text));
    std::filesystem::path folder = is_known ? text : L"";
    CoTaskMemFree(text);
    return folder;
}

}  // namespace

std::string environment_text(const char* variable) { return narrow_text(wide_variable(variable)); }

std::filesystem::path path_in_environment(const char* variable) { return wide_variable(variable); }

std::filesystem::path home_folder() { return known_folder(FOLDERID_Profile); }

std::filesystem::path user_config_folder() { return known_folder(FOLDERID_RoamingAppData); }

std::filesystem::path user_state_folder() { return known_folder(FOLDERID_LocalAppData); }

std::filesystem::path user_folder(UserFolder which) {
    const std::array ids{&FOLDERID_Desktop, &FOLDERID_Documents, &FOLDERID_Downloads};
    return known_folder(*ids.at(static_cast<std::size_t>(which)));
}

int processor_count() { return std::max(1, static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS))); }

}  // namespace carom
