#include "solver/exact/exact_solver.hpp"

#include "solver/exact/group.hpp"
#include "solver/exact/impact_rounds.hpp"
#include "solver/exact/impact_time.hpp"
#include "solver/exact/lasting_contact.hpp"
#include "solver/exact/parting.hpp"

namespace carom {

class ExactSolver::Stepper {
public:
    const ExactResult& step(const ExactTask& task) {
        group_.begin(task);
        lasting_.begin_step();
        group_.find_points();
        if (part_overlaps(group_)) group_.find_points();
        if (ImpactRounds::any_impact(group_)) lasting_.weigh(group_);

        while (!group_.out_of_work()) {
            rounds_.resolve(group_);
            const double seconds = time_to_next_contact(group_, lasting_.plan(group_));
            lasting_.advance(group_, seconds);
            if (seconds >= group_.remaining() - 1e-12 * group_.settings->time_step) break;
            group_.elapsed += seconds;
            group_.find_points();
        }
        return finish();
    }

private:
    const ExactResult& finish() {
        ExactResult& result = group_.result;
        result.finished = !group_.out_of_work();
        result.states.clear();
        if (!result.finished) return result;
        for (int i = 0; i < group_.member_count; ++i) result.states.push_back(group_.bodies[i].state());
        lasting_.record_contacts(group_);
        return result;
    }

    Group group_;
    ImpactRounds rounds_;
    LastingContact lasting_;
};

ExactSolver::ExactSolver() : stepper_(std::make_unique<Stepper>()) {}
ExactSolver::ExactSolver(ExactSolver&&) noexcept = default;
ExactSolver& ExactSolver::operator=(ExactSolver&&) noexcept = default;
ExactSolver::~ExactSolver() = default;

const ExactResult& ExactSolver::step(const ExactTask& task) { return stepper_->step(task); }

}  // namespace carom
