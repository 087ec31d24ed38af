// What can be asked of a world between steps. Each is cheap enough to ask every frame.
#pragma once

#include "world/world.hpp"
#include "world/world_state.hpp"

namespace carom {

Totals add_up_totals(const WorldState& world);
std::vector<ContactRecord> find_strongest_contacts(const WorldState& world, std::size_t most);
std::vector<ContactRecord> find_contacts_of(const WorldState& world, BodyId id);
std::optional<BodyHit> pick_body(const WorldState& world, const Ray& ray);

}  // namespace carom
