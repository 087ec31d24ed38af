// What passes between a rig and its contacts. The rig has the true motions of its bodies. It writes them where the
// contacts' kernels will find them, and takes whatever those have changed as an impulse.
#pragma once

#include "solver/bulk/wide_bodies.hpp"
#include "solver/bulk/wide_rig_rows.hpp"

namespace carom::CAROM_WIDE {

// Calls visit(node, its slot in each lane).
template <class Visit>
CAROM_INLINE void for_touching_nodes(const Rig& rig, const Visit& visit) {
    for (std::uint32_t index = 0; index < rig.shape.nodes.count && rig.pack.touches; ++index) {
        if (rig.shape.nodes.items[index] != NodeSort::body) continue;
        std::uint32_t slots[real_lanes];
        for (std::uint32_t lane = 0; lane < real_lanes; ++lane) slots[lane] = rig.pack.rigs[lane].slots[index];
        visit(rig.nodes[index], slots);
    }
}

CAROM_INLINE BodyLanes& run_of(const BulkBodies& bodies, std::uint32_t slot) {
    return reinterpret_cast<BodyLanes*>(bodies.packs)[slot / lanes];
}

CAROM_INLINE void set_floats(WideVec& all, std::uint32_t slot, const Float3& one) {
    all.x[slot % lanes] = one.x;
    all.y[slot % lanes] = one.y;
    all.z[slot % lanes] = one.z;
}

CAROM_INLINE void set_doubles(RealVec& all, std::uint32_t lane, const Float3& one) {
    all.x[lane] = one.x;
    all.y[lane] = one.y;
    all.z[lane] = one.z;
}

CAROM_INLINE Float3 floats_of(const RealVec& all, std::uint32_t lane) {
    return {static_cast<float>(all.x[lane]), static_cast<float>(all.y[lane]), static_cast<float>(all.z[lane])};
}

// Kept out of line: GCC 12 can drop a vectorised trip from double to float and back.
[[gnu::noinline]] inline RealSextet read_motion(const BulkBodies& bodies, const NodeLanes& node,
                                                const std::uint32_t* slots) {
    RealSextet motion{};
    for (std::uint32_t lane = 0; lane < real_lanes; ++lane) {
        set_doubles(motion.linear, lane, bodies.velocities[slots[lane]].linear);
        set_doubles(motion.angular, lane, bodies.velocities[slots[lane]].angular);
    }
    return {motion.linear * (1 / node.now.linear_scale), motion.angular};
}

CAROM_INLINE RealTurn turn_so_far(const NodeLanes& node) { return inverse(node.first.turn) * node.now.pose.turn; }

CAROM_INLINE RealSextet in_first_axes(const NodeLanes& node) {
    return {node.now.motion.linear, rotate(turn_so_far(node), node.now.motion.angular)};
}

CAROM_INLINE void add_contact_impulse(NodeLanes& node, const RealSextet& impulse) {
    node.now.motion = node.now.motion + RealSextet{impulse.linear, rotate(inverse(turn_so_far(node)), impulse.angular)};
}

CAROM_INLINE void write_motion(const BulkBodies& bodies, NodeLanes& node, const std::uint32_t* slots,
                               Flags where = ~Flags{}) {
    const RealSextet motion = in_first_axes(node);
    const RealVec velocity = motion.linear * node.now.linear_scale;
    for (std::uint32_t lane = 0; lane < real_lanes; ++lane) {
        if (where[lane] == 0) continue;
        bodies.velocities[slots[lane]].linear = floats_of(velocity, lane);
        bodies.velocities[slots[lane]].angular = floats_of(motion.angular, lane);
    }
    const RealSextet read = read_motion(bodies, node, slots);
    node.written = {select(where, read.linear, node.written.linear), select(where, read.angular, node.written.angular)};
}

// Returns the impulse, in the contacts' axes.
CAROM_INLINE RealSextet take_contact_impulse(const BulkBodies& bodies, NodeLanes& node, const std::uint32_t* slots) {
    const RealSextet impulse = read_motion(bodies, node, slots) - node.written;
    add_contact_impulse(node, impulse);
    return impulse;
}

// The rig takes over gravity and the contacts' warm start.
CAROM_INLINE void take_over(const Rig& rig, const BulkBodies& bodies) {
    for_touching_nodes(rig, [&](NodeLanes& node, const std::uint32_t* slots) {
        node.first = node.now.pose;
        node.written = read_motion(bodies, node, slots);
        for (std::uint32_t lane = 0; lane < real_lanes; ++lane) {
            const WideMotion& warm_start = run_of(bodies, slots[lane]).warm_start;
            set_doubles(node.pushed.linear, lane, lane_of(warm_start.linear, slots[lane] % lanes));
            set_doubles(node.pushed.angular, lane, lane_of(warm_start.angular, slots[lane] % lanes));
        }
        node.pushed.linear = node.pushed.linear * (1 / node.now.linear_scale);
        for (std::uint32_t lane = 0; lane < real_lanes; ++lane) {
            bodies.velocities[slots[lane]].is_held = rig.shape.columns.count > 0 ? 1 : 0;
            BodyLanes& run = run_of(bodies, slots[lane]);
            WideVec* const parts[] = {&run.gain.linear, &run.gain.angular, &run.warm_start.linear,
                                      &run.warm_start.angular};
            for (WideVec* part : parts) set_floats(*part, slots[lane], {});
        }
    });
}

// advance() will add the sub-step's travel. What an impact has added to a body's displacement is taken back.
CAROM_INLINE void write_courses(const Rig& rig, const BulkBodies& bodies) {
    for_touching_nodes(rig, [&](NodeLanes& node, const std::uint32_t* slots) {
        write_motion(bodies, node, slots);
        const RealVec shift = node.now.pose.position - node.first.position;
        for (std::uint32_t lane = 0; lane < real_lanes; ++lane)
            bodies.displacements[slots[lane]].linear = floats_of(shift, lane);
    });
}

// Books the contacts' work, and leaves none for end_sub_step() to find.
CAROM_INLINE void write_ends(const Rig& rig, const BulkBodies& bodies) {
    for_touching_nodes(rig, [&](NodeLanes& node, const std::uint32_t* slots) {
        write_motion(bodies, node, slots);
        rig.whole->sums.contact_loss -= 0.5 * dot(node.pushed, node.written_at_start + node.written);
        for (std::uint32_t lane = 0; lane < real_lanes; ++lane) {
            WideMotion& free = run_of(bodies, slots[lane]).free;
            set_floats(free.linear, slots[lane], bodies.velocities[slots[lane]].linear);
            set_floats(free.angular, slots[lane], bodies.velocities[slots[lane]].angular);
        }
    });
}

}  // namespace carom::CAROM_WIDE
