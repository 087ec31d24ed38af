#include "program/protocol.hpp"

#include "check/log_fields.hpp"
#include "check/log_reader.hpp"
#include "core/portable.hpp"
#include "text/json_writer.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace carom {
namespace {

constexpr double unlimited_mu_sent = 1e30;  // every language can read it, and a float can hold it
constexpr double off_plane_share = 1e-9;    // less than this is rounding

std::vector<std::string> numbers_in(std::string_view answer, bool in_2d) {
    constexpr std::size_t in_a_plane = 6;
    constexpr std::size_t in_space = 12;
    const std::size_t wanted = in_2d ? in_a_plane : in_space;
    std::vector<std::string> words;
    std::istringstream stream{std::string(answer)};
    for (std::string word; stream >> word; words.push_back(word)) {
        if (parse_logged_number(word)) continue;
        const bool has_comma = word.find(',') != std::string::npos;
        throw InputError(fmt::format("Your program's answer has {} where a number should be.{}", in_quotes(word),
                                     has_comma ? " Use decimal points, and only spaces between numbers." : ""));
    }
    if (words.size() == wanted) return words;
    throw InputError(fmt::format(
        "Your program's answer has {} numbers, not {}: the velocity and spin of a, then those of b.{}", words.size(),
        wanted, words.size() == in_a_plane ? " If your function is 2D, choose that (--2d)." : ""));
}

}  // namespace

GivenImpact question_of(const ImpactRecord& impact) {
    const auto body = [](const ImpactBody& own) {
        if (own.is_static) return GivenBody{infinity, Vec3(infinity), Vec3(0), own.before};
        // A program is given three moments, so it is given the orientation of their axes.
        GivenBody given{own.mass, own.inertia.moments, Vec3(0), own.before};
        given.state.orientation = own.inertia.frame(own.before.orientation);
        return given;
    };
    return {.point = impact.point,
            .normal = impact.normal,
            .e = impact.ended_chain ? 0 : impact.law.e,
            .f = impact.law.f,
            .mu = impact.law.mu,
            .rotation = impact.rotation,
            .bodies = {body(impact.a), body(impact.b)}};
}

bool lies_in_plane(const GivenImpact& given) {
    const auto is_level = [](const Vec3& v) { return std::abs(v.z) <= off_plane_share * (1 + glm::length(v)); };
    const auto is_upright = [](const Vec3& v) {
        return portable::hypot(v.x, v.y) <= off_plane_share * (1 + glm::length(v));
    };
    for (const int i : {0, 1}) {
        const ImpactSide side = given_side(given, i);
        if (side.inverse_mass > 0 && !(is_level(side.arm) && is_level(side.velocity) &&
                                       is_upright(side.angular_velocity) && is_upright(side.inverse_inertia[2])))
            return false;
    }
    return is_level(given.normal);
}

std::string question_line(const GivenImpact& given, bool in_2d) {
    std::string line;
    const auto add = [&](std::initializer_list<double> numbers) {
        for (const double number : numbers) line.append(exact_text(number + 0.0)).push_back(' ');  // no −0
    };
    const auto add_vector = [&](const Vec3& v) { in_2d ? add({v.x, v.y}) : add({v.x, v.y, v.z}); };
    add_vector(given.point);
    add_vector(given.normal);
    add({given.e, std::min(given.mu, unlimited_mu_sent), given.f});
    for (const int i : {0, 1}) {
        const GivenBody& body = given.bodies[i];
        const ImpactSide side = given_side(given, i);
        const Quat& turn = body.state.orientation;
        add({side.inverse_mass});
        if (in_2d) {
            add({side.inverse_inertia[2].z});
        } else {
            add_vector(given.rotation ? 1.0 / body.moments : Vec3(0));
            add({turn.w, turn.x, turn.y, turn.z});
        }
        add_vector(body.state.position);
        add_vector(side.velocity);
        in_2d ? add({side.angular_velocity.z}) : add_vector(side.angular_velocity);
    }
    line.back() = '\n';
    return line;
}

// It goes through the reader of logs, which judges from the digits how exact the answer is meant to be.
LoggedImpact logged_answer(const GivenImpact& given, std::string_view answer, bool in_2d) {
    const std::vector<std::string> numbers = numbers_in(answer, in_2d);
    auto next = numbers.begin();
    JsonWriter json;
    const auto write_vector = [&](std::string_view key, const Vec3& v) {
        json.key(key).begin_array().number(v.x).number(v.y);
        if (!in_2d) json.number(v.z);
        json.end();
    };
    const auto write_result = [&](std::string_view key, int count) {
        json.key(key).begin_array();
        for (int i = 0; i < count; ++i) json.text(*next++);
        json.end();
    };
    json.begin_object();
    write_vector("point", given.point);
    write_vector("normal", given.normal);
    json.key("e").number(given.e).key("f").number(given.f).key("mu").number_or_unlimited(given.mu);
    json.key("rotation").boolean(given.rotation);
    for (const int i : {0, 1}) {
        const GivenBody& body = given.bodies[i];
        json.key(i == 0 ? "a" : "b").begin_object();
        if (body.is_static()) {
            json.key("static").boolean(true);
        } else if (in_2d) {
            const double inverse_inertia = given_side(given, i).inverse_inertia[2].z;
            json.key("mass").number(body.mass).key("inverse_inertia").number(inverse_inertia);
            json.key("angular_velocity").number(body.state.angular_velocity.z);
        } else {
            json.key("mass").number(body.mass).key("inertia").vec3(body.moments);
            json.key("orientation").orientation(body.state.orientation);
            json.key("angular_velocity").vec3(body.state.angular_velocity);
        }
        write_vector("position", body.state.position);
        write_vector("velocity", body.state.velocity);
        write_result("velocity_after", in_2d ? 2 : 3);
        write_result("angular_velocity_after", in_2d ? 1 : 3);
        json.end();
    }
    return read_impact_log(json.end().take(), "your program's answer").at(0);
}

ImpactRecord by_the_law(ImpactRecord impact) {
    if (!impact.overruled) return impact;
    const ImpactRecord right = right_record(question_of(impact));
    impact.solution = right.solution;
    for (const auto& [body, from] : {std::pair(&impact.a, &right.a), std::pair(&impact.b, &right.b)}) {
        body->velocity_after = from->velocity_after;
        body->angular_velocity_after = from->angular_velocity_after;
    }
    return impact;
}

}  // namespace carom
