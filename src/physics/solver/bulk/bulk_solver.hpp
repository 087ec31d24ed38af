// Takes any number of bodies through one step together: in floats, in sub-steps, many contacts at a time and on all
// threads. It follows the same contact law as the exact solver, approximately.
#pragma once

#include "collision/shape_index.hpp"
#include "core/thread_pool.hpp"
#include "dynamics/hand.hpp"
#include "solver/common/active_set.hpp"
#include "solver/common/contact_cache.hpp"

namespace carom {

struct BulkTask {
    const Settings* settings = nullptr;
    std::span<const BodyModel> models;  // of the whole world, by id
    std::span<const BodyTraits> traits;
    std::span<BodyState> states;    // the members' are advanced
    bool has_own_surfaces = false;  // whether any body has
    const ShapeIndex* static_bodies = nullptr;

    ActiveSet* active = nullptr;  // the pairs of other bodies are taken out of it
    const SlotSet* members = nullptr;
    ContactCache* cache = nullptr;  // last step's contacts, which this step's replace

    Push push;  // ignored unless its body is a member
    double start_time = 0;
    std::size_t most_impact_records = 0;  // the strongest are kept
};

struct BulkResult {
    std::uint64_t impact_count = 0;
    std::vector<ImpactRecord> impacts;  // in time order
    EnergyFlow energy;
};

// Holds only scratch memory: a result depends on its task alone, and not on the number of threads.
class BulkSolver {
public:
    explicit BulkSolver(ThreadPool& pool);
    ~BulkSolver();

    // A step is one call of each, with the same task. The result lasts until the next step.
    void find_contacts(const BulkTask& task);
    const BulkResult& solve(const BulkTask& task);

private:
    class Stepper;
    std::unique_ptr<Stepper> stepper_;
};

}  // namespace carom
