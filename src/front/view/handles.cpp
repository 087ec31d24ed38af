#include "view/handles.hpp"

#include "collision/hull.hpp"
#include "edit/placing.hpp"
#include "edit/transforms.hpp"
#include "text/numbers.hpp"
#include "view/camera.hpp"

#include <algorithm>
#include <numbers>

namespace carom {
namespace {

// In points.
constexpr double handle_length = 92;
constexpr double handle_hollow = 26;  // left free around the centre, so that the body itself can be dragged
constexpr double ring_radius = 70;
constexpr double handle_grip = 8;

// Sines of the angle between the line of sight and a handle's line, or a ring's plane.
constexpr double least_handle_sine = 0.2;        // nearer end on, one point of the mouse would move the body too far
constexpr double least_ring_sine = 0.03;         // nearer edge on, a ring is only a line
constexpr double least_facing_ring_sine = 0.35;  // nearer edge on, the mouse's place in the ring's plane is too jumpy

constexpr const char* axis_letters[] = {"x", "y", "z"};

bool is_end_on(const Lens& lens, const Vec3& point, const Vec3& direction) {
    return glm::length(across(direction, line_of_sight(lens, point))) < least_handle_sine;
}

void add_handle(std::vector<Handle>& handles, Handle handle, std::span<const Vec3> points, const Lens& lens) {
    for (const Vec3& point : points) {
        const std::optional<Vec2> seen = project(lens, point);
        if (!seen) return;
        handle.stroke.push_back(*seen);
    }
    handles.push_back(std::move(handle));
}

void add_move_handle(std::vector<Handle>& handles, const Vec3& centre, int axis, const Lens& lens) {
    const Vec3 direction = Mat3(1)[axis];
    if (is_end_on(lens, centre, direction)) return;
    const Vec3 point = direction * metres_per_point(lens, centre);
    const Vec3 shaft[] = {centre + point * handle_hollow, centre + point * handle_length};
    add_handle(handles, {HandleTool::move, axis, centre, direction, std::string("move ") + axis_letters[axis]}, shaft,
               lens);
}

void add_turn_handle(std::vector<Handle>& handles, const Vec3& centre, int axis, const Lens& lens) {
    const Vec3 direction = Mat3(1)[axis];
    if (std::abs(glm::dot(direction, line_of_sight(lens, centre))) < least_ring_sine) return;
    constexpr int pieces = 64;
    const Vec3 spoke = Mat3(1)[(axis + 1) % 3] * (ring_radius * metres_per_point(lens, centre));
    std::vector<Vec3> ring;
    for (int i = 0; i <= pieces; ++i)
        ring.push_back(centre + turn_by(direction * (2 * std::numbers::pi * i / pieces)) * spoke);
    add_handle(handles, {HandleTool::turn, axis, centre, direction, std::string("turn ") + axis_letters[axis]}, ring,
               lens);
}

// The middle of the face, the edge or the corner that lies farthest along `way`. A line from the centre of a wedge
// would leave it through its slope, and end in the air.
Vec3 outermost_of(const PlacedShape& solid, const Vec3& way) {
    const double least = extent_along(solid, way) - 1e-9 * solid.shape.outer_radius();
    Vec3 sum(0);
    double count = 0;
    for (const Vec3& corner : solid.shape.hull->corners) {
        const Vec3 point = solid.centre() + solid.axes * corner;
        if (glm::dot(point - solid.position, way) < least) continue;
        sum += point;
        ++count;
    }
    return count > 0 ? sum / count : solid.position;
}

void add_resize_handles(std::vector<Handle>& handles, const BodyDef& body, int axis, const Lens& lens) {
    const Vec3& centre = body.state.position;
    const Shape& shape = body.model.shape;
    const Vec3 own = shape.turning_moves_surface() ? body.state.orientation * Mat3(1)[axis] : Mat3(1)[axis];
    if (shape.is_plane() || is_end_on(lens, centre, own)) return;
    for (const double side : {1.0, -1.0}) {
        const double out = std::max(extent_along({shape}, with_component(Vec3(0), axis, side)),
                                    handle_hollow * metres_per_point(lens, centre));
        const Vec3 aside =
            shape.hull ? across(outermost_of(place(shape, body.state), own * side) - centre, own) : Vec3(0);
        const Vec3 knob[] = {centre + aside + own * (side * out)};
        const std::string name = std::string(side > 0 ? "resize +" : "resize -") + axis_letters[axis];
        add_handle(handles, {HandleTool::resize, axis, centre, own * side, name}, knob, lens);
    }
}

double distance_to_stroke(std::span<const Vec2> stroke, const Vec2& place) {
    double least = glm::distance(stroke.front(), place);
    for (std::size_t i = 1; i < stroke.size(); ++i) {
        const Vec2 piece = stroke[i] - stroke[i - 1];
        const double share = glm::dot(place - stroke[i - 1], piece) / std::max(glm::dot(piece, piece), 1e-12);
        least = std::min(least, glm::distance(stroke[i - 1] + piece * std::clamp(share, 0.0, 1.0), place));
    }
    return least;
}

// How far along the handle's line the line of sight through `place` passes nearest to it.
double distance_along_handle(const Handle& handle, const Lens& lens, const Vec2& place) {
    const Ray ray = ray_through(lens, place);
    const Vec3 sideways = across(handle.direction, ray.direction);
    // Towards the line's vanishing point the answer runs off to infinity.
    return glm::dot(ray.origin - handle.centre, sideways) / std::max(length_squared(sideways), 1e-3);
}

// From the centre to where the line of sight through `place` meets the ring's plane.
Vec3 spoke_towards(const Handle& handle, const Lens& lens, const Vec2& place) {
    const Ray ray = ray_through(lens, place);
    const double distance =
        glm::dot(handle.centre - ray.origin, handle.direction) / glm::dot(ray.direction, handle.direction);
    return ray.origin + ray.direction * distance - handle.centre;
}

double degrees_dragged(const Handle& handle, const Lens& lens, const Vec2& from, const Vec2& to) {
    const Vec3 sight = line_of_sight(lens, handle.centre);
    if (std::abs(glm::dot(sight, handle.direction)) < least_facing_ring_sine) {
        // A ring seen nearly edge on is rolled by its near side, like a wheel.
        const Vec3 rim = glm::normalize(glm::cross(sight, handle.direction));
        return glm::degrees(glm::dot(to - from, Vec2(glm::dot(rim, lens.right), -glm::dot(rim, lens.up))) /
                            ring_radius);
    }
    const Vec3 first = spoke_towards(handle, lens, from);
    const Vec3 last = spoke_towards(handle, lens, to);
    const double angle = std::atan2(glm::dot(glm::cross(first, last), handle.direction), glm::dot(first, last));
    return std::isfinite(angle) ? glm::degrees(angle) : 0;
}

}  // namespace

std::vector<Handle> handles_of(HandleTool tool, std::span<const BodyDef> bodies, const Lens& lens) {
    std::vector<Handle> handles;
    if (bodies.empty()) return handles;
    const Bounds bounds = tight_bounds(bodies);
    const Vec3 centre = bodies.size() == 1 ? bodies.front().state.position : (bounds.lower + bounds.upper) / 2.0;
    if (!project(lens, centre)) return handles;
    for (int axis = 0; axis < 3; ++axis) {
        if (tool == HandleTool::move) add_move_handle(handles, centre, axis, lens);
        if (tool == HandleTool::turn) add_turn_handle(handles, centre, axis, lens);
        if (tool == HandleTool::resize && bodies.size() == 1) add_resize_handles(handles, bodies.front(), axis, lens);
    }
    return handles;
}

const Handle* handle_at(std::span<const Handle> handles, const Vec2& place) {
    const Handle* nearest = nullptr;
    double least = handle_grip;
    for (const Handle& handle : handles) {
        const double distance = distance_to_stroke(handle.stroke, place);
        if (distance > least) continue;
        least = distance;
        nearest = &handle;
    }
    return nearest;
}

HandleDrag drag_handle(const Handle& handle, std::span<const BodyDef> bodies, const Lens& lens, const Vec2& from,
                       const Vec2& to, const Snapping& snapping) {
    HandleDrag drag{{bodies.begin(), bodies.end()}, {}};
    if (handle.tool == HandleTool::turn) {
        const double degrees = snapped_to(degrees_dragged(handle, lens, from, to), snapping.degrees);
        turn_bodies(drag.bodies, handle.centre, handle.direction, degrees);
        drag.reading = rounded_text(degrees, 4) + "° about " + axis_letters[handle.axis];
        return drag;
    }
    const double distance = distance_along_handle(handle, lens, to) - distance_along_handle(handle, lens, from);
    if (handle.tool == HandleTool::move)
        move_bodies(drag.bodies, handle.centre, handle.axis, distance, snapping.length);
    if (handle.tool == HandleTool::resize) {
        BodyDef& body = drag.bodies.front();
        const double length = resize_body(body, handle.axis, handle.direction, distance, snapping.length);
        const Shape& shape = body.model.shape;
        drag.reading = std::string(shape.has_radius_along(handle.axis) ? "radius "
                                   : shape.kind == ShapeKind::box      ? "edge "
                                                                       : "length ") +
                       rounded_text(length, 5) + " m";
        // A capsule's own Length leaves out its caps.
        if (shape.kind == ShapeKind::capsule && !shape.has_radius_along(handle.axis)) drag.reading += " with its caps";
    }
    return drag;
}

}  // namespace carom
