// Moves an island through one interval, and closes its lasting contacts at the end of it with the forces F′.
// lasting_contact.hpp gives the scheme.
#include "solver/exact/lasting_contact.hpp"

#include "core/assert.hpp"
#include "dynamics/losses.hpp"

namespace carom {
namespace {

// A row whose target is this many times any speed in play can never push, which switches it off.
constexpr double out_of_reach = 1e3;

}  // namespace

void LastingContact::keep_loads() {
    ExactIsland& island = *island_;
    for (IslandPair& pair : island.pairs) {
        pair.bears_weight = pair.engaged = false;
        pair.bearing_normal = Vec3(0);
    }
    island.loads.clear();
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        const LastingRow& entry = entries_[i];
        const ConstraintRow& row = island.rows[i];
        if (row.kind == RowKind::rolling && entries_[row.parent].loaded) {
            CAROM_ASSERT(island.loads.back().point == entries_[row.parent].arrived.point);
            island.loads.back().rolling_torque = entry.force;
        }
        const int pair = island.points[entry.point].pair;
        island.pairs[pair].engaged = true;
        if (!entry.loaded) continue;
        island.pairs[pair].bears_weight = true;
        island.pairs[pair].bearing_normal = entry.arrived.normal;
        island.loads.push_back({pair, entry.arrived.point, entry.force});
    }
}

void LastingContact::advance(ExactIsland& island, double seconds) {
    island_ = &island;
    starts_.clear();
    shapes_.resize(island.bodies.size());
    halfway_.assign(island.bodies.size(), {});
    turned_.assign(island.bodies.size(), {});
    for (std::size_t i = 0; i < island.bodies.size(); ++i) {
        if (points_of_body_[i] > 0) shapes_[i] = island.bodies[i].now;
    }
    const BodyState held_before = island.pushed >= 0 ? island.bodies[island.pushed].state() : BodyState{};
    if (island.rigging.any) {
        move_rigged_bodies(seconds);
    } else {
        for (int i = 0; i < island.member_count; ++i) move_body(i, seconds);
    }
    island.result.work += 1 + island.member_count / 2;
    if (!entries_.empty() || island.rigging.any) finish_forces(seconds);
    if (!starts_.empty()) book_applied_work(seconds);
    keep_loads();
    note_interval(seconds);
    if (island.pushed < 0) return;

    IslandBody& held = island.bodies[island.pushed];
    const Vec3 force = held.mass * (held.outside_acceleration - island.settings->gravity) - held.applied.linear;
    const Vec3 mean_spin = (held_before.angular_velocity + halfway_[island.pushed].angular +
                            turned_[island.pushed].angular + held.now.angular_velocity) /
                           4.0;
    island.result.energy.added_by_user += glm::dot(force, held.now.position - held_before.position) +
                                          glm::dot(held.outside_torque - held.applied.angular, mean_spin) * seconds;
    held.disturbed = true;
}

// The same for an island with joints, forces or drives. A force's second half is taken where its body has arrived.
void LastingContact::move_rigged_bodies(double seconds) {
    ExactIsland& island = *island_;
    const int moving = island.member_count + island.driven_count;
    if (!island.rigging.acting_forces().empty()) {
        for (int i = 0; i < island.member_count; ++i)
            starts_.push_back({island.bodies[i].state(), island.bodies[i].applied});
    }
    for (int i = 0; i < moving; ++i) move_body(i, seconds);
    for (int i = island.member_count; i < std::ssize(island.bodies); ++i) {
        const IslandBody& body = island.bodies[i];
        halfway_[i] = turned_[i] = body.motion();
        if (body.driven)
            island.result.energy.added_by_forces +=
                potential_energy(body.mass, island.settings->gravity, body.now.velocity * seconds);
    }
    if (starts_.empty()) return;
    island.rigging.apply_forces(island);
    for (int i = 0; i < island.member_count; ++i) {
        IslandBody& body = island.bodies[i];
        const Motion more = velocity_change(island.mobility[i], {body.applied.linear - starts_[i].applied.linear,
                                                                 body.applied.angular - starts_[i].applied.angular});
        body.now.velocity += more.linear * (seconds / 2);
        body.now.angular_velocity += more.angular * (seconds / 2);
    }
}

void LastingContact::book_applied_work(double seconds) {
    ExactIsland& island = *island_;
    for (int i = 0; i < island.member_count; ++i) {
        const IslandBody& body = island.bodies[i];
        const Start& start = starts_[i];
        const double turning = glm::dot(start.applied.angular, start.state.angular_velocity + halfway_[i].angular) +
                               glm::dot(body.applied.angular, turned_[i].angular + body.now.angular_velocity);
        island.result.energy.added_by_forces +=
            glm::dot(start.applied.linear + body.applied.linear, body.now.position - start.state.position) / 2 +
            turning * seconds / 4;
    }
}

// Takes a body to x′, and to v′ except for the forces F′, which finish_forces() adds.
void LastingContact::move_body(int index, double seconds) {
    ExactIsland& island = *island_;
    IslandBody& body = island.bodies[index];
    const double half = seconds / 2;
    const BodyState end = state_after(body, seconds, false);
    island.result.work += tumble_work(body, seconds);

    // A parabola is a Bézier curve, and keeps within the bounds of its three control points.
    const Vec3 bend = body.now.position + body.now.velocity * half;
    Bounds& path = body.path.centre;
    path = {glm::min(path.lower, glm::min(bend, end.position)), glm::max(path.upper, glm::max(bend, end.position))};
    const Vec3 bend_off_course = body.off_course + (body.now.velocity - body.first_velocity) * half;
    body.off_course = bend_off_course + (end.velocity - body.first_velocity) * half;
    const double farthest = std::max(length_squared(bend_off_course), length_squared(body.off_course));
    if (farthest > square(body.path.detour)) body.path.detour = std::sqrt(farthest);

    const Mat3& inverse_inertia = island.mobility[index].inverse_inertia;
    halfway_[index] = {body.now.velocity + body.acceleration * half,
                       body.now.angular_velocity + inverse_inertia * body.torque * half};
    turned_[index] = {halfway_[index].linear, end.angular_velocity};
    if (body.orientation_matters()) {
        const double spin = std::max(length_squared(halfway_[index].angular), length_squared(end.angular_velocity));
        body.path.turn += std::sqrt(spin) * seconds;
    }
    island.set_orientation(index, end.orientation);
    body.now.position = end.position;
    body.now.velocity = points_of_body_[index] > 0 || body.rigged
                            ? halfway_[index].linear + body.outside_acceleration * half
                            : end.velocity;
    body.now.angular_velocity = end.angular_velocity + inverse_inertia * body.outside_torque * half;
}

// Gives the second half of each force, where the bodies now are, so that no contact is left closing.
void LastingContact::finish_forces(double seconds) {
    ExactIsland& island = *island_;
    // Catching a hop makes the two halves unequal. Their work then also depends on what gravity adds to v_ab in each.
    const auto fall = [&](const ConstraintRow& row) {
        if (!any_hops_ || row.kind == RowKind::rolling) return Vec3(0);
        return (island.bodies[row.a].outside_acceleration - island.bodies[row.b].outside_acceleration) * (seconds / 2);
    };

    Losses losses;
    const auto book = [&](const ConstraintRow& row, const Vec3& impulse, const Vec3& before, const Vec3& after) {
        losses.add(impulse, row.kind == RowKind::rolling ? Vec3(0) : row.normal, before, after);
        island.book_drive(row, impulse);
    };

    for (std::size_t i = 0; i < entries_.size(); ++i) {
        ConstraintRow& row = island.rows[i];
        LastingRow& entry = entries_[i];
        const IslandPair& pair = island.pairs[island.points[entry.point].pair];
        const Vec3 impulse = entry.force * (seconds / 2);
        book(row, impulse, entry.velocity - fall(row), row.relative_velocity(halfway_[row.a], halfway_[row.b]));

        entry.arrived = follow_contact_point(entry.arrived, shapes_[row.a], shapes_[row.b], island.bodies[row.a].now,
                                             island.bodies[row.b].now);
        island.run_belt(pair, entry.arrived.normal);
        const ConstraintRow planned = row;
        row = island.row_at(pair, entry.arrived);
        if (planned.kind == RowKind::rolling) row = rolling_row(row, planned.parent, planned.mu);
        row.mu = planned.mu;
        row.impulse = impulse;
        if (planned.drag < infinity) {
            set_drag(row, entry, seconds);
            row.drag /= 2;
        }
        // A point that has lifted off is free until it lands.
        if (row.kind == RowKind::rolling || entry.arrived.gap <= (entry.loaded ? pair.loaded_reach() : pair.reach()))
            continue;
        row.target += out_of_reach * (1 + glm::length(entry.velocity)) * row.normal;
        entry.loaded = false;
    }
    if (island.rigging.any) joints_.begin_closing(seconds);
    island.read_motions();

    if (island.ends_step(seconds)) island.allowed_error = 0;  // the next step would take any error for motion
    island.solve_rows(Unknowns::impulses, allowed_error());
    island.write_motions();
    if (island.rigging.any) joints_.end_closing();

    for (std::size_t i = 0; i < entries_.size(); ++i) {
        const ConstraintRow& row = island.rows[i];
        book(row, row.impulse, row.relative_velocity(turned_[row.a], turned_[row.b]),
             island.row_velocity(row) + fall(row));
    }
    // A normal force does no work unless a hop is being caught. What it seems to do otherwise is error, left for the
    // ledger to show.
    if (!any_hops_) losses.restitution = 0;
    losses.book(island.result.energy);
    island.result.work += static_cast<std::int64_t>(entries_.size());
}

void LastingContact::record_contacts(ExactIsland& island) const {
    for (const LastingRow& entry : entries_) {
        if (!entry.loaded) continue;
        const IslandPair& pair = island.pairs[island.points[entry.point].pair];
        const ContactPoint& contact = entry.arrived;
        const IslandBody& a = island.bodies[pair.a];
        const IslandBody& b = island.bodies[pair.b];
        const Vec3 slip = across(a.now.velocity_at(contact.point) - b.now.velocity_at(contact.point), contact.normal);
        const bool holds = length_squared(slip) < square(holding_speed);
        const Vec3& planned_normal = island.points[entry.point].contact.normal;
        const Vec3 force =
            planned_normal == contact.normal ? entry.force : Quat(planned_normal, contact.normal) * entry.force;
        const FrictionState state = holds ? FrictionState::grip : FrictionState::slide;
        island.result.contacts.push_back({.a = a.id,
                                          .b = b.id,
                                          .point = contact.point,
                                          .normal = contact.normal,
                                          .force = force,
                                          .slip = slip,
                                          .limit = holds ? holding_limit(pair.law) : pair.law.mu,
                                          .state = pair.law.frictionless() ? FrictionState::frictionless : state});
    }
}

}  // namespace carom
