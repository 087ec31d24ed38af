// The bulk solver's front door: nothing outside this folder needs another of its headers.
//
// It takes any number of bodies through one step together: in floats, many contacts at a time and on all threads. The
// method is sequential impulses with warm starting (E. Catto, "Iterative Dynamics with Temporal Coherence", 2005), with
// short sub-steps in place of iterations (M. Macklin et al., "Small Steps in Physics Simulation", 2019). Manifolds are
// found once a step, and each island is given as many sub-steps as it needs (sub_steps.hpp). Each sub-step then
//
//   1. applies the impacts that are due (wide_impacts.hpp),
//   2. adds gravity and the warm start (wide_bodies.hpp),
//   3. solves lasting contact as soft constraints (wide_lasting.hpp),
//   4. moves the bodies, and
//   5. solves lasting contact again, rigidly.
//
// Bodies with joints or forces form rigs, which are solved directly between those passes (wide_rigs.cpp). A deep
// stack is given rigid contacts while soft ones would fail it (stacks/rigid_stacks.hpp).
//
// docs/speed.md says what this gives up beside the exact solver.
#pragma once

#include "collision/shape_index.hpp"
#include "core/abandon_flag.hpp"
#include "core/thread_pool.hpp"
#include "dynamics/applied_force.hpp"
#include "dynamics/hand.hpp"
#include "solver/common/active_set.hpp"
#include "solver/common/contact_cache.hpp"

namespace carom {

// The world's joints, forces and bursts, and which of them act on the members in this step.
struct BulkParts {
    std::span<const Joint> joints;
    std::span<JointState> joint_states;
    std::span<const AppliedForce> forces;
    std::span<const Burst> bursts;
    std::span<const std::uint32_t> own_joints;  // these three are ascending
    std::span<const std::uint32_t> own_forces;
    std::span<const std::uint32_t> own_bursts;
    std::span<const std::uint32_t> slots;  // by id, of the bodies that they act on
    double end_time = 0;                   // what is due before this belongs to the step
    bool has_drives = false;               // whether there is any belt, or any driven body that is awake
};

struct BulkTask {
    const Settings* settings = nullptr;
    std::span<const BodyModel> models;  // of the whole world, by id
    std::span<const BodyTraits> traits;
    std::span<BodyState> states;    // the members' are advanced
    bool has_own_surfaces = false;  // whether any body has
    const ShapeIndex* static_bodies = nullptr;

    ActiveSet* active = nullptr;                  // the solver removes from it the pairs of bodies that are not members
    const SlotSet* members = nullptr;             // the bodies that go in bulk: whole islands only
    ContactCache* cache = nullptr;                // last step's contacts, which this step's replace
    std::span<const std::uint32_t> island_roots;  // by slot, the first slot of its island
    const SlotSet* watched = nullptr;  // members, if any, whose last bits must not depend on the rest of the scene

    BulkParts parts;
    Push push;  // ignored unless its body is a member
    double start_time = 0;
    std::size_t most_impact_records = 0;   // the strongest are kept
    const AbandonFlag* abandon = nullptr;  // once it is raised, solve() returns soon, with a result that means nothing
};

struct BulkResult {
    std::uint64_t impact_count = 0;
    std::vector<ImpactRecord> impacts;  // in time order
    EnergyFlow energy;
    BodyId overflowed = no_body;   // the first body whose numbers outgrew a float; all such bodies are stopped
    std::vector<BodyId> restless;  // a drive or a joint keeps them going, so they must not sleep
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
