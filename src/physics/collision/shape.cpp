#include "collision/shape.hpp"

#include "collision/ray.hpp"
#include "collision/shapes/geometry.hpp"
#include "core/assert.hpp"

namespace carom {

std::span<const Dimension> dimensions_of(ShapeKind kind) {
    return with_geometry(kind, [](auto geometry) { return std::span<const Dimension>(geometry.dimensions); });
}

Shape Shape::fitting(ShapeKind kind, const Vec3& size) {
    return with_geometry(kind, [&](auto geometry) { return geometry.fitting(size); });
}

double Shape::outer_radius() const {
    return with_geometry(kind, [&](auto geometry) { return geometry.outer_radius(*this); });
}

double Shape::inner_radius() const {
    return with_geometry(kind, [&](auto geometry) { return geometry.inner_radius(*this); });
}

double Shape::rounding_radius() const {
    return with_geometry(kind, [&](auto geometry) { return geometry.rounding_radius(*this); });
}

double Shape::volume() const {
    return with_geometry(kind, [&](auto geometry) { return geometry.volume(*this); });
}

Shape Shape::scaled(double factor) const {
    CAROM_ASSERT(factor > 0);
    return with_geometry(kind, [&](auto geometry) { return geometry.scaled(*this, factor); });
}

Vec3 solid_inertia(const Shape& shape, double mass) {
    return with_geometry(shape.kind, [&](auto geometry) { return geometry.solid_inertia(shape, mass); });
}

Vec3 shell_inertia(const Shape& shape, double mass) {
    return with_geometry(shape.kind, [&](auto geometry) { return geometry.shell_inertia(shape, mass); });
}

Vec3 support_point(const PlacedShape& placed, const Vec3& direction) {
    return with_geometry(placed.shape.kind, [&](auto geometry) {
        return placed.position + placed.axes * geometry.support(placed.shape, direction * placed.axes);
    });
}

double extent_along(const PlacedShape& placed, const Vec3& direction) {
    return with_geometry(placed.shape.kind,
                         [&](auto geometry) { return geometry.extent(placed.shape, direction * placed.axes); });
}

Bounds bounds_of(const PlacedShape& placed) {
    return with_geometry(placed.shape.kind, [&](auto geometry) {
        const Mat3& axes = placed.axes;
        const auto extent = [&](int axis, double way) {
            return geometry.extent(placed.shape, way * Vec3(axes[0][axis], axes[1][axis], axes[2][axis]));
        };
        return Bounds{placed.position - Vec3(extent(0, -1), extent(1, -1), extent(2, -1)),
                      placed.position + Vec3(extent(0, 1), extent(1, 1), extent(2, 1))};
    });
}

SurfaceDistance distance_from(const PlacedShape& placed, const Vec3& point) {
    return with_geometry(placed.shape.kind, [&](auto geometry) { return geometry.distance(placed, point); });
}

std::optional<RayHit> cast_ray(const Ray& ray, const PlacedShape& target) {
    const auto hit = with_geometry(target.shape.kind, [&](auto geometry) { return geometry.ray_entry(target, ray); });
    return hit && hit->distance < 0 ? std::nullopt : hit;
}

}  // namespace carom
