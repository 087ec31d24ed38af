// The steady forces F of one interval of lasting contact. lasting_contact.hpp gives the scheme.
#include "solver/exact/lasting_contact.hpp"

#include "core/portable.hpp"
#include "dynamics/sliding.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double least_bearing = 1e-6;  // m/s² that a force must give to count as bearing weight

// Which contacts break away, and how drag is shared, depend on the forces. So they are solved again, this often at
// most.
constexpr int most_force_repeats = 3;
constexpr int most_joint_passes = 6;
constexpr double drag_share_tolerance = 1e-6;              // a share that changes by less is not worth a solve
constexpr double break_away_speed = 1e-3 * holding_speed;  // well above the solver's error, well below a real slip

// Floors that keep the sharing of drag from dividing by zero at points without load.
constexpr double least_drag_share = 1e-12;
constexpr double least_drag_load = 1e-200;

constexpr double series_decay = 1e-4;  // below this, the drag's closed form loses its digits and a series is used

// The forces are corrected for curved paths only if a loaded gap is out by more than this, or a slide bends by more.
constexpr double gap_worth_correcting = touching_distance / 50;
constexpr double creep_worth_correcting = 1e-11;  // of the pair's size
constexpr double bend_worth_correcting = 1e-4;    // rad

// A ball that turns against its partner at less than this share of its spin is being carried, and is not rolling.
constexpr double carried_spin_share = 1e-3;

// A sliding row's friction lies along what it misses its target by. Moving the target back by this many times the first
// slip turns the friction to that slip's direction.
constexpr double first_slip_weight = 30;

constexpr double unreal_moment_ratio = 2;  // it is 1 for a flat plate, and less for any other body

// No real body has one moment greater than the other two together.
bool has_unreal_moments(const IslandBody& body) {
    const Vec3& moments = body.inertia.moments;
    const double greatest = std::max({moments.x, moments.y, moments.z});
    return body.turns && greatest > unreal_moment_ratio * (moments.x + moments.y + moments.z - greatest);
}

// A ball on a ball or on a plane has nothing that could swing its contact round quickly. Nor has a corner, unless its
// body has unreal moments.
bool may_scrape(const ContactPoint& contact, const IslandBody& a, const IslandBody& b) {
    return contact.feature == ContactFeature::curved || has_unreal_moments(a) || has_unreal_moments(b) ||
           (contact.feature == ContactFeature::ball && (a.orientation_matters() || b.orientation_matters()));
}

}  // namespace

void LastingContact::solve_forces(double seconds) {
    if (island_->rigging.any) joints_.aim(seconds);
    share_drag();
    aim_rows(seconds);
    solve_from_free_motion(seconds, Unknowns::shown_forces);
    for (int again = 0; again < most_force_repeats; ++again) {
        const bool broke_away = break_away();
        if (!share_drag() && !broke_away) break;
        aim_rows(seconds);
        solve_from_free_motion(seconds, Unknowns::impulses);
    }
}

// Sets each row's target to the v_ab at the end of the interval that keeps its contact closed.
void LastingContact::aim_rows(double seconds) {
    ExactIsland& island = *island_;
    shapes_.resize(island.bodies.size());
    for (std::size_t i = 0; i < island.bodies.size(); ++i) {
        IslandBody& body = island.bodies[i];
        body.acceleration = body.torque = Vec3(0);
        if (points_of_body_[i] > 0) shapes_[i] = shape_after(body, seconds);
    }
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        ConstraintRow& row = island.rows[i];
        const LastingRow& entry = entries_[i];
        if (row.kind != RowKind::cone) continue;
        const ContactPoint& contact = island.points[entry.point].contact;
        const Coefficients& law = island.pairs[island.points[entry.point].pair].law;

        // Turning and curved surfaces change v_ab with no force at all. The target takes that in advance.
        const MovingShape& a = shapes_[row.a];
        const MovingShape& b = shapes_[row.b];
        const ContactPoint later =
            follow_contact_point(contact, island.bodies[row.a].now, island.bodies[row.b].now, a, b);
        const Vec3 coasting = a.velocity_at(later.point) - b.velocity_at(later.point);
        const double closing = glm::dot(entry.velocity, row.normal);
        const double slack = 2 * entry.gap_to_close / seconds;
        const double curving = glm::dot(coasting, later.normal) - closing;
        row.target = (slack - (entry.hops ? closing : std::min(closing, island.still_speed())) - curving) * row.normal -
                     slip_of(row, coasting - entry.velocity);
        row.mu = law.frictionless() ? 0 : (entry.sticking ? holding_limit(law) : law.mu);
        if (drags(law)) set_drag(row, entry, seconds);
    }
    island.result.work += static_cast<std::int64_t>(entries_.size());
}

// A slip s under a drag that keeps the share f a second obeys s′ = s ln f + (other forces). This is its exact
// solution, written as an impulse that depends on the slip at both ends of the interval.
void LastingContact::set_drag(ConstraintRow& row, const LastingRow& entry, double seconds) const {
    const ExactIsland& island = *island_;
    const Vec3 tangent = slip_direction(entry.velocity, row.normal);
    double inverse_mass = 0;
    for (const int index : {row.a, row.b}) {
        const Mobility& body = island.mobility[index];
        const Vec3& arm = index == row.a ? row.jacobian.arm_a : row.jacobian.arm_b;
        const bool lies_flat = island.bodies[index].orientation_matters() && points_of_body_[index] >= 3;
        inverse_mass +=
            body.inverse_mass + (lies_flat ? 0 : turning_response(body.inverse_inertia, arm, tangent, tangent));
    }
    const double decay = -portable::log(island.pairs[island.points[entry.point].pair].law.f) * seconds;
    const double by_end = decay < series_decay ? decay / 2 * (1 + decay / 6) : -decay / portable::expm1(-decay) - 1;
    row.drag = std::max(entry.share, least_drag_share) * by_end / inverse_mass;
    row.target -= slip_of(row, entry.velocity) * ((decay - by_end) / by_end);
}

// Shares each body's drag among its points by their load. Returns whether any share changed.
bool LastingContact::share_drag() {
    const ExactIsland& island = *island_;
    const auto dragged = [&](std::size_t i) {
        return island.rows[i].kind == RowKind::cone && drags(island.pairs[island.points[entries_[i].point].pair].law);
    };
    // All that is static counts as one surface, so that a box across two tiles is dragged once.
    const auto slot = [&](std::size_t i) {
        const ConstraintRow& row = island.rows[i];
        return row.b < island.member_count ? island.member_count + island.points[entries_[i].point].pair : row.a;
    };
    const auto load = [&](std::size_t i) {
        return std::max(least_drag_load, glm::dot(entries_[i].force, island.rows[i].normal));
    };
    shared_load_.clear();
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        if (!dragged(i)) continue;
        shared_load_.resize(island.member_count + island.pairs.size());
        shared_load_[slot(i)] += load(i);
    }
    bool changed = false;
    for (std::size_t i = 0; i < entries_.size() && !shared_load_.empty(); ++i) {
        if (!dragged(i)) continue;
        const double share = load(i) / shared_load_[slot(i)];
        changed = changed || std::abs(share - entries_[i].share) > drag_share_tolerance;
        entries_[i].share = share;
    }
    return changed;
}

void LastingContact::solve_from_free_motion(double seconds, Unknowns unknowns) {
    ExactIsland& island = *island_;
    island.read_motions();
    for (int i = 0; i < island.member_count; ++i) {
        const IslandBody& body = island.bodies[i];
        island.motions[i].linear += body.outside_acceleration * seconds;
        if (i == island.pushed || body.rigged)
            island.motions[i].angular += island.mobility[i].inverse_inertia * body.outside_torque * seconds;
    }
    for (std::size_t i = 0; i < entries_.size(); ++i) island.rows[i].impulse = entries_[i].force * seconds;
    if (island.rigging.any) joints_.warm_start(seconds);
    island.solve_rows(unknowns, allowed_error());
    if (island.rigging.any) joints_.take_forces(seconds);
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        const ConstraintRow& row = island.rows[i];
        entries_[i].force = row.impulse / seconds;
        const double inverse_mass = std::max(island.mobility[row.a].inverse_mass, island.mobility[row.b].inverse_mass);
        entries_[i].loaded =
            row.kind == RowKind::cone && glm::dot(entries_[i].force, row.normal) * inverse_mass > least_bearing;
    }
}

// A contact that mu_static could not hold slides under mu. Returns whether there was one.
bool LastingContact::break_away() {
    const ExactIsland& island = *island_;
    bool broke = false;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        const ConstraintRow& row = island.rows[i];
        LastingRow& entry = entries_[i];
        if (!entry.sticking || row.mu <= island.pairs[island.points[entry.point].pair].law.mu) continue;
        if (length_squared(slip_of(row, island.row_velocity(row) - row.target)) < square(break_away_speed)) continue;
        entry.sticking = false;
        broke = true;
    }
    return broke;
}

// Follows the forces to the end of the interval, and mends what the targets did not foresee. Returns about how much
// energy the curved contacts will misplace.
double LastingContact::correct_for_curves(double seconds) {
    ExactIsland& island = *island_;
    adopt_forces();
    for (int i = 0; i < island.member_count + island.driven_count; ++i) {
        if (points_of_body_[i] > 0) shapes_[i] = shape_after(island.bodies[i], seconds);
    }
    const double worth_correcting = std::max(gap_worth_correcting, island.allowed_error * seconds);
    bool matters = false;
    double error = 0;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        ConstraintRow& row = island.rows[i];
        if (row.kind != RowKind::cone) continue;
        const ContactPoint& contact = island.points[entries_[i].point].contact;
        const ContactPoint later = follow_contact_point(contact, island.bodies[row.a].now, island.bodies[row.b].now,
                                                        shapes_[row.a], shapes_[row.b]);
        const double gap = later.gap;
        const Vec3 missed = island.row_velocity(row) - row.target;
        const double meant = contact.gap - entries_[i].gap_to_close - glm::dot(missed, row.normal) * seconds / 2;
        row.target += 2 * (gap - meant) / seconds * row.normal;
        if (may_scrape(contact, island.bodies[row.a], island.bodies[row.b]))
            error += misplaced_energy(i, later, entries_[i].loaded ? meant : std::min(meant, 0.0), seconds);
        matters = matters || (entries_[i].loaded ? std::abs(gap - meant) > worth_correcting
                                                 : gap < std::min(meant, 0.0) - touching_distance / 4);

        // The first half of a slide's friction opposes the slip at the start, as the second half does that at the end.
        const Vec3 slip = slip_of(row, entries_[i].velocity);
        if (row.mu == 0 || row.drag < infinity || allowed_error() > 0) continue;
        if (entries_[i].sticking) {
            matters = correct_creep(i, seconds) || matters;
            continue;
        }
        // That holds only while the slip changes by less than half of itself.
        if (length_squared(slip_of(row, missed) - slip) > 0.25 * length_squared(slip)) continue;
        row.target -= first_slip_weight * slip;
        matters = matters || length_squared(glm::cross(slip, slip_of(row, missed))) >
                                 square(bend_worth_correcting * length_squared(slip));
    }
    island.result.work += static_cast<std::int64_t>(entries_.size());
    if (matters) solve_from_free_motion(seconds, Unknowns::impulses);
    return error;
}

// The two halves of a normal force do equal and opposite work if the point arrives at rest. If it is left closing at
// v, the second half must grow by m v, and the two differ by about v (F h + m v) / 2.
double LastingContact::misplaced_energy(std::size_t index, const ContactPoint& later, double meant,
                                        double seconds) const {
    const LastingRow& entry = entries_[index];
    const ConstraintRow& row = island_->rows[index];
    if (!entry.loaded && later.gap > meant - touching_distance) return 0;
    const double mass = 1 / response_at(row, later);
    const double eased = 2 * (later.gap - meant) / seconds;  // by the correction
    const double impulse = std::max(glm::dot(entry.force, row.normal) * seconds - mass * eased, 0.0);
    const double planned = 2 * entry.gap_to_close / seconds - (entry.hops ? glm::dot(entry.velocity, row.normal) : 0);
    const double left = std::abs(closing_speed(later, shapes_[row.a], shapes_[row.b]) + eased - planned);
    return left * (impulse + mass * left) / 2;
}

// The change of closing speed for each unit of normal impulse.
double LastingContact::response_at(const ConstraintRow& row, const ContactPoint& contact) const {
    double response = 0;
    for (const int side : {row.a, row.b}) {
        const Mobility& body = island_->mobility[side];
        const Vec3 arm = contact.point - island_->bodies[side].now.position;
        response += body.inverse_mass + turning_response(body.inverse_inertia, arm, contact.normal, contact.normal);
    }
    return response;
}

// Newton's method for the joints' gaps. Each pass gains about two digits, unless the joints are close to locking.
void LastingContact::correct_joints(double seconds) {
    double last_error = infinity;
    for (int pass = 0; pass < most_joint_passes; ++pass) {
        const double error = joints_.correct(seconds);
        if (error <= 1 || error > last_error / 2) break;
        last_error = error;
        solve_from_free_motion(seconds, Unknowns::impulses);
        adopt_forces();
    }
    if (!joints_.gives_up(seconds)) return;
    solve_forces(seconds);
    adopt_forces();
}

// Two points that hold together have the same velocity at both ends of the interval, but may still drift apart in
// between if their path is curved, as on a turntable. This moves the target to cancel that, and says if it matters.
bool LastingContact::correct_creep(std::size_t index, double seconds) {
    ExactIsland& island = *island_;
    ConstraintRow& row = island.rows[index];
    const IslandPoint& point = island.points[entries_[index].point];
    const Vec3& spin = island.motions[row.a].angular;
    const bool rolls =
        length_squared(spin - island.motions[row.b].angular) > square(carried_spin_share) * length_squared(spin);
    if (rolls && (point.contact.rolls(point.contact.part_a) || point.contact.rolls(point.contact.part_b))) return false;

    const auto travel = [&](int side, const Vec3& arm) {
        const IslandBody& body = island.bodies[side];
        if (!body.moves && !body.driven) return body.now.velocity * seconds;  // a belt's surface, or nothing
        const Vec3 turned = body.orientation_matters() ? shapes_[side].axes * (arm * body.now.axes)
                                                       : state_after(body, seconds, false).orientation *
                                                             (glm::conjugate(body.orientation) * arm);
        return (body.now.velocity + body.acceleration * (seconds / 2)) * seconds + (turned - arm);
    };
    const Vec3 meant = (island.row_velocity(row) - row.target) * (seconds / 2);
    const Vec3 creep = slip_of(row, travel(row.a, row.jacobian.arm_a) - travel(row.b, row.jacobian.arm_b) - meant);
    row.target -= 2 / seconds * creep;
    return entries_[index].loaded && glm::length(creep) > creep_worth_correcting * island.pairs[point.pair].size;
}

void LastingContact::adopt_forces() {
    ExactIsland& island = *island_;
    for (IslandBody& body : island.bodies) {
        body.acceleration = body.outside_acceleration;
        body.torque = body.outside_torque;
    }
    for (std::size_t i = 0; i < entries_.size(); ++i) island.add_force(island.rows[i], entries_[i].force);
    if (island.rigging.any) joints_.add_forces_to_bodies();
}

}  // namespace carom
