// The geometry of a sphere. `Shape::half` holds its radius three times.
#pragma once

#include "collision/ray.hpp"

#include <numbers>

namespace carom {

struct SphereGeometry {
    static constexpr std::array dimensions{
        Dimension{"radius", "Radius", "From the centre to the surface", DimensionKind::radius,
                  [](const Shape& sphere) { return sphere.half; },
                  [](Shape& sphere, const Vec3& radius) { sphere = Shape::sphere(radius.x); }}};

    static Shape fitting(const Vec3& size) { return Shape::sphere(size.y / 2); }
    static Shape scaled(const Shape& sphere, double factor) { return Shape::sphere(sphere.radius() * factor); }

    static double outer_radius(const Shape& sphere) { return sphere.radius(); }
    static double inner_radius(const Shape& sphere) { return sphere.radius(); }
    static double rounding_radius(const Shape& sphere) { return sphere.radius(); }

    static double volume(const Shape& sphere) {
        return 4 * std::numbers::pi / 3 * (square(sphere.radius()) * sphere.radius());
    }
    static Vec3 solid_inertia(const Shape& sphere, double mass) { return 2.0 / 5 * mass * (sphere.half * sphere.half); }
    static Vec3 shell_inertia(const Shape& sphere, double mass) { return 2 * mass / 3 * sphere.half * sphere.half; }

    static Vec3 support(const Shape& sphere, const Vec3& direction) { return sphere.radius() * direction; }
    static double extent(const Shape& sphere, const Vec3& /*direction*/) { return sphere.radius(); }

    static SurfaceDistance distance(const PlacedShape& sphere, const Vec3& point) {
        const Vec3 offset = point - sphere.position;
        const double from_centre = glm::length(offset);
        return {from_centre - sphere.shape.radius(), from_centre > 0 ? offset / from_centre : Vec3(0, 1, 0)};
    }

    static std::optional<RayHit> ray_entry(const PlacedShape& sphere, const Ray& ray) {
        const double radius = sphere.shape.radius();
        const Vec3 to_centre = sphere.position - ray.origin;
        const double half_chord_squared = square(radius) - length_squared(across(to_centre, ray.direction));
        if (half_chord_squared < 0) return std::nullopt;
        const double along = glm::dot(to_centre, ray.direction) - std::sqrt(half_chord_squared);
        return ray.hit_at(along, (along * ray.direction - to_centre) / radius);
    }
};

}  // namespace carom
