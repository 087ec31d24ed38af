// A structure at rest needs no solving: the forces that held it in the last step hold it in this one.
#pragma once

#include "solver/exact/island.hpp"

namespace carom {

// If the island moved in this step by no more than the solver's error, its velocities become exactly zero.
void drop_residual_motion(ExactIsland& island, const ExactTask& task);

// Whether nothing moves, and the previous contacts are still allowed and still balance every body's weight.
bool stays_at_rest(ExactIsland& island, const ExactTask& task);

}  // namespace carom
