// The geometry of the shapes that have a `Shape::hull`: a wedge, and the convex hull of any points.
#pragma once

#include "collision/hull.hpp"
#include "collision/ray.hpp"

namespace carom {

struct PolyhedronGeometry {
    static double outer_radius(const Shape& own) { return own.hull->outer_radius; }
    static double inner_radius(const Shape& own) { return own.hull->inner_radius; }
    static double rounding_radius(const Shape& /*own*/) { return 0; }

    static double volume(const Shape& own) { return own.hull->volume; }
    static InertiaTensor solid_inertia(const Shape& own, double mass) {
        return {mass * own.hull->solid.moments, own.hull->solid.axes};
    }
    static Vec3 shell_inertia(const Shape& own, double mass) { return mass * own.hull->shell; }

    static Vec3 support(const Shape& own, const Vec3& direction) {
        return own.hull->corners[own.hull->leading_corner(direction)];
    }
    static double extent(const Shape& own, const Vec3& direction) {
        return glm::dot(support(own, direction), direction);
    }

    static SurfaceDistance distance(const PlacedShape& placed, const Vec3& point);
    static std::optional<RayHit> ray_entry(const PlacedShape& placed, const Ray& ray);
};

struct WedgeGeometry : PolyhedronGeometry {
    static constexpr std::array dimensions{
        Dimension{"size", "Size", size_meaning, DimensionKind::size, [](const Shape& own) { return own.size(); },
                  [](const Shape& /*own*/, const Vec3& size) { return Shape::wedge(size); }}};

    static Shape fitting(const Vec3& size) { return Shape::wedge(size); }
    static Shape scaled(const Shape& own, double factor) { return Shape::wedge(own.size() * factor); }
    static Shape stretched(const Shape& own, int axis, double size) {
        return Shape::wedge(with_component(own.size(), axis, size));
    }
};

struct HullGeometry : PolyhedronGeometry {
    // The same points, stretched along the body's own axes.
    static Shape with_size(const Shape& own, const Vec3& size);

    static constexpr std::array dimensions{Dimension{"size", "Size", size_meaning, DimensionKind::size,
                                                     [](const Shape& own) { return own.size(); }, with_size}};

    static Shape fitting(const Vec3& size);  // a cut gem
    static Shape scaled(const Shape& own, double factor) { return with_size(own, own.size() * factor); }
    static Shape stretched(const Shape& own, int axis, double size) {
        return with_size(own, with_component(own.size(), axis, size));
    }
};

}  // namespace carom
