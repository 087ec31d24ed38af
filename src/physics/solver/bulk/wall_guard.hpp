// The last word on static bodies in bulk. A body that was struck too fast or squeezed too hard for its contacts to hold
// it is stopped before its centre gets near the inside of one.
#pragma once

#include "solver/bulk/bulk_solver.hpp"

namespace carom {

// `start` is where the body's centre began the step. Returns the energy taken from its motion.
double guard_walls(const BulkTask& task, BodyId id, const Vec3& start, SearchScratch& scratch);

}  // namespace carom
