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

// Slices that are solved side by side. Each stage of one slice has to wait for the last, and the processor cannot look
// as far ahead as the next slice. So each stage is written for them all in turn.
template <int N>
struct SliceGroup {
    const Slice* slices;
    MotionPair pairs[N];
    Wide loads[N];   // the sum of the normal impulses
    Wide losses[N];  // the energy that friction takes in this sub-step

    CAROM_INLINE SliceGroup(const Slice* some, const BulkBodies& bodies) : slices(some) {
        each([&](int k, const Slice& slice, MotionPair& pair) {
            pair = gather_motions(slice, bodies.velocities);
            loads[k] = losses[k] = Wide{};
        });
    }

    CAROM_INLINE void scatter(const BulkBodies& bodies) {
        each([&](int, const Slice& slice, MotionPair& pair) { scatter_motions(slice, pair, bodies.velocities); });
    }

    CAROM_INLINE const Batch& batch() const { return slices[0].batch; }

    // Calls stage(index, slice, pair).
    template <class Stage>
    CAROM_INLINE void each(const Stage& stage) {
#pragma GCC unroll 2
        for (int k = 0; k < N; ++k) stage(k, slices[k], pairs[k]);
    }
};

// Solves each point in turn, with `change(point, closing)` for the impulse that it wants added.
template <int N, class Change>
CAROM_INLINE void solve_points(SliceGroup<N>& group, const Change& change) {
    Wide closing[N];
    Wide added[N];
    group.each([&](int k, const Slice& slice, MotionPair& pair) {
        closing[k] = dot(pair.linear(), slice.patch.normal);
        added[k] = Wide{};
    });
    for (std::uint32_t i = 0; i < group.batch().point_count; ++i) {
        Wide more[N];
        group.each([&](int k, const Slice& slice, MotionPair& pair) {
            const PointConstraint& point = slice.points[i];
            more[k] = max(change(point, closing[k] + pair.angular(point.jacobian)), -point.impulse);
        });
        group.each([&](int k, const Slice& slice, MotionPair& pair) {
            PointConstraint& point = slice.points[i];
            pair.apply_angular(point.jacobian, more[k]);
            closing[k] -= more[k] * pair.inverse_mass();
            point.impulse += more[k];
            added[k] += more[k];
            group.loads[k] += point.impulse;
        });
    }
    group.each([&](int k, const Slice& slice, MotionPair& pair) { pair.apply_linear(slice.patch.normal * added[k]); });
}

struct PlaneResult {
    PlaneValues added;
    Mask slides;
};

CAROM_INLINE PlaneValues impulse_for(const PlaneConstraint& plane, const PlaneValues& speed) {
    return {plane.mass_first * speed.first + plane.mass_mixed * speed.second,
            plane.mass_mixed * speed.first + plane.mass_second * speed.second};
}

// The whole impulse that would leave the share `kept` of the two speeds.
CAROM_INLINE PlaneValues wanted_impulse(const PlaneConstraint& plane, const PlaneValues& speed, Wide kept) {
    const PlaneValues to_stop = impulse_for(plane, speed);
    return {(plane.impulse_first + to_stop.first) * (1 - kept), (plane.impulse_second + to_stop.second) * (1 - kept)};
}

// Makes the plane's impulse this share of the one wanted, and returns what that adds.
CAROM_INLINE PlaneValues give_share(PlaneConstraint& plane, MotionPair& pair, const PlaneValues& wanted, Wide share) {
    const PlaneValues given{wanted.first * share, wanted.second * share};
    const PlaneValues more{given.first - plane.impulse_first, given.second - plane.impulse_second};
    plane.impulse_first = given.first;
    plane.impulse_second = given.second;
    pair.apply_angular(plane.first, more.first);
    pair.apply_angular(plane.second, more.second);
    return more;
}

// Aims to leave the share `kept` of the two speeds, within a round limit.
CAROM_INLINE PlaneResult solve_plane(PlaneConstraint& plane, MotionPair& pair, const PlaneValues& speed, Wide kept,
                                     Wide limit) {
    const PlaneValues wanted = wanted_impulse(plane, speed, kept);
    const Wide share = within_limit(wanted.first, wanted.second, limit, pair.inverse_mass());
    return {give_share(plane, pair, wanted, share), share < 1};
}

template <int N>
CAROM_INLINE void solve_twist(SliceGroup<N>& group) {
    if (group.batch().point_count == 1) return;
    Wide impulse[N];
    group.each([&](int k, const Slice& slice, MotionPair& pair) {
        const TwistConstraint& twist = *slice.twist;
        const Wide limit = slice.patch.mu * group.loads[k] * twist.radius;
        const Wide wanted = (twist.impulse + twist.mass * pair.angular(twist.jacobian)) * (1 - slice.patch.slip_kept);
        impulse[k] = clamp(wanted, -limit, limit);
    });
    group.each([&](int k, const Slice& slice, MotionPair& pair) {
        TwistConstraint& twist = *slice.twist;
        pair.apply_angular(twist.jacobian, impulse[k] - twist.impulse);
        twist.impulse = impulse[k];
        group.losses[k] += impulse[k] * pair.angular(twist.jacobian);
    });
}

template <int N>
CAROM_INLINE void solve_rolling(SliceGroup<N>& group) {
    if (!group.batch().rolls) return;
    group.each([&](int k, const Slice& slice, MotionPair& pair) {
        PlaneConstraint& plane = slice.rolling->plane;
        solve_plane(plane, pair, {pair.angular(plane.first), pair.angular(plane.second)}, Wide{},
                    slice.rolling->arm * group.loads[k]);
        group.losses[k] +=
            plane.impulse_first * pair.angular(plane.first) + plane.impulse_second * pair.angular(plane.second);
    });
}

// `aim(index, patch, slip)` gives the impulse wanted across the normal.
template <int N, class Aim>
CAROM_INLINE void solve_friction(SliceGroup<N>& group, const Aim& aim) {
    WideVec other[N];
    PlaneValues wanted[N];
    Wide share[N];
    group.each([&](int k, const Slice& slice, MotionPair& pair) {
        PatchConstraint& patch = slice.patch;
        other[k] = cross(patch.normal, patch.tangent);
        wanted[k] = aim(k, patch, slip_of(pair, patch.friction, patch.tangent, other[k]));
    });
    group.each([&](int k, const Slice& slice, MotionPair& pair) {
        share[k] =
            within_limit(wanted[k].first, wanted[k].second, slice.patch.mu * group.loads[k], pair.inverse_mass());
    });
    group.each([&](int k, const Slice& slice, MotionPair& pair) {
        PlaneConstraint& friction = slice.patch.friction;
        const PlaneValues more = give_share(friction, pair, wanted[k], share[k]);
        pair.apply_linear(slice.patch.tangent * more.first + other[k] * more.second);
        const PlaneValues slip = slip_of(pair, friction, slice.patch.tangent, other[k]);
        group.losses[k] += friction.impulse_first * slip.first + friction.impulse_second * slip.second;
    });
}

// A contact that holds is a spring across the normal too. Otherwise what each sub-step leaves unsolved would add up,
// and a pile would creep for ever.
template <int N>
CAROM_INLINE void solve_soft_friction(SliceGroup<N>& group, float softness) {
    Wide held[N];
    group.each([&](int k, const Slice& slice, MotionPair& pair) {
        const PatchConstraint& patch = slice.patch;
        held[k] = only_if(~(patch.slip_kept > 0), within_limit(patch.spring.first, patch.spring.second,
                                                               patch.mu * group.loads[k], pair.inverse_mass()));
    });
    solve_friction(group, [&](int k, PatchConstraint& patch, const PlaneValues& slip) {
        // Sliding drags the spring's anchor along.
        const PlaneValues spring{patch.spring.first * held[k], patch.spring.second * held[k]};
        patch.first_spring.first += spring.first - patch.spring.first;
        patch.first_spring.second += spring.second - patch.spring.second;

        // The share of the slip that is kept is the spring's share of the impulse.
        const Wide kept = select(patch.slip_kept > 0, patch.slip_kept, wide(softness));
        const PlaneValues wanted = wanted_impulse(patch.friction, slip, kept);
        return PlaneValues{wanted.first + spring.first * kept, wanted.second + spring.second * kept};
    });
}

template <int N>
CAROM_INLINE void push_slices(const BulkBodies& bodies, const Slice (&slices)[N], const SubStep& step) {
    const float softness = slices[0].softness(step);
    const auto change = [&](const PointConstraint& point, Wide closing) {
        // The speed has to wait for the point before, so as much as can be is worked out without it.
        const Mask apart = point.gap > 0;
        const Wide mass = select(apart, point.mass, point.mass * (1 - softness));
        const Wide bias = mass * point.gap * select(apart, wide(step.per_second), wide(step.recovery)) +
                          only_if(~apart, point.impulse * softness);
        return min(mass * closing - bias, point.mass * (closing + step.parting_speed));
    };
    SliceGroup<N> group(slices, bodies);
    solve_points(group, change);
    solve_twist(group);
    solve_rolling(group);
    solve_soft_friction(group, softness);
    group.scatter(bodies);
}

CAROM_INLINE void update_gaps(const Slice& slice, const MotionPair& moved) {
    const Wide closed = dot(moved.linear(), slice.patch.normal);
    for (std::uint32_t i = 0; i < slice.batch.point_count; ++i) {
        PointConstraint& point = slice.points[i];
        point.gap = point.first_gap - closed - moved.angular(point.jacobian);
    }
}

CAROM_INLINE void update_spring(const Slice& slice, const MotionPair& moved, const SubStep& step) {
    PatchConstraint& patch = slice.patch;
    const PlaneValues slid = slip_of(moved, patch.friction, patch.tangent, cross(patch.normal, patch.tangent));
    const PlaneValues pull = impulse_for(patch.friction, slid);
    const float stiffness = step.recovery * (1 - slice.softness(step)) / slice.softness(step);
    patch.spring = {patch.first_spring.first + pull.first * stiffness,
                    patch.first_spring.second + pull.second * stiffness};
}

template <int N>
CAROM_INLINE void relax_slices(const BulkBodies& bodies, const Slice (&slices)[N], const SubStep& step, Tally& tally) {
#pragma GCC unroll 2
    for (const Slice& slice : slices) {
        const MotionPair moved = gather_motions(slice, bodies.displacements);
        update_gaps(slice, moved);
        update_spring(slice, moved, step);
    }
    const auto change = [&](const PointConstraint& point, Wide closing) {
        // A point that has yet to touch is left for the next sub-step, which may find an impact there.
        const Wide mass = only_if((point.gap <= 0) | (point.impulse > 0), point.mass);
        return mass * (closing - positive_part(point.gap) * step.per_second);
    };
    SliceGroup<N> group(slices, bodies);
    solve_points(group, change);
    solve_twist(group);
    solve_rolling(group);
    solve_friction(group, [](int, const PatchConstraint& patch, const PlaneValues& slip) {
        return wanted_impulse(patch.friction, slip, patch.slip_kept);
    });
    group.each([&](int k, const Slice& slice, MotionPair&) {
        slice.add(tally.lasting_friction_loss, group.loads[k] > 0, group.losses[k]);
    });
    group.scatter(bodies);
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
