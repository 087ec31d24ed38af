#include "dynamics/hand.hpp"

#include "dynamics/response.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double spring_frequency = 30;         // rad/s, critically damped
constexpr double strongest_acceleration = 200;  // m/s², of the held body alone
constexpr double spin_damping = 6;              // 1/s; fingers stop a held body from swinging for ever

}  // namespace

Push hand_push(const Hand& hand, const BodyModel& model, const BodyState& state, const Settings& settings) {
    if (!model.moves()) return {};
    const double h = settings.time_step;
    const Vec3 point = state.position + state.orientation * hand.local_point;
    const ImpactSide held = impact_side(model.mass, model.inertia(), state, point, settings.rotation);
    const Vec3 velocity = held.point_velocity();

    // The spring is judged by where the step will end, which keeps it stable at any time step.
    const double stiffness = square(spring_frequency);
    const double damping = 2 * spring_frequency + stiffness * h;
    const Vec3 acceleration =
        (stiffness * (hand.target - point) + damping * (hand.target_velocity - velocity)) / (1 + damping * h);

    Vec3 force = inverse_of_positive(response_matrix(held, {})) * (acceleration - settings.gravity);
    const double strength = model.mass * (strongest_acceleration + glm::length(settings.gravity));
    force *= strength / std::max(strength, glm::length(force));
    if (!settings.rotation) return {hand.body, force, Vec3(0)};

    // The body swings on the hand like a pendulum, and a torque that lags by a step would pump the swing up.
    const InertiaTensor inertia = model.inertia();
    const double swing = glm::length(force) * glm::length(held.arm) / inertia.least();
    const double braking = spin_damping + swing * h;
    const Vec3 drag = -braking / (1 + braking * h) * spin_momentum(inertia, state);
    return {hand.body, force, glm::cross(held.arm, force) + drag};
}

}  // namespace carom
