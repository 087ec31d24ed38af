// Lasting contact in bulk, by soft constraints and relaxation (E. Catto, "Soft Constraints", 2011, and "Solver2D",
// 2024).
//
// At a point, let v be the closing speed, g the gap, m the effective mass, λ the impulse so far in a sub-step of length
// h, s the softness and r the recovery rate. A pass adds Δλ, and keeps λ ≥ 0:
//
//     apart, g > 0:    Δλ = m (v − g / h)                 the point may just close its gap
//     overlapping:     Δλ = (1 − s) m (v − r g) − s λ     a stiff, damped spring
//
// At rest Δλ = v = 0, so a contact sinks by −g = s λ / ((1 − s) m r). Bodies move after this soft pass. A second, rigid
// pass has Δλ = m v where points touch. It takes back the speed that the spring gave, so overlaps part without a kick.
// Friction is solved in both passes, in two directions at once, and scaled back to the circle of radius μ Σλ.
#pragma once

#include "solver/bulk/wide_constraint.hpp"

namespace carom::CAROM_WIDE {

// Solves each point in turn, with `change(point, closing)` for the impulse that it wants added. Returns the whole load.
template <class Change>
CAROM_INLINE Wide solve_points(const Slice& slice, MotionPair& pair, const Change& change) {
    Wide closing = dot(pair.linear(), slice.patch.normal);
    Wide added{};
    Wide total{};
    for (std::uint32_t i = 0; i < slice.batch.point_count; ++i) {
        PointConstraint& point = slice.points[i];
        const Wide more = max(change(point, closing + pair.angular(point.jacobian)), -point.impulse);
        point.impulse += more;
        pair.apply_angular(point.jacobian, more);
        closing -= more * pair.inverse_mass();
        added += more;
        total += point.impulse;
    }
    pair.apply_linear(slice.patch.normal * added);
    return total;
}

struct PlaneResult {
    PlaneValues added;
    Mask slides;
};

CAROM_INLINE PlaneValues impulse_for(const PlaneConstraint& plane, const PlaneValues& speed) {
    return {plane.mass_first * speed.first + plane.mass_mixed * speed.second,
            plane.mass_mixed * speed.first + plane.mass_second * speed.second};
}

// Aims to leave the share `kept` of the two speeds, within a round limit. That share of the impulse is the spring's.
CAROM_INLINE PlaneResult solve_plane(PlaneConstraint& plane, MotionPair& pair, const PlaneValues& speed, Wide kept,
                                     Wide limit, const PlaneValues* spring = nullptr) {
    const PlaneValues to_stop = impulse_for(plane, speed);
    Wide first = (plane.impulse_first + to_stop.first) * (1 - kept);
    Wide second = (plane.impulse_second + to_stop.second) * (1 - kept);
    if (spring != nullptr) {
        first += spring->first * kept;
        second += spring->second * kept;
    }
    const Wide share = within_limit(first, second, limit, pair.inverse_mass());
    const PlaneValues more{first * share - plane.impulse_first, second * share - plane.impulse_second};
    plane.impulse_first = first * share;
    plane.impulse_second = second * share;
    pair.apply_angular(plane.first, more.first);
    pair.apply_angular(plane.second, more.second);
    return {more, share < 1};
}

// Twist and rolling. Returns the energy that they take in this sub-step.
CAROM_INLINE Wide solve_torques(const Slice& slice, MotionPair& pair, Wide total) {
    Wide loss{};
    if (slice.batch.point_count > 1) {
        TwistConstraint& twist = *slice.twist;
        const Wide limit = slice.patch.mu * total * twist.radius;
        const Wide wanted = (twist.impulse + twist.mass * pair.angular(twist.jacobian)) * (1 - slice.patch.slip_kept);
        const Wide impulse = clamp(wanted, -limit, limit);
        pair.apply_angular(twist.jacobian, impulse - twist.impulse);
        twist.impulse = impulse;
        loss += impulse * pair.angular(twist.jacobian);
    }
    if (slice.batch.rolls) {
        PlaneConstraint& plane = slice.rolling->plane;
        solve_plane(plane, pair, {pair.angular(plane.first), pair.angular(plane.second)}, Wide{},
                    slice.rolling->arm * total);
        loss += plane.impulse_first * pair.angular(plane.first) + plane.impulse_second * pair.angular(plane.second);
    }
    return loss;
}

// A contact that holds is a spring across the normal too. Otherwise what each sub-step leaves unsolved would add up,
// and a pile would creep for ever.
CAROM_INLINE void solve_soft_friction(PatchConstraint& patch, MotionPair& pair, Wide total, float softness) {
    const Mask drags = patch.slip_kept > 0;
    const Wide limit = patch.mu * total;

    // Sliding drags the spring's anchor along.
    const Wide held =
        only_if(~drags, within_limit(patch.spring.first, patch.spring.second, limit, pair.inverse_mass()));
    const PlaneValues spring{patch.spring.first * held, patch.spring.second * held};
    patch.first_spring.first += spring.first - patch.spring.first;
    patch.first_spring.second += spring.second - patch.spring.second;

    const WideVec other = cross(patch.normal, patch.tangent);
    const PlaneValues slip = slip_of(pair, patch.friction, patch.tangent, other);
    const PlaneValues more =
        solve_plane(patch.friction, pair, slip, select(drags, patch.slip_kept, wide(softness)), limit, &spring).added;
    pair.apply_linear(patch.tangent * more.first + other * more.second);
}

// Returns the energy that it takes in this sub-step.
CAROM_INLINE Wide solve_rigid_friction(PatchConstraint& patch, MotionPair& pair, Wide total) {
    PlaneConstraint& friction = patch.friction;
    const WideVec other = cross(patch.normal, patch.tangent);
    const PlaneValues more =
        solve_plane(friction, pair, slip_of(pair, friction, patch.tangent, other), patch.slip_kept, patch.mu * total)
            .added;
    pair.apply_linear(patch.tangent * more.first + other * more.second);
    const PlaneValues slip = slip_of(pair, friction, patch.tangent, other);
    return friction.impulse_first * slip.first + friction.impulse_second * slip.second;
}

CAROM_INLINE void push_slice(const BulkBodies& bodies, const Slice& slice, const SubStep& step) {
    MotionPair pair = gather_motions(slice, bodies.velocities);
    const float softness = slice.softness(step);
    const Wide total = solve_points(slice, pair, [&](const PointConstraint& point, Wide closing) {
        // The speed has to wait for the point before, so as much as can be is worked out without it.
        const Mask apart = point.gap > 0;
        const Wide mass = select(apart, point.mass, point.mass * (1 - softness));
        const Wide bias = mass * point.gap * select(apart, wide(step.per_second), wide(step.recovery)) +
                          only_if(~apart, point.impulse * softness);
        return min(mass * closing - bias, point.mass * (closing + step.parting_speed));
    });
    solve_torques(slice, pair, total);
    solve_soft_friction(slice.patch, pair, total, softness);
    scatter_motions(slice, pair, bodies.velocities);
}

CAROM_INLINE void update_gaps(const Slice& slice, const MotionPair& moved) {
    const Wide closed = dot(moved.linear(), slice.patch.normal);
    for (std::uint32_t i = 0; i < slice.batch.point_count; ++i) {
        PointConstraint& point = slice.points[i];
        point.gap = point.first_gap - closed - moved.angular(point.jacobian);
    }
}

CAROM_INLINE void relax_slice(const BulkBodies& bodies, const Slice& slice, const SubStep& step, Tally& tally) {
    PatchConstraint& patch = slice.patch;
    const MotionPair moved = gather_motions(slice, bodies.displacements);
    update_gaps(slice, moved);
    const PlaneValues slid = slip_of(moved, patch.friction, patch.tangent, cross(patch.normal, patch.tangent));
    const PlaneValues pull = impulse_for(patch.friction, slid);
    const float stiffness = step.recovery * (1 - slice.softness(step)) / slice.softness(step);
    patch.spring = {patch.first_spring.first + pull.first * stiffness,
                    patch.first_spring.second + pull.second * stiffness};

    MotionPair pair = gather_motions(slice, bodies.velocities);
    const Wide total = solve_points(slice, pair, [&](const PointConstraint& point, Wide closing) {
        // A point that has yet to touch is left for the next sub-step, which may find an impact there.
        const Wide mass = only_if((point.gap <= 0) | (point.impulse > 0), point.mass);
        return mass * (closing - positive_part(point.gap) * step.per_second);
    });
    const Wide loss = solve_torques(slice, pair, total);
    slice.add(tally.lasting_friction_loss, total > 0, loss + solve_rigid_friction(patch, pair, total));
    scatter_motions(slice, pair, bodies.velocities);
}

// A drive's work is that of the impulses that it gives, at its own velocity.
CAROM_INLINE void tally_drive_slice(const BulkBodies& bodies, const Slice& slice, Tally& tally) {
    MotionPair pair = gather_motions(slice, bodies.velocities);
    pair.a = {WideVec{}, Wide{}, WideVec{}, Wide{}};
    const PatchConstraint& patch = slice.patch;
    const PlaneConstraint& friction = patch.friction;
    const PlaneValues slip = slip_of(pair, friction, patch.tangent, cross(patch.normal, patch.tangent));
    Wide work = friction.impulse_first * slip.first + friction.impulse_second * slip.second;
    for (std::uint32_t i = 0; i < slice.batch.point_count; ++i)
        work += slice.points[i].impulse * (dot(pair.linear(), patch.normal) + pair.angular(slice.points[i].jacobian));
    if (slice.batch.point_count > 1) work += slice.twist->impulse * pair.angular(slice.twist->jacobian);
    if (slice.batch.rolls) {
        const PlaneConstraint& plane = slice.rolling->plane;
        work += plane.impulse_first * pair.angular(plane.first) + plane.impulse_second * pair.angular(plane.second);
    }
    slice.add(tally.lasting_drive_work, pair.b.inverse_mass == 0, work);
}

}  // namespace carom::CAROM_WIDE
