#include "check/cases.hpp"
#include "check/judge.hpp"
#include "check/log_reader.hpp"
#include "check/report.hpp"
#include "cli/commands.hpp"
#include "cli/program_arguments.hpp"
#include "program/program_cases.hpp"
#include "text/files.hpp"
#include "text/words.hpp"

#include <cstdio>
#include <memory>

namespace carom {
namespace {

struct CheckArguments {
    std::string path;
    bool json = false;
    bool all = false;
    bool summary = false;
    std::optional<double> tolerance;
    ProgramArguments program;
};

struct CasesArguments {
    std::string out = "-";
    bool csv = false;
    CaseKinds kinds;
};

// Its other lines go to standard error, where its author's own prints and tracebacks can be read.
std::size_t run_program(const ProgramOptions& program, const RecordSink& sink) {
    constexpr std::size_t most_shown = 500;
    std::size_t other_lines = 0;
    const auto show = [&](std::string_view line) {
        if (++other_lines <= most_shown) std::fputs((printable(line) + '\n').c_str(), stderr);
    };
    answer_cases(program, sink, show, throw_if_interrupted);
    return other_lines;
}

int check_impacts(const CheckArguments& arguments) {
    const std::optional<ProgramOptions> program = program_options(arguments.program);
    if (program && !arguments.path.empty()) throw InputError("check takes a FILE or --run, but not both");
    if (!program && arguments.path.empty()) throw InputError("FILE is required, unless --run names a program");
    JudgeOptions options{.tolerance = arguments.tolerance.value_or(0),
                         .pause = throw_if_interrupted,
                         .is_of_lone_impacts = program.has_value()};
    if (options.tolerance < 0 || options.tolerance >= 1)
        throw InputError("--tolerance is a share of the change that an impact makes, from 0 to below 1: 0.01 is 1%");
    OutputFile out("-");
    if (arguments.json) {
        options.each_record = [&](const JudgedRecord& judged) { out.write(verdict_line(judged)); };
    } else if (arguments.all && !arguments.summary) {
        options.each_record = [&](const JudgedRecord& judged) {
            if (!judged.verdict.ok() && judged.verdict.finding != Finding::spoilt) out.write(record_text(judged));
        };
    }
    Judge judge(options);
    const RecordSink sink = [&](LoggedImpact record) { judge.add(std::move(record)); };
    const std::size_t other_lines =
        program ? run_program(*program, sink) : read_impact_file(path_from_text(arguments.path), sink, options.pause);
    const LogSummary summary = judge.finish(other_lines);
    if (arguments.summary) {
        out.write(summary_line(summary));
    } else if (!arguments.json) {
        out.write(arguments.all ? summary_text(summary) : report_text(summary));
    }
    out.close();
    return summary.outcome == LogOutcome::wrong ? exit_difference : exit_done;
}

int write_cases(const CasesArguments& arguments) {
    OutputFile out(path_from_text(arguments.out));
    out.write(arguments.csv || arguments.out.ends_with(".csv") ? cases_csv(arguments.kinds)
                                                               : cases_json_lines(arguments.kinds));
    out.close();
    return exit_done;
}

}  // namespace

CliCommand check_command() {
    const auto arguments = std::make_shared<CheckArguments>();
    CliCommand command{
        .name = "check",
        .summary = "Check impacts logged by another engine, and name the mistake",
        .examples = {"carom check my-engine.jsonl", "./my-engine | carom check - --json",
                     "carom check --run \"python3 mine.py\""},
        .options = {{"FILE", "", "Impact records as JSON, JSON Lines or CSV; - is standard input", &arguments->path},
                    {"--json", "", "Print a line of JSON for each record", &arguments->json},
                    {"--all", "", "Show every wrong record, not only the first few", &arguments->all},
                    {"--summary", "", "Print one line of JSON for the whole log", &arguments->summary},
                    {"--tolerance", "SHARE", "Accept results that are off by this share of the change, such as 0.01",
                     &arguments->tolerance}},
        .run = [arguments] { return check_impacts(*arguments); }};
    add_program_options(command, arguments->program,
                        "In place of FILE: put test impacts to this program, and judge it");
    return command;
}

CliCommand cases_command() {
    const auto arguments = std::make_shared<CasesArguments>();
    return {
        .name = "cases",
        .summary = "Write test impacts with their right answers and intermediate values",
        .examples = {"carom cases > cases.jsonl", "carom cases --2d --coulomb --out cases.csv"},
        .options = {{"--out", "FILE", "Write to a file, not to standard output", &arguments->out},
                    {"--csv", "", "Write CSV, not JSON Lines; a FILE that ends in .csv does so too", &arguments->csv},
                    {"--2d", "", "Only impacts in a plane, with two numbers to a vector", &arguments->kinds.only_2d},
                    {"--coulomb", "", "Only impacts with ordinary friction: f = 0, and rotation on",
                     &arguments->kinds.only_coulomb}},
        .run = [arguments] { return write_cases(*arguments); }};
}

}  // namespace carom
