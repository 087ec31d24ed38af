// Impacts with their right answers, for trying another engine.
#pragma once

#include "check/mistakes.hpp"
#include "world/body_def.hpp"

namespace carom {

struct ImpactCase {
    std::string_view name;
    std::string_view about;
    std::array<BodyLabel, 2> labels;
    GivenImpact given;
};

// From easy to hard. Every listed mistake shows in at least one.
std::vector<ImpactCase> impact_cases();

// The mistakes that change its outcome, in their plain form.
std::vector<Mistake> mistakes_shown(const GivenImpact& given);

// The impact's record, with its intermediate values under "terms": a line of JSON.
std::string case_line(const ImpactRecord& impact, std::span<const BodyLabel> labels, std::string_view name,
                      std::string_view about);

std::string cases_json_lines();
std::string cases_csv();

}  // namespace carom
