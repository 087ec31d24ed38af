#include "program/run_tally.hpp"

#include "program/protocol.hpp"

#include <fmt/format.h>

namespace carom {

std::string RunTally::where_not_used() const {
    constexpr std::array<std::pair<Decision, std::string_view>, 5> reasons{
        {{Decision::several_points, "with several points or a support"},
         {Decision::approximate, "in bulk"},
         {Decision::out_of_plane, "out of the x-y plane"},
         {Decision::not_coulomb, "without ordinary friction"},
         {Decision::not_running, "while your program was not running"}}};
    std::string text = "Not used for resting, sliding or rolling";
    for (const auto& [decision, words] : reasons) {
        if (of(decision) > 0)
            text += fmt::format(", nor for {} impact{} {}", of(decision), of(decision) == 1 ? "" : "s", words);
    }
    return text + ".";
}

RunTally tally_run(const ProgramLaw& law, std::span<const NumberedImpact> impacts) {
    RunTally tally;
    for (const auto& [number, impact] : impacts) {
        const Decision decision = law.decision_of(impact);
        const bool is_first = ++tally.counts[static_cast<std::size_t>(decision)] == 1;
        if (decision != Decision::differs && decision != Decision::other_method) continue;
        if (is_first && (decision == Decision::differs || !tally.first_difference)) tally.first_difference = number;
        if (impact.overruled || tally.first_refused) continue;
        tally.first_refused = number;
        tally.refusal = law.answer_to(impact)->refusal;
    }
    return tally;
}

std::vector<LoggedImpact> log_around(const ProgramLaw& law, const ImpactRecord& chosen,
                                     std::span<const NumberedImpact> impacts) {
    constexpr std::size_t most_of_a_kind = 20;  // enough to tell mistakes apart, and soon judged
    std::vector<LoggedImpact> log;
    std::array<std::size_t, decision_count> taken{};
    const auto add = [&](const ImpactRecord& impact) {
        const ProgramAnswer* answer = law.answer_to(impact);
        if (!answer || answer->decision == Decision::failed) return;
        if (++taken[static_cast<std::size_t>(answer->decision)] > most_of_a_kind) return;
        log.push_back(logged_answer(question_of(impact), answer->text, law.options().kinds.only_2d));
    };
    add(chosen);
    for (const NumberedImpact& other : impacts) {
        if (other.record.outside_answer != chosen.outside_answer) add(other.record);
    }
    return log;
}

}  // namespace carom
