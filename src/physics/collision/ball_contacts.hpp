// A ball touches a convex shape at one point: the one that is nearest to the ball's centre.
#pragma once

#include "collision/contact_points.hpp"

namespace carom {

ContactPoint ball_on_ball(const PlacedShape& a, const PlacedShape& b);
ContactPoint ball_on_box(const PlacedShape& ball, const PlacedShape& box);
ContactPoint ball_on_plane(const PlacedShape& ball, const PlacedShape& plane);

}  // namespace carom
