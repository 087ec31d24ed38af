#include "solver/exact/island.hpp"

#include "collision/hull.hpp"
#include "core/assert.hpp"
#include "dynamics/free_flight.hpp"
#include "solver/common/workable_inertia.hpp"

#include <algorithm>
#include <tuple>

namespace carom {
namespace {

constexpr double step_end_rounding = 1e-12;  // of a step; less than this left over is rounding in the sum of intervals

// The usual range of still_speed(), in m/s. Below it is the solver's error, and above it the motion could be seen.
constexpr double least_still_speed = 1e-6;
constexpr double greatest_still_speed = 1e-4;

// Past this much work in a step, the speed that a crash may neglect grows as the cube of the work, up to these limits.
constexpr double finely_solved_work = 700;
constexpr double crash_rest_speed_share = 0.06;
constexpr double greatest_crash_speed = 6e-3;  // m/s
constexpr double error_margin = 3;             // a solve is this much finer, so that its error starts no landing

// The fastest hop covers this share of the body's size in a step, or in a frame if steps are shorter.
constexpr double hop_size_share = 0.02;
constexpr double hop_frame = 1.0 / 60;        // s
constexpr double first_hop_share = 0.02;      // of that speed, until something lands in this step
constexpr double hop_rest_speed_share = 0.7;  // of the rest speed; it keeps a hop's landing below that of an impact

// The cost of tumble(), which cuts a turn into more slices the longer it is, up to a limit.
constexpr double tumble_work_per_radian = 16;
constexpr double most_tumble_work = 130;

// The cost of finding the points of other shapes than balls and boxes: on a plane or a ball, and between two solids.
constexpr int corners_per_work = 4;
constexpr int plane_rim_work = 4;
constexpr int rim_work = 16;

constexpr double steepest_skim = 0.1;  // closing speed over passing speed; a steeper approach is always a hit

bool is_belt(const BodyModel& model) { return !model.moves() && model.surface_velocity != Vec3(0); }

int shape_work(const Shape& a, const Shape& b) {
    const int corners = static_cast<int>((a.hull ? a.hull->corners.size() : 0) + (b.hull ? b.hull->corners.size() : 0));
    if (a.kind == ShapeKind::sphere || b.kind == ShapeKind::sphere) return corners / corners_per_work;
    const int rims = int{a.kind == ShapeKind::cylinder} + int{b.kind == ShapeKind::cylinder};
    if (b.is_plane()) return rims * plane_rim_work + corners / corners_per_work;
    return rims * rim_work + corners * 3 / corners_per_work;
}

std::pair<int, int> bodies_of(const IslandPair& pair) { return {pair.a, pair.b}; }

Vec3 spin_from(const Vec3& angular_impulse, const Quat& orientation, const InertiaTensor& inertia) {
    const Quat frame = inertia.frame(orientation);
    return frame * ((glm::conjugate(frame) * angular_impulse) / inertia.moments);
}

}  // namespace

void ExactIsland::add_body(BodyId id, const ExactTask& task) {
    const BodyModel& model = task.models[id];
    const BodyState& state = task.states[id];
    IslandBody& body = bodies.emplace_back();
    body.id = id;
    body.driven = model.moves() && model.driven;
    body.moves = model.moves() && !model.driven;
    has_drives = has_drives || body.driven || is_belt(model);
    body.turns = body.moves && settings->rotation;
    body.now.shape = model.shape;
    if (model.shape.kind == ShapeKind::cylinder) has_cylinder = true;
    body.now.position = state.position;
    body.path.centre = {state.position, state.position};
    body.first_velocity = state.velocity;
    body.outer_radius = model.shape.outer_radius();
    mobility.emplace_back();
    if (model.moves())
        body.member = static_cast<int>(std::ranges::lower_bound(task.members, id) - task.members.begin());
    if (body.moves) {
        body.mass = model.mass;
        body.inertia = workable_inertia(model, least_exact_inertia_share);
        body.now.velocity = state.velocity;
        body.outside_acceleration = settings->gravity;
        mobility.back().inverse_mass = 1 / model.mass;
    }
    if (body.turns) {
        body.now.angular_velocity = state.angular_velocity;
        mobility.back().inverse_inertia = Mat3(1 / body.inertia.moments.x);
    }
    if (body.driven) {
        body.mass = model.mass;
        body.inertia = {Vec3(1)};  // the same all round, so that it spins steadily
        body.turns = settings->rotation;
        body.now.velocity = state.velocity;
        body.now.angular_velocity = state.angular_velocity;
    }
    if (body.moves && id == task.push.body) {
        pushed = static_cast<int>(bodies.size()) - 1;
        body.outside_acceleration += task.push.force / model.mass;
        if (body.turns) body.outside_torque = task.push.torque;
    }
    set_orientation(static_cast<int>(bodies.size()) - 1, state.orientation);
}

int ExactIsland::index_of(BodyId id) const {
    const auto entry = std::ranges::lower_bound(indices_, std::pair(id, 0));
    return entry != indices_.end() && entry->first == id ? entry->second : -1;
}

// Bodies are ordered by where they are, and not by id. So their order in the scene changes no digit of the result.
void ExactIsland::add_bodies(const ExactTask& task) {
    ids_.assign(task.members.begin(), task.members.end());
    const auto first_static = std::ssize(ids_);
    const auto add_static = [&](BodyId a, BodyId b) {
        for (const BodyId id : {a, b}) {
            if (id != no_body && !task.models[id].moves() &&
                std::find(ids_.begin() + first_static, ids_.end(), id) == ids_.end())
                ids_.push_back(id);
        }
    };
    const ExactParts& parts = task.parts;
    for (const BodyPair& pair : task.pairs) add_static(pair.a, pair.b);
    for (const JointId id : parts.own_joints) add_static(parts.joints[id].model.a, parts.joints[id].model.b);
    for (const std::uint32_t index : parts.own_bursts) add_static(parts.bursts[index].a, parts.bursts[index].b);
    const auto is_free = [&](BodyId id) { return !task.models[id].driven; };
    const auto first_driven = std::partition(ids_.begin(), ids_.begin() + first_static, is_free) - ids_.begin();
    const auto place = [&](BodyId id) {
        const Vec3& at = task.states[id].position;
        const Shape& shape = task.models[id].shape;
        return std::tuple(-glm::dot(at, settings->gravity), at.x, at.y, at.z, shape.normal.x, shape.normal.y,
                          shape.normal.z, shape.kind, shape.half.x, shape.half.y, id);
    };
    const auto add_in_order = [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        const std::span<BodyId> ids(ids_.data() + first, ids_.data() + end);
        std::ranges::sort(ids, {}, place);
        for (const BodyId id : ids) {
            indices_.emplace_back(id, static_cast<int>(bodies.size()));
            add_body(id, task);
        }
    };
    indices_.clear();
    add_in_order(0, first_driven);
    add_wheels(parts);
    member_count = static_cast<int>(bodies.size());
    driven_count = static_cast<int>(first_static - first_driven);
    add_in_order(first_driven, first_static);
    add_in_order(first_static, std::ssize(ids_));
    std::ranges::sort(indices_);
    if (parts.own_joints.empty()) return;
    ground = static_cast<int>(bodies.size());
    bodies.emplace_back();
    mobility.emplace_back();
}

void ExactIsland::add_wheels(const ExactParts& parts) {
    for (const JointId id : parts.own_joints) {
        if (!has_wheel(parts.joints[id].model)) continue;
        IslandBody& wheel = bodies.emplace_back();
        wheel.wheel_of = id;
        wheel.moves = wheel.rigged = true;
        wheel.mass = parts.joints[id].model.wheel_mass / 2;
        wheel.inertia = {Vec3(1)};
        wheel.now.position = {parts.joint_states[id].anchors.side_a, 0, 0};
        wheel.now.velocity = {parts.joint_states[id].wheel_speed, 0, 0};
        mobility.push_back({1 / wheel.mass});
    }
}

void ExactIsland::add_belts() {
    for (IslandPair& pair : pairs) {
        if (!is_belt(models[bodies[pair.b].id])) continue;
        const IslandBody belt = bodies[pair.b];
        pair.b = static_cast<int>(bodies.size());
        bodies.push_back(belt);
        mobility.emplace_back();
    }
}

void ExactIsland::run_belt(const IslandPair& pair, const Vec3& normal) {
    IslandBody& body = bodies[pair.b];
    if (has_drives && is_belt(models[body.id])) body.now.velocity = across(models[body.id].surface_velocity, normal);
}

int ExactIsland::pair_of(int a, int b) const {
    const std::pair wanted(std::min(a, b), std::max(a, b));
    const auto pair = std::ranges::lower_bound(pairs, wanted, {}, bodies_of);
    return pair != pairs.end() && bodies_of(*pair) == wanted ? static_cast<int>(pair - pairs.begin()) : -1;
}

void ExactIsland::begin(const ExactTask& task) {
    CAROM_ASSERT(task.settings->time_step > 0 && task.models.size() == task.states.size());
    CAROM_ASSERT(std::ranges::is_sorted(task.members));
    settings = task.settings;
    models = task.models;
    start_time = task.start_time;
    elapsed = 0;
    record_impacts = task.record_impacts;
    work_budget = task.work_budget;
    squeeze_work = 0;
    abandon = task.abandon;
    outside_law = task.outside_law;
    pushed = -1;
    has_cylinder = false;
    settlings = 0;
    worst_error = allowed_error = 0;
    has_drives = result.restless = false;
    ground = -1;
    bodies.clear();
    mobility.clear();
    pairs.clear();
    points.clear();
    result.work = static_cast<std::int64_t>(task.members.size() + task.pairs.size() / 2);
    result.impact_count = result.rough_impact_count = 0;
    result.impacts.clear();
    result.contacts.clear();
    result.energy = {};

    add_bodies(task);
    for (const BodyPair& ids : task.pairs) {
        const int first = index_of(ids.a);
        const int second = index_of(ids.b);
        const auto [a, b] = std::minmax(first, second);
        if (a >= member_count) continue;  // a driven body passes through whatever it cannot push
        CAROM_ASSERT(a >= 0 && a != b && bodies[b].moves == (b < member_count));
        const bool is_flat = bodies[b].now.shape.is_plane();
        pairs.push_back(
            {.a = a,
             .b = b,
             .law = pair_coefficients(settings->contact, task.models[ids.a].surface, task.models[ids.b].surface),
             .size = std::min(bodies[a].outer_radius, bodies[is_flat ? a : b].outer_radius),
             .shape_work = shape_work(bodies[a].now.shape, bodies[b].now.shape)});
    }
    // The order in which pairs were found must not reach the result.
    std::ranges::sort(pairs, {}, bodies_of);
    recall_loads(task);
    rigging.begin(*this, task);
    if (has_drives) add_belts();
}

void ExactIsland::recall_loads(const ExactTask& task) {
    loads.clear();
    for (int record = 0; record < std::ssize(task.previous_contacts); ++record) {
        const ContactRecord& contact = task.previous_contacts[record];
        const int a = index_of(contact.a);
        const int b = index_of(contact.b);
        const int index = pair_of(a, b);
        if (index < 0) continue;
        const double way = a < b ? 1 : -1;
        pairs[index].bears_weight = pairs[index].engaged = true;
        pairs[index].bearing_normal = way * contact.normal;
        loads.push_back({.pair = index, .point = contact.point, .force = way * contact.force, .record = record});
    }
    std::ranges::sort(loads, {}, [](const Load& load) { return std::pair(load.pair, load.record); });
}

void ExactIsland::find_points() {
    points.clear();
    for (int index = 0; index < static_cast<int>(pairs.size()); ++index) {
        IslandPair& pair = pairs[index];
        pair.point_count = 0;
        if (has_drives && !bodies[pair.b].driven && !bodies[pair.b].moves) bodies[pair.b].now.velocity = Vec3(0);
        if (pair.clear || !pair.collides()) continue;
        const MovingShape& a = bodies[pair.a].now;
        const MovingShape& b = bodies[pair.b].now;
        const double reach = pair.reach();
        const double near = pair.engaged ? std::max(reach, hop_height(pair)) : reach;
        if (Vec3 normal; rough_gap(bodies[pair.a], bodies[pair.b], normal) > 2 * near) continue;
        result.work += bodies[pair.a].orientation_matters() && bodies[pair.b].orientation_matters() ? 5 : 2;
        result.work += pair.shape_work;
        if (find_contact_points(a, b, near, found, pair.bearing_normal) > near) continue;
        pair.first_point = static_cast<int>(points.size());
        pair.point_count = static_cast<int>(found.size());
        for (const ContactPoint& contact : found) points.push_back({index, contact, contact.gap <= reach});
        if (has_drives && !found.empty())
            run_belt(pair, std::ranges::min_element(found, {}, &ContactPoint::gap)->normal);
    }
    result.work += static_cast<std::int64_t>(pairs.size() / 32);
}

bool ExactIsland::ends_step(double interval) const {
    return interval >= remaining() - step_end_rounding * settings->time_step;
}

double ExactIsland::crash_error() const {
    const double spent = static_cast<double>(result.work) / finely_solved_work;
    if (spent < 1) return 0;
    const double greatest = std::min(crash_rest_speed_share * settings->rest_speed, greatest_crash_speed);
    return std::max(least_impact_speed, std::min(least_impact_speed * spent * square(spent), greatest)) / error_margin;
}

double ExactIsland::least_arrival_speed() const { return std::max(least_impact_speed, error_margin * allowed_error); }

double ExactIsland::still_speed() const {
    return std::max(std::clamp(2 * touching_distance / settings->time_step, least_still_speed, greatest_still_speed),
                    error_margin * allowed_error);
}

// It grows with each slow landing in this step, so that long chatter stops costing instants.
double ExactIsland::hop_speed(const IslandPair& pair) const {
    const double speed = hop_size_share * pair.size / std::max(settings->time_step, hop_frame) *
                         std::min(first_hop_share * (1 + square(settlings)), 1.0);
    return std::max(still_speed(), std::min(speed, hop_rest_speed_share * settings->rest_speed));
}

double ExactIsland::hop_height(const IslandPair& pair) const {
    const double speed = hop_speed(pair);
    return std::min(speed * settings->time_step, square(speed) / (2 * glm::length(settings->gravity)));
}

std::span<const Load> ExactIsland::loads_of(int pair) const {
    const auto first = std::ranges::lower_bound(loads, pair, {}, &Load::pair);
    return {first, std::find_if(first, loads.end(), [&](const Load& load) { return load.pair != pair; })};
}

double ExactIsland::closing(const IslandPoint& point) const {
    const IslandPair& pair = pairs[point.pair];
    return closing_speed(point.contact, bodies[pair.a].now, bodies[pair.b].now);
}

ConstraintRow ExactIsland::row_at(const IslandPair& pair, const ContactPoint& contact) const {
    return {.a = pair.a,
            .b = pair.b,
            .jacobian = {contact.point - bodies[pair.a].now.position, contact.point - bodies[pair.b].now.position},
            .normal = contact.normal};
}

ImpactSide ExactIsland::side_of(int index, const Vec3& point) const {
    const MovingShape& body = bodies[index].now;
    return {mobility[index].inverse_mass, mobility[index].inverse_inertia, point - body.position, body.velocity,
            body.angular_velocity};
}

void ExactIsland::read_motions() {
    motions.resize(bodies.size());
    for (std::size_t i = 0; i < bodies.size(); ++i)
        motions[i] = {bodies[i].now.velocity, bodies[i].now.angular_velocity};
}

void ExactIsland::solve_rows(Unknowns unknowns, double error) {
    if (result.work > work_budget) return;  // the try will be thrown away
    result.work += solver.solve(mobility, motions, rows, unknowns, work_budget - result.work, error);
    worst_error = std::max(worst_error, solver.verdict().error);
}

void ExactIsland::write_motions() {
    for (const ConstraintRow& row : rows) {
        for (const int index : {row.a, row.b}) {
            IslandBody& body = bodies[index];
            body.now.velocity = motions[index].linear;
            body.now.angular_velocity = motions[index].angular;
            body.disturbed = body.moves;
        }
    }
}

void ExactIsland::add_force(const ConstraintRow& row, const Vec3& force) {
    for (const int index : {row.a, row.b}) {
        IslandBody& body = bodies[index];
        if (!body.moves) continue;
        const Motion push = index == row.a ? row.momentum_of_a(force) : row.momentum_of_b(force);
        body.acceleration += push.linear * mobility[index].inverse_mass;
        if (body.turns) body.torque += push.angular;
    }
}

void ExactIsland::book_drive(const ConstraintRow& row, const Vec3& impulse) {
    if (!has_drives || bodies[row.b].moves) return;
    const MovingShape& drive = bodies[row.b].now;
    const Motion taken = row.momentum_of_b(impulse);
    const double work = -glm::dot(taken.linear, drive.velocity) - glm::dot(taken.angular, drive.angular_velocity);
    result.energy.added_by_forces += work;
    result.restless = result.restless || drive.velocity != Vec3(0);
}

void ExactIsland::set_orientation(int index, const Quat& orientation) {
    IslandBody& body = bodies[index];
    body.orientation = orientation;
    if (body.orientation_matters()) body.now.axes = glm::mat3_cast(orientation);
    if (body.turns && !same_all_round(body.inertia)) {
        mobility[index].inverse_inertia = inverse_tensor(body.inertia, orientation);
    }
}

double rough_gap(const IslandBody& a, const IslandBody& b, Vec3& normal) {
    const Vec3 offset = b.now.position - a.now.position;
    const bool flat = b.now.shape.is_plane();
    const double distance = flat ? -glm::dot(offset, b.now.shape.normal) : glm::length(offset);
    normal = flat || distance == 0 ? -b.now.shape.normal : offset / distance;
    return distance - a.outer_radius - b.outer_radius;
}

BodyState state_after(const IslandBody& body, double seconds, bool closing_kick) {
    BodyState state = body.state();
    const bool twisted = body.torque != Vec3(0);
    const Vec3 kick = body.torque * (seconds / 2);
    if (twisted) state.angular_velocity += spin_from(kick, state.orientation, body.inertia);
    fly(state, body.inertia, body.acceleration, seconds);
    if (twisted && closing_kick) state.angular_velocity += spin_from(kick, state.orientation, body.inertia);
    return state;
}

std::int64_t tumble_work(const IslandBody& body, double seconds) {
    if (!body.turns || same_all_round(body.inertia)) return 0;
    return static_cast<std::int64_t>(
        std::min(most_tumble_work, 2 + tumble_work_per_radian * glm::length(body.now.angular_velocity) * seconds));
}

MovingShape shape_after(const IslandBody& body, double seconds) {
    MovingShape shape = body.now;
    if ((!body.moves && !body.driven) || seconds == 0) return shape;
    if (body.orientation_matters() && body.turns) {
        const BodyState state = state_after(body, seconds, true);
        shape.axes = glm::mat3_cast(state.orientation);
        shape.angular_velocity = state.angular_velocity;
    }
    shape.position += (shape.velocity + body.acceleration * (seconds / 2)) * seconds;
    shape.velocity += body.acceleration * seconds;
    return shape;
}

Vec3 travel_velocity(const ContactPoint& contact, const MovingShape& a, const MovingShape& b) {
    // The spin of a round part does not move its contact point, which stays under its hub.
    const bool a_rolls = contact.rolls(contact.part_a);
    const bool b_rolls = contact.rolls(contact.part_b);
    const Vec3 of_b = b_rolls ? hub_over(b, contact.point) : contact.point;
    const Vec3 of_a = a_rolls ? hub_over(a, contact.point) : of_b;
    return across(a.velocity_at(of_a) - b.velocity_at(b_rolls ? of_b : of_a), contact.normal);
}

double skimming_time(const ContactPoint& contact, const MovingShape& a, const MovingShape& b, double closing) {
    if (contact.curve_radius == infinity || closing <= 0) return 0;
    const Vec3 around = across(travel_velocity(contact, a, b), contact.edge_a + contact.edge_b);
    const double parting_rate = length_squared(around) / contact.curve_radius;
    const bool skims = square(closing) < 2 * parting_rate * (contact.gap + touching_distance) &&
                       closing < steepest_skim * glm::length(around);
    return skims ? closing / parting_rate : 0;
}

}  // namespace carom
