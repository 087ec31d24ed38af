#include "dynamics/response.hpp"

namespace carom {
namespace {

// K x: how much v_ab falls when the impulse x is applied.
Vec3 respond(const ImpactSide& a, const ImpactSide& b, const Vec3& x) {
    return (a.inverse_mass + b.inverse_mass) * x + glm::cross(a.inverse_inertia * glm::cross(a.arm, x), a.arm) +
           glm::cross(b.inverse_inertia * glm::cross(b.arm, x), b.arm);
}

}  // namespace

Mat3 response_matrix(const ImpactSide& a, const ImpactSide& b) {
    return {respond(a, b, {1, 0, 0}), respond(a, b, {0, 1, 0}), respond(a, b, {0, 0, 1})};
}

ImpactSide after_impulse(ImpactSide side, const Vec3& impulse) {
    side.velocity += side.inverse_mass * impulse;
    side.angular_velocity += side.inverse_inertia * glm::cross(side.arm, impulse);
    return side;
}

ImpactSide impact_side(double mass, const Vec3& inertia, const BodyState& state, const Vec3& point, bool rotation) {
    return {.inverse_mass = 1 / mass,
            .inverse_inertia = rotation ? world_tensor(state.orientation, 1.0 / inertia) : Mat3(0),
            .arm = point - state.position,
            .velocity = state.velocity,
            .angular_velocity = rotation ? state.angular_velocity : Vec3(0)};
}

}  // namespace carom
