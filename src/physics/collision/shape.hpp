// The one interface to shapes. Ask a shape what you need to know, rather than which kind it is: then a new kind works
// in your code unchanged. Where each kind really needs its own code, use a switch with no default, so that the compiler
// points it out. The answers for each kind are in its own file under shapes/.
#pragma once

#include "core/inertia.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace carom {

enum class ShapeKind : std::uint8_t { sphere, box, plane, cylinder, capsule, wedge, hull };

struct ShapeTraits {
    std::string_view name;  // as scene files spell it
    bool turning_moves_surface = false;
};

constexpr ShapeTraits shape_traits(ShapeKind kind) {
    switch (kind) {
        case ShapeKind::sphere: return {.name = "sphere", .turning_moves_surface = false};
        case ShapeKind::box: return {.name = "box", .turning_moves_surface = true};
        case ShapeKind::plane: return {.name = "plane", .turning_moves_surface = false};
        case ShapeKind::cylinder: return {.name = "cylinder", .turning_moves_surface = true};
        case ShapeKind::capsule: return {.name = "capsule", .turning_moves_surface = true};
        case ShapeKind::wedge: return {.name = "wedge", .turning_moves_surface = true};
        case ShapeKind::hull: return {.name = "hull", .turning_moves_surface = true};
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

struct Hull;
struct Shape;

// What a dimension holds, which decides how it is read, limited and edited.
enum class DimensionKind : std::uint8_t {
    radius,     // one length; `get` gives it three times, and `set` takes it from x
    length,     // the same, from end to end
    bore,       // the same, from zero up to the radius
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
    Shape (*with)(const Shape& shape, const Vec3& value);  // leaves the offset to set()

    bool is_one_number() const { return kind < DimensionKind::size; }
    void set(Shape& shape, const Vec3& value) const;
};

// Shapes that share a key share its meaning.
inline constexpr std::string_view radius_meaning = "From the centre, or from the axis, to the surface";
inline constexpr std::string_view length_meaning =
    "Along its own y axis; of a capsule, between the centres of its caps";
inline constexpr std::string_view size_meaning = "The full length along each of the body's own axes";

std::span<const Dimension> dimensions_of(ShapeKind kind);

// A plane is endless and never moves. Its size, radii, volume and inertia are all given as zero. Any other shape is
// convex. Its centre is where its centre of mass would be if it were solid, and `offset` loads it to one side.
struct Shape {
    ShapeKind kind = ShapeKind::sphere;
    Vec3 half{0.5};        // of every kind: half the size of a box about its centre that holds it, in its own axes
    Vec3 normal{0, 1, 0};  // a plane's unit normal, in world axes; it is solid behind
    Vec3 offset{0};        // of its centre from the body's centre of mass, in the body's own axes
    double length = 0;     // of a cylinder, or between the centres of a capsule's caps
    double bore = 0;       // the inner radius of a cylinder that is a tube

    std::shared_ptr<const Hull> hull;  // of a wedge or a hull

    static Shape sphere(double radius) { return {ShapeKind::sphere, Vec3(radius)}; }
    static Shape box(const Vec3& size) { return {ShapeKind::box, size / 2.0}; }
    static Shape plane(const Vec3& unit_normal) { return {ShapeKind::plane, Vec3(0), unit_normal}; }
    static Shape cylinder(double radius, double length, double bore = 0) {
        return {.kind = ShapeKind::cylinder, .half = {radius, length / 2, radius}, .length = length, .bore = bore};
    }
    static Shape capsule(double radius, double length) {
        return {.kind = ShapeKind::capsule, .half = {radius, length / 2 + radius, radius}, .length = length};
    }
    static Shape wedge(const Vec3& size);                // its slope falls towards +x
    static Shape hull_of(std::span<const Vec3> points);  // which problem_with_hull() has passed

    // A shape of this kind that is as tall as `size`, and as wide and deep as the kind allows. A plane is level.
    static Shape fitting(ShapeKind kind, const Vec3& size = Vec3(1));

    std::string_view name() const { return shape_traits(kind).name; }

    bool is_plane() const { return kind == ShapeKind::plane; }
    // It has one contact point, which stays under its centre of mass however it spins.
    bool is_ball() const { return kind == ShapeKind::sphere && !is_loaded(); }
    bool is_loaded() const { return offset != Vec3(0); }
    // If not, collision detection can ignore the body's orientation and spin.
    bool turning_moves_surface() const { return shape_traits(kind).turning_moves_surface || is_loaded(); }
    // It is a sphere, a cylinder or a capsule, and so is the same all round its own y axis.
    bool is_round() const { return kind == ShapeKind::sphere || length > 0; }
    bool has_radius_along(int axis) const { return kind == ShapeKind::sphere || (length > 0 && axis != 1); }

    double radius() const { return half.x; }  // of a round shape
    Vec3 size() const;

    // Radii of a ball about the centre of mass that holds it, and of one that it holds.
    double outer_radius() const;
    double inner_radius() const;
    // The radius of its sharpest curve: zero if it has an edge or a corner.
    double rounding_radius() const;

    double volume() const;
    Shape scaled(double factor) const;
    // With that size along one of its own axes. A round shape stays round.
    Shape stretched(int axis, double size) const;

    // A body's centre of mass cannot lie outside it.
    bool holds_centre_of_mass() const;

    friend bool operator==(const Shape& a, const Shape& b);
};

// About the shape's centre, with the mass spread evenly through it, or over its surface. The second gives only the
// moments about its own axes.
InertiaTensor solid_inertia(const Shape& shape, double mass);
Vec3 shell_inertia(const Shape& shape, double mass);

// A shape put somewhere.
struct PlacedShape {
    Shape shape;
    Vec3 position{0};  // of the centre of mass
    Mat3 axes{1};      // columns: the body's own axes

    Vec3 centre() const { return shape.is_loaded() ? position + axes * shape.offset : position; }
};

// A point of the shape that lies farthest along a unit direction. For a plane, its position.
Vec3 support_point(const PlacedShape& placed, const Vec3& direction);

// How far the shape reaches from its position along a unit direction. Zero for a plane.
double extent_along(const PlacedShape& placed, const Vec3& direction);

// The smallest box along the world's axes that holds the shape. For a plane, just its position.
Bounds bounds_of(const PlacedShape& placed);

// The pieces of which surfaces are made.
enum class ShapePart : std::uint8_t {
    corner,
    edge,
    face,
    dome,  // a sphere, or a capsule's cap
    side,  // the round wall of a cylinder or a capsule
    rim,   // a cylinder's edge
};

struct SurfaceDistance {
    double distance = 0;  // negative inside
    Vec3 outward{0};      // the unit normal at the nearest point of the surface

    // Of that point. A box and a plane do not give these.
    ShapePart part = ShapePart::face;
    double room = 0;  // on a face, how far it is from the face's rim
    Vec3 edge{0};     // on an edge, a rim or a side, the way that it runs
};

SurfaceDistance distance_from(const PlacedShape& placed, const Vec3& point);

}  // namespace carom
