#include "session/lasting_edits.hpp"

#include "collision/contact_points.hpp"

#include <algorithm>

namespace carom {
namespace {

// The length of a wound rope is only what has come off its spool so far.
bool takes_length(const JointModel& model, const JointModel& source) {
    return model.kind == source.kind && source.length && !model.wound && !source.wound;
}

void take_numbers(JointModel& model, const JointModel& source) {
    if (model.kind != source.kind) return;
    model.e = source.e;
    model.stiffness = source.stiffness;
    model.damping = source.damping;
    model.push_only = source.push_only;
    model.wheel_mass = source.wheel_mass;
    model.collide = source.collide;
    if (takes_length(model, source)) model.length = source.length;
}

}  // namespace

BodyDef with_make_of(BodyDef body, const BodyModel& model, const BodyLabel& label) {
    BodyModel kept = model;
    kept.is_static = body.model.is_static;
    if (body.model.shape.is_plane()) kept.shape = body.model.shape;  // which holds only the way that it faces
    body.model = kept;
    body.label.color = label.color;
    return body;
}

void keep_lying(BodyDef& body, const Shape& old_shape, std::span<const PlacedShape> supports) {
    constexpr double lying_gap = 0.01;  // of its inner radius
    const PlacedShape old = place(old_shape, body.state);
    const PlacedShape resized = place(body.model.shape, body.state);
    for (const PlacedShape& support : supports) {
        ContactPoints points;
        const double reach = resized.shape.outer_radius();
        if (find_contact_points({support}, {old}, reach, points) > reach) continue;
        const auto nearest = std::ranges::min_element(points, {}, &ContactPoint::gap);
        if (nearest == points.end()) continue;
        const Vec3& normal = nearest->normal;
        const double growth = extent_along(resized, -normal) - extent_along(old, -normal);
        const bool was_lying = nearest->gap < lying_gap * old_shape.inner_radius();
        body.state.position += normal * (was_lying ? growth : std::max(0.0, growth - nearest->gap));
    }
}

Part with_numbers_of(Part part, const Part& source) {
    if (auto* joint = std::get_if<Joint>(&part)) {
        const auto& other = std::get<Joint>(source);
        take_numbers(joint->model, other.model);
        if (takes_length(joint->model, other.model))
            joint->anchors.length = joint->model.length.value_or(joint->anchors.length);
    } else if (auto* force = std::get_if<AppliedForce>(&part)) {
        const ForceDef& other = std::get<AppliedForce>(source).own;
        if (force->own.turns != other.turns) return part;
        force->own.force = other.force;
        force->own.torque = other.torque;
    } else {
        std::get<Burst>(part).energy = std::get<Burst>(source).energy;
    }
    return part;
}

void keep_numbers(MechanismDef& start, std::span<const BodyDef> bodies, const Mechanism& running) {
    for (std::size_t i = 0; i < std::min(start.joints.size(), running.joints.size()); ++i)
        take_numbers(start.joints[i].model, running.joints[i].model);
    for (std::size_t i = 0; i < std::min(start.forces.size(), running.forces.size()); ++i) {
        ForceDef& def = start.forces[i];
        const BodyState& body = bodies[def.body].state;
        const AppliedForce given = fixed_to_body(def, body);
        const auto kept = std::get<AppliedForce>(with_numbers_of(given, running.forces[i]));
        if (kept == given) continue;
        const ForceDef changed = as_it_stands(kept, body);
        def.force = changed.force;
        def.torque = changed.torque;
    }
    for (std::size_t i = 0; i < std::min(start.bursts.size(), running.bursts.size()); ++i)
        start.bursts[i].energy = running.bursts[i].energy;
}

}  // namespace carom
