#include "edit/swinging.hpp"

#include "core/portable.hpp"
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

// Springs and slack ropes hold nothing in place.
bool binds(const Session& session, JointId id) {
    const JointModel& model = session.world().mechanism().joints[id].model;
    const JointState& state = session.world().joint_states()[id];
    if (!state.holds() || model.kind == JointKind::spring) return false;
    return model.kind != JointKind::rope ||
           place_of(model, state.anchors, joined_states(model, session.states())).distance >=
               taut_share * state.anchors.length;
}

// The bodies that joints bind to `body`, and only by way of it to anything fixed.
std::vector<BodyId> bodies_hanging_from(const Session& session, BodyId body) {
    const World& world = session.world();
    const auto ground = static_cast<BodyId>(world.body_count());
    const auto node = [&](BodyId id) {
        return id == no_body || !world.models()[id].moves() || world.models()[id].driven ? ground : id;
    };
    std::vector<std::vector<BodyId>> neighbours(ground + 1);
    const auto link = [&](BodyId a, BodyId b) {
        neighbours[a].push_back(b);
        neighbours[b].push_back(a);
    };
    for (JointId id = 0; id < world.joint_states().size(); ++id) {
        if (!binds(session, id)) continue;
        const JointModel& model = world.mechanism().joints[id].model;
        link(node(model.a), node(model.b));
        if (model.kind != JointKind::pulley) continue;
        for (const BodyId end : {model.a, model.b}) link(node(end), ground);
    }
    std::vector<bool> is_seen(ground + 1);
    is_seen[body] = is_seen[ground] = true;
    const auto reached_from = [&](BodyId first) {
        std::vector<BodyId> found{first};
        for (std::size_t i = 0; i < found.size(); ++i) {
            for (const BodyId next : neighbours[found[i]]) {
                if (!is_seen[next]) found.push_back(next);
                is_seen[next] = true;
            }
        }
        found.erase(found.begin());
        return found;
    };
    reached_from(ground);
    return reached_from(body);
}

// The joints by which the body hangs. Empty if one of them is of a kind that it cannot swing on.
std::vector<Tie> ties_of(const Session& session, BodyId body, std::span<const BodyId> carried) {
    const World& world = session.world();
    std::vector<Tie> ties;
    for (JointId id = 0; id < world.joint_states().size(); ++id) {
        const JointModel& model = world.mechanism().joints[id].model;
        const bool is_a = model.a == body;
        if ((!is_a && model.b != body) || !binds(session, id)) continue;
        if (std::ranges::find(carried, is_a ? model.b : model.a) != carried.end()) continue;
        if (model.kind == JointKind::pulley || model.kind == JointKind::slider || model.kind == JointKind::weld ||
            model.wound)
            return {};
        const JointPlace at = place_of(model, world.joint_states()[id].anchors, joined_states(model, session.states()));
        ties.push_back({is_a ? at.point_a : at.point_b,
                        {is_a ? at.point_b : at.point_a, model.kind == JointKind::hinge ? at.axis : Vec3(0)},
                        has_ends(model.kind)});
    }
    return ties;
}

}  // namespace

std::optional<Swing> swing_of(const Session& session, BodyId body) {
    if (session.world().joint_states().empty() || !session.settings().rotation) return std::nullopt;
    std::vector<BodyId> carried = bodies_hanging_from(session, body);
    const std::vector<Tie> ties = ties_of(session, body, carried);
    if (ties.empty()) return std::nullopt;
    const double near = same_place_in_swing * session.world().models()[body].shape.outer_radius();
    Swing swing = ties.front().swing;
    swing.carried = std::move(carried);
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

std::vector<BodyEdit> swung(const Session& session, BodyId body, const Swing& swing, const Vec3& held,
                            const Vec3& pull) {
    // Pulled by a point of its near side, a bob that can swing any way would leave its plane.
    const Vec3 arm = across((swing.axis == Vec3(0) ? session.states()[body].position : held) - swing.pivot, swing.axis);
    const Vec3 wanted = arm + across(pull, swing.axis);
    const Vec3 side = glm::cross(arm, wanted);
    if (length_squared(side) == 0) return {};
    const Quat turn = turn_by(glm::normalize(side) * portable::atan2(glm::length(side), glm::dot(arm, wanted)));

    std::vector<BodyId> ids{body};
    ids.insert(ids.end(), swing.carried.begin(), swing.carried.end());
    const std::vector<Obstacle> obstacles = obstacles_in(session, ids);
    std::vector<BodyEdit> edits;
    for (const BodyId id : ids) {
        const BodyDef now = session.body(id);
        BodyDef moved = now;
        moved.state.position = swing.pivot + turn * (now.state.position - swing.pivot);
        moved.state.orientation = glm::normalize(turn * now.state.orientation);
        // What it overlaps already, such as the post of its hinge, is no obstacle.
        const auto stops_it = [&](const Obstacle& one) {
            return overlaps_any(moved, {&one, 1}) && !overlaps_any(now, {&one, 1});
        };
        if (std::ranges::any_of(obstacles, stops_it)) return {};
        edits.push_back({id, std::move(moved)});
    }
    return edits;
}

}  // namespace carom
