// Jacobi's method: each turn about one axis clears one product of inertia, and a few sweeps clear them all.
#include "core/inertia.hpp"

namespace carom {
namespace {

constexpr int most_jacobi_sweeps = 12;        // each about doubles the digits
constexpr double negligible_product = 1e-14;  // as a share of the moments beside it: rounding

}  // namespace

InertiaTensor principal_inertia(Mat3 tensor) {
    Quat axes(1, 0, 0, 0);
    for (int turns = 0; turns < 3 * most_jacobi_sweeps; ++turns) {
        const int i = (turns + 1) % 3;
        const int k = (turns + 2) % 3;
        if (std::abs(tensor[i][k]) <= negligible_product * (tensor[i][i] + tensor[k][k])) continue;
        const double cotangent = (tensor[i][i] - tensor[k][k]) / (2 * tensor[i][k]);  // of twice the angle
        const double tangent = std::copysign(1.0, cotangent) / (std::abs(cotangent) + std::sqrt(1 + square(cotangent)));
        Vec3 half_tangent(0);
        half_tangent[turns % 3] = tangent / (1 + std::sqrt(1 + square(tangent)));
        const Quat turn = glm::normalize(Quat(1, half_tangent));
        const Mat3 matrix = glm::mat3_cast(turn);
        tensor = glm::transpose(matrix) * tensor * matrix;
        axes = glm::normalize(axes * turn);
    }
    return {{tensor[0][0], tensor[1][1], tensor[2][2]}, axes.w == 1 ? Quat(1, 0, 0, 0) : axes};
}

}  // namespace carom
