#include "solver/bulk/stacks/interior_point.hpp"

#include <algorithm>
#include <numeric>

namespace carom {
namespace {

constexpr int most_newton_rounds = 40;

// A step goes this share of the way to where some λ or s would be zero.
constexpr double boundary_share = 0.99;

// A contact gives by this share of what a free body would, which keeps the lightest mass clear of rounding.
constexpr double contact_give = 1e-10;

// As shares of the tolerance: the change of speed at which the rounds end, the same where nothing may creep, and the
// error that counts as failure.
constexpr double settled_change = 10;
constexpr double holding_change = 0.01;
constexpr double failing_error = 100;

// As a multiple of the last product that is aimed at.
constexpr double settled_product = 4;

// Work is counted in the products of blocks that factoring takes. A layer of a plain stack has three, and four points.
constexpr double products_per_point = 2;
constexpr double products_per_layer = 3 + 4 * products_per_point;

// r × matrix, a column at a time.
Mat3 cross_columns(const Vec3& r, const Mat3& matrix) {
    return {glm::cross(r, matrix[0]), glm::cross(r, matrix[1]), glm::cross(r, matrix[2])};
}

}  // namespace

void InteriorPointSolver::find_firsts(const StackProblem& problem) {
    firsts_.resize(problem.bodies.size());
    std::iota(firsts_.begin(), firsts_.end(), 0);
    for (const StackProblem::Link& link : problem.links) {
        if (link.b == StackProblem::fixed) continue;
        int& first = firsts_[std::max(link.a, link.b)];
        first = std::min({first, link.a, link.b});
    }
}

double InteriorPointSolver::work_of_round(const StackProblem& problem) {
    find_firsts(problem);
    double products = 0;
    for (int body = 0; body < std::ssize(firsts_); ++body) {
        for (int other = firsts_[body]; other <= body; ++other)
            products += other + 1 - std::max(firsts_[body], firsts_[other]);
    }
    return (products + products_per_point * static_cast<double>(problem.points.size())) / products_per_layer;
}

double InteriorPointSolver::worst_excess() const {
    double worst = 0;
    for (const StackProblem::Link& link : problem_->links) {
        const Motion motion = relative_motion(link, [&](int body) { return problem_->bodies[body].motion; });
        for (const StackProblem::Point& point : problem_->points_of(link)) {
            const double excess = glm::dot(velocity_at(motion, point.arm), link.normal) - point.limit;
            if (!std::isfinite(excess)) return infinity;
            worst = std::max(worst, excess);
        }
    }
    return worst;
}

// The method does best if it starts with more than it needs: here, enough at each point to stop the whole stack.
void InteriorPointSolver::begin(double speed) {
    double mass = 0;
    for (const StackProblem::Body& body : problem_->bodies) mass += body.mass;
    states_.resize(problem_->points.size());
    for (std::size_t i = 0; i < states_.size(); ++i) {
        const double room = speed + std::max(problem_->points[i].limit, 0.0);
        states_[i].push = mass * square(speed) / room;
        states_[i].room = room;
        states_[i].grip = Vec3(0);
    }
    find_firsts(*problem_);
    matrix_.shape(firsts_);
}

// The three parts give the link's impulse and its moment about a's centre, for each unit of relative_motion().
void InteriorPointSolver::add_link(const StackProblem::Link& link, const Mat3& linear, const Mat3& mixed,
                                   const Mat3& angular) {
    const auto add_block = [&](int row, int column, const Mat3& top_left, const Mat3& top_right,
                               const Mat3& bottom_left, const Mat3& bottom_right) {
        matrix_.add(6 * row, 6 * column, top_left);
        if (row != column) matrix_.add(6 * row, 6 * column + 3, top_right);
        matrix_.add(6 * row + 3, 6 * column, bottom_left);
        matrix_.add(6 * row + 3, 6 * column + 3, bottom_right);
    };
    add_block(link.a, link.a, linear, mixed, mixed, angular);
    if (link.b == StackProblem::fixed) return;

    // The moment about b's centre, for each unit of a's velocity and of its spin.
    const Mat3 by_velocity = mixed - cross_columns(link.offset, linear);
    const Mat3 by_spin = angular - cross_columns(link.offset, glm::transpose(mixed));
    add_block(link.b, link.b, linear, by_velocity, by_velocity,
              glm::transpose(by_spin) - cross_columns(link.offset, glm::transpose(by_velocity)));
    if (link.b > link.a) return add_block(link.b, link.a, -linear, -glm::transpose(mixed), -by_velocity, -by_spin);
    add_block(link.a, link.b, -linear, -glm::transpose(by_velocity), -mixed, -glm::transpose(by_spin));
}

void InteriorPointSolver::fill_matrix() {
    matrix_.clear();
    for (int body = 0; body < std::ssize(problem_->bodies); ++body) {
        matrix_.add(6 * body, 6 * body, Mat3(problem_->bodies[body].mass));
        matrix_.add(6 * body + 3, 6 * body + 3, problem_->bodies[body].inertia);
    }
    for (const StackProblem::Link& link : problem_->links) {
        const Motion motion = relative_motion(link, [&](int body) { return problem_->bodies[body].motion; });
        const Mat3 along = glm::outerProduct(link.normal, link.normal);
        const Mat3 aside = Mat3(1) - along;
        Mat3 linear(0);
        Mat3 mixed(0);
        Mat3 angular(0);
        for (std::uint32_t i = link.points.first; i < link.points.end; ++i) {
            const StackProblem::Point& point = problem_->points[i];
            PointState& state = states_[i];
            const Vec3 velocity = velocity_at(motion, point.arm);
            const double closing = glm::dot(velocity, link.normal);
            state.excess = closing + state.room - give_ * state.push - point.limit;
            state.per_room = 1 / (state.room + give_ * state.push);
            state.slip = velocity - closing * link.normal - point.slip;
            const double smoothing = state.room + give_ * state.push;
            state.per_slip = 1 / std::sqrt(length_squared(state.slip) + square(smoothing));

            const Mat3 bend = glm::outerProduct(state.grip, state.slip * (state.per_slip / 2));
            const Mat3 slope = along * (state.push * state.per_room) +
                               (aside - bend - glm::transpose(bend)) * (link.mu * state.push * state.per_slip);
            const Mat3 moment = cross_columns(point.arm, slope);
            linear += slope;
            mixed += moment;
            angular += cross_columns(point.arm, glm::transpose(moment));
        }
        add_link(link, linear, mixed, angular);
    }
}

// Newton's step for the changes wanted. Returns the share of it at which some λ or s would be zero.
double InteriorPointSolver::find_step() {
    step_.clear();
    for (const StackProblem::Body& body : problem_->bodies) {
        step_.push_back({body.mass * (body.free.linear - body.motion.linear),
                         body.inertia * (body.free.angular - body.motion.angular)});
    }
    for (const StackProblem::Link& link : problem_->links) {
        Motion sum;
        for (std::uint32_t i = link.points.first; i < link.points.end; ++i) {
            PointState& state = states_[i];
            state.more_push = (state.wanted_change + state.push * state.excess) * state.per_room;
            const Vec3 impulse =
                link.normal * (state.push + state.more_push) + state.slip * (link.mu * state.push * state.per_slip);
            add_to(sum, {impulse, glm::cross(problem_->points[i].arm, impulse)});
        }
        add_to(step_[link.a], {-sum.linear, -sum.angular});
        if (link.b != StackProblem::fixed)
            add_to(step_[link.b], {sum.linear, sum.angular - glm::cross(link.offset, sum.linear)});
    }
    matrix_.solve(step_);

    double steepest = 0;
    for (const StackProblem::Link& link : problem_->links) {
        const Motion motion = relative_motion(link, [&](int body) { return step_[body]; });
        for (std::uint32_t i = link.points.first; i < link.points.end; ++i) {
            PointState& state = states_[i];
            state.more_velocity = velocity_at(motion, problem_->points[i].arm);
            const double closing = glm::dot(state.more_velocity, link.normal);
            state.more_push += state.push * state.per_room * closing;
            state.more_room = give_ * state.more_push - state.excess - closing;
            steepest = std::max({steepest, -state.more_push / state.push, -state.more_room / state.room});
        }
    }
    return steepest > 0 ? 1 / steepest : infinity;
}

// Returns the greatest change of speed that the whole step asks for at any point.
double InteriorPointSolver::take_step(double share) {
    for (std::size_t body = 0; body < step_.size(); ++body)
        add_to(problem_->bodies[body].motion, {step_[body].linear * share, step_[body].angular * share});
    double greatest = 0;
    for (const StackProblem::Link& link : problem_->links) {
        for (std::uint32_t i = link.points.first; i < link.points.end; ++i) {
            PointState& state = states_[i];
            const Vec3 more_slip = across(state.more_velocity, link.normal);
            const Vec3 grip =
                (state.slip + more_slip - state.grip * (glm::dot(state.slip, more_slip) * state.per_slip)) *
                state.per_slip;
            state.grip += (grip - state.grip) * share;
            if (length_squared(state.grip) > 1) state.grip = glm::normalize(state.grip);
            problem_->points[i].impulse = state.grip * (link.mu * state.push);
            state.push += state.more_push * share;
            state.room += state.more_room * share;
            problem_->points[i].impulse += link.normal * state.push;
            greatest = std::max(greatest, length_squared(state.more_velocity));
        }
    }
    return std::sqrt(greatest);
}

bool InteriorPointSolver::solve(StackProblem& problem, double tolerance, bool must_hold) {
    problem_ = &problem;
    for (StackProblem::Body& body : problem.bodies) body.motion = body.free;
    for (StackProblem::Point& point : problem.points) point.impulse = Vec3(0);
    const double speed = worst_excess();
    if (speed <= tolerance) return true;

    const double lightest = std::ranges::min(problem.bodies, {}, &StackProblem::Body::mass).mass;
    const double last_product = lightest * square(tolerance);
    give_ = contact_give / lightest;
    begin(speed);
    const auto mean_product = [&](double share) {
        double sum = 0;
        for (const PointState& state : states_)
            sum += (state.push + state.more_push * share) * (state.room + state.more_room * share);
        return sum / static_cast<double>(states_.size());
    };
    for (int round = 0; round < most_newton_rounds; ++round) {
        fill_matrix();
        matrix_.factor();

        // A first step aims at zero. How far it gets shows what to aim at, and what the linear model leaves out.
        for (PointState& state : states_) state.wanted_change = -state.push * state.room;
        const double reach = std::min(find_step(), 1.0);
        const double now = mean_product(0);
        const double ratio = mean_product(reach) / now;
        const double aim = std::max(now * ratio * square(ratio), last_product);
        for (PointState& state : states_)
            state.wanted_change += aim - state.more_push * state.more_room * square(reach);

        const double share = std::min(boundary_share * find_step(), 1.0);
        const double change = take_step(share);

        // Friction is as sharp as the products were when the round began, and what slip it leaves adds up over layers.
        if (now < settled_product * last_product &&
            !(change > (must_hold ? holding_change : settled_change) * tolerance))
            break;
    }
    return worst_excess() < failing_error * tolerance;
}

}  // namespace carom
