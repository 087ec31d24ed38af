// The lines that pass between Carom and the user's program. docs/your-function.md describes them.
#pragma once

#include "check/logged_impact.hpp"

namespace carom {

inline constexpr std::string_view answer_mark = "@after";

GivenImpact question_of(const ImpactRecord& impact);

// Whether it happens in a plane of constant z, so that a 2D function can solve it.
bool lies_in_plane(const GivenImpact& given);

std::string question_line(const GivenImpact& given, bool in_2d);

// The record that an engine would have logged, had it given this answer: the text after the mark.
// Throws InputError if the answer is not the right count of numbers.
LoggedImpact logged_answer(const GivenImpact& given, std::string_view answer, bool in_2d);

// The impact as Carom's law solves it, whoever overruled that.
ImpactRecord by_the_law(ImpactRecord impact);

}  // namespace carom
