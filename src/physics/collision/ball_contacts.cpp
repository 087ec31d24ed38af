#include "collision/ball_contacts.hpp"

#include <algorithm>

namespace carom {
namespace {

// `centre_gap` is from the ball's centre to the other surface.
ContactPoint ball_point(const PlacedShape& ball, const Vec3& normal, double centre_gap) {
    const double radius = ball.shape.radius();
    return {.point = ball.position + radius * normal, .normal = normal, .gap = centre_gap - radius};
}

}  // namespace

ContactPoint ball_on_ball(const PlacedShape& a, const PlacedShape& b) {
    const Vec3 offset = b.position - a.position;
    const double distance = glm::length(offset);
    ContactPoint contact = ball_point(a, distance > 0 ? offset / distance : Vec3(1, 0, 0), distance - b.shape.radius());
    contact.curve_radius = a.shape.radius() + b.shape.radius();
    return contact;
}

ContactPoint ball_on_plane(const PlacedShape& ball, const PlacedShape& plane) {
    ContactPoint contact =
        ball_point(ball, -plane.shape.normal, glm::dot(ball.position - plane.position, plane.shape.normal));
    contact.room = infinity;
    return contact;
}

ContactPoint ball_on_box(const PlacedShape& ball, const PlacedShape& box) {
    const Vec3 centre = (ball.position - box.position) * box.axes;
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
            ball_point(ball, box.axes[farthest] * (centre[farthest] < 0 ? 1.0 : -1.0), beyond[farthest]);
        contact.room = -std::max(beyond[(farthest + 1) % 3], beyond[(farthest + 2) % 3]);
        return contact;
    }
    const Vec3 offset = glm::clamp(centre, -box.shape.half, box.shape.half) - centre;
    const double distance = glm::length(offset);
    ContactPoint contact = ball_point(ball, box.axes * (offset / distance), distance);
    contact.curve_radius = ball.shape.radius();
    if (outside == 2) contact.edge_b = box.axes[nearest];
    return contact;
}

}  // namespace carom
