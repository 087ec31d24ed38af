// A ball touches a convex shape at one point: the one that is nearest to the ball's centre.
#pragma once

#include "collision/contact_points.hpp"

namespace carom {

// The ball is a. The solid may be of any kind.
ContactPoint ball_on_solid(const Vec3& centre, double radius, const PlacedShape& solid);

}  // namespace carom
