// Shapes of every kind, at random, from 0.1 to 1.5 across, and ways to place them.
#pragma once

#include "collision/contact_points.hpp"
#include "core/tolerances.hpp"
#include "support/dice.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numbers>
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

// Coins, needles and flakes, about 0.2 to 0.4 long, and three plain shapes to meet them.
inline std::vector<Shape> extreme_shapes() {
    const std::array<Vec3, 4> spike{{{0, 0.3, 0}, {0.01, 0, 0}, {-0.01, 0, 0.01}, {-0.01, 0, -0.01}}};
    const std::array<Vec3, 5> flake{{{0.1, 0, 0}, {-0.1, 0, 0.08}, {-0.07, 0, -0.1}, {0, 0.003, 0}, {0.02, -0.001, 0}}};
    return {Shape::cylinder(0.1, 0.008),
            Shape::cylinder(0.1, 0.001),
            Shape::cylinder(0.004, 0.4, 0.0035),
            Shape::capsule(0.004, 0.4),
            Shape::capsule(0.08, 0.001),
            Shape::hull_of(spike),
            Shape::hull_of(flake),
            Shape::wedge({0.3, 0.01, 0.1}),
            Shape::cylinder(0.05, 0.15),
            Shape::box({0.1, 0.15, 0.08}),
            Shape::sphere(0.05)};
}

// Calls use(a, b, dice) so many times for each pair of them.
template <class Use>
void for_extreme_pairs(int times, const Use& use) {
    const std::vector<Shape> shapes = extreme_shapes();
    int seed = 0;
    for (std::size_t a = 0; a < shapes.size(); ++a) {
        for (std::size_t b = a; b < shapes.size(); ++b) {
            for (int time = 0; time < times; ++time) {
                SCOPED_TRACE(testing::Message() << "shapes " << a << " and " << b << ", seed " << seed);
                Dice dice(seed++);
                use(shapes[a], shapes[b], dice);
            }
        }
    }
}

// Mostly square to the axes or all but, where parts lie flat and parallel.
inline Mat3 awkward_axes(Dice& dice) {
    const double kind = dice.between(0, 1);
    if (kind < 0.35) return glm::mat3_cast(dice.orientation());
    Quat turn(1, 0, 0, 0);
    for (int axis = 0; axis < 3; ++axis)
        turn *= turn_by(with_component(Vec3(0), axis, std::floor(dice.between(0, 4)) * std::numbers::pi / 2));
    if (kind < 0.55) turn = turn_by({0, dice.between(0, 3), 0}) * turn;
    if (kind > 0.75) turn = turn_by(dice.direction() * dice.spread(1e-9, 0.1)) * turn;
    return glm::mat3_cast(turn);
}

// Moves b along `way` by steps that cannot overshoot. Returns false if it passes by.
inline bool bring_to_touch(const MovingShape& a, MovingShape& b, const Vec3& way, ContactPoints& points) {
    for (int step = 0; step < 300; ++step) {
        const double gap = find_contact_points(a, b, touching_distance, points);
        if (gap < touching_distance / 16) return true;
        const double closing =
            points.empty() ? 1 : -glm::dot(way, std::ranges::min(points, {}, &ContactPoint::gap).normal);
        if (closing < 0.05) return false;
        b.position += way * (gap / closing);
    }
    return false;
}

}  // namespace carom
