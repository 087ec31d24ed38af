#include "collision/ball_contacts.hpp"

#include <algorithm>

namespace carom {
namespace {

// `centre_gap` is from the ball's centre to the other surface.
ContactPoint ball_point(const Vec3& ball, double radius, const Vec3& normal, double centre_gap) {
    return {.point = ball + radius * normal, .normal = normal, .gap = centre_gap - radius, .part_a = ShapePart::dome};
}

ContactPoint ball_on_ball(const Vec3& ball, double radius, const PlacedShape& other) {
    const Vec3 offset = other.centre() - ball;
    const double distance = glm::length(offset);
    ContactPoint contact =
        ball_point(ball, radius, distance > 0 ? offset / distance : Vec3(1, 0, 0), distance - other.shape.radius());
    contact.part_b = ShapePart::dome;
    contact.curve_radius = radius + other.shape.radius();
    return contact;
}

ContactPoint ball_on_plane(const Vec3& ball, double radius, const PlacedShape& plane) {
    ContactPoint contact =
        ball_point(ball, radius, -plane.shape.normal, glm::dot(ball - plane.position, plane.shape.normal));
    contact.part_b = ShapePart::face;
    contact.room = infinity;
    return contact;
}

ContactPoint ball_on_box(const Vec3& ball, double radius, const PlacedShape& box) {
    const Vec3 centre = (ball - box.centre()) * box.axes;
    const Vec3 beyond = glm::abs(centre) - box.shape.half;
    int farthest = 0;
    int nearest = 0;
    int outside = 0;
    for (int i = 0; i < 3; ++i) {
        if (beyond[i] > beyond[farthest]) farthest = i;
        if (beyond[i] < beyond[nearest]) nearest = i;
        outside += beyond[i] > 0 ? 1 : 0;
    }
    // A centre beyond one pair of faces is nearest to a face; beyond two, to an edge; beyond three, to a corner.
    if (outside <= 1) {
        ContactPoint contact =
            ball_point(ball, radius, box.axes[farthest] * (centre[farthest] < 0 ? 1.0 : -1.0), beyond[farthest]);
        contact.room = -std::max(beyond[(farthest + 1) % 3], beyond[(farthest + 2) % 3]);
        contact.part_b = ShapePart::face;
        return contact;
    }
    const Vec3 offset = glm::clamp(centre, -box.shape.half, box.shape.half) - centre;
    const double distance = glm::length(offset);
    ContactPoint contact = ball_point(ball, radius, box.axes * (offset / distance), distance);
    contact.curve_radius = radius;
    if (outside == 2) {
        contact.part_b = ShapePart::edge;
        contact.edge_b = box.axes[nearest];
    }
    return contact;
}

}  // namespace

ContactPoint ball_on_solid(const Vec3& centre, double radius, const PlacedShape& solid) {
    if (solid.shape.kind == ShapeKind::sphere) return ball_on_ball(centre, radius, solid);
    if (solid.shape.kind == ShapeKind::box) return ball_on_box(centre, radius, solid);
    if (solid.shape.is_plane()) return ball_on_plane(centre, radius, solid);
    const SurfaceDistance nearest = distance_from(solid, centre);
    ContactPoint contact = ball_point(centre, radius, -nearest.outward, nearest.distance);
    contact.part_b = nearest.part;
    contact.room = nearest.room;
    contact.edge_b = nearest.edge;
    const bool is_rounded = nearest.part == ShapePart::side || nearest.part == ShapePart::dome;
    if (nearest.part != ShapePart::face) contact.curve_radius = radius + (is_rounded ? solid.shape.radius() : 0);
    return contact;
}

}  // namespace carom
