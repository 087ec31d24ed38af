#include "dynamics/found_values.hpp"

namespace carom {
namespace {

constexpr double unresolved_share = 1e-6;  // of the change of velocity; less is the solver's error

// The part of v_ab afterwards that lies along `before`, which is a part of v_ab before, as a share of that.
std::optional<double> share_left(const ImpactRecord& impact, const Vec3& before) {
    const auto velocity = [&](const ImpactBody& body) {
        const Vec3 spin = impact.rotation ? body.angular_velocity_after : Vec3(0);
        return body.velocity_after + glm::cross(spin, impact.point - body.before.position);
    };
    const Vec3 after = velocity(impact.a) - velocity(impact.b);
    if (glm::length(before) <= unresolved_share * glm::distance(after, impact.solution.relative_velocity))
        return std::nullopt;
    const double share = glm::dot(after, before) / length_squared(before);
    return std::abs(share) > unresolved_share ? share : 0;
}

}  // namespace

std::optional<double> found_e(const ImpactRecord& impact) {
    const double closing = glm::dot(impact.solution.relative_velocity, impact.normal);
    const std::optional<double> left = share_left(impact, closing * impact.normal);
    return left && closing > 0 ? std::optional(0 - *left) : std::nullopt;
}

std::optional<double> found_f(const ImpactRecord& impact) {
    return share_left(impact, across(impact.solution.relative_velocity, impact.normal));
}

}  // namespace carom
