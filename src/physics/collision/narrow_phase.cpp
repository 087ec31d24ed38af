// Which routine finds the contact points of each pair of shapes.
#include "collision/ball_contacts.hpp"
#include "collision/box_box.hpp"
#include "collision/contact_points.hpp"
#include "collision/convex_contacts.hpp"
#include "collision/plane_contacts.hpp"
#include "core/assert.hpp"

namespace carom {
namespace {

// The same solid in the same motion, counted from its centre.
MovingShape unloaded(MovingShape solid) {
    const Vec3 centre = solid.centre();
    solid.velocity = solid.velocity_at(centre);
    solid.position = centre;
    solid.shape.offset = Vec3(0);
    return solid;
}

}  // namespace

double find_contact_points(const MovingShape& a, const MovingShape& b, double reach, ContactPoints& points,
                           const Vec3& bearing_normal) {
    points.clear();
    if (a.shape.kind == ShapeKind::sphere || b.shape.kind == ShapeKind::sphere) {
        points.add(ball_contact(a, b));
        return points.begin()->gap;
    }
    if (a.shape.is_plane()) return b.shape.is_plane() ? infinity : plane_on_solid(a, b, points);
    if (b.shape.is_plane()) {
        const double gap = plane_on_solid(b, a, points);
        for (ContactPoint& contact : points) reverse(contact);
        return gap;
    }
    if (a.shape.kind != ShapeKind::box || b.shape.kind != ShapeKind::box)
        return solid_on_solid(a, b, reach, points, bearing_normal);
    if (a.shape.is_loaded() || b.shape.is_loaded())
        return box_on_box(unloaded(a), unloaded(b), reach, points, bearing_normal);
    return box_on_box(a, b, reach, points, bearing_normal);
}

ContactPoint ball_contact(const PlacedShape& a, const PlacedShape& b) {
    if (a.shape.kind == ShapeKind::sphere) return ball_on_solid(a.centre(), a.shape.radius(), b);
    CAROM_ASSERT(b.shape.kind == ShapeKind::sphere);
    return reversed(ball_on_solid(b.centre(), b.shape.radius(), a));
}

}  // namespace carom
