// Moving a CameraPose about. Places and drags are in points, from the view's top left corner, with y down.
#pragma once

#include "collision/ray.hpp"
#include "mechanics/reference_frame.hpp"
#include "render/lens.hpp"
#include "scene/scene.hpp"
#include "scene/secrets.hpp"

#include <span>

namespace carom {

// The axis of the world that is upright in the view: y, unless the pose names another.
Vec3 zenith_of(const CameraPose& pose);

// The axis that points most nearly against gravity. It stays y over a level floor, where gravity is tilted to stand in
// for a slope.
Vec3 natural_zenith(const Scene& scene);

// The side view has no perspective, and looks along the world axis that is nearest to the pose's yaw and pitch.
// See render/lens.hpp for project, unproject and metres_per_point.
Lens lens_of(const CameraPose& pose, const Vec2& view_size);

// Both are flat views, which CameraPose::side_view switches on. The top view is the one from well above.
bool is_side_view(const CameraPose& pose);
bool is_top_view(const CameraPose& pose);

// The ground's frame in place of one whose motion would give a hidden value away.
ReferenceFrame unless_hidden(const ReferenceFrame& frame, const Secrets& secrets);

Ray ray_through(const Lens& lens, const Vec2& place);

// Turns about the target. It leaves the side view, starting from that view's direction.
void orbit(CameraPose& pose, const Vec2& drag);

// What is at the target's depth follows the drag. The camera stops following a body.
void pan(CameraPose& pose, const Vec2& drag, const Vec2& view_size);

inline constexpr double zoom_per_notch = 0.87;  // five notches of the wheel halve the distance

// Positive notches move in. What is seen at `place`, at the target's depth, stays there.
void zoom(CameraPose& pose, double notches, const Vec2& place, const Vec2& view_size);

// Keeps the direction, and moves so that the bounds fill the view with some room to spare.
void frame_bounds(CameraPose& pose, const Bounds& bounds, const Vec2& view_size);

Bounds merged(const Bounds& a, const Bounds& b);

// Around a sphere or a box; a plane gives a metre around its position.
Bounds bounds_around(const BodyModel& model, const BodyState& state);

// Around the bodies that move and the static ones of a like size. Bodies for which `gone` is not 0 are left out.
Bounds subject_bounds(std::span<const BodyModel> models, std::span<const BodyState> states,
                      std::span<const std::uint8_t> gone = {});

}  // namespace carom
