// Which points are in lasting contact, and for how long one set of forces can hold them.
#include "solver/exact/lasting_contact.hpp"

#include "core/tolerances.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double steady_turn = 0.03;    // rad that a touching box may turn under one set of forces
constexpr double steady_travel = 0.03;  // share of its size that a body may travel over an edge or a round
constexpr double most_intervals = 128;  // that those limits may cut a step into
constexpr int most_timed_landings = 6;  // a step
constexpr int most_timed_stops = 3;     // a step; further slides end at the end of an interval

// The torque, for each newton of load, that slows a ball on level ground by rolling × g.
double rolling_lever(const Group& group, const GroupPair& pair) {
    double lever = infinity;
    for (const int index : {pair.a, pair.b}) {
        const GroupBody& body = group.bodies[index];
        if (!body.turns || body.now.shape.kind != ShapeKind::sphere) continue;
        const double radius = body.now.shape.radius();
        const double inertia = (body.inertia.x + body.inertia.y + body.inertia.z) / 3;
        lever = std::min(lever, radius + inertia / (body.mass * radius));
    }
    return lever < infinity ? pair.law.rolling * lever : 0;
}

// Gaps that are mere rounding are kept. A face's corners are treated alike, or one would take the load off the rest.
double gap_to_close(const Group& group, const GroupPoint& point) {
    const GroupPair& pair = group.pairs[point.pair];
    const double height = std::max(pair.reach(), group.hop_height(pair));
    const bool ajar = std::ranges::any_of(
        std::span(group.points).subspan(pair.first_point, pair.point_count), [&](const GroupPoint& other) {
            return other.contact.gap > touching_distance / 4 && other.contact.gap <= height;
        });
    return ajar ? std::max(point.contact.gap, -touching_distance / 2) : 0;
}

const Load* nearest_load(const Group& group, const GroupPoint& point) {
    const Load* nearest = nullptr;
    double least = square(0.01 * group.pairs[point.pair].size);
    for (auto load = std::ranges::lower_bound(group.loads, point.pair, {}, &Load::pair);
         load != group.loads.end() && load->pair == point.pair; ++load) {
        const double distance = length_squared(load->point - point.contact.point);
        if (distance >= least) continue;
        least = distance;
        nearest = &*load;
    }
    return nearest;
}

}  // namespace

double LastingContact::plan(Group& group) {
    group_ = &group;
    choose_points(true);
    if (holds_.empty()) {
        adopt_forces();
        return group.remaining();
    }
    group.read_motions();
    double seconds = fit_to_step(std::min(steady_time(), time_to_land()));
    solve_forces(seconds);

    // The forces may speed things up so much that they do not hold for so long.
    if (const double steady = steady_time(); steady < 0.7 * seconds) {
        seconds = fit_to_step(std::sqrt(steady * seconds));
        solve_forces(seconds);
    }
    seconds = time_to_stop(seconds);
    correct_for_curves(seconds);
    adopt_forces();
    return std::min(seconds, group.remaining());
}

void LastingContact::weigh(Group& group) {
    group_ = &group;
    choose_points(false);
    if (holds_.empty()) return;
    solve_forces(group.settings->time_step / most_intervals);
    adopt_forces();
    keep_loads();
}

void LastingContact::choose_points(bool closing_ones_too) {
    Group& group = *group_;
    const double still = group.still_speed();
    holds_.clear();
    any_hops_ = false;
    group.rows.clear();
    points_of_body_.assign(group.bodies.size(), 0);
    for (int index = 0; index < static_cast<int>(group.points.size()); ++index) {
        GroupPoint& point = group.points[index];
        point.lasting = false;
        const GroupPair& pair = group.pairs[point.pair];
        const bool may_hop = pair.engaged && closing_ones_too;
        if (!point.touches && !(may_hop && point.contact.gap <= group.hop_height(pair))) continue;
        const MovingShape& a = group.bodies[pair.a].now;
        const MovingShape& b = group.bodies[pair.b].now;
        const Vec3 velocity = a.velocity_at(point.contact.point) - b.velocity_at(point.contact.point);
        const double closing = glm::dot(velocity, point.contact.normal);
        const double slow = may_hop ? group.hop_speed(pair) : still;
        if (closing < -slow || (closing > slow && !point.touches)) continue;
        if (closing > still && (!closing_ones_too || skimming_time(point.contact, a, b, closing) > 0)) continue;

        point.lasting = true;
        ++points_of_body_[pair.a];
        ++points_of_body_[pair.b];
        const Load* load = nearest_load(group, point);
        const ConstraintRow row = group.row_at(pair, point.contact);
        holds_.push_back({.point = index,
                          .velocity = velocity,
                          .holding = length_squared(slip_of(row, velocity)) < square(holding_speed),
                          .hops = !point.touches || closing < -still,
                          .gap_to_close = gap_to_close(group, point),
                          .force = load != nullptr ? load->force : Vec3(0),
                          .arrived = point.contact});
        group.rows.push_back(row);
        any_hops_ = any_hops_ || holds_.back().hops || holds_.back().gap_to_close > 0;

        const double lever = pair.law.rolling > 0 ? rolling_lever(group, pair) : 0;
        if (lever == 0) continue;
        holds_.push_back({.point = index,
                          .velocity = a.angular_velocity - b.angular_velocity,
                          .force = load != nullptr ? load->rolling_torque : Vec3(0),
                          .arrived = point.contact});
        group.rows.push_back(rolling_row(row, static_cast<int>(group.rows.size()) - 1, lever));
    }
}

// For how long the contacts keep their shape, at the velocities in group.motions.
double LastingContact::steady_time() const {
    const Group& group = *group_;
    double seconds = infinity;
    for (const Hold& hold : holds_) {
        const GroupPoint& point = group.points[hold.point];
        const GroupPair& pair = group.pairs[point.pair];
        const auto moving = [&](int index) {
            const Motion& motion = group.motions[index];
            if (group.bodies[index].is_box()) seconds = std::min(seconds, steady_turn / glm::length(motion.angular));
            return MovingShape{group.bodies[index].now, motion.linear, motion.angular};
        };
        const Vec3 travel = travel_velocity(point.contact, moving(pair.a), moving(pair.b));
        seconds = std::min(seconds, (point.contact.room + steady_travel * pair.size) / glm::length(travel));
    }
    return seconds;
}

// A steady force that stops a hop just as it lands takes this long. Over a longer time it would let the corner dip.
double LastingContact::time_to_land() {
    const Group& group = *group_;
    double seconds = infinity;
    if (!any_hops_ || landings_timed_ >= most_timed_landings) return seconds;
    for (const Hold& hold : holds_) {
        const ContactPoint& contact = group.points[hold.point].contact;
        const double closing = group.closing(group.points[hold.point]);
        if (hold.hops && closing > group.still_speed()) seconds = std::min(seconds, 2 * contact.gap / closing);
    }
    if (seconds < group.remaining()) ++landings_timed_;
    return seconds;
}

// Equal intervals up to the end of the step. Forces over a mere sliver would be mostly rounding, so those look past it.
double LastingContact::fit_to_step(double seconds) const {
    const double shortest = group_->settings->time_step / most_intervals;
    const double remaining = std::max(group_->remaining(), shortest);
    return remaining / std::max(1.0, std::ceil(remaining / std::max(seconds, shortest)));
}

// If a slide or a roll ends within the interval, the interval ends there. Returns its length.
double LastingContact::time_to_stop(double seconds) {
    Group& group = *group_;
    const auto stops = [&](std::size_t i) {
        const ConstraintRow& row = group.rows[i];
        const Hold& contact = row.parent == no_parent ? holds_[i] : holds_[row.parent];
        if (row.mu == 0 || row.drag < infinity || !contact.loaded) return false;
        const double slip = glm::length(slip_of(row, holds_[i].velocity));
        return slip * seconds > 10 * touching_distance &&
               glm::length(slip_of(row, group.row_velocity(row) - row.target)) < 1e-6 * slip;
    };
    stopping_.clear();
    for (std::size_t i = 0; i < holds_.size() && stops_timed_ + group.settlings < most_timed_stops; ++i) {
        if (stops(i)) stopping_.push_back(i);
    }
    if (stopping_.empty()) return seconds;
    ++stops_timed_;

    const double probe = seconds / 64;
    solve_forces(probe);
    for (const std::size_t i : stopping_) {
        const ConstraintRow& row = group.rows[i];
        const Vec3 slip = slip_of(row, holds_[i].velocity);
        const double slowing = glm::dot(slip, slip - (group.row_velocity(row) - row.target));
        if (slowing > 0) seconds = std::min(seconds, probe * std::max(1.0, length_squared(slip) / slowing));
    }
    solve_forces(seconds);
    return seconds;
}

}  // namespace carom
