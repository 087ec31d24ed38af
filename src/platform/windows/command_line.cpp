#include "platform/windows/command_line.hpp"

#include "platform/child_process.hpp"
#include "platform/environment.hpp"
#include "platform/windows/win32.hpp"

namespace carom {
namespace {

// By the C library's rule: backslashes are plain except before a quote, where they come in pairs.
std::string quoted_word(const std::string& word) {
    if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string::npos) return word;
    std::string quoted = "\"";
    std::size_t backslashes = 0;
    for (const char letter : word) {
        if (letter == '"') quoted.append(backslashes + 1, '\\');
        backslashes = letter == '\\' ? backslashes + 1 : 0;
        quoted += letter;
    }
    return quoted.append(backslashes, '\\') + '"';
}

}  // namespace

std::string command_line_of(std::span<const std::string> words) {
    // cmd has a rule of its own. With /s it drops the outer quotes, and takes the rest as if it had been typed.
    const bool is_for_shell = words.front() == shell_words("").front();
    std::string line;
    for (const std::string& word : words) {
        if (!line.empty()) line += ' ';
        line += is_for_shell && &word == &words.back() ? '"' + word + '"' : quoted_word(word);
    }
    return line;
}

std::wstring find_program(const std::string& name) {
    const std::filesystem::path own =
        text_from_call([](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); });
    const std::wstring folders = own.parent_path().native() + L';' + text_from_call(GetSystemDirectoryW) + L';' +
                                 path_in_environment("PATH").native();
    return text_from_call([&](wchar_t* text, DWORD size) {
        return SearchPathW(folders.c_str(), wide_text(name).c_str(), L".exe", size, text, nullptr);
    });
}

}  // namespace carom
