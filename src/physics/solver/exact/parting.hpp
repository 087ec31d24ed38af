#pragma once

#include "solver/exact/group.hpp"

namespace carom {

// Moves bodies that overlap apart by one step's worth, and gives them no velocity. Returns whether any moved.
bool part_overlaps(Group& group);

}  // namespace carom
