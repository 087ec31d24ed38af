// Writes down the impacts of a round, before its impulses are applied to the bodies.
#pragma once

#include "dynamics/round_problem.hpp"
#include "solver/exact/group.hpp"

namespace carom {

// A record with the time, the law and the two bodies filled in.
ImpactRecord start_record(const Group& group, const GroupPair& pair, const Motion& a_after, const Motion& b_after);

// Counts an impact for each pair that strikes, and records it if the group is to.
void record_round(Group& group, std::span<const RoundPoint> solved, LawKind law, bool end_chain);

}  // namespace carom
