#include "solver/bulk/bulk_rigs.hpp"

#include "core/prefetch.hpp"
#include "core/tolerances.hpp"

#include <algorithm>

namespace carom {
namespace {

// In radians: how far each of these may advance in a sub-step. Rocking need only be stable, but springs and spin show.
constexpr double rocking_phase = 1;
constexpr double ringing_phase = 0.25;
constexpr double fading_phase = 0.25;
constexpr double spinning_phase = 0.2;

// As shares of a joint's size: the error at which it counts as strained, and what is closed in a step at most.
constexpr double strained_share = 0.02;
constexpr double closed_share = 0.1;

// Sleep allows for the trembling of contacts, and overlooks the spin of a ball. These are shares of √(g r): a rig is
// not at rest if a ball's surface turns faster than the first, or if it touches nothing and moves faster than the
// second.
constexpr double restless_spin_share = 0.01;
constexpr double restless_swing_share = 3e-4;
constexpr double least_restless_speed = 1e-8;  // m/s, for when there is no gravity

// Fewer joints than this are not worth handing to another thread.
constexpr std::size_t joints_per_task = 128;

Quat turn_of(const RigPose<double>& pose) { return {pose.turn.w, vector_of(pose.turn.axis)}; }

RigNode<double> rig_node(const BodyState& state, const Quat& frame, double linear_scale, const Vec3& angular_scale) {
    const Vec3 spin = angular_scale.x > 0 ? (glm::conjugate(frame) * state.angular_velocity) / angular_scale : Vec3(0);
    return {{triple_of(state.position), {frame.w, {frame.x, frame.y, frame.z}}},
            {triple_of(state.velocity * (1 / linear_scale)), triple_of(spin)},
            linear_scale,
            triple_of(angular_scale)};
}

RigNode<double> unmoved_node(const BodyState& state, const Quat& frame) {
    return rig_node(state, frame, unmoved_scale, Vec3(unmoved_scale));
}

// A pull F on an arm ρ turns a body back with the stiffness F ρ, and on a line of length L with F ρ² / L more.
// `curvature` is 2 / L, as both ends may move.
RigEnd<double> rig_end(const RigNode<double>& node, const Vec3& anchor, double curvature) {
    const Vec3 squares = anchor * anchor;
    const Vec3 ease = vector_of(node.angular_scale) * vector_of(node.angular_scale);
    const Vec3 at_arm = ease * Vec3(squares.y + squares.z, squares.x + squares.z, squares.x + squares.y);
    const auto most = [](const Vec3& v) { return std::max(std::max(v.x, v.y), v.z); };
    return {triple_of(anchor), std::sqrt(most(ease * at_arm)) + most(at_arm) * curvature,
            square(node.linear_scale) * curvature};
}

// The most speed that a unit of impulse at the anchor gives it.
double mobility_at(const RigNode<double>& node, const RigEnd<double>& end) {
    const Vec3 squares = vector_of(end.anchor) * vector_of(end.anchor);
    const Vec3 scale = vector_of(node.angular_scale);
    return square(node.linear_scale) + glm::dot(scale * scale, Vec3(squares.x + squares.y + squares.z) - squares);
}

// What turns the force of a row that is a length into that of joint_rows().
double row_unit(const JointRow& row, double size) { return row.jacobian.angular ? size : 1; }

}  // namespace

void BulkRigs::form(const BulkTask& task, const BulkEvents& events, ThreadPool& pool) {
    task_ = &task;
    events_ = &events;
    if (layout_.renew(task, events)) make_room();
    if (rigs_.empty()) return;
    ends_.resize(task.states.size());
    const std::size_t tasks = std::min(rigs_.size(), 1 + joints_.size() / joints_per_task);
    pool.run(tasks, [&](std::size_t index, std::size_t) {
        for (std::size_t i = rigs_.size() * index / tasks; i < rigs_.size() * (index + 1) / tasks; ++i) fill(rigs_[i]);
    });
}

void BulkRigs::make_room() {
    rigs_.resize(layout_.rigs().size());
    for (std::size_t i = 0; i < rigs_.size(); ++i) static_cast<RigPlace&>(rigs_[i]) = layout_.rigs()[i];
    nodes_.resize(layout_.nodes().size());
    motions_before_.resize(nodes_.size());
    strains_.resize(nodes_.size());
    joints_.resize(layout_.joints().size());
    results_.resize(joints_.size());
    generals_.resize(layout_.general_count());
    row_forces_.resize(layout_.row_count());
    forces_.resize(layout_.forces().size());
}

[[gnu::flatten]] void BulkRigs::fill(BulkRig& rig) {
    const BulkTask& task = *task_;
    const RigShape& shape = rig.shape();
    rig.has_events = rig.is_restless = false;
    rig.impact_count = rig.hits_taken = 0;
    rig.losses = {};
    rig.added = 0;
    rig.impacts.clear();
    for (std::uint32_t index = 0; index < shape.nodes.count; ++index) {
        const BodyId id = layout_.nodes()[rig.first_node + index];
        RigNode<double>& node = nodes_[rig.first_node + index];
        if (index < shape.joints.count) {
            prefetch(task.parts.joints[id_of(rig.first_joint + index)].model);
            prefetch(task.parts.joint_states[id_of(rig.first_joint + index)]);
        }
        if (id == no_body) {
            node = unmoved_node({}, {1, 0, 0, 0});
            continue;
        }
        const BodyState& state = task.states[id];
        const BodyTraits& traits = task.traits[id];
        const Quat frame = traits.inertia.frame(state.orientation);
        const Vec3 scale = task.settings->rotation ? to_doubles(traits.inverse_root_inertia) : Vec3(0);
        node = shape.nodes.items[index] == NodeSort::body ? rig_node(state, frame, 1 / std::sqrt(traits.mass), scale)
                                                          : unmoved_node(state, frame);
    }
    for (std::uint32_t index = 0; index < shape.joints.count; ++index) fill_joint(rig, index);
    for (std::uint32_t index = rig.first_force; index < rig.first_force + shape.forces.count; ++index) {
        const std::uint32_t force = layout_.forces()[index];
        const Push& push = task.push;
        forces_[index] = force == RigLayout::none
                             ? force_of({.body = push.body, .force = push.force, .torque = push.torque})
                             : force_of(task.parts.forces[force].own);
    }
    measure(rig);
}

// The turn from a body's principal axes to its own.
Quat BulkRigs::own_axes(BodyId id) const {
    return id == no_body ? Quat(1, 0, 0, 0) : glm::conjugate(task_->traits[id].inertia.axes);
}

Vec3 BulkRigs::in_principal_axes(BodyId id, const Vec3& own) const {
    return id != no_body && task_->traits[id].inertia.is_skew() ? own_axes(id) * own : own;
}

void BulkRigs::fill_joint(BulkRig& rig, std::uint32_t index) {
    const BulkTask& task = *task_;
    const JointShape& shape = rig.shape().joints.items[index];
    const std::uint32_t joint = rig.first_joint + index;
    const JointTimes& times = events_->times()[layout_.joints()[joint].acting];
    const JointModel& model = task.parts.joints[id_of(joint)].model;
    const JointState& state = task.parts.joint_states[id_of(joint)];
    const JointAnchors& anchors = state.anchors;
    RigNode<double>* nodes = &nodes_[rig.first_node];
    if (has_wheel(model)) {
        const BodyState wheel{.position = {anchors.side_a, 0, 0}, .velocity = {state.wheel_speed, 0, 0}};
        nodes[shape.nodes[2]] = rig_node(wheel, wheel.orientation, std::sqrt(2 / model.wheel_mass), Vec3(0));
    }
    rig.has_events = rig.has_events || times.from >= 0 || times.until < infinity;

    double size = infinity;
    for (const BodyId id : {model.a, model.b}) {
        if (yields(task, id)) size = std::min<double>(size, task.traits[id].outer_radius);
    }
    if (has_ends(model.kind)) size = std::max(size, anchors.length);
    const bool is_spring = model.kind == JointKind::spring;
    double curvature = 0;
    if (has_ends(model.kind)) curvature = 2 / (model.kind == JointKind::rod ? anchors.length : size);
    const double haste = std::min(parting_speed, closed_share * size / task.settings->time_step);
    joints_[joint] = {.ends = {rig_end(nodes[shape.nodes[0]], in_principal_axes(model.a, anchors.on_a), curvature),
                               rig_end(nodes[shape.nodes[1]], in_principal_axes(model.b, anchors.on_b), curvature)},
                      .from = times.from,
                      .until = times.until,
                      .size = size,
                      .most_haste = std::max(haste, times.approach),
                      .length = anchors.length,
                      .e = model.e,
                      .stiffness = is_spring ? model.stiffness : 0,
                      .damping = is_spring ? model.damping : 0,
                      .ringing = 0,
                      .fading = 0};

    double* forces = &row_forces_[rig.first_row + shape.rows.first];
    switch (shape.form) {
        case JointForm::point:
            for (int axis = 0; axis < 3; ++axis) forces[axis] = -state.load.force_a[axis];
            break;
        case JointForm::distance: forces[0] = state.row_forces[0]; break;
        case JointForm::general: fill_general(joint, model, state, forces); break;
    }
}

// Where the rows' directions are a matter of choice, their warm start comes from the load as a whole.
[[gnu::noinline]] void BulkRigs::fill_general(std::uint32_t joint, const JointModel& model, const JointState& state,
                                              double* forces) {
    const JoinedStates bodies = joined_states(model, task_->states);
    const auto radius = [&](BodyId id) { return yields(*task_, id) ? task_->traits[id].inner_radius : 0; };
    General& general = generals_[layout_.joints()[joint].general];
    general.stops = joint_stops(model, state.anchors, bodies, radius(model.a), radius(model.b));
    general.rows = joint_rows(model, state.anchors, bodies, general.stops);
    for (std::size_t i = 0; i < general.rows.count; ++i) {
        const JointRow& row = general.rows.rows[i];
        const double part = -glm::dot(row.jacobian.angular ? state.load.torque_a : state.load.force_a, row.normal);
        forces[i] = (has_ends(model.kind) ? state.row_forces[i] : part) / row_unit(row, joints_[joint].size);
    }
}

RigForce<double> BulkRigs::force_of(const ForceDef& def) const {
    const Quat own = own_axes(def.body);
    return {triple_of(def.turns ? own * def.force : def.force), triple_of(def.turns ? own * def.torque : def.torque),
            triple_of(own * def.at.value_or(Vec3(0))), def.from - task_->start_time,
            def.until.value_or(infinity) - task_->start_time};
}

// Any rigid joint may soon have to bear the heaviest body, whatever it bore in the last step.
void BulkRigs::measure(BulkRig& rig) {
    const RigNode<double>* nodes = &nodes_[rig.first_node];
    const RigShape& shape = rig.shape();
    const std::span<RigJoint<double>> joints = std::span(joints_).subspan(rig.first_joint, shape.joints.count);
    const std::span<Strains> by_node = std::span(strains_).subspan(rig.first_node, shape.nodes.count);
    const auto is_spring = [&](std::size_t i) {
        return shape.rows.items[shape.joints.items[i].rows.first].sort >= RowSort::spring;
    };
    double least_scale = infinity;
    double rate_squared = 0;
    for (std::size_t i = 0; i < by_node.size(); ++i) {
        const Vec3 spin = vector_of(nodes[i].motion.angular) * vector_of(nodes[i].angular_scale);
        rate_squared = std::max(rate_squared, length_squared(spin) / square(spinning_phase));
        if (shape.nodes.items[i] == NodeSort::body) least_scale = std::min(least_scale, nodes[i].linear_scale);
    }
    const double weight = glm::length(task_->settings->gravity) / square(least_scale);
    std::ranges::fill(by_node, Strains());
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const JointState& state = task_->parts.joint_states[id_of(rig.first_joint + static_cast<std::uint32_t>(i))];
        const double load = std::max(glm::length(state.load.force_a), is_spring(i) ? 0 : weight);
        for (std::size_t side = 0; side < 2; ++side) {
            const std::uint32_t node = shape.joints.items[i].nodes[side];
            const RigEnd<double>& end = joints[i].ends[side];
            Strains& strains = by_node[node];
            strains.rocking += load * end.rocking;
            strains.swaying += load * end.swaying;
            if (!is_spring(i)) continue;
            const double mobility = 2 * mobility_at(nodes[node], end);
            strains.ringing += joints[i].stiffness * mobility;
            strains.fading += joints[i].damping * mobility;
        }
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
        if (!is_spring(i)) continue;
        const Strains& a = by_node[shape.joints.items[i].nodes[0]];
        const Strains& b = by_node[shape.joints.items[i].nodes[1]];
        joints[i].ringing = joints[i].stiffness > 0 ? std::max(a.ringing, b.ringing) : 0;
        joints[i].fading = joints[i].damping > 0 ? std::max(a.fading, b.fading) : 0;
    }
    for (const Strains& one : by_node) {
        rate_squared = std::max({rate_squared, std::max(one.rocking, one.swaying) / square(rocking_phase),
                                 one.ringing / square(ringing_phase), square(one.fading / fading_phase)});
    }
    rig.sub_steps = task_->settings->time_step * std::sqrt(rate_squared);
}

RigData BulkRigs::data_of(BulkRig& rig, const std::uint32_t* slots) {
    return {nodes_.data() + rig.first_node,
            motions_before_.data() + rig.first_node,
            slots + rig.first_node,
            joints_.data() + rig.first_joint,
            results_.data() + rig.first_joint,
            row_forces_.data() + rig.first_row,
            forces_.data() + rig.first_force,
            &rig.sums,
            static_cast<std::uint32_t>(&rig - rigs_.data()),
            rig.first_joint};
}

void BulkRigs::find_general_rows(void* rigs, std::uint32_t joint, const RigPose<double>* poses, bool is_trial,
                                 GeneralRow* rows) {
    BulkRigs& self = *static_cast<BulkRigs*>(rigs);
    const JointModel& model = self.task_->parts.joints[self.id_of(joint)].model;
    JointAnchors& anchors = self.task_->parts.joint_states[self.id_of(joint)].anchors;
    General& general = self.generals_[self.layout_.joints()[joint].general];
    const auto state = [&](BodyId id, const RigPose<double>& pose) {
        return BodyState{vector_of(pose.position), turn_of(pose) * self.own_axes(id)};
    };
    const JoinedStates bodies{state(model.a, poses[0]), state(model.b, poses[1])};
    if (has_wheel(model)) anchors.side_a = poses[2].position.x;
    if (model.wound && !is_trial) unwind(anchors, bodies);
    const JointRows found = joint_rows(model, anchors, bodies, general.stops, &general.rows);
    if (!is_trial) general.rows = found;
    for (const JointRow& row : found) {
        const Jacobian& jacobian = row.jacobian;
        const double unit = row_unit(row, self.joints_[joint].size);
        const auto side = [&](const Vec3& arm, const Vec3& normal) {
            return jacobian.angular ? Sextet<double>{{}, triple_of(normal * unit)}
                                    : Sextet<double>{triple_of(normal), triple_of(glm::cross(arm, normal))};
        };
        *rows++ = {{side(jacobian.arm_a, row.normal), side(jacobian.arm_b, -jacobian.normal_b)}, row.gap * unit};
    }
}

// From what the kernels have last written: forces after the sub-steps, and impulses after a jolt.
JointLoad BulkRigs::load_of(const BulkRig& rig, std::uint32_t index) const {
    const JointShape& shape = rig.shape().joints.items[index];
    const std::uint32_t joint = rig.first_joint + index;
    JointLoad load{.force_a = vector_of(results_[joint].force)};
    const double* amounts = &row_forces_[rig.first_row + shape.rows.first];
    const JointModel& model = task_->parts.joints[id_of(joint)].model;
    if (has_ends(model.kind)) load.tension = model.push_only ? -amounts[0] : amounts[0];
    if (shape.form != JointForm::general) {
        load.force_b = -load.force_a;
        return load;
    }
    const JointRows& rows = generals_[layout_.joints()[joint].general].rows;
    for (std::size_t i = 0; i < rows.count; ++i) {
        const JointRow& row = rows.rows[i];
        const double amount = amounts[i] * row_unit(row, joints_[joint].size);
        if (row.jacobian.angular) {
            load.torque_a -= amount * row.normal;
            load.torque_b += amount * row.normal;
        } else if (row.first == JointSide::b) {
            load.force_b -= amount * row.normal;
        } else if (row.second == JointSide::b) {
            load.force_b += amount * row.jacobian.normal_b;
        }
    }
    if (model.kind == JointKind::slider) {
        // It bears on b where a's point now is.
        const Quat turn = turn_of(nodes_[rig.first_node + shape.nodes[1]].pose) * own_axes(model.b);
        const Vec3& on_b = task_->parts.joint_states[id_of(joint)].anchors.on_b;
        load.torque_b += glm::cross(rows.rows[0].jacobian.arm_b - turn * on_b, load.force_b);
    }
    return load;
}

void BulkRigs::write_joints(const BulkRig& rig) {
    for (std::uint32_t index = 0; index < rig.shape().joints.count; ++index) {
        const JointShape& shape = rig.shape().joints.items[index];
        const std::uint32_t joint = rig.first_joint + index;
        const RigJointResult<double>& result = results_[joint];
        JointState& state = task_->parts.joint_states[id_of(joint)];
        if (!std::isfinite(length_squared(vector_of(result.impulse)) + length_squared(vector_of(result.force))))
            continue;
        state.impulse += vector_of(result.impulse);
        state.load = state.holds() ? load_of(rig, index) : JointLoad();
        // Other threads read this part of the state, and would have to fetch it again after any write.
        if (const bool strained = state.holds() && result.strain > strained_share; strained || state.strained) {
            state.strained = strained;
            state.strained_steps += strained ? 1 : 0;
        }
        if (!state.holds()) continue;
        for (std::uint32_t row = shape.rows.first; row < shape.rows.end; ++row)
            state.row_forces[row - shape.rows.first] = row_forces_[rig.first_row + row];
        if (shape.form != JointForm::general) continue;
        const JointRows& rows = generals_[layout_.joints()[joint].general].rows;
        for (std::size_t i = 0; i < rows.count; ++i) state.row_forces[i] *= row_unit(rows.rows[i], joints_[joint].size);
        const RigNode<double>& wheel = nodes_[rig.first_node + shape.nodes[2]];
        if (shape.nodes[2] != 0) state.wheel_speed = wheel.motion.linear.x * wheel.linear_scale;
    }
}

// The bodies' own states must stay as they were until the impacts have been recorded.
[[gnu::flatten]] void BulkRigs::write_back(BulkRig& rig, bool touches) {
    write_joints(rig);
    const double least =
        square(touches ? restless_spin_share : restless_swing_share) * glm::length(task_->settings->gravity);
    for (std::uint32_t index = 0; index < rig.shape().nodes.count; ++index) {
        if (rig.shape().nodes.items[index] != NodeSort::body) continue;
        const BodyId id = layout_.nodes()[rig.first_node + index];
        const BodyState& end = ends_[id] = state_of(id, nodes_[rig.first_node + index]);
        const BodyTraits& traits = task_->traits[id];
        if (rig.is_restless || (touches && traits.turning_moves_surface)) continue;
        const double radius = traits.outer_radius;
        const double speed_squared =
            length_squared(end.angular_velocity * radius) + (touches ? 0 : length_squared(end.velocity));
        rig.is_restless = speed_squared > least * radius + square(least_restless_speed);
    }
}

BodyState BulkRigs::state_of(BodyId id, const RigNode<double>& node) const {
    BodyState state = task_->settings->rotation ? BodyState() : task_->states[id];
    state.position = vector_of(node.pose.position);
    state.velocity = vector_of(node.motion.linear) * node.linear_scale;
    if (!task_->settings->rotation) return state;
    // It is so near unit length that one step of Newton's method normalises it.
    const Quat frame = turn_of(node.pose) * (1.5 - 0.5 * glm::dot(turn_of(node.pose), turn_of(node.pose)));
    state.orientation = task_->traits[id].inertia.is_skew() ? frame * own_axes(id) : frame;
    state.angular_velocity = frame * (vector_of(node.motion.angular) * vector_of(node.angular_scale));
    return state;
}

}  // namespace carom
