#include "dynamics/body.hpp"

namespace carom {

InertiaTensor BodyModel::inertia() const {
    return own_inertia ? InertiaTensor(*own_inertia) : solid_inertia(shape, mass);
}

double kinetic_energy(double mass, const InertiaTensor& inertia, const BodyState& state) {
    const Vec3 spin = glm::conjugate(inertia.frame(state.orientation)) * state.angular_velocity;
    return (mass * length_squared(state.velocity) + glm::dot(spin, inertia.moments * spin)) / 2;
}

Vec3 spin_momentum(const InertiaTensor& inertia, const BodyState& state) {
    const Quat frame = inertia.frame(state.orientation);
    return frame * (inertia.moments * (glm::conjugate(frame) * state.angular_velocity));
}

double rolling_arm(const Shape& shape, double mass, const InertiaTensor& inertia) {
    if (!shape.is_round()) return 0;
    const Vec3& moments = inertia.moments;
    const double moment = shape.length > 0 ? moments.y : (moments.x + moments.y + moments.z) / 3;
    return shape.radius() + moment / (mass * shape.radius());
}

}  // namespace carom
