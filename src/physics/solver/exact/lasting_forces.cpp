// The steady forces of one interval of lasting contact.
#include "solver/exact/lasting_contact.hpp"

#include "dynamics/sliding.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double least_bearing = 1e-6;  // m/s² that a force must give to count as bearing weight

}  // namespace

void LastingContact::solve_forces(double seconds) {
    share_drag();
    aim_rows(seconds);
    solve_from_free_motion(seconds, Unknowns::shown_forces);
    for (int again = 0; again < 3; ++again) {
        const bool broke_away = break_away();
        if (!share_drag() && !broke_away) break;
        aim_rows(seconds);
        solve_from_free_motion(seconds, Unknowns::impulses);
    }
}

void LastingContact::aim_rows(double seconds) {
    Group& group = *group_;
    shapes_.resize(group.bodies.size());
    for (std::size_t i = 0; i < group.bodies.size(); ++i) {
        GroupBody& body = group.bodies[i];
        body.acceleration = body.torque = Vec3(0);
        if (points_of_body_[i] > 0) shapes_[i] = shape_after(body, seconds);
    }
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        ConstraintRow& row = group.rows[i];
        const Hold& hold = holds_[i];
        if (row.kind != RowKind::cone) continue;
        const ContactPoint& contact = group.points[hold.point].contact;
        const Coefficients& law = group.pairs[group.points[hold.point].pair].law;

        // Turning and curved surfaces change v_ab with no force at all. The target takes that in advance.
        const MovingShape& a = shapes_[row.a];
        const MovingShape& b = shapes_[row.b];
        const ContactPoint later =
            follow_contact_point(contact, group.bodies[row.a].now, group.bodies[row.b].now, a, b);
        const Vec3 coasting = a.velocity_at(later.point) - b.velocity_at(later.point);
        const double closing = glm::dot(hold.velocity, row.normal);
        const double slack = 2 * hold.gap_to_close / seconds;
        const double curving = glm::dot(coasting, later.normal) - closing;
        row.target = (slack - (hold.hops ? closing : std::min(closing, group.still_speed())) - curving) * row.normal -
                     slip_of(row, coasting - hold.velocity);
        row.mu = law.frictionless() ? 0 : (hold.holding && !drags(law) ? law.mu_static : law.mu);
        if (drags(law)) set_drag(row, hold, seconds);
    }
    group.result.work += static_cast<std::int64_t>(holds_.size());
}

// A slip s under a drag that keeps the share f a second obeys s′ = s ln f + (other forces). This is its exact
// solution, written as an impulse that depends on the slip at both ends of the interval.
void LastingContact::set_drag(ConstraintRow& row, const Hold& hold, double seconds) const {
    const Group& group = *group_;
    const Vec3 tangent = slip_direction(hold.velocity, row.normal);
    double inverse_mass = 0;
    for (const int index : {row.a, row.b}) {
        const Mobility& body = group.mobility[index];
        const Vec3& arm = index == row.a ? row.jacobian.arm_a : row.jacobian.arm_b;
        const bool lies_flat = group.bodies[index].is_box() && points_of_body_[index] >= 3;
        inverse_mass +=
            body.inverse_mass + (lies_flat ? 0 : turning_response(body.inverse_inertia, arm, tangent, tangent));
    }
    const double decay = -std::log(group.pairs[group.points[hold.point].pair].law.f) * seconds;
    const double by_end = decay < 1e-4 ? decay / 2 * (1 + decay / 6) : -decay / std::expm1(-decay) - 1;
    row.drag = std::max(hold.share, 1e-12) * by_end / inverse_mass;
    row.target -= slip_of(row, hold.velocity) * ((decay - by_end) / by_end);
}

// Shares each body's drag among its points by their load. Returns whether any share changed.
bool LastingContact::share_drag() {
    const Group& group = *group_;
    const auto dragged = [&](std::size_t i) {
        return group.rows[i].kind == RowKind::cone && drags(group.pairs[group.points[holds_[i].point].pair].law);
    };
    // All that is static counts as one surface, so that a box across two tiles is dragged once.
    const auto slot = [&](std::size_t i) {
        const ConstraintRow& row = group.rows[i];
        return row.b < group.member_count ? group.member_count + group.points[holds_[i].point].pair : row.a;
    };
    const auto load = [&](std::size_t i) { return std::max(1e-200, glm::dot(holds_[i].force, group.rows[i].normal)); };
    shared_load_.clear();
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        if (!dragged(i)) continue;
        shared_load_.resize(group.member_count + group.pairs.size());
        shared_load_[slot(i)] += load(i);
    }
    bool changed = false;
    for (std::size_t i = 0; i < holds_.size() && !shared_load_.empty(); ++i) {
        if (!dragged(i)) continue;
        const double share = load(i) / shared_load_[slot(i)];
        changed = changed || std::abs(share - holds_[i].share) > 1e-6;
        holds_[i].share = share;
    }
    return changed;
}

void LastingContact::solve_from_free_motion(double seconds, Unknowns unknowns) {
    Group& group = *group_;
    group.read_motions();
    for (int i = 0; i < group.member_count; ++i) {
        group.motions[i].linear += group.bodies[i].outside_acceleration * seconds;
    }
    if (group.pushed >= 0) {
        group.motions[group.pushed].angular +=
            group.mobility[group.pushed].inverse_inertia * group.bodies[group.pushed].outside_torque * seconds;
    }
    for (std::size_t i = 0; i < holds_.size(); ++i) group.rows[i].impulse = holds_[i].force * seconds;
    group.solve_rows(unknowns);
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        const ConstraintRow& row = group.rows[i];
        holds_[i].force = row.impulse / seconds;
        const double inverse_mass = std::max(group.mobility[row.a].inverse_mass, group.mobility[row.b].inverse_mass);
        holds_[i].loaded =
            row.kind == RowKind::cone && glm::dot(holds_[i].force, row.normal) * inverse_mass > least_bearing;
    }
}

// A contact that mu_static could not hold slides under mu. Returns whether there was one.
bool LastingContact::break_away() {
    const Group& group = *group_;
    bool broke = false;
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        const ConstraintRow& row = group.rows[i];
        Hold& hold = holds_[i];
        if (!hold.holding || row.mu <= group.pairs[group.points[hold.point].pair].law.mu) continue;
        if (length_squared(slip_of(row, group.row_velocity(row) - row.target)) < square(1e-3 * holding_speed)) continue;
        hold.holding = false;
        broke = true;
    }
    return broke;
}

// Follows the forces to the end of the interval, and mends what the targets did not foresee.
void LastingContact::correct_for_curves(double seconds) {
    Group& group = *group_;
    adopt_forces();
    for (int i = 0; i < group.member_count; ++i) {
        if (points_of_body_[i] > 0) shapes_[i] = shape_after(group.bodies[i], seconds);
    }
    bool matters = false;
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        ConstraintRow& row = group.rows[i];
        if (row.kind != RowKind::cone) continue;
        const ContactPoint& contact = group.points[holds_[i].point].contact;
        const double gap = follow_contact_point(contact, group.bodies[row.a].now, group.bodies[row.b].now,
                                                shapes_[row.a], shapes_[row.b])
                               .gap;
        const Vec3 missed = group.row_velocity(row) - row.target;
        const double meant = contact.gap - holds_[i].gap_to_close - glm::dot(missed, row.normal) * seconds / 2;
        row.target += 2 * (gap - meant) / seconds * row.normal;
        matters = matters || (holds_[i].loaded ? std::abs(gap - meant) > touching_distance / 50
                                               : gap < std::min(meant, 0.0) - touching_distance / 4);

        // The first half of a slide's friction opposes the slip at the start, as the second half does that at the end.
        const Vec3 slip = slip_of(row, holds_[i].velocity);
        if (row.mu == 0 || row.drag < infinity || holds_[i].holding) continue;
        if (length_squared(slip_of(row, missed) - slip) > 0.25 * length_squared(slip)) continue;
        row.target -= 30.0 * slip;
        matters =
            matters || length_squared(glm::cross(slip, slip_of(row, missed))) > square(1e-4 * length_squared(slip));
    }
    group.result.work += static_cast<std::int64_t>(holds_.size());
    if (matters) solve_from_free_motion(seconds, Unknowns::impulses);
}

void LastingContact::adopt_forces() {
    Group& group = *group_;
    for (GroupBody& body : group.bodies) {
        body.acceleration = body.outside_acceleration;
        body.torque = body.outside_torque;
    }
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        const ConstraintRow& row = group.rows[i];
        for (const int index : {row.a, row.b}) {
            GroupBody& body = group.bodies[index];
            const Motion push =
                index == row.a ? row.momentum_of_a(holds_[i].force) : row.momentum_of_b(holds_[i].force);
            body.acceleration += push.linear * group.mobility[index].inverse_mass;
            if (body.turns) body.torque += push.angular;
        }
    }
}

}  // namespace carom
