// Steps bodies with the bulk solver alone, even those that a world would take exactly. Nothing sleeps.
#pragma once

#include "solver/bulk/bulk_solver.hpp"
#include "world/crowds.hpp"
#include "world/islands.hpp"
#include "world/pair_finder.hpp"
#include "world/parts_in_play.hpp"

namespace carom {

class InBulk {
public:
    InBulk(const Settings& settings, const Bodies& bodies, WorldState::ColliderChoice path = collider_kind);
    InBulk(const Settings& settings, const Bodies& bodies, const MechanismDef& parts);

    InBulk& step();
    InBulk& run(double seconds);

    BodyState operator[](BodyId id) const { return world_.now.states[id]; }
    const WorldState& world() const { return world_; }
    const JointState& joint(JointId id) const { return world_.now.joints[id]; }

    std::optional<Hand> hand;
    EnergyFlow energy;
    std::uint64_t impact_count = 0;
    std::vector<ImpactRecord> impacts;
    std::size_t most_records = SIZE_MAX;  // in a step

private:
    WorldState world_;
    ThreadPool pool_{1};
    PairFinder pairs_{pool_};
    PartsInPlay parts_;
    Islands islands_;
    BulkSolver solver_{pool_};
};

}  // namespace carom
