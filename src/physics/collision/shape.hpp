#pragma once

#include "core/math.hpp"

#include <cstdint>

namespace carom {

enum class ShapeKind : std::uint8_t { sphere, box, plane };

struct Shape {
    ShapeKind kind = ShapeKind::sphere;
    Vec3 half{0.5};        // half a box's edge lengths, or a sphere's radius three times
    Vec3 normal{0, 1, 0};  // a plane's unit normal, in world axes; it is solid behind

    static Shape sphere(double radius) { return {ShapeKind::sphere, Vec3(radius)}; }
    static Shape box(const Vec3& size) { return {ShapeKind::box, size / 2.0}; }
    static Shape plane(const Vec3& unit_normal) { return {ShapeKind::plane, Vec3(0), unit_normal}; }

    double radius() const { return half.x; }
    Vec3 size() const { return half * 2.0; }

    // Radii of the smallest ball around a sphere or box, and of the largest inside it.
    double outer_radius() const { return kind == ShapeKind::box ? glm::length(half) : half.x; }
    double inner_radius() const { return glm::min(half.x, glm::min(half.y, half.z)); }

    friend bool operator==(const Shape&, const Shape&) = default;
};

// A shape put somewhere.
struct PlacedShape {
    Shape shape;
    Vec3 position{0};
    Mat3 axes{1};  // columns: the body's own axes
};

}  // namespace carom
