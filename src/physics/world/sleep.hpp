// Islands that have come to rest are skipped until something disturbs them.
#pragma once

#include "solver/common/active_set.hpp"
#include "world/world_state.hpp"

namespace carom {

inline constexpr float seconds_before_sleep = 0.5F;

// A body is dozing if it is calm, and will not get far before it sleeps. It wakes nobody, or two neighbours would keep
// each other awake by turns.
inline bool is_dozing(const BodyStatus& status, const ExtentRow<float>& body) {
    const double travel = glm::length(to_doubles(body.velocity)) * seconds_before_sleep;
    return status.calm_seconds > 0 && status.calm_seconds < seconds_before_sleep && travel < body.inner_radius / 4;
}

// Sorts the ids. Those of bodies that are awake are passed over.
void wake_islands_of(WorldState& world, std::span<BodyId> ids);
void wake_all(WorldState& world);

// After a body's step, in which its centre moved by `shift`. Returns whether it has been calm for long enough to sleep.
bool note_calm(BodyStatus& status, const BodyTraits& traits, const BodyState& state, const Vec3& shift,
               const Settings& settings, std::uint32_t island_size);

class SleepKeeper {
public:
    // Puts to sleep each island whose members are all ready to. A slot's label is some slot of its island.
    void put_to_sleep(WorldState& world, const ActiveSet& active, std::span<const std::uint32_t> labels);

private:
    struct Candidate {
        bool is_restless = false;
        std::uint32_t size = 0;
        Vec3 drift{0};        // the sum of its members' velocities
        double stirring = 0;  // the sum of their squares
        double limit = 0;     // the sum of the speeds below which they are calm
        BodyId first = no_body;
    };

    void hand_over_contacts(WorldState& world);

    std::vector<Candidate> candidates_;                  // by label
    std::vector<std::shared_ptr<SleepingIsland>> made_;  // by first member
};

}  // namespace carom
