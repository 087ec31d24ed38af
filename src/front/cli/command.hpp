// A command of the program, as plain data. To add one, write a function that makes it and list it in commands.hpp.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace carom {

inline constexpr int exit_done = 0;
inline constexpr int exit_difference = 1;
inline constexpr int exit_bad_input = 2;  // and output that cannot be written
inline constexpr int exit_fault = 70;
inline constexpr int exit_interrupted = 130;
inline constexpr int exit_closed_pipe = 141;

// Where an option's value goes. A bool is a flag; a vector may be given many times; numbers are finite.
using OptionTarget = std::variant<bool*, std::string*, std::optional<std::string>*, std::optional<double>*,
                                  std::optional<std::int64_t>*, std::vector<std::string>*>;

struct CliOption {
    std::string name;        // "--out", or "SCENE" for a positional argument
    std::string value_name;  // "FILE"
    std::string help;
    OptionTarget target;
    bool required = false;
};

struct CliCommand {
    std::string name;
    std::string summary;
    std::vector<std::string> examples;  // whole command lines
    std::vector<CliOption> options;

    // Gives the exit status. It owns what the options point to: capture a shared_ptr. InputError, OutputError and
    // Interrupted become a message and a status.
    std::function<int()> run;
};

struct Interrupted {};

// Whether Ctrl-C was pressed. Long loops ask once a step. A second Ctrl-C ends the program at once.
bool interrupted();
void throw_if_interrupted();

// `window` runs when no command is named, and handles Ctrl-C itself.
int run_command_line(int argc, const char* const* argv, const CliCommand& window);

}  // namespace carom
