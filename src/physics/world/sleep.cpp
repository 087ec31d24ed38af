#include "world/sleep.hpp"

#include "core/assert.hpp"

#include <numeric>

namespace carom {
namespace {

constexpr double most_calm_per_step = 0.1;  // s; several steps must agree, however long they are

// A body that goes the exact way sleeps only when it is truly still, and not gathering speed however slowly.
constexpr double still_speed = 1e-8;  // m/s
constexpr double rounding_speed = 1e-13;

// A pile in bulk is never quite still. Its speeds are judged against √(g r), with which one of its bodies would topple:
// each body's, the root mean square, and the mean velocity, which tells a pile that is creeping off from one that
// trembles.
constexpr double calm_share = 0.08;
constexpr double stirring_share = 0.06;  // of the calm speed
constexpr double drift_share = 0.003;

// Among thousands, a few bodies are always shifting. Each may be as fast as the whole pile's stirring allows, up to
// this multiple of the calm speed.
constexpr double most_leeway = 5;

double calm_speed_in_bulk(const BodyTraits& traits, const Settings& settings) {
    return calm_share * std::sqrt(glm::length(settings.gravity) * traits.inner_radius) + still_speed;
}

void wake_island(WorldState& world, BodyId first) {
    WorldMoment& now = world.now;
    const std::shared_ptr<const SleepingIsland> island = std::move(now.sleeping_islands[first]);
    CAROM_ASSERT(island != nullptr && island->members.size() <= now.sleeper_count);
    for (const BodyId id : island->members) {
        // Not quite zero: it counts as dozing, and so does not wake its own neighbours, until it really moves.
        now.status[id].calm_seconds = std::numeric_limits<float>::min();
        now.status[id].sleeps_with = no_body;
    }
    now.sleeper_count -= island->members.size();
    now.exact_contacts.insert(now.exact_contacts.end(), island->exact_contacts.begin(), island->exact_contacts.end());
    world.bulk_contacts.add(island->bulk_contacts);
    world.note_woken();
}

StoredContacts strongest_first(const StoredContacts& stored) {
    std::vector<std::uint32_t> order(stored.keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t i) { return stored.keys[i].strength; });
    StoredContacts sorted;
    sorted.keys.reserve(order.size());
    sorted.contacts.reserve(order.size());
    for (const std::uint32_t i : order) {
        SolvedContact contact = stored.contacts[i];
        contact.shown.slip = {};
        sorted.add(stored.keys[i], contact);
    }
    return sorted;
}

}  // namespace

void wake_islands_of(WorldState& world, std::span<BodyId> ids) {
    std::ranges::sort(ids);
    for (const BodyId id : ids) {
        if (world.now.status[id].asleep()) wake_island(world, world.now.status[id].sleeps_with);
    }
}

void wake_all(WorldState& world) {
    for (BodyId id = 0; world.now.sleeper_count > 0; ++id) {
        if (world.now.sleeping_islands[id]) wake_island(world, id);
    }
}

bool note_calm(BodyStatus& status, const BodyTraits& traits, const BodyState& state, const Vec3& shift,
               const Settings& settings, std::uint32_t island_size) {
    // Nothing resists a ball's spin about its contact, so in a pile only its travel counts.
    const bool spin_counts = traits.turning_moves_surface || !status.approximate || settings.gravity == Vec3(0);
    const double speed =
        std::sqrt(std::max({length_squared(state.velocity), length_squared(shift) / square(settings.time_step),
                            spin_counts ? length_squared(state.angular_velocity) * square(traits.outer_radius) : 0}));
    const double leeway = std::clamp(stirring_share * std::sqrt(island_size), 1.0, most_leeway);
    const double limit = status.approximate ? leeway * calm_speed_in_bulk(traits, settings)
                                            : std::min(still_speed, 2 * status.calm_speed + rounding_speed);
    if (speed > limit) {
        status.calm_seconds = 0;
        status.calm_speed = speed < still_speed ? static_cast<float>(speed) : 0;
        return false;
    }
    status.calm_seconds =
        std::min(status.calm_seconds + static_cast<float>(std::min(settings.time_step, most_calm_per_step)),
                 seconds_before_sleep);
    return status.calm_seconds >= seconds_before_sleep;
}

void SleepKeeper::put_to_sleep(WorldState& world, const ActiveSet& active, std::span<const std::uint32_t> labels) {
    WorldMoment& now = world.now;
    CAROM_ASSERT(labels.size() == active.size());
    candidates_.assign(active.size(), {});
    for (std::uint32_t slot = 0; slot < active.size(); ++slot) {
        Candidate& island = candidates_[labels[slot]];
        const BodyId id = active.ids[slot];
        island.is_restless = island.is_restless || now.status[id].calm_seconds < seconds_before_sleep;
        if (island.is_restless) continue;
        ++island.size;
        island.first = std::min(island.first, id);
        if (!now.status[id].approximate) continue;
        island.drift += now.states[id].velocity;
        island.stirring += length_squared(now.states[id].velocity);
        island.limit += calm_speed_in_bulk(world.traits()[id], now.settings);
    }
    const auto sleeps = [](const Candidate& island) {
        return !island.is_restless && island.size > 0 && glm::length(island.drift) <= drift_share * island.limit &&
               island.stirring * island.size <= square(stirring_share * island.limit);
    };
    if (std::ranges::none_of(candidates_, sleeps)) return;

    made_.resize(now.states.size());
    for (std::uint32_t slot = 0; slot < active.size(); ++slot) {
        const Candidate& island = candidates_[labels[slot]];
        if (!sleeps(island)) continue;
        const BodyId id = active.ids[slot];
        if (!made_[island.first]) made_[island.first] = std::make_shared<SleepingIsland>();
        made_[island.first]->members.push_back(id);
        now.status[id].sleeps_with = island.first;
        now.states[id].velocity = now.states[id].angular_velocity = Vec3(0);
        ++now.sleeper_count;
    }
    hand_over_contacts(world);
    for (const Candidate& island : candidates_) {
        if (!sleeps(island)) continue;
        made_[island.first]->bulk_contacts = strongest_first(made_[island.first]->bulk_contacts);
        now.sleeping_islands[island.first] = std::move(made_[island.first]);
    }
    world.note_fallen_asleep();
}

void SleepKeeper::hand_over_contacts(WorldState& world) {
    WorldMoment& now = world.now;
    const auto is_asleep = [&](const auto& contact) { return now.status[contact.a].asleep(); };
    const auto island_of = [&](const auto& contact) { return made_[now.status[contact.a].sleeps_with].get(); };
    for (const ContactRecord& contact : now.exact_contacts) {
        if (is_asleep(contact)) island_of(contact)->exact_contacts.push_back(contact);
    }
    std::erase_if(now.exact_contacts, is_asleep);

    const std::span<const CachedPair> keys = world.bulk_contacts.keys();
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (!(keys[i].strength > 0) || !is_asleep(keys[i])) continue;
        island_of(keys[i])->bulk_contacts.add(keys[i], world.bulk_contacts.contact(i));
        world.bulk_contacts.remove(i);
    }
}

}  // namespace carom
