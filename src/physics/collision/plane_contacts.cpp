#include "collision/plane_contacts.hpp"

#include "collision/hull.hpp"
#include "core/tolerances.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace carom {
namespace {

// The sines of a rim's tilt. Below the first, its lowest point races round too fast to follow, and it stands on a ring
// of points that are fixed in it. Above the second, it cannot come level before it is looked at again.
constexpr double level_rim_tilt = 1e-3;
constexpr double ringed_rim_tilt = 0.5;

// A tilt that moves a rim by less than this is rounding, and does not place the ring.
constexpr double least_rim_dip = touching_distance / 100;

constexpr double half_root_two = std::numbers::sqrt2 / 2;
constexpr std::array<std::array<double, 2>, 7> rest_of_ring{{{half_root_two, half_root_two},
                                                             {0, 1},
                                                             {-half_root_two, half_root_two},
                                                             {-1, 0},
                                                             {-half_root_two, -half_root_two},
                                                             {0, -1},
                                                             {half_root_two, -half_root_two}}};

// These are the lowest corner and those that land next as the body rolls.
constexpr std::size_t lowest_points_kept = 6;
constexpr double height_weight = 3;  // in thinning, a point's height counts this many times its distance from the rest

ContactPoint corner_on_face(const SurfacePart& face, const Vec3& corner, ShapePart part) {
    return {.point = corner,
            .normal = face.along,
            .gap = glm::dot(corner - face.at, face.along),
            .feature = ContactFeature::corner_of_b,
            .part_a = ShapePart::face,
            .part_b = part};
}

template <class Add>
void add_rims(const SurfacePart& face, const PlacedShape& cylinder, const Vec3& spin, const Add& add) {
    const Vec3& axis = cylinder.axes[1];
    const double radius = cylinder.shape.radius();
    const double low_end = glm::dot(axis, face.along) > 0 ? -1 : 1;
    Vec3 down = across(-face.along, axis);
    const double tilt = glm::length(down);
    if (tilt * radius < least_rim_dip) {
        const Vec3 dipping = glm::cross(spin, face.along);
        down = glm::length(dipping) * radius > least_impact_speed ? dipping : Vec3(0);
    }
    const SurfacePart rim = rim_part(cylinder, low_end, down);
    add(tilt < level_rim_tilt ? corner_on_face(face, rim.at, ShapePart::rim) : round_on_face(face, rim));
    if (tilt > ringed_rim_tilt) return add(round_on_face(face, rim_part(cylinder, -low_end, down)));
    const Vec3 out = rim.at - rim.middle;
    const Vec3 aside = glm::cross(axis, out);
    for (const auto& [cosine, sine] : rest_of_ring)
        add(corner_on_face(face, rim.middle + cosine * out + sine * aside, ShapePart::rim));
}

}  // namespace

void add_low_points(const SurfacePart& face, const PlacedShape& solid, const Vec3& spin, double ceiling,
                    ManyPoints& points) {
    const Shape& shape = solid.shape;
    const auto add = [&](const ContactPoint& contact) {
        if (contact.gap <= ceiling) points.add(contact);
    };
    if (shape.kind == ShapeKind::cylinder) return add_rims(face, solid, spin, add);
    if (shape.kind == ShapeKind::capsule) {
        for (const double end : {-1, 1}) add(round_on_face(face, dome_part(solid, end)));
        return;
    }
    const Vec3 centre = solid.centre();
    const Vec3 up = face.along * solid.axes;
    const double highest = ceiling - glm::dot(centre - face.at, face.along);
    const auto add_corner = [&](const Vec3& own) {
        if (glm::dot(own, up) <= highest)
            points.add(corner_on_face(face, centre + solid.axes * own, ShapePart::corner));
    };
    if (shape.hull) {
        for (const Vec3& corner : shape.hull->corners) add_corner(corner);
    } else {
        for (int i = 0; i < 8; ++i) add_corner(Vec3((i & 1) * 2 - 1, (i & 2) - 1, (i & 4) / 2 - 1) * shape.half);
    }
}

void thin_out(ManyPoints& many, ContactPoints& points) {
    if (many.size() <= ContactPoints::capacity) {
        for (const ContactPoint& contact : many) points.add(contact);
        return;
    }
    std::array<double, ManyPoints::capacity> distances;  // from the nearest that is kept
    distances.fill(infinity);
    while (points.size() < ContactPoints::capacity) {
        std::size_t best = 0;
        double best_score = -infinity;
        for (std::size_t i = 0; i < many.size(); ++i) {
            const double spread = points.size() < lowest_points_kept ? 0 : distances[i];
            const double score = spread - height_weight * many.begin()[i].gap;
            if (distances[i] == 0 || !(score > best_score)) continue;
            best = i;
            best_score = score;
        }
        const ContactPoint& kept = many.begin()[best];
        points.add(kept);
        for (std::size_t i = 0; i < many.size(); ++i)
            distances[i] = std::min(distances[i], glm::distance(many.begin()[i].point, kept.point));
    }
}

double solid_on_face(const SurfacePart& face, const MovingShape& a, const MovingShape& b, double room,
                     ContactPoints& points) {
    if (b.shape.kind == ShapeKind::box) {
        add_corners(b, face.at, face.along, points);
    } else {
        ManyPoints many;
        add_low_points(face, b, b.angular_velocity - a.angular_velocity, infinity, many);
        thin_out(many, points);
    }
    double gap = infinity;
    for (ContactPoint& contact : points) {
        contact.room = room;
        gap = std::min(gap, contact.gap);
    }
    return gap;
}

double plane_on_solid(const MovingShape& plane, const MovingShape& solid, ContactPoints& points) {
    return solid_on_face({ShapePart::face, plane.position, plane.shape.normal}, plane, solid, infinity, points);
}

}  // namespace carom
