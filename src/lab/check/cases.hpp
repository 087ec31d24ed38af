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

struct CaseKinds {
    bool only_2d = false;       // all in the x-y plane, and written with two numbers to a vector
    bool only_coulomb = false;  // f = 0, a finite μ, and rotation on: what most engines do
};

// From easy to hard. Every listed mistake shows in at least one.
std::vector<ImpactCase> impact_cases(const CaseKinds& kinds = {});

// The mistakes that change its outcome, in their plain form.
std::vector<Mistake> mistakes_shown(const GivenImpact& given);

// The impact's record, with its intermediate values under "terms": a line of JSON.
std::string case_line(const ImpactRecord& impact, std::span<const BodyLabel> labels, std::string_view name,
                      std::string_view about);

std::string cases_json_lines(const CaseKinds& kinds = {});
std::string cases_csv(const CaseKinds& kinds = {});

}  // namespace carom
