// The contact law at one row, in the forms that the cluster solver needs.
#pragma once

#include "dynamics/constraint_row.hpp"
#include "dynamics/sliding.hpp"

#include <algorithm>

namespace carom {

inline Vec3 shortened(const Vec3& v, double longest) {
    const double length = glm::length(v);
    return length > longest ? v * (longest / length) : v;
}

// The allowed impulse that a spring of this stiffness gives. `load` is the normal impulse of the row before.
inline Vec3 spring_impulse(const ConstraintRow& row, const Vec3& missed, double stiffness, double load) {
    const Vec3 raw = row.impulse + stiffness * missed;
    const double pushing = glm::dot(raw, row.normal);
    const Vec3 pull = raw - pushing * row.normal;
    if (row.resists_rolling) {
        const double limit = row.mu * load;
        return std::clamp(pushing, -limit, limit) * row.normal + shortened(pull, limit);
    }
    if (pushing <= 0) return Vec3(0);
    return pushing * row.normal + shortened(pull / (1 + stiffness / row.drag), row.mu * pushing);
}

inline double load_of(const ConstraintRow& row) { return std::max(0.0, glm::dot(row.impulse, row.normal)); }

// How far the row's impulse is from obeying the law, when `missing` more would meet its target.
inline double impulse_error(const ConstraintRow& row, const Vec3& missing, double mass, double load) {
    if (row.resists_rolling) return glm::length(spring_impulse(row, missing / mass, mass, load) - row.impulse);
    const double closing = glm::dot(missing, row.normal);
    const Vec3 friction = across(row.impulse, row.normal);
    const Vec3 pull = (friction + missing - closing * row.normal) / (1 + mass / row.drag);
    const double limit = row.mu * (load_of(row) + 1e-15 * glm::length(friction));
    return std::max(closing > 0 ? closing : std::min(-closing, glm::length(row.impulse)),
                    glm::length(shortened(pull, limit) - friction));
}

// The matrix G for which a body's spin adds G ω to the row's velocity.
inline Mat3 spin_to_velocity(const ConstraintRow& row, const Vec3& r) {
    return row.resists_rolling ? Mat3(1) : Mat3(0, -r.z, r.y, r.z, 0, -r.x, -r.y, r.x, 0);
}

inline Mat3 row_response(const ConstraintRow& row, const Mobility& a, const Mobility& b) {
    const Mat3 by_a = spin_to_velocity(row, row.arm_a);
    const Mat3 by_b = spin_to_velocity(row, row.arm_b);
    return Mat3(row.resists_rolling ? 0 : a.inverse_mass + b.inverse_mass) +
           by_a * a.inverse_inertia * glm::transpose(by_a) + by_b * b.inverse_inertia * glm::transpose(by_b);
}

// The impulse of a point that has no drag and acts alone.
inline Vec3 lone_impulse(const ConstraintRow& row, const Mat3& response, const Vec3& wanted_change) {
    const double closing = glm::dot(wanted_change, row.normal);
    if (closing <= 0) return Vec3(0);
    if (row.mu == 0) return closing / glm::dot(row.normal, response * row.normal) * row.normal;
    const Vec3 grip = glm::inverse(response) * wanted_change;
    return inside_cone(grip, row.normal, row.mu) ? grip : sliding_impulse(response, row.normal, wanted_change, row.mu);
}

}  // namespace carom
