// The elastic law: the contact's stiffness from the materials, and what came of following the squeeze.
#include "explain/impact_terms.hpp"
#include "explain/inside_impact.hpp"
#include "explain/law_words.hpp"
#include "explain/record_json.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

constexpr double deepest_hertz_share = 0.1;  // of R; beyond it the patch is no longer small beside the bodies
constexpr std::size_t most_pairs_listed = 12;

void write_stiffness(BoardWriter& board, const ImpactRecord& impact, const InsideImpact& inside) {
    board.section("How stiff the contact is");
    Expression along;
    Expression sideways;
    for (const BodyId id : {impact.a.id, impact.b.id}) {
        const Elasticity& material = std::ranges::find(impact.squeeze->bodies, id, &SqueezeBody::id)->material;
        const std::string letter = id == impact.a.id ? "a" : "b";
        const Expression young = named("E_" + letter, "Young's modulus", material.young);
        const Expression ratio = named("ν_" + letter, "Poisson's ratio", material.poisson_ratio);
        board.give("The material of " + letter, {{young, "Pa"}, {ratio}});
        along = along + (1 - squared(ratio)) / young;
        sideways = sideways + 2 * (2 - ratio) * (1 + ratio) / young;
    }
    const ContactSpring& spring = inside.point.spring;
    const Expression modulus = board.derive({"E*", "The two together", "Pa", Term::none, spring.modulus}, 1 / along);
    if (inside.point.mu > 0)
        board.derive({"G*", "The same for a sideways pull", "Pa", Term::none, spring.shear_modulus}, 1 / sideways);
    const Expression radius = named("R", "The radius of curvature, with 1/R = 1/R_a + 1/R_b", spring.radius);
    board.give("The two surfaces meet as a plane would meet a ball of radius", {{radius, "m"}});
    board.derive({"k", "Hertz: squeezed by δ, they push with k δ √δ", "N/(m √m)", Term::none, spring.stiffness()},
                 4 * modulus * root_of(radius) / 3);
    board.give("That force is multiplied by 1 + c times the closing speed. c is such that a head-on hit returns e.",
               {{named("c", "The damping", inside.point.damping), "s/m"}});
}

void write_pairs(BoardWriter& board, const ImpactRecord& impact, const InsideImpact& inside,
                 std::span<const BodyLabel> labels) {
    board.section("The contacts that were followed together");
    for (const PairCurves& curves : std::span(inside.pairs).first(std::min(inside.pairs.size(), most_pairs_listed))) {
        const SqueezedPair& pair = impact.squeeze->pair_of(curves.bodies.a, curves.bodies.b);
        const auto peak = std::ranges::max_element(curves.forces, {},
                                                   [&](const Vec3& force) { return glm::dot(force, curves.normal); });
        board.say(fmt::format("{} → {}: {} at its peak, after {}", body_name(labels, curves.bodies.a),
                              body_name(labels, curves.bodies.b), prefixed_text(pair.peak_force, "N"),
                              prefixed_text(inside.moments[peak - curves.forces.begin()].time, "s")));
    }
    if (inside.pairs.size() > most_pairs_listed)
        board.say(fmt::format("And {} more.", inside.pairs.size() - most_pairs_listed));
}

}  // namespace

std::vector<std::string> elastic_notices(const ImpactRecord& impact) {
    std::vector<std::string> notices;
    const SqueezedPair& pair = impact.squeeze->pair_of(impact.a.id, impact.b.id);
    const auto points = std::span(impact.squeeze->points).subspan(pair.first_point, pair.point_count);
    if (std::ranges::any_of(points, [](const SqueezePoint& point) { return point.spring.is_stand_in; })) {
        notices.push_back(fmt::format(
            "Hertz's theory is for round surfaces. Here a ball of radius {} stands in for each point that touches, so "
            "the force and the time are only rough.",
            prefixed_text(points[0].spring.radius, "m")));
    } else if (pair.depth > deepest_hertz_share * points[0].spring.radius) {
        notices.emplace_back(
            "The squeeze is more than a tenth of the radius, which is beyond Hertz's theory, so the force and the time "
            "are only rough.");
    }
    if (impact.law.e < least_elastic_e) {
        notices.push_back(
            fmt::format("No damping is strong enough for e = {}, so the squeeze was followed with e = {}.",
                        value_text(impact.law.e), value_text(least_elastic_e)));
    }
    return notices;
}

void write_force_and_time(BoardWriter& board, const ImpactRecord& impact, const Expression& j_n) {
    const SqueezedPair& pair = impact.squeeze->pair_of(impact.a.id, impact.b.id);
    const Expression duration = named("Δt", "How long the surfaces touch", pair.duration);
    board.section("Force and time");
    board.give("Followed in small steps of time, the hit lasts", {{duration, "s"}});
    board.give("The force rises and falls. Its peak, and the deepest squeeze, are",
               {{named("F_peak", "The greatest normal force", pair.peak_force, Term::normal_force), "N"},
                {named("δ", "The greatest squeeze", pair.depth), "m"}});
    board.derive({.name = "F_mean",
                  .caption = "The impulse is the area under the force, so the mean force is",
                  .unit = "N",
                  .term = Term::normal_force,
                  .is_conclusion = true},
                 j_n / duration);
}

Expression write_elastic_impulse(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms,
                                 std::span<const BodyLabel> labels) {
    const InsideImpact inside = look_inside(impact);
    write_stiffness(board, impact, inside);
    const Vec3& j = impact.solution.impulse;
    const Expression j_n = named("j_n", "Normal impulse", glm::dot(j, impact.normal), Term::normal_impulse);
    Expression friction;
    if (glm::length(across(j, impact.normal)) > solved_noise_share * j_n.scalar())
        friction = named("J_⊥", "The friction impulse", across(j, impact.normal), Term::tangential_impulse);
    board.section("The whole impulse");
    board.give("The areas under the forces against time", {{j_n, "N·s"}, {friction, "N·s"}});
    Expression impulse = board.derive({"J", "It acts on b, and its opposite on a", "N·s", Term::total_impulse, j},
                                      j_n * terms.n + friction);
    write_force_and_time(board, impact, j_n);
    if (inside.pairs.size() > 1) write_pairs(board, impact, inside, labels);
    return impulse;
}

}  // namespace carom
