#include "solver/bulk/bulk_events.hpp"

#include "solver/bulk/general_manifold.hpp"
#include "solver/common/burst_law.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace carom {
namespace {

struct Touch {
    double seconds = infinity;
    Vec3 on_a{0};  // from its centre, in world axes
    double approach = 0;
};

// When the bodies first touch in the step, at the middle of the points that do.
Touch first_touch_of(const BulkTask& task, BodyId a, BodyId b) {
    const MovingShape first = moving_shape(task, a);
    const MovingShape second = moving_shape(task, b);
    const double seconds = task.settings->time_step;
    const double size = task.traits[task.traits[a].moves ? a : b].inner_radius;
    const double near = contact_tolerance * size;
    const double swing = glm::length(first.angular_velocity) * task.traits[a].outer_radius +
                         glm::length(second.angular_velocity) * task.traits[b].outer_radius;
    const Manifold manifold = general_manifold(first, second, {seconds, near + swing * seconds, size});

    struct Point {
        Vec3 arm;
        double gap;
        double closing;
    };
    std::array<Point, most_points> all{};
    const std::span<Point> points(all.data(), static_cast<std::size_t>(manifold.head.point_count));
    Touch touch;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const PointRow<float>& two = manifold.points[i / 2];
        const Vec3 arm = to_doubles(i % 2 == 0 ? two.first_arm : two.second_arm);
        const Vec3 velocity = first.velocity_at(first.position + arm) - second.velocity_at(first.position + arm);
        const Point& point = points[i] = {arm, i % 2 == 0 ? two.first_value : two.second_value,
                                          std::max(glm::dot(velocity, to_doubles(manifold.head.normal)), 0.0)};
        if (point.gap > near + point.closing * seconds) continue;
        touch.seconds = std::min(touch.seconds, point.gap > near ? std::min(point.gap / point.closing, seconds) : 0);
        touch.approach = std::max(touch.approach, point.closing);
    }
    if (touch.seconds == infinity) return touch;
    double count = 0;
    for (const Point& point : points) {
        if (point.gap > near + point.closing * touch.seconds) continue;
        touch.on_a += point.arm;
        ++count;
    }
    touch.on_a /= std::max(count, 1.0);
    return touch;
}

JoinedStates coasted(JoinedStates bodies, double seconds) {
    for (BodyState* body : {&bodies.a, &bodies.b}) {
        body->position += body->velocity * seconds;
        body->orientation = turn_by(body->angular_velocity * seconds) * body->orientation;
    }
    return bodies;
}

// It leaves the last sub-step a little of its time, so that what begins at the step's very end still acts.
double seconds_until(const BulkTask& task, double time) {
    constexpr double last_share = 0.9999;
    return std::clamp(time - task.start_time, 0.0, last_share * task.settings->time_step);
}

}  // namespace

void BulkEvents::take(const BulkTask& task) {
    const BulkParts& parts = task.parts;
    acting_.clear();
    partners_.clear();
    energy_ = {};
    for (const std::uint32_t index : parts.own_bursts) set_off(task, parts.bursts[index]);
    for (const JointId id : parts.own_joints) {
        const JointModel& model = parts.joints[id].model;
        JointState& state = parts.joint_states[id];
        ActingJoint joint{id};
        const bool holds = state.holds() || begin(task, joint);
        if (model.until && *model.until < parts.end_time) {
            joint.until = seconds_until(task, *model.until);
            energy_.lost_to_damping +=
                elastic_energy(model, state, coasted(joined_states(model, task.states), joint.until));
            state.phase = JointPhase::cut;
        }
        state.strained = false;
        if (!holds || joint.until <= joint.from || (!yields(task, model.a) && !yields(task, model.b))) {
            state.load = {};
            continue;
        }
        acting_.push_back(joint);
        if (model.collides() || model.b == no_body) continue;
        join(task, model.a, model.b);
        join(task, model.b, model.a);
    }
}

// Returns whether the joint begins in this step.
bool BulkEvents::begin(const BulkTask& task, ActingJoint& acting) {
    const Joint& joint = task.parts.joints[acting.id];
    const JointModel& model = joint.model;
    JoinedStates bodies = joined_states(model, task.states);
    std::optional<Vec3> where;
    double time = model.from;
    if (model.on_touch) {
        const bool a_moves = task.traits[model.a].moves;
        const Touch touch = a_moves ? first_touch_of(task, model.a, model.b) : first_touch_of(task, model.b, model.a);
        if (touch.seconds == infinity) return false;
        const BodyState& mover = a_moves ? bodies.a : bodies.b;
        where = mover.position + touch.on_a + mover.velocity_at(mover.position + touch.on_a) * touch.seconds;
        time = task.start_time + touch.seconds;
        acting.approach = touch.approach;
    }
    acting.from = seconds_until(task, time);
    bodies = coasted(bodies, acting.from);
    JointState& state = task.parts.joint_states[acting.id];
    begin_joint(joint, state, bodies, where);
    energy_.added_by_forces += elastic_energy(model, state, bodies);
    return true;
}

void BulkEvents::join(const BulkTask& task, BodyId id, BodyId other) {
    if (partners_.empty()) first_partners_.assign(task.states.size(), no_partner);
    if (!task.traits[id].moves) return;
    partners_.push_back({other, first_partners_[id]});
    first_partners_[id] = static_cast<std::uint32_t>(partners_.size() - 1);
}

bool BulkEvents::are_joined(BodyId a, BodyId b) const {
    for (std::uint32_t i = has_joined_pairs() ? first_partners_[a] : no_partner; i != no_partner;
         i = partners_[i].next) {
        if (partners_[i].id == b) return true;
    }
    return false;
}

bool BulkEvents::is_joined_to_wall(const BulkTask& task, BodyId id) const {
    for (std::uint32_t i = has_joined_pairs() ? first_partners_[id] : no_partner; i != no_partner;
         i = partners_[i].next) {
        if (!task.traits[partners_[i].id].moves) return true;
    }
    return false;
}

// The bodies are taken as free. Any joints then take their share of the impulse in a jolt.
void BulkEvents::set_off(const BulkTask& task, const Burst& burst) {
    BodyState& a = task.states[burst.a];
    BodyState& b = task.states[burst.b];
    const auto inverse_mass = [&](BodyId id) { return yields(task, id) ? 1 / task.traits[id].mass : 0; };
    const double response = inverse_mass(burst.a) + inverse_mass(burst.b);
    if (response == 0) return;
    const Vec3 normal =
        burst_direction(task.models[burst.a].shape, task.models[burst.b].shape, b.position - a.position);
    const double impulse = burst_impulse(burst, glm::dot(b.velocity - a.velocity, normal), response);
    for (const auto& [id, push] : {std::pair(burst.a, -impulse * normal), std::pair(burst.b, impulse * normal)}) {
        if (!yields(task, id)) continue;
        Vec3& velocity = task.states[id].velocity;
        energy_.added_by_forces += glm::dot(push, velocity + push * (inverse_mass(id) / 2));
        velocity += push * inverse_mass(id);
        task.active->colliders[task.parts.slots[id]].extent.velocity = to_floats(velocity);
    }
}

}  // namespace carom
