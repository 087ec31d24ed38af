// The one interface to shapes. Ask a shape what you need to know, rather than which kind it is: then a new kind works
// in your code unchanged. Where each kind really needs its own code, use a switch with no default, so that the compiler
// points it out. The answers for each kind are in its own file under shapes/.
#pragma once

#include "core/math.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace carom {

enum class ShapeKind : std::uint8_t { sphere, box, plane };

struct ShapeTraits {
    std::string_view name;  // as scene files spell it
    bool turning_moves_surface = false;
};

constexpr ShapeTraits shape_traits(ShapeKind kind) {
    switch (kind) {
        case ShapeKind::sphere: return {.name = "sphere", .turning_moves_surface = false};
        case ShapeKind::box: return {.name = "box", .turning_moves_surface = true};
        case ShapeKind::plane: return {.name = "plane", .turning_moves_surface = false};
    }
    return {};
}

// Counted from the switch above, so that it cannot fall behind the enum.
inline constexpr std::size_t shape_kind_count = [] {
    std::size_t count = 0;
    while (!shape_traits(static_cast<ShapeKind>(count)).name.empty()) ++count;
    return count;
}();

inline constexpr auto all_shape_kinds = [] {
    std::array<ShapeKind, shape_kind_count> kinds{};
    for (std::size_t i = 0; i < kinds.size(); ++i) kinds[i] = static_cast<ShapeKind>(i);
    return kinds;
}();

struct Shape;

// What a dimension holds, which decides how it is read, limited and edited.
enum class DimensionKind : std::uint8_t {
    radius,     // one length; `get` gives it three times, and `set` takes it from x
    size,       // three lengths, along the shape's own axes
    direction,  // a unit vector
};

// One of the values that define a shape, for code that reads, writes, checks or edits any shape.
struct Dimension {
    std::string_view key;      // in scene files
    std::string_view label;    // in the editor
    std::string_view meaning;  // a line of help
    DimensionKind kind;
    Vec3 (*get)(const Shape& shape);
    void (*set)(Shape& shape, const Vec3& value);
};

std::span<const Dimension> dimensions_of(ShapeKind kind);

// A plane is endless and never moves. Its size, radii, volume and inertia are all given as zero.
struct Shape {
    ShapeKind kind = ShapeKind::sphere;
    Vec3 half{0.5};        // of every kind: half the size of the box that bounds it in its own axes
    Vec3 normal{0, 1, 0};  // a plane's unit normal, in world axes; it is solid behind

    static Shape sphere(double radius) { return {ShapeKind::sphere, Vec3(radius)}; }
    static Shape box(const Vec3& size) { return {ShapeKind::box, size / 2.0}; }
    static Shape plane(const Vec3& unit_normal) { return {ShapeKind::plane, Vec3(0), unit_normal}; }

    // A shape of this kind that is as tall as `size`, and as wide and deep as the kind allows. A plane is level.
    static Shape fitting(ShapeKind kind, const Vec3& size = Vec3(1));

    std::string_view name() const { return shape_traits(kind).name; }

    bool is_plane() const { return kind == ShapeKind::plane; }
    // It has one contact point, which stays under its centre however it spins.
    bool is_ball() const { return kind == ShapeKind::sphere; }
    // If not, collision detection can ignore the body's orientation and spin.
    bool turning_moves_surface() const { return shape_traits(kind).turning_moves_surface; }

    double radius() const { return half.x; }  // of a ball
    Vec3 size() const { return half * 2.0; }

    // Radii of the smallest ball about its centre that holds it, and of the largest that it holds.
    double outer_radius() const;
    double inner_radius() const;
    // The radius of its sharpest curve: zero if it has an edge or a corner.
    double rounding_radius() const;

    double volume() const;
    Shape scaled(double factor) const;

    friend bool operator==(const Shape&, const Shape&) = default;
};

// Principal moments about the shape's own axes, with the mass spread evenly through it, or over its surface.
Vec3 solid_inertia(const Shape& shape, double mass);
Vec3 shell_inertia(const Shape& shape, double mass);

// A shape put somewhere.
struct PlacedShape {
    Shape shape;
    Vec3 position{0};
    Mat3 axes{1};  // columns: the body's own axes
};

// A point of the shape that lies farthest along a unit direction. For a plane, its position.
Vec3 support_point(const PlacedShape& placed, const Vec3& direction);

// How far the shape reaches from its position along a unit direction. Zero for a plane.
double extent_along(const PlacedShape& placed, const Vec3& direction);

// The smallest box along the world's axes that holds the shape. For a plane, just its position.
Bounds bounds_of(const PlacedShape& placed);

struct SurfaceDistance {
    double distance = 0;  // negative inside
    Vec3 outward{0};      // the unit normal at the nearest point of the surface
};

SurfaceDistance distance_from(const PlacedShape& placed, const Vec3& point);

}  // namespace carom
