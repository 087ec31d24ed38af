#include "check/cases.hpp"

#include "check/traits.hpp"
#include "core/portable.hpp"
#include "explain/record_json.hpp"
#include "text/csv.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

constexpr double telling_share = 1e-3;  // of the speed; a mistake that changes less could be lost in a log's rounding

GivenBody solid_body(const Shape& shape, double mass, const BodyState& state) {
    return {mass, solid_inertia(shape, mass).moments, Vec3(0), state};
}

GivenBody case_ball(double mass, double radius, const Vec3& position, const Vec3& velocity,
                    const Vec3& spin = Vec3(0)) {
    return solid_body(Shape::sphere(radius), mass, {position, {1, 0, 0, 0}, velocity, spin});
}

ImpactCase on_floor(std::string_view name, std::string_view about, const char* body_name, const GivenBody& body,
                    const Vec3& point, const Coefficients& law) {
    const GivenBody floor{infinity, Vec3(infinity), Vec3(0), {}};
    return {name, about, {{{body_name}, {"floor"}}}, {point, {0, -1, 0}, law.e, law.f, law.mu, true, {body, floor}}};
}

ImpactCase ball_case(std::string_view name, std::string_view about, const Vec3& velocity, const Vec3& spin,
                     const Coefficients& law) {
    return on_floor(name, about, "ball", case_ball(2, 0.5, {3, 0.5, 0}, velocity, spin), {3, 0, 0}, law);
}

// The plank meets the floor with the point `corner` of its own axes.
ImpactCase plank_case(std::string_view name, std::string_view about, const Vec3& turn, const Vec3& corner,
                      const Vec3& velocity, const Vec3& spin, const Coefficients& law) {
    const Vec3 point(2, 0, 0);
    const BodyState state{point - turn_by(turn) * corner, turn_by(turn), velocity, spin};
    return on_floor(name, about, "plank", solid_body(Shape::box({2, 0.2, 0.6}), 3, state), point, law);
}

ImpactCase pair_case(std::string_view name, std::string_view about, const Vec3& velocity, const Coefficients& law,
                     bool rotation) {
    return {name,
            about,
            {{{"light"}, {"heavy"}}},
            {{1.5, 1, 0},
             {1, 0, 0},
             law.e,
             law.f,
             law.mu,
             rotation,
             {case_ball(1, 0.5, {1, 1, 0}, velocity), case_ball(3, 0.25, {1.75, 1, 0}, {-1, 0, 0})}}};
}

// A corner of a brick on a face of a crate, with both turned and spinning.
ImpactCase boxes_case(std::string_view name, std::string_view about, const Coefficients& law) {
    const Vec3 point(4, 2, -1);
    const Quat crate_turn = turn_by({0.2, 0.4, -0.1});
    const Quat brick_turn = crate_turn * turn_by({0.3, 0.5, -0.4});
    const GivenBody brick =
        solid_body(Shape::box({0.8, 0.3, 0.4}), 2,
                   {point - brick_turn * Vec3(0.4, 0.15, 0.2), brick_turn, {4, 3, 1.5}, {1, -2, 3}});
    const GivenBody crate =
        solid_body(Shape::box({1, 1.4, 0.8}), 5,
                   {point - crate_turn * Vec3(-0.5, 0.4, 0.2), crate_turn, {-1, 0, 0.5}, {0.5, 1, -1}});
    return {name,
            about,
            {{{"brick"}, {"crate"}}},
            {point, crate_turn * Vec3(1, 0, 0), law.e, law.f, law.mu, true, {brick, crate}}};
}

// The same in 2D, where an engine needs two spinning bodies to show a mistake that is made for only one.
ImpactCase flat_boxes_case() {
    const Vec3 point(4, 2, 0);
    const Quat crate_turn = turn_by({0, 0, 0.2});
    const Quat brick_turn = turn_by({0, 0, -0.6});
    const GivenBody brick = solid_body(Shape::box({0.8, 0.3, 0.4}), 2,
                                       {point - brick_turn * Vec3(0.4, 0.15, 0), brick_turn, {4, 1, 0}, {0, 0, 3}});
    const GivenBody crate = solid_body(Shape::box({1, 1.4, 0.8}), 5,
                                       {point - crate_turn * Vec3(-0.5, 0.4, 0), crate_turn, {-1, 0, 0}, {0, 0, -1}});
    return {"flat-boxes",
            "Two spinning boxes in one plane, which grip.",
            {{{"brick"}, {"crate"}}},
            {point, crate_turn * Vec3(1, 0, 0), 0.3, 0, 1.2, true, {brick, crate}}};
}

bool is_flat(const GivenImpact& given) {
    return given.normal.z == 0 && std::all_of(given.bodies.begin(), given.bodies.end(), [](const GivenBody& body) {
               const BodyState& s = body.state;
               return s.position.z == 0 && s.velocity.z == 0 && s.angular_velocity.x == 0 &&
                      s.angular_velocity.y == 0 && s.orientation.x == 0 && s.orientation.y == 0;
           });
}

double angle_of(const Quat& turn) { return 2 * portable::atan2(turn.z, turn.w); }

GivenImpact given_of(const ImpactRecord& impact) {
    const auto body = [](const ImpactBody& own) {
        return own.is_static ? GivenBody{infinity, Vec3(infinity), Vec3(0), own.before}
                             : GivenBody{own.mass, own.inertia.moments, Vec3(0), own.before};
    };
    return {impact.point,
            impact.normal,
            impact.law.e,
            impact.law.f,
            impact.law.mu,
            impact.rotation,
            {body(impact.a), body(impact.b)}};
}

std::vector<std::pair<std::string_view, double>> scalar_terms(const ImpactRecord& impact) {
    const GivenImpact given = given_of(impact);
    const ImpactSolution at_point = right_record(given).solution;
    const Vec3& n = impact.normal;
    const Vec3& t = at_point.tangent;
    const Mat3& k = at_point.response;
    const double closing = glm::dot(at_point.relative_velocity, n);
    return {{"v_n", closing},
            {"v_t", glm::dot(at_point.relative_velocity, t)},
            {"k_n", glm::dot(n, k * n)},
            {"k_t", glm::dot(t, k * t)},
            {"k_nt", glm::dot(n, k * t)},
            {"j_n_without_friction", (1 + impact.law.e) * closing / glm::dot(n, k * n)},
            {"j_t_wanted", glm::length(across(impact.solution.grip_impulse, n))}};
}

void write_terms(JsonWriter& json, const ImpactRecord& impact) {
    const GivenImpact given = given_of(impact);
    const ImpactSolution at_point = right_record(given).solution;
    json.key("terms").begin_object();
    if (!impact.a.is_static) json.key("r_a").vec3(given_side(given, 0).arm);
    if (!impact.b.is_static) json.key("r_b").vec3(given_side(given, 1).arm);
    json.key("v_ab").vec3(at_point.relative_velocity).key("t").vec3(at_point.tangent);
    for (const auto& [name, value] : scalar_terms(impact)) json.key(name).number(value);
    const double j_n = glm::dot(impact.solution.impulse, impact.normal);
    json.key("j_t_limit").number_or_unlimited(std::isinf(impact.law.mu) ? unlimited : impact.law.mu * j_n);
    json.key("K")
        .begin_array()
        .vec3(at_point.response[0])
        .vec3(at_point.response[1])
        .vec3(at_point.response[2])
        .end()
        .end();
}

// A row of the CSV, as pairs of column and value.
std::vector<std::pair<std::string, double>> case_cells(const ImpactRecord& impact, bool in_2d) {
    std::vector<std::pair<std::string, double>> cells;
    const auto add = [&](const std::string& name, const Vec3& v) {
        for (int i = 0; i < (in_2d ? 2 : 3); ++i) cells.emplace_back(name + '_' + "xyz"[i], v[i]);
    };
    const auto add_turning = [&](const std::string& name, const Vec3& v) {
        if (in_2d) cells.emplace_back(name, v.z);
        if (!in_2d) add(name, v);
    };
    add("point", impact.point);
    add("normal", impact.normal);
    cells.insert(
        cells.end(),
        {{"e", impact.law.e}, {"f", impact.law.f}, {"mu", impact.law.mu}, {"rotation", impact.rotation ? 1 : 0}});
    for (const ImpactBody* body : {&impact.a, &impact.b}) {
        const std::string own = body == &impact.a ? "a_" : "b_";
        const Quat& q = body->before.orientation;
        cells.insert(cells.end(),
                     {{own + "static", body->is_static ? 1 : 0}, {own + "mass", body->is_static ? 0 : body->mass}});
        add_turning(own + "inertia", body->is_static ? Vec3(0) : body->inertia.moments);
        add(own + "position", body->before.position);
        cells.emplace_back(own + (in_2d ? "angle" : "orientation_w"), in_2d ? angle_of(q) : q.w);
        if (!in_2d) add(own + "orientation", {q.x, q.y, q.z});
        add(own + "velocity", body->before.velocity);
        add_turning(own + "angular_velocity", body->before.angular_velocity);
        add(own + "velocity_after", body->velocity_after);
        add_turning(own + "angular_velocity_after", body->angular_velocity_after);
    }
    add("impulse", impact.solution.impulse);
    for (const auto& [name, value] : scalar_terms(impact))
        cells.emplace_back(std::string("terms_").append(name), value);
    return cells;
}

// As a 2D engine would log it.
std::string flat_case_line(const ImpactCase& one) {
    const ImpactRecord impact = right_record(one.given);
    JsonWriter json;
    const auto pair = [&](std::string_view key, const Vec3& v) {
        json.key(key).begin_array().number(v.x).number(v.y).end();
    };
    json.begin_object().key("version").whole_number(1).key("case").text(one.name).key("about").text(one.about);
    json.key("shows").begin_array();
    for (const Mistake mistake : mistakes_shown(one.given)) json.text(text_of(mistake).name);
    json.end();
    pair("point", impact.point);
    pair("normal", impact.normal);
    json.key("e").number(impact.law.e).key("f").number(impact.law.f).key("mu").number_or_unlimited(impact.law.mu);
    json.key("rotation").boolean(impact.rotation);
    for (const ImpactBody* body : {&impact.a, &impact.b}) {
        json.key(body == &impact.a ? "a" : "b").begin_object().key("name").text(one.labels[body->id].name);
        if (body->is_static) {
            json.key("static").boolean(true).end();
            continue;
        }
        json.key("mass").number(body->mass).key("inertia").number(body->inertia.moments.z);
        pair("position", body->before.position);
        json.key("angle").number(angle_of(body->before.orientation));
        pair("velocity", body->before.velocity);
        json.key("angular_velocity").number(body->before.angular_velocity.z);
        pair("velocity_after", body->velocity_after);
        json.key("angular_velocity_after").number(body->angular_velocity_after.z).end();
    }
    pair("impulse", impact.solution.impulse);
    json.key("terms").begin_object();
    if (!impact.a.is_static) pair("r_a", given_side(one.given, 0).arm);
    if (!impact.b.is_static) pair("r_b", given_side(one.given, 1).arm);
    pair("v_ab", impact.solution.relative_velocity);
    pair("t", impact.solution.tangent);
    for (const auto& [name, value] : scalar_terms(impact)) json.key(name).number(value);
    return json.end().end().take() + '\n';
}

std::vector<ImpactCase> all_cases() {
    const Vec3 still(0);
    const Vec3 end(-1, -0.1, 0);
    const Vec3 corner(-1, -0.1, 0.3);
    return {
        ball_case("drop", "A ball falls straight down. There is no slip to take a tangent from.", {0, -4, 0}, still,
                  {0.5, 0, 0.5}),
        pair_case("head-on", "Two balls meet head-on, and both must feel it.", {3, 0, 0}, {0.5, 0, 0.5}, true),
        pair_case("glancing", "A glancing hit with rotation off, which keeps half of the slip.", {3, 2, 0},
                  {0.5, 0.5, unlimited}, false),
        ball_case("slide", "A fast, slanting bounce: friction is at its limit.", {8, -2, 0}, still, {0.5, 0, 0.2}),
        ball_case("grip", "A steep bounce: the ball leaves rolling, at 5/7 of its speed.", {2, -4, 0}, still,
                  {0.5, 0, 0.8}),
        ball_case("rolling", "A ball that lands rolling needs no friction at all.", {2, -3, 0}, {0, 0, -4},
                  {0.5, 0, 0.5}),
        ball_case("backspin", "Backspin turns the ball round.", {1, -4, 0}, {0, 0, 10}, {0.75, 0, 0.9}),
        pair_case("spin-transfer", "A glancing hit sets both balls spinning.", {3, 2, 0}, {0.5, 0, 0.6}, true),
        ball_case("superball", "f below 0 sends the slip back.", {2, -4, 0}, still, {0.9, -0.8, 1}),
        plank_case("off-centre", "A plank lands on one end without friction, so its inertia counts.", {0, 0, 0.4}, end,
                   {0, -3, 0}, still, {0.8, 0, 0}),
        plank_case("coupled-grip", "The same with friction: the normal and the tangent are coupled.", {0, 0, 0.9}, end,
                   {1, -3, 0}, {0, 0, 0.5}, {0.4, 0, 1}),
        plank_case("coupled-slide", "Coupled, and sliding.", {0, 0, 0.4}, end, {6, -2, 0}, {0, 0, 1}, {0.5, 0, 0.25}),
        ball_case("diagonal-slide", "A slide between the axes: the limit is the same in every direction.", {6, -2, 5},
                  still, {0.5, 0, 0.2}),
        ball_case("skew-slide", "A slide in another direction, with spin about every axis.", {7, -2, -2}, {1, 3, 2},
                  {0.5, 0, 0.3}),
        plank_case("turned-plank", "A plank turned in 3D: its inertia tensor must be in world axes.", {0.4, 0.7, 0.6},
                   corner, {1, -4, 0.5}, still, {0.5, 0, 0}),
        boxes_case("boxes-grip", "Two turned, spinning boxes that grip.", {0.3, 0, 1.5}),
        boxes_case("boxes-slide", "The same, sliding: friction does not lie along the first slip.", {0.6, 0, 0.1}),
        plank_case("kane", "Kane's paradox: the full rebound would add energy, so e is lowered.", {0, 0, 0.8}, end,
                   {1, -2, 0}, still, {1, 0, 1}),
        flat_boxes_case(),
    };
}

}  // namespace

std::vector<ImpactCase> impact_cases(const CaseKinds& kinds) {
    std::vector<ImpactCase> cases = all_cases();
    std::erase_if(cases, [&](const ImpactCase& one) {
        const bool is_coulomb = one.given.f == 0 && one.given.rotation && std::isfinite(one.given.mu);
        return (kinds.only_2d && !is_flat(one.given)) || (kinds.only_coulomb && !is_coulomb);
    });
    return cases;
}

std::vector<Mistake> mistakes_shown(const GivenImpact& given) {
    const double speed = glm::length(relative_velocity(given, motion_before(given)));
    std::vector<Mistake> shown;
    std::optional<Mistake> last;
    for (const MistakeVariant& variant : mistake_variants()) {
        if (std::exchange(last, variant.mistake) == variant.mistake) continue;
        Engine engine;
        variant.make(engine.faults);
        GivenImpact used = given;
        for (GivenBody& body : used.bodies) body.moments *= engine.faults.inertia_scale;
        const auto differs = [&](const Method& method) {
            engine.method = method;
            if (!suits(method, engine)) return true;
            const Velocities sound = run_engine({method}, given);
            const Velocities wrong = run_engine(engine, used, {.axis = any_perpendicular(given.normal)});
            double distance = 0;
            for (std::size_t i = 0; i < 4; ++i) distance += glm::distance(sound[i], wrong[i]);
            return distance > telling_share * speed && std::isfinite(distance);
        };
        if (differs({Scheme::law}) && differs({Scheme::once})) shown.push_back(variant.mistake);
    }
    const Vec3 slip = across(relative_velocity(given, motion_before(given)), given.normal);
    if (slip == Vec3(0) && given.mu > 0) shown.push_back(Mistake::zero_slip);
    return shown;
}

std::string case_line(const ImpactRecord& impact, std::span<const BodyLabel> labels, std::string_view name,
                      std::string_view about) {
    JsonWriter json;
    json.begin_object().key("version").whole_number(1).key("case").text(name).key("about").text(about);
    if (impact.exact && !impact.round) {
        json.key("shows").begin_array();
        for (const Mistake mistake : mistakes_shown(given_of(impact))) json.text(text_of(mistake).name);
        json.end();
    }
    write_impact_members(json, impact, labels);
    write_terms(json, impact);
    return json.end().take() + '\n';
}

std::string cases_json_lines(const CaseKinds& kinds) {
    std::string out;
    for (const ImpactCase& one : impact_cases(kinds))
        out +=
            kinds.only_2d ? flat_case_line(one) : case_line(right_record(one.given), one.labels, one.name, one.about);
    return out;
}

std::string cases_csv(const CaseKinds& kinds) {
    const std::vector<ImpactCase> cases = impact_cases(kinds);
    CsvWriter csv;
    csv.text("case");
    for (const auto& cell : case_cells(right_record(cases.front().given), kinds.only_2d)) csv.text(cell.first);
    csv.end_row();
    for (const ImpactCase& one : cases) {
        csv.text(one.name);
        for (const auto& cell : case_cells(right_record(one.given), kinds.only_2d)) csv.number(cell.second);
        csv.end_row();
    }
    return csv.take();
}

}  // namespace carom
