// Newton's law of restitution, with Coulomb's limit on friction. For f ≤ 0 it is Walton's three-parameter model.
//
// n is the normal from a to b, v_ab the relative velocity before and v_ab′ = v_ab − K J that after. The impulse J
// obeys:
//   1. v_ab′·n = −e v_ab·n;
//   2. the slip afterwards is f times the slip before, if that needs a tangential impulse of at most μ J·n;
//   3. otherwise the tangential impulse is μ J·n, along the slip that is left over.
#include "dynamics/impact_law.hpp"
#include "dynamics/laws/newton_round.hpp"
#include "dynamics/sliding.hpp"

namespace carom {
namespace {

// Of the energy given back. It keeps rounding from lowering e in an elastic impact.
constexpr double point_energy_margin = 1e-13;
constexpr int restitution_halvings = 44;  // they find e to 2⁻⁴⁴, which is as fine as that margin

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
    out.grip_impulse = law.f >= 1 ? without_friction : inverse_of_positive(k) * wanted_change;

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

// The kinetic energy changes by −J·(v_ab + v_ab′)/2.
bool adds_energy(const ImpactSolution& impact) {
    const double taken = glm::dot(impact.impulse, impact.relative_velocity);
    const double given_back = glm::dot(impact.impulse, impact.response * impact.impulse) / 2;
    return given_back - taken > point_energy_margin * given_back;
}

void solve_newton_point(ImpactSolution& out, const Vec3& normal, const Coefficients& law) {
    apply_rules(out, normal, law.e, law);
    if (!adds_energy(out)) return;

    // Kane's paradox: off-centre, the rules can ask for more energy than came in. Lower e just until they do not.
    double safe = 0;
    double unsafe = law.e;
    for (int halving = 0; halving < restitution_halvings; ++halving) {
        apply_rules(out, normal, (safe + unsafe) / 2, law);
        (adds_energy(out) ? unsafe : safe) = out.e_used;
    }
    apply_rules(out, normal, safe, law);
}

// A body that is about to pass through a wall is only turned back along the normal, whatever f and μ are.
Vec3 bounce_along_normal(const Vec3& velocity, const Vec3& outward, const Coefficients& law) {
    return velocity + outward * -glm::dot(velocity, outward) * (1 + law.e);
}

}  // namespace

extern const ImpactLaw newton_law{.kind = LawKind::newton,
                                  .name = "newton",
                                  .solve_point = solve_newton_point,
                                  .solve_round = solve_newton_round,
                                  .bounce_in_bulk = bounce_along_normal};

}  // namespace carom
