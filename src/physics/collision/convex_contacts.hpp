#pragma once

#include "collision/contact_points.hpp"

namespace carom {

// The contact manifold of any two solids that are not spheres.
double solid_on_solid(const MovingShape& a, const MovingShape& b, double reach, ContactPoints& points,
                      const Vec3& bearing_normal);

// The same, quickly, for a caller that has a rough normal already. It gives only points within reach. Returns false if
// it cannot prove that the true gap is within `error` of the lowest.
bool solid_points_across(const MovingShape& a, const MovingShape& b, const Vec3& normal, double reach, double error,
                         ContactPoints& points);

}  // namespace carom
