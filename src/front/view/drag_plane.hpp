// From the mouse's path on the screen to a path in the world, and its speed.
#pragma once

#include "collision/ray.hpp"
#include "render/lens.hpp"

#include <span>
#include <vector>

namespace carom {

struct MouseSample {
    double time = 0;  // s, from any beginning
    Vec2 place{0};
};

// The plane in which a drag moves a point: upright and facing the eye, or level if the eye looks steeply down.
struct DragPlane {
    Vec3 point{0};
    Vec3 normal{0, 0, 1};

    // Lowest that the point may go. Dragged below, it slides along these towards the eye and so stays under the mouse.
    std::vector<PlacedShape> floors;
};

DragPlane drag_plane_through(const Lens& lens, const Vec3& point);

// The nearest plane to that one which is square to the world's axes, so that what is built in it swings in it.
DragPlane squared_plane_through(const Lens& lens, const Vec3& point);

// `run` without its parts along any axis that it is within a few degrees of being square to.
Vec3 squared_up(const Vec3& run);

Vec3 point_under(const DragPlane& plane, const Lens& lens, const Vec2& place);

// Positive notches move it away from the eye. The side view has no depth, so there it stays.
void push_drag_plane(DragPlane& plane, const Lens& lens, double notches);

// Over the last moments before `now`, in metres a second of wall time; zero if the mouse had come to rest.
Vec3 recent_velocity(std::span<const MouseSample> path, double now, const DragPlane& plane, const Lens& lens);

}  // namespace carom
