#include "dynamics/sliding.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double least_slip_share_squared = 1e-26;  // a slip below 1e-13 of the speed is rounding, with no direction

// The search for the cone's edge goes on to the last digit of a double. The cap is only there in case it cannot.
constexpr double cone_edge_tolerance = 1e-15;
constexpr double narrowest_bracket = 3e-16;
constexpr int most_cone_guesses = 100;

}  // namespace

bool has_slip(const Vec3& velocity, const Vec3& normal) {
    return length_squared(across(velocity, normal)) > least_slip_share_squared * length_squared(velocity);
}

Vec3 slip_direction(const Vec3& velocity, const Vec3& normal) {
    if (!has_slip(velocity, normal)) return any_perpendicular(normal);
    return glm::normalize(across(across(velocity, normal), normal));
}

bool inside_cone(const Vec3& impulse, const Vec3& normal, double mu) {
    const double pushing = glm::dot(impulse, normal);
    return pushing > 0 && glm::length(across(impulse, normal)) / mu <= pushing;
}

// The slip missed is some multiple of the tangential impulse. For each multiple J follows from a linear system, and
// runs from the gripping impulse (at 0) to the frictionless one (at infinity), so it crosses the cone's edge between.
Vec3 sliding_impulse(const Mat3& response, const Vec3& normal, const Vec3& wanted_change, double mu) {
    const Vec3 t = any_perpendicular(normal);
    const Vec3 s = glm::cross(normal, t);
    const Vec3 k_n = response * normal;
    const double k_nn = glm::dot(normal, k_n);
    const double lean_t = glm::dot(t, k_n) / k_nn;
    const double lean_s = glm::dot(s, k_n) / k_nn;

    // Rule 1 gives j_n in terms of the tangential impulse, which leaves a 2×2 system.
    const double closing = glm::dot(wanted_change, normal);
    const double k_tt = glm::dot(t, response * t) - lean_t * lean_t * k_nn;
    const double k_ss = glm::dot(s, response * s) - lean_s * lean_s * k_nn;
    const double k_ts = glm::dot(t, response * s) - lean_t * lean_s * k_nn;
    const double slip_t = glm::dot(wanted_change, t) - lean_t * closing;
    const double slip_s = glm::dot(wanted_change, s) - lean_s * closing;

    Vec3 parts(0);  // along n, t and s
    // `grip` maps that multiple on to the range from 1, which grips, to 0, which is frictionless. A fast slide under a
    // light load lies near 0, where a double has digits to spare.
    const auto beyond_cone = [&](double grip) {
        const double give = (1 - grip) * (k_tt + k_ss) / 2;
        const double tt = grip * k_tt + give;
        const double ss = grip * k_ss + give;
        const double ts = grip * k_ts;
        const double scale = grip / (tt * ss - ts * ts);
        parts.y = scale * (ss * slip_t - ts * slip_s);
        parts.z = scale * (tt * slip_s - ts * slip_t);
        parts.x = closing / k_nn - lean_t * parts.y - lean_s * parts.z;
        return std::sqrt(square(parts.y) + square(parts.z)) / mu - parts.x;
    };

    // Regula falsi, with the Illinois halving so that both ends move.
    double outside = 1;
    double inside = 0;
    double at_inside = -closing / k_nn;
    double at_outside = beyond_cone(outside);
    const double close_enough = cone_edge_tolerance * closing / k_nn;
    for (int round = 0, last_side = 0;
         round < most_cone_guesses && at_outside > 0 && outside - inside > narrowest_bracket * outside; ++round) {
        const double guess = (outside * at_inside - inside * at_outside) / (at_inside - at_outside);
        const double excess = beyond_cone(guess);
        if (std::abs(excess) <= close_enough) break;
        const int side = excess > 0 ? 1 : -1;
        if (side == last_side) (side > 0 ? at_inside : at_outside) /= 2;
        (side > 0 ? outside : inside) = guess;
        (side > 0 ? at_outside : at_inside) = excess;
        last_side = side;
    }
    const Vec3 friction = parts.y * t + parts.z * s;
    return glm::length(friction) / mu > parts.x ? glm::length(friction) / mu * normal + friction
                                                : parts.x * normal + friction;
}

}  // namespace carom
