#include "check/logged_impact.hpp"

namespace carom {

Mat3 symmetric_tensor(const Vec3& moments, const Vec3& products) {
    return {moments.x, products.x, products.y, products.x, moments.y, products.z, products.y, products.z, moments.z};
}

Mat3 GivenBody::inverse_inertia() const {
    if (products == Vec3(0)) return {1 / moments.x, 0, 0, 0, 1 / moments.y, 0, 0, 0, 1 / moments.z};
    return glm::inverse(symmetric_tensor(moments, products));
}

Quat euler_turn(const Vec3& radians, std::string_view order) {
    Quat turn(1, 0, 0, 0);
    for (const char axis : order) turn = turn_by(Mat3(1)[axis - 'x'] * radians[axis - 'x']) * turn;
    return turn;
}

Velocities motion_before(const GivenImpact& given) {
    const auto spin = [&](const GivenBody& body) { return given.rotation ? body.state.angular_velocity : Vec3(0); };
    const auto& [a, b] = given.bodies;
    return {a.state.velocity, spin(a), b.state.velocity, spin(b)};
}

ImpactSide given_side(const GivenImpact& given, int body) {
    const GivenBody& own = given.bodies[body];
    const Mat3 axes = own.axes();
    return {.inverse_mass = 1 / own.mass,
            .inverse_inertia = given.rotation ? axes * own.inverse_inertia() * glm::transpose(axes) : Mat3(0),
            .arm = given.point - own.state.position,
            .velocity = own.state.velocity,
            .angular_velocity = given.rotation ? own.state.angular_velocity : Vec3(0)};
}

Vec3 relative_velocity(const GivenImpact& given, const Velocities& motion) {
    return motion[0] + glm::cross(motion[1], given.point - given.bodies[0].state.position) - motion[2] -
           glm::cross(motion[3], given.point - given.bodies[1].state.position);
}

Vec3 impulse_shown(const GivenImpact& given, const Velocities& after, std::size_t body) {
    return (body == 0 ? -1 : 1) * given.bodies[body].mass * (after[2 * body] - given.bodies[body].state.velocity);
}

GivenImpact facing_closing(GivenImpact given) {
    given.normal = glm::normalize(given.normal);
    if (glm::dot(relative_velocity(given, motion_before(given)), given.normal) < 0) given.normal = -given.normal;
    return given;
}

double normal_towards_b(const GivenImpact& given) {
    double towards = 0;
    for (const int i : {0, 1}) {
        const GivenBody& body = given.bodies[i];
        if (!body.is_static()) towards += (i == 0 ? 1 : -1) * glm::dot(given.point - body.state.position, given.normal);
    }
    return towards;
}

ImpactRecord right_record(const GivenImpact& given) {
    ImpactRecord record{.point = given.point,
                        .normal = given.normal,
                        .law = {given.e, given.f, given.mu, given.mu},
                        .rotation = given.rotation};
    record.solution = solve_impact(given_side(given, 0), given_side(given, 1), given.normal, record.law);
    for (const int i : {0, 1}) {
        const GivenBody& own = given.bodies[i];
        const ImpactSide after = after_impulse(given_side(given, i), (i == 0 ? -1.0 : 1.0) * record.solution.impulse);
        ImpactBody& body = i == 0 ? record.a : record.b;
        body = {static_cast<BodyId>(i), own.is_static(),       own.mass, own.moments, own.state,
                after.velocity,         after.angular_velocity};
        body.before.orientation = glm::normalize(own.state.orientation);
    }
    return record;
}

}  // namespace carom
