// One proximal step of the cluster solver, by Newton's method. cluster_solver.hpp gives the equations.
#include "solver/exact/cluster_solver.hpp"
#include "solver/exact/row_law.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr int most_newton_steps = 10;

// Newton's method is taken to be circling if, after so many steps, the imbalance is still this many times the error.
constexpr int patient_newton_steps = 4;
constexpr double circling_imbalance = 100;

// A proximal step is solved once its imbalance is this share of the error that it began with. Later steps mend the
// rest. The first decides how redundant rows share the load, so it is worth solving well.
constexpr double first_step_accuracy = 1e-4;
constexpr double later_step_accuracy = 0.03;
constexpr double least_accuracy = 0.1;   // of a step that has run out of Newton steps
constexpr double imbalance_floor = 0.3;  // of the tolerance; a smaller imbalance cannot matter

constexpr int cached_bodies = 24;  // the matrix of more outgrows the nearest cache, and its products cost more

BlockMatrix::Line as_line(const Vec3& linear, const Vec3& angular) {
    return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}

}  // namespace

// Returns whether the rows' trial impulses are good enough to accept.
bool ClusterSolver::proximal_step(double stiffness, double error, bool from_nothing) {
    shift_.assign(cluster_->bodies.size(), {});
    const double aim = from_nothing ? first_step_accuracy : later_step_accuracy;
    double wrong = infinity;
    for (int step = 0; step < most_newton_steps && work_ <= budget_; ++step) {
        if (step > 1 && error <= good_enough()) break;
        if (step >= patient_newton_steps && wrong > circling_imbalance * error) break;
        // With no impulse to go by, every point is first taken to grip: where the law allows that or a slide, it grips.
        if (!newton_step({stiffness, tolerance_, step == 0, step == 0 && from_nothing})) break;
        wrong = imbalance(stiffness);
        if (wrong <= std::max(aim * error, imbalance_floor * good_enough())) return true;
    }
    return wrong <= least_accuracy * error;
}

void ClusterSolver::accept_trial() {
    std::vector<ConstraintRow>& rows = cluster_->rows;
    for (const int i : other_rows_) rows[i].impulse = states_[i].trial;
    for (const ContactQuad& quad : std::span(quads_).first(quad_count_)) {
        for (int lane = 0; lane < quad.count; ++lane) rows[quad.rows[lane]].impulse = lane_of(quad.trial, lane);
    }
}

// The surplus is −Gᵀ (λ′ − λ) − M s: the momentum that the impulses give and that the shift does not yet show.
[[gnu::flatten]] void ClusterSolver::begin_surplus() {
    for (int i = 0; i < moving_; ++i)
        surplus_[i] = {shift_[i].linear * -mass_blocks_[i][0][0], -(inertia_[i] * shift_[i].angular)};
    surplus_[moving_] = {};
}

// Finds each row's trial impulse under the present shift. Returns the largest velocity by which those impulses and the
// shift disagree at any row.
[[gnu::flatten]] double ClusterSolver::imbalance(double stiffness) {
    const Cluster& cluster = *cluster_;
    begin_surplus();
    for (const int i : other_rows_) {
        const ConstraintRow& row = cluster.rows[i];
        RowState& state = states_[i];
        state.shifted = state.missed + row.relative_velocity(shift_[row.a], shift_[row.b]);
        state.trial = spring_impulse(row, state.shifted, stiffness * state.mass, parent_load(row, cluster.rows));
        add_momenta(row, state.trial - row.impulse, surplus_);
    }
    kernels_->try_springs(quads(), stiffness, numbers_of(shift_), numbers_of(surplus_));
    for (int i = 0; i <= moving_; ++i) surplus_[i] = velocity_change(cluster.bodies[i], surplus_[i]);
    double worst = kernels_->fastest(quads(), numbers_of(surplus_));
    for (const int i : other_rows_) {
        const ConstraintRow& row = cluster.rows[i];
        const double wrong = length_squared(row.relative_velocity(surplus_[row.a], surplus_[row.b]));
        worst = worse_error(worst, wrong * square(states_[i].lever));
    }
    return std::sqrt(worst);
}

// Adds the straight-line model of a joint's row: its impulse to the surplus, and Gᵀ D G to the matrix.
[[gnu::flatten]] void ClusterSolver::model_joint(int index, const SpringStep& step) {
    const ConstraintRow& row = cluster_->rows[index];
    const RowState& state = states_[index];
    const double k = step.stiffness * state.mass;
    const Vec3& missed = step.first ? state.missed : state.shifted;
    const double pushing = glm::dot(row.impulse + k * missed, row.normal);
    const double softening = 1 / (1 + k / row.drag);

    // A rope that is only just taut begins by pulling, or a load would reach one more link of a chain each step.
    const bool begins = step.first && (glm::dot(missed, row.normal) > -step.tolerance || load_of(row) > 0);
    const bool acts = pushing > 0 || begins || row.kind == RowKind::equality;
    add_momenta(row, (acts ? softening * pushing : 0) * row.normal - row.impulse, surplus_);
    if (!acts) return;

    const double slope = softening * k;
    const auto line_of = [&](int body, const Motion& push) {
        return as_line(push.linear, turns(body) ? push.angular : Vec3(0));
    };
    const BlockMatrix::Line on_a = line_of(row.a, row.momentum_of_a(row.normal));
    add_outer_product(matrix_.at(row.a, row.a), slope, on_a, on_a);
    if (row.b == moving_) return;
    const BlockMatrix::Line on_b = line_of(row.b, row.momentum_of_b(row.normal));
    add_outer_product(matrix_.at(row.a, row.b), slope, on_a, on_b);
    add_outer_product(matrix_.at(row.b, row.a), slope, on_b, on_a);
    add_outer_product(matrix_.at(row.b, row.b), slope, on_b, on_b);
}

// The same for a rolling row, which resists twisting about its normal and rolling across it, each up to the limit.
[[gnu::flatten]] void ClusterSolver::model_rolling(int index, const SpringStep& step) {
    const ConstraintRow& row = cluster_->rows[index];
    RowState& state = states_[index];
    const Vec3& n = row.normal;
    const double k = step.stiffness * state.mass;
    const Vec3& missed = step.first ? state.missed : state.shifted;
    const Vec3 raw = row.impulse + k * missed;
    const double twist = glm::dot(raw, n);
    const Vec3 pull = raw - twist * n;
    const double limit = row.mu * parent_load(row, cluster_->rows);

    // A roll that turns back has stepped over the narrow range in which it is held.
    const bool is_held = step.first ? step.all_grip || length_squared(across(missed, n)) <= square(step.tolerance)
                                    : glm::dot(pull, state.slid) < 0;
    const bool rolls = limit > 0 && !is_held && length_squared(pull) > square(limit);
    state.slid = rolls ? pull : Vec3(0);
    if (limit == 0) return add_momenta(row, -row.impulse, surplus_);

    const double shrink = rolls ? limit / glm::length(pull) : 1;
    add_momenta(row, std::clamp(twist, -limit, limit) * n + shrink * pull - row.impulse, surplus_);
    if (!turns(row.a)) return;
    const Mat3 about_normal = glm::outerProduct(n, n);
    const Vec3 s = glm::cross(n, pull);
    const Mat3 across_normal =
        rolls ? glm::outerProduct(s * (shrink / length_squared(pull)), s) : Mat3(1) - about_normal;
    const Mat3 slope = std::abs(twist) < limit ? across_normal + about_normal : across_normal;
    add_quarter(matrix_.at(row.a, row.a), 3, 3, slope, k);
    if (row.b == moving_) return;
    add_quarter(matrix_.at(row.a, row.b), 3, 3, slope, -k);
    add_quarter(matrix_.at(row.b, row.a), 3, 3, slope, -k);
    add_quarter(matrix_.at(row.b, row.b), 3, 3, slope, k);
}

// Finds the straight-line model of each row's impulse about the present shift, and the surplus under those models. Then
// solves (M + Gᵀ D G) Δs = surplus, and adds Δs to the shift. False if the matrix is singular.
bool ClusterSolver::newton_step(const SpringStep& step) {
    ++newton_steps_;
    begin_surplus();
    matrix_.clear();
    for (int i = 0; i < moving_; ++i) matrix_.at(i, i) = mass_blocks_[i];
    for (const int i : other_rows_) {
        if (cluster_->rows[i].is_joint()) {
            model_joint(i, step);
        } else {
            model_rolling(i, step);
        }
    }
    kernels_->model_springs(quads(), step, matrix_.table(), numbers_of(surplus_));
    right_side_.resize(moving_);
    for (int i = 0; i < moving_; ++i)
        right_side_[i] = as_line(surplus_[i].linear, turns(i) ? surplus_[i].angular : Vec3(0));
    const bool is_solved = matrix_.solve(right_side_);
    work_ += static_cast<std::int64_t>(quad_count_ + other_rows_.size()) + moving_ +
             matrix_.block_products() / (moving_ > cached_bodies ? 2 : 4);
    if (!is_solved) return false;
    for (int i = 0; i < moving_; ++i) {
        const BlockMatrix::Line& change = right_side_[i];
        add_to(shift_[i], {{change[0], change[1], change[2]}, {change[3], change[4], change[5]}});
    }
    return true;
}

}  // namespace carom
