// The options that name the user's program, which `check` and the window share.
#pragma once

#include "cli/command.hpp"
#include "program/user_program.hpp"

namespace carom {

struct ProgramArguments {
    std::optional<std::string> command;
    CaseKinds kinds;
    std::optional<double> timeout;
};

void add_program_options(CliCommand& command, ProgramArguments& arguments, const std::string& what_run_does);

// Nothing without --run. Throws InputError if the options do not make sense.
std::optional<ProgramOptions> program_options(const ProgramArguments& arguments);

}  // namespace carom
