#include "solver/bulk/bulk_rigs.hpp"

#include "core/tolerances.hpp"
#include "core/union_find.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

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

// As a share of √(g r): a ball on a joint whose surface turns faster than this is not at rest.
constexpr double restless_spin_share = 0.01;

Triple<double> triple_of(const Vec3& v) { return {v.x, v.y, v.z}; }
Vec3 vector_of(const Triple<double>& v) { return {v.x, v.y, v.z}; }
Quat turn_of(const RigPose<double>& pose) { return {pose.turn.w, vector_of(pose.turn.axis)}; }

RigNode<double> rig_node(const BodyState& state, const Quat& frame, double linear_scale, const Vec3& angular_scale) {
    const Vec3 spin = angular_scale.x > 0 ? (glm::conjugate(frame) * state.angular_velocity) / angular_scale : Vec3(0);
    return {{triple_of(state.position), {frame.w, {frame.x, frame.y, frame.z}}},
            {triple_of(state.velocity / linear_scale), triple_of(spin)},
            linear_scale,
            triple_of(angular_scale)};
}

RigNode<double> unmoved_node(const BodyState& state, const Quat& frame) {
    return rig_node(state, frame, unmoved_scale, Vec3(unmoved_scale));
}

// A pull F on an arm ρ turns a body back with the stiffness F ρ, and on a line of length `span` with F ρ² / span more.
RigEnd<double> rig_end(const RigNode<double>& node, const Vec3& anchor, double span) {
    const Vec3 squares = anchor * anchor;
    const Vec3 arms = glm::sqrt(Vec3(squares.y + squares.z, squares.x + squares.z, squares.x + squares.y));
    const Vec3 scale = vector_of(node.angular_scale);
    const double curvature = 2 / span;
    const Vec3 rocking = scale * scale * arms * (1.0 + arms * curvature);
    return {triple_of(anchor), std::max({rocking.x, rocking.y, rocking.z}), square(node.linear_scale) * curvature};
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

void BulkRigs::form(const BulkTask& task, std::span<const ActingJoint> acting) {
    task_ = &task;
    rigs_.clear();
    nodes_.clear();
    node_ids_.clear();
    joints_.clear();
    ties_.clear();
    generals_.clear();
    row_forces_.clear();
    forces_.clear();
    std::erase_if(patterns_, [](const auto& kept) { return kept.second.number == no_node; });
    for (auto& kept : patterns_) kept.second.number = no_node;
    last_pattern_ = patterns_.end();
    pattern_count_ = 0;
    if (acting.empty() && task.parts.own_forces.empty()) return;

    sort_parts(acting);
    node_of_.assign(task.states.size(), no_node);
    ends_.resize(task.states.size());
    std::uint32_t first = 0;
    for (const std::uint32_t end : rig_ends_) {
        add_rig(std::span(sorted_parts_).subspan(first, end - first), acting);
        first = end;
    }
    results_.resize(joints_.size());
}

// By union-find, and then a counting sort that keeps the scene's order within each rig.
void BulkRigs::sort_parts(std::span<const ActingJoint> acting) {
    const BulkTask& task = *task_;
    roots_.resize(task.states.size());
    std::iota(roots_.begin(), roots_.end(), 0);
    for (const ActingJoint& joint : acting) {
        const JointModel& model = task.parts.joints[joint.id].model;
        if (yields(task, model.a) && yields(task, model.b)) join_roots(roots_.data(), model.a, model.b);
    }
    rig_of_root_.assign(task.states.size(), no_node);
    rig_of_part_.clear();
    rig_ends_.clear();
    const auto count_in = [&](BodyId id) {
        if (!yields(task, id)) return rig_of_part_.push_back(no_node);
        std::uint32_t& rig = rig_of_root_[find_root(roots_.data(), id)];
        if (rig == no_node) {
            rig = static_cast<std::uint32_t>(rig_ends_.size());
            rig_ends_.push_back(0);
        }
        ++rig_ends_[rig];
        rig_of_part_.push_back(rig);
    };
    for (const ActingJoint& joint : acting) {
        const JointModel& model = task.parts.joints[joint.id].model;
        count_in(yields(task, model.a) ? model.a : model.b);
    }
    for (const std::uint32_t index : task.parts.own_forces) count_in(task.parts.forces[index].own.body);

    std::exclusive_scan(rig_ends_.begin(), rig_ends_.end(), rig_ends_.begin(), 0U);
    sorted_parts_.resize(rig_of_part_.size());
    for (std::uint32_t part = 0; part < rig_of_part_.size(); ++part) {
        if (rig_of_part_[part] != no_node) sorted_parts_[rig_ends_[rig_of_part_[part]]++] = part;
    }
}

void BulkRigs::add_rig(std::span<const std::uint32_t> parts, std::span<const ActingJoint> acting) {
    const BulkTask& task = *task_;
    BulkRig& rig = rigs_.emplace_back(BulkRig{.first_node = static_cast<std::uint32_t>(nodes_.size()),
                                              .first_joint = static_cast<std::uint32_t>(joints_.size()),
                                              .first_row = static_cast<std::uint32_t>(row_forces_.size()),
                                              .first_force = static_cast<std::uint32_t>(forces_.size())});
    outline_.nodes.clear();
    outline_.joints.clear();
    outline_.forces.clear();
    loads_.clear();
    add_node(NodeSort::fixed, no_body, unmoved_node({}, {1, 0, 0, 0}));  // the world
    for (const std::uint32_t part : parts) {
        if (part < acting.size()) {
            add_joint(acting[part]);
        } else {
            add_force(task.parts.forces[task.parts.own_forces[part - acting.size()]].own, false);
        }
    }
    const Push& push = task.push;
    if (push.body != no_body && node_of_[push.body] != no_node && node_of_[push.body] >= rig.first_node)
        add_force({.body = push.body, .force = push.force, .torque = push.torque}, true);
    find_pattern(rig);
    measure(rig);
}

// Returns its number within the rig.
std::uint32_t BulkRigs::add_node(NodeSort sort, BodyId id, const RigNode<double>& node) {
    nodes_.push_back(node);
    node_ids_.push_back(id);
    outline_.nodes.push_back(sort);
    return static_cast<std::uint32_t>(outline_.nodes.size() - 1);
}

std::uint32_t BulkRigs::node_for(BodyId id) {
    if (id == no_body) return 0;
    if (node_of_[id] != no_node) return node_of_[id] - rigs_.back().first_node;
    const BodyState& state = task_->states[id];
    const BodyTraits& traits = task_->traits[id];
    const Quat frame = traits.inertia.frame(state.orientation);
    if (!yields(*task_, id)) return add_node(NodeSort::fixed, no_body, unmoved_node(state, frame));
    node_of_[id] = static_cast<std::uint32_t>(nodes_.size());
    rigs_.back().body = id;
    const Vec3 scale = task_->settings->rotation ? to_doubles(traits.inverse_root_inertia) : Vec3(0);
    return add_node(NodeSort::body, id, rig_node(state, frame, 1 / std::sqrt(traits.mass), scale));
}

// The turn from a body's principal axes to its own.
Quat BulkRigs::own_axes(BodyId id) const {
    return id == no_body ? Quat(1, 0, 0, 0) : glm::conjugate(task_->traits[id].inertia.axes);
}

void BulkRigs::add_joint(const ActingJoint& acting) {
    const BulkTask& task = *task_;
    const JointModel& model = task.parts.joints[acting.id].model;
    const JointState& state = task.parts.joint_states[acting.id];
    const JointAnchors& anchors = state.anchors;
    BulkRig& rig = rigs_.back();
    std::array<std::uint32_t, 3> nodes{node_for(model.a), node_for(model.b), 0};
    if (has_wheel(model)) {
        const BodyState wheel{.position = {anchors.side_a, 0, 0}, .velocity = {state.wheel_speed, 0, 0}};
        nodes[2] = add_node(NodeSort::wheel, no_body,
                            rig_node(wheel, wheel.orientation, std::sqrt(2 / model.wheel_mass), Vec3(0)));
    }
    outline_.joints.push_back({model.kind, is_variant(model), nodes});
    rig.has_events = rig.has_events || acting.from > 0 || acting.until < infinity;

    double size = infinity;
    for (const BodyId id : {model.a, model.b}) {
        if (yields(task, id)) size = std::min<double>(size, task.traits[id].outer_radius);
    }
    if (has_ends(model.kind)) size = std::max(size, anchors.length);
    const bool is_spring = model.kind == JointKind::spring;
    double span = infinity;
    if (has_ends(model.kind)) span = model.kind == JointKind::rod ? anchors.length : size;
    const double haste = std::min(parting_speed, closed_share * size / task.settings->time_step);
    joints_.push_back({.ends = {rig_end(nodes_[rig.first_node + nodes[0]], own_axes(model.a) * anchors.on_a, span),
                                rig_end(nodes_[rig.first_node + nodes[1]], own_axes(model.b) * anchors.on_b, span)},
                       .from = acting.from,
                       .until = acting.until,
                       .size = size,
                       .most_haste = std::max(haste, acting.approach),
                       .length = anchors.length,
                       .e = model.e,
                       .stiffness = is_spring ? model.stiffness : 0,
                       .damping = is_spring ? model.damping : 0,
                       .ringing = 0,
                       .fading = 0});
    ties_.push_back({acting.id, static_cast<std::uint32_t>(generals_.size()), rig.first_node + nodes[2]});
    loads_.push_back(glm::length(state.load.force_a));

    const Vec3& force = state.load.force_a;
    switch (form_of(model)) {
        case JointForm::point:
            for (const double part : {force.x, force.y, force.z}) row_forces_.push_back(-part);
            break;
        case JointForm::distance: row_forces_.push_back(state.row_forces[0]); break;
        case JointForm::general: add_general(model, state); break;
    }
}

// Where the rows' directions are a matter of choice, their warm start comes from the load as a whole.
void BulkRigs::add_general(const JointModel& model, const JointState& state) {
    const JoinedStates bodies = joined_states(model, task_->states);
    const auto radius = [&](BodyId id) { return yields(*task_, id) ? task_->traits[id].inner_radius : 0; };
    const JointStops stops = joint_stops(model, state.anchors, bodies, radius(model.a), radius(model.b));
    const JointRows& rows =
        generals_.emplace_back(General{stops, joint_rows(model, state.anchors, bodies, stops)}).rows;
    for (std::size_t i = 0; i < rows.count; ++i) {
        const JointRow& row = rows.rows[i];
        const double part = -glm::dot(row.jacobian.angular ? state.load.torque_a : state.load.force_a, row.normal);
        row_forces_.push_back((has_ends(model.kind) ? state.row_forces[i] : part) / row_unit(row, joints_.back().size));
    }
}

void BulkRigs::add_force(const ForceDef& def, bool is_hand) {
    outline_.forces.push_back({node_for(def.body), def.turns, is_hand});
    const Quat own = own_axes(def.body);
    forces_.push_back({triple_of(def.turns ? own * def.force : def.force),
                       triple_of(def.turns ? own * def.torque : def.torque), triple_of(own * def.at.value_or(Vec3(0))),
                       def.from - task_->start_time, def.until.value_or(infinity) - task_->start_time});
}

void BulkRigs::find_pattern(BulkRig& rig) {
    if (last_pattern_ == patterns_.end() || last_pattern_->first != outline_)
        last_pattern_ = patterns_.try_emplace(outline_, outline_).first;
    KeptPattern& kept = last_pattern_->second;
    if (kept.number == no_node) kept.number = pattern_count_++;
    rig.pattern = &kept.pattern;
    rig.pattern_number = kept.number;
}

// Any rigid joint may soon have to bear the heaviest body, whatever it bore in the last step.
void BulkRigs::measure(BulkRig& rig) {
    const RigNode<double>* nodes = &nodes_[rig.first_node];
    const std::span<RigJoint<double>> joints = std::span(joints_).subspan(rig.first_joint);
    double least_scale = infinity;
    double rate_squared = 0;
    for (std::size_t i = 0; i < outline_.nodes.size(); ++i) {
        const Vec3 spin = vector_of(nodes[i].motion.angular) * vector_of(nodes[i].angular_scale);
        rate_squared = std::max(rate_squared, length_squared(spin) / square(spinning_phase));
        if (outline_.nodes[i] == NodeSort::body) least_scale = std::min(least_scale, nodes[i].linear_scale);
    }
    const double weight = glm::length(task_->settings->gravity) / square(least_scale);
    strains_.assign(outline_.nodes.size(), {});
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const bool is_spring = outline_.joints[i].kind == JointKind::spring;
        const double load = is_spring ? loads_[i] : std::max(loads_[i], weight);
        for (std::size_t side = 0; side < 2; ++side) {
            const std::uint32_t node = outline_.joints[i].nodes[side];
            const RigEnd<double>& end = joints[i].ends[side];
            Strains& strains = strains_[node];
            strains.rocking += load * end.rocking;
            strains.swaying += load * end.swaying;
            if (!is_spring) continue;
            const double mobility = 2 * mobility_at(nodes[node], end);
            strains.ringing += joints[i].stiffness * mobility;
            strains.fading += joints[i].damping * mobility;
        }
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
        if (outline_.joints[i].kind != JointKind::spring) continue;
        const Strains& a = strains_[outline_.joints[i].nodes[0]];
        const Strains& b = strains_[outline_.joints[i].nodes[1]];
        joints[i].ringing = joints[i].stiffness > 0 ? std::max(a.ringing, b.ringing) : 0;
        joints[i].fading = joints[i].damping > 0 ? std::max(a.fading, b.fading) : 0;
    }
    for (const Strains& one : strains_) {
        rate_squared = std::max({rate_squared, std::max(one.rocking, one.swaying) / square(rocking_phase),
                                 one.ringing / square(ringing_phase), square(one.fading / fading_phase)});
    }
    rig.sub_steps = task_->settings->time_step * std::sqrt(rate_squared);
}

RigData BulkRigs::data_of(BulkRig& rig, const std::uint32_t* slots) {
    return {nodes_.data() + rig.first_node,
            slots + rig.first_node,
            joints_.data() + rig.first_joint,
            results_.data() + rig.first_joint,
            row_forces_.data() + rig.first_row,
            forces_.data() + rig.first_force,
            &rig.sums,
            rig.first_joint};
}

void BulkRigs::find_general_rows(void* rigs, std::uint32_t joint, const RigPose<double>* poses, bool is_trial,
                                 GeneralRow* rows) {
    BulkRigs& self = *static_cast<BulkRigs*>(rigs);
    const Tie& tie = self.ties_[joint];
    const JointModel& model = self.task_->parts.joints[tie.id].model;
    JointAnchors& anchors = self.task_->parts.joint_states[tie.id].anchors;
    General& general = self.generals_[tie.general];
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

void BulkRigs::write_joints(const BulkRig& rig) {
    const RigShape& shape = rig.pattern->shape();
    for (std::uint32_t index = 0; index < shape.joints.count; ++index) {
        const JointShape& joint = shape.joints.items[index];
        const Tie& tie = ties_[rig.first_joint + index];
        const RigJointResult<double>& result = results_[rig.first_joint + index];
        const double* forces = &row_forces_[rig.first_row + joint.rows.first];
        const JointModel& model = task_->parts.joints[tie.id].model;
        JointState& state = task_->parts.joint_states[tie.id];
        if (!std::isfinite(length_squared(vector_of(result.impulse)) + length_squared(vector_of(result.force))))
            continue;
        state.impulse += vector_of(result.impulse);
        state.load = {};
        if (!state.holds()) continue;
        state.strained = result.strain > strained_share;
        state.strained_steps += state.strained ? 1 : 0;
        std::copy_n(forces, joint.rows.end - joint.rows.first, state.row_forces.begin());

        JointLoad& load = state.load;
        load.force_a = vector_of(result.force);
        if (has_ends(model.kind)) load.tension = model.push_only ? -forces[0] : forces[0];
        if (joint.form != JointForm::general) {
            load.force_b = -load.force_a;
            continue;
        }
        const JointRows& rows = generals_[tie.general].rows;
        for (std::size_t i = 0; i < rows.count; ++i) {
            const JointRow& row = rows.rows[i];
            const double amount = state.row_forces[i] *= row_unit(row, joints_[rig.first_joint + index].size);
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
            const Quat turn = turn_of(nodes_[rig.first_node + joint.nodes[1]].pose) * own_axes(model.b);
            load.torque_b += glm::cross(rows.rows[0].jacobian.arm_b - turn * state.anchors.on_b, load.force_b);
        }
        if (has_wheel(model)) state.wheel_speed = nodes_[tie.wheel].motion.linear.x * nodes_[tie.wheel].linear_scale;
    }
}

// The bodies' own states must stay as they were until the impacts have been recorded.
void BulkRigs::write_back(const BulkRig& rig) {
    write_joints(rig);
    for (const BodyId id : node_ids().subspan(rig.first_node, rig.pattern->shape().nodes.count)) {
        if (id != no_body) ends_[id] = state_of_node(id);
    }
}

BodyState BulkRigs::state_of_node(BodyId id) const {
    const RigNode<double>& node = nodes_[node_of_[id]];
    BodyState state = task_->states[id];
    state.position = vector_of(node.pose.position);
    state.velocity = vector_of(node.motion.linear) * node.linear_scale;
    if (!task_->settings->rotation) return state;
    const Quat frame = glm::normalize(turn_of(node.pose));
    state.orientation = frame * own_axes(id);
    state.angular_velocity = frame * (vector_of(node.motion.angular) * vector_of(node.angular_scale));
    return state;
}

// Sleep overlooks the spin of a ball in bulk.
void BulkRigs::list_restless(std::vector<BodyId>& restless) const {
    const double gravity = glm::length(task_->settings->gravity);
    for (const BodyId id : node_ids_) {
        if (id == no_body || task_->traits[id].turning_moves_surface) continue;
        if (length_squared(task_->states[id].angular_velocity) * task_->traits[id].outer_radius >
            square(restless_spin_share) * gravity)
            restless.push_back(id);
    }
}

}  // namespace carom
