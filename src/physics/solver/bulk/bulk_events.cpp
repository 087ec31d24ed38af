#include "solver/bulk/bulk_events.hpp"

#include "core/prefetch.hpp"
#include "dynamics/joint_rows.hpp"
#include "solver/bulk/bulk_records.hpp"
#include "solver/bulk/general_manifold.hpp"
#include "solver/common/burst_law.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace carom {
namespace {

constexpr std::size_t joints_ahead = 12;  // of the one in hand, those that have been asked for from memory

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
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        const auto [arm, gap] = point_of(manifold, i);
        const Vec3 velocity = first.velocity_at(first.position + arm) - second.velocity_at(first.position + arm);
        const Point& point =
            points[i] = {arm, gap, std::max(glm::dot(velocity, to_doubles(manifold.head.normal)), 0.0)};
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
    energy_ = {};
    impact_count_ = 0;
    impacts_.clear();
    held_bursts_.clear();
    if (!parts.own_bursts.empty()) {
        is_held_.assign(task.states.size(), 0);
        for (const JointId id : parts.own_joints) {
            const JointModel& model = parts.joints[id].model;
            const bool lasts = model.until.value_or(infinity) >= parts.end_time;
            if (!parts.joint_states[id].holds() || !lasts || model.kind == JointKind::spring) continue;
            for (const BodyId body : {model.a, model.b}) {
                if (yields(task, body)) is_held_[body] = 1;
            }
        }
    }
    for (const std::uint32_t index : parts.own_bursts) set_off(task, parts.bursts[index]);
    take_joints(task);
}

void BulkEvents::take_joints(const BulkTask& task) {
    const BulkParts& parts = task.parts;
    const std::size_t last_count = ties_.size();
    ties_.resize(parts.own_joints.size());
    times_.resize(ties_.size());
    bool has_changed = !partners_.empty() && first_partners_.size() != task.states.size();
    std::size_t count = 0;
    for (std::size_t index = 0; index < parts.own_joints.size(); ++index) {
        const JointId ahead = parts.own_joints[std::min(index + joints_ahead, parts.own_joints.size() - 1)];
        prefetch(parts.joints[ahead].model);
        prefetch(parts.joint_states[ahead].phase);
        const JointId id = parts.own_joints[index];
        const JointModel& model = parts.joints[id].model;
        JointState& state = parts.joint_states[id];
        JointTimes times;
        const bool holds = state.holds() || begin(task, id, times);
        if (model.until && *model.until < parts.end_time) {
            times.until = seconds_until(task, *model.until);
            energy_.lost_to_damping +=
                elastic_energy(model, state, coasted(joined_states(model, task.states), times.until));
            state.phase = JointPhase::cut;
        }
        const JointTie tie{id,
                           model.a,
                           model.b,
                           model.kind,
                           model.wound || model.push_only || has_wheel(model),
                           yields(task, model.a),
                           yields(task, model.b),
                           model.collides() || model.b == no_body};
        if (!holds || times.until <= std::max(times.from, 0.0) || (!tie.a_yields && !tie.b_yields)) {
            state.strained = false;
            state.load = {};
            continue;
        }
        if (ties_[count] != tie) {
            ties_[count] = tie;
            has_changed = true;
        }
        times_[count++] = times;
    }
    ties_.resize(count);
    if (!has_changed && count == last_count) return;
    ++ties_version_;
    list_partners(task.states.size());
}

// Returns whether the joint begins in this step.
bool BulkEvents::begin(const BulkTask& task, JointId id, JointTimes& times) {
    const Joint& joint = task.parts.joints[id];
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
        times.approach = touch.approach;
    }
    times.from = seconds_until(task, time);
    bodies = coasted(bodies, times.from);
    JointState& state = task.parts.joint_states[id];
    begin_joint(joint, state, bodies, where);
    energy_.added_by_forces += elastic_energy(model, state, bodies);
    return true;
}

void BulkEvents::list_partners(std::size_t body_count) {
    partners_.clear();
    for (const JointTie& tie : ties_) {
        if (tie.collides) continue;
        if (partners_.empty()) first_partners_.assign(body_count, no_partner);
        for (const auto& [id, other] : {std::pair(tie.a, tie.b), std::pair(tie.b, tie.a)}) {
            partners_.push_back({other, first_partners_[id]});
            first_partners_[id] = static_cast<std::uint32_t>(partners_.size() - 1);
        }
    }
}

bool BulkEvents::are_joined(BodyId a, BodyId b) const {
    for (std::uint32_t i = has_joined_pairs() ? first_partners_[a] : no_partner; i != no_partner;
         i = partners_[i].next) {
        if (partners_[i].id == b) return true;
    }
    return false;
}

void BulkEvents::set_off(const BulkTask& task, const Burst& burst) {
    if (is_held_[burst.a] != 0 || is_held_[burst.b] != 0) return held_bursts_.push_back(&burst);
    BodyState& a = task.states[burst.a];
    BodyState& b = task.states[burst.b];
    const auto inverse_mass = [&](BodyId id) { return yields(task, id) ? 1 / task.traits[id].mass : 0; };
    const double response = inverse_mass(burst.a) + inverse_mass(burst.b);
    if (response == 0) return;
    const Vec3 normal =
        burst_direction(task.models[burst.a].shape, task.models[burst.b].shape, b.position - a.position);
    const double impulse = burst_impulse(burst, glm::dot(b.velocity - a.velocity, normal), response);
    if (impulse == 0) return;
    ImpactRound round;
    round.bodies.reserve(2);
    for (const auto& [id, push] : {std::pair(burst.a, -impulse * normal), std::pair(burst.b, impulse * normal)}) {
        if (!yields(task, id)) {
            round.bodies.push_back(unmoved_body(task, id));
            continue;
        }
        const BodyState before = task.states[id];
        Vec3& velocity = task.states[id].velocity;
        energy_.added_by_forces += glm::dot(push, velocity + push * (inverse_mass(id) / 2));
        velocity += push * inverse_mass(id);
        task.active->colliders[task.parts.slots[id]].extent.velocity = to_floats(velocity);
        round.bodies.push_back(moved_body(task, id, before, task.states[id]));
    }
    ++impact_count_;
    if (task.most_impact_records > 0)
        impacts_.push_back(describe_burst(task, round.bodies[0], round.bodies[1], impulse * normal, round));
}

}  // namespace carom
