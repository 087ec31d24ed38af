// Groups of like bodies.
#pragma once

#include "world/body_def.hpp"

#include <cstdint>
#include <vector>

namespace carom {

enum class Arrangement : std::uint8_t {
    row,      // along x
    stack,    // along y
    pyramid,  // a wall of boxes, or a square pile of spheres
    heap,     // loose in the air, to fall into a heap
};

struct GroupSpec {
    Arrangement arrangement = Arrangement::row;
    std::size_t count = 5;
    double gap = 0;  // m between neighbours in a row or a stack
    BodyDef body;    // a sphere or a box
};

// Copies of the body, none overlapping another, around the y axis and from y = 0 up. A heap is no wider than `widest`,
// unless one body is.
std::vector<BodyDef> arrange_group(const GroupSpec& spec, double widest = infinity);

}  // namespace carom
