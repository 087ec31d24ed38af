// What people are told of the impact laws.
#pragma once

#include "dynamics/records.hpp"

#include <string>
#include <string_view>

namespace carom {

struct LawWords {
    std::string_view title;    // Poisson
    std::string_view phrase;   // Poisson's law
    std::string_view summary;  // a sentence or two
};

LawWords law_words(LawKind law);

// Why the chosen law did not run on this impact. Empty if it did.
std::string fallback_notice(const ImpactRecord& impact);

// The multiple of a unit that suits a value: 1e-6 and "µs".
struct PrefixedUnit {
    double size = 1;
    std::string name;
};

PrefixedUnit unit_for(double value, std::string_view unit);

// In that multiple: "53.2 µs", "1.4 kN".
std::string prefixed_text(double value, std::string_view unit, int digits = 3);

}  // namespace carom
