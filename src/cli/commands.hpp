#pragma once

#include "cli/command.hpp"

#include <vector>

namespace carom {

Command run_command();

// In the order of --help.
inline std::vector<Command> all_commands() {
    return {
        run_command(),
    };
}

}  // namespace carom
