// Keeps the numbers that edits produce like those that a person would type.
#pragma once

#include "core/math.hpp"

namespace carom {

// The largest of 1, 5, 10, 50 and so on, in any decade, that is no more than `amount`.
double round_step_below(double amount);

// The nearest multiple of the step, as it would be typed: 0.3, not 3 times 0.1.
double snapped_to(double value, double step);

// Without the rounding error that arithmetic leaves on numbers such as 0.1 + 0.2.
double tidied(double value);
Vec3 tidied(const Vec3& value);

}  // namespace carom
