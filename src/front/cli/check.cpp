#include "check/cases.hpp"
#include "check/judge.hpp"
#include "check/log_reader.hpp"
#include "check/report.hpp"
#include "cli/commands.hpp"
#include "text/files.hpp"

#include <memory>

namespace carom {
namespace {

struct CheckArguments {
    std::string path;
    bool json = false;
    bool all = false;
    bool summary = false;
    std::optional<double> tolerance;
};

struct CasesArguments {
    std::string out = "-";
    bool csv = false;
    CaseKinds kinds;
};

int check_file(const CheckArguments& arguments) {
    JudgeOptions options{.tolerance = arguments.tolerance.value_or(0), .pause = throw_if_interrupted};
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
    const std::size_t other_lines = read_impact_file(
        path_from_text(arguments.path), [&](LoggedImpact record) { judge.add(std::move(record)); }, options.pause);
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
    return {
        .name = "check",
        .summary = "Check impacts logged by another engine, and name the mistake",
        .examples = {"carom check my-engine.jsonl", "./my-engine | carom check - --json"},
        .options = {{"FILE", "", "Impact records as JSON, JSON Lines or CSV; - is standard input", &arguments->path,
                     true},
                    {"--json", "", "Print a line of JSON for each record", &arguments->json},
                    {"--all", "", "Show every wrong record, not only the first few", &arguments->all},
                    {"--summary", "", "Print one line of JSON for the whole log", &arguments->summary},
                    {"--tolerance", "SHARE", "Accept results that are off by this share of the change, such as 0.01",
                     &arguments->tolerance}},
        .run = [arguments] { return check_file(*arguments); }};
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
