#pragma once

#include "cli/command.hpp"

namespace carom {

CliCommand window_command();

}  // namespace carom
