// What the handles do to bodies, once a drag has been measured in metres or degrees. A `step` of 0 does not snap.
#pragma once

#include "world/body_def.hpp"

#include <span>

namespace carom {

// Along an axis of the world, so that `centre` lands on a multiple of the step.
void move_bodies(std::span<BodyDef> bodies, const Vec3& centre, int axis, double distance, double step);

void turn_bodies(std::span<BodyDef> bodies, const Vec3& centre, const Vec3& unit_axis, double degrees);

// Pulls the side that faces `outward`, along the body's own `axis`. A ball grows about its centre, and a box keeps its
// opposite face where it is. Returns the new radius or edge.
double resize_body(BodyDef& body, int axis, const Vec3& outward, double distance, double step);

// Keeps a hollow body hollow when its mass or shape has changed from those of `before`.
void carry_inertia_over(BodyModel& model, const BodyModel& before);

}  // namespace carom
