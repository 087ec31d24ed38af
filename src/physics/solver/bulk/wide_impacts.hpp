// Impacts in bulk, whatever the law. At the start of a sub-step, each pair that would meet within it takes the law's
// impulse, one pair after another. A manifold's closing points count as one, at their mean weighted by closing speed.
// An impact's impulse is never part of the warm start, as it will not be needed again. One on a body with rigid joints
// is only listed here, for rig_impacts.hpp.
//
// A law's bulk form is a type with `static WideImpulse apply(const Slice&, const WideImpact&, MotionPair&)`, which
// changes the pair's velocities in the lanes that hit. See wide_newton.hpp.
#pragma once

#include "solver/bulk/wide_lasting.hpp"

namespace carom::CAROM_WIDE {

// How many sub-steps ahead an impact is seen. It is over one, so that rounding lets none slip through.
inline constexpr float impact_horizon = 1.01F;

// In m/s. Bodies that meet only by turning have no approach to divide the gap by.
inline constexpr float least_approach_speed = 1e-10F;

struct WideImpact {
    const InverseMasses& masses;
    const WideVec& arm;     // from a's centre
    const WideVec& offset;  // as in ManifoldRow
    Mask hits;
};

struct WideImpulse {
    WideVec impulse;  // on b
    Mask slid;
    Wide restitution_loss;
    Wide friction_loss;
};

// How much each point takes part in an impact, which is its closing speed or nothing. Returns their sum.
CAROM_INLINE Wide weigh_points(const Slice& slice, const MotionPair& pair, const SubStep& step, Wide* weights) {
    Wide total{};
    for (std::uint32_t i = 0; i < slice.batch.point_count; ++i) total += slice.points[i].impulse;
    const Wide under_load = select(slice.of(slice.batch.law->e) > 0, wide(step.rattling_speed), wide(huge));
    const Wide least = select(total > 0, under_load, wide(step.impact_speed));
    const Wide linear = dot(pair.linear(), slice.normal);
    const float horizon = impact_horizon * step.seconds;
    Wide sum{};
    for (std::uint32_t i = 0; i < slice.batch.point_count; ++i) {
        const PointConstraint& point = slice.points[i];
        const Wide closing = linear + pair.angular(point.jacobian);
        weights[i] = only_if((closing > least) & (point.gap < (closing + step.gravity_speed) * horizon), closing);
        sum += weights[i];
    }
    return sum;
}

CAROM_INLINE BulkImpact::Side struck_side(std::uint32_t slot, const MotionRow<Wide>& moved, const WideVec& arm,
                                          const MotionRow<Wide>& before, std::uint32_t lane) {
    return {slot, lane_of(moved.linear, lane), lane_of(arm, lane), lane_of(before.linear, lane),
            lane_of(before.angular, lane)};
}

// A dead impact would leave the bodies at rest a little apart. So whichever was heading for the other is moved on by
// the share 1 − e of the gap.
CAROM_INLINE void close_gap(const Slice& slice, const MotionPair& before, Mask hits, MotionPair& moved) {
    Wide gap = wide(huge);
    for (std::uint32_t i = 0; i < slice.batch.point_count; ++i) gap = min(gap, slice.points[i].gap);
    const WideVec& normal = slice.normal;
    const Wide speed_a = positive_part(dot(before.a.linear, normal));
    const Wide speed_b = positive_part(-dot(before.b.linear, normal));
    const Wide wanted = positive_part(gap) * (1 - slice.of(slice.batch.law->e));
    const Wide seconds = only_if(hits & (speed_a + speed_b > least_approach_speed), wanted / (speed_a + speed_b));
    moved.a.linear += normal * (speed_a * seconds);
    moved.b.linear -= normal * (speed_b * seconds);
    for (std::uint32_t i = 0; i < slice.batch.point_count; ++i) slice.points[i].gap -= (speed_a + speed_b) * seconds;
}

template <class Law>
[[gnu::noinline]] inline void strike(const BulkBodies& bodies, const Slice& slice, const SubStep& step, Mask candidates,
                                     Tally& tally) {
    // An impact earlier in this pass may have moved one of the bodies.
    Wide old_gaps[most_points];
    for (std::uint32_t i = 0; i < slice.batch.point_count; ++i) old_gaps[i] = slice.points[i].gap;
    MotionPair moved = gather_motions(slice, bodies.displacements);
    update_gaps(slice, moved);
    for (std::uint32_t i = 0; i < slice.batch.point_count; ++i)
        slice.points[i].gap = select(candidates, slice.points[i].gap, old_gaps[i]);

    MotionPair pair = gather_motions(slice, bodies.velocities);
    const MotionPair before = pair;
    Wide weights[most_points];
    const Wide sum = weigh_points(slice, pair, step, weights);
    const Mask is_held = (sum > 0) & (pair.a.is_held + pair.b.is_held > 0);
    const Mask hits = (sum > 0) & ~is_held;
    const Wide per_weight = inverse_or_zero(sum);
    WideContact contact;
    gather_contact(slice, contact);
    WideVec arm{};
    for (std::uint32_t i = 0; i < slice.batch.point_count; ++i) arm += contact.arms[i] * (weights[i] * per_weight);

    const InverseMasses masses = gather_inverse_masses(slice, bodies.colliders);
    const WideImpulse result = Law::apply(slice, {masses, arm, contact.head.offset, hits}, pair);
    slice.add(tally.restitution_loss, hits, result.restitution_loss);
    slice.add(tally.friction_loss, hits, result.friction_loss);
    if (tally.has_drives) {
        const WideVec torque = masses.at(arm, contact.head.offset, result.impulse).b;
        slice.add(tally.drive_work, hits & (pair.b.inverse_mass == 0),
                  -dot(result.impulse, pair.b.linear) - dot(torque, pair.b.angular));
    }
    scatter_motions(slice, pair, bodies.velocities);
    close_gap(slice, before, hits | is_held, moved);
    scatter_motions(slice, moved, bodies.displacements);

    const std::uint32_t struck = bits(hits & slice.in_use());
    tally.impact_count += __builtin_popcount(struck);
    const std::uint32_t held = bits(is_held & slice.in_use());
    for (std::uint32_t rest = tally.record == nullptr ? held : held | struck; rest != 0; rest &= rest - 1) {
        const std::uint32_t lane = __builtin_ctz(rest);
        (is_held[lane] != 0 ? tally.hold : tally.record)(
            is_held[lane] != 0 ? tally.held : tally.listener,
            {struck_side(slice.slot_a(lane), moved.a, arm, before.a, lane),
             struck_side(slice.slot_b(lane), moved.b, arm - contact.head.offset, before.b, lane),
             lane_of(slice.normal, lane), lane_of(result.impulse, lane), static_cast<float>(step.index) * step.seconds,
             slice.batch.against_static, result.slid[lane] != 0});
    }
}

template <class Law>
CAROM_INLINE void bounce_slice(const BulkBodies& bodies, const Slice& slice, const SubStep& step, Tally& tally) {
    Wide weights[most_points];
    const Mask candidates = weigh_points(slice, gather_motions(slice, bodies.velocities), step, weights) > 0;
    if (any(candidates)) strike<Law>(bodies, slice, step, candidates, tally);
}

}  // namespace carom::CAROM_WIDE
