// The geometry of a capsule: all that is within its radius of a line along its own y axis.
#pragma once

#include "collision/shapes/cylinder.hpp"
#include "collision/shapes/sphere.hpp"

namespace carom {

struct CapsuleGeometry {
    static constexpr std::array dimensions{
        Dimension{"radius", "Radius", radius_meaning, DimensionKind::radius,
                  [](const Shape& own) { return Vec3(own.radius()); },
                  [](const Shape& own, const Vec3& radius) { return Shape::capsule(radius.x, own.length); }},
        Dimension{"length", "Length", length_meaning, DimensionKind::length,
                  [](const Shape& own) { return Vec3(own.length); },
                  [](const Shape& own, const Vec3& length) { return Shape::capsule(own.radius(), length.x); }}};

    static Shape fitting(const Vec3& size) {
        const double radius = std::min(size.x / 2, size.y / 4);
        return Shape::capsule(radius, size.y - 2 * radius);
    }
    static Shape scaled(const Shape& own, double factor) {
        return Shape::capsule(own.radius() * factor, own.length * factor);
    }
    static Shape stretched(const Shape& own, int axis, double size) {
        if (axis != 1) return Shape::capsule(size / 2, own.length);
        // Its caps leave it no shorter than a ball, so it stops a little before that.
        return Shape::capsule(own.radius(), std::max(size - 2 * own.radius(), std::min(own.length, own.radius() / 10)));
    }

    static double outer_radius(const Shape& own) { return own.half.y; }
    static double inner_radius(const Shape& own) { return own.radius(); }
    static double rounding_radius(const Shape& own) { return own.radius(); }

    static double volume(const Shape& own) {
        return std::numbers::pi * square(own.radius()) * (own.length + 4 * own.radius() / 3);
    }

    // Half a ball has its centre of mass 3/8 of the radius from its flat side, and half a shell 1/2.
    static InertiaTensor solid_inertia(const Shape& own, double mass) {
        const double r = own.radius();
        const double middle = own.length / (own.length + 4 * r / 3);  // its share of the mass
        const double of_caps = square(r) / 5 + own.length * (own.length / 4 + 3 * r / 8);
        return mass * CylinderGeometry::moments(square(r) * (middle / 2 + (1 - middle) * 2 / 5),
                                                middle * square(own.length) / 12 + (1 - middle) * of_caps);
    }
    static Vec3 shell_inertia(const Shape& own, double mass) {
        const double r = own.radius();
        const double middle = own.length / (own.length + 2 * r);
        const double of_caps = square(r) / 3 + own.length * (own.length / 4 + r / 2);
        return mass * CylinderGeometry::moments(square(r) * (middle + (1 - middle) * 2 / 3),
                                                middle * square(own.length) / 12 + (1 - middle) * of_caps);
    }

    static Vec3 support(const Shape& own, const Vec3& direction) {
        return own.radius() * direction + Vec3(0, std::copysign(own.length / 2, direction.y), 0);
    }
    static double extent(const Shape& own, const Vec3& direction) {
        return own.radius() + own.length / 2 * std::abs(direction.y);
    }

    static SurfaceDistance distance(const PlacedShape& placed, const Vec3& point) {
        const double reach = placed.shape.length / 2;
        Vec3 out = (point - placed.centre()) * placed.axes;
        const ShapePart part = std::abs(out.y) > reach ? ShapePart::dome : ShapePart::side;
        out.y -= std::clamp(out.y, -reach, reach);
        const double from_line = glm::length(out);
        return {from_line - placed.shape.radius(), from_line > 0 ? placed.axes * (out / from_line) : placed.axes[0],
                part, 0, part == ShapePart::side ? placed.axes[1] : Vec3(0)};
    }

    // A ray that meets the endless cylinder beyond an end can only hit that end's cap.
    static std::optional<RayHit> ray_entry(const PlacedShape& placed, const Ray& ray) {
        const Vec3 origin = (ray.origin - placed.centre()) * placed.axes;
        const Vec3 direction = ray.direction * placed.axes;
        const RaySpan round = span_near_axis(origin, direction, placed.shape.radius());
        if (round.enter > round.leave) return std::nullopt;
        const double height = origin.y + round.enter * direction.y;
        if (std::abs(height) <= placed.shape.length / 2)
            return ray.hit_at(round.enter, placed.axes * away_from_axis(origin + round.enter * direction));
        const Vec3 cap = placed.centre() + placed.axes[1] * std::copysign(placed.shape.length / 2, height);
        return SphereGeometry::ray_entry({Shape::sphere(placed.shape.radius()), cap}, ray);
    }
};

}  // namespace carom
