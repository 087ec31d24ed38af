// The geometry of a plane: the half-space behind `Shape::normal`. It never moves and has no bounds, so where a size is
// asked for it answers as a point would, and callers that care test `is_plane`.
#pragma once

#include "collision/ray.hpp"

namespace carom {

struct PlaneGeometry {
    static constexpr std::array dimensions{
        Dimension{"normal", "Normal", "Points out of the solid side; any length will do", DimensionKind::direction,
                  [](const Shape& plane) { return plane.normal; },
                  [](const Shape& /*plane*/, const Vec3& unit_normal) { return Shape::plane(unit_normal); }}};

    static Shape fitting(const Vec3& /*size*/) { return Shape::plane({0, 1, 0}); }
    static Shape scaled(const Shape& plane, double /*factor*/) { return plane; }
    static Shape stretched(const Shape& plane, int /*axis*/, double /*size*/) { return plane; }

    static double outer_radius(const Shape& /*plane*/) { return 0; }
    static double inner_radius(const Shape& /*plane*/) { return 0; }
    static double rounding_radius(const Shape& /*plane*/) { return 0; }

    static double volume(const Shape& /*plane*/) { return 0; }
    static InertiaTensor solid_inertia(const Shape& /*plane*/, double /*mass*/) { return Vec3(0); }
    static Vec3 shell_inertia(const Shape& /*plane*/, double /*mass*/) { return Vec3(0); }

    static Vec3 support(const Shape& /*plane*/, const Vec3& /*direction*/) { return Vec3(0); }
    static double extent(const Shape& /*plane*/, const Vec3& /*direction*/) { return 0; }

    static SurfaceDistance distance(const PlacedShape& plane, const Vec3& point) {
        return {glm::dot(point - plane.position, plane.shape.normal), plane.shape.normal};
    }

    static std::optional<RayHit> ray_entry(const PlacedShape& plane, const Ray& ray) {
        const double rate = glm::dot(ray.direction, plane.shape.normal);
        if (rate >= 0) return std::nullopt;
        return ray.hit_at(glm::dot(plane.position - ray.origin, plane.shape.normal) / rate, plane.shape.normal);
    }
};

}  // namespace carom
