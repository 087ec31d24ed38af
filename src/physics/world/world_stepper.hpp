// One step of a world. It holds only scratch memory and what the last step reported.
#pragma once

#include "solver/bulk/bulk_solver.hpp"
#include "world/exact_pass.hpp"
#include "world/sleep.hpp"
#include "world/world.hpp"

#include <chrono>

namespace carom {

class WorldStepper {
public:
    explicit WorldStepper(int threads) : pool_(threads), pairs_(pool_), exact_(pool_), bulk_(pool_) {}

    bool step(WorldState& world, const Recording& recording, const AbandonFlag* abandon = nullptr,
              OutsideLaw* outside_law = nullptr);

    std::span<const ImpactRecord> impacts() const { return impacts_; }
    void forget_impacts() { impacts_.clear(); }
    const StepProfile& profile() const { return profile_; }

private:
    using Clock = std::chrono::steady_clock;

    void step_awake(WorldState& world, const Recording& recording);
    void step_exact_islands(WorldState& world, const Push& push, bool record_impacts);
    void choose_bulk_members();
    void hand_contacts_to_bulk(WorldState& world);
    void step_bulk(WorldState& world, const Push& push, const Recording& recording);
    bool finish_block(WorldState& world, const ActiveBlock& block, BodyId held);
    void finish_bodies(WorldState& world, BodyId held);
    void note_breakdown(BodyId id);
    void sort_impacts();

    // Adds the time since the last call to one part of the profile.
    void clock(double& part);

    ThreadPool pool_;
    PartsInPlay parts_;
    PairFinder pairs_;
    Islands islands_;
    ExactPass exact_;
    BulkSolver bulk_;
    SleepKeeper sleep_;

    const AbandonFlag* abandon_ = nullptr;
    OutsideLaw* outside_law_ = nullptr;
    std::atomic<BodyId> broken_ = no_body;  // the first body that broke down in this step
    SlotSet bulk_members_;
    SlotSet uncrowded_;  // those of them that are not in a crowd
    bool any_is_uncrowded_ = false;
    std::vector<std::uint32_t> labels_;  // by slot, for sleep
    std::vector<ImpactRecord> unsorted_impacts_;
    std::vector<std::pair<double, std::size_t>> impact_order_;
    std::vector<ImpactRecord> impacts_;
    StepProfile profile_;
    Clock::time_point lap_;
};

}  // namespace carom
