// Takes one small island through one step. An island is a set of bodies that can touch only each other, and static
// bodies, within the step.
//
// The method is event-driven simulation. The step is cut at each instant when a contact begins. At that instant the
// impacts are resolved (impact_rounds.hpp). Then steady forces are found for the lasting contacts
// (lasting_contact.hpp), and the bodies follow them up to the next such instant (impact_time.hpp).
#pragma once

#include "core/abandon_flag.hpp"
#include "dynamics/applied_force.hpp"
#include "dynamics/hand.hpp"
#include "dynamics/outside_law.hpp"
#include "dynamics/records.hpp"
#include "dynamics/settings.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace carom {

// Two times this close are the same instant. A step takes what is due from this much before its start.
inline double time_rounding(double time) { return 2e-11 + 1e-15 * time; }

// Once a joint is strained, this solver only stops gaps from opening, which would let a bridge sag without end. An
// island of more bodies than this is then left to the bulk solver.
inline constexpr int most_strained_bodies = 4;

// The world's joints, forces and bursts, and which of them act on the island's members in this step.
struct ExactParts {
    std::span<const Joint> joints;
    std::span<const JointState> joint_states;
    std::span<const AppliedForce> forces;
    std::span<const Burst> bursts;
    std::span<const std::uint32_t> own_joints;
    std::span<const std::uint32_t> own_forces;
    std::span<const std::uint32_t> own_bursts;

    bool empty() const { return own_joints.empty() && own_forces.empty() && own_bursts.empty(); }
};

struct ExactTask {
    const Settings* settings = nullptr;
    std::span<const BodyModel> models;  // of the whole world, by id
    std::span<const BodyState> states;  // likewise, at the start of the step
    std::span<const BodyId> members;    // the island's moving bodies, ascending

    // Every pair that might touch in this step, in any fixed order: two members, or a member and a static body.
    std::span<const BodyPair> pairs;

    // The members' contacts from the step before, if it was exact. They tell which pairs bear weight.
    std::span<const ContactRecord> previous_contacts;

    Push push;  // ignored unless its body is a member
    double start_time = 0;
    bool record_impacts = true;            // they are counted either way
    std::int64_t work_budget = 0;          // a unit takes roughly 0.1 µs
    const AbandonFlag* abandon = nullptr;  // once it is raised, the budget counts as spent
    OutsideLaw* outside_law = nullptr;
    ExactParts parts;
};

// Where a member has been in the step.
struct MemberPath {
    Bounds centre;
    double detour = 0;  // the farthest that the centre was from where its first velocity would have taken it
    double turn = 0;    // rad, summed along the way; zero unless turning moves its surface
};

struct ExactResult {
    bool finished = false;  // false: the budget ran out, and only `work` means anything
    std::int64_t work = 0;
    std::vector<BodyState> states;  // of the members, at the end of the step
    std::vector<MemberPath> paths;
    std::uint64_t impact_count = 0;
    std::uint64_t rough_impact_count = 0;  // of those, the ones in rounds that did not converge
    std::vector<ImpactRecord> impacts;     // in time order
    std::vector<ContactRecord> contacts;   // those that push at the end of the step
    EnergyFlow energy;
    std::vector<JointState> joints;  // of the task's own joints, at the end of the step
    bool restless = false;           // a belt rubs on it or a pulley's wheel turns, so it must not sleep
};

// Holds only scratch memory: a result depends on its task alone. Use one a thread.
class ExactSolver {
public:
    ExactSolver();
    ExactSolver(ExactSolver&&) noexcept;
    ExactSolver& operator=(ExactSolver&&) noexcept;
    ~ExactSolver();

    // The result lasts until the next call.
    const ExactResult& step(const ExactTask& task);

private:
    class Stepper;
    std::unique_ptr<Stepper> stepper_;
};

}  // namespace carom
