// What the tests of joints in bulk share.
#pragma once

#include "world/in_bulk.hpp"
#include "world/mechanism_edits.hpp"

namespace carom {

inline const Settings in_space = with_law({}, Vec3(0));

inline BodyDef weighing(BodyDef body, double mass) {
    body.model.mass = mass;
    return body;
}

inline JointDef line_to(JointKind kind, BodyId a, const Vec3& point) {
    return {.model = {.kind = kind, .a = a}, .at_b = point};
}

inline JointDef pin(JointKind kind, BodyId a, BodyId b, const Vec3& at) {
    return {.model = {.kind = kind, .a = a, .b = b}, .at = at};
}

inline double widest_gap(std::span<const Joint> joints, std::span<const BodyState> states) {
    double widest = 0;
    for (const Joint& joint : joints) {
        const JointPlace place = place_of(joint.model, joint.anchors, joined_states(joint.model, states));
        widest = std::max(widest, std::abs(place.distance - joint.anchors.length));
    }
    return widest;
}

inline double widest_gap(const InBulk& bulk) {
    return widest_gap(bulk.world().table().mechanism.joints, bulk.world().now.states);
}

// The energy in the bodies and joints, with all that the ledger says has left them. It should never change.
inline double accounted(const InBulk& bulk) {
    const WorldState& world = bulk.world();
    const JointEnergy in_joints = energy_in_joints(world);
    const EnergyFlow& flow = bulk.energy;
    double sum = in_joints.elastic + in_joints.kinetic + flow.lost_to_restitution + flow.lost_to_friction +
                 flow.lost_to_damping - flow.added_by_forces - flow.added_by_user;
    for (BodyId id = 0; id < world.now.states.size(); ++id) {
        const BodyModel& model = world.table().models[id];
        if (!model.moves() || model.driven) continue;
        sum += kinetic_energy(model.mass, model.inertia(), bulk[id]) +
               potential_energy(model.mass, world.now.settings.gravity, bulk[id].position);
    }
    return sum;
}

}  // namespace carom
