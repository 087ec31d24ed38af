#include "world/world.hpp"

#include "world/edits.hpp"
#include "world/mechanism_edits.hpp"
#include "world/reports.hpp"
#include "world/world_stepper.hpp"

namespace carom {

std::size_t snapshot_bytes(const Snapshot& snapshot) { return snapshot.bytes; }

struct World::Impl {
    explicit Impl(int threads) : stepper(threads) {}

    WorldState state;
    WorldStepper stepper;
};

World::World(const Settings& settings, std::span<const BodyDef> bodies, int threads)
    : World(settings, bodies, MechanismDef(), threads) {}

World::World(const Settings& settings, std::span<const BodyDef> bodies, const MechanismDef& parts, int threads)
    : impl_(std::make_unique<Impl>(threads)) {
    WorldMoment& now = impl_->state.now;
    now.settings = settings;
    for (const BodyDef& body : bodies) add_body(body);
    for (const JointDef& joint : parts.joints) add_part(fixed_to_bodies(joint, joined_states(joint.model, states())));
    for (const ForceDef& force : parts.forces) add_part(fixed_to_body(force, states()[force.body]));
    for (const Burst& burst : parts.bursts) add_part(burst);
    now.flow = {};
    const EnergyLedger energy = totals().energy;
    now.initial_energy = energy.kinetic + energy.potential + energy.elastic;
}

World::World(const Snapshot& snapshot, int threads) : impl_(std::make_unique<Impl>(threads)) { restore(snapshot); }
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

bool World::step(const Recording& recording, const AbandonFlag* abandon, OutsideLaw* outside_law) {
    return impl_->stepper.step(impl_->state, recording, abandon, outside_law);
}

std::shared_ptr<const Snapshot> World::snapshot() const { return impl_->state.snapshot(); }

void World::restore(const Snapshot& snapshot) {
    impl_->state.restore(snapshot);
    impl_->stepper.forget_impacts();
}

void World::set_settings(const Settings& settings) { change_settings(impl_->state, settings); }

BodyId World::add_body(const BodyDef& body) {
    const BodyId id = impl_->state.add_empty_place();
    set_body(id, body);
    return id;
}

void World::remove_body(BodyId id) {
    remove_parts_of(impl_->state, id);
    change_body(impl_->state, id, models()[id], states()[id], false);
}

void World::set_body(BodyId id, const BodyDef& body) {
    impl_->state.set_label(id, body.label);
    change_body(impl_->state, id, body.model, body.state, true);
}

void World::set_state(BodyId id, const BodyState& state) {
    if (exists(id)) change_body(impl_->state, id, models()[id], state, true);
}

void World::set_hand(const std::optional<Hand>& hand) { change_hand(impl_->state, hand); }

std::size_t World::add_part(const Part& part) {
    const Mechanism& parts = mechanism();
    const std::size_t index = std::array{parts.joints.size(), parts.forces.size(), parts.bursts.size()}[part.index()];
    set_part(index, part);
    return index;
}

void World::set_part(std::size_t index, const Part& part) { change_part(impl_->state, index, part); }

const Mechanism& World::mechanism() const { return impl_->state.table().mechanism; }
std::span<const JointState> World::joint_states() const { return impl_->state.now.joints; }

const Settings& World::settings() const { return impl_->state.now.settings; }
const std::optional<Hand>& World::hand() const { return impl_->state.now.hand; }
double World::time() const { return impl_->state.now.time(); }
std::uint64_t World::step_count() const { return impl_->state.now.step_count; }
std::uint64_t World::impact_count() const { return impl_->state.now.impact_count; }
std::uint64_t World::approximate_impact_count() const { return impl_->state.now.approximate_impact_count; }
std::uint64_t World::bulk_step_count() const { return impl_->state.now.bulk_step_count; }
const std::optional<Breakdown>& World::breakdown() const { return impl_->state.now.breakdown; }

std::size_t World::body_count() const { return states().size(); }
std::span<const BodyLabel> World::labels() const { return impl_->state.table().labels; }
std::span<const BodyModel> World::models() const { return impl_->state.table().models; }
std::span<const BodyState> World::states() const { return impl_->state.now.states; }
BodyDef World::body(BodyId id) const { return {labels()[id], models()[id], states()[id]}; }
bool World::exists(BodyId id) const { return id < body_count() && impl_->state.table().exists[id]; }
bool World::is_asleep(BodyId id) const { return id < body_count() && impl_->state.now.status[id].asleep(); }
bool World::is_approximate(BodyId id) const { return id < body_count() && impl_->state.now.status[id].approximate; }

std::span<const ImpactRecord> World::impacts() const { return impl_->stepper.impacts(); }
std::vector<ContactRecord> World::strongest_contacts(std::size_t most) const {
    return find_strongest_contacts(impl_->state, most);
}
std::vector<ContactRecord> World::contacts_of(BodyId id) const { return find_contacts_of(impl_->state, id); }
Totals World::totals() const { return add_up_totals(impl_->state); }
const StepProfile& World::profile() const { return impl_->stepper.profile(); }
std::optional<BodyHit> World::pick(const Ray& ray) const { return pick_body(impl_->state, ray); }

}  // namespace carom
