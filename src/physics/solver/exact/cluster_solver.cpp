#include "solver/exact/cluster_solver.hpp"

#include "solver/exact/row_law.hpp"
#include "solver/exact/spatial_slope.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double largest_mu = 1e4;  // stands for unlimited
constexpr double relative_tolerance = 1e-11;
constexpr double rough_share = 1e-5;     // of the speeds; an answer that is further out says so
constexpr double first_stiffness = 1e4;  // in units of a row's own mass
constexpr double greatest_stiffness = 1e10;
constexpr double greatest_leverage = 100;  // an impulse this many times all the momentum in play means a jam
constexpr int most_proximal_steps = 30;
constexpr int most_newton_steps = 10;

// Unlike std::max, it does not pass over a NaN.
double worse(double worst, double error) {
    if (std::isnan(error)) return infinity;
    return std::max(worst, error);
}

inline void give(const ConstraintRow& row, const Vec3& impulse, std::vector<Motion>& momenta) {
    add_to(momenta[row.a], row.momentum(-impulse, row.arm_a));
    add_to(momenta[row.b], row.momentum(impulse, row.arm_b));
}

// Rolling rows are in radians; their limit's lever makes them comparable with the rest.
double to_metres(const ConstraintRow& row) { return row.resists_rolling ? glm::length(row.arm_a) : 1; }

}  // namespace

std::int64_t ClusterSolver::solve(Cluster& cluster, Unknowns unknowns, std::int64_t budget) {
    cluster_ = &cluster;
    budget_ = budget;
    work_ = 0;
    cluster.verdict = {};
    prepare();
    if (solve_lone_point()) {
        measure();
        return work_ + 3;
    }
    double error = measure();
    if (error <= tolerance_) return work_;
    if (unknowns == Unknowns::shown_forces && moving_ <= 2) {
        for (ConstraintRow& row : cluster.rows) row.impulse = Vec3(0);
        error = measure();
    }
    shape_matrix();
    Ending ending = iterate(error);
    const bool must_meet_targets = unknowns != Unknowns::displacements;
    if (must_meet_targets && ending == Ending::stalled) ending = raise_friction_by_stages();
    if (must_meet_targets && ending == Ending::ran_away) {
        cluster.verdict.jammed = true;
        for (ConstraintRow& row : cluster.rows)
            row.target = std::max(0.0, glm::dot(row.target, row.normal)) * row.normal;
        sane_impulse_ = infinity;
        raise_friction_by_stages();
    }
    cluster.verdict.rough = measure() > rough_share / relative_tolerance * tolerance_;
    return work_;
}

// A very large μ can leave Newton's method with no foothold. Each stage starts from the answer for a smaller one, and
// the last that could be reached stands.
ClusterSolver::Ending ClusterSolver::raise_friction_by_stages() {
    std::vector<ConstraintRow>& rows = cluster_->rows;
    double greatest = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        states_[i].mu = rows[i].mu;
        states_[i].reached = rows[i].impulse = Vec3(0);
        greatest = std::max(greatest, rows[i].mu);
    }
    Ending ending = Ending::solved;
    for (int stage = 0; ending == Ending::solved; ++stage) {
        const double limit = 0.5 * (1 << (2 * stage));
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (!rows[i].resists_rolling) rows[i].mu = std::min(states_[i].mu, limit);
        }
        newton_steps_ = 0;
        ending = iterate(measure());
        if (ending != Ending::solved && stage > 0) break;
        for (std::size_t i = 0; i < rows.size(); ++i) states_[i].reached = rows[i].impulse;
        if (limit >= std::min(greatest, largest_mu)) break;
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i].mu = states_[i].mu;
        rows[i].impulse = states_[i].reached;
    }
    return ending;
}

void ClusterSolver::prepare() {
    Cluster& cluster = *cluster_;
    moving_ = static_cast<int>(cluster.bodies.size()) - 1;
    newton_steps_ = 0;
    free_ = cluster.motions;
    states_.resize(cluster.rows.size());
    double speed = 0;
    double rounding = 0;
    for (std::size_t i = 0; i < cluster.rows.size(); ++i) {
        ConstraintRow& row = cluster.rows[i];
        const Mobility& a = cluster.bodies[row.a];
        const Mobility& b = cluster.bodies[row.b];
        row.mu = std::min(row.mu, largest_mu);
        states_[i].mass = square(to_metres(row)) / (a.inverse_mass + b.inverse_mass);
        if (row.resists_rolling) continue;
        const Vec3 velocity = row.relative_velocity(free_[row.a], free_[row.b]);
        speed = std::max({speed, length_squared(velocity), square(std::min(0.0, glm::dot(row.target, row.normal)))});
        rounding = std::max(rounding, length_squared(free_[row.a].linear));
    }
    tolerance_ = relative_tolerance * std::sqrt(speed) + 1e-14 * std::sqrt(rounding) + 1e-15;
    double mass = 0;
    for (int i = 0; i < moving_; ++i) mass += 1 / cluster.bodies[i].inverse_mass;
    sane_impulse_ = greatest_leverage * mass * std::sqrt(speed);
}

// Applies the rows' impulses to the free motions, and returns by how many m/s the worst row breaks the law.
double ClusterSolver::measure() {
    Cluster& cluster = *cluster_;
    surplus_.assign(cluster.bodies.size(), {});
    for (const ConstraintRow& row : cluster.rows) give(row, row.impulse, surplus_);
    for (int i = 0; i < moving_; ++i) {
        cluster.motions[i] = free_[i];
        add_to(cluster.motions[i], velocity_change(cluster.bodies[i], surplus_[i]));
    }
    double worst = 0;
    for (std::size_t i = 0; i < cluster.rows.size(); ++i) {
        const ConstraintRow& row = cluster.rows[i];
        RowState& state = states_[i];
        state.missed = row.relative_velocity(cluster.motions[row.a], cluster.motions[row.b]) - row.target;
        const double wrong =
            impulse_error(row, state.mass * state.missed, state.mass, i > 0 ? load_of(cluster.rows[i - 1]) : 0) -
            1e-14 * glm::length(row.impulse);
        worst = worse(worst, wrong * to_metres(row) / state.mass);
    }
    work_ += static_cast<std::int64_t>(1 + cluster.rows.size() / 2);
    return worst;
}

bool ClusterSolver::solve_lone_point() {
    Cluster& cluster = *cluster_;
    ConstraintRow& row = cluster.rows[0];
    if (cluster.rows.size() > 1 || row.drag < infinity) return false;
    row.impulse = lone_impulse(row, row_response(row, cluster.bodies[row.a], cluster.bodies[row.b]),
                               row.relative_velocity(free_[row.a], free_[row.b]) - row.target);
    return true;
}

// Redundant points that disagree by a hair take many steps to agree, and change nothing that can be seen. So the
// tolerance widens as the steps mount up: tenfold every third, and then slowly on from a millionth of the speeds.
double ClusterSolver::good_enough() const {
    double tolerance = tolerance_;
    for (int step = 4; step <= std::min(newton_steps_, 16); step += 3) tolerance *= 10;
    return tolerance * std::clamp(square(square(newton_steps_ / 20.0)), 1.0, 100.0);
}

void ClusterSolver::shape_matrix() {
    const Cluster& cluster = *cluster_;
    inertia_.resize(moving_);
    for (int i = 0; i < moving_; ++i) {
        const Mat3& inverse = cluster.bodies[i].inverse_inertia;
        inertia_[i] = inverse == Mat3(0) ? Mat3(0) : glm::inverse(inverse);
    }
    links_.clear();
    for (const ConstraintRow& row : cluster.rows) {
        if (row.b < moving_) links_.emplace_back(row.a, row.b);
    }
    matrix_.shape(moving_, links_);
    work_ += 2 * moving_ + moving_ * moving_ / 64;
}

bool ClusterSolver::runs_away() const {
    return std::ranges::any_of(cluster_->rows, [&](const ConstraintRow& row) {
        return glm::length(row.impulse) > sane_impulse_ * to_metres(row);
    });
}

// If it stalls, it leaves the best impulses found.
ClusterSolver::Ending ClusterSolver::iterate(double error) {
    Cluster& cluster = *cluster_;
    double least_error = infinity;
    double stiffness = first_stiffness;
    for (int step = 0;; ++step) {
        if (error < least_error) {
            least_error = error;
            for (std::size_t i = 0; i < states_.size(); ++i) states_[i].best = cluster.rows[i].impulse;
        }
        if (runs_away()) return Ending::ran_away;
        if (error <= good_enough()) return Ending::solved;
        if (step == most_proximal_steps || work_ > budget_) break;
        if (proximal_step(stiffness, error)) {
            for (std::size_t i = 0; i < states_.size(); ++i) cluster.rows[i].impulse = states_[i].trial;
            stiffness = std::min(stiffness * 30, greatest_stiffness);
        } else if (error > good_enough()) {
            for (int i = 0; i < 4; ++i) sweep();
            stiffness = std::max(stiffness / 100, 1.0);
        }
        error = measure();
    }
    for (std::size_t i = 0; i < states_.size(); ++i) cluster.rows[i].impulse = states_[i].best;
    return Ending::stalled;
}

bool ClusterSolver::proximal_step(double stiffness, double error) {
    shift_.assign(cluster_->bodies.size(), {});
    stretch_springs(stiffness, true);
    // The first step decides how redundant points share the load, so it is worth finishing.
    const double aim = newton_steps_ == 0 ? 1e-4 : 0.1;
    double wrong = infinity;
    for (int step = 0; step < most_newton_steps && work_ <= budget_; ++step) {
        if ((step > 1 && error <= good_enough()) || !newton_step()) break;
        stretch_springs(stiffness, false);
        wrong = imbalance();
        if (wrong <= std::max(aim * error, 0.3 * tolerance_)) return true;
    }
    return wrong <= 0.1 * error;
}

// Finds each row's impulse under the present shift, and the straight-line model of it for the next Newton step.
void ClusterSolver::stretch_springs(double stiffness, bool first) {
    const std::vector<ConstraintRow>& rows = cluster_->rows;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const ConstraintRow& row = rows[i];
        RowState& state = states_[i];
        const Vec3& n = row.normal;
        const double k = stiffness * state.mass;
        const Vec3 missed = state.missed + row.relative_velocity(shift_[row.a], shift_[row.b]);
        const double load = i > 0 ? load_of(rows[i - 1]) : 0;
        state.trial = spring_impulse(row, missed, k, load);

        const Vec3 raw = row.impulse + k * missed;
        const double pushing = glm::dot(raw, n);
        const double softening = 1 / (1 + k / row.drag);
        const Vec3 pull = (raw - pushing * n) * softening;
        const double limit = row.mu * (row.resists_rolling ? load : std::max(pushing, 0.0));

        // Points that only just touch begin by pushing, or a load would reach one more layer of a stack each step.
        const bool pushes = row.resists_rolling ? std::abs(pushing) < limit
                                                : pushing > 0 || (first && glm::dot(missed, n) > -tolerance_) ||
                                                      (first && load_of(row) > 0);
        // A slip that turns back has stepped over the narrow range in which it grips.
        const bool turned_back = !first && state.slides && glm::dot(pull, state.pull) < 0;
        const bool still = first && length_squared(across(missed, n)) <= square(tolerance_);
        const double length = glm::length(pull);
        const bool rubs = row.mu > 0 && (row.resists_rolling ? limit > 0 : pushes);
        state.slides = rubs && length > limit && !turned_back && !still;
        state.pull = pull;

        const Mat3 along_normal = glm::outerProduct(n, n);
        state.model = pushes ? pushing * n : glm::dot(state.trial, n) * n;
        state.slope = pushes ? k * along_normal : Mat3(0);
        if (state.slides) {
            const Vec3 t = pull / length;
            const Vec3 s = glm::cross(n, t);
            state.model += (row.resists_rolling ? limit : row.mu * pushing) * t;
            state.slope += glm::outerProduct(s, s) * (k * softening * limit / length);
            if (!row.resists_rolling) state.slope += glm::outerProduct(t, n) * (k * row.mu);
        } else if (rubs) {
            state.model += pull;
            state.slope += (Mat3(1) - along_normal) * (k * softening);
        }
    }
    work_ += static_cast<std::int64_t>(1 + rows.size());
}

void ClusterSolver::find_surplus(Vec3 RowState::*impulse) {
    const Cluster& cluster = *cluster_;
    surplus_.assign(cluster.bodies.size(), {});
    for (std::size_t i = 0; i < states_.size(); ++i) {
        give(cluster.rows[i], states_[i].*impulse - cluster.rows[i].impulse, surplus_);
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
    for (const ConstraintRow& row : cluster.rows) {
        const double wrong = length_squared(row.relative_velocity(surplus_[row.a], surplus_[row.b]));
        worst = worse(worst, wrong * square(to_metres(row)));
    }
    return std::sqrt(worst);
}

// Adds the rows of one pair to the matrix, and returns where the next pair's begin. Their slopes are summed about a's
// centre, and that sum is then carried over to b's.
std::size_t ClusterSolver::add_slopes(std::size_t first) {
    const std::vector<ConstraintRow>& rows = cluster_->rows;
    const int a = rows[first].a;
    const int b = rows[first].b;
    SpatialSlope sum;
    std::size_t i = first;
    for (; i < rows.size() && rows[i].a == a && rows[i].b == b; ++i) {
        const Mat3& slope = states_[i].slope;
        if (rows[i].resists_rolling) {
            sum.torque_by_spin += slope;
            continue;
        }
        const Mat3 by_spin = times_spin(slope, rows[i].arm_a);
        sum.force_by_velocity += slope;
        sum.force_by_spin += by_spin;
        sum.torque_by_velocity += moment_of(rows[i].arm_a, slope);
        sum.torque_by_spin += moment_of(rows[i].arm_a, by_spin);
    }
    const bool turns = inertia_[a] != Mat3(0);
    add_spatial(matrix_.at(a, a), sum, 1, turns);
    if (b == moving_) return i;

    const Vec3 a_from_b = rows[first].arm_b - rows[first].arm_a;
    const SpatialSlope by_b = sum.moved_by(a_from_b);
    add_spatial(matrix_.at(a, b), by_b, -1, turns);
    add_spatial(matrix_.at(b, a), sum.acting_on(a_from_b), -1, turns);
    add_spatial(matrix_.at(b, b), by_b.acting_on(a_from_b), 1, turns);
    return i;
}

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
        right_side_[i] = {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
    }
    for (std::size_t next = 0; next < states_.size();) next = add_slopes(next);
    work_ += static_cast<std::int64_t>(states_.size()) + moving_ + matrix_.block_products() / 2;
    if (!matrix_.solve(right_side_)) return false;
    for (int i = 0; i < moving_; ++i) {
        const BlockMatrix::Line& step = right_side_[i];
        add_to(shift_[i], {{step[0], step[1], step[2]}, {step[3], step[4], step[5]}});
    }
    return true;
}

// One pass of Gauss-Seidel. It is slow but sure, and moves the guess off a spot where Newton's method circles.
void ClusterSolver::sweep() {
    Cluster& cluster = *cluster_;
    for (std::size_t i = 0; i < cluster.rows.size(); ++i) {
        ConstraintRow& row = cluster.rows[i];
        const Mat3 response = row_response(row, cluster.bodies[row.a], cluster.bodies[row.b]);
        const double mass = 1.5 / (response[0][0] + response[1][1] + response[2][2]);
        const Vec3 missed = row.relative_velocity(cluster.motions[row.a], cluster.motions[row.b]) - row.target;
        const Vec3 impulse = row.resists_rolling || row.drag < infinity
                                 ? spring_impulse(row, missed, mass, i > 0 ? load_of(cluster.rows[i - 1]) : 0)
                                 : lone_impulse(row, response, missed + response * row.impulse);
        const Vec3 change = impulse - row.impulse;
        row.impulse += change;
        add_to(cluster.motions[row.a], velocity_change(cluster.bodies[row.a], row.momentum(-change, row.arm_a)));
        add_to(cluster.motions[row.b], velocity_change(cluster.bodies[row.b], row.momentum(change, row.arm_b)));
    }
    work_ += static_cast<std::int64_t>(cluster.rows.size());
}

}  // namespace carom
