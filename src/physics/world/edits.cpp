#include "world/edits.hpp"

#include "collision/swept_shape.hpp"
#include "core/assert.hpp"
#include "world/mechanism_edits.hpp"
#include "world/sleep.hpp"

#include <utility>

namespace carom {
namespace {

constexpr double neighbour_margin = 1e-3;  // of a body's inner radius

double energy_of(const WorldState& world, BodyId id) {
    if (!world.moves(id)) return 0;
    const BodyTraits& traits = world.traits()[id];
    const BodyState& state = world.now.states[id];
    return kinetic_energy(traits.mass, traits.inertia, state) +
           potential_energy(traits.mass, world.now.settings.gravity, state.position);
}

BodyState allowed_state(BodyState state, const BodyModel& model, const Settings& settings) {
    if (!model.moves()) state.velocity = Vec3(0);
    if (!model.moves() || !settings.rotation) state.angular_velocity = Vec3(0);
    return state;
}

void wake_around(WorldState& world, BodyId id) {
    if (world.now.sleeper_count == 0 || !world.table().exists[id]) return;
    const PlacedShape placed = world.placed(id);
    if (placed.shape.is_plane()) return wake_all(world);

    const SweptShape around{.placed = placed, .margin = neighbour_margin * placed.shape.inner_radius() + sweep_margin};
    std::vector<BodyId> near;
    SearchScratch scratch;
    world.sleepers().for_each_near(float_box(bounds_of(around)), scratch,
                                   [&](const IndexedShape& other) { near.push_back(other.id); });
    wake_islands_of(world, near);
}

}  // namespace

void change_settings(WorldState& world, const Settings& settings) {
    WorldMoment& now = world.now;
    if (settings == now.settings) return;
    if (settings.time_step != now.settings.time_step) {
        now.base_time = now.time();
        now.base_step = now.step_count;
    }
    wake_all(world);
    const Settings before = std::exchange(now.settings, settings);
    for (const BodyId id : world.awake()) {
        const BodyTraits& traits = world.traits()[id];
        BodyState& state = now.states[id];
        now.status[id].calm_seconds = 0;
        now.flow.added_by_user += potential_energy(traits.mass, settings.gravity - before.gravity, state.position);
        if (settings.rotation) continue;
        now.flow.added_by_user -= glm::dot(spin_momentum(traits.inertia, state), state.angular_velocity) / 2;
        state.angular_velocity = Vec3(0);
    }
}

void change_body(WorldState& world, BodyId id, const BodyModel& model, const BodyState& state, bool exists) {
    WorldMoment& now = world.now;
    CAROM_ASSERT(id < now.states.size());
    const BodyState allowed = allowed_state(state, model, now.settings);
    if (world.table().exists[id] == exists && world.table().models[id] == model && now.states[id] == allowed) return;

    const double energy_before = energy_of(world, id) + energy_in_joints(world).elastic;
    wake_around(world, id);
    wake_joined_to(world, id);
    world.set_model(id, model, exists);
    now.states[id] = allowed;
    now.status[id] = {.edited = true};
    now.has_edits = true;
    if (!model.moves()) world.note_static_moved();
    wake_around(world, id);
    now.flow.added_by_user += energy_of(world, id) + energy_in_joints(world).elastic - energy_before;
    if (!exists && now.hand && now.hand->body == id) now.hand.reset();
}

void change_hand(WorldState& world, const std::optional<Hand>& hand) {
    world.now.hand = hand;
    if (!hand || hand->body >= world.now.states.size()) return;
    BodyId held = hand->body;
    wake_islands_of(world, {&held, 1});
}

void forget_edited_contacts(WorldState& world) {
    WorldMoment& now = world.now;
    if (!std::exchange(now.has_edits, false)) return;
    const auto is_void = [&](const auto& contact) {
        return now.status[contact.a].edited || now.status[contact.b].edited;
    };
    std::erase_if(now.exact_contacts, is_void);
    const std::span<const CachedPair> keys = world.bulk_contacts.keys();
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (keys[i].strength > 0 && is_void(keys[i])) world.bulk_contacts.remove(i);
    }
    for (BodyStatus& status : now.status) status.edited = false;
}

}  // namespace carom
