#include "check/cases.hpp"
#include "check/verdict.hpp"
#include "cli/commands.hpp"
#include "text/files.hpp"

#include <memory>

namespace carom {
namespace {

constexpr std::size_t wrong_records_shown = 3;

struct CheckArguments {
    std::string path;
    bool json = false;
    bool all = false;
};

struct CasesArguments {
    std::string out = "-";
    bool csv = false;
};

int check_file(const CheckArguments& arguments) {
    const std::string name = arguments.path == "-" ? "standard input" : arguments.path;
    const std::vector<LoggedImpact> log = read_impact_log(read_text_file(path_from_text(arguments.path)), name);
    const LogVerdict verdict = check_log(log, throw_if_interrupted);
    if (arguments.json) {
        OutputFile out("-");
        for (std::size_t i = 0; i < log.size(); ++i) out.write(verdict_line(log[i], verdict.records[i], i));
        out.close();
    } else {
        print_out(report_text(log, verdict, arguments.all ? log.size() : wrong_records_shown));
    }
    return verdict.wrong == 0 ? exit_done : exit_difference;
}

int write_cases(const CasesArguments& arguments) {
    OutputFile out(path_from_text(arguments.out));
    out.write(arguments.csv || arguments.out.ends_with(".csv") ? cases_csv() : cases_json_lines());
    out.close();
    return exit_done;
}

}  // namespace

CliCommand check_command() {
    const auto arguments = std::make_shared<CheckArguments>();
    return {.name = "check",
            .summary = "Check impacts logged by another engine, and name the mistake",
            .examples = {"carom check my-engine.jsonl", "./my-engine | carom check - --json"},
            .options = {{"FILE", "", "Impact records as JSON, JSON Lines or CSV; - is standard input", &arguments->path,
                         true},
                        {"--json", "", "Print a line of JSON for each record", &arguments->json},
                        {"--all", "", "Show every wrong record, not only the first few", &arguments->all}},
            .run = [arguments] { return check_file(*arguments); }};
}

CliCommand cases_command() {
    const auto arguments = std::make_shared<CasesArguments>();
    return {
        .name = "cases",
        .summary = "Write test impacts with their right answers and intermediate values",
        .examples = {"carom cases > cases.jsonl", "carom cases --out cases.csv"},
        .options = {{"--out", "FILE", "Write to a file, not to standard output", &arguments->out},
                    {"--csv", "", "Write CSV, not JSON Lines; a FILE that ends in .csv does so too", &arguments->csv}},
        .run = [arguments] { return write_cases(*arguments); }};
}

}  // namespace carom
