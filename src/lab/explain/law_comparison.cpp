#include "explain/law_comparison.hpp"

#include "core/assert.hpp"
#include "dynamics/found_values.hpp"
#include "dynamics/laws/elastic.hpp"
#include "explain/impact_terms.hpp"
#include "explain/law_words.hpp"
#include "explain/record_json.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"
#include "world/ranges.hpp"
#include "world/world.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace carom {
namespace {

constexpr double unshown_share = 1e-6;  // of a row's scale; less is shown as 0

std::vector<ImpactBody> bodies_in(const ImpactRecord& impact) {
    std::vector<ImpactBody> bodies{impact.a, impact.b};
    if (!impact.round) return bodies;
    for (const ImpactBody& body : impact.round->bodies) {
        if (body.id != impact.a.id && body.id != impact.b.id) bodies.push_back(body);
    }
    return bodies;
}

double energy_in(std::span<const ImpactBody> bodies, bool rotation, bool after) {
    double energy = 0;
    for (const ImpactBody& body : bodies) {
        BodyState state = body.before;
        if (after) state = {state.position, state.orientation, body.velocity_after, body.angular_velocity_after};
        if (!rotation) state.angular_velocity = Vec3(0);
        if (!body.is_static) energy += kinetic_energy(body.mass, body.inertia, state);
    }
    return energy;
}

// What a law made of the bodies, of which a and b come first.
struct Replay {
    std::vector<ImpactBody> bodies;
    Vec3 impulse{0};
    double e_used = 0;
    LawKind law_used = LawKind::newton;
};

Replay replay_alone(const ImpactRecord& impact, LawKind law, std::span<const BodyModel> models) {
    const std::array sides{side_of(impact.a, impact.point, impact.rotation),
                           side_of(impact.b, impact.point, impact.rotation)};
    const BodyModel& a = models[impact.a.id];
    const BodyModel& b = models[impact.b.id];
    const ContactSpring spring =
        contact_spring(place(a.shape, impact.a.before), a.elasticity, place(b.shape, impact.b.before), b.elasticity,
                       impact.point, impact.normal);
    const LoneImpact lone = solve_lone_impact(sides[0], sides[1], impact.normal, impact.law, law, spring);
    Replay replay{{impact.a, impact.b}, lone.solution.impulse, lone.solution.e_used, lone.law_used};
    for (const int i : {0, 1}) {
        const ImpactSide after = after_impulse(sides[i], i == 0 ? -replay.impulse : replay.impulse);
        replay.bodies[i].velocity_after = after.velocity;
        replay.bodies[i].angular_velocity_after = after.angular_velocity;
    }
    return replay;
}

// Several points need the solver's rounds, so the bodies are given the shortest of steps in a world of their own.
Replay replay_together(const ImpactRecord& impact, Settings settings, std::span<const BodyModel> models) {
    Replay replay{.bodies = bodies_in(impact), .e_used = impact.law.e, .law_used = settings.law};
    std::vector<BodyDef> bodies;
    for (const ImpactBody& body : replay.bodies) bodies.push_back({{}, models[body.id], body.before});
    settings.time_step = limits::time_step.least;
    settings.rotation = impact.rotation;
    World world(settings, bodies);
    world.step();
    for (BodyId id = 0; id < bodies.size(); ++id) {
        if (replay.bodies[id].is_static) continue;
        replay.bodies[id].velocity_after = world.states()[id].velocity;
        replay.bodies[id].angular_velocity_after = world.states()[id].angular_velocity;
    }
    for (const ImpactRecord& record : world.impacts()) {
        if (record.a.id > 1 || record.b.id > 1) continue;
        replay.impulse += record.a.id == 0 ? record.solution.impulse : -record.solution.impulse;
        replay.e_used = std::min(replay.e_used, record.solution.e_used);
        if (record.law_used != settings.law) replay.law_used = record.law_used;
    }
    return replay;
}

LawOutcome outcome_of(const Replay& replay, ImpactRecord impact, LawKind law) {
    impact.a = replay.bodies[0];
    impact.b = replay.bodies[1];
    LawOutcome outcome{.law = law,
                       .ran = law == impact.law_used,
                       .impulse = replay.impulse,
                       .velocity_a = impact.a.velocity_after,
                       .velocity_b = impact.b.velocity_after,
                       .energy_after = energy_in(replay.bodies, impact.rotation, true),
                       .e_found = found_e(impact),
                       .f_found = found_f(impact)};
    if (replay.law_used != law) {
        outcome.note = fmt::format("It cannot follow this impact, so {} stands in.", law_words(replay.law_used).phrase);
    } else if (replay.e_used < impact.law.e && !impact.ended_chain) {
        outcome.note = fmt::format("e is lowered to {}, or it would add energy.", rounded_text(replay.e_used, 3));
    }
    return outcome;
}

}  // namespace

LawComparison compare_laws(const ImpactRecord& impact, const Settings& settings, std::span<const BodyModel> models) {
    LawComparison comparison{energy_in(bodies_in(impact), impact.rotation, false)};
    CAROM_ASSERT(std::ranges::max(bodies_in(impact), {}, &ImpactBody::id).id < models.size());
    // Only Newton's law takes in joints.
    const bool has_joints = impact.joint != no_joint || (impact.round && !impact.round->joints.empty());
    Settings other = settings;
    for (std::size_t i = 0; i < all_laws.size(); ++i) {
        const LawKind law = other.law = all_laws[i];
        const Replay replay = law == impact.law_used || has_joints ? Replay{bodies_in(impact), impact.solution.impulse,
                                                                            impact.solution.e_used, impact.law_used}
                              : impact.round                       ? replay_together(impact, other, models)
                                                                   : replay_alone(impact, law, models);
        comparison.outcomes[i] = outcome_of(replay, impact, law);
    }
    return comparison;
}

std::vector<ComparedRow> compared_rows(const LawComparison& comparison, const ImpactRecord& impact,
                                       std::span<const BodyLabel> labels) {
    std::vector<ComparedRow> rows;
    const auto add = [&](std::string name, double scale, const auto& value_of) {
        ComparedRow row{std::move(name)};
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            const std::optional<double> value = value_of(comparison.outcomes[i]);
            if (!value) return;
            row.cells[i] = value_text(std::abs(*value) > unshown_share * scale ? *value : 0);
        }
        rows.push_back(std::move(row));
    };
    const Vec3& n = impact.normal;
    const double impulse = glm::length(impact.solution.impulse);
    const double speed = glm::length(impact.a.velocity_after) + glm::length(impact.b.velocity_after);
    add("Normal impulse, N·s", impulse, [&](const LawOutcome& of) { return glm::dot(of.impulse, n); });
    add("Friction impulse, N·s", impulse, [&](const LawOutcome& of) { return glm::length(across(of.impulse, n)); });
    add("Parting speed over closing speed", 1, [](const LawOutcome& of) { return of.e_found; });
    add("Slip after over slip before", 1, [](const LawOutcome& of) { return of.f_found; });
    add("Speed of " + body_name(labels, impact.a.id) + " after, m/s", speed,
        [](const LawOutcome& of) { return glm::length(of.velocity_a); });
    if (!impact.b.is_static) {
        add("Speed of " + body_name(labels, impact.b.id) + " after, m/s", speed,
            [](const LawOutcome& of) { return glm::length(of.velocity_b); });
    }
    add("Kinetic energy after, J (" + value_text(comparison.energy_before) + " before)", comparison.energy_before,
        [](const LawOutcome& of) { return of.energy_after; });
    return rows;
}

std::string comparison_text(const LawComparison& comparison, const ImpactRecord& impact,
                            std::span<const BodyLabel> labels) {
    constexpr int name_width = 44;
    constexpr int cell_width = 13;
    std::string out = fmt::format("{:<{}}", "", name_width);
    std::string notes;
    for (const LawOutcome& outcome : comparison.outcomes) {
        const std::string title(law_words(outcome.law).title);
        out += fmt::format("{:>{}}", outcome.ran ? title + " (ran)" : title, cell_width + 1);
        if (!outcome.note.empty()) notes += fmt::format("{}: {}\n", title, outcome.note);
    }
    out += '\n';
    for (const ComparedRow& row : compared_rows(comparison, impact, labels)) {
        out += fmt::format("{:<{}}", printable(row.name), name_width);
        for (const std::string& cell : row.cells) out += fmt::format(" {:>{}}", cell, cell_width);
        out += '\n';
    }
    return notes.empty() ? out : out + '\n' + notes;
}

std::string comparison_json(const LawComparison& comparison) {
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    std::string lines;
    for (const LawOutcome& outcome : comparison.outcomes) {
        JsonWriter json;
        json.begin_object().key("law").text(law_name(outcome.law)).key("ran").boolean(outcome.ran);
        json.key("impulse").vec3(outcome.impulse);
        json.key("velocity_a").vec3(outcome.velocity_a).key("velocity_b").vec3(outcome.velocity_b);
        json.key("energy_before").number(comparison.energy_before).key("energy_after").number(outcome.energy_after);
        json.key("e_found")
            .number(outcome.e_found.value_or(none))
            .key("f_found")
            .number(outcome.f_found.value_or(none));
        if (!outcome.note.empty()) json.key("note").text(outcome.note);
        lines += json.end().take() + '\n';
    }
    return lines;
}

}  // namespace carom
