// Moves a group through one interval, and closes its lasting contacts at the end of it.
#include "solver/exact/lasting_contact.hpp"

#include "core/assert.hpp"

namespace carom {

void LastingContact::keep_loads() {
    Group& group = *group_;
    for (GroupPair& pair : group.pairs) pair.bears_weight = pair.engaged = false;
    group.loads.clear();
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        const Hold& hold = holds_[i];
        const ConstraintRow& row = group.rows[i];
        if (row.kind == RowKind::rolling && holds_[row.parent].loaded) {
            CAROM_ASSERT(group.loads.back().point == holds_[row.parent].arrived.point);
            group.loads.back().rolling_torque = hold.force;
        }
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
    turned_.assign(group.bodies.size(), {});
    for (std::size_t i = 0; i < group.bodies.size(); ++i) {
        if (points_of_body_[i] > 0) shapes_[i] = group.bodies[i].now;
    }
    const BodyState held_before = group.pushed >= 0 ? group.bodies[group.pushed].state() : BodyState{};
    for (int i = 0; i < group.member_count; ++i) move_body(i, seconds);
    group.result.work += 1 + group.member_count / 2;
    if (!holds_.empty()) finish_forces(seconds);
    keep_loads();
    if (group.pushed < 0) return;

    GroupBody& held = group.bodies[group.pushed];
    const Vec3 force = held.mass * (held.outside_acceleration - group.settings->gravity);
    const Vec3 mean_spin = (held_before.angular_velocity + halfway_[group.pushed].angular +
                            turned_[group.pushed].angular + held.now.angular_velocity) /
                           4.0;
    group.result.energy.added_by_user +=
        glm::dot(force, held.now.position - held_before.position) + glm::dot(held.outside_torque, mean_spin) * seconds;
    held.disturbed = true;
}

// Leaves out the second half of the contact forces.
void LastingContact::move_body(int index, double seconds) {
    Group& group = *group_;
    GroupBody& body = group.bodies[index];
    const double half = seconds / 2;
    const BodyState end = state_after(body, seconds, false);
    group.result.work += tumble_work(body, seconds);

    // A parabola keeps within its three control points.
    const Vec3 bend = body.now.position + body.now.velocity * half;
    Bounds& path = group.result.paths[index];
    path = {glm::min(path.lower, glm::min(bend, end.position)), glm::max(path.upper, glm::max(bend, end.position))};

    const Mat3& inverse_inertia = group.mobility[index].inverse_inertia;
    halfway_[index] = {body.now.velocity + body.acceleration * half,
                       body.now.angular_velocity + inverse_inertia * body.torque * half};
    turned_[index] = {halfway_[index].linear, end.angular_velocity};
    group.set_orientation(index, end.orientation);
    body.now.position = end.position;
    body.now.velocity =
        points_of_body_[index] > 0 ? halfway_[index].linear + body.outside_acceleration * half : end.velocity;
    body.now.angular_velocity = end.angular_velocity + inverse_inertia * body.outside_torque * half;
}

// Gives the second half of each force, where the bodies now are, so that no contact is left closing.
void LastingContact::finish_forces(double seconds) {
    Group& group = *group_;
    // Catching a hop makes the two halves unequal. Their work then also depends on what gravity adds to v_ab in each.
    const auto fall = [&](const ConstraintRow& row) {
        if (!any_hops_ || row.kind == RowKind::rolling) return Vec3(0);
        return (group.bodies[row.a].outside_acceleration - group.bodies[row.b].outside_acceleration) * (seconds / 2);
    };

    for (std::size_t i = 0; i < holds_.size(); ++i) {
        ConstraintRow& row = group.rows[i];
        Hold& hold = holds_[i];
        const GroupPair& pair = group.pairs[group.points[hold.point].pair];
        const Vec3 impulse = hold.force * (seconds / 2);
        book(row, impulse, hold.velocity - fall(row), row.relative_velocity(halfway_[row.a], halfway_[row.b]));

        hold.arrived = follow_contact_point(hold.arrived, shapes_[row.a], shapes_[row.b], group.bodies[row.a].now,
                                            group.bodies[row.b].now);
        const ConstraintRow planned = row;
        row = group.row_at(pair, hold.arrived);
        if (planned.kind == RowKind::rolling) row = rolling_row(row, planned.parent, planned.mu);
        row.mu = planned.mu;
        row.impulse = impulse;
        if (planned.drag < infinity) {
            set_drag(row, hold, seconds);
            row.drag /= 2;
        }
        // A point that has lifted off is free until it lands.
        if (row.kind == RowKind::rolling || hold.arrived.gap <= (hold.loaded ? pair.loaded_reach() : pair.reach()))
            continue;
        row.target += 1e3 * (1 + glm::length(hold.velocity)) * row.normal;
        hold.loaded = false;
    }
    group.read_motions();

    group.solve_rows();
    group.write_motions();

    for (std::size_t i = 0; i < holds_.size(); ++i) {
        const ConstraintRow& row = group.rows[i];
        book(row, row.impulse, row.relative_velocity(turned_[row.a], turned_[row.b]),
             group.row_velocity(row) + fall(row));
    }
    group.result.work += static_cast<std::int64_t>(holds_.size());
}

// A normal force does no work unless a hop is being caught. What it seems to do otherwise is error, left for the ledger
// to show.
void LastingContact::book(const ConstraintRow& row, const Vec3& impulse, const Vec3& before, const Vec3& after) {
    EnergyFlow flow;
    book_impulse(flow, impulse, row.kind == RowKind::rolling ? Vec3(0) : row.normal, before, after);
    if (!any_hops_) flow.lost_to_restitution = 0;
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
