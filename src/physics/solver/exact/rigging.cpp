// Setting up an island's joints, and keeping their links up to date. What happens at set times is in
// rigging_events.cpp.
#include "solver/exact/rigging.hpp"

#include "solver/exact/island.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace carom {
namespace {

constexpr double loaded_rope_slack = 1e-4;  // of the joint's size

// The row between the island's bodies, turned round if only its second body can move.
ConstraintRow island_row(const ExactIsland& island, const IslandJoint& joint, const JointRow& source) {
    const int first = joint.body(source.first);
    const int second = joint.body(source.second);
    const Jacobian& jacobian = source.jacobian;
    if (island.bodies[first].moves)
        return {.kind = source.kind, .a = first, .b = second, .jacobian = jacobian, .normal = source.normal};
    return {.kind = source.kind,
            .a = second,
            .b = first,
            .jacobian = {jacobian.arm_b, jacobian.arm_a, -source.normal, jacobian.angular},
            .normal = -jacobian.normal_b};
}

}  // namespace

JoinedStates joined_states(const ExactIsland& island, const IslandJoint& joint) {
    return {island.bodies[joint.body(JointSide::a)].state(), island.bodies[joint.body(JointSide::b)].state()};
}

double stored_energy(const ExactIsland& island) {
    double sum = 0;
    for (const IslandBody& body : std::span(island.bodies).first(island.member_count)) {
        if (body.id != no_body) sum += potential_energy(body.mass, island.settings->gravity, body.now.position);
    }
    for (const IslandJoint& joint : island.rigging.joints)
        sum += elastic_energy(joint.model(), joint.state, joined_states(island, joint));
    return sum;
}

double closing_of(const ExactIsland& island, const Link& link) {
    return glm::dot(joint_velocity(link.row, island.bodies[link.row.a].motion(), island.bodies[link.row.b].motion()),
                    link.row.normal);
}

void Rigging::add_joint(ExactIsland& island, const ExactTask& task, std::size_t place) {
    const JointId id = task.parts.own_joints[place];
    IslandJoint& joint =
        joints.emplace_back(IslandJoint{id, place, &task.parts.joints[id], task.parts.joint_states[id]});
    const JointModel& model = joint.model();
    const int a = island.index_of(model.a);
    const int b = model.b == no_body ? island.ground : island.index_of(model.b);
    const auto is_own_wheel = [&](const IslandBody& body) { return body.wheel_of == id; };
    const auto wheel =
        has_wheel(model) ? std::ranges::find_if(island.bodies, is_own_wheel) - island.bodies.begin() : island.ground;
    joint.bodies = {a, b, static_cast<int>(wheel), island.ground};
    joint.pair = island.pair_of(a, b);
    joint.was_strained = std::exchange(joint.state.strained, false);
    joint.size = infinity;
    for (const int index : {a, b}) {
        IslandBody& body = island.bodies[index];
        body.rigged = body.moves;
        if (body.moves) joint.size = std::min(joint.size, body.outer_radius);
    }
    if (has_ends(model.kind)) joint.size = std::max(joint.size, joint.state.anchors.length);
    const auto inner_radius = [&](int index) {
        return island.bodies[index].moves ? island.bodies[index].now.shape.inner_radius() : 0;
    };
    joint.stops =
        joint_stops(model, joint.state.anchors, joined_states(island, joint), inner_radius(a), inner_radius(b));
}

void Rigging::begin(ExactIsland& island, const ExactTask& task) {
    const ExactParts& parts = task.parts;
    joints.clear();
    links.clear();
    forces_.clear();
    acting_.clear();
    bursts_.clear();
    island.solver.expect_redundant_joints(false);
    any = !parts.empty() || island.has_drives;
    if (!any) return;
    push_ = task.push;
    jolted = false;
    for (std::size_t place = 0; place < parts.own_joints.size(); ++place) add_joint(island, task, place);
    // As with bodies, their order in the scene must not reach the result.
    std::ranges::sort(joints, {}, [](const IslandJoint& joint) {
        const auto [low, high] = std::minmax(joint.bodies[0], joint.bodies[1]);
        return std::tuple(low, high, joint.model().kind, joint.id);
    });
    for (const std::uint32_t index : parts.own_forces) {
        forces_.push_back(&parts.forces[index]);
        IslandBody& body = island.bodies[island.index_of(parts.forces[index].own.body)];
        body.rigged = body.moves;
    }
    for (const std::uint32_t index : parts.own_bursts) bursts_.push_back(&parts.bursts[index]);
    std::ranges::sort(bursts_, std::greater{}, [](const Burst* burst) { return std::pair(burst->time, burst); });
    make_links(island);
}

// For the joints that hold. It also decides which pairs collide.
void Rigging::make_links(ExactIsland& island) {
    for (const Link& link : links) joints[link.joint].state.row_forces[link.index] = link.force;
    links.clear();
    for (const IslandJoint& joint : joints) {
        if (joint.pair >= 0) island.pairs[joint.pair].joined = false;
    }
    for (int index = 0; index < std::ssize(joints); ++index) {
        IslandJoint& joint = joints[index];
        if (!joint.state.holds()) continue;
        const JointModel& model = joint.model();
        if (joint.pair >= 0 && !model.collides()) island.pairs[joint.pair].joined = true;
        if (joint.is_spring() && model.stiffness == 0 && model.damping == 0) continue;
        joint.rows = joint_rows(model, joint.state.anchors, joined_states(island, joint), joint.stops);
        for (std::size_t i = 0; i < joint.rows.count; ++i) {
            const JointRow& source = joint.rows.rows[i];
            const ConstraintRow row = island_row(island, joint, source);
            const IslandBody& body = island.bodies[row.a];
            if (!body.moves || (source.jacobian.angular && !body.turns)) continue;
            links.push_back({index, i, row, source.gap, joint.state.row_forces[i]});
        }
    }
    has_loop = closes_loop(island);
    island.solver.expect_redundant_joints(has_loop);
    island.result.work += std::ssize(links);
}

// All that cannot be pushed counts as one body.
bool Rigging::closes_loop(const ExactIsland& island) {
    groups_.resize(island.member_count + 1);
    std::iota(groups_.begin(), groups_.end(), 0);
    const auto group_of = [&](int body) {
        body = std::min(body, island.member_count);
        while (groups_[body] != body) body = groups_[body] = groups_[groups_[body]];
        return body;
    };
    for (const IslandJoint& joint : joints) {
        if (!joint.state.holds() || joint.is_spring()) continue;
        const int a = group_of(joint.body(JointSide::a));
        const int b = group_of(joint.body(JointSide::b));
        if (a == b) return true;
        groups_[a] = b;
    }
    return false;
}

void Rigging::follow_bodies(ExactIsland& island) {
    for (IslandJoint& joint : joints) {
        if (!joint.state.holds()) continue;
        const JoinedStates bodies = joined_states(island, joint);
        if (joint.model().wound) unwind(joint.state.anchors, bodies);
        if (has_wheel(joint.model()))
            joint.state.anchors.side_a = island.bodies[joint.body(JointSide::wheel)].now.position.x;
        const double gap = joint.rows.rows[0].gap;
        joint.rows = joint_rows(joint.model(), joint.state.anchors, bodies, joint.stops, &joint.rows);
        // A spring between bodies that it cannot push has no link, and a driven body stretches it.
        if (joint.is_spring() && joint.size == infinity)
            island.result.energy.added_by_forces +=
                spring_energy(joint.model(), joint.rows.rows[0].gap) - spring_energy(joint.model(), gap);
    }
    for (Link& link : links) {
        link.row = island_row(island, joint_of(link), source_of(link));
        link.gap = source_of(link).gap;
    }
    island.result.work += std::ssize(joints);
}

JointRows Rigging::rows_after(const ExactIsland& island, const IslandJoint& joint, double seconds,
                              std::array<BodyState, 4>& states) const {
    for (std::size_t side = 0; side < states.size(); ++side) {
        const IslandBody& body = island.bodies[joint.bodies[side]];
        states[side] = body.moves || body.driven ? state_after(body, seconds, true) : body.state();
    }
    JointAnchors anchors = joint.state.anchors;
    if (has_wheel(joint.model())) anchors.side_a = states[static_cast<std::size_t>(JointSide::wheel)].position.x;
    return joint_rows(joint.model(), anchors, {states[0], states[1]}, joint.stops, &joint.rows);
}

double Rigging::reach(const Link& link) const {
    const bool is_loaded = link.force > 0 && !joint_of(link).is_spring();
    const double size = source_of(link).is_stop ? source_of(link).span : joint_of(link).size;
    return touching_distance + (is_loaded ? loaded_rope_slack * size : 0);
}

void Rigging::add_load(JointLoad& load, const Link& link, double amount) const {
    const JointRow& source = source_of(link);
    const Jacobian& jacobian = source.jacobian;
    const auto add = [&](JointSide side, const Vec3& arm, const Vec3& push) {
        if (side != JointSide::a && side != JointSide::b) return;
        if (!jacobian.angular) (side == JointSide::a ? load.force_a : load.force_b) += push;
        (side == JointSide::a ? load.torque_a : load.torque_b) += jacobian.angular ? push : glm::cross(arm, push);
    };
    add(source.first, jacobian.arm_a, -amount * source.normal);
    add(source.second, jacobian.arm_b, amount * jacobian.normal_b);
    const JointModel& model = joint_of(link).model();
    if (link.index == 0 && has_ends(model.kind)) load.tension += model.push_only ? -amount : amount;
}

JointPlace Rigging::move_to_points(JointLoad& load, const ExactIsland& island, const IslandJoint& joint) const {
    const JoinedStates bodies = joined_states(island, joint);
    const JointPlace place = place_of(joint.model(), joint.state.anchors, bodies);
    if (has_ends(joint.model().kind) || joint.model().kind == JointKind::ball) {
        load.torque_a = load.torque_b = Vec3(0);
    } else {
        load.torque_a -= glm::cross(place.point_a - bodies.a.position, load.force_a);
        load.torque_b -= glm::cross(place.point_b - bodies.b.position, load.force_b);
    }
    return place;
}

void Rigging::note_impulse(const Link& link, double amount) {
    JointLoad load;
    add_load(load, link, amount);
    joints[link.joint].state.impulse += load.force_a;
}

void Rigging::finish(ExactIsland& island) {
    ExactResult& result = island.result;
    for (const Link& link : links) {
        JointState& state = joints[link.joint].state;
        state.row_forces[link.index] = link.force;
        state.strained = state.strained || link.yields;
    }
    result.joints.resize(joints.size());
    for (IslandJoint& joint : joints) {
        if (has_wheel(joint.model()))
            joint.state.wheel_speed = island.bodies[joint.body(JointSide::wheel)].now.velocity.x;
        if (joint.state.strained) ++joint.state.strained_steps;
        result.restless = result.restless || (joint.state.holds() && std::abs(joint.state.wheel_speed) > holding_speed);
        result.joints[joint.place] = joint.state;
    }
}

}  // namespace carom
