#include "dynamics/contact_law.hpp"

#include "dynamics/sliding.hpp"

namespace carom {
namespace {

Vec3 point_velocity(const ImpactSide& side) { return side.velocity + glm::cross(side.angular_velocity, side.arm); }

// K x: how much v_ab falls when the impulse x is applied.
Vec3 respond(const ImpactSide& a, const ImpactSide& b, const Vec3& x) {
    return (a.inverse_mass + b.inverse_mass) * x + glm::cross(a.inverse_inertia * glm::cross(a.arm, x), a.arm) +
           glm::cross(b.inverse_inertia * glm::cross(b.arm, x), b.arm);
}

// Rules 1 to 3 for a given restitution: rebound, then grip if the cone allows it, or else slide.
void apply_rules(ImpactSolution& out, const Vec3& n, double e, const Coefficients& law) {
    const Vec3& v = out.relative_velocity;
    const Mat3& k = out.response;
    const Vec3 rebound = -e * glm::dot(v, n) * n;
    const Vec3 without_friction = (1 + e) * glm::dot(v, n) / glm::dot(n, k * n) * n;

    // Measuring from the slip that a frictionless impact would leave makes f = 1 exactly frictionless.
    const Vec3 slip_before = across(law.f > 0 ? v - k * without_friction : v, n);
    const Vec3 wanted_change = v - (rebound + law.f * slip_before);

    out.e_used = e;
    out.slip_aimed_at = law.f * slip_before;
    out.grip_impulse = law.f >= 1 ? without_friction : glm::inverse(k) * wanted_change;

    if (law.frictionless()) {
        out.state = FrictionState::frictionless;
        out.impulse = without_friction;
    } else if (inside_cone(out.grip_impulse, n, law.mu)) {
        out.state = FrictionState::grip;
        out.impulse = out.grip_impulse;
    } else {
        out.state = FrictionState::slide;
        out.impulse = sliding_impulse(k, n, wanted_change, law.mu);
    }
    // With no slip any tangent will do, and the one along the friction needs no second.
    if (!has_slip(v, n)) out.tangent = slip_direction(out.impulse, n);
}

// The kinetic energy changes by −J·(v_ab + v_ab′)/2. The margin keeps rounding from lowering e in an elastic impact.
bool adds_energy(const ImpactSolution& impact) {
    const double taken = glm::dot(impact.impulse, impact.relative_velocity);
    const double given_back = glm::dot(impact.impulse, impact.response * impact.impulse) / 2;
    return given_back - taken > 1e-13 * given_back;
}

}  // namespace

ImpactSolution solve_impact(const ImpactSide& a, const ImpactSide& b, const Vec3& normal, const Coefficients& law) {
    ImpactSolution out;
    out.relative_velocity = point_velocity(a) - point_velocity(b);
    out.response = {respond(a, b, {1, 0, 0}), respond(a, b, {0, 1, 0}), respond(a, b, {0, 0, 1})};
    out.tangent = slip_direction(out.relative_velocity, normal);
    out.e_used = law.e;
    if (glm::dot(out.relative_velocity, normal) <= 0 || a.inverse_mass + b.inverse_mass == 0) return out;

    apply_rules(out, normal, law.e, law);
    if (!adds_energy(out)) return out;

    // Kane's paradox: off-centre, the rules can ask for more energy than came in. Lower e just until they do not.
    double safe = 0;
    double unsafe = law.e;
    for (int halving = 0; halving < 44; ++halving) {
        apply_rules(out, normal, (safe + unsafe) / 2, law);
        (adds_energy(out) ? unsafe : safe) = out.e_used;
    }
    apply_rules(out, normal, safe, law);
    return out;
}

ImpactSide after_impulse(ImpactSide side, const Vec3& impulse) {
    side.velocity += side.inverse_mass * impulse;
    side.angular_velocity += side.inverse_inertia * glm::cross(side.arm, impulse);
    return side;
}

ImpactSide impact_side(double mass, const Vec3& inertia, const BodyState& state, const Vec3& point, bool rotation) {
    return {.inverse_mass = 1 / mass,
            .inverse_inertia = rotation ? world_tensor(state.orientation, 1.0 / inertia) : Mat3(0),
            .arm = point - state.position,
            .velocity = state.velocity,
            .angular_velocity = rotation ? state.angular_velocity : Vec3(0)};
}

}  // namespace carom
