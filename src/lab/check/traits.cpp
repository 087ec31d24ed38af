#include "check/traits.hpp"

#include "explain/expression.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

// Of two accounts that explain the same records, the cheaper is believed. A mistake costs more than a habit, and a
// number fitted to the log costs more than either.
constexpr double habit_cost = 0.2;
constexpr double terms_cost = 0.25;
constexpr double mistake_cost = 0.35;
constexpr double qualifier_cost = 0.03;
constexpr double fitted_cost = 0.5;

constexpr std::size_t fewest_to_fit = 3;  // records; a number can be fitted to fewer by chance
constexpr double usual_threshold = 1;     // m/s, as in Box2D and the engines made after it
constexpr double split_depth = 0.04;      // m; Bullet removes deeper overlap by a split impulse
constexpr double step_slack = 0.02;       // damping and the like change a step's velocities by about a hundredth
constexpr double path_slack = 0.005;      // about what a thousand plain steps along the slip's path leave
constexpr double telling_slacks = 4;

using Records = std::span<const Comparison>;
using Traits = std::vector<Trait>;

template <typename Test>
bool any_record(Records records, const Test& test) {
    return std::any_of(records.begin(), records.end(), [&](const Comparison& c) { return test(c.record()); });
}

// The value on which most records agree. `estimate` gives NaN where a record does not tell.
template <typename Estimate>
std::optional<double> agreed_value(Records records, const Estimate& estimate) {
    constexpr double agreement = 0.01;
    std::vector<double> values;
    for (const Comparison& record : records) {
        if (const double value = estimate(record); std::isfinite(value)) values.push_back(value);
    }
    std::sort(values.begin(), values.end());
    std::span<const double> best;
    for (auto first = values.begin(); first != values.end(); ++first) {
        const auto last = std::upper_bound(first, values.end(), *first + agreement * std::abs(*first));
        if (static_cast<std::size_t>(last - first) > best.size()) best = {first, last};
    }
    if (best.size() < std::min(records.size(), 2 + records.size() / 8)) return std::nullopt;
    return best[best.size() / 2];
}

// What one record shows at its first point.
struct PointReading {
    explicit PointReading(const Comparison& comparison) : given(facing_closing(comparison.given())) {
        const Velocities& after = comparison.record().after;
        body = given.bodies[0].mass <= given.bodies[1].mass ? 0 : 1;
        impulse = impulse_shown(given, after, body);
        j_n = glm::dot(impulse, given.normal);
        j_t = glm::length(across(impulse, given.normal));
        closing = glm::dot(relative_velocity(given, motion_before(given)), given.normal);
        parting = -glm::dot(relative_velocity(given, comparison.theirs()), given.normal);
        k_n = glm::dot(given.normal, response_matrix(given_side(given, 0), given_side(given, 1)) * given.normal);
        has_static = given.bodies[1 - body].is_static();
    }

    GivenImpact given;
    std::size_t body;  // the lighter
    Vec3 impulse;
    double j_n;
    double j_t;
    double closing;
    double parting;
    double k_n;
    bool has_static;
};

// The velocity along `axis` that both bodies gained and that no impulse at the point accounts for.
double kick_shown(const Comparison& comparison, const Vec3& axis) {
    const PointReading shown(comparison);
    const Velocities& after = comparison.record().after;
    const auto& bodies = shown.given.bodies;
    if (!shown.has_static) {
        return glm::dot(impulse_shown(shown.given, after, 1) - impulse_shown(shown.given, after, 0), axis) /
               (bodies[0].mass + bodies[1].mass);
    }
    const ImpactSide side = given_side(shown.given, static_cast<int>(shown.body));
    const double mass = bodies[shown.body].mass;
    const Vec3 per_kick = -mass * (side.inverse_inertia * glm::cross(side.arm, axis));
    if (glm::length(glm::cross(side.arm, axis)) > 0.05 * glm::length(side.arm) && per_kick != Vec3(0)) {
        const Vec3 due = after_impulse(side, shown.body == 0 ? -shown.impulse : shown.impulse).angular_velocity;
        return glm::dot(after[2 * shown.body + 1] - due, per_kick) / length_squared(per_kick);
    }

    // A ball on level ground shows it only by sliding, where friction tells the true normal impulse.
    return (shown.body == 0 ? 1 : -1) * (shown.j_t / shown.given.mu - shown.j_n) / mass /
           glm::dot(shown.given.normal, axis);
}

void add_gravity(Traits& all, Records records) {
    using Kick = Habits::Kick;
    if (any_record(records, [](const LoggedImpact& r) { return r.given.step.gravity * r.given.step.dt != Vec3(0); })) {
        for (const Kick order : {Kick::unseen_by_bounce, Kick::last})
            all.push_back({"gravity", [=](Engine& e) { e.habits.kick_order = order; }, qualifier_cost});
        all.push_back({"gravity", [](Engine& e) { e.habits.kick = Vec3(0); }, qualifier_cost});
        return;
    }
    std::vector<Vec3> kicks;
    for (const Vec3& axis : {Vec3(0, 1, 0), Vec3(0, 0, 1)}) {
        const auto kick = agreed_value(records, [&](const Comparison& c) {
            const double value = kick_shown(c, axis);
            return std::abs(value) > c.impulse_bound(0, 1) ? value : std::nan("");
        });
        if (kick && records.size() >= fewest_to_fit) kicks.push_back(*kick * axis);
    }
    if (kicks.empty()) kicks = {{0, -9.81 / 60, 0}, {0, -10.0 / 60, 0}, {0, -9.8 / 60, 0}};
    for (const Vec3& kick : kicks) {
        for (const Kick order : {Kick::first, Kick::unseen_by_bounce, Kick::last}) {
            all.push_back({"gravity",
                           [=](Engine& e) {
                               e.habits.kick = kick;
                               e.habits.kick_order = order;
                           },
                           terms_cost, std::nullopt, Note::gravity_included,
                           fmt::format("Each record also holds a step of gravity, {} m/s.", value_text(kick)),
                           R"(Add "dt" and "gravity" to each record, or log just around the impulse.)",
                           kicks.size() == 1});
        }
    }
}

// Engines mix the two bodies' coefficients in their own ways, and the log may have only one body's.
void add_coefficients(Traits& all, Records records) {
    const auto add = [&](const char* name, std::optional<double> Habits::*member, double logged,
                         std::optional<double> value) {
        if (!value || *value < 0 || std::abs(*value - logged) < 1e-3 * logged || *value == logged) return;
        if (member == &Habits::e && *value > 1.001) return;
        all.push_back(
            {name, [=](Engine& e) { e.habits.*member = value; }, fitted_cost, std::nullopt, std::nullopt,
             fmt::format("The numbers would be right with {} = {}.", name, value_text(*value)),
             fmt::format("Log the {} that the solver uses for the pair. If you did, see where it is changed.", name),
             *value > 0});
    };
    const GivenImpact& first = records[0].given();
    add("e", &Habits::e, first.e, 0);
    add("e", &Habits::e, first.e,
        agreed_value(records, [](const Comparison& c) { return PointReading(c).parting / PointReading(c).closing; }));
    add("e", &Habits::e, first.e, agreed_value(records, [](const Comparison& c) {
            const PointReading shown(c);
            return shown.j_n * shown.k_n / shown.closing - 1;
        }));
    add("μ", &Habits::mu, first.mu, 0);
    add("μ", &Habits::mu, first.mu,
        agreed_value(records, [](const Comparison& c) { return PointReading(c).j_t / PointReading(c).j_n; }));

    const auto extra = agreed_value(records, [](const Comparison& c) {
        const PointReading shown(c);
        const double more = (1 + shown.given.e) * shown.closing / shown.j_n - shown.k_n;
        return shown.has_static && more > 1e-3 * shown.k_n ? more : std::nan("");
    });
    if (!extra || records.size() < fewest_to_fit) return;
    all.push_back(trait_of({Mistake::static_mass, fmt::format("it counts as {} kg", value_text(1 / *extra)),
                            [=](Faults& f) { f.static_inverse_mass = *extra; }, true}));
    all.back().cost = fitted_cost;
}

void add_habits(Traits& all, Records records) {
    const bool has_steps = any_record(records, [](const LoggedImpact& r) { return r.given.step.dt > 0; });
    const bool has_several = any_record(records, [](const LoggedImpact& r) { return r.given.has_several_points(); });
    const bool is_3d = any_record(records, [](const LoggedImpact& r) { return !r.is_flat; });
    if (any_record(records, [](const LoggedImpact& r) { return r.given.e > 0 && r.given.step.threshold == 0; }))
        all.push_back(
            {"e", [](Engine& e) { e.habits.threshold_below = infinity; }, habit_cost, std::nullopt, Note::threshold});
    if (has_several) {
        all.push_back({"e", [](Engine& e) { e.habits.threshold = usual_threshold; }, habit_cost, std::nullopt,
                       Note::threshold, "It does not bounce at points that close at less than 1 m/s."});
    }
    if (any_record(records, [](const LoggedImpact& r) { return r.given.mu_static == 0; }))
        all.push_back({"static", [](Engine& e) { e.habits.static_below = infinity; }, habit_cost, std::nullopt,
                       Note::static_friction});
    if (records.size() >= fewest_to_fit || has_steps) {
        all.push_back({"bias", [](Engine& e) { e.habits.has_bias = true; }, fitted_cost, std::nullopt, Note::bias,
                       "The bodies part faster than e asks, as they do where a bias pushes overlap apart. That hides "
                       "any fault in the normal impulse.",
                       R"(Turn the bias off while you log, or add "depth", "dt", "baumgarte" and "slop".)"});
    }
    if (records.size() > 1 || has_several) {
        all.push_back({"share", [](Engine& e) { e.habits.shares_impulse = true; }, mistake_cost + 2 * qualifier_cost,
                       std::nullopt, Note::shared_impulse,
                       "Each impulse is divided by a whole number, as by the number of points.",
                       has_several ? "" : R"(Log impacts at one point, or one record with all of the "points".)"});
    }
    if (is_3d && records.size() >= fewest_to_fit) {
        all.push_back({"axes", [](Engine& e) { e.habits.has_own_axes = true; }, fitted_cost});
        all.back().is_common = false;
    }
    if (!has_steps) return;
    all.push_back({"bias", [](Engine& e) { e.habits.takes_larger_of_bias_and_bounce = true; }, qualifier_cost});
    all.push_back({"gap", [](Engine& e) { e.habits.closes_gaps = true; }, habit_cost});
    if (is_3d) all.push_back({"tumbling", [](Engine& e) { e.habits.is_gyroscopic = true; }, habit_cost});

    // These come together in Bullet, and none of them explains a record alone.
    all.push_back({"gravity",
                   [](Engine& e) {
                       e.habits.kick_order = Habits::Kick::unseen_by_bounce;
                       e.habits.closes_gaps = e.habits.is_gyroscopic = e.habits.friction_misses_tumbling = true;
                       e.habits.deepest_biased = split_depth;
                   },
                   habit_cost});
    all.push_back({"slack", [](Engine& e) { e.habits.slack = step_slack; }, fitted_cost, std::nullopt, std::nullopt,
                   "It fits only to 2%, which is put down to damping or the like in the step.", "", false});
}

// An engine that follows the slip in small steps comes only near its law. That is allowed for once a record is near
// that law and far from the coupled answer, so that the allowance cannot excuse any other engine.
void add_finite_steps(Traits& all, Records records) {
    const auto tells = [](const Comparison& record) {
        if (record.given().has_several_points() || record.distance_from(record.right()) < telling_slacks * path_slack)
            return false;
        return std::min(record.distance_from(run_engine({{Scheme::poisson}}, record.given())),
                        record.distance_from(run_engine({{Scheme::stronge}}, record.given()))) <= path_slack;
    };
    if (records.size() < fewest_to_fit || std::none_of(records.begin(), records.end(), tells)) return;
    all.push_back({"slack",
                   [](Engine& e) {
                       e.habits.takes_finite_steps = true;
                       e.habits.slack = path_slack;
                   },
                   fitted_cost, std::nullopt, std::nullopt,
                   "It fits only to 0.5%, which is put down to the size of its steps."});
}

void add_terms(Traits& all, Records records) {
    const auto add = [&](std::string_view group, bool LogTerms::*member, std::optional<Note> note, const char* words,
                         const char* instead) {
        all.push_back({group, [=](Engine& e) { e.terms.*member = true; }, terms_cost, std::nullopt, note, words,
                       instead, note.has_value()});
    };
    add("unit", &LogTerms::degrees, Note::degrees, "The spins are in degrees a second.",
        "Log them in radians a second.");
    add("sign", &LogTerms::spin_reversed, Note::spin_sign,
        "The spins have the other sign, as when y points down the screen.",
        "Log a spin as positive where it turns x towards y. If you did, the engine has r or its cross products "
        "reversed.");
    add("mass", &LogTerms::mass_inverted, std::nullopt, "The numbers would be right if each mass were its inverse.",
        "If the log has 1/m, call it inverse_mass. If not, the engine has it upside down.");
    all.back().cost = fitted_cost;
    if (!any_record(records, [](const LoggedImpact& r) { return !r.is_flat; })) return;
    add("frame", &LogTerms::spin_in_body_axes, std::nullopt, "The spins are in each body's own axes.",
        "Log them in the world's.");
    if (!any_record(records, [](const LoggedImpact& r) { return r.euler[0] || r.euler[1]; })) {
        add("turn", &LogTerms::w_last, std::nullopt, "Each orientation is in the order x, y, z, w.",
            "A list is read with w first, so name the parts.");
        return;
    }
    for (const std::string_view order : {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"}) {
        for (int form = 0; form < (order == "xyz" ? 4 : 2); ++form) {
            all.push_back({"turn",
                           [=](Engine& e) {
                               e.terms.euler_order = order;
                               e.terms.euler_in_degrees = form % 2 == 1;
                               e.terms.euler_roll_about_x = form >= 2;
                           },
                           habit_cost, std::nullopt, std::nullopt,
                           fmt::format("The Euler angles fit in the order {}{}{}.", order,
                                       form % 2 == 1 ? ", in degrees" : "", form >= 2 ? ", with roll about x" : "")});
        }
    }
}

}  // namespace

std::string_view note_name(Note note) {
    constexpr std::array<std::string_view, 15> names{"normal-then-friction",
                                                     "iterated",
                                                     "one-tangent",
                                                     "grip-direction",
                                                     "static-friction",
                                                     "threshold",
                                                     "bias",
                                                     "shared-impulse",
                                                     "increments",
                                                     "one-manifold",
                                                     "gravity-included",
                                                     "degrees",
                                                     "spin-sign",
                                                     "poisson",
                                                     "stronge"};
    return names[static_cast<std::size_t>(note)];
}

Trait trait_of(const MistakeVariant& variant) {
    const std::string& where = variant.where;
    const auto qualifiers = where.empty() ? 0 : 1 + std::count(where.begin(), where.end(), ',');
    const bool is_open_ended = variant.mistake == Mistake::other_inertia && where.empty();
    return {
        .group = text_of(variant.mistake).name,
        .make = [make = variant.make](Engine& engine) { make(engine.faults); },
        .cost = is_open_ended ? fitted_cost : mistake_cost + qualifier_cost * static_cast<double>(qualifiers),
        .mistake = variant.mistake,
        .words = where,
        .is_common = variant.is_common || where.empty(),
        .is_hidden_by_bias = variant.mistake == Mistake::missing_one_plus_e || variant.mistake == Mistake::static_mass};
}

bool go_together(const Trait& a, const Trait& b) {
    const auto masks = [](const Trait& loose, const Trait& other) {
        const bool is_choice = other.note == Note::shared_impulse || other.note == Note::static_friction;
        if (loose.group == "slack") return other.mistake || other.cost >= fitted_cost || is_choice;
        if (loose.mistake == Mistake::other_inertia) return other.mistake == Mistake::spin_not_applied;
        const bool weakens =
            other.is_hidden_by_bias || is_choice || other.group == "mass" || (other.group == "e" && !other.note);
        return loose.note == Note::bias && weakens;
    };
    return a.group != b.group && !masks(a, b) && !masks(b, a);
}

std::vector<Trait> traits_for(Records records) {
    Traits all;
    add_habits(all, records);
    add_finite_steps(all, records);
    add_terms(all, records);
    const bool is_3d = any_record(records, [](const LoggedImpact& r) { return !r.is_flat; });
    for (const MistakeVariant& variant : mistake_variants()) {
        const Mistake m = variant.mistake;
        if (is_3d || (m != Mistake::square_cone && m != Mistake::body_inertia && m != Mistake::inertia_order))
            all.push_back(trait_of(variant));
    }
    add_gravity(all, records);
    add_coefficients(all, records);
    return all;
}

std::vector<Method> methods_for(Records records) {
    using Order = Method::Order;
    std::vector<Tangent> tangents{Tangent::first};
    std::vector<Method> all{
        {Scheme::law}, {Scheme::once, Tangent::first, true}, {Scheme::once}, {Scheme::once, Tangent::first}};
    if (any_record(records, [](const LoggedImpact& r) { return r.given.f != 0; })) {
        all.push_back({Scheme::once, Tangent::slip, false, true});
        all.push_back({Scheme::once, Tangent::first, false, true});
    }
    all.insert(all.end(),
               {{Scheme::law_unlowered}, {Scheme::grip_direction}, {Scheme::slip_direction}, {Scheme::grip_cut}});
    if (any_record(records, [](const LoggedImpact& r) { return !r.is_flat; })) {
        tangents.insert(tangents.end(), {Tangent::slip, Tangent::block, Tangent::axes, Tangent::axes_in_turn});
        for (const Tangent tangent : {Tangent::block, Tangent::axes, Tangent::axes_in_turn}) {
            for (const bool slip_before : {false, true}) all.push_back({Scheme::once, tangent, slip_before});
        }
    }
    std::vector<Order> orders{Order::by_point};
    if (any_record(records, [](const LoggedImpact& r) { return r.given.has_several_points(); })) {
        orders.insert(orders.end(), {Order::by_kind, Order::normals_as_block});
        for (const bool slip_before : {false, true})
            all.push_back({.scheme = Scheme::once, .slip_before = slip_before, .order = Order::normals_at_once});
    }
    for (const Order order : orders) {
        for (const Tangent tangent : tangents) {
            for (const bool friction_first : {false, true})
                all.push_back({.scheme = Scheme::accumulated,
                               .tangent = tangent,
                               .friction_first = friction_first,
                               .order = order});
        }
    }
    all.insert(all.end(),
               {{Scheme::repeated}, {Scheme::repeated, Tangent::slip, true}, {Scheme::poisson}, {Scheme::stronge}});
    return all;
}

bool suits(const Method& method, const Engine& engine) {
    const Faults& faults = engine.faults;
    if (engine.habits.takes_finite_steps && !method.follows_slip()) return false;
    if (method.follows_slip() && (engine.habits.has_bias || engine.habits.static_below > 0)) return false;
    if (engine.habits.has_own_axes && !faults.square && method.tangent < Tangent::axes) return false;
    if (faults.rebound >= Faults::Rebound::normal_scaled && method.scheme != Scheme::law) return false;
    if (method.is_iterated() && faults.square && method.tangent == Tangent::slip) return false;
    if (method.scheme == Scheme::repeated && engine.habits.has_bias) return false;
    if (!method.is_direct()) return true;
    if (faults.square && method.scheme != Scheme::grip_cut) return false;
    if (method.scheme > Scheme::law_unlowered) return faults.mu_share == Faults::Share::no;

    // The law needs the K of real bodies, which is symmetric.
    return !faults.inertia_outside && faults.tensor_in_masses < Faults::Tensor::turned_out;
}

}  // namespace carom
