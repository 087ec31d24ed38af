#include "solver/exact/row_solver.hpp"

#include "core/assert.hpp"

#include <algorithm>
#include <numeric>

namespace carom {
namespace {

constexpr int not_gathered = -1;

}  // namespace

void RowSolver::list_rows_by_body(std::span<const Mobility> bodies, std::span<const ConstraintRow> rows) {
    first_row_.assign(bodies.size() + 2, 0);
    for (const ConstraintRow& row : rows) {
        ++first_row_[row.a + 2];
        ++first_row_[row.b + 2];
    }
    std::partial_sum(first_row_.begin(), first_row_.end(), first_row_.begin());
    rows_of_body_.resize(2 * rows.size());
    for (int i = 0; i < static_cast<int>(rows.size()); ++i) {
        rows_of_body_[first_row_[rows[i].a + 1]++] = i;
        rows_of_body_[first_row_[rows[i].b + 1]++] = i;
    }
}

void RowSolver::gather_cluster(int seed, std::span<const Mobility> bodies, std::span<const ConstraintRow> rows) {
    cluster_bodies_.assign(1, seed);
    cluster_rows_.clear();
    place_[seed] = 0;
    if (rows.size() == 1) {  // as for every rolling ball, and it needs no search
        cluster_rows_.push_back(0);
        if (bodies[rows[0].b].inverse_mass == 0) return;
        place_[rows[0].b] = 1;
        cluster_bodies_.push_back(rows[0].b);
        return;
    }
    for (std::size_t next = 0; next < cluster_bodies_.size(); ++next) {
        const int body = cluster_bodies_[next];
        for (int i = first_row_[body]; i < first_row_[body + 1]; ++i) {
            const ConstraintRow& row = rows[rows_of_body_[i]];
            const int other = row.a == body ? row.b : row.a;
            const bool other_moves = bodies[other].inverse_mass > 0;
            if (row.a == body) cluster_rows_.push_back(rows_of_body_[i]);
            if (!other_moves || place_[other] != not_gathered) continue;
            place_[other] = static_cast<int>(cluster_bodies_.size());
            cluster_bodies_.push_back(other);
        }
    }
}

std::int64_t RowSolver::solve(std::span<const Mobility> bodies, std::span<Motion> motions,
                              std::span<ConstraintRow> rows, Unknowns unknowns, std::int64_t budget,
                              double allowed_error) {
    CAROM_ASSERT(motions.size() == bodies.size());
    verdict_ = {};
    row_place_.resize(rows.size());
    if (rows.size() > 1) list_rows_by_body(bodies, rows);
    place_.assign(bodies.size(), not_gathered);
    auto work = static_cast<std::int64_t>(1 + bodies.size() / 16);

    // A cluster's static body stands still, so the motion of a driven body or a belt goes into the row's target.
    const auto is_driven = [&](const ConstraintRow& row) {
        const Motion& motion = motions[row.b];
        return bodies[row.b].inverse_mass == 0 && (motion.linear != Vec3(0) || motion.angular != Vec3(0));
    };
    const auto drive_of = [&](const ConstraintRow& row) { return row.relative_velocity({}, motions[row.b]); };
    for (const ConstraintRow& first : rows) {
        CAROM_ASSERT(bodies[first.a].inverse_mass > 0);
        if (place_[first.a] != not_gathered) continue;
        gather_cluster(first.a, bodies, rows);

        // One last body stands for all the static ones.
        const int count = static_cast<int>(cluster_bodies_.size());
        const auto place_of = [&](int body) { return bodies[body].inverse_mass > 0 ? place_[body] : count; };
        cluster_.bodies.assign(count + 1, {});
        cluster_.motions.assign(count + 1, {});
        for (const int body : cluster_bodies_) {
            cluster_.bodies[place_of(body)] = bodies[body];
            cluster_.motions[place_of(body)] = motions[body];
        }
        cluster_.rows.clear();
        for (const int i : cluster_rows_) {
            row_place_[i] = static_cast<int>(cluster_.rows.size());
            ConstraintRow& row = cluster_.rows.emplace_back(rows[i]);
            if (row.parent != no_parent) {
                CAROM_ASSERT(row.parent < i && rows[row.parent].a == row.a);
                row.parent = row_place_[row.parent];
            }
            if (is_driven(row)) row.target -= drive_of(row);
            row.a = place_of(row.a);
            row.b = place_of(row.b);
        }

        work += cluster_solver_.solve(cluster_, unknowns, budget - work, allowed_error);
        verdict_ = {verdict_.jammed || cluster_.verdict.jammed, std::max(verdict_.error, cluster_.verdict.error),
                    verdict_.rough || cluster_.verdict.rough};
        for (const int body : cluster_bodies_) motions[body] = cluster_.motions[place_of(body)];
        for (std::size_t i = 0; i < cluster_rows_.size(); ++i) {
            ConstraintRow& row = rows[cluster_rows_[i]];
            row.impulse = cluster_.rows[i].impulse;
            row.target = cluster_.rows[i].target;
            if (is_driven(row)) row.target += drive_of(row);
        }
    }
    return work;
}

}  // namespace carom
