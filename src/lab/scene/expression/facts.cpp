#include "scene/expression/facts.hpp"

#include "scene/expression/program.hpp"
#include "text/errors.hpp"

#include <algorithm>
#include <initializer_list>

namespace carom {
namespace {

// These functions end by hiding a word that they do not know, so that a new one cannot give anything away unnoticed.
bool hides_world_word(const WorldWord& word, const Secrets& secrets) {
    const auto is = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::find(names, word.name) != names.end();
    };
    if (is({"pi", "none", "t", "impact_count", "approximate_impact_count", "grips"})) return false;
    if (word.key != nullptr || is({"mu_static"})) return secrets.hides(word.name);
    if (word.name.starts_with("law_")) return secrets.hides("law");
    if (is({"g"})) return secrets.hides("gravity");
    if (is({"px", "py", "pz"})) return secrets.hides(Derived::momentum);
    if (is({"lx", "ly", "lz"})) return secrets.hides(Derived::angular_momentum);
    if (is({"j_n", "j_t"})) return secrets.hides(Derived::impulse);
    if (is({"kinetic", "potential", "lost_to_restitution", "lost_to_friction", "added_by_user", "elastic",
            "lost_to_damping", "added_by_forces", "numerical_error"}))
        return secrets.hides(Derived::energy);
    return secrets.hides_anything();
}

bool hides_body_word(const BodyWord& word, BodyId body, const Secrets& secrets) {
    const auto is = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::find(names, word.name) != names.end();
    };
    if (is({"height"}) && secrets.hides("length", body)) return true;
    if (is({"radius", "width", "height", "depth"})) return secrets.hides("radius", body) || secrets.hides("size", body);
    if (is({"speed"})) return secrets.hides(Derived::velocity, body);
    if (is({"spin", "own_wx", "own_wy", "own_wz"})) return secrets.hides(Derived::spin, body);
    if (is({"tilt"})) return secrets.hides(Derived::orientation, body);
    if (is({"kinetic"})) return secrets.hides(Derived::energy, body);
    const std::string_view key =
        word.long_name.empty() ? word.name : word.long_name.substr(0, word.long_name.find('.'));
    return body_keys().find(key) != nullptr ? secrets.hides(key, body) : secrets.hides_anything();
}

bool hides_part_word(const PartWord& word, std::string_view part, const Secrets& secrets) {
    const auto is = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::find(names, word.name) != names.end();
    };
    if (!word.is_result) return secrets.hides_in_part(is({"fx", "fy", "fz"}) ? "force" : word.name, part);
    if (is({"holds"})) return false;
    if (is({"distance", "stretch"})) return secrets.hides(Derived::position) || secrets.hides_in_part("length", part);
    return secrets.hides_anything();
}

bool hides_term(const ProgramTerm& term, std::size_t body_count, std::span<const NamedPart> parts,
                const Secrets& secrets) {
    if (term.kind == ProgramTermKind::world_word) return hides_world_word(world_words()[term.word], secrets);
    if (term.kind == ProgramTermKind::part_word) {
        const PartWord& word = part_words()[term.word];
        const auto is_meant = [&](const NamedPart& part) { return part.sort == word.sort && part.index == term.body; };
        return hides_part_word(word, std::ranges::find_if(parts, is_meant)->name, secrets);
    }
    if (term.kind != ProgramTermKind::body_word) return false;
    const BodyWord& word = body_words()[term.word];
    if (term.body != no_body) return hides_body_word(word, term.body, secrets);
    for (BodyId each = 0; each < body_count; ++each) {
        if (hides_body_word(word, each, secrets)) return true;
    }
    return false;
}

}  // namespace

ExpressionFacts facts_of(std::string_view expression, const Scene& scene, const Secrets& secrets) {
    std::vector<std::string_view> names;
    names.reserve(scene.bodies.size());
    for (const BodyDef& body : scene.bodies) names.emplace_back(body.label.name);
    const std::vector<NamedPart> parts = named_parts(scene.mechanism);
    Program program;
    try {
        compile_expression(program, expression, names, parts);
    } catch (const InputError& error) {
        return {.problem = error.cause()};
    }
    ExpressionFacts facts;
    for (const Watch& watch : program.watches) {
        facts.needs_run |= watch.kind != WatchKind::start;
        facts.reads_hidden |= watch.kind == WatchKind::peak && secrets.hides(Derived::position, watch.bodies[0]);
    }
    if (!secrets.hides_anything()) return facts;
    for (const ProgramTerm& term : program.terms) facts.reads_hidden |= hides_term(term, names.size(), parts, secrets);
    return facts;
}

}  // namespace carom
