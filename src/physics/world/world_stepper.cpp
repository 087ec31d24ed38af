#include "world/world_stepper.hpp"

#include "core/assert.hpp"
#include "core/prefetch.hpp"
#include "dynamics/free_flight.hpp"
#include "world/edits.hpp"

#include <atomic>

namespace carom {
namespace {

constexpr double least_spin = 1e-11;  // rad/s

// Rounding leaves most balls of a gas with a spin too slight to turn them, which is not worth a sine.
void fly_alone(BodyState& state, const InertiaTensor& inertia, const Settings& settings) {
    const Vec3 spin = state.angular_velocity;
    const bool turns = length_squared(spin) > square(least_spin);
    if (!turns) state.angular_velocity = Vec3(0);
    fly(state, inertia, settings.gravity, settings.time_step);
    if (!turns) state.angular_velocity = spin;
}

Vec3 position_in(const PlaceRow<float>& place) { return to_doubles(place.position) + to_doubles(place.remainder); }

Push push_of_hand(const WorldState& world) {
    const std::optional<Hand>& hand = world.now.hand;
    if (!hand || hand->body >= world.now.states.size() || !world.moves(hand->body)) return {};
    return hand_push(*hand, world.table().models[hand->body], world.now.states[hand->body], world.now.settings);
}

}  // namespace

bool WorldStepper::step(WorldState& world, const Recording& recording, const AbandonFlag* abandon,
                        OutsideLaw* outside_law) {
    const Clock::time_point start = lap_ = Clock::now();
    profile_ = {};
    abandon_ = abandon;
    outside_law_ = outside_law;
    broken_.store(no_body, std::memory_order_relaxed);
    unsorted_impacts_.clear();
    forget_edited_contacts(world);
    parts_.begin_step(world);
    if (world.awake().empty()) {
        PartsInPlay::end_step(world);
    } else {
        step_awake(world, recording);
    }
    if (is_raised(abandon)) return false;
    sort_impacts();
    if (broken_ != no_body && !world.now.breakdown) world.now.breakdown = {broken_, world.now.time()};
    if (profile_.bulk_bodies > 0) ++world.now.bulk_step_count;
    ++world.now.step_count;
    profile_.total = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    profile_.sleeping_bodies = world.now.sleeper_count;
    return true;
}

void WorldStepper::step_awake(WorldState& world, const Recording& recording) {
    const Push push = push_of_hand(world);
    step_exact_islands(world, push, recording.impacts);
    if (is_raised(abandon_)) return;
    choose_bulk_members();
    hand_contacts_to_bulk(world);
    exact_.commit(world.now, unsorted_impacts_);
    profile_.exact_work = exact_.work();
    profile_.wasted_work = exact_.work() - exact_.kept_work();
    clock(profile_.exact);

    step_bulk(world, push, recording);
    if (is_raised(abandon_)) return;
    PartsInPlay::end_step(world);
    finish_bodies(world, push.body);
    clock(profile_.grouping);
}

// Whenever a sleeper is reached, its island wakes and the pairs are found again.
void WorldStepper::step_exact_islands(WorldState& world, const Push& push, bool record_impacts) {
    exact_.begin_step();
    for (std::span<BodyId> reached;; wake_islands_of(world, reached)) {
        reached = pairs_.find(world, push);
        if (reached.empty()) reached = parts_.find(world, pairs_.active());
        if (reached.empty()) reached = pairs_.pair_columns(world, push, parts_.rigged());
        clock(profile_.broad_phase);
        if (!reached.empty()) continue;

        islands_.find(pairs_.active(), pool_, parts_.links());
        pairs_.neighbourhoods().join_along(islands_);
        pairs_.neighbourhoods().join_mechanisms(islands_, pairs_.active(), parts_.rigged());
        clock(profile_.grouping);

        reached = exact_.run(
            {world, pairs_, islands_, pairs_.neighbourhoods(), parts_, push, record_impacts, abandon_, outside_law_});
        clock(profile_.exact);
        if (reached.empty() || is_raised(abandon_)) return;
    }
}

void WorldStepper::choose_bulk_members() {
    const ActiveSet& active = pairs_.active();
    bulk_members_.reset(active.pack_count());
    uncrowded_.reset(active.pack_count());
    any_is_uncrowded_ = false;
    std::size_t count = 0;
    for (std::uint32_t slot = 0; slot < active.size(); ++slot) {
        if (exact_.way_of(slot) != ExactPass::in_bulk) continue;
        CAROM_ASSERT(exact_.way_of(islands_.roots()[slot]) == ExactPass::in_bulk);  // islands go whole
        bulk_members_.add(slot);
        ++count;
        if (exact_.budget().is_crowded(slot)) continue;
        uncrowded_.add(slot);
        any_is_uncrowded_ = true;
    }
    profile_.bulk_bodies = count;
    profile_.exact_bodies = active.size() - count;
}

// An island that changes over starts from the forces that it had, and so does not sag and spring back.
void WorldStepper::hand_contacts_to_bulk(WorldState& world) {
    const std::span<const ContactRecord> contacts = world.now.exact_contacts;
    const auto rank = [&](BodyId id) { return contact_rank(world.traits()[id], id); };
    for (std::size_t first = 0, end = 0; first < contacts.size(); first = end) {
        const BodyPair pair{contacts[first].a, contacts[first].b};
        while (end < contacts.size() && BodyPair{contacts[end].a, contacts[end].b} == pair) ++end;
        if (!bulk_members_.has(exact_.slot_of(pair.a))) continue;
        world.bulk_contacts.add(contacts.subspan(first, end - first), world.now.states,
                                world.moves(pair.b) && rank(pair.b) < rank(pair.a));
    }
}

void WorldStepper::step_bulk(WorldState& world, const Push& push, const Recording& recording) {
    WorldMoment& now = world.now;
    if (profile_.bulk_bodies == 0) return world.bulk_contacts.reset(now.states.size(), 0);
    const BulkTask task{.settings = &now.settings,
                        .models = world.table().models,
                        .traits = world.traits(),
                        .states = now.states,
                        .has_own_surfaces = world.has_own_surfaces(),
                        .static_bodies = &world.static_bodies(),
                        .active = &pairs_.active(),
                        .members = &bulk_members_,
                        .cache = &world.bulk_contacts,
                        .island_roots = islands_.roots(),
                        .watched = any_is_uncrowded_ ? &uncrowded_ : nullptr,
                        .parts = parts_.gather_for_bulk(world, bulk_members_),
                        .push = push,
                        .start_time = now.time(),
                        .most_impact_records = recording.impacts ? recording.most_approximate_impacts : 0,
                        .abandon = abandon_};
    bulk_.find_contacts(task);
    clock(profile_.bulk_contacts);

    const BulkResult& result = bulk_.solve(task);
    if (is_raised(abandon_)) return;
    note_breakdown(result.overflowed);
    for (const BodyId id : result.restless) now.status[id].calm_seconds = 0;
    now.flow += result.energy;
    now.impact_count += result.impact_count;
    now.approximate_impact_count += result.impact_count;
    unsorted_impacts_.insert(unsorted_impacts_.end(), result.impacts.begin(), result.impacts.end());
    clock(profile_.bulk_solve);
}

// Returns whether any of the block's bodies is ready to sleep.
bool WorldStepper::finish_block(WorldState& world, const ActiveBlock& block, BodyId held) {
    const ActiveSet& active = pairs_.active();
    const Settings& settings = world.now.settings;
    bool any_is_ready = false;
    for (std::uint32_t slot = block.slots.first; slot < block.slots.end; ++slot) {
        if (const std::uint32_t ahead = slot + pack_size; ahead < block.slots.end) {
            prefetch(world.now.status[active.ids[ahead]]);
            prefetch(world.now.states[active.ids[ahead]]);
        }
        const BodyId id = active.ids[slot];
        const std::uint32_t way = exact_.way_of(slot);
        BodyState& state = world.now.states[id];
        BodyStatus& status = world.now.status[id];
        const PlaceRow<float>& place = active.colliders[slot].place;
        // Calm is also what brings a small island back from bulk.
        const bool calm_matters = settings.sleep || !exact_.budget().is_crowded(slot);
        const Vec3 start = way == ExactPass::in_bulk && calm_matters ? position_in(place) : state.position;
        if (way == ExactPass::in_flight) {
            fly_alone(state, world.traits()[id].inertia, settings);
        } else if (way != ExactPass::in_bulk) {
            state = exact_.end_state(slot);
        }
        if (!is_finite(state)) {
            state = {.position = position_in(place)};
            note_breakdown(id);
        }
        status.approximate = way == ExactPass::in_bulk;
        const std::uint32_t root = islands_.roots()[slot];
        if (status.approximate && !exact_.budget().admits(root, islands_.size(root)))
            exact_.budget().note_too_large(status.effort, slot, islands_.size(root).bodies);
        exact_.budget().recover(status.effort, slot);
        if (!calm_matters) continue;

        labels_[slot] = way < ExactPass::in_bulk ? exact_.first_slot_of_island(slot) : root;
        if (note_calm(status, world.traits()[id], state, state.position - start, settings, islands_.size(root).bodies))
            any_is_ready = true;
        if (id == held) status.calm_seconds = 0;
    }
    return any_is_ready;
}

void WorldStepper::finish_bodies(WorldState& world, BodyId held) {
    const ActiveSet& active = pairs_.active();
    labels_.resize(active.size());
    std::atomic<bool> any_is_ready = false;
    pool_.run(active.blocks.size(), [&](std::size_t index, std::size_t) {
        if (finish_block(world, active.blocks[index], held)) any_is_ready = true;
    });
    if (any_is_ready && world.now.settings.sleep) sleep_.put_to_sleep(world, active, labels_);
}

// Any thread may call it.
void WorldStepper::note_breakdown(BodyId id) {
    for (BodyId first = broken_; id < first && !broken_.compare_exchange_weak(first, id);) {
    }
}

// Records of one instant keep their order, so those of a round stay together.
void WorldStepper::sort_impacts() {
    impact_order_.clear();
    for (const ImpactRecord& impact : unsorted_impacts_) impact_order_.emplace_back(impact.time, impact_order_.size());
    impacts_.clear();
    if (std::ranges::is_sorted(impact_order_)) return impacts_.swap(unsorted_impacts_);
    std::ranges::sort(impact_order_);
    for (const auto& [time, index] : impact_order_) impacts_.push_back(std::move(unsorted_impacts_[index]));
}

void WorldStepper::clock(double& part) {
    const Clock::time_point now = Clock::now();
    part += std::chrono::duration<double, std::milli>(now - lap_).count();
    lap_ = now;
}

}  // namespace carom
