// A record that no mistake explains may only have been logged in other terms than the engine used.
#pragma once

#include "check/comparison.hpp"

namespace carom {

// The first such reading under which it is right, worded to follow "They would be right".
std::optional<std::string> reading_that_fits(const Comparison& comparison);

}  // namespace carom
