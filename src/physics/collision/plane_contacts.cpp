#include "collision/plane_contacts.hpp"

#include <algorithm>

namespace carom {

double plane_on_box(const MovingShape& plane, const MovingShape& box, double /*reach*/, ContactPoints& points,
                    const Vec3& /*bearing_normal*/) {
    add_corners(box, plane.position, plane.shape.normal, points);
    double gap = infinity;
    for (ContactPoint& contact : points) {
        contact.room = infinity;
        gap = std::min(gap, contact.gap);
    }
    return gap;
}

double plane_on_plane(const MovingShape& /*a*/, const MovingShape& /*b*/, double /*reach*/, ContactPoints& /*points*/,
                      const Vec3& /*bearing_normal*/) {
    return infinity;
}

}  // namespace carom
