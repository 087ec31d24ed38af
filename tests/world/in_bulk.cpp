#include "world/in_bulk.hpp"

#include "world/edits.hpp"

namespace carom {

InBulk::InBulk(const Settings& settings, const Bodies& bodies, WorldState::ColliderChoice path) : world_(path) {
    world_.now.settings = settings;
    for (const BodyDef& body : bodies) change_body(world_, world_.add_empty_place(), body.model, body.state, true);
    for (BodyStatus& status : world_.now.status) status.approximate = true;
}

InBulk& InBulk::step() {
    pairs_.find(world_, {});
    islands_.find(pairs_.active(), pool_);
    SlotSet all;
    all.reset(pairs_.active().pack_count());
    for (std::uint32_t slot = 0; slot < pairs_.active().size(); ++slot) all.add(slot);
    const BulkTask task{.settings = &world_.now.settings,
                        .models = world_.table().models,
                        .traits = world_.traits(),
                        .states = world_.now.states,
                        .has_own_surfaces = world_.has_own_surfaces(),
                        .static_bodies = &world_.static_bodies(),
                        .active = &pairs_.active(),
                        .members = &all,
                        .cache = &world_.bulk_contacts,
                        .island_roots = islands_.roots(),
                        .most_impact_records = most_records};
    solver_.find_contacts(task);
    const BulkResult& result = solver_.solve(task);
    EXPECT_EQ(result.overflowed, no_body);
    EXPECT_GE(result.energy.lost_to_restitution, 0);
    EXPECT_GE(result.energy.lost_to_friction, 0);
    energy += result.energy;
    impact_count += result.impact_count;
    impacts.insert(impacts.end(), result.impacts.begin(), result.impacts.end());
    return *this;
}

InBulk& InBulk::run(double seconds) {
    for (long left = std::lround(seconds / world_.now.settings.time_step); left > 0; --left) step();
    return *this;
}

}  // namespace carom
