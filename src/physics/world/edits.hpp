// Changes that the user makes between steps. Each wakes the bodies it may affect, and books any energy to the user.
#pragma once

#include "world/world_state.hpp"

namespace carom {

void change_settings(WorldState& world, const Settings& settings);
void change_body(WorldState& world, BodyId id, const BodyModel& model, const BodyState& state, bool exists);
void change_hand(WorldState& world, const std::optional<Hand>& hand);

// Before a step: drops the contacts of the bodies that were changed.
void forget_edited_contacts(WorldState& world);

}  // namespace carom
