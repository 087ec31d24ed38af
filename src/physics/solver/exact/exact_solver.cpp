#include "solver/exact/exact_solver.hpp"

#include "core/assert.hpp"
#include "solver/exact/impact_rounds.hpp"
#include "solver/exact/impact_time.hpp"
#include "solver/exact/island.hpp"
#include "solver/exact/lasting_contact.hpp"
#include "solver/exact/parting.hpp"
#include "solver/exact/rest.hpp"

namespace carom {
namespace {

constexpr int most_new_plans = 12;
constexpr double calming = 4;  // each instant with no impact or landing divides the allowed error by this

}  // namespace

class ExactSolver::Stepper {
public:
    const ExactResult& step(const ExactTask& task) {
        island_.begin(task);
        lasting_.begin_step();
        island_.find_points();
        Rigging& rigging = island_.rigging;
        if (rigging.any) rigging.take_events(island_);
        if (part_overlaps(island_)) {
            island_.find_points();
        } else if (stays_at_rest(island_, task)) {
            island_.result.contacts.assign(task.previous_contacts.begin(), task.previous_contacts.end());
            return finish(task.members.size());
        }
        if (ImpactRounds::any_impact(island_)) lasting_.weigh(island_);

        while (!island_.out_of_work()) {
            const bool any_closed = rounds_.resolve(island_);
            island_.allowed_error = any_closed ? island_.crash_error() : island_.allowed_error / calming;
            rigging.jolted = rigging.jolted || any_closed;
            const double seconds =
                rigging.any ? plan_with_rigging() : time_to_next_contact(island_, lasting_.plan(island_));
            CAROM_ASSERT(!(seconds < 0));
            lasting_.advance(island_, seconds);
            if (island_.ends_step(seconds)) break;
            island_.elapsed += seconds;
            island_.find_points();
            if (rigging.any) rigging.take_events(island_);
        }
        if (island_.out_of_work()) return finish(task.members.size());
        drop_residual_motion(island_, task);
        lasting_.record_contacts(island_);
        order_contacts_by_id(island_);
        if (!rigging.joints.empty()) lasting_.record_joints(island_);
        return finish(task.members.size());
    }

private:
    // A spring that is too stiff for its interval has the right force only over the whole of it. So if anything cuts
    // the interval short, it is planned again.
    double plan_with_rigging() {
        double longest = island_.rigging.time_to_event(island_);
        for (int again = 0;; ++again) {
            const double horizon = std::min(lasting_.plan(island_, longest), longest);
            const double seconds = time_to_next_contact(island_, time_to_next_link(island_, horizon));
            if (again == most_new_plans || lasting_.may_end_after(seconds)) return seconds;
            longest = again < most_new_plans / 2 ? seconds : seconds / 2;
        }
    }

    const ExactResult& finish(std::size_t members) {
        ExactResult& result = island_.result;
        result.finished = !island_.out_of_work();
        result.states.resize(members);
        result.paths.resize(members);
        island_.rigging.finish(island_);
        for (const IslandBody& body : std::span(island_.bodies).first(island_.member_count + island_.driven_count)) {
            if (body.id == no_body) continue;
            result.states[body.member] = body.state();
            result.paths[body.member] = body.path;
        }
        return result;
    }

    ExactIsland island_;
    ImpactRounds rounds_;
    LastingContact lasting_;
};

ExactSolver::ExactSolver() : stepper_(std::make_unique<Stepper>()) {}
ExactSolver::ExactSolver(ExactSolver&&) noexcept = default;
ExactSolver& ExactSolver::operator=(ExactSolver&&) noexcept = default;
ExactSolver::~ExactSolver() = default;

const ExactResult& ExactSolver::step(const ExactTask& task) { return stepper_->step(task); }

}  // namespace carom
