#include "edit/swinging.hpp"

#include "edit/placing.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double same_place_in_swing = 1e-6;  // of the body's radius
constexpr double taut_share = 0.999;          // of a rope's length; inside a step it may be shown a little short

struct Tie {
    Vec3 own{0};
    Swing swing;
    bool has_ends = false;
};

// Empty unless every joint that holds the body ties it to something fixed. Springs and slack ropes do not hold it.
std::vector<Tie> ties_of(const Session& session, BodyId body) {
    const World& world = session.world();
    std::vector<Tie> ties;
    for (std::size_t id = 0; id < world.joint_states().size(); ++id) {
        const JointModel& model = world.mechanism().joints[id].model;
        const JointState& state = world.joint_states()[id];
        if (!state.holds() || (model.a != body && model.b != body) || model.kind == JointKind::spring) continue;
        const JointPlace at = place_of(model, state.anchors, joined_states(model, session.states()));
        if (model.kind == JointKind::rope && at.distance < taut_share * state.anchors.length) continue;
        const bool is_a = model.a == body;
        const BodyId other = is_a ? model.b : model.a;
        const bool can_swing = model.kind != JointKind::pulley && model.kind != JointKind::slider &&
                               model.kind != JointKind::weld && !model.wound;
        if (!can_swing || (other != no_body && world.models()[other].moves())) return {};
        ties.push_back({is_a ? at.point_a : at.point_b,
                        {is_a ? at.point_b : at.point_a, model.kind == JointKind::hinge ? at.axis : Vec3(0)},
                        has_ends(model.kind)});
    }
    return ties;
}

}  // namespace

std::optional<Swing> swing_of(const Session& session, BodyId body) {
    const std::vector<Tie> ties = ties_of(session, body);
    if (ties.empty() || !session.settings().rotation) return std::nullopt;
    const double near = same_place_in_swing * session.world().models()[body].shape.outer_radius();
    Swing swing = ties.front().swing;
    for (const Tie& tie : ties) {
        const Vec3 apart = tie.swing.pivot - swing.pivot;
        if (swing.axis == Vec3(0)) swing.axis = glm::length(apart) > near ? glm::normalize(apart) : tie.swing.axis;
        // Strings side by side, as on a garden swing, let it move in another way too.
        const bool is_beside =
            tie.has_ends && glm::length(apart) > near && glm::distance(tie.own, ties.front().own) > near;
        const bool is_askew = glm::length(glm::cross(tie.swing.axis, swing.axis)) > same_place_in_swing;
        if (is_beside || is_askew || glm::length(across(apart, swing.axis)) > near) return std::nullopt;
    }
    const bool has_arm = glm::distance(session.states()[body].position, swing.pivot) > near;
    return has_arm || swing.axis != Vec3(0) ? std::optional(swing) : std::nullopt;
}

BodyState swung(const Session& session, BodyId body, const Swing& swing, const Vec3& held, const Vec3& pull) {
    BodyDef moved = session.body(body);
    const BodyState before = moved.state;
    // Pulled by a point of its near side, a bob that can swing any way would leave its plane.
    const Vec3 arm = across((swing.axis == Vec3(0) ? before.position : held) - swing.pivot, swing.axis);
    const Vec3 wanted = arm + across(pull, swing.axis);
    const Vec3 side = glm::cross(arm, wanted);
    if (length_squared(side) == 0) return before;
    const Quat turn = turn_by(glm::normalize(side) * std::atan2(glm::length(side), glm::dot(arm, wanted)));
    moved.state.position = swing.pivot + turn * (before.position - swing.pivot);
    moved.state.orientation = glm::normalize(turn * before.orientation);

    // What it overlaps already, such as the post of its hinge, is no obstacle.
    std::vector<Obstacle> obstacles = obstacles_in(session, {&body, 1});
    const BodyDef now = session.body(body);
    std::erase_if(obstacles, [&](const Obstacle& one) {
        return !overlaps_any(moved, {&one, 1}) || overlaps_any(now, {&one, 1});
    });
    return obstacles.empty() ? moved.state : before;
}

}  // namespace carom
