// The vector types of the physics. All quantities are in SI units and world axes unless their name says otherwise.
#pragma once

#include "core/portable.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

#include <cmath>
#include <limits>

namespace carom {

using Vec3 = glm::dvec3;
using Quat = glm::dquat;  // constructed as (w, x, y, z)
using Mat3 = glm::dmat3;  // indexed [column][row]

inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline double square(double x) { return x * x; }

inline double length_squared(const Vec3& v) { return glm::dot(v, v); }

inline Vec3 with_component(Vec3 v, int axis, double value) {
    v[axis] = value;
    return v;
}

// The part of v at right angles to the unit vector n.
inline Vec3 across(const Vec3& v, const Vec3& n) { return v - glm::dot(v, n) * n; }

// Some unit vector at right angles to the unit vector n.
inline Vec3 any_perpendicular(const Vec3& n) {
    return glm::normalize(across(std::abs(n.x) < 0.7 ? Vec3(1, 0, 0) : Vec3(0, 0, 1), n));
}

// The turn about the direction of `rotation` by its length in radians.
inline Quat turn_by(const Vec3& rotation) {
    const double angle = glm::length(rotation);
    if (angle == 0) return {1, 0, 0, 0};
    return {portable::cos(angle / 2), rotation * (portable::sin(angle / 2) / angle)};
}

// The tensor that is diagonal in the axes of a body turned by `orientation`.
inline Mat3 world_tensor(const Quat& orientation, const Vec3& principal) {
    const Mat3 axes = glm::mat3_cast(orientation);
    return Mat3(axes[0] * principal.x, axes[1] * principal.y, axes[2] * principal.z) * glm::transpose(axes);
}

struct Bounds {
    Vec3 lower{0};
    Vec3 upper{0};
};

}  // namespace carom
