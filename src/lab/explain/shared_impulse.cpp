// Impacts whose impulse no one formula gives: several points solved together, and groups solved in bulk.
#include "explain/impact_terms.hpp"
#include "explain/joint_impulse.hpp"
#include "explain/record_json.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

constexpr std::size_t most_points_listed = 12;

constexpr double round_noise_share = 1e-6;  // a smaller term may be the error of the round, and is not shown

// How much all the round's impulses lower the closing speed at the record's point.
double closing_removed(const ImpactRecord& impact, const ImpactTerms& terms) {
    double removed = 0;
    for (const int i : {0, 1}) {
        const BodyTerms& body = terms.bodies[i];
        const RoundImpulse given = round_impulse_on(impact, *body.record);
        const Vec3 change =
            body.side.inverse_mass * given.sum + glm::cross(body.side.inverse_inertia * given.torque, body.side.arm);
        removed += (i == 0 ? -1 : 1) * glm::dot(change, impact.normal);
    }
    return removed;
}

Expression write_round_normal(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms) {
    const double j_n = glm::dot(impact.solution.impulse, impact.normal);
    const double removed = closing_removed(impact, terms);
    const double noise = round_noise_share * std::abs(removed);
    Expression change = (1 + terms.e) * terms.v_n;
    board.section("Normal impulse");
    if (std::abs(change.scalar() - removed) > noise) {
        const Expression after = named("v_n′", "Closing speed afterwards", terms.v_n.scalar() - removed);
        board.give(is_jerk(impact) ? "The rope's other end moves too, so this end is left with"
                                   : "The rebound is set at each point, not at their centre, which is left with",
                   {{after, "m/s"}});
        change = terms.v_n - after;
    }
    if (const double others = removed - terms.k_n.scalar() * j_n; std::abs(others) > noise) {
        const Expression coupling = named("c", "Closing speed removed by friction and by the other contacts", others);
        board.give(
            fmt::format("Friction and the other contacts{} remove this much closing speed; below 0, they add to it",
                        involves_joints(impact) ? " and joints" : ""),
            {{coupling, "m/s"}});
        change = change - coupling;
    }
    return board.derive({.name = "j_n",
                         .caption = "Stops the closing, and gives the share e of it back",
                         .unit = "N·s",
                         .term = Term::normal_impulse,
                         .recorded = j_n,
                         .is_conclusion = true},
                        change / terms.k_n);
}

void write_points(BoardWriter& board, const ImpactRecord& impact, std::span<const BodyLabel> labels) {
    std::vector<const ImpactPoint*> points;
    for (const ImpactPoint& point : impact.round->points) points.push_back(&point);
    std::stable_partition(points.begin(), points.end(),
                          [&](const ImpactPoint* point) { return joins(*point, impact); });
    board.section("The points that were solved together");
    for (std::size_t i = 0; i < std::min(points.size(), most_points_listed); ++i) {
        const ImpactPoint& point = *points[i];
        const double j_n = glm::dot(point.impulse, point.normal);
        const double j_t = glm::length(across(point.impulse, point.normal));
        const std::string outcome = point.impulse == Vec3(0) ? "would have to pull, so gets no impulse"
                                    : point.state == FrictionState::frictionless ? "no friction"
                                    : point.state == FrictionState::grip         ? "grips"
                                                                                 : "slides";
        board.give(
            fmt::format("{}. {} → {} at {} m: {}{}", i + 1, body_name(labels, point.a), body_name(labels, point.b),
                        value_text(point.point), point.is_support ? "a support with e = 0, " : "", outcome),
            {{named("j_n", "This point's normal impulse", j_n), "N·s"},
             {named("j_t", "This point's friction", j_t > solved_noise_share * j_n ? j_t : 0.0), "N·s"}});
    }
    if (points.size() > most_points_listed) {
        board.say(fmt::format("And {} more, which the exported record lists.", points.size() - most_points_listed));
    }
}

Expression write_bulk_normal(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms) {
    board.section("Normal impulse");
    board.derive({"j_0", "Alone and without friction, the pair would need", "N·s"},
                 (1 + terms.e) * terms.v_n / terms.k_n);
    Expression j_n =
        named("j_n", "Normal impulse", glm::dot(impact.solution.impulse, impact.normal), Term::normal_impulse);
    board.give("Among its neighbours, the solver applied", {{j_n, "N·s"}});
    return j_n;
}

}  // namespace

Expression write_shared_impulse(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms,
                                std::span<const BodyLabel> labels) {
    const Expression j_n =
        impact.round ? write_round_normal(board, impact, terms) : write_bulk_normal(board, impact, terms);
    if (impact.round && !impact.round->points.empty()) write_points(board, impact, labels);
    write_joint_impulses(board, impact, labels);

    Vec3 friction = across(impact.solution.impulse, impact.normal);
    if (glm::length(friction) <= solved_noise_share * j_n.scalar()) friction = Vec3(0);
    const Expression j_across = named("J_⊥", "The pair's friction impulse", friction, Term::tangential_impulse);
    const bool is_of_joint = impact.joint != no_joint;
    board.section(is_of_joint ? "Across the normal" : "Friction");
    board.give(is_of_joint    ? "The joint also gives"
               : impact.round ? "Summed over the pair's points"
                              : "As the solver applied it",
               {{j_across, "N·s"}});
    if (friction != Vec3(0)) board.derive({"j_t", "Its size", "N·s", Term::tangential_impulse}, size_of(j_across));
    if (std::isfinite(impact.law.mu) && !impact.law.frictionless()) {
        board.evaluate({.caption = "The most that friction can give", .unit = "N·s"}, terms.mu * j_n);
    }
    board.section("The whole impulse");
    return board.derive({.name = "J",
                         .caption = "It acts on b, and its opposite on a",
                         .unit = "N·s",
                         .term = Term::total_impulse,
                         .recorded = impact.solution.impulse,
                         .is_conclusion = true},
                        j_n * terms.n + j_across);
}

}  // namespace carom
