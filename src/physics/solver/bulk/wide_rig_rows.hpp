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
    Real mending;  // the part of that which mends its error
    Real error;    // as the speed that would mend all of it in a sub-step
    Real first_closing;
    Real first_gap;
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
    Real stretching;   // the work done on rows that give or gape
    Real firm_pivot;   // zero without a loop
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

    // The next two do as those above for all rigid rows. A point joint's rows lie along the world's axes, and are taken
    // together. Calls visit(index, closing speed).
    template <class Visit>
    CAROM_INLINE void for_closings(const Visit& visit) const {
        for_rigid_joints(
            [&](std::uint32_t first, const JointShape& joint) __attribute__((always_inline)) {
                const RigNode<Real>& a = nodes[joint.nodes[0]].now;
                const RigNode<Real>& b = nodes[joint.nodes[1]].now;
                const RealVec linear = a.motion.linear * a.linear_scale - b.motion.linear * b.linear_scale;
                const auto angular = [&](std::uint32_t row) {
                    return dot(rows[row].sides[0].angular, a.motion.angular) +
                           dot(rows[row].sides[1].angular, b.motion.angular);
                };
                const RealVec all = linear + RealVec{angular(first), angular(first + 1), angular(first + 2)};
                visit(first, all.x);
                visit(first + 1, all.y);
                visit(first + 2, all.z);
            },
            [&](std::uint32_t row) { visit(row, closing(row)); });
    }

    template <class ImpulseOf>
    CAROM_INLINE void apply_all(const ImpulseOf& impulse_of) const {
        for_rigid_joints(
            [&](std::uint32_t first, const JointShape& joint) __attribute__((always_inline)) {
                const RealVec all{impulse_of(first), impulse_of(first + 1), impulse_of(first + 2)};
                for (std::uint32_t side = 0; side < 2; ++side) {
                    if (!yields(joint.nodes[side])) continue;
                    NodeLanes& node = nodes[joint.nodes[side]];
                    const RealVec torque = rows[first].sides[side].angular * all.x +
                                           rows[first + 1].sides[side].angular * all.y +
                                           rows[first + 2].sides[side].angular * all.z;
                    const Real scale = side == 0 ? node.now.linear_scale : -node.now.linear_scale;
                    node.now.motion =
                        node.now.motion - RealSextet{all * (scale * node.linear_give), torque * node.angular_give};
                }
            },
            [&](std::uint32_t row) { apply(row, impulse_of(row)); });
    }

    template <class VisitPoint, class VisitRow>
    CAROM_INLINE void for_rigid_joints(const VisitPoint& visit_point, const VisitRow& visit_row) const {
        for (const JointShape* joint = shape.joints.items; joint != shape.joints.items + shape.joints.count; ++joint) {
            if (joint->form == JointForm::point) {
                visit_point(joint->rows.first, *joint);
            } else if (shape.rows.items[joint->rows.first].sort < RowSort::spring) {
                for (std::uint32_t row = joint->rows.first; row < joint->rows.end; ++row) visit_row(row);
            }
        }
    }

    CAROM_INLINE ColumnLanes& column_of(std::uint32_t row) const { return columns[shape.rows.items[row].column]; }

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

// Sets one side of a point joint's three rows, and returns the anchor's arm in world axes.
CAROM_INLINE RealVec find_point_sides(const NodeLanes& node, const RealVec& anchor, std::uint32_t side,
                                      RowLanes* rows) {
    const auto& [w, v] = node.now.pose.turn;
    const RealVec twice = v + v;
    const RealVec squares = v * twice;
    const RealVec pairs{v.y * twice.z, v.z * twice.x, v.x * twice.y};
    const RealVec skew = twice * w;
    const RealVec axes[] = {{1 - squares.y - squares.z, pairs.z - skew.z, pairs.y + skew.y},  // the world's, in its own
                            {pairs.z + skew.z, 1 - squares.z - squares.x, pairs.x - skew.x},
                            {pairs.y - skew.y, pairs.x + skew.x, 1 - squares.x - squares.y}};
    const RealVec lever = side == 0 ? anchor : -anchor;
    for (std::uint32_t i = 0; i < 3; ++i) rows[i].sides[side].angular = cross(lever, axes[i]) * node.now.angular_scale;
    return {dot(axes[0], anchor), dot(axes[1], anchor), dot(axes[2], anchor)};
}

// The linear parts of a point joint's rows never change.
CAROM_INLINE void begin_point_rows(const Rig& rig, const JointShape& joint) {
    for (std::uint32_t side = 0; side < 2; ++side) {
        const Real scale = rig.nodes[joint.nodes[side]].now.linear_scale * (side == 0 ? 1.0 : -1.0);
        rig.rows[joint.rows.first].sides[side].linear = {scale, Real{}, Real{}};
        rig.rows[joint.rows.first + 1].sides[side].linear = {Real{}, scale, Real{}};
        rig.rows[joint.rows.first + 2].sides[side].linear = {Real{}, Real{}, scale};
    }
}

CAROM_INLINE void set_gaps(const RealVec& gaps, Real RowLanes::*gap, RowLanes* rows) {
    rows[0].*gap = gaps.x;
    rows[1].*gap = gaps.y;
    rows[2].*gap = gaps.z;
}

// The rows are those of joint_rows(). A trial finds only the gaps, with the bodies where they are heading.
template <bool is_trial>
CAROM_INLINE void find_rows(const Rig& rig) {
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
        RowLanes* row = rig.rows + joint.rows.first;
        if (joint.form == JointForm::point && !is_trial) {
            const RealVec arm_a = find_point_sides(a, given.ends[0].anchor, 0, row);
            const RealVec arm_b = find_point_sides(b, given.ends[1].anchor, 1, row);
            set_gaps(pose_b.position - pose_a.position + (arm_b - arm_a), &RowLanes::gap, row);
            continue;
        }
        const RealVec apart = pose_a.position - pose_b.position +
                              (rotate(pose_a.turn, given.ends[0].anchor) - rotate(pose_b.turn, given.ends[1].anchor));
        if (joint.form == JointForm::point) {
            set_gaps(-apart, &RowLanes::gap_ahead, row);
            continue;
        }
        const double way = rig.shape.rows.items[joint.rows.first].sort == RowSort::bumper ? -1 : 1;
        const Real length = sqrt(dot(apart, apart));
        (is_trial ? row->gap_ahead : row->gap) = way * (given.length - length);
        if (is_trial) continue;
        const RealVec normal = apart * (way * inverse_or_zero(length));
        row->sides[0] = a.side(normal, cross(given.ends[0].anchor, rotate(inverse(pose_a.turn), normal)));
        row->sides[1] = b.side(-normal, cross(rotate(inverse(pose_b.turn), normal), given.ends[1].anchor));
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
