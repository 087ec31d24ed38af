// Keeps bodies in bulk from passing through static ones, when they were struck too fast or squeezed too hard for their
// contacts to hold them.
//
// A ball at the body's centre, its core, is swept along the step's path by conservative advancement: at a distance d
// from a convex wall, and closing on it by c over the whole path, it can safely go on by the share d / c. Where it
// touches, the rest of the path slides along the wall and the impact law gives the bounce. That bounce has no friction
// and no record.
#pragma once

#include "solver/bulk/bulk_solver.hpp"

namespace carom {

// `start` is where the body's centre began the step. Returns the energy taken from its motion.
double guard_walls(const BulkTask& task, BodyId id, const Vec3& start, SearchScratch& scratch);

}  // namespace carom
