#include "api/convert.hpp"
#include "dynamics/laws/elastic.hpp"
#include "world/world.hpp"

#include <algorithm>
#include <stdexcept>

namespace carom::physics {
namespace {

constexpr int most_threads = 256;

// A 2D engine has one moment of inertia, about z, and its bodies cannot turn about x or y.
bool has_2d_inertia(const Body& body) { return body.inertia && body.inertia->x == 0 && body.inertia->y == 0; }

BodyModel model_to_collide(Body body) {
    if (has_2d_inertia(body)) body.inertia->x = body.inertia->y = body.inertia->z;
    return api::model_in(body);
}

ImpactSide side_at(const Body& body, const BodyModel& model, const BodyState& state, const Vec3& point, bool rotation) {
    if (!model.moves()) return {};
    ImpactSide side = impact_side(model.mass, model.inertia(), state, point, rotation);
    if (rotation && has_2d_inertia(body))
        side.inverse_inertia = world_tensor(state.orientation, {0, 0, 1 / body.inertia->z});
    return side;
}

// Bodies that part along the normal are closing along its opposite, so only where they lie can tell the two apart.
bool points_from_b_to_a(const ImpactSide& a, const ImpactSide& b, const Vec3& normal) {
    return (a.inverse_mass == 0 || glm::dot(a.arm, normal) < 0) &&
           (b.inverse_mass == 0 || glm::dot(b.arm, normal) > 0) &&
           glm::dot(a.point_velocity() - b.point_velocity(), normal) < 0;
}

ImpactBody struck(BodyId id, const BodyState& before, const ImpactSide& side, const Vec3& impulse) {
    const ImpactSide after = after_impulse(side, impulse);
    return {
        .id = id, .before = before, .velocity_after = after.velocity, .angular_velocity_after = after.angular_velocity};
}

}  // namespace

Body sphere(double radius, double mass, const Vector& position) {
    return {.shape = Shape::sphere, .radius = radius, .mass = mass, .state = {position}};
}

Body box(const Vector& size, double mass, const Vector& position) {
    return {.shape = Shape::box, .size = size, .mass = mass, .state = {position}};
}

Body cylinder(double radius, double length, double mass, const Vector& position) {
    return {.shape = Shape::cylinder, .radius = radius, .mass = mass, .state = {position}, .length = length};
}

Body capsule(double radius, double length, double mass, const Vector& position) {
    return {.shape = Shape::capsule, .radius = radius, .mass = mass, .state = {position}, .length = length};
}

Body wedge(const Vector& size, double mass, const Vector& position) {
    return {.shape = Shape::wedge, .size = size, .mass = mass, .state = {position}};
}

Body hull(const std::vector<Vector>& points, double mass, const Vector& position) {
    return {.shape = Shape::hull, .mass = mass, .state = {position}, .points = points};
}

Body plane(const Vector& normal, const Vector& point) {
    return {.shape = Shape::plane, .normal = normal, .is_static = true, .state = {point}};
}

Outcome collide(const Body& a, const Body& b, const Vector& point, const Vector& normal, const Contact& contact,
                bool rotation) {
    return collide(a, b, point, normal, contact, rotation, Law::newton);
}

Outcome collide(const Body& a, const Body& b, const Vector& point, const Vector& normal, const Contact& contact,
                bool rotation, Law law) {
    const BodyModel model_a = model_to_collide(a);
    const BodyModel model_b = model_to_collide(b);
    const BodyState state_a = api::state_in(a.state, model_a);
    const BodyState state_b = api::state_in(b.state, model_b);
    const Vec3 at = api::position_in(point);
    const ImpactSide side_a = side_at(a, model_a, state_a, at, rotation);
    const ImpactSide side_b = side_at(b, model_b, state_b, at, rotation);
    const Vec3 given = api::direction_in(normal);
    const Vec3 n = points_from_b_to_a(side_a, side_b, given) ? -given : given;
    const ContactSpring spring = law != Law::elastic
                                     ? ContactSpring()
                                     : contact_spring(place(model_a.shape, state_a), model_a.elasticity,
                                                      place(model_b.shape, state_b), model_b.elasticity, at, n);
    const LoneImpact lone = solve_lone_impact(
        side_a, side_b, n, pair_coefficients(api::contact_in(contact), model_a.surface, model_b.surface),
        api::law_in(law), spring);
    return api::outcome_out({.point = at,
                             .normal = n,
                             .rotation = rotation,
                             .a = struck(0, state_a, side_a, -lone.solution.impulse),
                             .b = struck(1, state_b, side_b, lone.solution.impulse),
                             .solution = lone.solution,
                             .law_used = lone.law_used,
                             .squeeze = lone.squeeze});
}

// Until the first step, bodies are only listed. What they have then is the ledger's initial energy, not the user's.
struct World::Parts {
    Settings settings;
    int threads = 1;
    std::vector<BodyDef> waiting;
    std::vector<BodyId> removed_while_waiting;
    Mechanism waiting_parts;
    std::optional<carom::World> world;
    std::vector<Impact> impacts;

    carom::World start() const {
        MechanismDef given{.bursts = waiting_parts.bursts};
        for (carom::Joint joint : waiting_parts.joints) {
            // One that is gone keeps its number, and must have no energy to take away.
            if (!joint.exists) joint.model.stiffness = joint.model.wheel_mass = 0;
            const JoinedStates bodies = joined(joint.model);
            given.joints.push_back(as_it_stands(joint, first_state(joint, bodies, 0), bodies));
        }
        for (const AppliedForce& force : waiting_parts.forces)
            given.forces.push_back(as_it_stands(force, state(force.own.body)));
        carom::World started(api::settings_in(settings), waiting, given, threads);
        const auto remove_gone = [&](const auto& parts) {
            for (std::size_t id = 0; id < parts.size(); ++id) {
                if (!parts[id].exists) started.set_part(id, parts[id]);
            }
        };
        remove_gone(waiting_parts.joints);
        remove_gone(waiting_parts.forces);
        for (const BodyId id : removed_while_waiting) started.remove_body(id);
        return started;
    }
    Totals totals() const { return world ? world->totals() : start().totals(); }

    BodyState state(BodyId id) const {
        return id == no_body ? BodyState() : world ? world->states()[id] : waiting[id].state;
    }
    JoinedStates joined(const JointModel& model) const { return {state(model.a), state(model.b)}; }

    template <class Item>
    std::uint32_t add(std::vector<Item> Mechanism::*list, const Item& part) {
        if (world) return static_cast<std::uint32_t>(world->add_part(part));
        (waiting_parts.*list).push_back(part);
        return static_cast<std::uint32_t>((waiting_parts.*list).size() - 1);
    }

    template <class Item>
    const Item& existing(std::vector<Item> Mechanism::*list, std::uint32_t id, const std::string& sort) const {
        const std::vector<Item>& parts = (world ? world->mechanism() : waiting_parts).*list;
        if (id >= parts.size() || !parts[id].exists) api::refuse("there is no " + sort + " " + std::to_string(id));
        return parts[id];
    }

    template <class Item>
    void remove(std::vector<Item> Mechanism::*list, std::uint32_t id, const std::string& sort) {
        Item gone = existing(list, id, sort);
        gone.exists = false;
        if (world) return world->set_part(id, gone);
        (waiting_parts.*list)[id] = gone;
    }
};

World::World(const Settings& settings, int threads) : parts_(std::make_unique<Parts>()) {
    if (threads < 1 || threads > most_threads) {
        api::refuse("threads must be from 1 to " + std::to_string(most_threads) + ", not " + std::to_string(threads));
    }
    parts_->threads = threads;
    set_settings(settings);
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

BodyId World::add(const Body& body) {
    if (has_2d_inertia(body) && !body.is_static && body.shape != Shape::plane)
        api::refuse("inertia needs all three moments in a world, which is 3D; only collide takes a 2D inertia");
    BodyDef added;
    added.model = api::model_in(body);
    added.state = api::state_in(body.state, added.model);
    if (parts_->world) return parts_->world->add_body(added);
    parts_->waiting.push_back(added);
    return static_cast<BodyId>(parts_->waiting.size() - 1);
}

bool World::contains(BodyId id) const {
    if (parts_->world) return id < parts_->world->body_count() && parts_->world->exists(id);
    const std::vector<BodyId>& removed = parts_->removed_while_waiting;
    return id < parts_->waiting.size() && std::find(removed.begin(), removed.end(), id) == removed.end();
}

State World::state(BodyId id) const {
    if (!contains(id)) api::refuse("there is no body " + std::to_string(id));
    return api::state_out(parts_->world ? parts_->world->states()[id] : parts_->waiting[id].state);
}

void World::remove(BodyId id) {
    const Vector position = state(id).position;
    if (parts_->world) return parts_->world->remove_body(id);
    // It keeps its number as a static body, which has no energy to take away.
    parts_->waiting[id] = {.model = {.is_static = true}, .state = {api::position_in(position)}};
    parts_->removed_while_waiting.push_back(id);
    for (carom::Joint& joint : parts_->waiting_parts.joints)
        joint.exists = joint.exists && joint.model.a != id && joint.model.b != id;
    for (AppliedForce& force : parts_->waiting_parts.forces) force.exists = force.exists && force.own.body != id;
}

void World::set_state(BodyId id, const State& state) {
    if (!contains(id)) api::refuse("there is no body " + std::to_string(id));
    if (parts_->world) return parts_->world->set_state(id, api::state_in(state, parts_->world->models()[id]));
    parts_->waiting[id].state = api::state_in(state, parts_->waiting[id].model);
}

JointId World::add_joint(const Joint& joint) {
    state(joint.a);
    if (joint.b) state(*joint.b);
    const JointDef def = api::joint_in(joint);
    const JoinedStates bodies = parts_->joined(def.model);
    if (const std::string_view fault = fault_in(def, bodies); !fault.empty()) api::refuse(std::string(fault));
    return parts_->add(&Mechanism::joints, fixed_to_bodies(def, bodies));
}

void World::remove_joint(JointId id) { parts_->remove(&Mechanism::joints, id, "joint"); }

JointState World::joint_state(JointId id) const {
    const carom::Joint& joint = parts_->existing(&Mechanism::joints, id, "joint");
    const JoinedStates bodies = parts_->joined(joint.model);
    return api::joint_state_out(
        joint, parts_->world ? parts_->world->joint_states()[id] : first_state(joint, bodies, 0), bodies);
}

ForceId World::add_force(const Force& force) {
    state(force.body);
    return parts_->add(&Mechanism::forces, fixed_to_body(api::force_in(force), parts_->state(force.body)));
}

void World::remove_force(ForceId id) { parts_->remove(&Mechanism::forces, id, "force"); }

void World::add_burst(const Burst& burst) {
    state(burst.a);
    state(burst.b);
    if (burst.time < time()) api::refuse("the time of the burst has passed");
    parts_->add(&Mechanism::bursts, api::burst_in(burst));
}

Settings World::settings() const { return parts_->settings; }

void World::set_settings(const Settings& settings) {
    const carom::Settings checked = api::settings_in(settings);
    if (parts_->world) parts_->world->set_settings(checked);
    parts_->settings = settings;
}

const std::vector<Impact>& World::step() {
    if (!parts_->world) {
        parts_->world = parts_->start();
        parts_->waiting = std::vector<BodyDef>();
    }
    parts_->world->step();
    if (const auto& broken = parts_->world->breakdown()) {
        throw std::range_error("the motion of body " + std::to_string(broken->body) + " stopped being finite at " +
                               std::to_string(broken->time) + " s");
    }
    parts_->impacts.clear();
    for (const ImpactRecord& record : parts_->world->impacts()) parts_->impacts.push_back(api::impact_out(record));
    return parts_->impacts;
}

double World::time() const { return parts_->world ? parts_->world->time() : 0; }

Ledger World::ledger() const {
    const EnergyLedger energy = parts_->totals().energy;
    return {energy.initial,          energy.kinetic,        energy.potential,         energy.lost_to_restitution,
            energy.lost_to_friction, energy.added_by_user,  energy.numerical_error(), energy.elastic,
            energy.lost_to_damping,  energy.added_by_forces};
}

Vector World::momentum() const { return api::vector_out(parts_->totals().momentum); }

Vector World::angular_momentum() const { return api::vector_out(parts_->totals().angular_momentum); }

}  // namespace carom::physics
