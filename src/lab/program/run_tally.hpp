// How the user's function has fared over the recorded impacts of a run.
#pragma once

#include "program/program_law.hpp"
#include "session/views.hpp"

namespace carom {

struct RunTally {
    std::array<std::size_t, decision_count> counts{};
    std::optional<std::uint64_t> first_difference;  // the first that is wrong; or else the first by another method
    std::optional<std::uint64_t> first_refused;
    std::string_view refusal;  // of that one

    std::size_t of(Decision decision) const { return counts[static_cast<std::size_t>(decision)]; }
    std::size_t answered() const { return of(Decision::agrees) + of(Decision::other_method) + of(Decision::differs); }

    std::string where_not_used() const;  // a sentence
};

RunTally tally_run(const ProgramLaw& law, std::span<const NumberedImpact> impacts);

// The answer to `chosen` as a log's first record, and then a sample of the others, which tell mistakes apart.
std::vector<LoggedImpact> log_around(const ProgramLaw& law, const ImpactRecord& chosen,
                                     std::span<const NumberedImpact> impacts);

}  // namespace carom
