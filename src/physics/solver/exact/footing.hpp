// A cylinder that stands on its end bears on a whole rim, for which a ring of points stands in. It could tip over a
// chord of that ring too early. So when a solve leaves the rim closing between two points, the nearer one is moved to
// where the load wants to go, and the solve is repeated. That is the cutting-plane method.
#pragma once

#include "solver/exact/island.hpp"

#include <functional>

namespace carom {

// Each one takes nine tenths off the error.
inline constexpr int most_footing_shifts = 5;

// Looks at the island's last solve, in which row i belongs to the point point_of(i), or to none if that is −1. Returns
// whether any point was moved.
bool shift_footings(ExactIsland& island, const std::function<int(std::size_t)>& point_of);

}  // namespace carom
