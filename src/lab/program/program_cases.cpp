#include "program/program_cases.hpp"

#include "program/protocol.hpp"
#include "text/errors.hpp"

#include <fmt/format.h>

namespace carom {

void answer_cases(const ProgramOptions& options, const RecordSink& sink,
                  const std::function<void(std::string_view)>& other_output, const std::function<void()>& pause) {
    constexpr TimeLimit pause_interval{0.05};
    UserProgram program(options, other_output);
    int number = 0;
    for (const ImpactCase& one : impact_cases(options.kinds)) {
        const std::string question = question_line(one.given, options.kinds.only_2d);
        LoggedImpact record;
        try {
            program.ask(question);
            std::optional<std::string> answer;
            while (!(answer = program.answer(pause_interval))) pause();
            record = logged_answer(one.given, *answer, options.kinds.only_2d);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}\nThat was at case {}, \"{}\", whose line is:\n{}", error.what(),
                                         number + 1, one.name, question.substr(0, question.size() - 1)));
        }
        record.line = ++number;
        record.names = {fmt::format("{}: {}", one.name, one.labels[0].name), one.labels[1].name};
        sink(std::move(record));
    }
    program.finish();
}

}  // namespace carom
