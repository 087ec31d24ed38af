// Solves any set of constraint rows together, to the last digits that matter.
//
// A breadth-first search splits the rows into clusters that share no moving body, and the cluster solver takes each.
#pragma once

#include "solver/exact/cluster_solver.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace carom {

class RowSolver {
public:
    // Finds the rows' impulses and applies them to `motions`. Each row's body a must move.
    // Returns the work done, which stops near `budget`.
    std::int64_t solve(std::span<const Mobility> bodies, std::span<Motion> motions, std::span<ConstraintRow> rows,
                       Unknowns unknowns, std::int64_t budget, double allowed_error = 0);

    void expect_redundant_joints(bool expected) { cluster_.may_be_redundant = expected; }

    const SolveVerdict& verdict() const { return verdict_; }  // on the worst cluster of the last solve

private:
    void list_rows_by_body(std::span<const Mobility> bodies, std::span<const ConstraintRow> rows);
    void gather_cluster(int seed, std::span<const Mobility> bodies, std::span<const ConstraintRow> rows);

    std::vector<int> first_row_;  // by body, into rows_of_body_
    std::vector<int> rows_of_body_;
    std::vector<int> place_;  // by body: its place in its cluster, once gathered
    std::vector<int> cluster_bodies_;
    std::vector<int> cluster_rows_;
    std::vector<int> row_place_;  // by row: its place in its cluster
    SolveVerdict verdict_;
    Cluster cluster_;
    ClusterSolver cluster_solver_;
};

}  // namespace carom
