// What each kind of row allows, in the forms that the cluster solver needs.
//
// Let λ be a row's impulse and w the amount by which its velocity misses the target. The row obeys its law exactly when
// λ = P(λ + k w) for any k > 0, where P moves an impulse into the allowed set: the friction cone, a half line or a
// whole line. For contact this is the formulation of Alart and Curnier (1991).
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

// P(λ + k w): the allowed impulse that a spring of stiffness k gives. `load` is the normal impulse of the row's parent.
inline Vec3 spring_impulse(const ConstraintRow& row, const Vec3& missed, double stiffness, double load) {
    const Vec3 raw = row.impulse + stiffness * missed;
    const double pushing = glm::dot(raw, row.normal);
    const Vec3 pull = raw - pushing * row.normal;
    if (row.is_joint())
        return (row.kind == RowKind::limit ? std::max(pushing, 0.0) : pushing) / (1 + stiffness / row.drag) *
               row.normal;
    if (row.kind == RowKind::rolling) {
        const double limit = row.mu * load;
        return std::clamp(pushing, -limit, limit) * row.normal + shortened(pull, limit);
    }
    if (pushing <= 0) return Vec3(0);
    return pushing * row.normal +
           shortened(row.drag < infinity ? pull / (1 + stiffness / row.drag) : pull, row.mu * pushing);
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

// How far the row's impulse is from obeying the law, when `missing` more would meet its target.
inline double impulse_error(const ConstraintRow& row, const Vec3& missing, double mass, double load) {
    if (row.kind != RowKind::cone) return glm::length(spring_impulse(row, missing / mass, mass, load) - row.impulse);
    const double closing = glm::dot(missing, row.normal);
    if (row.impulse == Vec3(0)) return std::max(closing, 0.0);
    const Vec3 friction = across(row.impulse, row.normal);
    Vec3 pull = friction + missing - closing * row.normal;
    if (row.drag < infinity) pull /= 1 + mass / row.drag;
    constexpr double lost_load = 1e-15;  // of the friction: a normal part this small can be lost in rounding
    const double limit = row.mu * (load_of(row) + lost_load * glm::length(friction));
    return std::max(closing > 0 ? closing : std::min(-closing, glm::length(row.impulse)),
                    glm::length(shortened(pull, limit) - friction));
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
