// Sees inelastic collapse coming.
//
// A light body that rattles between heavy ones passes on a little momentum with each bounce, so thousands of bounces
// may be needed to stop them. But whatever could still rebound shrinks by e with each. Once the product of a pair's e
// is negligible, the chain can only end with the bodies together, and e = 0 gets there in one impulse. With e = 1 the
// product never falls, so an elastic chain is followed to its end.
#pragma once

#include "solver/exact/island.hpp"

namespace carom {

// Counts a round in which the pair strikes at this speed. If its rebound is spent, it is marked as collapsed, and so
// are the pairs that it pushes on.
void note_strike(ExactIsland& island, IslandPair& pair, double closing);

// The points of such a pair take part in every round, with e = 0.
bool has_collapsed(const ExactIsland& island, const IslandPair& pair);

}  // namespace carom
