// One proximal step of the cluster solver, by Newton's method. cluster_solver.hpp gives the equations.
#include "solver/exact/cluster_solver.hpp"
#include "solver/exact/row_law.hpp"
#include "solver/exact/spatial_slope.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr int most_newton_steps = 10;

// A proximal step is solved once its imbalance is this share of the error that it began with. Later steps mend the
// rest. The first decides how redundant rows share the load, so it is worth solving well.
constexpr double first_step_accuracy = 1e-4;
constexpr double later_step_accuracy = 0.1;
constexpr double imbalance_floor = 0.3;  // of the tolerance; a smaller imbalance cannot matter

BlockMatrix::Line as_line(const Vec3& linear, const Vec3& angular) {
    return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}

}  // namespace

// Returns whether the rows' trial impulses are good enough to accept.
bool ClusterSolver::proximal_step(double stiffness, double error) {
    shift_.assign(cluster_->bodies.size(), {});
    stretch_springs(stiffness, true);
    const double aim = newton_steps_ == 0 ? first_step_accuracy : later_step_accuracy;
    double wrong = infinity;
    for (int step = 0; step < most_newton_steps && work_ <= budget_; ++step) {
        if ((step > 1 && error <= good_enough()) || !newton_step()) break;
        stretch_springs(stiffness, false);
        wrong = imbalance();
        if (wrong <= std::max(aim * error, imbalance_floor * tolerance_)) return true;
    }
    return wrong <= later_step_accuracy * error;
}

// Finds each row's impulse under the present shift, and the straight-line model of it for the next Newton step.
void ClusterSolver::stretch_springs(double stiffness, bool first) {
    const std::vector<ConstraintRow>& rows = cluster_->rows;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const ConstraintRow& row = rows[i];
        RowState& state = states_[i];
        const Vec3& n = row.normal;
        const bool rolling = row.kind == RowKind::rolling;
        const double k = stiffness * state.mass;
        const Vec3 missed = state.missed + row.relative_velocity(shift_[row.a], shift_[row.b]);
        const double load = parent_load(row, rows);
        state.trial = spring_impulse(row, missed, k, load);

        const Vec3 raw = row.impulse + k * missed;
        const double pushing = glm::dot(raw, n);
        const double softening = 1 / (1 + k / row.drag);
        const Vec3 pull = (raw - pushing * n) * softening;
        const double limit = row.mu * (rolling ? load : std::max(pushing, 0.0));

        // Points that only just touch begin by pushing, or a load would reach one more layer of a stack each step.
        const bool begins = first && (glm::dot(missed, n) > -tolerance_ || load_of(row) > 0);
        const bool pushes =
            rolling ? std::abs(pushing) < limit : pushing > 0 || begins || row.kind == RowKind::equality;
        // A slip that turns back has stepped over the narrow range in which it grips.
        const bool turned_back = !first && state.slides && glm::dot(pull, state.pull) < 0;
        const bool still = first && length_squared(across(missed, n)) <= square(tolerance_);
        const double length = glm::length(pull);
        const bool has_friction = row.mu > 0 && (rolling ? limit > 0 : pushes);
        state.slides = has_friction && length > limit && !turned_back && !still;
        state.active = pushes || has_friction;
        state.pull = pull;

        const Mat3 along_normal = glm::outerProduct(n, n);
        state.model = pushes ? pushing * n : glm::dot(state.trial, n) * n;
        state.slope = pushes ? k * along_normal : Mat3(0);
        if (state.slides) {
            const Vec3 t = pull / length;
            const Vec3 s = glm::cross(n, t);
            state.model += (rolling ? limit : row.mu * pushing) * t;
            state.slope += glm::outerProduct(s, s) * (k * softening * limit / length);
            if (!rolling) state.slope += glm::outerProduct(t, n) * (k * row.mu);
        } else if (has_friction) {
            state.model += pull;
            state.slope += (Mat3(1) - along_normal) * (k * softening);
        }
    }
    work_ += static_cast<std::int64_t>(1 + rows.size());
}

// −Gᵀ (λ′ − λ) − M s: the momentum that these impulses give and that the shift does not yet show.
void ClusterSolver::find_surplus(Vec3 RowState::*impulse) {
    const Cluster& cluster = *cluster_;
    surplus_.assign(cluster.bodies.size(), {});
    for (std::size_t i = 0; i < states_.size(); ++i) {
        add_momenta(cluster.rows[i], states_[i].*impulse - cluster.rows[i].impulse, surplus_);
    }
    for (int i = 0; i < moving_; ++i) {
        surplus_[i].linear -= shift_[i].linear / cluster.bodies[i].inverse_mass;
        surplus_[i].angular -= inertia_[i] * shift_[i].angular;
    }
}

// The largest velocity by which the trial impulses and the shift disagree at any row.
double ClusterSolver::imbalance() {
    const Cluster& cluster = *cluster_;
    find_surplus(&RowState::trial);
    for (int i = 0; i <= moving_; ++i) surplus_[i] = velocity_change(cluster.bodies[i], surplus_[i]);
    double worst = 0;
    for (std::size_t i = 0; i < states_.size(); ++i) {
        const ConstraintRow& row = cluster.rows[i];
        const double wrong = length_squared(row.relative_velocity(surplus_[row.a], surplus_[row.b]));
        worst = worse_error(worst, wrong * square(states_[i].lever));
    }
    return std::sqrt(worst);
}

// Adds Gᵀ D G for the contact rows of one pair, and returns the index of the row after them. Their slopes are summed
// about a's centre, and that sum is then carried over to b's.
std::size_t ClusterSolver::add_contact_slopes(std::size_t first) {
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
    find_surplus(&RowState::model);
    matrix_.clear();
    right_side_.resize(moving_);
    for (int i = 0; i < moving_; ++i) {
        const bool turns = inertia_[i] != Mat3(0);
        const Vec3& linear = surplus_[i].linear;
        const Vec3 angular = turns ? surplus_[i].angular : Vec3(0);
        add_quarter(matrix_.at(i, i), 0, 0, Mat3(1 / cluster.bodies[i].inverse_mass));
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
    work_ += static_cast<std::int64_t>(states_.size()) + moving_ + matrix_.block_products() / 2;
    if (!matrix_.solve(right_side_)) return false;
    for (int i = 0; i < moving_; ++i) {
        const BlockMatrix::Line& step = right_side_[i];
        add_to(shift_[i], {{step[0], step[1], step[2]}, {step[3], step[4], step[5]}});
    }
    return true;
}

}  // namespace carom
