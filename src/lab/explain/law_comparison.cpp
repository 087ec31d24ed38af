#include "explain/law_comparison.hpp"

#include "core/assert.hpp"
#include "dynamics/found_values.hpp"
#include "dynamics/laws/elastic.hpp"
#include "explain/impact_terms.hpp"
#include "explain/joint_impulse.hpp"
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

// The joints that took part, as they then stood, among the bodies of a replay.
MechanismDef joints_in(const ImpactRound& round, std::span<const ImpactBody> bodies, const Mechanism& parts) {
    const auto place_in_replay = [&](BodyId id) {
        return static_cast<BodyId>(std::ranges::find(bodies, id, &ImpactBody::id) - bodies.begin());
    };
    MechanismDef held;
    for (const JointImpulse& given : round.joints) {
        const Joint& joint = parts.joints[given.joint];
        JointDef def{joint.name, joint.model, given.point_a, given.point_b, given.point_a};
        JointModel& model = def.model;
        model.a = place_in_replay(given.a);
        model.b = given.b == no_body ? no_body : place_in_replay(given.b);
        model.from = 0;
        model.on_touch = false;
        model.until = model.length = std::nullopt;
        def.axis = bodies[model.a].before.orientation * joint.anchors.axis;
        held.joints.push_back(std::move(def));
    }
    return held;
}

// Several points need the solver's rounds, so the bodies are given the shortest of steps in a world of their own.
Replay replay_together(const ImpactRecord& impact, LawKind law, const World& run) {
    Settings settings = run.settings();
    settings.law = law;
    Replay replay{.bodies = bodies_in(impact), .e_used = impact.law.e, .law_used = settings.law};
    std::vector<BodyDef> bodies;
    for (const ImpactBody& body : replay.bodies) bodies.push_back({{}, run.models()[body.id], body.before});
    settings.time_step = limits::time_step.least;
    settings.rotation = impact.rotation;
    World world(settings, bodies, joints_in(*impact.round, replay.bodies, run.mechanism()));
    world.step();
    for (BodyId id = 0; id < bodies.size(); ++id) {
        if (replay.bodies[id].is_static) continue;
        replay.bodies[id].velocity_after = world.states()[id].velocity;
        replay.bodies[id].angular_velocity_after = world.states()[id].angular_velocity;
    }
    for (const ImpactRecord& record : world.impacts()) {
        if (record.a.id > 1 || record.b.id > 1 || record.joint != no_joint) continue;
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

// Empty for a blow between two surfaces, which is what the laws describe.
std::string_view why_no_law_applies(const ImpactRecord& impact) {
    if (impact.is_burst) return "A burst follows from its energy alone, so it is the same under every law.";
    if (impact.joint == no_joint) return {};
    return is_sticking(impact) ? "Bodies that a joint makes stick do not bounce, so this is the same under every law."
                               : "The laws describe surfaces that meet. A joint's jerk is the same under every one.";
}

}  // namespace

bool can_compare_laws(const ImpactRecord& impact, const World& world) {
    const auto has_body = [&](const ImpactBody& body) { return body.id < world.body_count(); };
    const auto has_joint = [&](const JointImpulse& given) {
        const std::vector<Joint>& joints = world.mechanism().joints;
        return given.joint < joints.size() && joints[given.joint].model.kind == given.kind;
    };
    return std::ranges::all_of(bodies_in(impact), has_body) &&
           (!impact.round || std::ranges::all_of(impact.round->joints, has_joint));
}

LawComparison compare_laws(const ImpactRecord& impact, const World& world) {
    CAROM_ASSERT(can_compare_laws(impact, world));
    LawComparison comparison{.energy_before = energy_in(bodies_in(impact), impact.rotation, false),
                             .note = std::string(why_no_law_applies(impact))};
    const bool is_lawless = !comparison.note.empty();
    bool only_newton = true;
    for (std::size_t i = 0; i < all_laws.size(); ++i) {
        const LawKind law = all_laws[i];
        const bool ran = law == impact.law_used;
        const Replay replay = ran || is_lawless
                                  ? Replay{bodies_in(impact), impact.solution.impulse, impact.solution.e_used, law}
                              : impact.round ? replay_together(impact, law, world)
                                             : replay_alone(impact, law, world.models());
        comparison.outcomes[i] = outcome_of(replay, impact, law);
        only_newton = only_newton && replay.law_used == LawKind::newton;
    }
    if (only_newton && involves_joints(impact)) {
        comparison.note =
            "Only Newton's law can pass a blow through a joint. It stands in for the others, with f = 0 unless f is 1.";
    }
    for (LawOutcome& outcome : comparison.outcomes) {
        if (is_lawless || (!comparison.note.empty() && outcome.law != LawKind::newton)) outcome.note.clear();
        if (is_lawless) outcome.f_found.reset();
        if (impact.is_burst) outcome.e_found.reset();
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
    if (why_no_law_applies(impact).empty()) {
        add("Normal impulse, N·s", impulse, [&](const LawOutcome& of) { return glm::dot(of.impulse, n); });
        add("Friction impulse, N·s", impulse, [&](const LawOutcome& of) { return glm::length(across(of.impulse, n)); });
    } else {
        add("Impulse, N·s", impulse, [](const LawOutcome& of) { return glm::length(of.impulse); });
    }
    add(is_jerk(impact) ? "Speed back over speed of the jerk" : "Parting speed over closing speed", 1,
        [](const LawOutcome& of) { return of.e_found; });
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
    if (!comparison.note.empty()) notes += comparison.note + '\n';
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
        const std::string& note = outcome.note.empty() ? comparison.note : outcome.note;
        if (!note.empty()) json.key("note").text(note);
        lines += json.end().take() + '\n';
    }
    return lines;
}

}  // namespace carom
