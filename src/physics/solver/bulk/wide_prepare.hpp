// From manifolds and last step's forces to constraints, and back to forces.
//
// This is the warm start: a contact that bore the force F begins with the impulse F h, for a sub-step of length h.
// Forces are kept and not impulses, as h may change from step to step. Points are matched by distance, so they need no
// ids.
#pragma once

#include "solver/bulk/wide_constraint.hpp"

namespace carom::CAROM_WIDE {

// A contact whose normal has turned by more than about 45° is a new one, and starts cold.
inline constexpr float warm_start_cosine = 0.7F;

// A point that stands off by this share of the body's size has no part in placing the friction.
inline constexpr float patch_fading_gap = 0.01F;

// In placing the friction, load counts this many times more than nearness, and so decides once there is any.
inline constexpr float load_weight = 100;

// The gap of a point that a lane lacks: never closed, yet far from overflowing when divided by a sub-step.
inline constexpr float absent_gap = 1e15F;

// As a multiple of the count of sub-steps. Springs that were much firmer than their sub-steps allow would ring.
inline constexpr float most_firmness = 1.5F;

// Friction below this share of its limit grips. The rest allows for rounding.
inline constexpr float gripping_share = 0.999F;

// Each of last step's points hands its force to the nearest of this step's, so the load is kept as points come and go.
CAROM_INLINE void inherit_forces(const WideContact& contact, std::uint32_t count, const SolvedContact* const* previous,
                                 Wide* forces) {
    const auto hand_over = [&](const WideVec& arm, Wide force) {
        Wide distances[most_points];
        Wide least = wide(huge);
        for (std::uint32_t i = 0; i < count; ++i) {
            const WideVec apart = contact.arms[i] - arm;
            distances[i] = select(contact.has(i), dot(apart, apart), wide(2 * huge));
            least = min(distances[i], least);
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            const Wide taken = only_if(distances[i] <= least, force);
            forces[i] += taken;
            force -= taken;
        }
    };
    const auto hand_over_row = [&](std::uint32_t row) {
        const auto two = gather<PointRow>([&](std::uint32_t lane) { return &previous[lane]->points[row]; });
        hand_over(two.first_arm, two.first_value);
        hand_over(two.second_arm, two.second_value);
    };
    hand_over_row(0);
    hand_over_row(1);
}

struct Patch {
    WideVec centre;
    Wide radius;
};

// The centre of pressure. Until there is any, points count for less as they stand off.
CAROM_INLINE Patch patch_of(const WideContact& contact, std::uint32_t count, const Wide* forces, Wide total) {
    if (count == 1) return {contact.arms[0], Wide{}};
    Wide floor = contact.gaps[0];
    for (std::uint32_t i = 1; i < count; ++i) floor = min(floor, contact.gaps[i]);
    const Wide fading = 1 / (patch_fading_gap * contact.head.size + positive_part(-floor));
    const Wide per_force = inverse_or_zero(total);  // may be near the largest float
    Wide weights[most_points];
    Wide sum{};
    WideVec centre{};
    for (std::uint32_t i = 0; i < count; ++i) {
        weights[i] = only_if(contact.has(i), positive_part(1 - (contact.gaps[i] - floor) * fading)) +
                     forces[i] * per_force * load_weight;
        sum += weights[i];
        centre += contact.arms[i] * weights[i];
    }
    const Wide per_weight = 1 / sum;
    Patch patch{centre * per_weight, Wide{}};
    for (std::uint32_t i = 0; i < count; ++i)
        patch.radius += length(contact.arms[i] - patch.centre) * weights[i] * per_weight;
    return patch;
}

CAROM_INLINE void start_plane(PlaneConstraint& plane, Wide first, Wide second, MotionPair& sum) {
    plane.impulse_first = first;
    plane.impulse_second = second;
    sum.apply_angular(plane.first, first);
    sum.apply_angular(plane.second, second);
}

CAROM_INLINE Wide rolling_arm(const Slice& slice, const Collider* const* colliders) {
    const auto row_of = [&](std::uint32_t slot) { return &colliders[slot]->spin; };
    const Wide a = gather_a<SpinRow>(slice, row_of).rolling_arm;
    const Wide b = gather_b<SpinRow>(slice, row_of).rolling_arm;
    return select(a > 0, a, b) * slice.of(slice.batch.law->rolling);  // a is the smaller
}

CAROM_INLINE void prepare_slice(const BulkBodies& bodies, const Slice& slice, const SolvedContact* const* previous,
                                const SubStep& step) {
    const std::uint32_t count = slice.batch.point_count;
    WideContact contact;
    gather_contact(slice, contact);
    const InverseMasses masses = gather_inverse_masses(slice, bodies.colliders);
    const WideVec& normal = contact.head.normal;
    const auto old_head = gather<SolvedRow>([&](std::uint32_t lane) { return &previous[lane]->head; });
    const auto old = gather<FrictionRow>([&](std::uint32_t lane) { return &previous[lane]->friction; });
    const Wide kept = only_if(dot(old_head.normal, normal) > warm_start_cosine, wide(step.seconds));

    // An overlap from a time of fewer sub-steps counts for less, and one from more for more, so that its force does not
    // jump.
    const Wide full = wide(static_cast<float>(step.count));
    const Wide nearer = clamp(full, old_head.firmness * (1 / step.stiffening), old_head.firmness * step.stiffening);
    const Wide firmness = select(old_head.firmness > 0, min(nearer, full * most_firmness), full);
    const Wide eased = firmness * firmness / (full * full);

    Wide forces[most_points] = {count > 1 ? Wide{} : old.load};
    if (count > 1) inherit_forces(contact, count, previous, forces);
    MotionPair sum = gather_motions(slice, bodies.displacements);
    for (std::uint32_t i = 0; i < count; ++i) {
        const AngularJacobian jacobian = masses.at(contact.arms[i], contact.head.offset, normal);
        const Wide mass = only_if(contact.has(i), 1 / (masses.inverse_mass + response(jacobian, jacobian)));
        const Wide gap = select(contact.has(i), select(contact.gaps[i] < 0, contact.gaps[i] * eased, contact.gaps[i]),
                                wide(absent_gap));
        slice.points[i] = {jacobian, mass, gap, gap, forces[i] * kept};
        sum.apply_angular(jacobian, forces[i] * kept);
    }

    const Patch patch = patch_of(contact, count, forces, old.load);
    const WideVec tangent = any_perpendicular(normal);
    const WideVec other = cross(normal, tangent);
    const BatchLaw& law = *slice.batch.law;
    const PlaneValues spring{dot(old_head.spring, tangent) * kept, dot(old_head.spring, other) * kept};
    slice.normal = normal;
    slice.patch = {tangent,
                   plane_constraint(masses.at(patch.centre, contact.head.offset, tangent),
                                    masses.at(patch.centre, contact.head.offset, other), masses.inverse_mass),
                   select(old_head.holds > 0, slice.of(law.mu_static), slice.of(law.mu)),
                   slice.of(law.slip_kept),
                   {Wide{}, Wide{}},
                   spring,
                   firmness};
    PlaneConstraint& friction = slice.patch.friction;
    if (const Mask may_hold = (old.load == 0) & (slice.of(law.mu_static) > slice.patch.mu); any(may_hold)) {
        const PlaneValues slip = slip_of(gather_motions(slice, bodies.velocities), friction, tangent, other);
        const Mask is_still = max(abs(slip.first), abs(slip.second)) < step.holding_speed;
        slice.patch.mu = select(may_hold & is_still, slice.of(law.mu_static), slice.patch.mu);
    }
    start_plane(friction, dot(old.force, tangent) * kept, dot(old.force, other) * kept, sum);
    sum.apply_linear(normal * (old.load * kept) + tangent * friction.impulse_first + other * friction.impulse_second);

    if (count > 1) {
        const AngularJacobian jacobian = masses.about(normal);
        *slice.twist = {jacobian, inverse_or_zero(response(jacobian, jacobian)), patch.radius, old.twist * kept};
        sum.apply_angular(jacobian, old.twist * kept);
    }
    if (slice.batch.rolls) {
        *slice.rolling = {plane_constraint(masses.about(tangent), masses.about(other), Wide{}),
                          rolling_arm(slice, bodies.colliders)};
        start_plane(slice.rolling->plane, dot(old.rolling_torque, tangent) * kept,
                    dot(old.rolling_torque, other) * kept, sum);
    }
    scatter_motions(slice, sum, bodies.displacements);
}

CAROM_INLINE void save_slice(const BulkBodies& bodies, const Slice& slice, const SubStep& step, SolvedContact* out,
                             SavedBatch& saved) {
    const std::uint32_t count = slice.batch.point_count;
    WideContact contact;
    gather_contact(slice, contact);
    Wide forces[most_points] = {};
    Wide total{};
    Wide strongest{};
    Wide lowest = wide(huge);
    for (std::uint32_t i = 0; i < most_points; ++i) {
        if (i >= count) {
            contact.arms[i] = WideVec{};
            continue;
        }
        forces[i] = slice.points[i].impulse * step.per_second;
        total += forces[i];
        strongest = max(strongest, forces[i]);
        lowest = min(lowest, slice.points[i].gap + (contact.gaps[i] - slice.points[i].first_gap));
    }
    store(saved.overlap.lane + slice.first_lane, -lowest / contact.head.size);
    for (std::uint32_t i = 0; i < most_points; i += 2) {
        scatter<PointRow>({contact.arms[i], forces[i], contact.arms[i + 1], forces[i + 1]},
                          [&](std::uint32_t lane) { return &out[lane].points[i / 2]; });
    }

    const PatchConstraint& patch = slice.patch;
    const WideVec other = cross(slice.normal, patch.tangent);
    const auto in_world = [&](const PlaneConstraint& plane) {
        return (patch.tangent * plane.impulse_first + other * plane.impulse_second) * step.per_second;
    };
    const WideVec force = in_world(patch.friction);
    const Wide twist = count > 1 ? slice.twist->impulse * step.per_second : Wide{};
    const Mask is_finite = (total + force.x + twist) * 0 == 0;
    store(saved.strength.lane + slice.first_lane, only_if(is_finite, strongest));
    store(saved.firmness.lane + slice.first_lane, patch.firmness);
    scatter<FrictionRow>({force, twist, slice.batch.rolls ? in_world(slice.rolling->plane) : WideVec{}, total},
                         [&](std::uint32_t lane) { return &out[lane].friction; });

    const MotionPair pair = gather_motions(slice, bodies.velocities);
    const auto in_plane = [&](const PlaneValues& values) {
        return patch.tangent * values.first + other * values.second;
    };
    const WideVec slip = in_plane(slip_of(pair, patch.friction, patch.tangent, other));
    const Mask grips = length(force * pair.inverse_mass()) < gripping_share * patch.mu * (total * pair.inverse_mass());
    const Mask holds = (grips & (patch.slip_kept == 0)) | (dot(slip, slip) < step.holding_speed * step.holding_speed);
    scatter<SolvedRow>(
        {slice.normal, only_if(holds, wide(1)), in_plane(patch.spring) * step.per_second, patch.firmness},
        [&](std::uint32_t lane) { return &out[lane].head; });
    scatter<SlipRow>({slip, patch.mu, WideVec{}, only_if(grips, wide(1))},
                     [&](std::uint32_t lane) { return &out[lane].shown; });
}

}  // namespace carom::CAROM_WIDE
