// Shapes against a plane, which has no rim for a point to slide over.
#pragma once

#include "collision/contact_points.hpp"

namespace carom {

// Every corner of the box, touching or not.
double plane_on_box(const MovingShape& plane, const MovingShape& box, double reach, ContactPoints& points,
                    const Vec3& bearing_normal);

// No points: neither can move.
double plane_on_plane(const MovingShape& a, const MovingShape& b, double reach, ContactPoints& points,
                      const Vec3& bearing_normal);

}  // namespace carom
