#pragma once

#include "fit/supports.hpp"

namespace carom {

// A film often begins while a hand still holds the thing, and then pushes or throws it. This is the time of the first
// point after that, or 0 if the track does not begin so.
double release_time(const Scene& scene, const Track& track);

}  // namespace carom
