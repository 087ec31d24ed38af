// Moving a body by hand while the run is paused, when no solver is there to stop it at a wall.
#pragma once

#include "collision/shape.hpp"
#include "core/ids.hpp"

namespace carom {

class Session;

struct Gap {
    double distance = infinity;  // negative where they overlap
    Vec3 normal{0};              // from the first shape to the second
};

// Exact if they overlap or one is a plane; otherwise only known to be positive.
Gap gap_between(const PlacedShape& a, const PlacedShape& b);

struct Placement {
    Vec3 unblocked{0};  // as far as static bodies let it come; go on from here next time
    Vec3 position{0};   // and clear of moving bodies too, if there is such a place near
};

// Slides the body from `from` towards `wanted`, along whatever static bodies it meets. It never moves along
// `fixed_axis`, which is a unit vector or zero.
Placement slide_body(const Session& session, BodyId body, const Vec3& from, const Vec3& wanted, const Vec3& fixed_axis);

}  // namespace carom
