#include "cli/command.hpp"
#include "text/errors.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): run_command_line catches it
int main(int argc, char** argv) {
    const auto refuse = []() -> int { throw carom::InputError("this build has the commands alone; see --help"); };
    return carom::run_command_line(argc, argv, {.summary = "Carom without its window", .run = refuse});
}
