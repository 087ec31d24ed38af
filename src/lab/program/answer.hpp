// What is made of the user's answer to one impact of a run.
#pragma once

#include "check/cases.hpp"

namespace carom {

// How an impact was decided, from the best news to the worst; and then the reasons for not asking.
enum class Decision : std::uint8_t {
    agrees,        // with the law, but for rounding
    other_method,  // it differs, as a sound method such as normal-then-friction does
    differs,
    failed,  // the program gave no answer

    several_points,
    approximate,
    out_of_plane,
    not_coulomb,
    not_running,
};

inline constexpr std::size_t decision_count = static_cast<std::size_t>(Decision::not_running) + 1;

struct ProgramAnswer {
    Decision decision = Decision::failed;
    std::string text;          // the numbers, as they were printed
    Velocities after{};        // the same, where they count, and otherwise the law's
    std::string_view refusal;  // why the run cannot go on from it, if so; the law's answer is then used

    bool overrules() const {
        return refusal.empty() && (decision == Decision::other_method || decision == Decision::differs);
    }
};

// Nothing if a function that takes these kinds can be asked.
std::optional<Decision> reason_not_to_ask(const ImpactRecord& impact, const CaseKinds& kinds);

// `right` is the impact as the law solves it. Throws InputError if the text is not an answer.
ProgramAnswer weigh_answer(const ImpactRecord& right, std::string text, bool in_2d);

void overrule(ImpactRecord& impact, const Velocities& after);

}  // namespace carom
