// Which points are in lasting contact, and for how long one set of forces can hold them.
#include "solver/exact/lasting_contact.hpp"

#include "core/assert.hpp"
#include "core/tolerances.hpp"
#include "solver/exact/footing.hpp"

#include <algorithm>

namespace carom {
namespace {

// Forces are held steady through an interval, so it must end before the contacts have changed much.
constexpr double steady_turn = 0.03;      // rad that a touching body may turn
constexpr double steady_travel = 0.03;    // share of its size that a body may travel over an edge or a curved surface
constexpr double steady_run = 0.06;       // rad that a point may run round a rim
constexpr double true_spin_share = 1e-6;  // a round body that wobbles by less of its spin may turn any amount
constexpr double steady_phase = 0.1;      // rad of a swing, however small the swing is
constexpr double least_swing = 1e-6;      // rad; a smaller one is taken for rest
constexpr double swinging_rows = 8;       // with more rows than this, that limit is eased in proportion
constexpr double replanning_share = 0.7;  // forces that hold for less of their interval than this are found again

// Those limits may shorten an interval to this share of the step, of a frame, or of the time in which the smallest body
// falls by its own size, whichever is least. But they may not cut a step into more than so many.
constexpr double shortest_share = 1.0 / 128;
constexpr double frame_time = 1.0 / 60;  // s
constexpr double most_intervals = 8192;

// Where round parts scrape, an interval is halved until it misplaces no more than this share of the energy in play.
// That may take it this far below the shortest, and may be done so often in a step.
constexpr double scraping_error_share = 1e-5;
constexpr double finest_share = 1.0 / 256;
constexpr int most_refinements = 512;

// A step is busy once this many impacts and landings have cut it short. The next will come soon too, so forces are
// planned only for a few times the last interval, and solved only to what could start a false landing.
constexpr int busy_cuts = 4;
constexpr double busy_horizon = 4;
constexpr double busy_error = least_impact_speed / 3;

// Landings and stops are given their true times only so often in a step, since each costs an interval. Further ones
// take place at the end of an interval.
constexpr int most_timed_landings = 6;
constexpr int most_timed_stops = 3;

constexpr double shortest_timed_slide = 10 * touching_distance;  // m; the end of a shorter one cannot be seen
constexpr double stopped_slip_share = 1e-6;  // a slide that keeps less of its slip than this has ended
constexpr double probe_share = 1.0 / 64;     // of an interval: short enough to measure a slide's first slowing

constexpr double instant_share = 1.0 / 256;  // of an interval
constexpr double shortest_instant = 3e-6;    // s, a metre from the origin; over less, rounding would show in the forces

constexpr double same_point_share = 0.01;  // of a pair's size; a point this near to an earlier one takes over its load

// The torque, for each newton of load, that slows a round body on level ground by rolling × g.
double rolling_lever(const ExactIsland& island, const IslandPair& pair, const ContactPoint& contact) {
    double lever = infinity;
    for (const int index : {pair.a, pair.b}) {
        const IslandBody& body = island.bodies[index];
        if (body.moves && body.turns && contact.rolls(index == pair.a ? contact.part_a : contact.part_b))
            lever = std::min(lever, rolling_arm(body.now.shape, body.mass, body.inertia));
    }
    return lever < infinity ? pair.law.rolling * lever : 0;
}

// Whether the body only spins about an axis that it is the same all round, which changes nothing at a round part.
bool spins_true(const IslandBody& body, const Vec3& spin, const ContactPoint& contact, ShapePart part) {
    if (!contact.rolls(part) || body.now.shape.is_loaded() || body.inertia.moments.x != body.inertia.moments.z)
        return false;
    return length_squared(across(spin, body.now.axes[1])) <= square(true_spin_share) * length_squared(spin);
}

// The body whose tilted rim stands on a face of the other, if any.
const MovingShape* rim_on_face(const ContactPoint& contact, const MovingShape& a, const MovingShape& b) {
    if (contact.feature != ContactFeature::curved) return nullptr;
    if (contact.part_a == ShapePart::face && contact.part_b == ShapePart::rim) return &b;
    return contact.part_b == ShapePart::face && contact.part_a == ShapePart::rim ? &a : nullptr;
}

// The rate, in rad/s, at which the point of a tilted rim runs round it. That grows without bound as the rim comes
// level.
double rim_rate(const ContactPoint& contact, const MovingShape& a, const MovingShape& b) {
    const MovingShape* can = rim_on_face(contact, a, b);
    if (can == nullptr) return 0;
    const Vec3& axis = can->axes[1];
    const Vec3 tangent = glm::cross(axis, contact.normal);
    return std::abs(glm::dot(glm::cross(a.angular_velocity - b.angular_velocity, axis), tangent)) /
           length_squared(tangent);
}

// The mean speed at which the meeting of two curves slides over both bodies, if they coast for so long. It is far more
// than their own where they are nearly parallel.
double slide_speed(const ContactPoint& contact, const MovingShape& a, const MovingShape& b, double seconds) {
    if (contact.feature != ContactFeature::curved || contact.part_a == ShapePart::face ||
        contact.part_b == ShapePart::face)
        return 0;
    const auto coasted = [&](const MovingShape& body) {
        return PlacedShape{body.shape, body.position + body.velocity * seconds,
                           glm::mat3_cast(turn_by(body.angular_velocity * seconds)) * body.axes};
    };
    const Vec3 velocity = (follow_contact_point(contact, a, b, coasted(a), coasted(b)).point - contact.point) / seconds;
    return std::min(glm::distance(velocity, a.velocity), glm::distance(velocity, b.velocity));
}

// How far the forces should close this point's gap. Gaps that are mere rounding are left alone. If any point of the
// pair has a real gap, all are closed: otherwise one corner of a face would take the load off the rest.
double gap_to_close(const ExactIsland& island, const IslandPoint& point) {
    const IslandPair& pair = island.pairs[point.pair];
    const double height = std::max(pair.reach(), island.hop_height(pair));
    const bool ajar = std::ranges::any_of(island.points_of(pair), [&](const IslandPoint& other) {
        return other.contact.gap > touching_distance / 4 && other.contact.gap <= height;
    });
    return ajar ? std::max(point.contact.gap, -touching_distance / 2) : 0;
}

// What the members have, and what they would gain in falling by their own size.
double energy_in_play(const ExactIsland& island) {
    double energy = 0;
    for (const IslandBody& body : std::span(island.bodies).first(island.member_count)) {
        energy += kinetic_energy(body.mass, body.inertia, body.state()) +
                  body.mass * glm::length(body.outside_acceleration) * body.outer_radius;
    }
    return energy;
}

const Load* nearest_load(const ExactIsland& island, const IslandPoint& point) {
    const Load* nearest = nullptr;
    double least = square(same_point_share * island.pairs[point.pair].size);
    for (const Load& load : island.loads_of(point.pair)) {
        const double distance = length_squared(load.point - point.contact.point);
        if (distance >= least) continue;
        least = distance;
        nearest = &load;
    }
    return nearest;
}

}  // namespace

double LastingContact::plan(ExactIsland& island, double longest) {
    island_ = &island;
    longest_ = longest;
    choose_points(true);
    if (entries_.empty() && !island.rigging.any) {
        adopt_forces();
        planned_ = 0;
        return island.remaining();
    }
    island.read_motions();
    double seconds = fit_to_step(std::min({joint_time(), steady_time(), time_to_land(), horizon_}));
    solve_forces(seconds);
    const auto point_of = [&](std::size_t i) { return island.rows[i].kind == RowKind::cone ? entries_[i].point : -1; };
    for (int shifts = 0; shifts < most_footing_shifts && shift_footings(island, point_of); ++shifts) {
        choose_points(true);
        solve_forces(seconds);
    }

    // The forces may speed things up so much that they do not hold for so long.
    if (const double steady = steady_time(); steady < replanning_share * seconds) {
        seconds = fit_to_step(std::min(std::sqrt(steady * seconds), swing_time()));
        solve_forces(seconds);
    }
    if (const double steady = joint_time(); steady < replanning_share * seconds) {
        seconds = fit_to_step(steady);
        solve_forces(seconds);
    }
    seconds = refine(time_to_stop(seconds));
    adopt_forces();
    if (island.rigging.any) correct_joints(seconds);
    planned_ = std::min(seconds, island.remaining());
    return planned_;
}

// A point that runs far round a rim cannot be followed at all, and its tipping may be stopped as if by a dead impact.
double LastingContact::racing_energy(double seconds) const {
    const ExactIsland& island = *island_;
    double energy = 0;
    for (std::size_t i = 0; i < entries_.size() && island.has_cylinder; ++i) {
        const ContactPoint& contact = island.points[entries_[i].point].contact;
        const ConstraintRow& row = island.rows[i];
        const MovingShape& a = island.bodies[row.a].now;
        const MovingShape& b = island.bodies[row.b].now;
        const MovingShape* can = rim_on_face(contact, a, b);
        if (row.kind != RowKind::cone || can == nullptr) continue;
        const Vec3 spin = can->angular_velocity - (can == &a ? b : a).angular_velocity;
        const Vec3 tilt = across(can->axes[1], contact.normal);
        const Vec3 later = tilt + across(glm::cross(spin, can->axes[1]), contact.normal) * seconds;
        const double aside = glm::length(glm::cross(tilt, later));
        const double run = aside < glm::dot(tilt, later) ? aside / glm::dot(tilt, later) : 1;  // about in radians
        if (run < 2 * steady_run) continue;
        const double tipping = glm::length(across(spin, contact.normal));
        energy += square(can->shape.radius() * tipping * square(run) / 2) / (2 * response_at(row, contact));
    }
    return energy;
}

// A rim that slaps down is all but an impact: its point races round, and its force grows a thousandfold, sooner than
// the speeds at the start can tell. The error goes as the cube of the interval. Returns the interval that is kept.
double LastingContact::refine(double seconds) {
    for (;; ++refinements_) {
        double error = correct_for_curves(seconds) + racing_energy(seconds);
        if (error == 0 || refinements_ >= most_refinements || seconds <= finest_share * shortest_) return seconds;
        const double allowed = scraping_error_share * energy_in_play(*island_);
        if (!(error > allowed) || island_->out_of_work()) return seconds;
        for (int halving = 0; halving < 3 && error > allowed; ++halving, error /= 8) seconds /= 2;
        solve_forces(seconds);
    }
}

double LastingContact::joint_time() { return island_->rigging.any ? joints_.steady_time(shortest_) : infinity; }

void LastingContact::note_interval(double seconds) {
    if (seconds < planned_) ++cuts_;
    if (is_busy()) horizon_ = busy_horizon * seconds;
}

bool LastingContact::is_busy() const { return cuts_ >= busy_cuts; }

double LastingContact::allowed_error() const { return std::max(is_busy() ? busy_error : 0, island_->allowed_error); }

void LastingContact::weigh(ExactIsland& island) {
    island_ = &island;
    choose_points(false);
    if (island.rows.empty()) return;
    solve_forces(shortest_);
    adopt_forces();
    keep_loads();
}

// F and F′ are each off by a share that grows with the interval. So the forces at this instant are found over a far
// shorter one, in which no gap is to change.
void LastingContact::record_joints(ExactIsland& island) {
    const double farness = std::max(1.0, glm::length(island.bodies.front().now.position));
    const double seconds = std::max(instant_share * planned_, shortest_instant * std::sqrt(farness));
    island.find_points();
    choose_points(false);
    for (LastingRow& entry : entries_) entry.gap_to_close = 0;
    if (!island.rows.empty()) solve_forces(seconds);
    joints_.record_loads();
}

// Makes the rows for the points that are in lasting contact.
void LastingContact::choose_points(bool closing_ones_too) {
    ExactIsland& island = *island_;
    const double still = island.still_speed();
    entries_.clear();
    any_hops_ = false;
    island.rows.clear();
    points_of_body_.assign(island.bodies.size(), 0);
    double smallest = infinity;
    for (int index = 0; index < static_cast<int>(island.points.size()); ++index) {
        IslandPoint& point = island.points[index];
        point.lasting = false;
        const IslandPair& pair = island.pairs[point.pair];
        const bool may_hop = pair.engaged && closing_ones_too;
        if (!point.touches && !(may_hop && point.contact.gap <= island.hop_height(pair))) continue;
        const MovingShape& a = island.bodies[pair.a].now;
        const MovingShape& b = island.bodies[pair.b].now;
        const Vec3 velocity = a.velocity_at(point.contact.point) - b.velocity_at(point.contact.point);
        const double closing = glm::dot(velocity, point.contact.normal);
        const double slow = may_hop ? island.hop_speed(pair) : still;
        if (closing < -slow || (closing > slow && !point.touches)) continue;
        if (closing > still && (!closing_ones_too || skimming_time(point.contact, a, b, closing) > 0)) continue;

        point.lasting = true;
        smallest = std::min(smallest, pair.size);
        ++points_of_body_[pair.a];
        ++points_of_body_[pair.b];
        const Load* load = nearest_load(island, point);
        const ConstraintRow row = island.row_at(pair, point.contact);
        entries_.push_back({.point = index,
                            .velocity = velocity,
                            .sticking = length_squared(slip_of(row, velocity)) < square(holding_speed),
                            .hops = !point.touches || closing < -still,
                            .gap_to_close = gap_to_close(island, point),
                            .force = load != nullptr ? load->force : Vec3(0),
                            .arrived = point.contact});
        island.rows.push_back(row);
        // A point that a shifted footing has only now found may be closing, and is caught as a hop is.
        any_hops_ = any_hops_ || closing > still || entries_.back().hops || entries_.back().gap_to_close > 0;

        const double lever = pair.law.rolling > 0 ? rolling_lever(island, pair, point.contact) : 0;
        if (lever == 0) continue;
        entries_.push_back({.point = index,
                            .velocity = a.angular_velocity - b.angular_velocity,
                            .force = load != nullptr ? load->rolling_torque : Vec3(0),
                            .arrived = point.contact});
        island.rows.push_back(rolling_row(row, static_cast<int>(island.rows.size()) - 1, lever));
    }
    if (island.rigging.any) joints_.choose(island, closing_ones_too);
    const double step = island.settings->time_step;
    const double falling = std::sqrt(2 * smallest / glm::length(island.settings->gravity));
    shortest_ = std::max(shortest_share * std::min({step, frame_time, falling}), step / most_intervals);
}

// For how long the contacts keep their shape, at the velocities in island.motions.
double LastingContact::steady_time() const {
    const ExactIsland& island = *island_;
    double seconds = swing_time();
    for (const LastingRow& entry : entries_) {
        const IslandPoint& point = island.points[entry.point];
        const IslandPair& pair = island.pairs[point.pair];
        const auto moving = [&](int index, ShapePart part) {
            const IslandBody& body = island.bodies[index];
            const Motion& motion = island.motions[index];
            if (body.orientation_matters() && !spins_true(body, motion.angular, point.contact, part))
                seconds = std::min(seconds, steady_turn / glm::length(motion.angular));
            return MovingShape{body.now, motion.linear, motion.angular};
        };
        const MovingShape a = moving(pair.a, point.contact.part_a);
        const MovingShape b = moving(pair.b, point.contact.part_b);
        const double travel = glm::length(travel_velocity(point.contact, a, b));
        seconds = std::min({seconds, (point.contact.room + steady_travel * pair.size) / travel,
                            steady_run / rim_rate(point.contact, a, b)});
        const double slide = slide_speed(point.contact, a, b, std::min(seconds, island.settings->time_step));
        seconds = std::min(seconds, steady_travel * pair.size / slide);
    }
    return seconds;
}

// A body that tips or rocks is a pendulum, and needs several intervals to each swing even while it has hardly turned.
// Its angular frequency is about √(g/r) on a corner. On a ball of radius R it is up to √(g R m/I).
double LastingContact::swing_time() const {
    const ExactIsland& island = *island_;
    double fastest = 0;  // the square of the frequency
    for (const LastingRow& entry : entries_) {
        const IslandPoint& point = island.points[entry.point];
        const IslandPair& pair = island.pairs[point.pair];
        const double pull = std::max(glm::length(island.bodies[pair.a].outside_acceleration),
                                     glm::length(island.bodies[pair.b].outside_acceleration));
        const auto consider = [&](double frequency_squared, const Vec3& turning) {
            if (length_squared(turning) > square(least_swing) * frequency_squared)
                fastest = std::max(fastest, frequency_squared);
        };
        const Motion& a = island.motions[pair.a];
        const Motion& b = island.motions[pair.b];
        const Vec3& normal = point.contact.normal;
        const double curve = point.contact.curve_radius;
        if (curve < infinity) consider(pull / curve, across(a.linear - b.linear, normal) / curve);
        for (const auto& [index, other] : {std::pair(pair.a, pair.b), std::pair(pair.b, pair.a)}) {
            const IslandBody& body = island.bodies[index];
            const auto [own_part, other_part] = index == pair.a ? std::pair(point.contact.part_a, point.contact.part_b)
                                                                : std::pair(point.contact.part_b, point.contact.part_a);
            if (!body.turns || !body.orientation_matters() ||
                spins_true(body, island.motions[index].angular, point.contact, own_part))
                continue;
            const Vec3 tipping = across(island.motions[index].angular, normal);
            consider(pull / body.outer_radius, tipping);
            const Shape& under = island.bodies[other].now.shape;
            if (!point.contact.rolls(other_part)) continue;

            // Sliding over the ball moves the support, which starts a swing too.
            const Vec3 axis = tipping + glm::cross(normal, a.linear - b.linear) / under.radius();
            if (axis == Vec3(0)) continue;
            const double ease = glm::dot(axis, island.mobility[index].inverse_inertia * axis) / length_squared(axis);
            consider(pull * under.radius() * body.mass * ease, axis);
        }
    }
    return steady_phase / std::sqrt(fastest) * std::max(1.0, static_cast<double>(entries_.size()) / swinging_rows);
}

// A steady force that stops a hop just as it lands takes this long. Over a longer time it would let the corner dip.
double LastingContact::time_to_land() {
    const ExactIsland& island = *island_;
    double seconds = infinity;
    if (!any_hops_ || landings_timed_ >= most_timed_landings) return seconds;
    for (const LastingRow& entry : entries_) {
        const ContactPoint& contact = island.points[entry.point].contact;
        const double closing = island.closing(island.points[entry.point]);
        if (entry.hops && closing > island.still_speed()) seconds = std::min(seconds, 2 * contact.gap / closing);
    }
    if (seconds < island.remaining()) ++landings_timed_;
    return seconds;
}

// Shortens an interval so that a whole number of them fills the rest of the step. Forces found over a very short time
// would be mostly rounding, so the last interval is planned to run past the end of the step if need be.
double LastingContact::fit_to_step(double seconds) const {
    double remaining = std::max(std::min(island_->remaining(), longest_), shortest_);
    if (island_->rigging.any && joints_.has_stiff_spring(shortest_))
        remaining = std::min(island_->remaining(), longest_);
    return remaining / std::max(1.0, std::ceil(remaining / std::max(seconds, shortest_)));
}

// If a slide or a roll ends within the interval, the interval ends there. Returns its length.
double LastingContact::time_to_stop(double seconds) {
    ExactIsland& island = *island_;
    const auto stops = [&](std::size_t i) {
        const ConstraintRow& row = island.rows[i];
        const LastingRow& contact = row.parent == no_parent ? entries_[i] : entries_[row.parent];
        if (row.mu == 0 || row.drag < infinity || !contact.loaded) return false;
        const double slip = glm::length(slip_of(row, entries_[i].velocity));
        return slip * seconds > shortest_timed_slide &&
               glm::length(slip_of(row, island.row_velocity(row) - row.target)) < stopped_slip_share * slip;
    };
    stopping_.clear();
    for (std::size_t i = 0; i < entries_.size() && stops_timed_ + island.settlings < most_timed_stops; ++i) {
        if (stops(i)) stopping_.push_back(i);
    }
    if (stopping_.empty()) return seconds;
    ++stops_timed_;

    const double probe = seconds * probe_share;
    solve_forces(probe);
    for (const std::size_t i : stopping_) {
        const ConstraintRow& row = island.rows[i];
        const Vec3 slip = slip_of(row, entries_[i].velocity);
        const double slowing = glm::dot(slip, slip - (island.row_velocity(row) - row.target));
        if (slowing > 0) seconds = std::min(seconds, probe * std::max(1.0, length_squared(slip) / slowing));
    }
    solve_forces(seconds);
    return seconds;
}

}  // namespace carom
