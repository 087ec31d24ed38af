// Writes down the impacts of a round, before its impulses are applied to the bodies.
#pragma once

#include "dynamics/round_problem.hpp"
#include "solver/exact/island.hpp"

namespace carom {

// A record with the time, the law and the two bodies filled in.
ImpactRecord start_record(const ExactIsland& island, const IslandPair& pair, const Motion& a_after,
                          const Motion& b_after);

// Counts an impact for each pair that strikes, and records it if the island is to.
void record_round(ExactIsland& island, std::span<const RoundPoint> solved, LawKind law, bool end_chain);

}  // namespace carom
