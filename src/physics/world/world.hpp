// Bodies under gravity and the contact law. The same calls give the same bits, on any number of threads.
#pragma once

#include "collision/ray.hpp"
#include "core/abandon_flag.hpp"
#include "dynamics/hand.hpp"
#include "dynamics/outside_law.hpp"
#include "dynamics/records.hpp"
#include "dynamics/settings.hpp"
#include "world/body_def.hpp"
#include "world/breakdown.hpp"
#include "world/mechanism.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace carom {

struct EnergyLedger {
    double initial = 0;
    double kinetic = 0;
    double potential = 0;
    double lost_to_restitution = 0;
    double lost_to_friction = 0;
    double added_by_user = 0;
    double elastic = 0;  // stored in springs
    double lost_to_damping = 0;
    double added_by_forces = 0;  // and by bursts, driven bodies and belts

    double numerical_error() const {
        return kinetic + potential + lost_to_restitution + lost_to_friction - initial - added_by_user +
               (elastic + lost_to_damping - added_by_forces);
    }
};

struct Totals {
    EnergyLedger energy;
    Vec3 momentum{0};
    Vec3 angular_momentum{0};  // about the origin
};

// How much of a step is written down. It never changes the motion or the impact count.
struct Recording {
    bool impacts = true;
    std::size_t most_approximate_impacts = SIZE_MAX;  // a step; the strongest are kept
};

// Wall time of the last step's parts, in milliseconds, and how its bodies were treated.
struct StepProfile {
    double broad_phase = 0;
    double grouping = 0;
    double exact = 0;
    double bulk_contacts = 0;
    double bulk_solve = 0;
    double total = 0;
    std::size_t exact_bodies = 0;
    std::size_t bulk_bodies = 0;
    std::size_t sleeping_bodies = 0;
    std::int64_t exact_work = 0;   // in the units of work_budget.hpp
    std::int64_t wasted_work = 0;  // the part of it that went on tries that were not kept
};

struct BodyHit {
    BodyId body = no_body;
    RayHit hit;
};

// All that later steps depend on. It never changes, so threads may share it, and any world may restore it.
class Snapshot;
std::size_t snapshot_bytes(const Snapshot& snapshot);

class World {
public:
    World(const Settings& settings, std::span<const BodyDef> bodies, int threads = 1);
    World(const Settings& settings, std::span<const BodyDef> bodies, const MechanismDef& parts, int threads = 1);
    explicit World(const Snapshot& snapshot, int threads = 1);
    World(World&&) noexcept;
    World& operator=(World&&) noexcept;
    ~World();

    // Another thread may raise `abandon`, and must leave it raised until the step returns. The step then soon returns
    // false, and the world is of no use until it is restored from a snapshot. A step that returns true was not
    // affected.
    bool step(const Recording& recording = {}, const AbandonFlag* abandon = nullptr, OutsideLaw* outside_law = nullptr);

    std::shared_ptr<const Snapshot> snapshot() const;
    void restore(const Snapshot& snapshot);

    // Changes between steps. Each wakes the bodies it may affect, and books any energy to the user.
    void set_settings(const Settings& settings);
    BodyId add_body(const BodyDef& body);
    void remove_body(BodyId id);                    // with its joints and forces; the id stays
    void set_body(BodyId id, const BodyDef& body);  // also brings a removed body back
    void set_state(BodyId id, const BodyState& state);
    void set_hand(const std::optional<Hand>& hand);

    // Joints, forces and bursts. Each is known by its place in its own list, which add_part returns. A part with
    // `exists` false is removed. A joint whose bodies, kind and anchors stay the same goes on from its present state.
    std::size_t add_part(const Part& part);
    void set_part(std::size_t index, const Part& part);

    const Settings& settings() const;
    const std::optional<Hand>& hand() const;
    double time() const;
    std::uint64_t step_count() const;
    std::uint64_t impact_count() const;
    std::uint64_t approximate_impact_count() const;  // in bulk, or in a round that did not converge
    std::uint64_t bulk_step_count() const;           // steps in which any body went in bulk

    // The first body whose state stopped being finite. From then on, the run is not to be trusted.
    const std::optional<Breakdown>& breakdown() const;

    // By id, removed bodies included. A span lasts until the next change, step or restore.
    std::size_t body_count() const;
    std::span<const BodyLabel> labels() const;
    std::span<const BodyModel> models() const;
    std::span<const BodyState> states() const;
    BodyDef body(BodyId id) const;
    bool exists(BodyId id) const;
    bool is_asleep(BodyId id) const;
    bool is_approximate(BodyId id) const;  // whether it last went in bulk

    const Mechanism& mechanism() const;
    std::span<const JointState> joint_states() const;  // by id

    // Of the last step, in time order. Empty after a restore.
    std::span<const ImpactRecord> impacts() const;

    // Lasting contacts as last solved, those of sleeping bodies included.
    std::vector<ContactRecord> strongest_contacts(std::size_t most) const;
    std::vector<ContactRecord> contacts_of(BodyId id) const;

    Totals totals() const;
    const StepProfile& profile() const;
    std::optional<BodyHit> pick(const Ray& ray) const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace carom
