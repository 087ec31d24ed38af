#include "dynamics/body.hpp"

namespace carom {

Vec3 BodyModel::inertia() const { return own_inertia ? *own_inertia : solid_inertia(shape, mass); }

Vec3 solid_inertia(const Shape& shape, double mass) {
    const Vec3 squares = shape.half * shape.half;
    if (shape.kind == ShapeKind::sphere) return 0.4 * mass * squares;
    return mass / 3 * Vec3(squares.y + squares.z, squares.x + squares.z, squares.x + squares.y);
}

double kinetic_energy(double mass, const Vec3& inertia, const BodyState& state) {
    const Vec3 spin = glm::conjugate(state.orientation) * state.angular_velocity;
    return (mass * length_squared(state.velocity) + glm::dot(spin, inertia * spin)) / 2;
}

Vec3 spin_momentum(const Vec3& inertia, const BodyState& state) {
    return state.orientation * (inertia * (glm::conjugate(state.orientation) * state.angular_velocity));
}

}  // namespace carom
