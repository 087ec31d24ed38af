// Quick, cautious tests of where a body may have been during a step.
#pragma once

#include "collision/shape.hpp"

namespace carom {

// A shape whose centre may be anywhere within `wander` of its position along each world axis.
struct SweptShape {
    PlacedShape placed;
    Vec3 wander{0};
    double swing = 0;   // how far turning may move its surface
    double margin = 0;  // all round
};

// Of any shape but a plane.
Bounds bounds_of(const SweptShape& swept);

// False only if they surely do not. `a` is not a plane.
bool may_touch(const SweptShape& a, const SweptShape& b);

}  // namespace carom
