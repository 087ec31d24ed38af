#pragma once

#include "collision/contact_points.hpp"

namespace carom {

// The contact manifold of any two solids that are not spheres.
double solid_on_solid(const MovingShape& a, const MovingShape& b, double reach, ContactPoints& points,
                      const Vec3& bearing_normal);

}  // namespace carom
