// Orientations and directions as the angles that people type, in degrees.
#pragma once

#include "core/math.hpp"

namespace carom {

// A turn about the world's z axis, then x, then y: a body is tilted in the side view, and then swung to its heading.
Quat orientation_from_angles(const Vec3& degrees);
Vec3 angles_of_orientation(const Quat& orientation);

// The angle above the horizontal, and the vector of the same length and heading at another. A heading that the vector
// does not give is along x.
double elevation_of(const Vec3& vector, const Vec3& zenith = {0, 1, 0});
Vec3 with_elevation(const Vec3& vector, double degrees, const Vec3& zenith = {0, 1, 0});

}  // namespace carom
