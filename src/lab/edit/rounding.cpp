#include "edit/rounding.hpp"

#include "core/portable.hpp"

#include <algorithm>
#include <cmath>

namespace carom {

double round_step_below(double amount) {
    const double decade = tidied(portable::pow(10.0, std::floor(portable::log10(amount))));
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

Vec3 denoised(Vec3 value, double usual) {
    constexpr double left_by_solver = 1e-8;       // of the usual size; its iterations stop well short of this
    constexpr double left_by_arithmetic = 1e-12;  // of the vector's length
    const double least = std::max(left_by_solver * usual, left_by_arithmetic * glm::length(value));
    for (int axis = 0; axis < 3; ++axis) value[axis] = std::abs(value[axis]) < least ? 0 : value[axis];
    return value;
}

BodyState denoised(BodyState state, double size) {
    state.position = denoised(state.position, size);
    state.velocity = denoised(state.velocity, size);
    state.angular_velocity = denoised(state.angular_velocity, 1);
    return state;
}

}  // namespace carom
