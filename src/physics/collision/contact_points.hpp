// Where two shapes touch, or will touch first.
#pragma once

#include "collision/shape.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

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
    curved,  // a dome, a side or a rim against anything: the parts tell the rest
};

struct ContactPoint {
    Vec3 point{0};
    Vec3 normal{0};  // from a to b
    double gap = 0;  // negative where they overlap
    ContactFeature feature = ContactFeature::ball;
    ShapePart part_a = ShapePart::corner;  // these two are sure to be set only where a round part or a rim touches
    ShapePart part_b = ShapePart::corner;
    double room = 0;                 // how far the point can travel before it leaves its face
    double curve_radius = infinity;  // of the path of a round part's centre around the other shape
    Vec3 edge_a{0};                  // direction of an edge that takes part, or zero; a patch's corner may have two
    Vec3 edge_b{0};

    // The point lies on one surface, and the gap leads to the other. This does not hold for a ball that is b.
    bool lies_on_b() const {
        return feature == ContactFeature::corner_of_b ||
               (feature == ContactFeature::curved && part_a == ShapePart::face);
    }
    Vec3 on_a() const { return lies_on_b() ? point - gap * normal : point; }
    Vec3 on_b() const { return lies_on_b() ? point : point + gap * normal; }

    // Whether that part of a or b rolls under the point, which then is no fixed point of the body.
    bool rolls(ShapePart part) const {
        return (feature == ContactFeature::ball || feature == ContactFeature::curved) && part >= ShapePart::dome;
    }
};

template <std::size_t Capacity>
class PointList {
public:
    static constexpr std::size_t capacity = Capacity;

    PointList() {}  // NOLINT(modernize-use-equals-default): it leaves the points unmade

    void add(const ContactPoint& point) {
        if (count_ < Capacity) std::construct_at(&points_[count_++], point);
    }
    void clear() { count_ = 0; }
    bool empty() const { return count_ == 0; }
    std::size_t size() const { return count_; }
    ContactPoint* begin() { return points_.data(); }
    ContactPoint* end() { return points_.data() + count_; }
    const ContactPoint* begin() const { return points_.data(); }
    const ContactPoint* end() const { return points_.data() + count_; }

private:
    union {
        std::array<ContactPoint, Capacity>
            points_;  // most lists are short, so making them all would be most of the cost
    };
    std::size_t count_ = 0;
};

// The contact manifold of one pair of shapes. Two rings fit; a hull that stands on more corners stands on some of them.
using ContactPoints = PointList<24>;

// Points with a gap of at most `reach` are true contacts. The rest show how soon there can be one: the shapes stay
// apart while every gap is positive. Two solids that meet only rim to rim, with no face to push on, have no points.
// Returns the gap between the shapes, or less. The routine for each pair of kinds is chosen in narrow_phase.cpp.
// Rims that already bear weight keep their points, if `bearing_normal` gives the direction in which they last pushed.
double find_contact_points(const MovingShape& a, const MovingShape& b, double reach, ContactPoints& points,
                           const Vec3& bearing_normal = Vec3(0));

// The one contact point of two shapes, of which at least one is a sphere.
ContactPoint ball_contact(const PlacedShape& a, const PlacedShape& b);

// Where a direction or a point that is fixed in a body has gone, as the body moved from `before` to `after`.
inline Vec3 carry_direction(const Vec3& direction, const PlacedShape& before, const PlacedShape& after) {
    return after.axes * (direction * before.axes);
}

inline Vec3 carry_point(const Vec3& point, const PlacedShape& before, const PlacedShape& after) {
    return after.position + carry_direction(point - before.position, before, after);
}

// The point of a round shape's axis that keeps its place over a contact while the shape rolls.
inline Vec3 hub_over(const PlacedShape& round, const Vec3& point) {
    const Vec3 centre = round.centre();
    const double reach = round.shape.length / 2;
    return reach > 0 ? centre + round.axes[1] * std::clamp(glm::dot(point - centre, round.axes[1]), -reach, reach)
                     : centre;
}

// The same point after the shapes have moved a little.
ContactPoint follow_contact_point(const ContactPoint& contact, const PlacedShape& a_before, const PlacedShape& b_before,
                                  const PlacedShape& a, const PlacedShape& b);

inline double closing_speed(const ContactPoint& contact, const MovingShape& a, const MovingShape& b) {
    return glm::dot(a.velocity_at(contact.point) - b.velocity_at(contact.point), contact.normal);
}

// Makes it the same contact as seen with a and b exchanged.
void reverse(ContactPoint& contact);

inline ContactPoint reversed(ContactPoint contact) {
    reverse(contact);
    return contact;
}

// All eight corners of `box`, as body b, against the plane of points x with (x − origin)·normal = 0.
void add_corners(const PlacedShape& box, const Vec3& origin, const Vec3& normal, ContactPoints& points);

// Where two lines that are not parallel pass closest, with the normal that agrees with `towards_b`.
ContactPoint cross_edges(const Vec3& on_a, const Vec3& edge_a, const Vec3& on_b, const Vec3& edge_b,
                         const Vec3& towards_b);

}  // namespace carom
