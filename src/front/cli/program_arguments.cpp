#include "cli/program_arguments.hpp"

#include "text/errors.hpp"
#include "text/words.hpp"

namespace carom {

void add_program_options(CliCommand& command, ProgramArguments& arguments, const std::string& what_run_does) {
    command.options.insert(
        command.options.end(),
        {{"--run", "COMMAND", what_run_does, &arguments.command},
         {"--2d", "", "With --run: the function is 2D", &arguments.kinds.only_2d},
         {"--coulomb", "", "With --run: it has only ordinary friction, with f = 0", &arguments.kinds.only_coulomb},
         {"--timeout", "S", "With --run: seconds to wait for an answer; 10 unless given", &arguments.timeout}});
}

std::optional<ProgramOptions> program_options(const ProgramArguments& arguments) {
    if (!arguments.command) {
        if (arguments.kinds.only_2d || arguments.kinds.only_coulomb || arguments.timeout)
            throw InputError("--2d, --coulomb and --timeout are only for use with --run");
        return std::nullopt;
    }
    ProgramOptions options{*arguments.command, arguments.kinds};
    options.timeout = arguments.timeout.value_or(options.timeout);
    if (trim_spaces(options.command).empty()) throw InputError("--run needs a command, such as \"python3 mine.py\"");
    if (options.timeout <= 0) throw InputError("--timeout must be more than 0 seconds");
    return options;
}

}  // namespace carom
