// The parts that a solid turns towards another, and the points at which two such patches may touch.
#pragma once

#include "collision/plane_contacts.hpp"

namespace carom {

struct PatchPoints {
    ManyPoints steady;

    // The lowest crossing of two nearly parallel curves. It races along them, so it counts only where nothing else
    // does.
    std::optional<ContactPoint> racing;
};

// Adds a point for each pair of parts that face each other across `normal`, from a to b, with a gap of at most
// `ceiling`. Each is a true pair of points of the two surfaces, with a normal of its own. Returns the
// separation along `normal`.
double add_patch_points(const MovingShape& a, const MovingShape& b, const Vec3& normal, double ceiling,
                        PatchPoints& points);

}  // namespace carom
