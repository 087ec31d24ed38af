// Changes to joints, forces and bursts between steps. Each wakes the bodies concerned, and books energy to the user.
#pragma once

#include "world/world_state.hpp"

namespace carom {

// An index at the end of the part's list adds it. A joint whose bodies, kind and anchors are as before goes on from its
// present state, and any other starts afresh.
void change_part(WorldState& world, std::size_t index, const Part& part);

void remove_parts_of(WorldState& world, BodyId body);
void wake_joined_to(WorldState& world, BodyId body);

struct JointEnergy {
    double elastic = 0;
    double kinetic = 0;  // of pulleys' wheels
};

JointEnergy energy_in_joints(const WorldState& world);

}  // namespace carom
