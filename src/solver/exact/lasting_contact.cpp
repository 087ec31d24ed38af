#include "solver/exact/lasting_contact.hpp"

#include "core/tolerances.hpp"
#include "dynamics/sliding.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double steady_turn = 0.03;    // rad that a touching box may turn under one set of forces
constexpr double steady_travel = 0.03;  // share of its size that a body may travel over an edge or a round
constexpr double most_intervals = 128;  // that those limits may cut a step into
constexpr int most_timed_stops = 3;     // a step; further slides end at the end of an interval
constexpr double least_bearing = 1e-6;  // m/s² that a force must give to count as bearing weight

bool drags(const Coefficients& law) { return law.f > 0 && !law.frictionless(); }

Vec3 slip_of(const ContactRow& row, const Vec3& velocity) { return across(velocity, row.normal); }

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
    double seconds = fit_to_step(steady_time());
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
        ContactRow row = group.row_at(pair, point.contact);
        holds_.push_back({.point = index,
                          .velocity = velocity,
                          .holding = length_squared(slip_of(row, velocity)) < square(holding_speed),
                          .hops = !point.touches || closing < -still,
                          .force = load != nullptr ? load->force : Vec3(0),
                          .arrived = point.contact});
        group.rows.push_back(row);

        row.resists_rolling = true;
        row.mu = pair.law.rolling > 0 ? rolling_lever(group, pair) : 0;
        if (row.mu == 0) continue;
        holds_.push_back({.point = index,
                          .velocity = a.angular_velocity - b.angular_velocity,
                          .force = load != nullptr ? load->rolling_torque : Vec3(0),
                          .arrived = point.contact});
        group.rows.push_back(row);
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

// Equal intervals up to the end of the step. Forces over a mere sliver would be mostly rounding, so those look past it.
double LastingContact::fit_to_step(double seconds) const {
    const double shortest = group_->settings->time_step / most_intervals;
    const double remaining = std::max(group_->remaining(), shortest);
    return remaining / std::max(1.0, std::ceil(remaining / std::max(seconds, shortest)));
}

void LastingContact::solve_forces(double seconds) {
    share_drag();
    aim_rows(seconds);
    solve_from_free_motion(seconds, Unknowns::shown_forces);
    for (int again = 0; again < 3; ++again) {
        const bool broke_away = break_away();
        if (!share_drag() && !broke_away) break;
        aim_rows(seconds);
        solve_from_free_motion(seconds, Unknowns::impulses);
    }
}

void LastingContact::aim_rows(double seconds) {
    Group& group = *group_;
    shapes_.resize(group.bodies.size());
    for (std::size_t i = 0; i < group.bodies.size(); ++i) {
        GroupBody& body = group.bodies[i];
        body.acceleration = body.torque = Vec3(0);
        if (points_of_body_[i] > 0) shapes_[i] = shape_after(body, seconds);
    }
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        ContactRow& row = group.rows[i];
        const Hold& hold = holds_[i];
        if (row.resists_rolling) continue;
        const ContactPoint& contact = group.points[hold.point].contact;
        const Coefficients& law = group.pairs[group.points[hold.point].pair].law;

        // Turning and curved surfaces change v_ab with no force at all. The target takes that in advance.
        const MovingShape& a = shapes_[row.a];
        const MovingShape& b = shapes_[row.b];
        const ContactPoint later =
            follow_contact_point(contact, group.bodies[row.a].now, group.bodies[row.b].now, a, b);
        const Vec3 coasting = a.velocity_at(later.point) - b.velocity_at(later.point);
        const double closing = glm::dot(hold.velocity, row.normal);
        const double slack = contact.gap > touching_distance / 4 ? 2 * contact.gap / seconds : 0;
        const double curving = glm::dot(coasting, later.normal) - closing;
        row.target = (slack - (hold.hops ? closing : std::min(closing, group.still_speed())) - curving) * row.normal -
                     slip_of(row, coasting - hold.velocity);
        row.mu = law.frictionless() ? 0 : (hold.holding && !drags(law) ? law.mu_static : law.mu);
        if (drags(law)) set_drag(row, hold, seconds);
    }
    group.result.work += static_cast<std::int64_t>(holds_.size());
}

// A slip s under a drag that keeps the share f a second obeys s′ = s ln f + (other forces). This is its exact
// solution, written as an impulse that depends on the slip at both ends of the interval.
void LastingContact::set_drag(ContactRow& row, const Hold& hold, double seconds) const {
    const Group& group = *group_;
    const Vec3 tangent = slip_direction(hold.velocity, row.normal);
    double inverse_mass = 0;
    for (const int index : {row.a, row.b}) {
        const Mobility& body = group.mobility[index];
        const Vec3 lever = glm::cross(index == row.a ? row.arm_a : row.arm_b, tangent);
        const bool lies_flat = group.bodies[index].is_box() && points_of_body_[index] >= 3;
        inverse_mass += body.inverse_mass + (lies_flat ? 0 : glm::dot(lever, body.inverse_inertia * lever));
    }
    const double decay = -std::log(group.pairs[group.points[hold.point].pair].law.f) * seconds;
    const double by_end = decay < 1e-4 ? decay / 2 * (1 + decay / 6) : -decay / std::expm1(-decay) - 1;
    row.drag = std::max(hold.share, 1e-12) * by_end / inverse_mass;
    row.target -= slip_of(row, hold.velocity) * ((decay - by_end) / by_end);
}

// Shares each body's drag among its points by their load. Returns whether any share changed.
bool LastingContact::share_drag() {
    const Group& group = *group_;
    const auto dragged = [&](std::size_t i) {
        return !group.rows[i].resists_rolling && drags(group.pairs[group.points[holds_[i].point].pair].law);
    };
    // All that is static counts as one surface, so that a box across two tiles is dragged once.
    const auto slot = [&](std::size_t i) {
        const ContactRow& row = group.rows[i];
        return row.b < group.member_count ? group.member_count + group.points[holds_[i].point].pair : row.a;
    };
    const auto load = [&](std::size_t i) { return std::max(1e-200, glm::dot(holds_[i].force, group.rows[i].normal)); };
    load_of_body_.clear();
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        if (!dragged(i)) continue;
        load_of_body_.resize(group.member_count + group.pairs.size());
        load_of_body_[slot(i)] += load(i);
    }
    bool changed = false;
    for (std::size_t i = 0; i < holds_.size() && !load_of_body_.empty(); ++i) {
        if (!dragged(i)) continue;
        const double share = load(i) / load_of_body_[slot(i)];
        changed = changed || std::abs(share - holds_[i].share) > 1e-6;
        holds_[i].share = share;
    }
    return changed;
}

void LastingContact::solve_from_free_motion(double seconds, Unknowns unknowns) {
    Group& group = *group_;
    group.read_motions();
    for (int i = 0; i < group.member_count; ++i) {
        group.motions[i].linear += group.bodies[i].outside_acceleration * seconds;
    }
    if (group.pushed >= 0) {
        group.motions[group.pushed].angular +=
            group.mobility[group.pushed].inverse_inertia * group.bodies[group.pushed].outside_torque * seconds;
    }
    for (std::size_t i = 0; i < holds_.size(); ++i) group.rows[i].impulse = holds_[i].force * seconds;
    group.solve_rows(unknowns);
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        const ContactRow& row = group.rows[i];
        holds_[i].force = row.impulse / seconds;
        const double inverse_mass = std::max(group.mobility[row.a].inverse_mass, group.mobility[row.b].inverse_mass);
        holds_[i].loaded = !row.resists_rolling && glm::dot(holds_[i].force, row.normal) * inverse_mass > least_bearing;
    }
}

// A contact that mu_static could not hold slides under mu. Returns whether there was one.
bool LastingContact::break_away() {
    const Group& group = *group_;
    bool broke = false;
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        const ContactRow& row = group.rows[i];
        Hold& hold = holds_[i];
        if (!hold.holding || row.mu <= group.pairs[group.points[hold.point].pair].law.mu) continue;
        if (length_squared(slip_of(row, group.row_velocity(row) - row.target)) < square(1e-3 * holding_speed)) continue;
        hold.holding = false;
        broke = true;
    }
    return broke;
}

// If a slide or a roll ends within the interval, the interval ends there. Returns its length.
double LastingContact::time_to_stop(double seconds) {
    Group& group = *group_;
    const auto stops = [&](std::size_t i) {
        const ContactRow& row = group.rows[i];
        if (row.mu == 0 || row.drag < infinity || !holds_[row.resists_rolling ? i - 1 : i].loaded) return false;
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
        const ContactRow& row = group.rows[i];
        const Vec3 slip = slip_of(row, holds_[i].velocity);
        const double slowing = glm::dot(slip, slip - (group.row_velocity(row) - row.target));
        if (slowing > 0) seconds = std::min(seconds, probe * std::max(1.0, length_squared(slip) / slowing));
    }
    solve_forces(seconds);
    return seconds;
}

// Follows the forces to the end of the interval, and mends what the targets did not foresee.
void LastingContact::correct_for_curves(double seconds) {
    Group& group = *group_;
    adopt_forces();
    for (int i = 0; i < group.member_count; ++i) {
        if (points_of_body_[i] > 0) shapes_[i] = shape_after(group.bodies[i], seconds);
    }
    bool matters = false;
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        ContactRow& row = group.rows[i];
        if (row.resists_rolling) continue;
        const ContactPoint& contact = group.points[holds_[i].point].contact;
        const double gap = follow_contact_point(contact, group.bodies[row.a].now, group.bodies[row.b].now,
                                                shapes_[row.a], shapes_[row.b])
                               .gap;
        const Vec3 missed = group.row_velocity(row) - row.target;
        const double meant =
            (contact.gap > touching_distance / 4 ? 0 : contact.gap) - glm::dot(missed, row.normal) * seconds / 2;
        row.target += 2 * (gap - meant) / seconds * row.normal;
        matters = matters || (holds_[i].loaded ? std::abs(gap - meant) > touching_distance / 50
                                               : gap < std::min(meant, 0.0) - touching_distance / 4);

        // The first half of a slide's friction opposes the slip at the start, as the second half does that at the end.
        const Vec3 slip = slip_of(row, holds_[i].velocity);
        if (row.mu == 0 || row.drag < infinity || holds_[i].holding) continue;
        if (length_squared(slip_of(row, missed) - slip) > 0.25 * length_squared(slip)) continue;
        row.target -= 30.0 * slip;
        matters =
            matters || length_squared(glm::cross(slip, slip_of(row, missed))) > square(1e-4 * length_squared(slip));
    }
    group.result.work += static_cast<std::int64_t>(holds_.size());
    if (matters) solve_from_free_motion(seconds, Unknowns::impulses);
}

void LastingContact::adopt_forces() {
    Group& group = *group_;
    for (GroupBody& body : group.bodies) {
        body.acceleration = body.outside_acceleration;
        body.torque = body.outside_torque;
    }
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        const ContactRow& row = group.rows[i];
        for (const int index : {row.a, row.b}) {
            GroupBody& body = group.bodies[index];
            const Motion push =
                index == row.a ? row.momentum(-holds_[i].force, row.arm_a) : row.momentum(holds_[i].force, row.arm_b);
            body.acceleration += push.linear * group.mobility[index].inverse_mass;
            if (body.turns) body.torque += push.angular;
        }
    }
}

void LastingContact::keep_loads() {
    Group& group = *group_;
    for (GroupPair& pair : group.pairs) pair.bears_weight = pair.engaged = false;
    group.loads.clear();
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        const Hold& hold = holds_[i];
        if (group.rows[i].resists_rolling && holds_[i - 1].loaded) group.loads.back().rolling_torque = hold.force;
        const int pair = group.points[hold.point].pair;
        group.pairs[pair].engaged = true;
        if (!hold.loaded) continue;
        group.pairs[pair].bears_weight = true;
        group.loads.push_back({pair, hold.arrived.point, hold.force});
    }
}

void LastingContact::advance(Group& group, double seconds) {
    group_ = &group;
    shapes_.resize(group.bodies.size());
    halfway_.assign(group.bodies.size(), {});
    for (std::size_t i = 0; i < group.bodies.size(); ++i) {
        if (points_of_body_[i] > 0) shapes_[i] = group.bodies[i].now;
    }
    for (int i = 0; i < group.member_count; ++i) {
        GroupBody& body = group.bodies[i];
        const Vec3 start = body.now.position;
        const Vec3 bend =
            start + body.now.velocity * (seconds / 2);  // a parabola keeps within its three control points
        const Vec3 midway_velocity = body.now.velocity + body.acceleration * (seconds / 2);
        const BodyState end = state_after(body, seconds, false);
        group.result.work += tumble_work(body, seconds);
        Bounds& path = group.result.paths[i];
        path = {glm::min(path.lower, glm::min(bend, end.position)), glm::max(path.upper, glm::max(bend, end.position))};
        if (points_of_body_[i] > 0 || i == group.pushed) {
            halfway_[i] = {midway_velocity,
                           body.now.angular_velocity + group.mobility[i].inverse_inertia * body.torque * (seconds / 2)};
        }
        const Vec3 spin_before = body.now.angular_velocity;
        body.now.position = end.position;
        body.now.velocity = end.velocity;
        body.now.angular_velocity = end.angular_velocity;
        group.set_orientation(i, end.orientation);
        if (points_of_body_[i] > 0) body.now.velocity = midway_velocity + body.outside_acceleration * (seconds / 2);
        if (i != group.pushed) continue;
        body.now.angular_velocity += group.mobility[i].inverse_inertia * body.outside_torque * (seconds / 2);
        const Vec3 mean_spin =
            (spin_before + halfway_[i].angular + end.angular_velocity + body.now.angular_velocity) / 4.0;
        group.result.energy.added_by_user +=
            body.mass * glm::dot(body.outside_acceleration - group.settings->gravity, end.position - start) +
            glm::dot(body.outside_torque, mean_spin) * seconds;
        body.disturbed = true;
    }
    group.result.work += 1 + group.member_count / 2;
    if (!holds_.empty()) finish_forces(seconds);
    keep_loads();
}

// Gives the second half of each force, where the bodies now are, so that no contact is left closing.
void LastingContact::finish_forces(double seconds) {
    Group& group = *group_;

    for (std::size_t i = 0; i < holds_.size(); ++i) {
        ContactRow& row = group.rows[i];
        Hold& hold = holds_[i];
        const GroupPair& pair = group.pairs[group.points[hold.point].pair];
        const Vec3 impulse = hold.force * (seconds / 2);
        book(hold, row, impulse, hold.velocity, row.relative_velocity(halfway_[row.a], halfway_[row.b]));

        hold.arrived = follow_contact_point(hold.arrived, shapes_[row.a], shapes_[row.b], group.bodies[row.a].now,
                                            group.bodies[row.b].now);
        const ContactRow planned = row;
        row = group.row_at(pair, hold.arrived);
        row.resists_rolling = planned.resists_rolling;
        row.mu = planned.mu;
        row.impulse = impulse;
        if (planned.drag < infinity) {
            set_drag(row, hold, seconds);
            row.drag /= 2;
        }
        // A point that has lifted off is free until it lands.
        if (row.resists_rolling || hold.arrived.gap <= (hold.loaded ? pair.loaded_reach() : pair.reach())) continue;
        row.target += 1e3 * (1 + glm::length(hold.velocity)) * row.normal;
        hold.loaded = false;
    }
    group.read_motions();
    for (int i = 0; i < group.member_count; ++i) halfway_[i].angular = group.motions[i].angular;
    group.solve_rows();
    group.write_motions();

    for (std::size_t i = 0; i < holds_.size(); ++i) {
        const ContactRow& row = group.rows[i];
        book(holds_[i], row, row.impulse, row.relative_velocity(halfway_[row.a], halfway_[row.b]),
             group.row_velocity(row));
    }
    group.result.work += static_cast<std::int64_t>(holds_.size());
}

// A normal force does no work unless it catches a hop. What it seems to do otherwise is error, left for the ledger to
// show.
void LastingContact::book(const Hold& hold, const ContactRow& row, const Vec3& impulse, const Vec3& before,
                          const Vec3& after) {
    EnergyFlow flow;
    book_impulse(flow, impulse, row.resists_rolling ? Vec3(0) : row.normal, before, after);
    if (!hold.hops) flow.lost_to_restitution = 0;
    group_->result.energy += flow;
}

void LastingContact::record_contacts(Group& group) const {
    for (const Hold& hold : holds_) {
        if (!hold.loaded) continue;
        const GroupPair& pair = group.pairs[group.points[hold.point].pair];
        const ContactPoint& contact = hold.arrived;
        const GroupBody& a = group.bodies[pair.a];
        const GroupBody& b = group.bodies[pair.b];
        const Vec3 slip = across(a.now.velocity_at(contact.point) - b.now.velocity_at(contact.point), contact.normal);
        const bool holds = length_squared(slip) < square(holding_speed);
        const Vec3& planned_normal = group.points[hold.point].contact.normal;
        const Vec3 force =
            planned_normal == contact.normal ? hold.force : Quat(planned_normal, contact.normal) * hold.force;
        const FrictionState state = holds ? FrictionState::grip : FrictionState::slide;
        group.result.contacts.push_back({.a = a.id,
                                         .b = b.id,
                                         .point = contact.point,
                                         .normal = contact.normal,
                                         .force = force,
                                         .slip = slip,
                                         .limit = holds && !drags(pair.law) ? pair.law.mu_static : pair.law.mu,
                                         .state = pair.law.frictionless() ? FrictionState::frictionless : state});
    }
}

}  // namespace carom
