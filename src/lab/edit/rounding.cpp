#include "edit/rounding.hpp"

#include <algorithm>
#include <cmath>

namespace carom {

double round_step_below(double amount) {
    const double decade = tidied(std::pow(10.0, std::floor(std::log10(amount))));
    return amount >= 5 * decade ? tidied(5 * decade) : decade;
}

double snapped_to(double value, double step) { return step > 0 ? tidied(std::round(value / step) * step) : value; }

double tidied(double value) {
    constexpr double per_unit = 1e8;          // nobody types more than eight decimals
    constexpr double rounding_error = 1e-14;  // relative; a few dozen operations leave no more
    const double round = std::round(value * per_unit) / per_unit;
    // Adding 0 turns −0 into 0.
    return std::abs(round - value) <= rounding_error * std::max(1.0, std::abs(value)) ? round + 0.0 : value;
}

Vec3 tidied(const Vec3& value) { return {tidied(value.x), tidied(value.y), tidied(value.z)}; }

}  // namespace carom
