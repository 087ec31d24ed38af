// Where two shapes touch, or will touch first.
#pragma once

#include "collision/shape.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace carom {

struct MovingShape : PlacedShape {
    Vec3 velocity{0};
    Vec3 angular_velocity{0};

    Vec3 velocity_at(const Vec3& point) const { return velocity + glm::cross(angular_velocity, point - position); }
};

// What meets what, which decides how the point and its normal move with the two bodies.
enum class ContactFeature : std::uint8_t {
    ball,         // a sphere against anything
    corner_of_a,  // a point of a against a face of b
    corner_of_b,
    edges,
};

struct ContactPoint {
    Vec3 point{0};
    Vec3 normal{0};  // from a to b
    double gap = 0;  // negative where they overlap
    ContactFeature feature = ContactFeature::ball;
    double room = 0;                 // how far the point can travel before it leaves its face
    double curve_radius = infinity;  // of the path of a ball's centre around the other shape
    Vec3 edge_a{0};                  // direction of an edge that takes part, or zero; a patch's corner may have two
    Vec3 edge_b{0};
};

// The contact manifold of one pair of shapes.
class ContactPoints {
public:
    void add(const ContactPoint& point) {
        if (count_ < points_.size()) points_[count_++] = point;
    }
    void clear() { count_ = 0; }
    bool empty() const { return count_ == 0; }
    std::size_t size() const { return count_; }
    ContactPoint* begin() { return points_.data(); }
    ContactPoint* end() { return points_.data() + count_; }
    const ContactPoint* begin() const { return points_.data(); }
    const ContactPoint* end() const { return points_.data() + count_; }

private:
    std::array<ContactPoint, 9> points_;  // two faces share at most eight corners, and one crossing may join them
    std::size_t count_ = 0;
};

// Points with a gap of at most `reach` are true contacts. The rest show how soon there can be one: the shapes stay
// apart while every gap is positive. Two boxes that meet only rim to rim, with no face to push on, have no points.
// Returns the gap between the shapes, or less. The routine for each pair of kinds is listed in pair_table.cpp.
// Rims that already bear weight keep their points, if `bearing_normal` gives the direction in which they last pushed.
double find_contact_points(const MovingShape& a, const MovingShape& b, double reach, ContactPoints& points,
                           const Vec3& bearing_normal = Vec3(0));

// The one contact point of two shapes, of which at least one is a ball.
ContactPoint ball_contact(const PlacedShape& a, const PlacedShape& b);

// The same point after the shapes have moved a little.
ContactPoint follow_contact_point(const ContactPoint& contact, const PlacedShape& a_before, const PlacedShape& b_before,
                                  const PlacedShape& a, const PlacedShape& b);

inline double closing_speed(const ContactPoint& contact, const MovingShape& a, const MovingShape& b) {
    return glm::dot(a.velocity_at(contact.point) - b.velocity_at(contact.point), contact.normal);
}

// The same contact as seen with a and b exchanged.
ContactPoint reversed(ContactPoint contact);

// All eight corners of `box`, as body b, against the plane of points x with (x − origin)·normal = 0.
void add_corners(const PlacedShape& box, const Vec3& origin, const Vec3& normal, ContactPoints& points);

// Where two lines that are not parallel pass closest, with the normal that agrees with `towards_b`.
ContactPoint cross_edges(const Vec3& on_a, const Vec3& edge_a, const Vec3& on_b, const Vec3& edge_b,
                         const Vec3& towards_b);

}  // namespace carom
