#include "collision/swept_shape.hpp"

#include <algorithm>

namespace carom {
namespace {

// How far the sweep reaches from its position along a unit direction.
double reach_along(const SweptShape& swept, const Vec3& direction) {
    const Shape& shape = swept.placed.shape;
    double extent = shape.outer_radius();
    if (shape.kind == ShapeKind::box) {
        extent = std::min(extent, glm::dot(glm::abs(direction * swept.placed.axes), shape.half) + swept.swing);
    }
    return extent + glm::dot(glm::abs(direction), swept.wander) + swept.margin;
}

}  // namespace

Bounds bounds_of(const SweptShape& swept) {
    Vec3 half = swept.wander + (swept.placed.shape.radius() + swept.margin);
    if (swept.placed.shape.kind == ShapeKind::box) {
        half = {reach_along(swept, {1, 0, 0}), reach_along(swept, {0, 1, 0}), reach_along(swept, {0, 0, 1})};
    }
    return {swept.placed.position - half, swept.placed.position + half};
}

bool may_touch(const SweptShape& a, const SweptShape& b) {
    const Vec3 offset = b.placed.position - a.placed.position;
    if (b.placed.shape.kind == ShapeKind::plane) {
        return -glm::dot(offset, b.placed.shape.normal) <= reach_along(a, b.placed.shape.normal) + b.margin;
    }
    const double radii = a.placed.shape.outer_radius() + b.placed.shape.outer_radius() + a.margin + b.margin;
    if (length_squared(glm::max(glm::abs(offset) - a.wander - b.wander, 0.0)) > square(radii)) return false;

    const auto parts = [&](const Vec3& direction) {
        return std::abs(glm::dot(offset, direction)) > reach_along(a, direction) + reach_along(b, direction);
    };
    const auto box_parts = [&](const PlacedShape& box, const Vec3& other) {
        return box.shape.kind == ShapeKind::box && (parts(box.axes[0]) || parts(box.axes[1]) || parts(box.axes[2]) ||
                                                    parts(distance_from(box, other).outward));
    };
    return !box_parts(a.placed, b.placed.position) && !box_parts(b.placed, a.placed.position);
}

}  // namespace carom
