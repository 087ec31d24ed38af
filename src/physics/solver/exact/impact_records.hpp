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

// The same for a burst that gives b this impulse, and a its opposite. The island's motions are those afterwards.
void record_burst(ExactIsland& island, int a, int b, const Vec3& impulse, std::vector<JointImpulse> joints);

// The island orders a pair by place, but in a record a is the moving body with the lower id. Returns whether the two
// had to change sides.
bool order_by_id(ImpactRecord& record);

// The same for the result's contacts, which are then listed in that order.
void order_contacts_by_id(ExactIsland& island);

}  // namespace carom
