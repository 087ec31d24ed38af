#include "scene/expression/vocabulary.hpp"

#include "core/assert.hpp"
#include "core/portable.hpp"
#include "dynamics/found_values.hpp"
#include "dynamics/laws/elastic.hpp"
#include "world/world.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

namespace carom {
namespace {

Coefficients scene_law(const Instant& at) { return pair_coefficients(at.world->settings().contact, {}, {}); }

EnergyLedger ledger_at(const Instant& at) { return at.world->totals().energy; }

double as_number(bool truth) { return truth ? 1 : 0; }

// The complete elliptic integral of the first kind, by the arithmetic-geometric mean.
double elliptic_k(double parameter) {
    double a = 1;
    double b = std::sqrt(1 - parameter);
    constexpr int rounds = 16;  // each doubles the correct digits, so this is ample even for a parameter near 1
    for (int i = 0; i < rounds; ++i) {
        const double mean = (a + b) / 2;
        b = std::sqrt(a * b);
        a = mean;
    }
    return std::numbers::pi / (2 * a);
}

Vec3 spin_in_own_axes(const BodyState& state) { return glm::conjugate(state.orientation) * state.angular_velocity; }

double tilt_of(const BodyState& state) {
    const Vec3 up = state.orientation * Vec3(0, 1, 0);
    return portable::atan2(portable::hypot(up.x, up.z), up.y);
}

// Of a body that took no part in the impact, nothing is known at that instant.
std::optional<BodyState> state_at_impact(BodyId id, const ImpactRecord& impact, bool after) {
    const ImpactBody* body = impact.a.id == id ? &impact.a : impact.b.id == id ? &impact.b : nullptr;
    if (body == nullptr && impact.round) {
        for (const ImpactBody& other : impact.round->bodies) body = other.id == id ? &other : body;
    }
    if (body == nullptr) return std::nullopt;
    if (!after) return body->before;
    return BodyState{body->before.position, body->before.orientation, body->velocity_after,
                     body->angular_velocity_after};
}

template <LawKind Kind>
double is_law(const Instant& at) {
    return as_number(at.world->settings().law == Kind);
}

template <double SqueezedPair::*Figure>
double elastic_figure(const Instant& at) {
    return at.impact->squeeze ? at.impact->squeeze->pair_of(at.impact->a.id, at.impact->b.id).*Figure : no_value;
}

using At = const Instant&;
constexpr KnownAt known_always = KnownAt::any_instant;

// clang-format off
constexpr auto world_word_table = std::to_array<WorldWord>({
    {"pi", known_always, [](At) { return std::numbers::pi; }},
    {"none", known_always, [](At) { return no_value; }},
    {"t", known_always, [](At at) { return at.impact != nullptr ? at.impact->time : at.world->time(); }},
    {"mu_static", known_always, [](At at) { return scene_law(at).mu_static; }},
    {"g", known_always, [](At at) { return glm::length(at.world->settings().gravity); }},
    {"impact_count", KnownAt::step_end, [](At at) { return static_cast<double>(at.world->impact_count()); }},
    {"approximate_impact_count", KnownAt::step_end,
     [](At at) { return static_cast<double>(at.world->approximate_impact_count()); }},
    {"bulk_step_count", KnownAt::step_end, [](At at) { return static_cast<double>(at.world->bulk_step_count()); }},
    {"kinetic", KnownAt::step_end, [](At at) { return ledger_at(at).kinetic; }},
    {"potential", KnownAt::step_end, [](At at) { return ledger_at(at).potential; }},
    {"lost_to_restitution", KnownAt::step_end, [](At at) { return ledger_at(at).lost_to_restitution; }},
    {"lost_to_friction", KnownAt::step_end, [](At at) { return ledger_at(at).lost_to_friction; }},
    {"added_by_user", KnownAt::step_end, [](At at) { return ledger_at(at).added_by_user; }},
    {"elastic", KnownAt::step_end, [](At at) { return ledger_at(at).elastic; }},
    {"lost_to_damping", KnownAt::step_end, [](At at) { return ledger_at(at).lost_to_damping; }},
    {"added_by_forces", KnownAt::step_end, [](At at) { return ledger_at(at).added_by_forces; }},
    {"numerical_error", KnownAt::step_end, [](At at) { return ledger_at(at).numerical_error(); }},
    {"px", KnownAt::step_end, [](At at) { return at.world->totals().momentum.x; }},
    {"py", KnownAt::step_end, [](At at) { return at.world->totals().momentum.y; }},
    {"pz", KnownAt::step_end, [](At at) { return at.world->totals().momentum.z; }},
    {"lx", KnownAt::step_end, [](At at) { return at.world->totals().angular_momentum.x; }},
    {"ly", KnownAt::step_end, [](At at) { return at.world->totals().angular_momentum.y; }},
    {"lz", KnownAt::step_end, [](At at) { return at.world->totals().angular_momentum.z; }},
    {"j_n", KnownAt::impact, [](At at) { return glm::dot(at.impact->solution.impulse, at.impact->normal); }},
    {"j_t", KnownAt::impact, [](At at) { return glm::length(across(at.impact->solution.impulse, at.impact->normal)); }},
    {"e_used", KnownAt::impact, [](At at) { return at.impact->solution.e_used; }},
    {"grips", KnownAt::impact, [](At at) { return as_number(at.impact->solution.state == FrictionState::grip); }},
    {"f_found", KnownAt::impact, [](At at) { return found_f(*at.impact).value_or(no_value); }},
    {"duration", KnownAt::impact, elastic_figure<&SqueezedPair::duration>},
    {"peak_force", KnownAt::impact, elastic_figure<&SqueezedPair::peak_force>},
    {"squeeze", KnownAt::impact, elastic_figure<&SqueezedPair::depth>},
    {"law_newton", known_always, is_law<LawKind::newton>},
    {"law_poisson", known_always, is_law<LawKind::poisson>},
    {"law_stronge", known_always, is_law<LawKind::stronge>},
    {"law_elastic", known_always, is_law<LawKind::elastic>},
});

constexpr auto body_word_table = std::to_array<BodyWord>({
    {"x", "position.x", [](auto&, auto& state, auto&) { return state.position.x; }},
    {"y", "position.y", [](auto&, auto& state, auto&) { return state.position.y; }},
    {"z", "position.z", [](auto&, auto& state, auto&) { return state.position.z; }},
    {"vx", "velocity.x", [](auto&, auto& state, auto&) { return state.velocity.x; }},
    {"vy", "velocity.y", [](auto&, auto& state, auto&) { return state.velocity.y; }},
    {"vz", "velocity.z", [](auto&, auto& state, auto&) { return state.velocity.z; }},
    {"wx", "angular_velocity.x", [](auto&, auto& state, auto&) { return state.angular_velocity.x; }},
    {"wy", "angular_velocity.y", [](auto&, auto& state, auto&) { return state.angular_velocity.y; }},
    {"wz", "angular_velocity.z", [](auto&, auto& state, auto&) { return state.angular_velocity.z; }},
    {"qw", "orientation.w", [](auto&, auto& state, auto&) { return state.orientation.w; }},
    {"qx", "orientation.x", [](auto&, auto& state, auto&) { return state.orientation.x; }},
    {"qy", "orientation.y", [](auto&, auto& state, auto&) { return state.orientation.y; }},
    {"qz", "orientation.z", [](auto&, auto& state, auto&) { return state.orientation.z; }},
    {"own_wx", "", [](auto&, auto& state, auto&) { return spin_in_own_axes(state).x; }},
    {"own_wy", "", [](auto&, auto& state, auto&) { return spin_in_own_axes(state).y; }},
    {"own_wz", "", [](auto&, auto& state, auto&) { return spin_in_own_axes(state).z; }},
    {"speed", "", [](auto&, auto& state, auto&) { return glm::length(state.velocity); }},
    {"spin", "", [](auto&, auto& state, auto&) { return glm::length(state.angular_velocity); }},
    {"tilt", "", [](auto&, auto& state, auto&) { return tilt_of(state); }},
    {"kinetic", "", [](auto& model, auto& state, auto&) { return kinetic_energy(model.mass, model.inertia(), state); }},
    {"radius", "", [](auto& model, auto&, auto&) { return model.shape.is_round() ? model.shape.radius() : model.shape.inner_radius(); }, false},
    {"width", "size.x", [](auto& model, auto&, auto&) { return model.shape.size().x; }, false},
    {"height", "size.y", [](auto& model, auto&, auto&) { return model.shape.size().y; }, false},
    {"depth", "size.z", [](auto& model, auto&, auto&) { return model.shape.size().z; }, false},
    {"ixx", "inertia.x", [](auto& model, auto&, auto&) { return model.inertia().own_moments().x; }, false},
    {"iyy", "inertia.y", [](auto& model, auto&, auto&) { return model.inertia().own_moments().y; }, false},
    {"izz", "inertia.z", [](auto& model, auto&, auto&) { return model.inertia().own_moments().z; }, false},
    {"nx", "normal.x", [](auto& model, auto&, auto&) { return model.shape.normal.x; }, false},
    {"ny", "normal.y", [](auto& model, auto&, auto&) { return model.shape.normal.y; }, false},
    {"nz", "normal.z", [](auto& model, auto&, auto&) { return model.shape.normal.z; }, false},
    {"e", "", [](auto&, auto&, auto& law) { return law.e; }, false},
    {"f", "", [](auto&, auto&, auto& law) { return law.f; }, false},
    {"mu", "", [](auto&, auto&, auto& law) { return law.mu; }, false},
    {"mu_static", "", [](auto&, auto&, auto& law) { return law.mu_static; }, false},
    {"rolling", "", [](auto&, auto&, auto& law) { return law.rolling; }, false},
});

constexpr auto function_word_table = std::to_array<FunctionWord>({
    {"sqrt", 1, [](double x, double) { return std::sqrt(x); }},
    {"abs", 1, [](double x, double) { return std::abs(x); }},
    {"floor", 1, [](double x, double) { return std::floor(x); }},
    {"ceil", 1, [](double x, double) { return std::ceil(x); }},
    {"exp", 1, [](double x, double) { return portable::exp(x); }},
    {"ln", 1, [](double x, double) { return portable::log(x); }},
    {"sin", 1, [](double x, double) { return portable::sin(x); }},
    {"cos", 1, [](double x, double) { return portable::cos(x); }},
    {"tan", 1, [](double x, double) { return portable::tan(x); }},
    {"asin", 1, [](double x, double) { return portable::asin(x); }},
    {"acos", 1, [](double x, double) { return portable::acos(x); }},
    {"atan", 1, [](double x, double) { return portable::atan(x); }},
    {"degrees", 1, [](double x, double) { return glm::degrees(x); }},
    {"radians", 1, [](double x, double) { return glm::radians(x); }},
    {"elliptic_k", 1, [](double x, double) { return elliptic_k(x); }},
    {"not", 1, [](double x, double) { return as_number(x == 0); }},
    {"atan2", 2, [](double y, double x) { return portable::atan2(y, x); }},
    {"min", 2, [](double a, double b) { return std::min(a, b); }},
    {"max", 2, [](double a, double b) { return std::max(a, b); }},
    {"+", 2, [](double a, double b) { return a + b; }},
    {"-", 2, [](double a, double b) { return a - b; }},
    {"*", 2, [](double a, double b) { return a * b; }},
    {"/", 2, [](double a, double b) { return a / b; }},
    {"^", 2, [](double a, double b) { return portable::pow(a, b); }},
    {"<", 2, [](double a, double b) { return as_number(a < b); }},
    {">", 2, [](double a, double b) { return as_number(a > b); }},
    {"<=", 2, [](double a, double b) { return as_number(a <= b); }},
    {">=", 2, [](double a, double b) { return as_number(a >= b); }},
    {"==", 2, [](double a, double b) { return as_number(a == b); }},
    {"and", 2, [](double a, double b) { return as_number(a != 0 && b != 0); }},
    {"or", 2, [](double a, double b) { return as_number(a != 0 || b != 0); }},
});
// clang-format on

// A word that is written out above wins over a key of its name: ball.e is the e in effect, its own or the scene's.
template <class Word, std::size_t Count, class Owner>
std::vector<Word> with_key_words(const std::array<Word, Count>& written, const KeyTable<Owner>& keys, Word word) {
    std::vector<Word> words(written.begin(), written.end());
    for (const SceneKey<Owner>* key : number_keys(keys)) {
        word.name = key->info.name;
        word.key = key;
        if (std::ranges::find(words, word.name, &Word::name) == words.end()) words.push_back(word);
    }
    return words;
}

}  // namespace

std::span<const WorldWord> world_words() {
    static const auto words = with_key_words(world_word_table, setting_keys(), WorldWord{.known_at = known_always});
    return words;
}

std::span<const BodyWord> body_words() {
    static const auto words = with_key_words(body_word_table, body_keys(), BodyWord{.needs_state = false});
    return words;
}

std::span<const FunctionWord> function_words() { return function_word_table; }

double world_value(const WorldWord& word, const Instant& instant) {
    CAROM_ASSERT(word.known_at != KnownAt::impact || instant.impact != nullptr);
    return word.key != nullptr ? key_number(*word.key, instant.world->settings()) : word.value(instant);
}

double body_value(const BodyWord& word, BodyId body, const Instant& instant) {
    const World& world = *instant.world;
    if (body >= world.body_count() || !world.exists(body)) return no_value;
    const BodyModel& model = world.models()[body];
    if (word.key != nullptr) {
        BodyDef unnamed;
        unnamed.model = model;
        unnamed.state = world.states()[body];
        return key_number(*word.key, unnamed);
    }
    std::optional<BodyState> state = world.states()[body];
    if (instant.impact != nullptr && word.needs_state && model.moves())
        state = state_at_impact(body, *instant.impact, instant.after_impact);
    return state ? word.value(model, *state, pair_coefficients(world.settings().contact, model.surface, {})) : no_value;
}

}  // namespace carom
