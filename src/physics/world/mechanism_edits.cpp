#include "world/mechanism_edits.hpp"

#include "core/assert.hpp"
#include "world/sleep.hpp"

#include <utility>

namespace carom {
namespace {

void wake_bodies(WorldState& world, std::initializer_list<BodyId> bodies) {
    for (BodyId id : bodies) {
        if (id == no_body) continue;
        wake_islands_of(world, {&id, 1});
        world.now.status[id].calm_seconds = 0;
    }
}

JointEnergy energy_in_joint(const WorldState& world, std::size_t index) {
    const Joint& joint = world.table().mechanism.joints[index];
    if (!joint.exists) return {};
    const JointState& state = world.now.joints[index];
    return {elastic_energy(joint.model, state, joined_states(joint.model, world.now.states)),
            wheel_energy(joint.model, state)};
}

bool is_same_fitting(const Joint& old, const Joint& joint) {
    JointAnchors anchors = joint.anchors;
    anchors.length = old.anchors.length;
    const JointModel& then = old.model;
    const JointModel& now = joint.model;
    return old.exists && anchors == old.anchors && then.kind == now.kind && then.a == now.a && then.b == now.b &&
           then.wound == now.wound && (then.wheel_mass > 0) == (now.wheel_mass > 0) && then.from == now.from &&
           then.on_touch == now.on_touch && then.over_a == now.over_a && then.over_b == now.over_b;
}

void change_joint(WorldState& world, std::size_t index, const Joint& joint) {
    std::vector<Joint>& joints = world.mechanism_to_change().joints;
    if (index == joints.size()) {
        joints.push_back({.exists = false});
        world.now.joints.emplace_back();
    }
    const JointEnergy before = energy_in_joint(world, index);
    const Joint old = std::exchange(joints[index], joint);
    JointState& state = world.now.joints[index];
    const double time = world.now.time();
    const bool is_cut = !joint.exists || joint.model.until.value_or(infinity) <= time;
    if (!is_same_fitting(old, joint) || (state.phase == JointPhase::cut && !is_cut)) {
        state = first_state(joint, joined_states(joint.model, world.now.states), time);
    } else if (joint.anchors.length != old.anchors.length) {
        state.anchors.length = joint.anchors.length;
    }
    if (is_cut) {
        state.phase = JointPhase::cut;
        state.load = {};
        state.strained = false;
    }
    const JointEnergy after = energy_in_joint(world, index);
    world.now.flow.added_by_user += after.elastic + after.kinetic - before.elastic - before.kinetic;
    wake_bodies(world, {old.model.a, old.model.b, joint.model.a, joint.model.b});
}

template <class Item>
Item replace_item(std::vector<Item>& list, std::size_t index, const Item& item) {
    CAROM_ASSERT(index <= list.size());
    if (index == list.size()) list.emplace_back();
    return std::exchange(list[index], item);
}

}  // namespace

void change_part(WorldState& world, std::size_t index, const Part& part) {
    if (const auto* joint = std::get_if<Joint>(&part)) {
        change_joint(world, index, *joint);
    } else if (const auto* force = std::get_if<AppliedForce>(&part)) {
        wake_bodies(world, {replace_item(world.mechanism_to_change().forces, index, *force).own.body, force->own.body});
    } else {
        replace_item(world.mechanism_to_change().bursts, index, std::get<Burst>(part));
    }
}

void remove_parts_of(WorldState& world, BodyId body) {
    const auto remove = [&](const auto& list, const auto& is_of_body) {
        for (std::size_t index = 0; index < list.size(); ++index) {
            if (!list[index].exists || !is_of_body(list[index])) continue;
            auto part = list[index];
            part.exists = false;
            change_part(world, index, part);
        }
    };
    const Mechanism& parts = world.table().mechanism;
    remove(parts.joints, [&](const Joint& joint) { return joint.model.a == body || joint.model.b == body; });
    remove(parts.forces, [&](const AppliedForce& force) { return force.own.body == body; });
    remove(parts.bursts, [&](const Burst& burst) { return burst.a == body || burst.b == body; });
}

void wake_joined_to(WorldState& world, BodyId body) {
    for (const Joint& joint : world.table().mechanism.joints) {
        if (joint.exists && (joint.model.a == body || joint.model.b == body))
            wake_bodies(world, {joint.model.a, joint.model.b});
    }
}

JointEnergy energy_in_joints(const WorldState& world) {
    JointEnergy sum;
    for (std::size_t index = 0; index < world.now.joints.size(); ++index) {
        const JointEnergy one = energy_in_joint(world, index);
        sum.elastic += one.elastic;
        sum.kinetic += one.kinetic;
    }
    return sum;
}

}  // namespace carom
