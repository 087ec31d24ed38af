// Finding room for bodies among those that are there already. Heights are along `zenith`, an axis of the world.
#pragma once

#include "core/ids.hpp"
#include "world/body_def.hpp"

#include <optional>
#include <span>
#include <vector>

namespace carom {

class Session;

struct Obstacle {
    PlacedShape placed;
    bool moves = false;
};

std::vector<Obstacle> obstacles_in(const Session& session, std::span<const BodyId> but_for = {});

// The least bounds of the bodies. A plane counts as its position.
Bounds tight_bounds(std::span<const BodyDef> bodies);

// The height of the lowest point.
double bottom_of(const Bounds& bounds, const Vec3& zenith);

// How far a body is in front of a plane: negative if it reaches behind.
double height_over_plane(const PlacedShape& body, const PlacedShape& plane);

// The height of the floor or static body under `point`, if there is one.
std::optional<double> ground_under(const Vec3& point, std::span<const Obstacle> obstacles,
                                   const Vec3& zenith = {0, 1, 0});

// The shift that takes `bounds` to a place where they overlap nothing: to one side along the horizontal unit vector
// `sideways` if that is near, and otherwise on top of what is there. Nothing if planes leave no room.
std::optional<Vec3> shift_to_room(const Bounds& bounds, const Vec3& sideways, std::span<const Obstacle> obstacles,
                                  const Vec3& zenith = {0, 1, 0});

// The normal of the floor, slope or static body under `point`, if there is one.
std::optional<Vec3> ground_normal_under(const Vec3& point, std::span<const Obstacle> obstacles, const Vec3& zenith);

// The normal of the surface that the body lies on, if it lies on one of `obstacles`.
std::optional<Vec3> normal_of_support(const BodyDef& body, std::span<const Obstacle> obstacles, const Vec3& zenith);

// For bodies that lie on a surface with this normal: the shift along it, to one side, after which they overlap nothing
// and still lie on it. Nothing if there is no such place near.
std::optional<Vec3> shift_along_surface(std::span<const BodyDef> bodies, const Vec3& normal, const Vec3& sideways,
                                        std::span<const Obstacle> obstacles, const Vec3& zenith);

bool overlaps_any(const BodyDef& body, std::span<const Obstacle> obstacles);

// The least turn that takes one unit vector to another, which must not be its opposite.
Quat turn_between(const Vec3& from, const Vec3& to);

// The body lowered or raised until it lies flat on what is under its centre. Nothing if nothing is.
std::optional<BodyState> set_down(const BodyDef& body, std::span<const Obstacle> obstacles,
                                  const Vec3& zenith = {0, 1, 0});

// Shifts the bodies together so that none that can move is further behind a plane than it was `before`.
void keep_before_planes(std::span<BodyDef> bodies, std::span<const BodyDef> before, std::span<const Obstacle> planes);

// The body with another shape. If it lay on a plane or a box, it still does.
BodyDef reshaped(BodyDef body, const Shape& shape, std::span<const Obstacle> obstacles, const Vec3& zenith = {0, 1, 0});

struct Placement {
    Vec3 unblocked{0};  // as far as static bodies let it come; go on from here next time
    Vec3 position{0};   // and clear of moving bodies too, if there is such a place near
};

// For moving a body by hand while the run is paused, when no solver is there to stop it at a wall.
// Slides the body from `from` towards `wanted`, along whatever static bodies it meets. It never moves along
// `fixed_axis`, which is a unit vector or zero.
Placement slide_body(const Session& session, BodyId body, const Vec3& from, const Vec3& wanted, const Vec3& fixed_axis);

// The planes that the body could stand on, raised to where its point `held` would then be.
std::vector<PlacedShape> floors_for(const Session& session, BodyId body, const Vec3& held, const Vec3& zenith);

}  // namespace carom
