// The geometry of a cylinder along its own y axis. A bore changes its mass and its picture, but nothing can enter it.
#pragma once

#include "collision/ray.hpp"

#include <algorithm>
#include <numbers>

namespace carom {

// The unit vector away from the y axis that is nearest to `direction`.
inline Vec3 away_from_axis(const Vec3& direction) {
    const double reach = std::sqrt(square(direction.x) + square(direction.z));
    return reach > 0 ? Vec3(direction.x / reach, 0, direction.z / reach) : Vec3(1, 0, 0);
}

// Where a ray, in the shape's own axes, is within `radius` of the y axis. It is nowhere if it leaves before it enters.
struct RaySpan {
    double enter = -infinity;
    double leave = infinity;
};

inline RaySpan span_near_axis(const Vec3& origin, const Vec3& direction, double radius) {
    const double rate = square(direction.x) + square(direction.z);
    if (rate == 0)
        return square(origin.x) + square(origin.z) > square(radius) ? RaySpan{infinity, -infinity} : RaySpan{};
    const double middle = -(origin.x * direction.x + origin.z * direction.z) / rate;
    const Vec3 nearest = origin + middle * direction;
    const double half_squared = (square(radius) - square(nearest.x) - square(nearest.z)) / rate;
    if (half_squared < 0) return {infinity, -infinity};
    return {middle - std::sqrt(half_squared), middle + std::sqrt(half_squared)};
}

struct CylinderGeometry {
    static constexpr std::array dimensions{
        Dimension{"radius", "Radius", radius_meaning, DimensionKind::radius,
                  [](const Shape& own) { return Vec3(own.radius()); },
                  [](const Shape& own, const Vec3& radius) {
                      return Shape::cylinder(radius.x, own.length, std::min(own.bore, radius.x));
                  }},
        Dimension{
            "length", "Length", length_meaning, DimensionKind::length,
            [](const Shape& own) { return Vec3(own.length); },
            [](const Shape& own, const Vec3& length) { return Shape::cylinder(own.radius(), length.x, own.bore); }},
        Dimension{
            "inner_radius", "Inner radius",
            "Makes a tube or a hoop, for its inertia and its picture. Nothing can enter the hole", DimensionKind::bore,
            [](const Shape& own) { return Vec3(own.bore); },
            [](const Shape& own, const Vec3& bore) { return Shape::cylinder(own.radius(), own.length, bore.x); }}};

    static Shape fitting(const Vec3& size) { return Shape::cylinder(size.x / 2, size.y); }
    static Shape scaled(const Shape& own, double factor) {
        return Shape::cylinder(own.radius() * factor, own.length * factor, own.bore * factor);
    }
    static Shape stretched(const Shape& own, int axis, double size) {
        if (axis == 1) return Shape::cylinder(own.radius(), size, own.bore);
        return Shape::cylinder(size / 2, own.length, own.bore / own.radius() * (size / 2));
    }

    static double outer_radius(const Shape& own) { return std::sqrt(square(own.half.x) + square(own.half.y)); }
    static double inner_radius(const Shape& own) { return std::min(own.half.x, own.half.y); }
    static double rounding_radius(const Shape& /*own*/) { return 0; }

    static double volume(const Shape& own) {
        return std::numbers::pi * (square(own.radius()) - square(own.bore)) * own.length;
    }
    static InertiaTensor solid_inertia(const Shape& own, double mass) {
        return moments(mass * (square(own.radius()) + square(own.bore)) / 2, mass * square(own.length) / 12);
    }

    // The two walls and the two ends, each with its share of the area.
    static Vec3 shell_inertia(const Shape& own, double mass) {
        const double outer = own.radius();
        const double walls = (outer + own.bore) * own.length;
        const double ends = square(outer) - square(own.bore);
        const double about_axis = (square(outer) * outer + square(own.bore) * own.bore) * own.length +
                                  ends * (square(outer) + square(own.bore)) / 2;
        return mass / (walls + ends) * moments(about_axis, square(own.length) * (walls / 12 + ends / 4));
    }

    static Vec3 support(const Shape& own, const Vec3& direction) {
        return own.radius() * away_from_axis(direction) + Vec3(0, std::copysign(own.half.y, direction.y), 0);
    }
    static double extent(const Shape& own, const Vec3& direction) {
        return own.radius() * std::sqrt(square(direction.x) + square(direction.z)) + own.half.y * std::abs(direction.y);
    }

    static SurfaceDistance distance(const PlacedShape& placed, const Vec3& point) {
        const Vec3 own = (point - placed.centre()) * placed.axes;
        const Vec3 sideways = away_from_axis(own);
        const Vec3 endways(0, own.y < 0 ? -1 : 1, 0);
        const double beside = glm::dot(own, sideways) - placed.shape.radius();
        const double beyond = std::abs(own.y) - placed.shape.half.y;
        if (beside > 0 && beyond > 0) {
            const double gap = std::sqrt(square(beside) + square(beyond));
            return {gap, placed.axes * ((beside * sideways + beyond * endways) / gap), ShapePart::rim, 0,
                    placed.axes * glm::cross(sideways, endways)};
        }
        if (beyond >= beside) return {beyond, placed.axes * endways, ShapePart::face, -beside};
        return {beside, placed.axes * sideways, ShapePart::side, 0, placed.axes[1]};
    }

    static std::optional<RayHit> ray_entry(const PlacedShape& placed, const Ray& ray) {
        const Vec3 origin = (ray.origin - placed.centre()) * placed.axes;
        const Vec3 direction = ray.direction * placed.axes;
        const RaySpan round = span_near_axis(origin, direction, placed.shape.radius());
        RaySpan ends;
        if (direction.y != 0) {
            const double near_end = -std::copysign(placed.shape.half.y, direction.y);
            ends = {(near_end - origin.y) / direction.y, (-near_end - origin.y) / direction.y};
        } else if (std::abs(origin.y) > placed.shape.half.y) {
            return std::nullopt;
        }
        if (std::max(round.enter, ends.enter) > std::min(round.leave, ends.leave)) return std::nullopt;
        if (ends.enter > round.enter) return ray.hit_at(ends.enter, direction.y > 0 ? -placed.axes[1] : placed.axes[1]);
        return ray.hit_at(round.enter, placed.axes * away_from_axis(origin + round.enter * direction));
    }

    // Of any body that is round about y, from its moment about that axis and the spread of its mass along it.
    static Vec3 moments(double about_axis, double along_axis) {
        return {about_axis / 2 + along_axis, about_axis, about_axis / 2 + along_axis};
    }
};

}  // namespace carom
