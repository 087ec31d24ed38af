#pragma once

#include "explain/law_comparison.hpp"

namespace carom {

// A bar of the energy that each law keeps, and a table with a column for each.
void draw_comparison(const LawComparison& comparison, std::span<const ComparedRow> rows);

}  // namespace carom
