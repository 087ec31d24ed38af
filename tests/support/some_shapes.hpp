// Shapes of every kind, at random, from 0.1 to 1.5 across.
#pragma once

#include "collision/shape.hpp"
#include "support/dice.hpp"

#include <array>
#include <vector>

namespace carom {

inline constexpr std::array solid_kinds{ShapeKind::sphere,  ShapeKind::box,   ShapeKind::cylinder,
                                        ShapeKind::capsule, ShapeKind::wedge, ShapeKind::hull};

// One in four is loaded to one side.
inline Shape some_shape(ShapeKind kind, Dice& dice) {
    const Vec3 size{dice.spread(0.1, 1.5), dice.spread(0.1, 1.5), dice.spread(0.1, 1.5)};
    Shape shape = Shape::fitting(kind, size);
    if (kind == ShapeKind::hull && dice.between(0, 1) < 0.6) {
        std::vector<Vec3> points(static_cast<std::size_t>(dice.spread(6, 60)));
        for (Vec3& point : points) point = dice.direction() * size / 2.0;
        shape = Shape::hull_of(points);
    }
    if (dice.between(0, 1) < 0.25) shape.offset = dice.direction() * (0.6 * shape.inner_radius());
    return shape;
}

}  // namespace carom
