#include "edit/part_edits.hpp"

#include "edit/rounding.hpp"
#include "scene/parts.hpp"
#include "text/json.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double new_spring_rate = 100;  // N/m for each kg: it swings in 0.6 s, and its weight stretches it by 0.1 m
constexpr double new_burst_energy = 2;   // J for each kg of the lighter body, which leaves at up to 2 m/s
constexpr double new_burst_delay = 0.5;  // s, so that it is seen to go off

bool body_moves(const Session& session, BodyId id) {
    return session.exists(id) && session.world().models()[id].moves();
}

// The lighter of those that move.
double lighter_mass(const Session& session, BodyId a, BodyId b) {
    const std::span<const BodyModel> models = session.world().models();
    return body_moves(session, b) ? std::min(models[a].mass, models[b].mass) : models[a].mass;
}

// Nothing for a body's centre, which is what a part takes unless it is told.
std::optional<Vec3> unless_centre(const Session& session, const PickedPoint& picked) {
    const bool is_centre = picked.body != no_body && picked.point == session.states()[picked.body].position;
    return is_centre ? std::nullopt : std::optional(picked.point);
}

Vec3 nearest_axis(const Vec3& direction) {
    const Vec3 size = glm::abs(direction);
    return Mat3(1)[size.z >= size.x && size.z >= size.y ? 2 : size.y >= size.x ? 1 : 0];
}

// To two digits of its largest part.
Vec3 force_for(const Vec3& arrow, double force_scale) {
    const Vec3 force = arrow / force_scale;
    if (force == Vec3(0)) return force;
    const double step = round_step_below(glm::length(force) / 10);
    return Vec3(snapped_to(force.x, step), snapped_to(force.y, step), snapped_to(force.z, step));
}

// Each end hangs straight down from a point as high as the other's.
void hang_pulley(JointModel& model, const Vec3& a, const Vec3& b, double body_size, const Viewpoint& view) {
    const double rise = std::max(view.distance / 6, 3 * body_size);
    const double height =
        snapped_to(std::max(glm::dot(a, view.zenith), glm::dot(b, view.zenith)) + rise, round_step_below(rise / 4));
    model.over_a = tidied(across(a, view.zenith) + height * view.zenith);
    model.over_b = tidied(across(b, view.zenith) + height * view.zenith);
}

JointDef place_joint(const Session& session, JointKind kind, PickedPoint a, PickedPoint b, const Viewpoint& view) {
    const Vec3 first = a.point;
    if (!body_moves(session, a.body)) std::swap(a, b);
    JointDef joint{.model = {.kind = kind, .a = a.body, .b = b.body == a.body ? no_body : b.body}};
    if (has_ends(kind)) {
        joint.model.b = b.body;
        joint.at_a = unless_centre(session, a);
        joint.at_b = unless_centre(session, b);
    }
    if (kind == JointKind::spring)
        joint.model.stiffness = round_step_below(new_spring_rate * lighter_mass(session, a.body, b.body));
    if (kind == JointKind::pulley)
        hang_pulley(joint.model, a.point, b.point, session.world().models()[a.body].shape.outer_radius(), view);
    if (kind == JointKind::ball || kind == JointKind::hinge) joint.at = first;
    if (kind == JointKind::hinge) joint.axis = nearest_axis(view.forward);
    if (kind == JointKind::slider) joint.axis = a.point == b.point ? view.right : tidied(b.point - a.point);
    return joint;
}

void move_end(const Session& session, JointDef& joint, Grip grip, const PickedPoint& to) {
    JointModel& model = joint.model;
    const JoinedStates bodies = joined_states(model, session.states());
    const double span = place_of(model, fixed_to_bodies(joint, bodies).anchors, bodies).distance;
    constexpr double same_length_share = 1e-6;
    if (model.length && std::abs(*model.length - span) <= same_length_share * span) model.length.reset();
    if (grip == Grip::over_a || grip == Grip::over_b) {
        (grip == Grip::over_a ? model.over_a : model.over_b) = to.point;
    } else if (grip == Grip::b) {
        model.b = to.body == model.a ? no_body : to.body;
        joint.at_b = unless_centre(session, {model.b, to.point});
    } else if (to.body != model.b && body_moves(session, to.body)) {
        model.a = to.body;
        joint.at_a = unless_centre(session, to);
    }
}

}  // namespace

std::optional<PartDef> editable_part(const Session& session, std::string_view name) {
    if (name.empty()) return std::nullopt;
    if (edit_target(session) == Target::start) {
        if (std::optional<PartDef> part = find_part(session.scene().mechanism, name)) return part;
    }
    return session.part(name);
}

PlacedPart place_part(const Session& session, const PartDef& kind, PickedPoint first, PickedPoint second,
                      const Viewpoint& view, double force_scale) {
    if (std::holds_alternative<ForceDef>(kind)) {
        if (!body_moves(session, first.body)) return {kind, "a force acts on a body that moves"};
        return {ForceDef{.body = first.body,
                         .force = force_for(second.point - first.point, force_scale),
                         .at = unless_centre(session, first)}};
    }
    if (!body_moves(session, first.body) && !body_moves(session, second.body))
        return {kind, "one of its ends must be on a body that moves"};
    if (const auto* joint = std::get_if<JointDef>(&kind))
        return {place_joint(session, joint->model.kind, first, second, view)};
    if (first.body == no_body || second.body == no_body) return {kind, "a burst needs two bodies"};
    if (!body_moves(session, first.body)) std::swap(first, second);
    return {Burst{.a = first.body,
                  .b = second.body,
                  .time = snapped_to(session.time() + new_burst_delay, 0.1),
                  .energy = round_step_below(new_burst_energy * lighter_mass(session, first.body, second.body))}};
}

std::vector<PartGrip> grips_of(const Session& session, const PartDef& part, double force_scale) {
    const auto centre = [&](BodyId id) { return id == no_body ? Vec3(0) : session.states()[id].position; };
    if (const auto* force = std::get_if<ForceDef>(&part)) {
        const Vec3 at = force->at.value_or(centre(force->body));
        const Vec3 tip = at + force->force * force_scale;
        return {{Grip::tip, tip, at}, {Grip::at, at, tip}};
    }
    const auto* joint = std::get_if<JointDef>(&part);
    if (joint == nullptr || joint->model.kind == JointKind::weld) return {};
    const JointModel& model = joint->model;
    const Vec3 a = (has_ends(model.kind) ? joint->at_a : joint->at).value_or(centre(model.a));
    const Vec3 b = joint->at_b.value_or(centre(model.b));
    if (model.kind == JointKind::pulley) {
        return {{Grip::a, a, model.over_a},
                {Grip::b, b, model.over_b},
                {Grip::over_a, model.over_a, a},
                {Grip::over_b, model.over_b, b}};
    }
    if (has_ends(model.kind)) return {{Grip::a, a, b}, {Grip::b, b, a}};
    std::vector<PartGrip> grips;
    if (model.kind != JointKind::slider) grips.push_back({Grip::at, a, a});
    if (model.kind == JointKind::ball) return grips;
    const Vec3 axis = to_unit(joint->axis);
    const PlacedShape body = place(session.world().models()[model.a].shape, session.states()[model.a]);
    const double reach = body.shape.is_plane() ? 1 : extent_along(body, axis) + body.shape.outer_radius() / 2;
    grips.push_back({Grip::tip, a + reach * axis, a});
    return grips;
}

PartDef with_grip_at(const Session& session, PartDef part, Grip grip, const PickedPoint& to, double force_scale) {
    if (auto* force = std::get_if<ForceDef>(&part)) {
        if (grip == Grip::tip) {
            force->force =
                force_for(to.point - force->at.value_or(session.states()[force->body].position), force_scale);
        } else if (body_moves(session, to.body)) {
            force->body = to.body;
            force->at = unless_centre(session, to);
        }
    } else if (auto* joint = std::get_if<JointDef>(&part)) {
        if (grip == Grip::at) {
            joint->at = to.point;
        } else if (grip == Grip::tip) {
            const Vec3 axis = tidied(to.point - joint->at.value_or(session.states()[joint->model.a].position));
            if (axis != Vec3(0)) joint->axis = tidied(to_unit(axis));
        } else {
            move_end(session, *joint, grip, to);
        }
    }
    return part;
}

MechanismDef copied_parts(const Session& session, std::span<const BodyId> originals, const Vec3& shift) {
    const World& world = session.world();
    if (world.mechanism().empty()) return {};
    const bool is_start = edit_target(session) == Target::start;
    MechanismDef parts = is_start ? session.scene().mechanism : parts_from_moment(world, session.states(), 0);
    const auto first_copy = static_cast<BodyId>(world.body_count());
    std::vector<BodyId> new_ids(first_copy, no_body);
    for (BodyId id = 0; id < first_copy; ++id) {
        if (!body_moves(session, id)) new_ids[id] = id;  // a copy hangs from the same beam
    }
    for (BodyId i = 0; i < originals.size(); ++i) new_ids[originals[i]] = first_copy + i;
    renumber_bodies(parts, new_ids);
    const auto has_no_copy = [&](const auto& part) {
        const BodyPair pair = bodies_of(part);
        return pair.a < first_copy && (pair.b == no_body || pair.b < first_copy);
    };
    std::erase_if(parts.joints, has_no_copy);
    std::erase_if(parts.forces, has_no_copy);
    std::erase_if(parts.bursts, has_no_copy);

    const auto carry = [&](std::optional<Vec3>& point) {
        if (point) point = tidied(*point + shift);
    };
    for (JointDef& joint : parts.joints) {
        // An end at the centre of a beam that stays behind must move along the beam too.
        if (const BodyId b = joint.model.b; has_ends(joint.model.kind) && b < first_copy && !joint.at_b)
            joint.at_b = session.states()[b].position;
        for (std::optional<Vec3>* point : {&joint.at_a, &joint.at_b, &joint.at}) carry(*point);
        if (joint.model.kind != JointKind::pulley) continue;
        for (Vec3* point : {&joint.model.over_a, &joint.model.over_b}) *point = tidied(*point + shift);
    }
    for (ForceDef& force : parts.forces) carry(force.at);
    return parts;
}

}  // namespace carom
