#include "cli/command.hpp"

#include "cli/commands.hpp"
#include "cli/parse_arguments.hpp"
#include "platform/terminal.hpp"
#include "text/files.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <cstdio>

namespace carom {
namespace {

int end_with(int status, const std::string& message) {
    if (interrupted()) {
        std::fputs("carom: interrupted\n", stderr);
        return exit_interrupted;
    }
    std::fputs(("carom: " + message + "\n").c_str(), stderr);
    return status;
}

// A word that names no file is more likely a misspelt command than a scene.
void refuse_misspelt_command(const std::string& word, std::span<const CliCommand> commands) {
    std::error_code error;
    if (word.find_first_of("-./\\") != std::string::npos || std::filesystem::exists(path_from_text(word), error))
        return;
    std::vector<std::string_view> names;
    for (const CliCommand& command : commands) names.emplace_back(command.name);
    if (nearest_word(word, names, true)) throw InputError(unknown_word_message("command", word, names));
}

int dispatch_command(std::vector<std::string> words, const CliCommand& window) {
    const std::vector<CliCommand> commands = all_commands();
    if (!words.empty() && words.front() == "help") {
        words.erase(words.begin());
        words.emplace_back("--help");
    }
    const auto named = std::find_if(commands.begin(), commands.end(),
                                    [&](const CliCommand& c) { return !words.empty() && c.name == words.front(); });
    const bool is_window = named == commands.end();
    const CliCommand& command = is_window ? window : *named;
    if (!is_window) words.erase(words.begin());
    if (is_window && !words.empty()) refuse_misspelt_command(words.front(), commands);

    std::optional<std::string> help;
    try {
        help = parse_arguments(command, words, is_window ? commands : std::span<const CliCommand>());
    } catch (const InputError& error) {
        throw InputError(error.cause() + "\nSee carom " + (is_window ? "" : command.name + " ") + "--help");
    }
    if (help) {
        print_out(*help);
        return exit_done;
    }
    catch_interrupts(exit_interrupted);
    return command.run();
}

}  // namespace

bool interrupted() { return interrupt_was_caught(); }

void throw_if_interrupted() {
    if (interrupted()) throw Interrupted();
}

int run_command_line(int argc, const char* const* argv, const CliCommand& window) {
    ignore_output_signals();
    try {
        return dispatch_command({argv + std::min(argc, 1), argv + argc}, window);
    } catch (const Interrupted&) {
        return end_with(exit_interrupted, "interrupted");
    } catch (const InputError& error) {
        return end_with(exit_bad_input, error.what());
    } catch (const OutputError& error) {
        return end_with(error.closed_pipe() ? exit_closed_pipe : exit_bad_input, error.what());
    } catch (const std::bad_alloc&) {
        return end_with(exit_fault, "out of memory");
    } catch (const std::exception& error) {
        return end_with(exit_fault, error.what());
    }
}

}  // namespace carom
