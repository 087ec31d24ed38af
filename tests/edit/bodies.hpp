// Bodies for the editor's tests.
#pragma once

#include "edit/placing.hpp"

#include <gtest/gtest.h>

namespace carom {

inline BodyDef ball_at(const Vec3& position, double radius = 0.5) {
    return {{"ball"}, {.shape = Shape::sphere(radius)}, {.position = position}};
}

inline BodyDef block_at(const Vec3& position, const Vec3& size = Vec3(1)) {
    return {{"block"}, {.shape = Shape::box(size)}, {.position = position}};
}

inline BodyDef plane_facing(const Vec3& normal, const Vec3& position = Vec3(0), const char* name = "floor") {
    return {{name}, {.shape = Shape::plane(glm::normalize(normal)), .is_static = true}, {.position = position}};
}

inline Obstacle as_obstacle(const BodyDef& body) { return {place(body.model.shape, body.state), body.model.moves()}; }

inline testing::AssertionResult is_near(const Vec3& actual, const Vec3& expected, double tolerance = 1e-12) {
    if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is " << actual.x << ", " << actual.y << ", " << actual.z;
}

// Exact for spheres, and for boxes that are not turned; for others it may see an overlap where there is none.
inline bool may_overlap(const BodyDef& a, const BodyDef& b) {
    const Vec3 offset = b.state.position - a.state.position;
    if (glm::length(offset) > a.model.shape.outer_radius() + b.model.shape.outer_radius() - 1e-9) return false;
    const Bounds first = tight_bounds({&a, 1});
    const Bounds second = tight_bounds({&b, 1});
    return glm::all(glm::lessThan(first.lower + 1e-9, second.upper)) &&
           glm::all(glm::lessThan(second.lower + 1e-9, first.upper));
}

inline testing::AssertionResult are_apart(std::span<const BodyDef> bodies) {
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        for (std::size_t j = i + 1; j < bodies.size(); ++j) {
            const BodyDef& a = bodies[i];
            const BodyDef& b = bodies[j];
            if (b.model.shape.is_plane()) continue;
            const bool overlap = a.model.shape.is_plane()
                                     ? height_over_plane(as_obstacle(b).placed, as_obstacle(a).placed) < -1e-8
                                     : may_overlap(a, b);
            if (overlap) return testing::AssertionFailure() << "bodies " << i << " and " << j << " overlap";
        }
    }
    return testing::AssertionSuccess();
}

}  // namespace carom
