// The data of the vector loops that take rigs through their sub-steps. A rig is a set of bodies that joints tie
// together, or one body that a force acts on. Rigs of one shape go together, one to a lane, in doubles.
//
// A motion is kept as √m v and √I ω, the latter in the body's principal axes. Its square is then twice the energy, and
// one vector serves both to read a row's speed and to apply its impulse.
#pragma once

#include "solver/bulk/solver_kernels.hpp"

#include <cstddef>

namespace carom {

inline constexpr std::uint32_t most_rig_lanes = pack_size / 2;

// 1 / √mass of whatever keeps its motion. No impulse shows in it, yet its velocity can still be told.
inline constexpr double unmoved_scale = 0x1p-100;

template <class Number>
struct Sextet {
    Triple<Number> linear;
    Triple<Number> angular;
};

template <class Number>
struct RigTurn {
    Number w;
    Triple<Number> axis;
};

template <class Number>
struct RigPose {
    Triple<Number> position;
    RigTurn<Number> turn;  // of the principal axes
};

// A body, a pulley's wheel, or whatever holds the far end of one joint.
template <class Number>
struct RigNode {
    RigPose<Number> pose;
    Sextet<Number> motion;
    Number linear_scale;           // 1 / √m
    Triple<Number> angular_scale;  // 1 / √I; zero with rotation off
};

template <class Number>
struct RigEnd {
    Triple<Number> anchor;  // in the principal axes
    Number rocking;         // the square of the frequency at which each newton on the joint rocks the body
    Number swaying;         // likewise, from side to side
};

template <class Number>
struct RigJoint {
    RigEnd<Number> ends[2];
    Number from;  // s, since the step began; below 0 if it held already
    Number until;
    Number size;        // m; the scale of its errors
    Number most_haste;  // m/s; the speed at which an error may be closed
    Number length;
    Number e;
    Number stiffness;
    Number damping;
    Number ringing;  // the square of the highest frequency of the springs on its bodies
    Number fading;   // 1/s; likewise, their highest rate of damping
};

template <class Number>
struct RigJointResult {
    Triple<Number> force;  // of the last sub-step, on a
    Triple<Number> impulse;
    Number strain;  // its greatest error as a share of its size; 1 for a spring that had to be softened
};

template <class Number>
struct RigForce {
    Triple<Number> force;  // in world axes, or in the principal axes if it turns with the body
    Triple<Number> torque;
    Triple<Number> at;
    Number from;
    Number until;
};

// Joules.
template <class Number>
struct RigSums {
    Number contact_loss;
    Number jolt_loss;
    Number damping_loss;
    Number force_work;
    Number hand_work;
};

enum class NodeSort : std::uint8_t { body, wheel, fixed };
enum class RowSort : std::uint8_t { equality, limit, spring, bumper };

// The commonest joints have vector kernels. Any other is general, and its rows come from joint_rows().
enum class JointForm : std::uint8_t { point, distance, general };

struct JointShape {
    JointForm form;
    std::uint32_t nodes[3];  // a, b and the wheel
    IndexRange rows;
};

struct RowShape {
    RowSort sort;
    bool acts_on_a;  // through its first node
    std::uint32_t nodes[2];
    std::uint32_t joint;
    std::uint32_t column;  // unless it is a spring's
};

struct ForceShape {
    std::uint32_t node;
    bool turns;
    bool is_hand;
};

// Two runs of rows that share a node, and so a block of the response matrix. The second comes later in the factor, or
// is the first again. Three rows of a point joint make a run, and any other row is one by itself.
struct RowCoupling {
    std::uint32_t node;
    std::uint32_t rows[2];
    std::uint32_t entries[3];  // for each row of the first run, the first of those that tie it to the second
    std::uint8_t sides[2];
    std::uint8_t counts[2];
};

// A column of the matrix's factor L. Columns stand in the order of elimination.
struct FactorColumn {
    std::uint32_t row;
    IndexRange entries;
};

template <class Item>
struct RigList {
    const Item* items;
    std::uint32_t count;
};

struct RigShape {
    RigList<NodeSort> nodes;
    RigList<JointShape> joints;
    RigList<RowShape> rows;
    RigList<ForceShape> forces;
    RigList<RowCoupling> couplings;
    RigList<FactorColumn> columns;
    RigList<std::uint32_t> entries;  // for each, the later column that it ties its own to
    bool has_limits;
    bool has_springs;
    bool has_loop;  // of rigid joints, with all that does not yield as one body
};

// One rig's numbers, in the order of its shape's lists. During the step, the kernels show a jolt that is to be recorded
// by writing here too: the nodes as it left them, and impulses in place of forces.
struct RigData {
    RigNode<double>* nodes;
    Sextet<double>* motions_before;  // a jolt
    const std::uint32_t* slots;      // of its nodes, among the solver's
    const RigJoint<double>* joints;
    RigJointResult<double>* results;
    double* row_forces;  // the warm start, and then the answer
    const RigForce<double>* forces;
    RigSums<double>* sums;
    std::uint32_t number;
    std::uint32_t first_joint;  // as general_rows counts them
};

// A row as a length, and what it measures of each node's velocity and spin in world axes.
struct GeneralRow {
    Sextet<double> sides[2];
    double gap;
};

// An impulse from outside, on one or two of a rig's bodies.
struct RigHit {
    std::uint32_t lane;
    std::uint32_t count;
    std::uint32_t nodes[2];
    Sextet<double> sides[2][3];  // what a unit of it along x, y and z adds to each one's motion, in the contacts' axes
    Triple<double> impulse;
};

struct RigPack {
    const RigShape* shape;
    RigData rigs[most_rig_lanes];  // lanes past `count` repeat the last
    std::uint32_t count;
    bool touches;     // whether its bodies have contacts
    bool has_events;  // whether any joint begins or ends in this step
    bool is_recorded;
    double seconds;  // of a sub-step
    double step_seconds;
    double impact_speed;
    double grip_speed;  // a joint that begins and stops more than this makes an impact
    Triple<double> gravity;
    Pack* memory;

    // `poses` are those of JointShape::nodes. Unless `is_trial`, the joint remembers them as its latest.
    void (*general_rows)(void* context, std::uint32_t joint, const RigPose<double>* poses, bool is_trial,
                         GeneralRow* rows);
    void (*note_jerk)(void* context, std::uint32_t rig, std::uint32_t joint, double seconds);
    void* context;
};

struct RigKernels {
    std::uint32_t lane_count;
    std::size_t (*memory_packs)(const RigShape&);

    // Once the contacts' warm start has been taken. From then on, the other kernels add nothing to these bodies.
    void (*load)(const RigPack&, const BulkBodies&);

    // Before a sub-step begins. The first gives the three columns of the response to a hit, with the ropes taut that
    // its impulse leaves so. The second applies it.
    void (*respond)(const RigPack&, const RigHit&, Triple<double>* response);
    void (*strike)(const RigPack&, const BulkBodies&, const RigHit&);

    // A sub-step: after the impacts, after the contacts' soft pass, and after their rigid pass.
    void (*begin)(const RigPack&, const BulkBodies&, std::uint32_t sub_step);
    void (*move)(const RigPack&, const BulkBodies&);
    void (*end)(const RigPack&, const BulkBodies&, std::uint32_t sub_step);

    void (*save)(const RigPack&);

    template <int Lanes>
    static const RigKernels& with_lanes();
};

}  // namespace carom
