// The second half of an impact's board: what the impulse does to the bodies, and where the energy goes.
#include "dynamics/found_values.hpp"
#include "explain/impact_terms.hpp"
#include "explain/joint_impulse.hpp"
#include "explain/record_json.hpp"

namespace carom {
namespace {

// Beyond the pair's own impulse at the record's point.
RoundImpulse other_impulses(const ImpactRecord& impact, const ImpactBody& body) {
    if (!impact.round) return {};
    RoundImpulse others = round_impulse_on(impact, body);
    const Vec3 own = &body == &impact.a ? -impact.solution.impulse : impact.solution.impulse;
    others.sum -= own;
    others.torque -= glm::cross(impact.point - body.before.position, own);
    const double noise = solved_noise_share * glm::length(impact.solution.impulse);
    if (glm::length(others.sum) <= noise) others.sum = Vec3(0);
    if (glm::length(others.torque) <= noise * glm::distance(impact.point, body.before.position))
        others.torque = Vec3(0);
    return others;
}

// What a solver leaves of a sum that should have come to nothing.
Vec3 without_residue(const Vec3& value, double scale) {
    return glm::length(value) <= solved_noise_share * scale ? Vec3(0) : value;
}

BodyState state_after(const ImpactRecord& impact, const ImpactBody& body) {
    return {body.before.position, body.before.orientation, body.velocity_after,
            impact.rotation ? body.angular_velocity_after : Vec3(0)};
}

// Gives the velocity of the body's contact point afterwards.
Expression write_body_after(BoardWriter& board, const ImpactRecord& impact, const BodyTerms& body,
                            const Expression& impulse) {
    if (!body.mass) return body.velocity + cross(body.spin, body.arm);
    const bool is_a = body.record == &impact.a;
    const std::string letter = is_a ? "a" : "b";
    const RoundImpulse others = other_impulses(impact, *body.record);
    const BodyState after = state_after(impact, *body.record);
    const auto given = [&](const Expression& before, const Expression& change) {
        return is_a ? before - change : before + change;
    };

    Expression more;
    Expression twist;
    if (others.sum != Vec3(0))
        more = named("P_" + letter, "The impulse from its other contacts and its joints", others.sum);
    if (others.torque != Vec3(0) && impact.rotation) {
        twist = named("T_" + letter,
                      "The angular impulse from its other contacts and joints, and from the spread of the points",
                      others.torque);
    }
    if (more || twist) board.give("At the same instant, " + letter + " also takes", {{more, "N·s"}, {twist, "N·m·s"}});

    const Expression velocity = board.derive({"v_" + letter + "′", is_a ? "Velocity of a" : "Velocity of b", "m/s",
                                              is_a ? Term::velocity_a_after : Term::velocity_b_after, after.velocity},
                                             given(body.velocity, impulse / body.mass) + more / body.mass);
    Expression spin = body.spin;
    if (body.inertia || body.inverse_inertia) {
        Expression torque = cross(body.arm, impulse);
        if (body.inverse_inertia) {
            torque = board.evaluate({.caption = "Angular impulse", .unit = "N·m·s"}, torque);
        }
        spin = board.derive({"ω_" + letter + "′", is_a ? "Spin of a" : "Spin of b", "rad/s",
                             is_a ? Term::spin_a_after : Term::spin_b_after, after.angular_velocity},
                            given(body.spin, body.turned_by(torque)) + body.turned_by(twist));
    }
    return velocity + cross(spin, body.arm);
}

ChangeRow change_row(std::string name, std::string_view symbol, std::string unit, const MathValue& before,
                     const MathValue& after, Term term_before = Term::none, Term term_after = Term::none) {
    return {std::move(name), symbol_math(symbol, "", term_before, before.index() != 0), std::move(unit),
            value_math(before, term_before), value_math(after, term_after)};
}

}  // namespace

void write_outcome(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms,
                   const Expression& impulse) {
    board.section("Afterwards");
    const Expression at_a = write_body_after(board, impact, terms.bodies[0], impulse);
    const Expression at_b = write_body_after(board, impact, terms.bodies[1], impulse);
    const Expression v_ab =
        board.derive({"v_ab′", "How a moves against b now", "m/s", Term::relative_velocity_after}, at_a - at_b);
    const Expression v_n = board.derive({"v_n′", "Closing speed now: below 0, they part", "m/s"}, dot(v_ab, terms.n));
    board.place(Term::relative_velocity_after, impact.point, v_ab.vector());
    if (impact.law_used != LawKind::newton && found_e(impact))
        board.derive({"e_found", "The parting speed over the closing speed"}, -v_n / terms.v_n);
    if (impact.law_used != LawKind::newton && found_f(impact) && terms.v_t.scalar() > 0)
        board.derive({"f_found", "The slip afterwards along t, over the slip before"}, dot(v_ab, terms.t) / terms.v_t);
    if (impact.round) return;

    board.section("Energy");
    const Expression j_n =
        named("j_n", "Normal impulse", glm::dot(impulse.vector(), impact.normal), Term::normal_impulse);
    const Expression all =
        board.derive({"E_lost", "Kinetic energy lost: the impulse times the mean relative velocity", "J"},
                     dot(impulse, terms.v_ab + v_ab) / 2);
    const Expression bounce = board.derive({"E_n", "The part lost to restitution", "J"}, j_n * (terms.v_n + v_n) / 2);
    if (terms.coupling != Coupling::normal_only) board.derive({"E_t", "The part lost to friction", "J"}, all - bounce);
}

std::vector<ChangeTable> change_tables(const ImpactRecord& impact, std::span<const BodyLabel> labels) {
    std::vector<ChangeTable> tables;
    std::array<Vec3, 2> momentum{};
    std::array<double, 2> energy{};
    double momentum_scale = 0;
    for (const ImpactBody* body : {&impact.a, &impact.b}) {
        if (body->is_static) continue;
        const bool is_a = body == &impact.a;
        std::array<BodyState, 2> at{body->before, state_after(impact, *body)};
        if (!impact.rotation) at[0].angular_velocity = Vec3(0);
        const auto kinetic = [&](int i) { return kinetic_energy(body->mass, body->inertia, at[i]); };
        ChangeTable table{(is_a ? "a: " : "b: ") + body_name(labels, body->id), {}};
        table.rows.push_back(change_row("velocity", "v", "m/s", at[0].velocity, at[1].velocity,
                                        is_a ? Term::velocity_a : Term::velocity_b,
                                        is_a ? Term::velocity_a_after : Term::velocity_b_after));
        if (impact.rotation) {
            table.rows.push_back(change_row("spin", "ω", "rad/s", at[0].angular_velocity, at[1].angular_velocity,
                                            is_a ? Term::spin_a : Term::spin_b,
                                            is_a ? Term::spin_a_after : Term::spin_b_after));
        }
        table.rows.push_back(
            change_row("momentum", "p", "kg·m/s", body->mass * at[0].velocity, body->mass * at[1].velocity));
        if (impact.rotation) {
            table.rows.push_back(change_row("spin momentum", "L", "kg·m²/s", spin_momentum(body->inertia, at[0]),
                                            spin_momentum(body->inertia, at[1])));
        }
        table.rows.push_back(change_row("kinetic energy", "E", "J", kinetic(0), kinetic(1)));
        tables.push_back(std::move(table));
        for (const int i : {0, 1}) {
            momentum[i] += body->mass * at[i].velocity;
            energy[i] += kinetic(i);
            momentum_scale += body->mass * glm::length(at[i].velocity);
        }
    }
    if (tables.size() < 2) return tables;
    tables.push_back({"both",
                      {change_row("momentum", "p", "kg·m/s", without_residue(momentum[0], momentum_scale),
                                  without_residue(momentum[1], momentum_scale)),
                       change_row("kinetic energy", "E", "J", energy[0], energy[1])}});
    return tables;
}

}  // namespace carom
