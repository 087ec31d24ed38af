// Windows gives a program one line of text, where other systems give it a list of words.
#pragma once

#include <span>
#include <string>

namespace carom {

// Quotes the words so that the program reads them back as they are.
std::string command_line_of(std::span<const std::string> words);

// Sought beside Carom, in Windows' own folder and on the PATH, but not in the working folder, where anything may lie.
// Empty if there is none.
std::wstring find_program(const std::string& name);

}  // namespace carom
