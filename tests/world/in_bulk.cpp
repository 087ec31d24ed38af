#include "world/in_bulk.hpp"

#include "world/edits.hpp"
#include "world/mechanism_edits.hpp"

namespace carom {

InBulk::InBulk(const Settings& settings, const Bodies& bodies, WorldState::ColliderChoice path) : world_(path) {
    world_.now.settings = settings;
    for (const BodyDef& body : bodies) change_body(world_, world_.add_empty_place(), body.model, body.state, true);
    for (BodyStatus& status : world_.now.status) status.approximate = true;
}

InBulk::InBulk(const Settings& settings, const Bodies& bodies, const MechanismDef& parts) : InBulk(settings, bodies) {
    const std::span<const BodyState> states = world_.now.states;
    const Mechanism& made = world_.table().mechanism;
    for (const JointDef& def : parts.joints)
        change_part(world_, made.joints.size(), fixed_to_bodies(def, joined_states(def.model, states)));
    for (const ForceDef& def : parts.forces)
        change_part(world_, made.forces.size(), fixed_to_body(def, states[def.body]));
    for (const Burst& burst : parts.bursts) change_part(world_, made.bursts.size(), burst);
}

InBulk& InBulk::step() {
    const Push push =
        hand ? hand_push(*hand, world_.table().models[hand->body], (*this)[hand->body], world_.now.settings) : Push();
    pairs_.find(world_, push);
    parts_.find(world_, pairs_.active());
    pairs_.pair_columns(world_, push, parts_.rigged());
    islands_.find(pairs_.active(), pool_, parts_.links());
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
                        .watched = &all,
                        .parts = parts_.gather_for_bulk(world_, all),
                        .push = push,
                        .start_time = world_.now.time(),
                        .most_impact_records = most_records};
    solver_.find_contacts(task);
    const BulkResult& result = solver_.solve(task);
    EXPECT_EQ(result.overflowed, no_body);
    EXPECT_GE(result.energy.lost_to_restitution, 0);
    EXPECT_GE(result.energy.lost_to_friction, 0);
    ++world_.now.step_count;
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
