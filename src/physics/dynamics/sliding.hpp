// The friction cone, and the impulse on its edge.
#pragma once

#include "core/math.hpp"

namespace carom {

// A law that follows friction through an impact takes any larger μ as this, which changes no digit that is shown.
inline constexpr double largest_followed_mu = 1e9;

// Whether `velocity` has more than rounding across the normal.
bool has_slip(const Vec3& velocity, const Vec3& normal);

// t: the direction of the part of `velocity` across the normal, or any tangent when there is none.
Vec3 slip_direction(const Vec3& velocity, const Vec3& normal);

// Whether the impulse pushes, with a tangential part of at most μ times its normal part.
bool inside_cone(const Vec3& impulse, const Vec3& normal, double mu);

// The impulse J on the edge of the cone for which what is missed, wanted_change − K J, has no normal part and lies
// along J's tangential part. wanted_change·normal must be positive, and K⁻¹ wanted_change outside the cone.
Vec3 sliding_impulse(const Mat3& response, const Vec3& normal, const Vec3& wanted_change, double mu);

}  // namespace carom
