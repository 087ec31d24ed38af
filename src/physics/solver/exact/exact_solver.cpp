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
            double horizon = lasting_.plan(island_);
            if (rigging.any) horizon = time_to_next_link(island_, std::min(horizon, rigging.time_to_event(island_)));
            const double seconds = time_to_next_contact(island_, horizon);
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
        return finish(task.members.size());
    }

private:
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
