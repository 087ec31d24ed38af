// What a world holds between steps.
#pragma once

#include "collision/shape_index.hpp"
#include "core/tolerances.hpp"
#include "dynamics/hand.hpp"
#include "solver/common/contact_cache.hpp"
#include "world/body_def.hpp"
#include "world/breakdown.hpp"
#include "world/mechanism.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace carom {

// In metres. A search for neighbours looks this much farther, so that it cannot miss one that just touches.
inline constexpr double sweep_margin = 10 * touching_distance;

// What only edits change, by id. Snapshots share it.
struct BodyTable {
    std::vector<BodyLabel> labels;
    std::vector<BodyModel> models;
    std::vector<bool> exists;
    Mechanism mechanism;
};

// What a body's exact steps have cost lately; see work_budget.hpp.
struct Effort {
    float recent_work = 0;          // its share of its island's last exact step
    float debt = 0;                 // what it has drawn from the reserve for elastic chains
    float budget_used = 0;          // from 0 to 1
    std::uint16_t wait = 0;         // steps for which it stays in bulk after a failure
    std::uint16_t barred_size = 0;  // the wait holds only in islands of at least this many bodies
    std::uint8_t failures = 0;      // recent times that its island ran out of work
    bool tried_calm = false;        // since then, it has had the one early try that calming down earns
};

struct BodyStatus {
    BodyId sleeps_with = no_body;  // while asleep, its island's first member
    float calm_seconds = 0;
    float calm_speed = 0;  // its speed when the calm began
    Effort effort;
    bool approximate = false;
    bool edited = false;  // since the last step, so its old contacts no longer count

    bool asleep() const { return sleeps_with != no_body; }
};

// It keeps its contacts, so that they bear weight as soon as it wakes. It never changes, and snapshots share it.
struct SleepingIsland {
    std::vector<BodyId> members;
    std::vector<ContactRecord> exact_contacts;
    StoredContacts bulk_contacts;  // the strongest first
};

// The part of a snapshot that is copied as it is.
struct WorldMoment {
    Settings settings;
    std::optional<Hand> hand;
    std::uint64_t step_count = 0;
    std::uint64_t base_step = 0;  // when the time step last changed
    double base_time = 0;
    std::uint64_t impact_count = 0;
    std::uint64_t approximate_impact_count = 0;
    std::uint64_t bulk_step_count = 0;
    std::optional<Breakdown> breakdown;
    double initial_energy = 0;
    EnergyFlow flow;
    bool has_edits = false;

    std::vector<BodyState> states;  // by id
    std::vector<BodyStatus> status;
    std::vector<JointState> joints;
    std::vector<std::shared_ptr<const SleepingIsland>> sleeping_islands;  // by first member; otherwise null
    std::size_t sleeper_count = 0;
    std::vector<ContactRecord> exact_contacts;  // of bodies that are awake; those of one body a are adjacent

    double time() const { return base_time + static_cast<double>(step_count - base_step) * settings.time_step; }
};

class Snapshot {
public:
    std::shared_ptr<const BodyTable> table;
    WorldMoment moment;
    StoredContacts bulk_contacts;
    std::size_t bytes = 0;
};

class WorldState {
public:
    // `kind_of` chooses each shape's kernels. Tests pass another, to send spheres and boxes down the general path.
    using ColliderChoice = ColliderKind (*)(const Shape&);
    explicit WorldState(ColliderChoice kind_of = collider_kind) : kind_of_(kind_of) {}

    WorldMoment now;
    ContactCache bulk_contacts;

    std::shared_ptr<const Snapshot> snapshot() const;
    void restore(const Snapshot& snapshot);

    const BodyTable& table() const { return table_; }
    std::span<const BodyTraits> traits() const { return traits_; }
    bool moves(BodyId id) const { return traits_[id].moves; }
    PlacedShape placed(BodyId id) const { return place(table_.models[id].shape, now.states[id]); }

    // These wake nobody and book no energy. The functions in edits.hpp do.
    BodyId add_empty_place();
    void set_label(BodyId id, const BodyLabel& label);
    void set_model(BodyId id, const BodyModel& model, bool exists);
    Mechanism& mechanism_to_change();

    void note_static_moved() { statics_are_stale_ = true; }
    void note_woken() { awake_is_stale_ = true; }
    void note_fallen_asleep() { awake_is_stale_ = sleepers_are_stale_ = true; }

    // The following are worked out from the above when asked for, so they never affect a result.
    std::span<const BodyId> awake();  // ascending
    std::span<const BodyId> driven_awake();
    const ShapeIndex& static_bodies();
    const ShapeIndex& sleepers();  // may also hold bodies that have woken since
    bool has_belts();
    bool has_own_surfaces() const { return own_surface_count_ > 0; }

private:
    BodyTraits traits_of(BodyId id) const;

    ColliderChoice kind_of_;
    BodyTable table_;
    mutable std::shared_ptr<const BodyTable> shared_table_;  // null if no snapshot has the present one

    std::vector<BodyTraits> traits_;
    std::size_t own_surface_count_ = 0;
    std::vector<BodyId> awake_;
    std::vector<BodyId> driven_awake_;
    ShapeIndex static_bodies_;
    ShapeIndex sleepers_;
    bool has_belts_ = false;
    bool awake_is_stale_ = true;
    bool statics_are_stale_ = true;
    bool sleepers_are_stale_ = true;
};

}  // namespace carom
