// Overlaps are removed by position projection, as in Box2D's position solver, so that removing one adds no velocity.
//
// It is the problem of a frictionless impact, with displacements in place of velocities: find the smallest movement,
// weighted by mass, that opens each contact by as much as is asked.
#pragma once

#include "solver/exact/island.hpp"

namespace carom {

// Moves bodies that overlap apart by one step's worth, and gives them no velocity. Returns whether any moved.
bool part_overlaps(ExactIsland& island);

}  // namespace carom
