// The direction in which two convex shapes lie farthest apart, or overlap least.
#pragma once

#include "collision/shape.hpp"

namespace carom {

// The gap between the two shapes' extents along a unit direction from a to b. No direction gives more than the true
// gap, and the best gives just that.
inline double separation_along(const PlacedShape& a, const PlacedShape& b, const Vec3& normal) {
    return glm::dot(b.position - a.position, normal) - extent_along(a, normal) - extent_along(b, -normal);
}

struct Separation {
    Vec3 normal{0};
    double gap = 0;
    Vec3 on_b{0};  // where b comes nearest to a, or lies deepest in it
};

// Within a degree or two of the best. It is quickest if they overlap by less than `depth`, and `guess` is near.
Separation rough_separation(const PlacedShape& a, const PlacedShape& b, double depth, const Vec3& guess);

// The best direction near `guess`. This is many times slower.
Separation refined_separation(const PlacedShape& a, const PlacedShape& b, const Vec3& guess);

}  // namespace carom
