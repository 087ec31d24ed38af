// Lasting contact in bulk. Each sub-step makes two passes. The first treats overlap as a stiff, damped spring, and
// bodies then move. The second is rigid, and takes back the speed that the spring gave, so overlaps part without a
// kick.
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
        const Wide impulse = positive_part(point.impulse + change(point, closing + pair.angular(point.levers)));
        const Wide more = impulse - point.impulse;
        point.impulse = impulse;
        pair.turn(point.levers, more);
        closing -= more * pair.inverse_mass();
        added += more;
        total += impulse;
    }
    pair.shove(slice.patch.normal * added);
    return total;
}

struct PlaneValues {
    Wide first;
    Wide second;
};

// Aims to leave the share `kept` of the two speeds, within a round limit. Returns the impulses added.
CAROM_INLINE PlaneValues solve_plane(PlaneConstraint& plane, MotionPair& pair, const PlaneValues& speed, Wide kept,
                                     Wide limit) {
    const Wide lost = 1 - kept;
    const Wide first = (plane.impulse_first + plane.mass_first * speed.first + plane.mass_mixed * speed.second) * lost;
    const Wide second =
        (plane.impulse_second + plane.mass_mixed * speed.first + plane.mass_second * speed.second) * lost;
    const Wide share = within_limit(first, second, limit, pair.inverse_mass());
    const PlaneValues more{first * share - plane.impulse_first, second * share - plane.impulse_second};
    plane.impulse_first = first * share;
    plane.impulse_second = second * share;
    pair.turn(plane.first, more.first);
    pair.turn(plane.second, more.second);
    return more;
}

// Twist, rolling and sliding. Returns the energy that they take in this sub-step.
CAROM_INLINE Wide solve_friction(const Slice& slice, MotionPair& pair, Wide total) {
    PatchConstraint& patch = slice.patch;
    Wide loss{};
    if (slice.batch.point_count > 1) {
        TwistConstraint& twist = *slice.twist;
        const Wide speed = pair.angular(twist.levers);
        const Wide limit = patch.mu * total * twist.radius;
        const Wide wanted = (twist.impulse + twist.mass * speed) * (1 - patch.slip_kept);
        const Wide impulse = clamp(wanted, -limit, limit);
        pair.turn(twist.levers, impulse - twist.impulse);
        twist.impulse = impulse;
        loss += impulse * speed;
    }
    if (slice.batch.rolls) {
        PlaneConstraint& plane = slice.rolling->plane;
        const PlaneValues speed{pair.angular(plane.first), pair.angular(plane.second)};
        solve_plane(plane, pair, speed, Wide{}, slice.rolling->arm * total);
        loss += plane.impulse_first * speed.first + plane.impulse_second * speed.second;
    }
    PlaneConstraint& friction = patch.friction;
    const WideVec other = cross(patch.normal, patch.tangent);
    const PlaneValues slip{dot(pair.linear(), patch.tangent) + pair.angular(friction.first),
                           dot(pair.linear(), other) + pair.angular(friction.second)};
    const PlaneValues more = solve_plane(friction, pair, slip, patch.slip_kept, patch.mu * total);
    pair.shove(patch.tangent * more.first + other * more.second);
    return loss + friction.impulse_first * slip.first + friction.impulse_second * slip.second;
}

CAROM_INLINE void push_slice(const BulkBodies& bodies, const Slice& slice, const SubStep& step) {
    MotionPair pair = gather_motions(slice, bodies.velocities);
    const Wide total = solve_points(slice, pair, [&](const PointConstraint& point, Wide closing) {
        const Wide rigid = point.mass * (closing - point.gap * step.per_second);
        const Wide soft =
            point.mass * (closing - point.gap * step.recovery) * (1 - step.give) - point.impulse * step.give;
        return select(point.gap > 0, rigid, min(soft, point.mass * (closing + step.parting_speed)));
    });
    solve_friction(slice, pair, total);
    scatter_motions(slice, pair, bodies.velocities);
}

CAROM_INLINE void update_gaps(const BulkBodies& bodies, const Slice& slice) {
    const MotionPair moved = gather_motions(slice, bodies.displacements);
    const Wide closed = dot(moved.linear(), slice.patch.normal);
    for (std::uint32_t i = 0; i < slice.batch.point_count; ++i) {
        PointConstraint& point = slice.points[i];
        point.gap = point.first_gap - closed - moved.angular(point.levers);
    }
}

CAROM_INLINE void relax_slice(const BulkBodies& bodies, const Slice& slice, const SubStep& step, Tally& tally) {
    update_gaps(bodies, slice);
    MotionPair pair = gather_motions(slice, bodies.velocities);
    const Wide total = solve_points(slice, pair, [&](const PointConstraint& point, Wide closing) {
        return point.mass * (closing - positive_part(point.gap) * step.per_second);
    });
    slice.add(tally.lasting_friction_loss, total > 0, solve_friction(slice, pair, total));
    scatter_motions(slice, pair, bodies.velocities);
}

}  // namespace carom::CAROM_WIDE
