#include "api/convert.hpp"

#include "dynamics/found_values.hpp"
#include "dynamics/laws/elastic.hpp"
#include "world/ranges.hpp"

#include <sstream>
#include <stdexcept>

namespace carom::api {
namespace {

constexpr Range moment_of_run{"a time", 0, 1e9, "s"};

double checked(double value, const Range& range) {
    if (value >= range.least && value <= range.most) return value;
    std::ostringstream cause;
    cause << range.name << " must be from " << range.least << " to " << range.most << ", not " << value;
    refuse(cause.str());
}

std::optional<double> checked(const std::optional<double>& value, const Range& range) {
    if (value) checked(*value, range);
    return value;
}

Vec3 checked(const physics::Vector& v, const Range& range) {
    return {checked(v.x, range), checked(v.y, range), checked(v.z, range)};
}

std::optional<Vec3> checked_point(const std::optional<physics::Vector>& point) {
    return point ? std::optional(checked(*point, limits::position)) : std::nullopt;
}

// What has unit length already is left alone, so that a state that was read can be set again to the same bits.
template <class Value>
Value made_unit(const Value& value, const char* name) {
    const double length = glm::length(value);
    if (!(length > 0) || !std::isfinite(length)) refuse(std::string(name) + " must be finite and not zero");
    return std::abs(length - 1) < 1e-12 ? value : value / length;
}

Shape hull_in(const std::vector<physics::Vector>& given) {
    std::vector<Vec3> points;
    points.reserve(given.size());
    for (const physics::Vector& point : given) points.push_back(checked(point, limits::points));
    if (const auto problem = problem_with_points(points)) refuse(*problem);
    return Shape::hull_of(points);
}

Shape centred_shape_in(const physics::Body& body) {
    switch (body.shape) {
        case physics::Shape::sphere: return Shape::sphere(checked(body.radius, limits::radius));
        case physics::Shape::box: return Shape::box(checked(body.size, limits::size));
        case physics::Shape::plane: return Shape::plane(direction_in(body.normal));
        case physics::Shape::cylinder:
            return Shape::cylinder(checked(body.radius, limits::radius), checked(body.length, limits::length),
                                   checked(body.inner_radius, limits::inner_radius));
        case physics::Shape::capsule:
            return Shape::capsule(checked(body.radius, limits::radius), checked(body.length, limits::length));
        case physics::Shape::wedge: return Shape::wedge(checked(body.size, limits::size));
        case physics::Shape::hull: return hull_in(body.points);
    }
    refuse("shape must be sphere, box, plane, cylinder, capsule, wedge or hull");
}

Shape shape_in(const physics::Body& body) {
    Shape shape = centred_shape_in(body);
    shape.offset = checked(body.shape_offset, limits::shape_offset);
    if (shape.is_plane() && shape.is_loaded()) refuse("a plane has no shape_offset");
    if (const auto problem = problem_with(shape)) refuse(*problem);
    return shape;
}

BodyState state_after(const ImpactBody& body) {
    return {body.before.position, body.before.orientation, body.velocity_after, body.angular_velocity_after};
}

}  // namespace

void refuse(const std::string& cause) { throw std::invalid_argument("carom: " + cause); }

Vec3 position_in(const physics::Vector& point) { return checked(point, limits::position); }

Vec3 direction_in(const physics::Vector& direction) {
    return made_unit(Vec3(direction.x, direction.y, direction.z), "normal");
}

SceneSurface contact_in(const physics::Contact& contact) {
    return {checked(contact.e, limits::e), checked(contact.f, limits::f), checked(contact.mu, limits::mu),
            checked(contact.mu_static, limits::mu_static), checked(contact.rolling, limits::rolling)};
}

// The two lists of laws are in the same order.
LawKind law_in(physics::Law law) {
    if (static_cast<std::size_t>(law) >= all_laws.size()) refuse("law must be newton, poisson, stronge or elastic");
    return static_cast<LawKind>(law);
}

Settings settings_in(const physics::Settings& settings) {
    return {.gravity = checked(settings.gravity, limits::gravity),
            .rotation = settings.rotation,
            .contact = contact_in(settings.contact),
            .time_step = checked(settings.time_step, limits::time_step),
            .rest_speed = checked(settings.rest_speed, limits::rest_speed),
            .sleep = settings.sleep,
            .law = law_in(settings.law)};
}

BodyModel model_in(const physics::Body& body) {
    const physics::Surface& own = body.surface;
    BodyModel model{.shape = shape_in(body), .is_static = body.is_static || body.shape == physics::Shape::plane};
    model.surface = {checked(own.e, limits::e), checked(own.f, limits::f), checked(own.mu, limits::mu),
                     checked(own.mu_static, limits::mu_static), checked(own.rolling, limits::rolling)};
    model.elasticity = {checked(body.young, limits::young), checked(body.poisson_ratio, limits::poisson_ratio)};
    if (model.moves()) model.mass = checked(body.mass, limits::mass);
    if (model.moves() && body.inertia) model.own_inertia = checked(*body.inertia, limits::inertia);
    model.driven = body.driven;
    model.surface_velocity = checked(body.surface_velocity, limits::velocity);
    return model;
}

BodyState state_in(const physics::State& state, const BodyModel& model) {
    const physics::Quaternion& q = state.orientation;
    const BodyState in{position_in(state.position), made_unit(Quat(q.w, q.x, q.y, q.z), "orientation"),
                       checked(state.velocity, limits::velocity),
                       checked(state.angular_velocity, limits::angular_velocity)};
    if (!model.moves() && (in.velocity != Vec3(0) || in.angular_velocity != Vec3(0))) {
        refuse("a static body cannot have a velocity or an angular_velocity");
    }
    if (model.shape.is_plane() && in.orientation != Quat(1, 0, 0, 0))
        refuse("a plane has a normal, and no orientation");
    return in;
}

JointDef joint_in(const physics::Joint& joint) {
    if (static_cast<std::size_t>(joint.kind) >= joint_kind_names.size()) refuse("there is no such kind of joint");
    const auto kind = static_cast<JointKind>(joint.kind);
    JointDef def{.model = {.kind = kind, .a = joint.a, .b = joint.b.value_or(no_body)}};
    JointModel& model = def.model;
    model.on_touch = joint.on_touch;
    if (!joint.on_touch) model.from = checked(joint.from, moment_of_run);
    model.until = checked(joint.until, moment_of_run);
    model.collide = joint.collide;
    if (has_ends(kind)) {
        def.at_a = checked_point(joint.at_a);
        def.at_b = checked_point(joint.at_b);
        model.length = checked(joint.length, limits::joint_length);
    }
    if (kind == JointKind::rope || kind == JointKind::pulley) model.e = checked(joint.e, limits::e);
    model.wound = kind == JointKind::rope && joint.wound;
    if (kind == JointKind::spring) {
        model.stiffness = checked(joint.stiffness, limits::stiffness);
        model.damping = checked(joint.damping, limits::damping);
        model.push_only = joint.push_only;
    }
    if (kind == JointKind::pulley) {
        model.over_a = position_in(joint.over_a);
        model.over_b = position_in(joint.over_b);
        model.wheel_mass = checked(joint.wheel_mass, limits::wheel_mass);
    }
    if (kind == JointKind::ball || kind == JointKind::hinge) def.at = checked_point(joint.at);
    if (kind == JointKind::hinge || kind == JointKind::slider)
        def.axis = made_unit(Vec3(joint.axis.x, joint.axis.y, joint.axis.z), "axis");
    return def;
}

ForceDef force_in(const physics::Force& force) {
    if (force.until && *force.until <= force.from) refuse("until must be later than from");
    return {.body = force.body,
            .force = checked(force.force, limits::force),
            .torque = checked(force.torque, limits::torque),
            .at = checked_point(force.at),
            .turns = force.turns,
            .from = checked(force.from, moment_of_run),
            .until = checked(force.until, moment_of_run)};
}

Burst burst_in(const physics::Burst& burst) {
    if (burst.a == burst.b) refuse("a burst needs two different bodies");
    return {.a = burst.a,
            .b = burst.b,
            .time = checked(burst.time, moment_of_run),
            .energy = checked(burst.energy, limits::burst_energy)};
}

physics::JointState joint_state_out(const Joint& joint, const JointState& state, const JoinedStates& bodies) {
    const JointPlace place = place_of(joint.model, state.anchors, bodies);
    return {.holds = state.holds(),
            .strained = state.strained,
            .point_a = vector_out(place.point_a),
            .point_b = vector_out(place.point_b),
            .force = vector_out(state.load.force_a),
            .torque = vector_out(state.load.torque_a),
            .tension = state.load.tension,
            .impulse = vector_out(state.impulse)};
}

physics::Vector vector_out(const Vec3& v) { return {v.x, v.y, v.z}; }

physics::State state_out(const BodyState& state) {
    const Quat& q = state.orientation;
    return {vector_out(state.position),
            {q.w, q.x, q.y, q.z},
            vector_out(state.velocity),
            vector_out(state.angular_velocity)};
}

physics::Outcome outcome_out(const ImpactRecord& record) {
    const ImpactSolution& solution = record.solution;
    const Vec3& normal = record.normal;
    const SqueezedPair squeezed = record.squeeze ? record.squeeze->pair_of(record.a.id, record.b.id) : SqueezedPair();
    return {.impulse = vector_out(solution.impulse),
            .tangent = vector_out(solution.tangent),
            .j_n = glm::dot(solution.impulse, normal),
            .j_t = glm::length(across(solution.impulse, normal)),
            .e_used = solution.e_used,
            .friction = solution.state == FrictionState::grip    ? physics::Friction::grip
                        : solution.state == FrictionState::slide ? physics::Friction::slide
                                                                 : physics::Friction::frictionless,
            .a_after = state_out(state_after(record.a)),
            .b_after = state_out(state_after(record.b)),
            .law = static_cast<physics::Law>(record.law_used),
            .f_found = found_f(record),
            .duration = squeezed.duration,
            .peak_force = squeezed.peak_force,
            .squeeze = squeezed.depth};
}

physics::Impact impact_out(const ImpactRecord& record) {
    return {.time = record.time,
            .a = record.a.id,
            .b = record.b.id,
            .point = vector_out(record.point),
            .normal = vector_out(record.normal),
            .a_before = state_out(record.a.before),
            .b_before = state_out(record.b.before),
            .outcome = outcome_out(record),
            .exact = record.exact,
            .joint = record.joint == no_joint ? std::nullopt : std::optional(record.joint)};
}

}  // namespace carom::api
