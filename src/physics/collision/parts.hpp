// The contact of one part of a surface with one of another. Every part is a point, a line, a circle or a plane, and a
// dome or a side is a point or a line that has been rounded. So one search for the nearest points serves all pairs, and
// gives gaps that are true to rounding.
#pragma once

#include "collision/contact_points.hpp"

#include <optional>

namespace carom {

constexpr bool is_smooth(ShapePart part) { return part == ShapePart::dome || part == ShapePart::side; }

struct SurfacePart {
    ShapePart kind = ShapePart::corner;
    Vec3 at{0};              // the point, or one on the line, the circle or the plane
    Vec3 along{0};           // a line's direction, a circle's axis or a plane's outward normal
    Vec3 middle{0};          // of a line or a circle
    double radius = 0;       // of a circle, or of the rounding
    double half_length = 0;  // of a line

    bool is_line() const { return kind == ShapePart::edge || kind == ShapePart::side; }
    double rounding() const { return is_smooth(kind) ? radius : 0; }

    // Of a line or a circle, at `at`. A point has none.
    Vec3 tangent() const {
        if (kind == ShapePart::rim) return glm::cross(along, at - middle) / radius;
        return is_line() ? along : Vec3(0);
    }

    // Moves `at` along the line or the circle to where it is nearest to a point.
    void slide_towards(const Vec3& point);
};

// The parts of a cylinder or a capsule. `end` is 1 or −1, along its own y axis.
SurfacePart side_part(const PlacedShape& round);
SurfacePart dome_part(const PlacedShape& capsule, double end);
SurfacePart rim_part(const PlacedShape& cylinder, double end, const Vec3& towards);

// A dome or a rim, as b, against a face. The rim touches at its `at`.
ContactPoint round_on_face(const SurfacePart& face, const SurfacePart& round);

// Slides two parts that are not faces to where they pass closest, taking lines as endless. There is no contact if they
// have no normal there, as two sharp edges that are parallel have not.
std::optional<ContactPoint> meet_parts(SurfacePart& a, SurfacePart& b, const Vec3& towards_b);

// follow_contact_point(), for a curved contact.
ContactPoint follow_curved_contact(const ContactPoint& contact, const PlacedShape& a_before,
                                   const PlacedShape& b_before, const PlacedShape& a, const PlacedShape& b);

}  // namespace carom
