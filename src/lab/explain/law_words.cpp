#include "explain/law_words.hpp"

#include "core/portable.hpp"
#include "text/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace carom {
namespace {

std::string_view fallback_reason(const ImpactRecord& impact) {
    const bool is_elastic = impact.law_chosen == LawKind::elastic;
    if (is_elastic && impact.has_outside_law) return "your own function is in use";
    if (impact.joint != no_joint || (impact.round && !impact.round->joints.empty())) return "a joint takes part";
    if (!impact.exact) return "this group is too large to follow";
    if (impact.ended_chain) return "this impulse ends an endless chain";
    return is_elastic ? "this squeeze was too much work to follow" : "several points act at once";
}

}  // namespace

LawWords law_words(LawKind law) {
    switch (law) {
        case LawKind::newton:
            return {"Newton", "Newton's law",
                    "Newton's law is the textbook's: the bodies part at e times the speed at which they met, and keep "
                    "the share f "
                    "of their slip."};
        case LawKind::poisson:
            return {"Poisson", "Poisson's law",
                    "Poisson's law follows the slip through the hit. The impulse while the bodies part is e times that "
                    "while they "
                    "close."};
        case LawKind::stronge:
            return {"Stronge", "Stronge's law",
                    "Stronge's law follows the slip through the hit. The normal force gives back e² of the work that "
                    "it absorbed."};
        case LawKind::elastic:
            return {"Elastic", "the elastic law",
                    "The elastic law follows the squeeze itself, from the materials' stiffness. It gives the force "
                    "against time, and f "
                    "comes out as a result."};
    }
    return {};
}

std::string fallback_notice(const ImpactRecord& impact) {
    if (impact.law_used == impact.law_chosen) return "";
    return fmt::format("{} ran in place of {}, because {}.", law_words(impact.law_used).phrase,
                       law_words(impact.law_chosen).phrase, fallback_reason(impact));
}

PrefixedUnit unit_for(double value, std::string_view unit) {
    constexpr auto prefixes = std::to_array<std::string_view>({"p", "n", "µ", "m", "", "k", "M", "G", "T"});
    constexpr int plain = 4;
    const double power = std::isnormal(value) ? std::floor(portable::log10(std::abs(value)) / 3) : 0;
    const int thousands = std::clamp(static_cast<int>(power), -plain, plain);
    return {portable::pow(1000, thousands), fmt::format("{}{}", prefixes[plain + thousands], unit)};
}

std::string prefixed_text(double value, std::string_view unit, int digits) {
    // Rounded first, so that 999.9 µs becomes 1 ms.
    const PrefixedUnit shown = unit_for(parse_number(rounded_text(value, digits)).value_or(value), unit);
    return rounded_text(value / shown.size + 0.0, digits) + " " + shown.name;
}

}  // namespace carom
