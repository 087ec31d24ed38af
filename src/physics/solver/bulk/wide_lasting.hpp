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
// Friction is solved in two directions at once, and scaled back to the circle of radius μ Σλ. The rigid pass solves it
// again only where there is slip, or resistance to rolling.
#pragma once

#include "solver/bulk/wide_constraint.hpp"

namespace carom::CAROM_WIDE {

// Slices that are solved side by side. Each stage of one slice has to wait for the last, and the processor cannot look
// as far ahead as the next slice. So each stage is written for them all in turn.
template <int N>
struct SliceGroup {
    const Slice* slices;
    MotionPair pairs[N];
    Wide loads[N];  // the sum of the normal impulses

    CAROM_INLINE SliceGroup(const Slice* some, const BulkBodies& bodies) : slices(some) {
        each([&](int k, const Slice& slice, MotionPair& pair) {
            pair = gather_motions(slice, bodies.velocities);
            loads[k] = Wide{};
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
        closing[k] = dot(pair.linear(), slice.normal);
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
    group.each([&](int k, const Slice& slice, MotionPair& pair) { pair.apply_linear(slice.normal * added[k]); });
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

CAROM_INLINE Wide twist_for(const Slice& slice, Wide spin, Wide load) {
    const TwistConstraint& twist = *slice.twist;
    const Wide limit = slice.patch.mu * load * twist.radius;
    return clamp((twist.impulse + twist.mass * spin) * (1 - slice.patch.slip_kept), -limit, limit);
}

CAROM_INLINE void give_twist(TwistConstraint& twist, MotionPair& pair, Wide impulse) {
    pair.apply_angular(twist.jacobian, impulse - twist.impulse);
    twist.impulse = impulse;
}

template <int N>
CAROM_INLINE void solve_twist(SliceGroup<N>& group) {
    if (group.batch().point_count == 1) return;
    Wide impulse[N];
    group.each([&](int k, const Slice& slice, MotionPair& pair) {
        impulse[k] = twist_for(slice, pair.angular(slice.twist->jacobian), group.loads[k]);
    });
    group.each([&](int k, const Slice& slice, MotionPair& pair) { give_twist(*slice.twist, pair, impulse[k]); });
}

template <int N>
CAROM_INLINE void solve_rolling(SliceGroup<N>& group) {
    if (!group.batch().rolls) return;
    group.each([&](int k, const Slice& slice, MotionPair& pair) {
        PlaneConstraint& plane = slice.rolling->plane;
        solve_plane(plane, pair, {pair.angular(plane.first), pair.angular(plane.second)}, Wide{},
                    slice.rolling->arm * group.loads[k]);
    });
}

// A contact that holds is a spring across the normal too. Otherwise what each sub-step leaves unsolved would add up,
// and a pile would creep for ever.
template <int N>
CAROM_INLINE void solve_friction(SliceGroup<N>& group, float softness) {
    WideVec other[N];
    PlaneValues wanted[N];
    Wide share[N];
    group.each([&](int k, const Slice& slice, MotionPair& pair) {
        // Sliding drags the spring's anchor along.
        PatchConstraint& patch = slice.patch;
        const Wide held = only_if(~(patch.slip_kept > 0), within_limit(patch.spring.first, patch.spring.second,
                                                                       patch.mu * group.loads[k], pair.inverse_mass()));
        patch.spring = {patch.spring.first * held, patch.spring.second * held};
    });
    group.each([&](int k, const Slice& slice, MotionPair& pair) {
        // The share of the slip that is kept is the spring's share of the impulse.
        const PatchConstraint& patch = slice.patch;
        other[k] = cross(slice.normal, patch.tangent);
        const Wide kept = select(patch.slip_kept > 0, patch.slip_kept, wide(softness));
        const PlaneValues damped =
            wanted_impulse(patch.friction, slip_of(pair, patch.friction, patch.tangent, other[k]), kept);
        wanted[k] = {damped.first + patch.spring.first * kept, damped.second + patch.spring.second * kept};
    });
    group.each([&](int k, const Slice& slice, MotionPair& pair) {
        share[k] =
            within_limit(wanted[k].first, wanted[k].second, slice.patch.mu * group.loads[k], pair.inverse_mass());
    });
    group.each([&](int k, const Slice& slice, MotionPair& pair) {
        const PlaneValues more = give_share(slice.patch.friction, pair, wanted[k], share[k]);
        pair.apply_linear(slice.patch.tangent * more.first + other[k] * more.second);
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
    solve_friction(group, softness);
    group.scatter(bodies);
}

CAROM_INLINE void update_gaps(const Slice& slice, const MotionPair& moved) {
    const Wide closed = dot(moved.linear(), slice.normal);
    for (std::uint32_t i = 0; i < slice.batch.point_count; ++i) {
        PointConstraint& point = slice.points[i];
        point.gap = point.first_gap - closed - moved.angular(point.jacobian);
    }
}

// Returns the slip of this sub-step.
CAROM_INLINE PlaneValues update_spring(const Slice& slice, const MotionPair& moved, const SubStep& step) {
    PatchConstraint& patch = slice.patch;
    const PlaneConstraint& friction = patch.friction;
    const PlaneValues slid = slip_of(moved, friction, patch.tangent, cross(slice.normal, patch.tangent));
    const PlaneValues more{slid.first - patch.slid.first, slid.second - patch.slid.second};
    const PlaneValues pull = impulse_for(friction, more);
    const float stiffness = step.recovery * (1 - slice.softness(step)) / slice.softness(step);
    patch.slid = slid;
    patch.spring = {patch.spring.first + pull.first * stiffness, patch.spring.second + pull.second * stiffness};
    return {more.first * step.per_second, more.second * step.per_second};
}

// Where a contact slips or resists rolling, its friction must follow the load that the rigid pass has left.
CAROM_INLINE void relax_friction(const Slice& slice, MotionPair& pair, Wide load, Mask where) {
    if (!any(where)) return;
    PatchConstraint& patch = slice.patch;
    PlaneConstraint& friction = patch.friction;
    const WideVec other = cross(slice.normal, patch.tangent);
    const PlaneValues wanted = wanted_impulse(friction, slip_of(pair, friction, patch.tangent, other), patch.slip_kept);
    const Wide share = within_limit(wanted.first, wanted.second, patch.mu * load, pair.inverse_mass());
    const PlaneValues given{select(where, wanted.first * share, friction.impulse_first),
                            select(where, wanted.second * share, friction.impulse_second)};
    const PlaneValues more = give_share(friction, pair, given, wide(1));
    pair.apply_linear(patch.tangent * more.first + other * more.second);
}

CAROM_INLINE void relax_twist(const Slice& slice, MotionPair& pair, Wide load, float holding_speed) {
    TwistConstraint& twist = *slice.twist;
    const Wide spin = pair.angular(twist.jacobian);
    if (const Mask slips = abs(spin) * twist.radius > holding_speed; any(slips))
        give_twist(twist, pair, select(slips, twist_for(slice, spin, load), twist.impulse));
}

// The work of the impulses that resist twisting and rolling.
CAROM_INLINE Wide turning_work(const Slice& slice, const MotionPair& pair) {
    Wide work{};
    if (slice.batch.point_count > 1) work += slice.twist->impulse * pair.angular(slice.twist->jacobian);
    if (slice.batch.rolls) {
        const PlaneConstraint& plane = slice.rolling->plane;
        work += plane.impulse_first * pair.angular(plane.first) + plane.impulse_second * pair.angular(plane.second);
    }
    return work;
}

template <int N>
CAROM_INLINE void relax_slices(const BulkBodies& bodies, const Slice (&slices)[N], const SubStep& step, Tally& tally) {
    PlaneValues slips[N];
#pragma GCC unroll 2
    for (int k = 0; k < N; ++k) {
        const MotionPair moved = gather_motions(slices[k], bodies.displacements);
        update_gaps(slices[k], moved);
        slips[k] = update_spring(slices[k], moved, step);
    }
    const auto change = [&](const PointConstraint& point, Wide closing) {
        // A point that has yet to touch is left for the next sub-step, which may find an impact there.
        const Wide mass = only_if((point.gap <= 0) | (point.impulse > 0), point.mass);
        return mass * (closing - positive_part(point.gap) * step.per_second);
    };
    SliceGroup<N> group(slices, bodies);
    solve_points(group, change);
    solve_rolling(group);
#pragma GCC unroll 2
    for (int k = 0; k < N; ++k) {
        const Slice& slice = slices[k];
        const PlaneConstraint& friction = slice.patch.friction;
        const auto& [first, second] = slips[k];
        const Mask rubs = (group.loads[k] > 0) | (friction.impulse_first != 0) | (friction.impulse_second != 0);
        const Mask slides = max(abs(first), abs(second)) > step.holding_speed;
        const Mask rolls = slice.batch.rolls ? slice.rolling->arm > 0 : Mask{};
        if (slice.batch.point_count > 1) relax_twist(slice, group.pairs[k], group.loads[k], step.holding_speed);
        relax_friction(slice, group.pairs[k], group.loads[k], rubs & (slides | rolls));
        const Wide loss = friction.impulse_first * first + friction.impulse_second * second;
        slice.add(tally.lasting_friction_loss, group.loads[k] > 0, loss + turning_work(slice, group.pairs[k]));
    }
    group.scatter(bodies);
}

// A drive's work is that of the impulses that it gives, at its own velocity.
CAROM_INLINE void tally_drive_slice(const BulkBodies& bodies, const Slice& slice, Tally& tally) {
    MotionPair pair = gather_motions(slice, bodies.velocities);
    pair.a = {WideVec{}, Wide{}, WideVec{}, Wide{}};
    const PatchConstraint& patch = slice.patch;
    const PlaneConstraint& friction = patch.friction;
    const PlaneValues slip = slip_of(pair, friction, patch.tangent, cross(slice.normal, patch.tangent));
    Wide work = friction.impulse_first * slip.first + friction.impulse_second * slip.second;
    for (std::uint32_t i = 0; i < slice.batch.point_count; ++i)
        work += slice.points[i].impulse * (dot(pair.linear(), slice.normal) + pair.angular(slice.points[i].jacobian));
    slice.add(tally.lasting_drive_work, pair.b.inverse_mass == 0, work + turning_work(slice, pair));
}

}  // namespace carom::CAROM_WIDE
