// How a pack of rigs lies in memory, and its rows as its bodies stand.
//
// A row's closing speed is the sum over its two nodes of side·motion, and its impulse λ takes λ side from each motion.
#pragma once

#include "solver/bulk/wide_doubles.hpp"

namespace carom::CAROM_WIDE {

// A taut joint rocks its bodies at a frequency ω, and sub-steps of length h are stable only while (ω h)² < 4. Past this
// value a body is given more inertia (S. Andrews et al., "Geometric Stiffness for Real-time Constrained Multibody
// Dynamics", 2017), but no more than the second constant allows.
inline constexpr double most_rocking = 2;
inline constexpr double least_give = 1e-4;

struct NodeLanes {
    RigNode<Real> now;
    RealVec root_inertia;
    RigPose<Real> ahead;
    Real linear_give;  // the share of an impulse that it yields to; 1 unless it has been given more inertia
    Real angular_give;
    RealSextet start;   // its motion before this sub-step's forces
    RealSextet kick;    // of gravity, forces and springs, in a whole sub-step
    RealSextet change;  // the kick, and the joints' warm start

    // For contacts, which keep to the axes that the body had when the step began.
    RigPose<Real> first;
    RealSextet written;  // what they were last told
    RealSextet written_at_start;
    RealSextet pushed;  // by them, in this sub-step or else the last

    CAROM_INLINE RealSextet yielded(const RealSextet& impulse) const {
        return {impulse.linear * linear_give, impulse.angular * angular_give};
    }

    // Of a direction and a torque, the one in world axes and the other in its own.
    CAROM_INLINE RealSextet side(const RealVec& direction, const RealVec& torque) const {
        return {direction * now.linear_scale, torque * now.angular_scale};
    }
};

struct RowLanes {
    RealSextet sides[2];
    Real gap;
    Real gap_ahead;
    Real load;     // the whole impulse of the last sub-step
    Real impulse;  // so far in this one
    Real noted;    // the part of that which has been counted
    Real target;   // closing speed
    Real first_closing;
    Real damped;  // the part of a spring's impulse that is damping
    Flags may_hold;
    Flags holds;
};

struct JointLanes {
    RigJoint<Real> given;
    RigJointResult<Real> result;
    Flags acts;
    Flags begins;   // in this sub-step
    Flags strikes;  // it makes an impact of its own
};

struct ForceLanes {
    RigForce<Real> given;
    Real first_work;  // in a sub-step, at the power with which it began
};

struct ColumnLanes {
    Real response;
    Real pivot;     // its inverse once it is factored, and zero for a row that takes no part
    Real softness;  // the closing speed that it allows for each unit of impulse
    Real value;
};

struct PackLanes {
    RigSums<Real> sums;
    Real first_share;  // of the sub-step's forces that comes before the bodies move
    Real firm_pivot;
    Flags was_checked;
};

struct Rig {
    const RigPack& pack;
    const RigShape& shape;
    PackLanes* whole;
    NodeLanes* nodes;
    JointLanes* joints;
    RowLanes* rows;
    ForceLanes* forces;
    ColumnLanes* columns;
    Real* entries;

    CAROM_INLINE explicit Rig(const RigPack& of)
        : pack(of),
          shape(*of.shape),
          whole(reinterpret_cast<PackLanes*>(of.memory)),
          nodes(reinterpret_cast<NodeLanes*>(whole + 1)),
          joints(reinterpret_cast<JointLanes*>(nodes + shape.nodes.count)),
          rows(reinterpret_cast<RowLanes*>(joints + shape.joints.count)),
          forces(reinterpret_cast<ForceLanes*>(rows + shape.rows.count)),
          columns(reinterpret_cast<ColumnLanes*>(forces + shape.forces.count)),
          entries(reinterpret_cast<Real*>(columns + shape.columns.count)) {}

    CAROM_INLINE bool yields(std::uint32_t node) const { return shape.nodes.items[node] != NodeSort::fixed; }

    CAROM_INLINE Real closing(std::uint32_t row) const {
        const std::uint32_t* ends = shape.rows.items[row].nodes;
        return dot(rows[row].sides[0], nodes[ends[0]].now.motion) + dot(rows[row].sides[1], nodes[ends[1]].now.motion);
    }

    CAROM_INLINE void apply(std::uint32_t row, Real impulse) const {
        for (std::uint32_t side = 0; side < 2; ++side) {
            const std::uint32_t index = shape.rows.items[row].nodes[side];
            if (!yields(index)) continue;
            NodeLanes& node = nodes[index];
            RealSextet& motion = node.now.motion;
            motion.linear = motion.linear - rows[row].sides[side].linear * (impulse * node.linear_give);
            motion.angular = motion.angular - rows[row].sides[side].angular * (impulse * node.angular_give);
        }
    }

    // Adds an impulse to its joint's total, and books the work of a driven body that the row is tied to.
    CAROM_INLINE void note(std::uint32_t row, Real impulse) const {
        const RowShape& of = shape.rows.items[row];
        RealVec& total = joints[of.joint].result.impulse;
        if (of.acts_on_a) total = total - rows[row].sides[0].linear * impulse;
        for (std::uint32_t side = 0; side < 2; ++side) {
            if (!yields(of.nodes[side]))
                whole->sums.force_work += impulse * dot(rows[row].sides[side], nodes[of.nodes[side]].now.motion);
        }
    }

    template <class Visit>
    CAROM_INLINE void for_yielding_nodes(const Visit& visit) const {
        for (std::uint32_t index = 0; index < shape.nodes.count; ++index) {
            if (yields(index)) visit(nodes[index]);
        }
    }

    // Calls visit(index, row, is a limit) for all rows but those of springs.
    template <class Visit>
    CAROM_INLINE void for_rigid_rows(const Visit& visit) const {
        for (std::uint32_t index = 0; index < shape.rows.count; ++index) {
            const RowSort sort = shape.rows.items[index].sort;
            if (sort < RowSort::spring) visit(index, rows[index], sort == RowSort::limit);
        }
    }

    CAROM_INLINE JointLanes& joint_of(std::uint32_t row) const { return joints[shape.rows.items[row].joint]; }
};

inline std::size_t rig_memory_packs(const RigShape& shape) {
    return 1 + (sizeof(PackLanes) + sizeof(NodeLanes) * shape.nodes.count + sizeof(JointLanes) * shape.joints.count +
                sizeof(RowLanes) * shape.rows.count + sizeof(ForceLanes) * shape.forces.count +
                sizeof(ColumnLanes) * shape.columns.count + sizeof(Real) * shape.entries.count) /
                   sizeof(Pack);
}

CAROM_INLINE const RigPose<Real>& pose_of(const NodeLanes& node, bool is_trial) {
    return is_trial ? node.ahead : node.now.pose;
}

[[gnu::noinline]] inline void find_general_rows(const Rig& rig, std::uint32_t index, bool is_trial) {
    constexpr std::uint32_t most_rows = 6;
    const JointShape& joint = rig.shape.joints.items[index];
    GeneralRow found[most_rows];
    for (std::uint32_t lane = 0; lane < real_lanes; ++lane) {
        if (lane < rig.pack.count) {
            RigPose<double> poses[3];
            for (std::uint32_t i = 0; i < 3; ++i)
                get_lane(pose_of(rig.nodes[joint.nodes[i]], is_trial), lane, poses[i]);
            rig.pack.general_rows(rig.pack.context, rig.pack.rigs[lane].first_joint + index, poses, is_trial, found);
        }
        for (std::uint32_t row = joint.rows.first; row < joint.rows.end; ++row) {
            const GeneralRow& one = found[row - joint.rows.first];
            (is_trial ? rig.rows[row].gap_ahead : rig.rows[row].gap)[lane] = one.gap;
            for (std::uint32_t side = 0; side < 2 && !is_trial; ++side)
                set_lane(rig.rows[row].sides[side], lane, one.sides[side]);
        }
    }
    for (std::uint32_t row = joint.rows.first; row < joint.rows.end && !is_trial; ++row) {
        for (std::uint32_t side = 0; side < 2; ++side) {
            const NodeLanes& node = rig.nodes[rig.shape.rows.items[row].nodes[side]];
            RealSextet& made = rig.rows[row].sides[side];
            made = node.side(made.linear, rotate(inverse(node.now.pose.turn), made.angular));
        }
    }
}

// The rows are those of joint_rows(). A trial finds only the gaps, with the bodies where they are heading.
template <bool is_trial>
CAROM_INLINE void find_rows(const Rig& rig) {
    const Real zero{};
    const Real one = real(1);
    for (std::uint32_t index = 0; index < rig.shape.joints.count; ++index) {
        const JointShape& joint = rig.shape.joints.items[index];
        if (joint.form == JointForm::general) {
            find_general_rows(rig, index, is_trial);
            continue;
        }
        const RigJoint<Real>& given = rig.joints[index].given;
        const NodeLanes& a = rig.nodes[joint.nodes[0]];
        const NodeLanes& b = rig.nodes[joint.nodes[1]];
        const RigPose<Real>& pose_a = pose_of(a, is_trial);
        const RigPose<Real>& pose_b = pose_of(b, is_trial);
        const RealVec apart = pose_a.position - pose_b.position +
                              (rotate(pose_a.turn, given.ends[0].anchor) - rotate(pose_b.turn, given.ends[1].anchor));
        RowLanes* row = rig.rows + joint.rows.first;
        const auto add = [&](const RealVec& normal, Real gap) __attribute__((always_inline)) {
            (is_trial ? row->gap_ahead : row->gap) = gap;
            if (!is_trial) {
                row->sides[0] = a.side(normal, cross(given.ends[0].anchor, rotate(inverse(pose_a.turn), normal)));
                row->sides[1] = b.side(-normal, cross(rotate(inverse(pose_b.turn), normal), given.ends[1].anchor));
            }
            ++row;
        };
        if (joint.form == JointForm::point) {
            add({one, zero, zero}, -apart.x);
            add({zero, one, zero}, -apart.y);
            add({zero, zero, one}, -apart.z);
            continue;
        }
        const Real way = rig.shape.rows.items[joint.rows.first].sort == RowSort::bumper ? -one : one;
        const Real length = sqrt(dot(apart, apart));
        add(apart * (way * inverse_or_zero(length)), way * (given.length - length));
    }
}

CAROM_INLINE void find_give(const Rig& rig) {
    for (std::uint32_t index = 0; index < rig.shape.nodes.count; ++index)
        rig.nodes[index].linear_give = rig.nodes[index].angular_give = Real{};
    for (std::uint32_t index = 0; index < rig.shape.joints.count; ++index) {
        const JointShape& joint = rig.shape.joints.items[index];
        Real squared{};
        for (std::uint32_t row = joint.rows.first; row < joint.rows.end; ++row)
            squared += rig.rows[row].load * rig.rows[row].load;
        const Real load = sqrt(squared) * (rig.pack.seconds / most_rocking);
        for (std::uint32_t side = 0; side < 2; ++side) {
            const RigEnd<Real>& end = rig.joints[index].given.ends[side];
            rig.nodes[joint.nodes[side]].linear_give += load * end.swaying;
            rig.nodes[joint.nodes[side]].angular_give += load * end.rocking;
        }
    }
    const auto give = [](Real rocking) { return max(1 / max(rocking, real(1)), real(least_give)); };
    rig.for_yielding_nodes([&](NodeLanes& node) {
        node.linear_give = give(node.linear_give);
        node.angular_give = give(node.angular_give);
    });
}

}  // namespace carom::CAROM_WIDE
