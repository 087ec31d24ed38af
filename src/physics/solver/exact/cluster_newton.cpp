// One proximal step of the cluster solver, by Newton's method. cluster_solver.hpp gives the equations.
#include "solver/exact/cluster_solver.hpp"
#include "solver/exact/row_law.hpp"
#include "solver/exact/spatial_slope.hpp"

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
        model_springs(stiffness, step == 0, step == 0 && from_nothing);
        if (!newton_step()) break;
        wrong = imbalance(stiffness);
        if (wrong <= std::max(aim * error, imbalance_floor * good_enough())) return true;
    }
    return wrong <= least_accuracy * error;
}

// Finds the straight-line model of each row's impulse about the present shift, and the surplus under those models.
// With no impulse to go by, every point is first taken to grip: where the law allows both that and a slide, it grips.
[[gnu::flatten]] void ClusterSolver::model_springs(double stiffness, bool first, bool all_grip) {
    const std::vector<ConstraintRow>& rows = cluster_->rows;
    begin_surplus();
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const ConstraintRow& row = rows[i];
        RowState& state = states_[i];
        const Vec3& n = row.normal;
        const bool rolling = row.kind == RowKind::rolling;
        const double k = stiffness * state.mass;
        const Vec3 missed = first ? state.missed : state.shifted;
        const Vec3 raw = row.impulse + k * missed;
        const double pushing = glm::dot(raw, n);
        const double softening = row.drag < infinity ? 1 / (1 + k / row.drag) : 1;
        const Vec3 pull = (raw - pushing * n) * softening;
        const double limit = row.mu * (rolling ? parent_load(row, rows) : std::max(pushing, 0.0));

        // Points that only just touch begin by pushing, or a load would reach one more layer of a stack each step.
        const bool begins = first && (glm::dot(missed, n) > -tolerance_ || load_of(row) > 0);
        const bool pushes =
            rolling ? std::abs(pushing) < limit : pushing > 0 || begins || row.kind == RowKind::equality;
        // A slip that turns back has stepped over the narrow range in which it grips.
        const bool turned_back = !first && state.slides && glm::dot(pull, state.pull) < 0;
        const bool still = first && length_squared(across(missed, n)) <= square(tolerance_);
        const bool has_friction = row.mu > 0 && (rolling ? limit > 0 : pushes);
        state.slides = has_friction && length_squared(pull) > square(limit) && !turned_back && !still && !all_grip;
        state.active = pushes || has_friction;
        state.pull = pull;

        const double give = row.is_joint() ? softening : 1;
        Vec3 model = (pushes ? give * pushing : (rolling ? std::clamp(pushing, -limit, limit) : 0)) * n;
        const Vec3 by_closing = (pushes ? give * k : 0) * n;
        if (state.slides) {
            const double shrink = 1 / glm::length(pull);
            const Vec3 t = pull * shrink;
            const Vec3 s = glm::cross(n, t);
            model += (rolling ? limit : row.mu * pushing) * t;
            state.slope = glm::outerProduct(rolling ? by_closing : by_closing + k * row.mu * t, n) +
                          glm::outerProduct(s * (k * softening * limit * shrink), s);
        } else if (state.active) {
            const double grip = has_friction ? k * softening : 0;
            if (has_friction) model += pull;
            state.slope = glm::outerProduct(by_closing - grip * n, n) + Mat3(grip);
        }
        add_momenta(row, model - row.impulse, surplus_);
    }
}

// The surplus is −Gᵀ (λ′ − λ) − M s: the momentum that the impulses give and that the shift does not yet show.
void ClusterSolver::begin_surplus() {
    for (int i = 0; i < moving_; ++i)
        surplus_[i] = {shift_[i].linear * -masses_[i], -(inertia_[i] * shift_[i].angular)};
    surplus_[moving_] = {};
}

// Finds each row's trial impulse under the present shift. Returns the largest velocity by which those impulses and the
// shift disagree at any row.
[[gnu::flatten]] double ClusterSolver::imbalance(double stiffness) {
    const Cluster& cluster = *cluster_;
    begin_surplus();
    for (std::size_t i = 0; i < states_.size(); ++i) {
        const ConstraintRow& row = cluster.rows[i];
        RowState& state = states_[i];
        state.shifted = state.missed + row.relative_velocity(shift_[row.a], shift_[row.b]);
        state.trial = spring_impulse(row, state.shifted, stiffness * state.mass, parent_load(row, cluster.rows));
        add_momenta(row, state.trial - row.impulse, surplus_);
    }
    for (int i = 0; i <= moving_; ++i) surplus_[i] = velocity_change(cluster.bodies[i], surplus_[i]);
    double worst = 0;
    for (std::size_t i = 0; i < states_.size(); ++i) {
        const ConstraintRow& row = cluster.rows[i];
        const double wrong = length_squared(row.relative_velocity(surplus_[row.a], surplus_[row.b]));
        worst = worse_error(worst, wrong * square(states_[i].lever));
    }
    work_ += static_cast<std::int64_t>(1 + states_.size() / 3);
    return std::sqrt(worst);
}

// Adds Gᵀ D G for the contact rows of one pair, and returns the index of the row after them. Their slopes are summed
// about a's centre, and that sum is then carried over to b's.
[[gnu::flatten]] std::size_t ClusterSolver::add_contact_slopes(std::size_t first) {
    const std::vector<ConstraintRow>& rows = cluster_->rows;
    const int a = rows[first].a;
    const int b = rows[first].b;
    SpatialSlope sum;
    bool any_active = false;
    std::size_t i = first;
    for (; i < rows.size() && rows[i].a == a && rows[i].b == b && !rows[i].is_joint(); ++i) {
        if (!states_[i].active) continue;
        any_active = true;
        const Mat3& slope = states_[i].slope;
        if (rows[i].jacobian.angular) {
            sum.torque_by_spin += slope;
            continue;
        }
        const Mat3 by_spin = times_spin(slope, rows[i].jacobian.arm_a);
        sum.force_by_velocity += slope;
        sum.force_by_spin += by_spin;
        sum.torque_by_velocity += moment_of(rows[i].jacobian.arm_a, slope);
        sum.torque_by_spin += moment_of(rows[i].jacobian.arm_a, by_spin);
    }
    if (!any_active) return i;
    const bool turns = inertia_[a] != Mat3(0);
    add_spatial(matrix_.at(a, a), sum, 1, turns);
    if (b == moving_) return i;

    const Vec3 a_from_b = rows[first].jacobian.arm_b - rows[first].jacobian.arm_a;
    const SpatialSlope by_b = sum.moved_by(a_from_b);
    add_spatial(matrix_.at(a, b), by_b, -1, turns);
    add_spatial(matrix_.at(b, a), sum.acting_on(a_from_b), -1, turns);
    add_spatial(matrix_.at(b, b), by_b.acting_on(a_from_b), 1, turns);
    return i;
}

// Adds Gᵀ D G for a joint's row. Its two points need not coincide, so it cannot go with its pair's contacts.
void ClusterSolver::add_joint_slope(std::size_t index) {
    const ConstraintRow& row = cluster_->rows[index];
    if (!states_[index].active) return;
    const double slope = glm::dot(row.normal, states_[index].slope * row.normal);
    const auto line_of = [&](int body, const Motion& push) {
        return as_line(push.linear, body < moving_ && inertia_[body] != Mat3(0) ? push.angular : Vec3(0));
    };
    const BlockMatrix::Line on_a = line_of(row.a, row.momentum_of_a(row.normal));
    add_outer_product(matrix_.at(row.a, row.a), slope, on_a, on_a);
    if (row.b == moving_) return;
    const BlockMatrix::Line on_b = line_of(row.b, row.momentum_of_b(row.normal));
    add_outer_product(matrix_.at(row.a, row.b), slope, on_a, on_b);
    add_outer_product(matrix_.at(row.b, row.a), slope, on_b, on_a);
    add_outer_product(matrix_.at(row.b, row.b), slope, on_b, on_b);
}

// Solves (M + Gᵀ D G) Δs = surplus, and adds Δs to the shift. False if the matrix is singular.
bool ClusterSolver::newton_step() {
    const Cluster& cluster = *cluster_;
    ++newton_steps_;
    matrix_.clear();
    right_side_.resize(moving_);
    for (int i = 0; i < moving_; ++i) {
        const bool turns = inertia_[i] != Mat3(0);
        const Vec3& linear = surplus_[i].linear;
        const Vec3 angular = turns ? surplus_[i].angular : Vec3(0);
        add_quarter(matrix_.at(i, i), 0, 0, Mat3(masses_[i]));
        add_quarter(matrix_.at(i, i), 3, 3, turns ? inertia_[i] : Mat3(1));
        right_side_[i] = as_line(linear, angular);
    }
    for (std::size_t next = 0; next < states_.size();) {
        if (cluster.rows[next].is_joint()) {
            add_joint_slope(next++);
        } else {
            next = add_contact_slopes(next);
        }
    }
    work_ += 1 + std::ssize(states_) * 2 / 3 + moving_ + matrix_.block_products() * 4 / 9;
    if (!matrix_.solve(right_side_)) return false;
    for (int i = 0; i < moving_; ++i) {
        const BlockMatrix::Line& step = right_side_[i];
        add_to(shift_[i], {{step[0], step[1], step[2]}, {step[3], step[4], step[5]}});
    }
    return true;
}

}  // namespace carom
