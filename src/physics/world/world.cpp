#include "world/world.hpp"

#include "world/edits.hpp"
#include "world/reports.hpp"
#include "world/world_stepper.hpp"

namespace carom {

std::size_t snapshot_bytes(const Snapshot& snapshot) { return snapshot.bytes; }

struct World::Parts {
    explicit Parts(int threads) : stepper(threads) {}

    WorldState state;
    WorldStepper stepper;
};

World::World(const Settings& settings, std::span<const BodyDef> bodies, int threads)
    : parts_(std::make_unique<Parts>(threads)) {
    WorldMoment& now = parts_->state.now;
    now.settings = settings;
    for (const BodyDef& body : bodies) add_body(body);
    now.flow = {};
    const EnergyLedger energy = totals().energy;
    now.initial_energy = energy.kinetic + energy.potential;
}

World::World(const Snapshot& snapshot, int threads) : parts_(std::make_unique<Parts>(threads)) { restore(snapshot); }
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

void World::step(const Recording& recording) { parts_->stepper.step(parts_->state, recording); }

std::shared_ptr<const Snapshot> World::snapshot() const { return parts_->state.snapshot(); }

void World::restore(const Snapshot& snapshot) {
    parts_->state.restore(snapshot);
    parts_->stepper.forget_impacts();
}

void World::set_settings(const Settings& settings) { change_settings(parts_->state, settings); }

BodyId World::add_body(const BodyDef& body) {
    const BodyId id = parts_->state.add_empty_place();
    set_body(id, body);
    return id;
}

void World::remove_body(BodyId id) { change_body(parts_->state, id, models()[id], states()[id], false); }

void World::set_body(BodyId id, const BodyDef& body) {
    parts_->state.set_label(id, body.label);
    change_body(parts_->state, id, body.model, body.state, true);
}

void World::set_state(BodyId id, const BodyState& state) {
    if (exists(id)) change_body(parts_->state, id, models()[id], state, true);
}

void World::set_hand(const std::optional<Hand>& hand) { change_hand(parts_->state, hand); }

const Settings& World::settings() const { return parts_->state.now.settings; }
const std::optional<Hand>& World::hand() const { return parts_->state.now.hand; }
double World::time() const { return parts_->state.now.time(); }
std::uint64_t World::step_count() const { return parts_->state.now.step_count; }
std::uint64_t World::impact_count() const { return parts_->state.now.impact_count; }
std::uint64_t World::approximate_impact_count() const { return parts_->state.now.approximate_impact_count; }

std::size_t World::body_count() const { return states().size(); }
std::span<const BodyLabel> World::labels() const { return parts_->state.roster().labels; }
std::span<const BodyModel> World::models() const { return parts_->state.roster().models; }
std::span<const BodyState> World::states() const { return parts_->state.now.states; }
BodyDef World::body(BodyId id) const { return {labels()[id], models()[id], states()[id]}; }
bool World::exists(BodyId id) const { return id < body_count() && parts_->state.roster().exists[id]; }
bool World::is_asleep(BodyId id) const { return id < body_count() && parts_->state.now.status[id].asleep(); }
bool World::is_approximate(BodyId id) const { return id < body_count() && parts_->state.now.status[id].approximate; }

std::span<const ImpactRecord> World::impacts() const { return parts_->stepper.impacts(); }
std::vector<ContactRecord> World::strongest_contacts(std::size_t most) const {
    return find_strongest_contacts(parts_->state, most);
}
std::vector<ContactRecord> World::contacts_of(BodyId id) const { return find_contacts_of(parts_->state, id); }
Totals World::totals() const { return add_up_totals(parts_->state); }
const StepProfile& World::profile() const { return parts_->stepper.profile(); }
std::optional<BodyHit> World::pick(const Ray& ray) const { return pick_body(parts_->state, ray); }

}  // namespace carom
