#include "collision/contact_points.hpp"

#include "collision/box_box.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

ContactPoint ball_point(const PlacedShape& ball, const Vec3& normal, double centre_gap) {
    const double radius = ball.shape.radius();
    return {.point = ball.position + radius * normal, .normal = normal, .gap = centre_gap - radius};
}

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

ContactPoint ball_contact(const PlacedShape& a, const PlacedShape& b) {
    const bool a_is_ball = a.shape.kind == ShapeKind::sphere;
    const PlacedShape& ball = a_is_ball ? a : b;
    const PlacedShape& other = a_is_ball ? b : a;
    if (other.shape.kind == ShapeKind::sphere) return ball_on_ball(a, b);
    const ContactPoint contact =
        other.shape.kind == ShapeKind::box ? ball_on_box(ball, other) : ball_on_plane(ball, other);
    return a_is_ball ? contact : reversed(contact);
}

double box_on_plane(const PlacedShape& a, const PlacedShape& b, ContactPoints& points) {
    const bool a_is_plane = a.shape.kind == ShapeKind::plane;
    const PlacedShape& plane = a_is_plane ? a : b;
    add_corners(a_is_plane ? b : a, plane.position, plane.shape.normal, points);
    double gap = infinity;
    for (ContactPoint& contact : points) {
        contact.room = infinity;
        gap = std::min(gap, contact.gap);
        if (!a_is_plane) contact = reversed(contact);
    }
    return gap;
}

Vec3 carry_direction(const Vec3& direction, const PlacedShape& before, const PlacedShape& after) {
    return after.axes * (direction * before.axes);
}

Vec3 carry_point(const Vec3& point, const PlacedShape& before, const PlacedShape& after) {
    return after.position + carry_direction(point - before.position, before, after);
}

}  // namespace

double find_contact_points(const MovingShape& a, const MovingShape& b, double reach, ContactPoints& points) {
    points.clear();
    if (a.shape.kind == ShapeKind::sphere || b.shape.kind == ShapeKind::sphere) {
        points.add(ball_contact(a, b));
        return points.begin()->gap;
    }
    if (a.shape.kind != b.shape.kind) return box_on_plane(a, b, points);
    return a.shape.kind == ShapeKind::box ? box_on_box(a, b, reach, points) : infinity;
}

ContactPoint follow_contact_point(const ContactPoint& contact, const PlacedShape& a_before, const PlacedShape& b_before,
                                  const PlacedShape& a, const PlacedShape& b) {
    if (contact.feature == Feature::ball) return ball_contact(a, b);

    const bool lies_on_b = contact.feature == Feature::corner_of_b;
    const Vec3 step = contact.gap * contact.normal;
    const Vec3 on_a = carry_point(lies_on_b ? contact.point - step : contact.point, a_before, a);
    const Vec3 on_b = carry_point(lies_on_b ? contact.point : contact.point + step, b_before, b);
    if (contact.feature == Feature::edges) {
        const Vec3 edge_a = carry_direction(contact.edge_a, a_before, a);
        const Vec3 edge_b = carry_direction(contact.edge_b, b_before, b);
        if (length_squared(glm::cross(edge_a, edge_b)) > 1e-6) {
            return cross_edges(on_a, edge_a, on_b, edge_b, contact.normal);
        }
    }
    ContactPoint moved = contact;
    moved.point = lies_on_b ? on_b : on_a;
    moved.normal =
        lies_on_b ? carry_direction(contact.normal, a_before, a) : carry_direction(contact.normal, b_before, b);
    moved.gap = glm::dot(on_b - on_a, moved.normal);
    return moved;
}

ContactPoint reversed(ContactPoint contact) {
    if (contact.feature == Feature::edges) contact.point += contact.gap * contact.normal;  // it lies on a's edge
    if (contact.feature == Feature::corner_of_a) {
        contact.feature = Feature::corner_of_b;
    } else if (contact.feature == Feature::corner_of_b) {
        contact.feature = Feature::corner_of_a;
    }
    contact.normal = -contact.normal;
    std::swap(contact.edge_a, contact.edge_b);
    return contact;
}

void add_corners(const PlacedShape& box, const Vec3& origin, const Vec3& normal, ContactPoints& points) {
    const double centre_gap = glm::dot(box.position - origin, normal);
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 signs((corner & 1) * 2 - 1, (corner & 2) - 1, (corner & 4) != 0 ? 1 : -1);
        const Vec3 arm = box.axes * (signs * box.shape.half);
        points.add({.point = box.position + arm,
                    .normal = normal,
                    .gap = centre_gap + glm::dot(arm, normal),
                    .feature = Feature::corner_of_b});
    }
}

ContactPoint cross_edges(const Vec3& on_a, const Vec3& edge_a, const Vec3& on_b, const Vec3& edge_b,
                         const Vec3& towards_b) {
    const Vec3 both = glm::cross(edge_a, edge_b);
    const Vec3 normal = glm::normalize(glm::dot(both, towards_b) < 0 ? -both : both);
    const double along_a = glm::dot(glm::cross(on_b - on_a, edge_b), both) / length_squared(both);
    return {.point = on_a + along_a * edge_a,
            .normal = normal,
            .gap = glm::dot(on_b - on_a, normal),
            .feature = Feature::edges,
            .edge_a = edge_a,
            .edge_b = edge_b};
}

}  // namespace carom
