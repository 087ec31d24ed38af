// What happens to each body in bulk between the passes over its contacts.
//
// Sub-steps use the semi-implicit Euler method: first v += a h, and then x += v h. Turning is summed as a vector over
// the sub-steps and applied once, at the end of the step, when the gyroscopic change of spin is made too.
#pragma once

#include "solver/bulk/wide_constraint.hpp"

namespace carom::CAROM_WIDE {

struct WideMotion {
    WideVec linear;
    WideVec angular;
};

struct BodyLanes {
    WideMotion gain;        // from gravity and the hand, in a sub-step
    WideMotion free;        // the velocity with which this sub-step would end without contacts
    WideMotion warm_start;  // what the contacts added in the last sub-step, and so will add at first in the next
    Wide mass;
    Wide corner_speed;  // of the surface, for each unit of √I ω
};

static_assert(sizeof(BodyLanes) * pack_size == sizeof(BodyPack) * lanes);

CAROM_INLINE MotionRow<Wide> load_motions(const BulkMotion* first) {
    return gather<MotionRow>([&](std::uint32_t lane) { return first + lane; });
}

CAROM_INLINE void store_motions(const MotionRow<Wide>& row, BulkMotion* first) {
    scatter<MotionRow>(row, [&](std::uint32_t lane) { return first + lane; });
}

// Calls visit(first slot, lanes).
template <class Visit>
CAROM_INLINE void for_each_run(const BulkBodies& bodies, IndexRange packs, const Visit& visit) {
    auto* runs = reinterpret_cast<BodyLanes*>(bodies.packs);
    for (std::uint32_t slot = packs.first * pack_size; slot < packs.end * pack_size; slot += lanes)
        visit(slot, runs[slot / lanes]);
}

CAROM_INLINE Wide surface_speed(const MotionRow<Wide>& motion, const BodyLanes& run) {
    return length(motion.linear) + length(motion.angular * run.corner_speed);
}

CAROM_INLINE float greatest(Wide x) {
    float most = 0;
    for (std::uint32_t lane = 0; lane < lanes; ++lane) most = x[lane] > most ? x[lane] : most;
    return most;
}

CAROM_INLINE WideVec inverse_or_zero(const WideVec& v) {
    return {inverse_or_zero(v.x), inverse_or_zero(v.y), inverse_or_zero(v.z)};
}

[[gnu::flatten]] inline float load_bodies(const BulkBodies& bodies, IndexRange packs, const SubStep& step,
                                          const BulkPush& push) {
    Wide fastest{};
    for_each_run(bodies, packs, [&](std::uint32_t slot, BodyLanes& run) {
        const Collider* const* some = bodies.colliders + slot;
        const auto extent = gather<ExtentRow>([&](std::uint32_t lane) { return &some[lane]->extent; });
        const auto turn = gather<TurnRow>([&](std::uint32_t lane) { return &some[lane]->turn; });
        const auto spin = gather<SpinRow>([&](std::uint32_t lane) { return &some[lane]->spin; });
        const Mask moves = extent.inner_radius > 0;
        const Mask held = lane_numbers() == static_cast<std::int32_t>(push.slot - slot);

        const WideAxes axes = axes_of(turn.w, turn.axis);
        const WideVec angular = to_own(axes, spin.angular_velocity) * inverse_or_zero(turn.inverse_root_inertia);
        const MotionRow<Wide> motion{extent.velocity, turn.inverse_mass, angular, Wide{}};
        store_motions(motion, bodies.velocities + slot);
        store_motions({WideVec{}, turn.inverse_mass, WideVec{}, Wide{}}, bodies.displacements + slot);
        const WideVec falling = wide(step.gravity) + only_if(held, wide(push.acceleration));
        run.gain = {select(moves, falling, spin.acceleration) * step.seconds,
                    only_if(held, to_own(axes, wide(push.torque)) * turn.inverse_root_inertia * step.seconds)};
        run.mass = inverse_or_zero(turn.inverse_mass);
        run.corner_speed = extent.corner_radius * max(turn.inverse_root_inertia.x,
                                                      max(turn.inverse_root_inertia.y, turn.inverse_root_inertia.z));
        fastest = max(surface_speed(motion, run), fastest);
    });
    return greatest(fastest);
}

[[gnu::flatten]] inline void take_warm_start(const BulkBodies& bodies, IndexRange packs) {
    for_each_run(bodies, packs, [&](std::uint32_t slot, BodyLanes& run) {
        const MotionRow<Wide> sum = load_motions(bodies.displacements + slot);
        run.warm_start = {sum.linear, sum.angular};
        for (std::uint32_t lane = 0; lane < lanes; ++lane) bodies.displacements[slot + lane] = {};
    });
}

// Jacobians do not change within a step, so applying every contact's last impulse again is one addition for each
// body.
[[gnu::flatten]] inline void accelerate(const BulkBodies& bodies, IndexRange packs) {
    for_each_run(bodies, packs, [&](std::uint32_t slot, BodyLanes& run) {
        MotionRow<Wide> motion = load_motions(bodies.velocities + slot);
        run.free = {motion.linear + run.gain.linear, motion.angular + run.gain.angular};
        motion.linear = run.free.linear + run.warm_start.linear;
        motion.angular = run.free.angular + run.warm_start.angular;
        store_motions(motion, bodies.velocities + slot);
    });
}

[[gnu::flatten]] inline void advance(const BulkBodies& bodies, IndexRange packs, const SubStep& step) {
    for_each_run(bodies, packs, [&](std::uint32_t slot, BodyLanes& run) {
        const MotionRow<Wide> motion = load_motions(bodies.velocities + slot);
        MotionRow<Wide> moved = load_motions(bodies.displacements + slot);

        // A body that nothing touches keeps to its parabola.
        const WideVec pushed = motion.linear - run.free.linear;
        moved.linear += (motion.linear - only_if(dot(pushed, pushed) == 0, run.gain.linear * 0.5F)) * step.seconds;
        moved.angular += motion.angular * step.seconds;
        store_motions(moved, bodies.displacements + slot);
    });
}

[[gnu::flatten]] inline float end_sub_step(const BulkBodies& bodies, IndexRange packs, Tally& tally) {
    Wide fastest{};
    for_each_run(bodies, packs, [&](std::uint32_t slot, BodyLanes& run) {
        const MotionRow<Wide> motion = load_motions(bodies.velocities + slot);
        run.warm_start = {motion.linear - run.free.linear, motion.angular - run.free.angular};

        // The work of the contacts' impulses, at the mean of the velocities before and after.
        const Wide work = run.mass * dot(run.warm_start.linear, motion.linear + run.free.linear - run.gain.linear) +
                          dot(run.warm_start.angular, motion.angular + run.free.angular - run.gain.angular);
        float* sums = tally.contact_loss.lane + slot % pack_size;
        store(sums, load(sums) - 0.5F * work);
        fastest = max(surface_speed(motion, run), fastest);
    });
    return greatest(fastest);
}

// Keeps the series below from overflowing. By 10 rad it has long since levelled off.
inline constexpr float most_angle_squared = 100;

struct WideTurn {
    Wide w;
    WideVec axis;
};

// The turn by the angle θ is the quaternion (1, tan(θ/2) axis), normalised, and tan(θ/2) / θ = 1/2 + θ²/24 + θ⁴/240 +
// 17 θ⁶/40320 + …. This needs no sine. It never reaches half a turn, so a very fast spin turns too little.
CAROM_INLINE WideTurn turn_by(const WideVec& rotation) {
    const Wide squared = min(dot(rotation, rotation), wide(most_angle_squared));
    const WideVec axis = rotation * (0.5F + squared * (1.0F / 24 + squared * (1.0F / 240 + squared * (17.0F / 40320))));
    const Wide scale = 1 / sqrt(1 + dot(axis, axis));
    return {scale, axis * scale};
}

// Angular momentum stays fixed in the world while the body turns under it. The energy is kept exactly.
CAROM_INLINE WideVec tumbled(const WideVec& spin, const WideVec& inverse_root_inertia, const WideTurn& turn) {
    const WideVec momentum = spin * inverse_or_zero(inverse_root_inertia) *
                             (inverse_root_inertia.x + inverse_root_inertia.y + inverse_root_inertia.z);
    const WideVec after = rotate(turn.w, -turn.axis, momentum) * inverse_root_inertia *
                          inverse_or_zero(inverse_root_inertia.x + inverse_root_inertia.y + inverse_root_inertia.z);
    const WideVec omega = after * inverse_root_inertia;
    return only_if(dot(after, after) > tiny, omega * sqrt(dot(spin, spin) / dot(after, after)));
}

[[gnu::flatten]] inline void finish_bodies(const BulkBodies& bodies, std::uint32_t pack, float seconds, BodyEnd* out) {
    for_each_run(bodies, {pack, pack + 1}, [&](std::uint32_t slot, BodyLanes&) {
        const MotionRow<Wide> motion = load_motions(bodies.velocities + slot);
        const MotionRow<Wide> moved = load_motions(bodies.displacements + slot);
        const auto start = gather<TurnRow>([&](std::uint32_t lane) { return &bodies.colliders[slot + lane]->turn; });
        const WideVec rotation = moved.angular * start.inverse_root_inertia;
        const WideVec wobble = tumbled(motion.angular, start.inverse_root_inertia, turn_by(rotation)) -
                               motion.angular * start.inverse_root_inertia;
        const WideTurn turn = turn_by(rotation + wobble * (seconds / 2));
        const WideVec own = tumbled(motion.angular, start.inverse_root_inertia, turn);
        const WideVec angular_velocity = rotate(start.w, start.axis, rotate(turn.w, turn.axis, own));

        // Adding zero makes a negative zero positive. Its sign may depend on which lanes shared a vector.
        const WideVec zero{};
        const WideVec all = motion.linear + angular_velocity + moved.linear + turn.axis;
        BodyEnd* some = out + slot % pack_size;
        scatter<EndVelocityRow>({motion.linear + zero, dot(all, zero), angular_velocity + zero, Wide{}},
                                [&](std::uint32_t lane) { return &some[lane].velocity; });
        scatter<EndMoveRow>({moved.linear + zero, turn.w, turn.axis + zero, Wide{}},
                            [&](std::uint32_t lane) { return &some[lane].move; });
    });
}

}  // namespace carom::CAROM_WIDE
