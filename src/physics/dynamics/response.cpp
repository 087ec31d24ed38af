#include "dynamics/response.hpp"

#include <algorithm>

namespace carom {
namespace {

// K x: how much v_ab falls when the impulse x is applied.
Vec3 respond(const ImpactSide& a, const ImpactSide& b, const Vec3& x) {
    return (a.inverse_mass + b.inverse_mass) * x + (glm::cross(a.inverse_inertia * glm::cross(a.arm, x), a.arm) +
                                                    glm::cross(b.inverse_inertia * glm::cross(b.arm, x), b.arm));
}

}  // namespace

Mat3 response_matrix(const ImpactSide& a, const ImpactSide& b) {
    return {respond(a, b, {1, 0, 0}), respond(a, b, {0, 1, 0}), respond(a, b, {0, 0, 1})};
}

// The matrix is L D Lᵀ (Cholesky's method without roots), so its inverse is the sum of x xᵀ / d over the rows x of L⁻¹.
Mat3 inverse_of_positive(const Mat3& matrix) {
    constexpr double least_pivot_share = 1e-15;  // of its diagonal entry; anything less is rounding
    const double first = matrix[0][0];
    const double y_by_x = matrix[0][1] / first;
    const double z_by_x = matrix[0][2] / first;
    const double second = std::max(matrix[1][1] - y_by_x * matrix[0][1], least_pivot_share * matrix[1][1]);
    const double rest = matrix[1][2] - z_by_x * matrix[0][1];
    const double z_by_y = rest / second;
    const double third =
        std::max(matrix[2][2] - z_by_x * matrix[0][2] - z_by_y * rest, least_pivot_share * matrix[2][2]);
    const auto term = [](const Vec3& x, double pivot) { return glm::outerProduct(x / pivot, x); };
    return term({1, 0, 0}, first) + term({-y_by_x, 1, 0}, second) + term({y_by_x * z_by_y - z_by_x, -z_by_y, 1}, third);
}

ImpactSide after_impulse(ImpactSide side, const Vec3& impulse) {
    side.velocity += side.inverse_mass * impulse;
    side.angular_velocity += side.inverse_inertia * glm::cross(side.arm, impulse);
    return side;
}

ImpactSide impact_side(double mass, const InertiaTensor& inertia, const BodyState& state, const Vec3& point,
                       bool rotation) {
    return {.inverse_mass = 1 / mass,
            .inverse_inertia = rotation ? inverse_tensor(inertia, state.orientation) : Mat3(0),
            .arm = point - state.position,
            .velocity = state.velocity,
            .angular_velocity = rotation ? state.angular_velocity : Vec3(0)};
}

}  // namespace carom
