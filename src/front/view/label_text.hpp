// Numbers and names as they are written in a picture.
#pragma once

#include "core/math.hpp"

#include <string>
#include <string_view>

namespace carom {

// Multiply by this before rounding, and a half always rounds up, even if it was computed a hair too low.
inline constexpr double tie_breaker = 1 + 1e-9;

// As a textbook prints it: −4.25, 12300, 1.5×10⁻⁶.
std::string label_number(double value, int digits = 3);

std::string label_length(double metres, int digits = 3);  // "2.5 m", "8 mm"

// Zero for a value that is too small to be more than the rounding of others of the size `scale`.
double without_noise(double value, double scale);
Vec3 without_noise(const Vec3& value, double scale);

// A user's name for a body, made short and safe to put in a label, where _ and a new line have a meaning.
std::string label_name(std::string_view name);

}  // namespace carom
