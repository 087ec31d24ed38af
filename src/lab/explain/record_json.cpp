#include "explain/record_json.hpp"

#include "dynamics/found_values.hpp"
#include "dynamics/laws/elastic.hpp"

namespace carom {
namespace {

// Three moments, or the whole tensor if the body's own axes are not its principal axes.
void write_inertia(JsonWriter& json, const InertiaTensor& inertia) {
    if (!inertia.is_skew()) {
        json.vec3(inertia.moments);
        return;
    }
    const Mat3 tensor = world_tensor(inertia.axes, inertia.moments);
    json.begin_array().vec3(tensor[0]).vec3(tensor[1]).vec3(tensor[2]).end();
}

void write_impact_body(JsonWriter& json, const ImpactBody& body, std::span<const BodyLabel> labels) {
    json.begin_object().key("name").text(body_name(labels, body.id));
    const bool driven = body.before.velocity != Vec3(0) || body.before.angular_velocity != Vec3(0);
    if (body.is_static) json.key("static").boolean(true);
    if (body.is_static && !driven) {
        json.end();
        return;
    }
    if (!body.is_static) write_inertia(json.key("mass").number(body.mass).key("inertia"), body.inertia);
    json.key("position").vec3(body.before.position).key("orientation").orientation(body.before.orientation);
    json.key("velocity").vec3(body.before.velocity).key("angular_velocity").vec3(body.before.angular_velocity);
    json.key("velocity_after").vec3(body.velocity_after);
    json.key("angular_velocity_after").vec3(body.angular_velocity_after).end();
}

void write_coefficients(JsonWriter& json, const Coefficients& law) {
    json.key("e").number(law.e).key("f").number(law.f).key("mu").number_or_unlimited(law.mu);
}

void write_impulse(JsonWriter& json, const Vec3& impulse, const Vec3& normal, FrictionState state) {
    json.key("impulse").vec3(impulse).key("j_n").number(glm::dot(impulse, normal));
    json.key("j_t").number(glm::length(across(impulse, normal))).key("state").text(state_name(state));
}

void write_impact_point(JsonWriter& json, const ImpactPoint& point, std::span<const BodyLabel> labels) {
    json.begin_object().key("a").text(body_name(labels, point.a)).key("b").text(body_name(labels, point.b));
    json.key("point").vec3(point.point).key("normal").vec3(point.normal);
    write_coefficients(json, point.law);
    write_impulse(json, point.impulse, point.normal, point.state);
    if (point.e_used != point.law.e) json.key("e_used").number(point.e_used);
    json.key("support").boolean(point.is_support).end();
}

}  // namespace

std::string_view state_name(FrictionState state) {
    if (state == FrictionState::frictionless) return "frictionless";
    return state == FrictionState::grip ? "grip" : "slide";
}

std::string body_name(std::span<const BodyLabel> labels, BodyId id) {
    return id < labels.size() ? labels[id].name : "body " + std::to_string(id);
}

void write_impact_members(JsonWriter& json, const ImpactRecord& impact, std::span<const BodyLabel> labels) {
    json.key("time").number(impact.time).key("point").vec3(impact.point).key("normal").vec3(impact.normal);
    write_coefficients(json, impact.law);
    json.key("rotation").boolean(impact.rotation);
    write_impact_body(json.key("a"), impact.a, labels);
    write_impact_body(json.key("b"), impact.b, labels);
    write_impulse(json, impact.solution.impulse, impact.normal, impact.solution.state);
    json.key("exact").boolean(impact.exact).key("law").text(law_name(impact.law_used));
    if (impact.law_chosen != impact.law_used) json.key("law_chosen").text(law_name(impact.law_chosen));
    json.key("f_found").number(found_f(impact).value_or(std::numeric_limits<double>::quiet_NaN()));
    if (impact.squeeze) {
        const SqueezedPair& pair = impact.squeeze->pair_of(impact.a.id, impact.b.id);
        json.key("duration").number(pair.duration).key("peak_force").number(pair.peak_force);
        json.key("squeeze").number(pair.depth);
    }
    if (impact.solution.e_used != impact.law.e) json.key("e_used").number(impact.solution.e_used);
    if (impact.ended_chain) json.key("ended_chain").boolean(true);
    if (impact.joint != no_joint) json.key("joint").whole_number(impact.joint);
    if (impact.is_burst) json.key("burst").boolean(true);
    if (!impact.round) return;
    json.key("points").begin_array();
    for (const ImpactPoint& point : impact.round->points) write_impact_point(json, point, labels);
    json.end();
    if (impact.round->joints.empty()) return;
    json.key("joints").begin_array();
    for (const JointImpulse& given : impact.round->joints) {
        json.begin_object().key("joint").whole_number(given.joint).key("a").text(body_name(labels, given.a));
        if (given.b != no_body) json.key("b").text(body_name(labels, given.b));
        json.key("point_a")
            .vec3(given.point_a)
            .key("impulse_a")
            .vec3(given.impulse.force_a)
            .key("twist_a")
            .vec3(given.impulse.torque_a);
        json.key("point_b")
            .vec3(given.point_b)
            .key("impulse_b")
            .vec3(given.impulse.force_b)
            .key("twist_b")
            .vec3(given.impulse.torque_b)
            .end();
    }
    json.end();
}

std::string impact_line(const ImpactRecord& impact, std::span<const BodyLabel> labels) {
    JsonWriter json;
    write_impact_members(json.begin_object(), impact, labels);
    return json.end().take() + '\n';
}

}  // namespace carom
