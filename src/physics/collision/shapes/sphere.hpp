// The geometry of a sphere. `Shape::half` holds its radius three times.
#pragma once

#include "collision/ray.hpp"

#include <numbers>

namespace carom {

struct SphereGeometry {
    static constexpr std::array dimensions{Dimension{
        "radius", "Radius", radius_meaning, DimensionKind::radius, [](const Shape& sphere) { return sphere.half; },
        [](const Shape& /*sphere*/, const Vec3& radius) { return Shape::sphere(radius.x); }}};

    static Shape fitting(const Vec3& size) { return Shape::sphere(size.y / 2); }
    static Shape scaled(const Shape& sphere, double factor) { return Shape::sphere(sphere.radius() * factor); }
    static Shape stretched(const Shape& /*sphere*/, int /*axis*/, double size) { return Shape::sphere(size / 2); }

    static double outer_radius(const Shape& sphere) { return sphere.radius(); }
    static double inner_radius(const Shape& sphere) { return sphere.radius(); }
    static double rounding_radius(const Shape& sphere) { return sphere.radius(); }

    static double volume(const Shape& sphere) {
        return 4 * std::numbers::pi / 3 * (square(sphere.radius()) * sphere.radius());
    }
    static InertiaTensor solid_inertia(const Shape& sphere, double mass) {
        return 2.0 / 5 * mass * (sphere.half * sphere.half);
    }
    static Vec3 shell_inertia(const Shape& sphere, double mass) { return 2 * mass / 3 * sphere.half * sphere.half; }

    static Vec3 support(const Shape& sphere, const Vec3& direction) { return sphere.radius() * direction; }
    static double extent(const Shape& sphere, const Vec3& /*direction*/) { return sphere.radius(); }

    static SurfaceDistance distance(const PlacedShape& sphere, const Vec3& point) {
        const Vec3 offset = point - sphere.centre();
        const double from_centre = glm::length(offset);
        return {from_centre - sphere.shape.radius(), from_centre > 0 ? offset / from_centre : Vec3(0, 1, 0),
                ShapePart::dome};
    }

    static std::optional<RayHit> ray_entry(const PlacedShape& sphere, const Ray& ray) {
        const double radius = sphere.shape.radius();
        const Vec3 to_centre = sphere.centre() - ray.origin;
        const double half_chord_squared = square(radius) - length_squared(across(to_centre, ray.direction));
        if (half_chord_squared < 0) return std::nullopt;
        const double along = glm::dot(to_centre, ray.direction) - std::sqrt(half_chord_squared);
        return ray.hit_at(along, (along * ray.direction - to_centre) / radius);
    }
};

}  // namespace carom
