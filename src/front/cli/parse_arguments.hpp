#pragma once

#include "cli/command.hpp"

#include <span>

namespace carom {

// Fills in the command's options from the words after its name. For --help or --version it gives the text to print
// instead. `others` are listed in the help. Throws InputError.
std::optional<std::string> parse_arguments(const CliCommand& command, std::vector<std::string> words,
                                           std::span<const CliCommand> others);

}  // namespace carom
