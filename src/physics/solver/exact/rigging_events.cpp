// What happens to an island at set times, or on touch: joints begin and are cut, forces start and end, bursts go off.
#include "solver/common/burst_law.hpp"
#include "solver/exact/impact_records.hpp"
#include "solver/exact/rigging.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

// A burst moves its bodies apart only if joints leave them at least this share of their freedom to do so.
constexpr double least_burst_freedom = 1e-9;

// Events up to this time are due.
double due_time(const ExactIsland& island) {
    const double now = island.start_time + island.elapsed;
    return now + time_rounding(now);
}

const IslandPoint* touching_point(const ExactIsland& island, int pair) {
    if (pair < 0) return nullptr;
    for (const IslandPoint& point : island.points_of(island.pairs[pair])) {
        if (point.touches) return &point;
    }
    return nullptr;
}

// The middle of the points at which the pair touches.
Vec3 middle_of_touch(const ExactIsland& island, const IslandPair& pair) {
    Vec3 sum(0);
    double count = 0;
    for (const IslandPoint& point : island.points_of(pair)) {
        if (!point.touches) continue;
        sum += point.contact.point;
        ++count;
    }
    return sum / count;
}

}  // namespace

bool Rigging::take_joint_events(ExactIsland& island, IslandJoint& joint, double now) {
    const JointModel& model = joint.model();
    JointState& state = joint.state;
    EnergyFlow& energy = island.result.energy;
    if (state.phase == JointPhase::cut) return false;
    if (model.until.value_or(infinity) <= now) {
        // A spring that is cut rings until its energy is gone.
        energy.lost_to_damping += elastic_energy(model, state, joined_states(island, joint));
        state.phase = JointPhase::cut;
        state.load = {};
        return true;
    }
    if (state.holds()) return false;
    std::optional<Vec3> where;
    if (model.on_touch) {
        const IslandPoint* point = touching_point(island, joint.pair);
        if (point == nullptr) return false;
        IslandPair& pair = island.pairs[joint.pair];
        joint.touch = pair.a == joint.body(JointSide::a) ? point->contact : reversed(point->contact);
        where = joint.touch.point = middle_of_touch(island, pair);
        pair.dead_at = island.elapsed;
    } else if (model.from > now) {
        return false;
    }
    const JoinedStates bodies = joined_states(island, joint);
    begin_joint(*joint.joint, state, bodies, where);
    if (!where) {
        const Vec3 offset = bodies.b.position - bodies.a.position;
        joint.touch = {.point = place_of(model, state.anchors, bodies).point_a,
                       .normal = offset == Vec3(0) ? Vec3(0, 1, 0) : glm::normalize(offset)};
    }
    joint.sticks = !has_ends(model.kind) || (model.kind == JointKind::rod && !where);
    if (has_wheel(model)) island.bodies[joint.body(JointSide::wheel)].now.position.x = state.anchors.side_a;
    energy.added_by_forces += elastic_energy(model, state, bodies);
    return true;
}

void Rigging::take_events(ExactIsland& island) {
    const double now = due_time(island);
    bool changed = false;
    for (IslandJoint& joint : joints) changed = take_joint_events(island, joint, now) || changed;
    if (changed) {
        make_links(island);
        for (IslandPair& pair : island.pairs) pair.clear = false;
        island.find_points();
    }
    std::size_t count = 0;
    bool forces_changed = false;
    for (const AppliedForce* force : forces_) {
        if (!force->acts_at(now)) continue;
        if (count == acting_.size()) acting_.push_back(nullptr);
        forces_changed = std::exchange(acting_[count++], force) != force || forces_changed;
    }
    if (forces_changed || count != acting_.size()) {
        acting_.resize(count);
        apply_forces(island);
    }
    for (; !bursts_.empty() && bursts_.back()->time <= now; bursts_.pop_back()) {
        set_off(island, *bursts_.back());
        changed = true;
    }
    jolted = jolted || changed;
}

double Rigging::time_to_event(const ExactIsland& island) const {
    const double now = due_time(island);
    double next = infinity;
    const auto consider = [&](double time) { next = time > now ? std::min(next, time) : next; };
    for (const IslandJoint& joint : joints) {
        if (joint.state.phase == JointPhase::waiting) consider(joint.model().from);
        consider(joint.model().until.value_or(infinity));
    }
    for (const AppliedForce* force : forces_) {
        consider(force->own.from);
        consider(force->own.until.value_or(infinity));
    }
    if (!bursts_.empty()) consider(bursts_.back()->time);
    // One that is within rounding of the step's end belongs to the next step.
    const double seconds = next - island.start_time - island.elapsed;
    if (seconds < island.remaining() - time_rounding(now) / 2) return seconds;
    return infinity;
}

void Rigging::apply_forces(ExactIsland& island) const {
    for (const AppliedForce* force : forces_) {
        IslandBody& body = island.bodies[island.index_of(force->own.body)];
        body.applied = {};
        body.disturbed = true;
    }
    for (const AppliedForce* force : acting_) {
        const ForceDef& def = force->own;
        IslandBody& body = island.bodies[island.index_of(def.body)];
        const Vec3 push = def.turns ? body.orientation * def.force : def.force;
        const Vec3 torque = def.turns ? body.orientation * def.torque : def.torque;
        add_to(body.applied, {push, torque + glm::cross(body.orientation * def.at.value_or(Vec3(0)), push)});
    }
    for (const AppliedForce* force : forces_) {
        IslandBody& body = island.bodies[island.index_of(force->own.body)];
        if (!body.moves) continue;
        const Push held = body.id == push_.body ? push_ : Push();
        if (!body.turns) body.applied.angular = Vec3(0);
        body.outside_acceleration = island.settings->gravity + (held.force + body.applied.linear) / body.mass;
        if (body.turns) body.outside_torque = held.torque + body.applied.angular;
    }
}

// The response is found from one unit of impulse, with the rigid joints as supports.
void Rigging::set_off(ExactIsland& island, const Burst& burst) {
    const int a = island.index_of(burst.a);
    const int b = island.index_of(burst.b);
    const Vec3 offset = island.bodies[b].now.position - island.bodies[a].now.position;
    const Vec3 normal = burst_direction(island.bodies[a].now.shape, island.bodies[b].now.shape, offset);

    island.motions.assign(island.bodies.size(), {});
    island.motions[a].linear = -island.mobility[a].inverse_mass * normal;
    island.motions[b].linear = island.mobility[b].inverse_mass * normal;
    const auto supports = [&](const Link& link) { return is_rigid(link) && link.row.kind == RowKind::equality; };
    island.rows.clear();
    for (const Link& link : links) {
        if (supports(link)) island.rows.push_back(link.row);
    }
    island.solve_rows();
    const double response = glm::dot(island.motions[b].linear - island.motions[a].linear, normal);
    if (!(response > least_burst_freedom * (island.mobility[a].inverse_mass + island.mobility[b].inverse_mass))) return;

    const double parting = glm::dot(island.bodies[b].now.velocity - island.bodies[a].now.velocity, normal);
    const double impulse = burst_impulse(burst, parting, response);
    if (impulse == 0) return;
    for (std::size_t i = 0; i < island.bodies.size(); ++i) {
        const Motion before = island.bodies[i].motion();
        Motion& motion = island.motions[i];
        motion = {before.linear + impulse * motion.linear, before.angular + impulse * motion.angular};
    }
    std::vector<JointLoad> loads(joints.size());
    std::size_t row = 0;
    for (const Link& link : links) {
        if (!supports(link)) continue;
        const double amount = impulse * glm::dot(island.rows[row++].impulse, link.row.normal);
        note_impulse(link, amount);
        if (std::abs(amount) > least_burst_freedom * impulse) add_load(loads[link.joint], link, amount);
    }
    std::vector<JointImpulse> given;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        if (loads[i] == JointLoad()) continue;
        const JointModel& model = joints[i].model();
        const JointPlace place = move_to_points(loads[i], island, joints[i]);
        given.push_back({joints[i].id, model.a, model.b, place.point_a, place.point_b, loads[i], model.kind});
    }
    record_burst(island, a, b, impulse * normal, std::move(given));
    for (int i = 0; i < island.member_count; ++i) {
        IslandBody& body = island.bodies[i];
        const double energy = kinetic_energy(body.mass, body.inertia, body.state());
        body.now.velocity = island.motions[i].linear;
        body.now.angular_velocity = island.motions[i].angular;
        body.disturbed = true;
        island.result.energy.added_by_forces += kinetic_energy(body.mass, body.inertia, body.state()) - energy;
    }
}

}  // namespace carom
