// Hands a cluster of touching points to the elastic law, and writes down what came of it.
#pragma once

#include "dynamics/round_problem.hpp"
#include "solver/exact/island.hpp"

namespace carom {

// Leaves the points' impulses in the island's rows and the velocities after in its motions, and records the impacts.
// Returns false, having only spent work, if the law could not follow the cluster with the work that it has left, or if
// a joint would have had to take part of the blow.
bool solve_elastic_round(ExactIsland& island, std::span<RoundPoint> cluster);

}  // namespace carom
