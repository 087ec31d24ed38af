// Both tests are by separating axes: two convex shapes are apart if their extents along some direction do not overlap.
// Only the likeliest directions are tried, so some pairs that are apart get through.
#include "collision/swept_shape.hpp"

#include "collision/shapes/geometry.hpp"
#include "core/assert.hpp"

#include <algorithm>

namespace carom {
namespace {

// How far the sweep reaches from its position along a unit direction.
double reach_along(const SweptShape& swept, const Vec3& direction) {
    const Shape& shape = swept.placed.shape;
    const double extent = with_geometry(shape.kind, [&](auto geometry) {
        const double however_turned = geometry.outer_radius(shape);
        if (!shape.turning_moves_surface()) return however_turned;
        return std::min(however_turned, geometry.extent(shape, direction * swept.placed.axes) + swept.swing);
    });
    return extent + glm::dot(glm::abs(direction), swept.wander) + swept.margin;
}

}  // namespace

Bounds bounds_of(const SweptShape& swept) {
    const PlacedShape& placed = swept.placed;
    if (!placed.shape.turning_moves_surface()) {
        const Vec3 half = swept.wander + (placed.shape.outer_radius() + swept.margin);
        return {placed.position - half, placed.position + half};
    }
    const Bounds unswept = bounds_of(PlacedShape{placed.shape, Vec3(0), placed.axes});
    const double however_turned = placed.shape.outer_radius();
    const auto grown = [&](const Vec3& extents) {
        return glm::min(extents + swept.swing, however_turned) + swept.wander + swept.margin;
    };
    return {placed.position - grown(-unswept.lower), placed.position + grown(unswept.upper)};
}

bool may_touch(const SweptShape& a, const SweptShape& b) {
    CAROM_ASSERT(!a.placed.shape.is_plane());
    const Vec3 offset = b.placed.position - a.placed.position;
    if (b.placed.shape.is_plane()) {
        return -glm::dot(offset, b.placed.shape.normal) <= reach_along(a, -b.placed.shape.normal) + b.margin;
    }
    const double radii = a.placed.shape.outer_radius() + b.placed.shape.outer_radius() + a.margin + b.margin;
    if (length_squared(glm::max(glm::abs(offset) - a.wander - b.wander, 0.0)) > square(radii)) return false;

    const auto separates = [&](const Vec3& axis) {
        const double apart = glm::dot(offset, axis);
        const Vec3 a_to_b = apart < 0 ? -axis : axis;
        return std::abs(apart) > reach_along(a, a_to_b) + reach_along(b, -a_to_b);
    };
    const auto has_separating_axis = [&](const PlacedShape& own, const Vec3& other) {
        return own.shape.turning_moves_surface() &&
               (separates(own.axes[0]) || separates(own.axes[1]) || separates(own.axes[2]) ||
                separates(distance_from(own, other).outward));
    };
    return !has_separating_axis(a.placed, b.placed.position) && !has_separating_axis(b.placed, a.placed.position);
}

}  // namespace carom
