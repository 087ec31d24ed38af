// Keeps the numbers that edits produce like those that a person would type.
#pragma once

#include "dynamics/body.hpp"

namespace carom {

// The largest of 1, 5, 10, 50 and so on, in any decade, that is no more than `amount`.
double round_step_below(double amount);

// The nearest multiple of the step, as it would be typed: 0.3, not 3 times 0.1.
double snapped_to(double value, double step);

// Without the rounding error that arithmetic leaves on numbers such as 0.1 + 0.2.
double tidied(double value);
Vec3 tidied(const Vec3& value);

// For showing only: with 0 for each component that is no more than rounding leaves, beside the vector's own length or
// a `usual` one. For a state, the usual length is `size`, the usual speed that much in a second, and the spin 1 rad/s.
Vec3 denoised(Vec3 value, double usual);
BodyState denoised(BodyState state, double size);

}  // namespace carom
