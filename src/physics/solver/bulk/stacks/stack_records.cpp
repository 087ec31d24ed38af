// What a stack's rigid contacts did: the losses, the impacts and the forces.
#include "solver/bulk/bulk_records.hpp"
#include "solver/bulk/stacks/stack_stepper.hpp"

namespace carom {
namespace {

// Friction above this share of its limit is recorded as sliding.
constexpr double sliding_share = 0.99;

struct PatchSum {
    Vec3 impulse;
    Vec3 arm;  // of the centre of pressure
    bool slid;
};

PatchSum sum_over(std::span<const StackProblem::Point> points, const StackProblem::Link& link) {
    Vec3 impulse(0);
    Vec3 moment(0);
    for (const StackProblem::Point& point : points) {
        impulse += point.impulse;
        moment += point.arm * glm::dot(point.impulse, link.normal);
    }
    const double push = glm::dot(impulse, link.normal);
    return {impulse, push > 0 ? moment / push : Vec3(0),
            glm::length(across(impulse, link.normal)) > sliding_share * link.mu * push};
}

}  // namespace

// That of the impulses that they give, at their own velocity.
double StackStepper::drive_work() const {
    double sum = 0;
    for (std::size_t i = 0; i < problem_.points.size(); ++i)
        sum -= glm::dot(problem_.points[i].impulse, drive_velocities_[i]);
    return sum;
}

double StackStepper::hand_work() const {
    if (held_ == nobody) return 0;
    const BodyState& before = before_[held_].state;
    const BodyState& after = bodies_[held_].state;
    const Quat turn = after.orientation * glm::conjugate(before.orientation);
    return glm::dot(task_->push.force, after.position - before.position) +
           2 * glm::dot(task_->push.torque, Vec3(turn.x, turn.y, turn.z));
}

double StackStepper::energy_lost() const {
    double sum = drive_work() + hand_work();
    for (std::size_t i = 0; i < ids_.size(); ++i) {
        const double mass = task_->traits[ids_[i]].mass;
        const BodyState& before = before_[i].state;
        const BodyState& after = bodies_[i].state;
        sum += kinetic_energy(mass, inertias_[i], before) - kinetic_energy(mass, inertias_[i], after) +
               potential_energy(mass, task_->settings->gravity, before.position - after.position);
    }
    return sum;
}

// Friction's part of the loss is known for each point, and the rest is that of the normal impulses.
void StackStepper::book() {
    Losses losses;
    for (const StackProblem::Link& link : problem_.links) {
        const Motion before = relative_motion(link, [&](int body) { return problem_.bodies[body].free; });
        const Motion after = relative_motion(link, [&](int body) { return problem_.bodies[body].motion; });
        for (std::uint32_t i = link.points.first; i < link.points.end; ++i) {
            const StackProblem::Point& point = problem_.points[i];
            losses.add(point.impulse, link.normal, velocity_at(before, point.arm) - drive_velocities_[i],
                       velocity_at(after, point.arm) - drive_velocities_[i]);
        }
    }
    result_.log.losses.friction += losses.friction;
    result_.log.losses.restitution += energy_lost() - losses.friction;
    result_.work.added_by_forces += drive_work();
    result_.work.added_by_user += hand_work();
}

// The pairs that were struck share one round, in which the others are supports.
void StackStepper::record(double seconds) {
    const auto body_at = [&](int index, BodyId id) {
        if (is_fixed(index)) return unmoved_body(*task_, id);
        BodyState before = bodies_[index].state;
        before.velocity = problem_.bodies[index].free.linear;
        before.angular_velocity = problem_.bodies[index].free.angular;
        return moved_body(*task_, id, before, bodies_[index].state);
    };
    const auto struck = std::ranges::count_if(pairs_, [](const Pair& pair) { return pair.e_used.has_value(); });
    result_.log.impact_count += struck;
    if (struck == 0 || task_->most_impact_records == 0) return;

    const auto round = std::make_shared<ImpactRound>();
    for (int index = 0; index < std::ssize(ids_); ++index) round->bodies.push_back(body_at(index, ids_[index]));
    for (std::size_t index = 0; index < problem_.links.size(); ++index) {
        const StackProblem::Link& link = problem_.links[index];
        const Pair& pair = pairs_[linked_pairs_[index]];
        const auto& [a, b, manifold] = pair.contact;
        if (std::ranges::find(round->bodies, b, &ImpactBody::id) == round->bodies.end())
            round->bodies.push_back(body_at(pair.b, b));
        const auto [impulse, arm, slid] = sum_over(problem_.points_of(link), link);
        const Vec3 centre = bodies_[pair.a].state.position + arm;
        const FrictionState with_friction = slid ? FrictionState::slide : FrictionState::grip;
        const FrictionState state = pair.law.frictionless() ? FrictionState::frictionless : with_friction;
        round->points.push_back(
            {a, b, centre, link.normal, impulse, pair.law, pair.e_used.value_or(0), state, !pair.e_used.has_value()});
        if (!pair.e_used) continue;
        ImpactRecord& impact = result_.log.impacts.emplace_back(
            describe_impulse(*task_, body_at(pair.a, a), body_at(pair.b, b), seconds, centre, link.normal, impulse));
        impact.law = pair.law;
        impact.solution.e_used = *pair.e_used;
        impact.solution.state = state;
        impact.round = round;
    }
}

// A patch of more points than the cache keeps is given as neighbours taken together.
SolvedContact StackStepper::solved_contact(const StackProblem::Link& link, const Pair& pair) const {
    const std::span<const StackProblem::Point> points = problem_.points_of(link);
    const auto load_of = [&](const PatchSum& sum) {
        return static_cast<float>(glm::dot(sum.impulse, link.normal) / seconds_);
    };
    SolvedContact contact{};
    for (std::size_t i = 0; i < most_points; ++i) {
        const std::size_t first = i * points.size() / most_points;
        const PatchSum some = sum_over(points.subspan(first, (i + 1) * points.size() / most_points - first), link);
        PointRow<float>& two = contact.points[i / 2];
        (i % 2 == 0 ? two.first_arm : two.second_arm) = to_floats(some.arm);
        (i % 2 == 0 ? two.first_value : two.second_value) = load_of(some);
    }
    const PatchSum all = sum_over(points, link);
    const Motion motion = relative_motion(link, [&](int body) { return problem_.bodies[body].motion; });
    const Float3 friction = to_floats(across(all.impulse, link.normal) / seconds_);
    const float grips = all.slid || pair.law.f > 0 ? 0 : 1;
    contact.head = {to_floats(link.normal), grips, friction, 0};
    contact.friction = {friction, 0, {}, load_of(all)};
    contact.shown = {to_floats(across(velocity_at(motion, all.arm), link.normal)),
                     link.mu < greatest_mu ? static_cast<float>(link.mu) : unlimited_in_bulk,
                     {},
                     grips};
    return contact;
}

// A blow's impulses are no forces, and must not be a warm start. The contacts then keep those that they had.
void StackStepper::keep_forces() {
    const bool are_lasting =
        plan_.stays_rigid && std::ranges::none_of(pairs_, [](const Pair& pair) { return pair.e_used.has_value(); });
    for (std::size_t index = 0; index < problem_.links.size(); ++index) {
        const Pair& pair = pairs_[linked_pairs_[index]];
        const auto& [a, b, manifold] = pair.contact;
        const SolvedContact contact =
            are_lasting ? solved_contact(problem_.links[index], pair) : *task_->cache->find(a, b);
        if (contact.friction.load > 0) result_.bearing.add({a, b, 0, task_->cache->sub_steps_of(a)}, contact);
    }
}

}  // namespace carom
