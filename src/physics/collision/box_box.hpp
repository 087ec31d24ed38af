#pragma once

#include "collision/contact_points.hpp"

namespace carom {

// find_contact_points for two boxes, by their fifteen separating axes.
double box_on_box(const MovingShape& a, const MovingShape& b, double reach, ContactPoints& points,
                  const Vec3& bearing_normal);

}  // namespace carom
