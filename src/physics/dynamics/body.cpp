#include "dynamics/body.hpp"

namespace carom {

Vec3 BodyModel::inertia() const { return own_inertia ? *own_inertia : solid_inertia(shape, mass); }

double kinetic_energy(double mass, const Vec3& inertia, const BodyState& state) {
    const Vec3 spin = glm::conjugate(state.orientation) * state.angular_velocity;
    return (mass * length_squared(state.velocity) + glm::dot(spin, inertia * spin)) / 2;
}

Vec3 spin_momentum(const Vec3& inertia, const BodyState& state) {
    return state.orientation * (inertia * (glm::conjugate(state.orientation) * state.angular_velocity));
}

}  // namespace carom
