// What each kind of row allows, in the forms that the cluster solver needs.
//
// Let λ be a row's impulse and w the amount by which its velocity misses the target. The row obeys its law exactly when
// λ = P(λ + k w) for any k > 0, where P moves an impulse into the allowed set: the friction cone, a half line or a
// whole line. For contact this is the formulation of Alart and Curnier (1991). Contact points are many, so their P is
// in the vector loops of wide_cones.cpp.
#pragma once

#include "dynamics/constraint_row.hpp"
#include "dynamics/response.hpp"
#include "dynamics/sliding.hpp"

#include <algorithm>
#include <span>

namespace carom {

inline Vec3 shortened(const Vec3& v, double longest) {
    const double squared = length_squared(v);
    return squared > square(longest) ? v * (longest / std::sqrt(squared)) : v;
}

// P(λ + k w) for a joint's row or a rolling one: the allowed impulse that a spring of stiffness k gives. `load` is the
// normal impulse of the row's parent.
inline Vec3 spring_impulse(const ConstraintRow& row, const Vec3& missed, double stiffness, double load) {
    const Vec3 raw = row.impulse + stiffness * missed;
    const double pushing = glm::dot(raw, row.normal);
    if (row.is_joint())
        return (row.kind == RowKind::limit ? std::max(pushing, 0.0) : pushing) / (1 + stiffness / row.drag) *
               row.normal;
    const double limit = row.mu * load;
    return std::clamp(pushing, -limit, limit) * row.normal + shortened(raw - pushing * row.normal, limit);
}

inline double load_of(const ConstraintRow& row) { return std::max(0.0, glm::dot(row.impulse, row.normal)); }

inline double parent_load(const ConstraintRow& row, std::span<const ConstraintRow> rows) {
    return row.parent == no_parent ? 0 : load_of(rows[row.parent]);
}

// Adds the momentum that an impulse of this row gives to its two bodies.
inline void add_momenta(const ConstraintRow& row, const Vec3& impulse, std::span<Motion> momenta) {
    add_to(momenta[row.a], row.momentum_of_a(impulse));
    add_to(momenta[row.b], row.momentum_of_b(impulse));
}

// The larger of two errors. Unlike std::max, it does not pass over a NaN.
inline double worse_error(double worst, double error) {
    if (std::isnan(error)) return infinity;
    return std::max(worst, error);
}

// The impulse of a cone without drag, or of a joint's row, when it acts alone.
inline Vec3 lone_impulse(const ConstraintRow& row, const Mat3& response, const Vec3& wanted_change) {
    const double closing = glm::dot(wanted_change, row.normal);
    if (closing <= 0 && row.kind != RowKind::equality) return Vec3(0);
    if (row.is_joint()) return closing / (glm::dot(row.normal, response * row.normal) + 1 / row.drag) * row.normal;
    if (row.mu == 0) return closing / glm::dot(row.normal, response * row.normal) * row.normal;
    const Vec3 grip = inverse_of_positive(response) * wanted_change;
    return inside_cone(grip, row.normal, row.mu) ? grip : sliding_impulse(response, row.normal, wanted_change, row.mu);
}

}  // namespace carom
