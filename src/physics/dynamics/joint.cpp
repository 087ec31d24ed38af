#include "dynamics/joint.hpp"

#include "core/portable.hpp"
#include "core/tolerances.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double shortest_joint = 1e-5;  // m, as for the size of a body

double spool_radius(const Vec3& point) { return portable::hypot(point.x, point.z); }

// How fast a point of the body moves away from a fixed point.
double receding_speed(const BodyState& body, const Vec3& point, const Vec3& from) {
    const double distance = glm::distance(point, from);
    return distance > 0 ? glm::dot(body.velocity_at(point), point - from) / distance : 0;
}

// Takes the bodies' present pose as the one to hold.
void hold_pose(JointAnchors& anchors, const JoinedStates& bodies) {
    anchors.on_b = point_in_body(bodies.b, point_in_world(bodies.a, anchors.on_a));
    anchors.rest = glm::conjugate(bodies.a.orientation) * bodies.b.orientation;
}

// A wheel starts at the speed of its rope if both ends agree on that. Otherwise the rope jerks it.
void start_wheel(const JointModel& model, JointState& state, const JoinedStates& bodies) {
    if (model.kind != JointKind::pulley) return;
    const JointPlace place = place_of(model, state.anchors, bodies);
    state.anchors.side_a = glm::distance(place.point_a, model.over_a);
    const double out_a = receding_speed(bodies.a, place.point_a, model.over_a);
    const double out_b = receding_speed(bodies.b, place.point_b, model.over_b);
    state.wheel_speed = std::abs(out_a + out_b) < holding_speed ? out_a : 0;
}

}  // namespace

JoinedStates joined_states(const JointModel& model, std::span<const BodyState> states) {
    return {states[model.a], model.b == no_body ? BodyState() : states[model.b]};
}

Vec3 leaving_point(const JointAnchors& anchors, const Vec3& point) {
    const double radius = spool_radius(anchors.on_a);
    const double reach = spool_radius(point);
    if (reach == 0) return anchors.on_a;
    const Vec3 outward = Vec3(point.x, 0, point.z) / reach;
    const double cosine = std::min(radius / reach, 1.0);
    const Vec3 onward = anchors.hand * glm::cross(Vec3(0, 1, 0), outward);
    return radius * (cosine * outward - std::sqrt(1 - square(cosine)) * onward) + Vec3(0, anchors.on_a.y, 0);
}

JointPlace place_of(const JointModel& model, const JointAnchors& anchors, const JoinedStates& bodies) {
    JointPlace place{.point_b = point_in_world(bodies.b, anchors.on_b), .axis = bodies.a.orientation * anchors.axis};
    place.point_a = point_in_world(
        bodies.a, model.wound ? leaving_point(anchors, point_in_body(bodies.a, place.point_b)) : anchors.on_a);
    place.distance = model.kind == JointKind::pulley
                         ? glm::distance(place.point_a, model.over_a) + glm::distance(place.point_b, model.over_b)
                         : glm::distance(place.point_a, place.point_b);
    return place;
}

std::string_view fault_in(const JointDef& def, const JoinedStates& bodies) {
    const JointModel& model = def.model;
    if (model.a == model.b) return "a joint cannot join a body to itself";
    if (model.b == no_body && model.on_touch) return "a joint that is made on touch needs a body b to touch";
    if (model.until && !model.on_touch && *model.until <= model.from) return "until must be later than from";
    if (def.axis == Vec3(0)) return "the axis must not be zero";
    if (!has_ends(model.kind)) return {};
    if (model.b == no_body && !def.at_b) return "a joint without a body b needs at_b, its point in the world";
    if (model.kind == JointKind::spring) return {};

    const Joint joint = fixed_to_bodies(def, bodies);
    const JointPlace place = place_of(model, joint.anchors, bodies);
    if (model.wound) {
        const double radius = spool_radius(joint.anchors.on_a);
        if (radius < shortest_joint) return "a wound rope needs an at_a that is off the body's own y axis";
        if (spool_radius(point_in_body(bodies.a, place.point_b)) <= radius)
            return "the other end of a wound rope must lie outside its spool";
    }
    if (model.kind == JointKind::pulley && std::min(glm::distance(place.point_a, model.over_a),
                                                    glm::distance(place.point_b, model.over_b)) < shortest_joint)
        return "an end of the rope lies at its pulley; move it, or over_a or over_b";
    if (joint.anchors.length >= shortest_joint) return {};
    return "its length is zero; to hold two points together, use a ball joint";
}

Joint fixed_to_bodies(const JointDef& def, const JoinedStates& bodies) {
    Joint joint{.name = def.name, .model = def.model, .has_point = def.at.has_value()};
    JointAnchors& anchors = joint.anchors;
    const auto own = [](const BodyState& body, const std::optional<Vec3>& point) {
        return point ? point_in_body(body, *point) : Vec3(0);
    };
    if (!has_ends(def.model.kind)) {
        const double largest = std::max({std::abs(def.axis.x), std::abs(def.axis.y), std::abs(def.axis.z)});
        anchors.axis = glm::conjugate(bodies.a.orientation) * glm::normalize(def.axis / largest);
        anchors.on_a = own(bodies.a, def.at);
        hold_pose(anchors, bodies);
        return joint;
    }
    anchors.on_a = own(bodies.a, def.at_a);
    anchors.on_b = own(bodies.b, def.at_b);
    if (def.model.wound) {
        const Vec3 other = point_in_body(bodies.a, point_in_world(bodies.b, anchors.on_b));
        anchors.hand = glm::cross(anchors.on_a, other).y < 0 ? -1 : 1;
        anchors.on_a = leaving_point(anchors, other);
    }
    anchors.length = def.model.length.value_or(place_of(def.model, anchors, bodies).distance);
    return joint;
}

JointDef as_it_stands(const Joint& joint, const JointState& state, const JoinedStates& bodies) {
    JointDef def{.name = joint.name, .model = joint.model};
    const JointKind kind = joint.model.kind;
    const JointPlace place = place_of(joint.model, state.anchors, bodies);
    const bool waits = state.phase == JointPhase::waiting;
    if (has_ends(kind)) {
        if (state.anchors.on_a != Vec3(0)) def.at_a = place.point_a;
        if (state.anchors.on_b != Vec3(0) || joint.model.b == no_body) def.at_b = place.point_b;
        if (kind != JointKind::rod || !waits) def.model.length = state.anchors.length;
    }
    if ((kind == JointKind::ball || kind == JointKind::hinge) && (joint.has_point || !waits)) def.at = place.point_a;
    if (kind == JointKind::hinge || kind == JointKind::slider) def.axis = place.axis;
    return def;
}

JointState first_state(const Joint& joint, const JoinedStates& bodies, double time) {
    JointState state{.anchors = joint.anchors};
    if (joint.model.until && *joint.model.until <= time) {
        state.phase = JointPhase::cut;
    } else if (!joint.model.on_touch && joint.model.from <= time) {
        state.phase = JointPhase::holding;
        start_wheel(joint.model, state, bodies);
    }
    return state;
}

void begin_joint(const Joint& joint, JointState& state, const JoinedStates& bodies, const std::optional<Vec3>& touch) {
    const JointModel& model = joint.model;
    JointAnchors& anchors = state.anchors;
    state.phase = JointPhase::holding;
    if (!has_ends(model.kind)) {
        if (touch && !joint.has_point) anchors.on_a = point_in_body(bodies.a, *touch);
        hold_pose(anchors, bodies);
    }
    if (model.kind == JointKind::rod && !model.length) anchors.length = place_of(model, anchors, bodies).distance;
    if (model.wound) anchors.on_a = point_in_body(bodies.a, place_of(model, anchors, bodies).point_a);
    start_wheel(model, state, bodies);
    state.wheel_speed = 0;  // it has had no rope to turn it
}

double elastic_energy(const JointModel& model, const JointState& state, const JoinedStates& bodies) {
    if (model.kind != JointKind::spring || !state.holds()) return 0;
    const double stretch = place_of(model, state.anchors, bodies).distance - state.anchors.length;
    return model.push_only && stretch > 0 ? 0 : model.stiffness * square(stretch) / 2;
}

}  // namespace carom
