#include "solver/exact/cluster_solver.hpp"

#include "core/assert.hpp"
#include "core/instruction_set.hpp"
#include "dynamics/response.hpp"
#include "solver/exact/row_law.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

constexpr double largest_mu = 1e4;  // stands for unlimited

// The tolerance is a share of the speeds at the rows, and never finer than rounding allows.
constexpr double relative_tolerance = 1e-11;
constexpr double rounding_share = 1e-14;   // of a velocity or an impulse: some tens of units in the last place
constexpr double least_tolerance = 1e-15;  // m/s, for when nothing moves
constexpr double rough_share = 1e-5;       // of the speeds; an answer that is further out says so

// The springs' stiffness, in units of a row's own mass. A step divides the error by about that much, but the stiffer
// the springs, the more digits the matrix loses and the more easily Newton's method circles.
constexpr double first_stiffness = 10;
constexpr double least_stiffness = 0.01;
constexpr double greatest_stiffness = 1e10;
constexpr double stiffening = 10;         // after a step that worked,
constexpr double quick_stiffening = 100;  // or that took only one Newton step
constexpr double softening_after_failure = 10;
constexpr double wary_stiffening = 3;  // the same two, once a step has failed
constexpr double wary_quick_stiffening = 10;
constexpr int most_proximal_steps = 60;

// Without friction the problem is almost linear, and Newton's method copes with stiff springs at once.
constexpr double first_joint_stiffness = 1e7;
constexpr int patient_joint_steps =
    3;  // before which large impulses may only be redundant rows that pull on each other

// Joints contradict one another if a step this stiff changes the velocities by less than this share of the error.
// Redundant joints do so a little, up to this share of the speeds, since their targets are taken along tangents.
constexpr double telling_stiffness = 1e7;
constexpr double stopped_change_share = 1e-3;
constexpr double slight_contradiction = 0.25;

// In a loop, rows that are redundant but for rounding could be met by vast forces that cancel. So the springs get no
// stiffer there, and a step that leaves this share of the error has already found all that is to be had.
constexpr double redundant_error_share = 0.7;

constexpr double greatest_leverage = 100;  // an impulse this many times all the momentum in play means a jam
constexpr double first_stage_mu = 0.5;     // an everyday value, which Newton's method nearly always copes with
constexpr int lone_point_work = 7;         // most of it is the search for the direction of a slide
constexpr int small_cluster_size = 2;      // bodies; so few are cheap to solve with no warm start

// A contact's angular row uses its arm. A joint's uses the lever at which its response is that of the masses alone.
double lever_of(const ConstraintRow& row, const Mobility& a, const Mobility& b) {
    if (!row.jacobian.angular) return 1;
    if (!row.is_joint()) return glm::length(row.jacobian.arm_a);
    return std::sqrt((a.inverse_mass + b.inverse_mass) / glm::dot(row.normal, row_response(row, a, b) * row.normal));
}

// The target of a row that is to come to rest. One that acts one way keeps any room that it was given.
Vec3 resting_target(const ConstraintRow& row) {
    if (row.is_joint() && row.drag < infinity) return row.target;  // a spring always gives
    return row.kind == RowKind::equality ? Vec3(0) : std::max(0.0, glm::dot(row.target, row.normal)) * row.normal;
}

void set_lane(Triple<Four>& all, int lane, const Vec3& one) {
    all.x.lane[lane] = one.x;
    all.y.lane[lane] = one.y;
    all.z.lane[lane] = one.z;
}

Triple<Four> in_every_lane(const Vec3& v) { return {{v.x, v.x, v.x, v.x}, {v.y, v.y, v.y, v.y}, {v.z, v.z, v.z, v.z}}; }

}  // namespace

std::int64_t ClusterSolver::solve(Cluster& cluster, Unknowns unknowns, std::int64_t budget, double allowed_error) {
    allowed_error_ = allowed_error;
    cluster_ = &cluster;
    budget_ = budget;
    work_ = 0;
    cluster.verdict = {};
    CAROM_ASSERT(is_well_formed());
    prepare();
    cluster.verdict.error = tolerance_;
    if (solve_lone_point()) return lone_point_work;
    kernels_ = &widest_kernels<ClusterKernels>();
    work_ += std::ssize(cluster.rows);
    pack_points();
    double error = measure();
    if (error <= good_enough()) return work_;
    if (unknowns == Unknowns::shown_forces && moving_ <= small_cluster_size) {
        for (ConstraintRow& row : cluster.rows) row.impulse = Vec3(0);
        error = measure();
    }
    shape_matrix();
    Ending ending = iterate(error);
    const bool is_measured = ending == Ending::solved;
    if (ending == Ending::contradictory) ending = meet_halfway(unknowns);
    const bool must_meet_targets = unknowns != Unknowns::displacements && work_ <= budget_;
    if (must_meet_targets && ending == Ending::stalled) ending = raise_friction_by_stages();
    if (must_meet_targets && ending == Ending::ran_away) {
        cluster.verdict.jammed = true;
        for (ConstraintRow& row : cluster.rows) row.target = resting_target(row);
        sane_impulse_ = infinity;
        raise_friction_by_stages();
    }
    cluster.verdict.error = std::max(is_measured ? error_ : measure(), tolerance_);
    cluster.verdict.rough = cluster.verdict.error > rough_share / relative_tolerance * tolerance_;
    return work_;
}

// What the rows still miss is what no motion can give them. So it is taken off their targets, and they are solved again
// from the start, without the impulses with which they had begun to pull on each other.
ClusterSolver::Ending ClusterSolver::meet_halfway(Unknowns unknowns) {
    if (unknowns != Unknowns::displacements && measure() > slight_contradiction * speed_) return Ending::ran_away;
    for (std::size_t i = 0; i < states_.size(); ++i) {
        ConstraintRow& row = cluster_->rows[i];
        const bool is_rigid = row.is_joint() ? row.drag == infinity : row.kind == RowKind::cone;
        if (is_rigid && (row.kind == RowKind::equality || load_of(row) > 0))
            row.target += glm::dot(states_[i].missed, row.normal) * row.normal;
        row.impulse = states_[i].given;
    }
    newton_steps_ = 0;
    pack_points();
    const Ending ending = iterate(measure());
    return ending == Ending::contradictory ? Ending::solved : ending;
}

bool ClusterSolver::has_stopped_changing(double error, double error_before) const {
    if (cluster_->may_be_redundant) return error > redundant_error_share * error_before;
    return std::ranges::all_of(states_, [&](const RowState& state) {
        return state.lever * glm::length(state.missed - state.missed_before) < stopped_change_share * error;
    });
}

// A very large μ can leave Newton's method with no foothold. So μ is raised fourfold at a time (a continuation
// method). Each stage starts from the answer to the one before, and the last that could be solved stands.
ClusterSolver::Ending ClusterSolver::raise_friction_by_stages() {
    std::vector<ConstraintRow>& rows = cluster_->rows;
    may_contradict_ = false;
    double greatest = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        states_[i].mu = rows[i].mu;
        states_[i].reached = rows[i].impulse = Vec3(0);
        greatest = std::max(greatest, rows[i].mu);
    }
    Ending ending = Ending::solved;
    for (int stage = 0; ending == Ending::solved; ++stage) {
        const double limit = first_stage_mu * (1 << (2 * stage));
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (rows[i].kind == RowKind::cone) rows[i].mu = std::min(states_[i].mu, limit);
        }
        newton_steps_ = 0;
        pack_points();
        ending = iterate(measure());
        if (ending != Ending::solved && stage > 0) break;
        for (std::size_t i = 0; i < rows.size(); ++i) states_[i].reached = rows[i].impulse;
        if (limit >= std::min(greatest, largest_mu)) break;
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
        rows[i].mu = states_[i].mu;
        rows[i].impulse = states_[i].reached;
    }
    pack_points();
    return ending;
}

bool ClusterSolver::is_well_formed() const {
    const auto& [bodies, motions, rows, may_be_redundant, verdict] = *cluster_;
    if (rows.empty() || motions.size() != bodies.size() || bodies.back().inverse_mass != 0) return false;
    for (int i = 0; i < std::ssize(rows); ++i) {
        const ConstraintRow& row = rows[i];
        if (row.a == row.b || bodies[row.a].inverse_mass == 0 || row.mu < 0) return false;
        if (row.kind == RowKind::rolling) {
            if (row.parent < 0 || row.parent >= i || rows[row.parent].kind != RowKind::cone) return false;
        } else if (row.parent != no_parent) {
            return false;
        }
        if (!row.is_joint()) continue;
        if (row.mu != 0 || row_response(row, bodies[row.a], bodies[row.b]) == Mat3(0)) return false;
    }
    return true;
}

// Finds the scales of the problem: each row's mass, the tolerance, and the largest impulse that makes sense.
void ClusterSolver::prepare() {
    Cluster& cluster = *cluster_;
    moving_ = static_cast<int>(cluster.bodies.size()) - 1;
    newton_steps_ = 0;
    free_ = cluster.motions;
    states_.resize(cluster.rows.size());
    double speed = 0;  // both are squares until the end
    double rounding = 0;
    only_joints_ = true;
    may_contradict_ = false;
    for (std::size_t i = 0; i < cluster.rows.size(); ++i) {
        ConstraintRow& row = cluster.rows[i];
        const Mobility& a = cluster.bodies[row.a];
        const Mobility& b = cluster.bodies[row.b];
        row.mu = std::min(row.mu, largest_mu);
        RowState& state = states_[i];
        state.lever = lever_of(row, a, b);
        state.mass = square(state.lever) / (a.inverse_mass + b.inverse_mass);
        state.given = row.impulse;
        only_joints_ = only_joints_ && row.is_joint();
        may_contradict_ = may_contradict_ || row.is_joint();
        if (row.kind == RowKind::rolling) continue;
        const Vec3 velocity = row.relative_velocity(free_[row.a], free_[row.b]);
        const double target =
            glm::dot(row.target, row.normal) * (row.is_joint() ? std::min(1.0, row.drag / state.mass) : 1);
        const double demand = row.kind == RowKind::equality ? target : std::min(0.0, target);
        speed = std::max(speed, square(state.lever) * std::max(length_squared(velocity), square(demand)));
        rounding = std::max(rounding, length_squared(free_[row.a].linear));
        if (!row.is_joint()) continue;

        // A wheel on its axle turns fast while its rows stand still, and that spin is rounded too.
        const double reach = row.jacobian.angular ? square(state.lever) : length_squared(row.jacobian.arm_a);
        rounding = std::max(rounding, reach * length_squared(free_[row.a].angular));
    }
    speed_ = std::sqrt(speed);
    tolerance_ = relative_tolerance * speed_ + rounding_share * std::sqrt(rounding) + least_tolerance;
    double mass = 0;
    for (int i = 0; i < moving_; ++i) mass += 1 / cluster.bodies[i].inverse_mass;
    sane_impulse_ = greatest_leverage * mass * speed_;
}

// Lays the contact points out for the vector loops, all but their impulses.
void ClusterSolver::pack_points() {
    const std::vector<ConstraintRow>& rows = cluster_->rows;
    other_rows_.clear();
    quad_count_ = 0;
    ContactQuad* quad = nullptr;
    for (int i = 0; i < std::ssize(rows); ++i) {
        const ConstraintRow& row = rows[i];
        if (row.kind != RowKind::cone) {
            other_rows_.push_back(i);
            continue;
        }
        if (quad == nullptr || quad->count == quad_size || quad->a != row.a || quad->b != row.b) {
            if (quad_count_ == quads_.size()) quads_.emplace_back();
            quad = &quads_[quad_count_++];
            quad->arm_a = in_every_lane(row.jacobian.arm_a);
            quad->arm_b = in_every_lane(row.jacobian.arm_b);
            quad->normal = quad->target = quad->impulse = {};
            quad->mu = quad->give = {};
            quad->mass = states_[i].mass;
            quad->a = row.a;
            quad->b = row.b;
            quad->count = 0;
            quad->drags = false;
            quad->turns = turns(row.a);
        }
        const int lane = quad->count++;
        quad->rows[lane] = i;
        set_lane(quad->arm_a, lane, row.jacobian.arm_a);
        set_lane(quad->arm_b, lane, row.jacobian.arm_b);
        set_lane(quad->normal, lane, row.normal);
        set_lane(quad->target, lane, row.target);
        quad->mu.lane[lane] = row.mu;
        if (row.drag == infinity) continue;
        quad->give.lane[lane] = 1 / row.drag;
        quad->drags = true;
    }
}

// The motions are the free ones, changed by the momenta in the surplus.
void ClusterSolver::apply_momenta() {
    for (int i = 0; i < moving_; ++i) {
        const Motion change = velocity_change(cluster_->bodies[i], surplus_[i]);
        cluster_->motions[i] = {free_[i].linear + change.linear, free_[i].angular + change.angular};
    }
}

// Applies the rows' impulses to the free motions, and returns by how many m/s the worst row breaks the law.
[[gnu::flatten]] double ClusterSolver::measure() {
    Cluster& cluster = *cluster_;
    const std::span<ContactQuad> points(quads_.data(), quad_count_);
    for (ContactQuad& quad : points) {
        for (int lane = 0; lane < quad.count; ++lane)
            set_lane(quad.impulse, lane, cluster.rows[quad.rows[lane]].impulse);
    }
    surplus_.assign(cluster.bodies.size(), {});
    for (const int i : other_rows_) add_momenta(cluster.rows[i], cluster.rows[i].impulse, surplus_);
    kernels_->add_momenta(quads(), numbers_of(surplus_));
    apply_momenta();
    error_ = kernels_->measure(quads(), numbers_of(cluster.motions), rounding_share);
    for (const int i : other_rows_) {
        const ConstraintRow& row = cluster.rows[i];
        RowState& state = states_[i];
        state.missed = row.relative_velocity(cluster.motions[row.a], cluster.motions[row.b]) - row.target;
        const Vec3 lawful = spring_impulse(row, state.missed, state.mass, parent_load(row, cluster.rows));
        const double wrong = glm::distance(lawful, row.impulse) - rounding_share * glm::length(row.impulse);
        error_ = worse_error(error_, wrong * state.lever / state.mass);
    }
    for (const ContactQuad& quad : points.first(may_contradict_ ? quad_count_ : 0)) {
        for (int lane = 0; lane < quad.count; ++lane) states_[quad.rows[lane]].missed = lane_of(quad.missed, lane);
    }
    work_ += static_cast<std::int64_t>(1 + (quad_count_ + other_rows_.size()) / 2);
    return error_;
}

// One row has a closed form.
bool ClusterSolver::solve_lone_point() {
    Cluster& cluster = *cluster_;
    ConstraintRow& row = cluster.rows[0];
    if (cluster.rows.size() > 1 || (row.drag < infinity && !row.is_joint())) return false;
    row.impulse = lone_impulse(row, row_response(row, cluster.bodies[row.a], cluster.bodies[row.b]),
                               row.relative_velocity(free_[row.a], free_[row.b]) - row.target);
    surplus_.assign(cluster.bodies.size(), {});
    add_momenta(row, row.impulse, surplus_);
    apply_momenta();
    return true;
}

// Redundant points that disagree by a hair take many steps to agree, and change nothing that can be seen. So the
// tolerance widens tenfold at the 4th, 7th, 10th, 13th and 16th Newton step, which takes it to a millionth of the
// speeds. From the 20th it grows as the fourth power of the count, to just short of a rough answer.
double ClusterSolver::good_enough() const {
    double tolerance = tolerance_;
    for (int step = 4; step <= std::min(newton_steps_, 16); step += 3) tolerance *= 10;
    return std::max(allowed_error_, tolerance * std::clamp(square(square(newton_steps_ / 20.0)), 1.0, 9.0));
}

void ClusterSolver::shape_matrix() {
    const Cluster& cluster = *cluster_;
    inertia_.resize(moving_);
    mass_blocks_.assign(moving_, {});
    for (int i = 0; i < moving_; ++i) {
        inertia_[i] = turns(i) ? inverse_of_positive(cluster.bodies[i].inverse_inertia) : Mat3(0);
        add_quarter(mass_blocks_[i], 0, 0, Mat3(1 / cluster.bodies[i].inverse_mass));
        add_quarter(mass_blocks_[i], 3, 3, turns(i) ? inertia_[i] : Mat3(1));
    }
    links_.clear();
    for (const ConstraintRow& row : cluster.rows) {
        const std::pair link(row.a, row.b);
        if (row.b < moving_ && (links_.empty() || links_.back() != link)) links_.push_back(link);
    }
    matrix_.shape(moving_, links_);
    work_ += 2 * moving_ + moving_ * moving_ / 32 + matrix_.block_products() / 16;
}

bool ClusterSolver::runs_away() const {
    for (std::size_t i = 0; i < states_.size(); ++i) {
        if (length_squared(cluster_->rows[i].impulse) > square(sane_impulse_ * states_[i].lever)) return true;
    }
    return false;
}

// Takes proximal steps until the error is small enough. If it stalls, it leaves the best impulses found.
ClusterSolver::Ending ClusterSolver::iterate(double error) {
    Cluster& cluster = *cluster_;
    bool wary = false;
    int stiff_steps = 0;
    const double stiffest = may_contradict_ && cluster.may_be_redundant ? telling_stiffness : greatest_stiffness;
    double least_error = infinity;
    double stiffness = only_joints_ ? first_joint_stiffness : first_stiffness;
    for (int step = 0;; ++step) {
        if (error < least_error) {
            least_error = error;
            for (std::size_t i = 0; i < states_.size(); ++i) states_[i].best = cluster.rows[i].impulse;
        }
        const bool is_early =
            only_joints_ ? step < patient_joint_steps : cluster.may_be_redundant && stiff_steps < patient_joint_steps;
        if (!(may_contradict_ && is_early) && runs_away()) return Ending::ran_away;
        if (error <= good_enough()) return Ending::solved;
        if (step == most_proximal_steps || work_ > budget_) break;
        const bool from_nothing =
            std::ranges::all_of(cluster.rows, [](const ConstraintRow& row) { return row.impulse == Vec3(0); });
        const int steps_before = newton_steps_;
        bool tells = false;
        if (proximal_step(stiffness, error, from_nothing)) {
            tells = may_contradict_ && stiffness >= telling_stiffness;
            for (std::size_t i = 0; tells && i < states_.size(); ++i) states_[i].missed_before = states_[i].missed;
            accept_trial();
            const bool quick = newton_steps_ == steps_before + 1;
            stiffness *=
                wary ? (quick ? wary_quick_stiffening : wary_stiffening) : (quick ? quick_stiffening : stiffening);
        } else {
            stiffness /= softening_after_failure;
            wary = true;
        }
        stiffness = std::clamp(stiffness, least_stiffness, stiffest);
        const double error_before = std::exchange(error, measure());
        stiff_steps += tells ? 1 : 0;
        if (tells && error > good_enough() && has_stopped_changing(error, error_before)) return Ending::contradictory;
    }
    for (std::size_t i = 0; i < states_.size(); ++i) cluster.rows[i].impulse = states_[i].best;
    return Ending::stalled;
}

}  // namespace carom
