#pragma once

#include "cli/command.hpp"

#include <vector>

namespace carom {

CliCommand run_command();
CliCommand sweep_command();
CliCommand fit_command();
CliCommand render_command();
CliCommand explain_command();
CliCommand check_command();
CliCommand cases_command();
CliCommand seal_command();
CliCommand answers_command();

// In the order of --help.
inline std::vector<CliCommand> all_commands() {
    return {
        run_command(),   sweep_command(), fit_command(),  render_command(),  explain_command(),
        check_command(), cases_command(), seal_command(), answers_command(),
    };
}

}  // namespace carom
