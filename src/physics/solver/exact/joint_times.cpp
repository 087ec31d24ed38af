// How long an interval may be where there are joints or forces, and when a rope goes taut.
#include "solver/exact/lasting_joints.hpp"

#include <algorithm>

namespace carom {
namespace {

// The error of an interval goes as the square of these angles, in rad. At these values a pendulum or a spring keeps
// time to about 2 parts in 100,000.
constexpr double joint_turn = 0.015;   // of a rod, an arm or an axis
constexpr double joint_phase = 0.015;  // of a swing or a spring's oscillation
constexpr double joint_spin = 0.06;    // of a body, about any axis
constexpr double damped_share = 0.05;  // of the time in which a damper takes the speed

// Beyond these the method would be unstable.
constexpr double stable_turn = 0.4;
constexpr double stable_phase = 0.8;

constexpr double unseen_speed =
    1e-3;  // m/s; a spring that is slower, and stays within touching distance, need not keep time
constexpr double still_angle = 1e-6;  // rad; a smaller swing is taken for rest

// A large or costly island takes longer intervals, by up to this factor.
constexpr double finely_followed_bodies = 4;
constexpr double finely_followed_work = 30'000;
constexpr double greatest_coarseness = 8;

// Accuracy may shorten an interval to this share of a frame or of the step, and stability to this share of the step.
constexpr double joint_frame = 1.0 / 60;  // s
constexpr double least_accurate_share = 1.0 / 256;
constexpr double least_stable_share = 1.0 / 16384;
constexpr double strained_interval_share = 1.0 / 16;

// A bumper acts only briefly, so for this many intervals of a step it is followed down to this time.
constexpr int bumper_intervals = 1000;
constexpr double shortest_bumper_interval = 1e-9;  // s

constexpr int most_link_halvings = 60;

double turn_rate(const Vec3& spin, const Vec3& arm) {
    return arm == Vec3(0) ? 0 : std::sqrt(length_squared(glm::cross(spin, arm)) / length_squared(arm));
}

// The inverse moments about the two axes across the arm, added up.
double ease_across(const Mat3& inverse_inertia, const Vec3& arm) {
    return inverse_inertia[0][0] + inverse_inertia[1][1] + inverse_inertia[2][2] -
           glm::dot(arm, inverse_inertia * arm) / length_squared(arm);
}

// Gathers the fastest rates in an island, in rad/s.
class PaceFinder {
public:
    PaceFinder(const ExactIsland& island, std::vector<double>& tautness) : island_(island), tautness_(tautness) {
        tautness_.assign(island.bodies.size(), 0);
        for (int i = 0; i < island.member_count; ++i)
            pull_ = std::max(pull_, glm::length(island.bodies[i].outside_acceleration));
    }

    void add(const Link& link) {
        const IslandJoint& joint = island_.rigging.joint_of(link);
        const JointRow& source = island_.rigging.source_of(link);
        const ConstraintRow& row = link.row;
        const Motion& a = island_.motions[row.a];
        const Motion& b = island_.motions[row.b];
        const bool is_loaded = link.lasting && (link.force != 0 || row.kind == RowKind::equality);
        if (row.jacobian.angular) {
            spin_ = std::max({spin_, glm::length(a.angular), glm::length(b.angular)});
            // A hinge's rows turn only with its axis. Other angular rows hold the two bodies together as they turn.
            if (joint.model().kind == JointKind::hinge)
                turn_ = std::max(turn_, std::abs(glm::dot(a.angular, row.normal)));
            return;
        }
        const double shared_mass = 1 / (island_.mobility[row.a].inverse_mass + island_.mobility[row.b].inverse_mass);
        const double held_mass = source.span < infinity ? 0 : shared_mass / 2;
        const bool arms_turn = is_loaded && !joint.model().wound;
        const bool turn_as_one = joint.model().kind == JointKind::weld || joint.model().kind == JointKind::slider;
        add_arm(row.a, turn_as_one ? row.b : row.a, row.jacobian.arm_a, std::abs(link.force), held_mass, arms_turn);
        add_arm(row.b, turn_as_one ? row.a : row.b, row.jacobian.arm_b, std::abs(link.force), held_mass, arms_turn);
        if (source.span == infinity) return;

        const Vec3 of_a = a.linear + glm::cross(a.angular, joint.model().wound ? Vec3(0) : row.jacobian.arm_a);
        const Vec3 of_b = b.linear + glm::cross(b.angular, joint.model().wound ? Vec3(0) : row.jacobian.arm_b);
        const bool is_straight = row.normal == row.jacobian.normal_b;
        // A spring's ends may pass through each other, where its force is as smooth as it is small.
        const double span =
            std::max(source.span, joint.is_spring() ? std::abs(link.gap) + island_.bodies[row.a].outer_radius : 0);
        if (!is_loaded) {
            const double speed = is_straight ? glm::length(of_a - of_b) : glm::length(of_a) + glm::length(of_b);
            slack_turn_ = std::max(slack_turn_, speed / (span + std::abs(link.gap)));
            return;
        }
        const double sideways =
            is_straight ? glm::length(across(of_a - of_b, row.normal))
                        : glm::length(across(of_a, row.normal)) + glm::length(across(of_b, row.jacobian.normal_b));
        add_swing(sideways / span, pull_ / span);
        if (!is_straight || joint.model().wound)
            slack_turn_ = std::max(slack_turn_, std::abs(glm::dot(of_a, row.normal)) / span);
        for (const int index : {row.a, row.b})
            tautness_[index] += 2 * std::abs(link.force) / span * island_.mobility[index].inverse_mass;
    }

    void add(const AppliedForce& force) {
        const ForceDef& def = force.own;
        const int index = island_.index_of(def.body);
        const IslandBody& body = island_.bodies[index];
        if (!body.moves) return;
        const Vec3& spin = island_.motions[index].angular;
        if (def.turns)
            turn_ = std::max(
                {turn_, turn_rate(spin, body.orientation * def.force), turn_rate(spin, body.orientation * def.torque)});
        if (def.torque != Vec3(0)) spin_ = std::max(spin_, glm::length(spin));
        const Vec3 arm = body.orientation * def.at.value_or(Vec3(0));
        if (arm == Vec3(0)) return;
        spin_ = std::max(spin_, glm::length(spin));
        const double stiffness =
            glm::length(def.force) * glm::length(arm) * ease_across(island_.mobility[index].inverse_inertia, arm);
        add_swing(turn_rate(spin, arm), stiffness);
        tautness_[index] += stiffness;
    }

    JointPace pace(double coarseness) const {
        const double tautest = *std::ranges::max_element(tautness_);
        return {coarseness * std::min({joint_turn / turn_, joint_phase / std::sqrt(swing_), joint_spin / spin_}),
                std::min(stable_turn / std::max({turn_, spin_, slack_turn_}), stable_phase / std::sqrt(tautest))};
    }

private:
    // `stiffness` is the square of its angular frequency.
    void add_swing(double rate, double stiffness) {
        turn_ = std::max(turn_, rate);
        if (square(rate) > square(still_angle) * stiffness) swing_ = std::max(swing_, stiffness);
    }

    // A body that turns about a point joint must move `held_mass` at the end of the arm too, and turn `partner`.
    void add_arm(int index, int partner, const Vec3& arm, double force, double held_mass, bool turns_row) {
        const IslandBody& body = island_.bodies[index];
        if (!body.turns || arm == Vec3(0)) return;
        const Vec3& spin = island_.motions[index].angular;
        const double length = glm::length(arm);
        const double ease = std::min(ease_across(island_.mobility[index].inverse_inertia, arm),
                                     ease_across(island_.mobility[partner].inverse_inertia, arm));
        const double held_ease = ease / (1 + ease * held_mass * square(length));
        spin_ = std::max(spin_, glm::length(spin));
        if (turns_row) add_swing(turn_rate(spin, arm), held_mass > 0 ? pull_ * held_mass * length * held_ease : 0);
        tautness_[index] += force * length * held_ease;
    }

    const ExactIsland& island_;
    std::vector<double>& tautness_;
    double pull_ = 0;
    double turn_ = 0;
    double slack_turn_ = 0;  // of what bears no load, or only changes its length
    double spin_ = 0;
    double swing_ = 0;  // a square
};

// Finds when a link's gap next reaches zero. No row turns far in an interval, so the gap has at most one turning point.
class LinkSearch {
public:
    LinkSearch(ExactIsland& island, const Link& link, double way) : island_(island), link_(link), way_(way) {}

    double run(double horizon) {
        const double closing = way_ * closing_of(island_, link_);
        floor_ = std::min(way_ * link_.gap, 0.0);
        const Look end = look_at(horizon);
        if (end.gap < floor_) return crossing(horizon);
        if (closing <= 0 || end.closing >= 0) return infinity;

        // It turns back within the interval. The tangents at the two ends bound how near it comes.
        if (std::max(way_ * link_.gap - closing * horizon, end.gap + end.closing * horizon) > floor_) return infinity;
        double before = 0;
        double after = horizon;
        for (int halving = 0; halving < most_link_halvings / 2; ++halving) {
            const double middle = (before + after) / 2;
            const Look look = look_at(middle);
            if (look.gap < floor_) return crossing(middle);
            (look.closing > 0 ? before : after) = middle;
        }
        return infinity;
    }

private:
    struct Look {
        double gap = 0;
        double closing = 0;
    };

    Look look_at(double time) {
        std::array<BodyState, 4> states;
        const JointRow row =
            island_.rigging.rows_after(island_, island_.rigging.joint_of(link_), time, states).rows[link_.index];
        const auto motion = [&](JointSide side) {
            const BodyState& state = states[static_cast<std::size_t>(side)];
            return Motion{state.velocity, state.angular_velocity};
        };
        island_.result.work += 2;
        const Vec3 velocity =
            joint_velocity({.jacobian = row.jacobian, .normal = row.normal}, motion(row.first), motion(row.second));
        return {way_ * row.gap, way_ * glm::dot(velocity, row.normal)};
    }

    // Newton's method, kept within a bracket. At `after` the gap is below the floor.
    double crossing(double after) {
        double before = 0;
        double time = after;
        for (int halving = 0; halving < most_link_halvings; ++halving) {
            const Look look = look_at(time);
            const double above = look.gap - floor_;
            if (look.closing > 0 && std::abs(above) <= bumper_margin(look.closing) / 2) return time;
            (above < 0 ? after : before) = time;
            time += above / look.closing;
            if (!(look.closing > 0 && time > before && time < after)) time = (before + after) / 2;
        }
        return after;
    }

    ExactIsland& island_;
    const Link& link_;
    double way_;  // −1 looks for a pressed bumper to open
    double floor_ = 0;
};

}  // namespace

double LastingJoints::coarseness() const {
    const double by_size = island_->member_count / finely_followed_bodies;
    const double by_work = static_cast<double>(island_->result.work) / finely_followed_work;
    return std::clamp(std::max(by_size, by_work), 1.0, greatest_coarseness);
}

JointPace LastingJoints::pace() const {
    const ExactIsland& island = *island_;
    const Rigging& rigging = island.rigging;
    PaceFinder finder(island, tautness_);
    for (const Link& link : rigging.links) finder.add(link);
    for (const AppliedForce* force : rigging.acting_forces()) finder.add(*force);
    JointPace pace = finder.pace(coarseness());
    for (const Entry& entry : entries_) {
        const Link& link = link_of(entry);
        if (!rigging.joint_of(link).is_spring()) continue;
        const JointModel& model = rigging.joint_of(link).model();
        const double frequency = std::sqrt(model.stiffness * entry.ease);
        const double speed = std::max(std::abs(entry.closing), glm::length(island.row_velocity(link.row)));
        if (speed <= least_impact_speed) continue;
        const double seconds =
            coarseness() * std::min(joint_phase / frequency, damped_share / (model.damping * entry.ease));
        if (speed > std::min(frequency * touching_distance, unseen_speed))
            pace.accurate = std::min(pace.accurate, seconds);
        if (model.push_only && speed > island.still_speed()) pace.of_bumpers = std::min(pace.of_bumpers, seconds);
    }
    return pace;
}

double LastingJoints::steady_time(double& shortest) const {
    const double step = island_->settings->time_step;
    const JointPace found = pace();
    const double least_accurate = coarseness() * least_accurate_share * std::min(step, joint_frame);
    double seconds =
        std::max(std::min(std::max(found.accurate, least_accurate), found.stable), least_stable_share * step);
    if (intervals_ < bumper_intervals)
        seconds = std::min(seconds, std::max(found.of_bumpers, shortest_bumper_interval));
    if (strained_) seconds = std::max(seconds, strained_interval_share * std::min(step, joint_frame));
    shortest = std::min(shortest, seconds);
    return seconds;
}

double time_to_next_link(ExactIsland& island, double horizon) {
    for (const Link& link : island.rigging.links) {
        if (link.row.kind != RowKind::limit || link.yields) continue;
        const bool is_bumper = island.rigging.joint_of(link).is_spring();
        if (link.lasting && (!is_bumper || link.gap >= 0)) continue;
        horizon = std::min(horizon, LinkSearch(island, link, link.lasting ? -1 : 1).run(horizon));
    }
    return horizon;
}

}  // namespace carom
