#include "collision/shape.hpp"

#include "collision/ray.hpp"
#include "collision/shapes/geometry.hpp"
#include "core/assert.hpp"

#include <algorithm>

namespace carom {
namespace {

// Of the unloaded shape's. Tolerances are shares of the inner radius, and must not vanish with it.
constexpr double least_inner_share = 0.05;

double depth_of_centre_of_mass(const Shape& shape) { return -distance_from({shape}, Vec3(0)).distance; }

// The centre of mass keeps its place in proportion.
Shape loaded_like(Shape shape, const Shape& before) {
    if (before.is_loaded()) shape.offset = before.offset * (shape.half / before.half);
    return shape;
}

}  // namespace

void Dimension::set(Shape& shape, const Vec3& value) const {
    const Vec3 offset = shape.offset;
    shape = with(shape, value);
    shape.offset = offset;
}

bool operator==(const Shape& a, const Shape& b) {
    return a.kind == b.kind && a.half == b.half && a.normal == b.normal && a.offset == b.offset &&
           a.length == b.length && a.bore == b.bore && (a.hull == b.hull || a.hull->given == b.hull->given);
}

std::span<const Dimension> dimensions_of(ShapeKind kind) {
    return with_geometry(kind, [](auto geometry) { return std::span<const Dimension>(geometry.dimensions); });
}

Shape Shape::fitting(ShapeKind kind, const Vec3& size) {
    return with_geometry(kind, [&](auto geometry) { return geometry.fitting(size); });
}

Vec3 Shape::size() const { return hull ? hull->size : half * 2.0; }

double Shape::outer_radius() const {
    const double own = with_geometry(kind, [&](auto geometry) { return geometry.outer_radius(*this); });
    return is_loaded() ? own + glm::length(offset) : own;
}

double Shape::inner_radius() const {
    const double own = with_geometry(kind, [&](auto geometry) { return geometry.inner_radius(*this); });
    return is_loaded() ? std::max(depth_of_centre_of_mass(*this), least_inner_share * own) : own;
}

bool Shape::holds_centre_of_mass() const { return !is_loaded() || depth_of_centre_of_mass(*this) >= 0; }

double Shape::rounding_radius() const {
    return with_geometry(kind, [&](auto geometry) { return geometry.rounding_radius(*this); });
}

double Shape::volume() const {
    return with_geometry(kind, [&](auto geometry) { return geometry.volume(*this); });
}

Shape Shape::scaled(double factor) const {
    CAROM_ASSERT(factor > 0);
    return loaded_like(with_geometry(kind, [&](auto geometry) { return geometry.scaled(*this, factor); }), *this);
}

Shape Shape::stretched(int axis, double size) const {
    return loaded_like(with_geometry(kind, [&](auto geometry) { return geometry.stretched(*this, axis, size); }),
                       *this);
}

InertiaTensor solid_inertia(const Shape& shape, double mass) {
    return with_geometry(shape.kind, [&](auto geometry) { return geometry.solid_inertia(shape, mass); });
}

Vec3 shell_inertia(const Shape& shape, double mass) {
    return with_geometry(shape.kind, [&](auto geometry) { return geometry.shell_inertia(shape, mass); });
}

Vec3 support_point(const PlacedShape& placed, const Vec3& direction) {
    return with_geometry(placed.shape.kind, [&](auto geometry) {
        return placed.centre() + placed.axes * geometry.support(placed.shape, direction * placed.axes);
    });
}

double extent_along(const PlacedShape& placed, const Vec3& direction) {
    return with_geometry(placed.shape.kind,
                         [&](auto geometry) { return extent_of(geometry, placed.shape, direction * placed.axes); });
}

Bounds bounds_of(const PlacedShape& placed) {
    return with_geometry(placed.shape.kind, [&](auto geometry) {
        const Mat3& axes = placed.axes;
        const auto extent = [&](int axis, double way) {
            return extent_of(geometry, placed.shape, way * Vec3(axes[0][axis], axes[1][axis], axes[2][axis]));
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
