#include "solver/bulk/stacks/stack_stepper.hpp"

#include "core/tolerances.hpp"
#include "core/union_find.hpp"
#include "dynamics/free_flight.hpp"
#include "solver/common/workable_inertia.hpp"

#include <numbers>
#include <numeric>
#include <utility>

namespace carom {
namespace {

// A stack takes this many sub-steps, or fewer if they would come to more work than it may have, in layers of a plain
// stack. The deeper it is, the worse its springs would do, and so the more it may have.
constexpr double most_stack_sub_steps = 4;
constexpr double least_stack_work = 100;
constexpr double work_per_layer = 12;
constexpr double most_stack_work = 1000;

// More work than this is a stall. It is worth that only to keep a neat stack whole, which takes one sub-step and no
// more than the second figure for each layer. One that costs more is tumbling, and has no order left to keep.
constexpr double stalling_work = 450;
constexpr double work_per_neat_layer = 2.5;

// Contacts that were left out may be taken in this often in a sub-step, and may multiply the work by this.
constexpr int most_intakes = 3;
constexpr double growth_of_work = 3;

// Speeds are found to within this many of the thinnest body's inner radii in a sub-step, or in the time that it takes
// to fall by about one.
constexpr double speed_tolerance = 3e-3;

// A contact that slips by less than this many times the tolerance holds.
constexpr double holding_tolerances = 10;

// A column of n loose bodies that lands shares the blow among ever more and smaller impacts. Its rebound falls as
// (n − 1)(1 − e) grows, and is gone by about π (S. Luding et al., "Studies of Columns of Beads under External
// Vibrations", 1994).
double rebound_of(int count, double e) {
    return e * std::clamp(1 - (count - 1) * (1 - e) / std::numbers::pi, 0.0, 1.0);
}

}  // namespace

// Sets up the problem for the bodies as they are, with `gain` added to their velocities.
// set_point(pair, index, gap, normal, point) gives each point its limit,
// and returns whether it takes part. The slip that it is given is the present velocity there.
template <class Visit>
void StackStepper::pose(const Vec3& gain, const Visit& set_point) {
    const double turns = task_->settings->rotation ? 1 : 0;
    problem_.bodies.clear();
    problem_.links.clear();
    problem_.points.clear();
    linked_pairs_.clear();
    drive_velocities_.clear();
    for (std::size_t i = 0; i < ids_.size(); ++i) {
        const BodyState& state = bodies_[i].state;
        problem_.bodies.push_back({task_->traits[ids_[i]].mass,
                                   world_tensor(inertias_[i].frame(state.orientation), inertias_[i].moments),
                                   {state.velocity + gain, state.angular_velocity},
                                   {}});
    }
    for (std::uint32_t index = 0; index < pairs_.size(); ++index) {
        Pair& pair = pairs_[index];
        const Vec3& centre = bodies_[pair.a].state.position;
        const auto first = static_cast<std::uint32_t>(problem_.points.size());
        const double mu = pair.holds ? pair.law.mu_static : pair.law.mu;
        StackProblem::Link link{.a = pair.a,
                                .b = is_fixed(pair.b) ? StackProblem::fixed : pair.b,
                                .offset = (bodies_[pair.b].state.position - centre) * turns,
                                .normal = normal_of(pair),
                                .mu = pair.law.f >= 1 ? 0 : std::min(mu, greatest_mu),
                                .points = {first, first}};
        const Motion motion = relative_motion(link, [&](int body) { return problem_.bodies[body].free; });
        for (std::uint32_t i = 0; i < pair.count; ++i) {
            const Touch touch = touch_of(pair, link.normal, i);
            const Vec3 arm = (touch.point - centre) * turns;
            const Vec3 drive = drive_velocity(pair, touch.point, link.normal);
            StackProblem::Point point{arm, 0, velocity_at(motion, arm) - drive};
            if (!set_point(pair, i, touch.gap, link.normal, point)) continue;

            // To the solver, a drive stands still.
            point.limit += glm::dot(drive, link.normal);
            point.slip = across(point.slip + drive, link.normal);
            drive_velocities_.push_back(drive);
            problem_.points.push_back(point);
            ++link.points.end;
        }
        if (link.points.end == first) continue;
        problem_.links.push_back(link);
        linked_pairs_.push_back(index);
    }
}

// By what the solver changed in their velocities, kept up for a sub-step. The spin turns with the body, which keeps its
// energy.
void StackStepper::shift_bodies() {
    for (std::size_t i = 0; i < ids_.size(); ++i) {
        const StackProblem::Body& solved = problem_.bodies[i];
        BodyState& state = bodies_[i].state;
        const Quat turn = turn_by((solved.motion.angular - solved.free.angular) * seconds_);
        state.position += (solved.motion.linear - solved.free.linear) * seconds_;
        state.orientation = glm::normalize(turn * state.orientation);
        state.angular_velocity = turn * state.angular_velocity;
    }
    turn_surfaces();
}

// What the hand adds to a body's motion in a sub-step.
Motion StackStepper::hand_gain(int body) const {
    if (body != held_) return {};
    const Push& push = task_->push;
    const Vec3 spin = inverse_tensor(inertias_[body], before_[body].state.orientation) * push.torque * seconds_;
    return {push.force * (seconds_ / task_->traits[push.body].mass), task_->settings->rotation ? spin : Vec3(0)};
}

// Half comes before the bodies move and half after, as with gravity, which the hand may be holding against.
void StackStepper::push_by_hand() {
    if (held_ == nobody) return;
    const Motion gain = hand_gain(held_);
    bodies_[held_].state.velocity += gain.linear / 2.0;
    bodies_[held_].state.angular_velocity += gain.angular / 2.0;
}

// The unknowns are the mean velocities over the sub-step.
bool StackStepper::move() {
    const Vec3& gravity = task_->settings->gravity;
    for (int intake = 0;; ++intake) {
        push_by_hand();
        pose(gravity * (seconds_ / 2),
             [&](Pair& pair, std::uint32_t, double gap, const Vec3&, StackProblem::Point& point) {
                 point.limit = std::max(gap / seconds_, -parting_speed);
                 point.slip *= pair.law.f > 0 ? portable::pow(pair.law.f, seconds_ / 2) : 0;
                 return true;
             });
        if (solver_.work_of_round(problem_) > most_work_ || !solver_.solve(problem_, tolerance_, plan_.is_calm))
            return false;
        for (std::size_t link = 0; link < problem_.links.size(); ++link) {
            const StackProblem::Link& solved = problem_.links[link];
            const double least = problem_.bodies[solved.a].mass * tolerance_;
            Pair& pair = pairs_[link];
            pair.closed = 0;
            for (std::uint32_t i = 0; i < pair.count; ++i) {
                if (glm::dot(problem_.points[solved.points.first + i].impulse, solved.normal) > least)
                    pair.closed |= 1U << i;
            }
        }
        for (std::size_t i = 0; i < ids_.size(); ++i) fly(bodies_[i].state, inertias_[i], gravity, seconds_);
        for (Body& body : std::span(bodies_).subspan(ids_.size())) fly(body.state, Vec3(1), Vec3(0), seconds_);
        shift_bodies();
        push_by_hand();
        if (intake == most_intakes || !take_in_crossed()) return true;
        bodies_ = before_;
    }
}

// Moving takes each turn as a straight line. What that leaves is made good by the next sub-step, or else here.
bool StackStepper::part_overlaps() {
    bool is_deep = false;
    pose(Vec3(0), [&](Pair& pair, std::uint32_t, double gap, const Vec3&, StackProblem::Point& point) {
        point.limit = std::max(gap / seconds_, -parting_speed);
        is_deep = is_deep || gap < -closed_gap * pair.contact.manifold->head.size;
        return true;
    });
    if (!is_deep) return true;
    for (StackProblem::Body& body : problem_.bodies) body.free = {};
    for (const StackProblem::Link& link : problem_.links) {
        for (std::uint32_t i = link.points.first; i < link.points.end; ++i) {
            problem_.points[i].limit -= glm::dot(drive_velocities_[i], link.normal);
            problem_.points[i].slip = Vec3(0);
        }
    }
    if (!solver_.solve(problem_, tolerance_, plan_.is_calm)) return false;
    shift_bodies();
    return true;
}

// Marks the points that touch. Of the bodies that are joined through them, it counts those that were moving, as those
// at rest are only supports.
void StackStepper::find_closed() {
    roots_.resize(ids_.size());
    std::iota(roots_.begin(), roots_.end(), 0);
    for (Pair& pair : pairs_) {
        const Vec3 normal = normal_of(pair);
        for (std::uint32_t i = 0; i < pair.count; ++i) {
            if (touch_of(pair, normal, i).gap < closed_gap * pair.contact.manifold->head.size) pair.closed |= 1U << i;
        }
        if (pair.closed != 0 && !is_fixed(pair.b)) join_roots(roots_.data(), pair.a, pair.b);
    }
    loose_counts_.assign(ids_.size(), 0);
    for (std::uint32_t i = 0; i < ids_.size(); ++i) {
        roots_[i] = find_root(roots_.data(), i);
        if (length_squared(before_[i].state.velocity) > square(struck_speed_)) ++loose_counts_[roots_[i]];
    }
}

// Gives the closed points their impulses. Unless `is_lively`, every contact is dead and rough.
bool StackStepper::strike(bool is_lively) {
    pose(Vec3(0), [&](Pair& pair, std::uint32_t index, double gap, const Vec3& normal, StackProblem::Point& point) {
        if (pair.closed == 0) return false;

        // A face that has met at one corner slaps down at once, and must not be left with the spin of that moment.
        if ((pair.closed >> index & 1) == 0) {
            point = {point.arm, gap / seconds_, Vec3(0)};
            return true;
        }

        // What gravity and the hand added in this sub-step must not come back, as the body has not gone all that way.
        const Vec3 arm_on_b = point.arm + bodies_[pair.a].state.position - bodies_[pair.b].state.position;
        const Vec3 gained = (is_fixed(pair.b) ? task_->settings->gravity * seconds_ : Vec3(0)) +
                            velocity_at(hand_gain(pair.a), point.arm) - velocity_at(hand_gain(pair.b), arm_on_b);
        const double closing = glm::dot(point.slip - gained, normal);
        double kept = pair.law.f > 0 ? portable::pow(pair.law.f, seconds_) : 0;
        if (closing > struck_speed_) {
            pair.e_used = rebound_of(loose_counts_[roots_[pair.a]], pair.law.e);
            if (is_lively) point.limit = -*pair.e_used * closing;
            kept = impact_f(task_->settings->law, pair.law.f);
        }
        point.slip *= is_lively ? kept : 0;
        return true;
    });
    if (!solver_.solve(problem_, tolerance_, plan_.is_calm)) return false;
    take_velocities();
    return true;
}

void StackStepper::take_velocities() {
    for (std::size_t i = 0; i < ids_.size(); ++i) {
        bodies_[i].state.velocity = problem_.bodies[i].motion.linear;
        bodies_[i].state.angular_velocity = problem_.bodies[i].motion.angular;
    }
}

// Rebounds at several points may ask for more energy than there was, or for what a jam cannot give. Any mix of a lively
// and a dead answer keeps the bodies apart, so the liveliest is taken that loses what one impact with that e would.
bool StackStepper::rebound() {
    for (Pair& pair : pairs_) pair.e_used.reset();
    moved_ = bodies_;
    const bool is_solved = strike(true);
    const double lively_loss = energy_lost();
    const auto rebounds = [](const Pair& pair) { return pair.e_used > 0 || (pair.e_used && pair.law.f != 0); };
    if ((is_solved && lively_loss >= 0) || std::ranges::none_of(pairs_, rebounds)) return is_solved;

    std::swap(lively_, problem_);
    bodies_ = moved_;
    if (!strike(false)) return false;
    const double share = is_solved ? share_of_rebound(lively_loss) : 0;
    for (Pair& pair : pairs_) {
        if (pair.e_used) *pair.e_used *= share;
    }
    if (share == 0) return true;
    for (std::size_t i = 0; i < ids_.size(); ++i) {
        Motion& motion = problem_.bodies[i].motion;
        const Motion& lively = lively_.bodies[i].motion;
        motion = {glm::mix(motion.linear, lively.linear, share), glm::mix(motion.angular, lively.angular, share)};
    }
    for (std::size_t i = 0; i < problem_.points.size(); ++i)
        problem_.points[i].impulse = glm::mix(problem_.points[i].impulse, lively_.points[i].impulse, share);
    take_velocities();
    return true;
}

// The loss is a parabola in the share, bent by the energy of the difference between the two answers.
double StackStepper::share_of_rebound(double lively_loss) const {
    double e = 0;
    for (const Pair& pair : pairs_) e = std::max(e, pair.e_used.value_or(0));
    const double dead_loss = energy_lost();
    const double spare = square(e) * dead_loss;
    if (!(spare > 0)) return 0;
    double bend = 0;
    for (std::size_t i = 0; i < ids_.size(); ++i) {
        const StackProblem::Body& dead = problem_.bodies[i];
        const Vec3 spin = lively_.bodies[i].motion.angular - dead.motion.angular;
        bend += dead.mass * length_squared(lively_.bodies[i].motion.linear - dead.motion.linear) / 2 +
                glm::dot(spin, dead.inertia * spin) / 2;
    }
    const double slope = dead_loss - lively_loss - bend;
    return 2 * spare / (slope + std::sqrt(square(slope) + 4 * bend * spare));
}

bool StackStepper::sub_step(int index, int count) {
    for (Pair& pair : pairs_) pair.holds = true;
    pose(Vec3(0), [&](Pair& pair, std::uint32_t, double, const Vec3& normal, const StackProblem::Point& point) {
        if (length_squared(across(point.slip, normal)) > square(holding_tolerances * tolerance_)) pair.holds = false;
        return false;
    });
    before_ = bodies_;
    if (!move() || (index + 1 == count && !part_overlaps())) return false;
    find_closed();
    if (!rebound()) return false;
    book();
    record((index + 0.5) * seconds_);
    return true;
}

void StackStepper::begin(std::span<const StackContact> contacts) {
    up_ = -task_->settings->gravity;
    double thinnest = infinity;
    held_ = nobody;
    inertias_.clear();
    bodies_.clear();
    for (const BodyId id : ids_) {
        if (id == task_->push.body) held_ = places_[id];
        thinnest = std::min<double>(thinnest, task_->traits[id].inner_radius);
        inertias_.push_back(workable_inertia(task_->models[id], least_bulk_inertia_share));
        bodies_.push_back({id, task_->states[id]});
        if (!task_->settings->rotation) bodies_.back().state.angular_velocity = Vec3(0);
    }
    const double time_to_fall = std::sqrt(thinnest / glm::length(up_));
    tolerance_ = speed_tolerance * thinnest / std::max(time_to_fall, task_->settings->time_step / most_stack_sub_steps);
    choose_pairs(contacts);
    result_.states.clear();
    result_.log.clear();
    result_.work = {};
    result_.bearing.keys.clear();
    result_.bearing.contacts.clear();
}

bool StackStepper::step(const BulkTask& task, std::span<const BodyId> ids, std::span<const int> places,
                        std::span<const StackContact> contacts, const StackPlan& plan) {
    task_ = &task;
    plan_ = plan;
    ids_ = ids;
    places_ = places;
    begin(contacts);
    pose(Vec3(0), [](const auto&...) { return true; });
    const double work = std::min(least_stack_work + work_per_layer * plan.layers,
                                 std::clamp(work_per_neat_layer * plan.layers, stalling_work, most_stack_work));
    const double work_of_one = solver_.work_of_round(problem_);
    if (work_of_one > work) return false;
    const auto count = static_cast<int>(
        std::clamp(std::min(work, stalling_work) / work_of_one, 1.0, plan.is_calm ? 1 : most_stack_sub_steps));
    most_work_ = growth_of_work * work / count;
    seconds_ = task.settings->time_step / count;
    struck_speed_ = std::max(task.settings->rest_speed, glm::length(task.settings->gravity) * seconds_);
    for (int index = 0; index < count; ++index) {
        if (is_raised(task.abandon) || !sub_step(index, count)) return false;
    }

    for (std::size_t i = 0; i < ids_.size(); ++i) {
        result_.states.push_back(bodies_[i].state);
        if (!task.settings->rotation) result_.states.back().angular_velocity = task.states[ids[i]].angular_velocity;
    }
    keep_forces();
    return true;
}

}  // namespace carom
