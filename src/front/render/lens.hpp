// How the world maps to a view. Places in a view are in points, from its top left corner, with y down.
#pragma once

#include "core/math.hpp"
#include "core/upright.hpp"

#include <glm/vec2.hpp>

#include <optional>

namespace carom {

using Vec2 = glm::dvec2;

struct Lens {
    Vec3 target{0};  // seen in the middle of the view
    Vec3 right{1, 0, 0};
    Vec3 up{0, 1, 0};
    Vec3 forward{0, 0, -1};
    Vec3 zenith{0, 1, 0};  // the axis of the world that is upright
    double distance = 10;  // m from the eye to the target
    double zoom = 100;     // points per metre, at the target's depth
    bool perspective = true;
    Vec2 size{1280, 720};  // points

    Vec3 eye() const { return target - forward * distance; }
    double depth_of(const Vec3& point) const { return distance + glm::dot(point - target, forward); }

    // The depths between which things are drawn. Without perspective, that reaches behind the eye.
    double nearest() const { return perspective ? distance / 200 : -distance * 100; }
    double farthest() const { return distance * (perspective ? 400 : 100); }

    friend bool operator==(const Lens&, const Lens&) = default;
};

// Where a point is seen, which may be outside the view. Nothing if it is behind the eye.
std::optional<Vec2> project(const Lens& lens, const Vec3& point);

// The point seen at `place` that lies `depth` in front of the eye.
Vec3 unproject(const Lens& lens, const Vec2& place, double depth);

// The length near `point` that looks one point long.
double metres_per_point(const Lens& lens, const Vec3& point);

// The unit vector along which the eye looks to see `point`.
Vec3 line_of_sight(const Lens& lens, const Vec3& point);

double distance_to_segment(const Vec2& place, const Vec2& from, const Vec2& to);

// Shortens the segment to its part that can be seen, with a margin around the view. False if there is none.
bool clip_to_view(const Lens& lens, Vec3& from, Vec3& to);

}  // namespace carom
