// Random impacts, run through the test engine and printed as its programmer would print them.
#pragma once

#include "check/faulty_engine.hpp"
#include "check/judge.hpp"
#include "check/log_reader.hpp"
#include "dynamics/body.hpp"
#include "support/dice.hpp"

#include <iomanip>
#include <sstream>

namespace carom {

using Outcome = std::array<Vec3, 4>;

enum class Printing : std::uint8_t { doubles, floats, six_digits, four_decimals, four_digits, three_digits };

struct LogStyle {
    Printing printing = Printing::doubles;
    bool flipped = false;  // the normal
    bool flat = false;
    double spin_unit = 1;
    std::string more;  // further members, each with its comma
};

inline std::string trial_line(const Trial& trial, const Outcome& after, const LogStyle& style) {
    std::ostringstream out;
    out << std::setprecision(std::array{17, 9, 6, 4, 4, 3}[static_cast<std::size_t>(style.printing)]);
    if (style.printing == Printing::four_decimals) out << std::fixed;
    const auto put = [&](const char* key, const Vec3& v, const char* end = ", ") {
        out << '"' << key << "\": [" << v.x << ", " << v.y;
        if (!style.flat) out << ", " << v.z;
        out << ']' << end;
    };
    const auto put_turning = [&](const char* key, const Vec3& v) {
        if (style.flat) out << '"' << key << "\": " << v.z << ", ";
        if (!style.flat) put(key, v);
    };
    out << '{' << style.more << (trial.more_points.empty() ? "" : "\"points\": [{");
    if (trial.warm != Vec3(0)) put("warm_impulse", trial.warm);
    put("point", trial.point, "");
    for (const Vec3& point : trial.more_points) {
        out << "}, {";
        if (trial.warm != Vec3(0)) put("warm_impulse", trial.warm);
        put("point", point, "");
    }
    out << (trial.more_points.empty() ? ", " : "}], ");
    if (style.more.find("baumgarte") != std::string::npos) out << "\"depth\": " << trial.depth << ", ";
    put("normal", style.flipped ? -trial.normal : trial.normal);
    for (const std::size_t i : {0U, 1U}) {
        const TrialBody& body = trial.bodies[i];
        const Quat& q = body.orientation;
        out << (i == 0 ? "\"a\": {" : "\"b\": {");
        if (body.mass == 0) {
            out << "\"static\": true}, ";
            continue;
        }
        put_turning("inertia", body.inertia);
        put("position", body.position);
        put("velocity", body.velocity);
        put_turning("angular_velocity", style.spin_unit * body.spin);
        put("velocity_after", after[2 * i]);
        put_turning("angular_velocity_after", style.spin_unit * after[2 * i + 1]);
        if (!style.flat)
            out << R"("orientation": {"w": )" << q.w << ", \"x\": " << q.x << ", \"y\": " << q.y << ", \"z\": " << q.z
                << "}, ";
        out << "\"mass\": " << body.mass << "}, ";
    }
    out << "\"e\": " << trial.e << ", \"mu\": " << trial.mu << "}\n";
    return out.str();
}

inline Trial random_trial(Dice& dice, bool flat = false) {
    const Vec3 plane(1, 1, flat ? 0 : 1);
    Trial trial{plane * dice.vector(5),
                glm::normalize(plane * dice.direction()),
                dice.between(0.1, 0.7),
                dice.spread(0.1, 1.2),
                {}};
    trial.depth = dice.between(0, 0.05);
    for (const int i : {0, 1}) {
        const bool is_ball = dice.chance(0.3);
        const double mass = dice.spread(0.5, 8);
        const Vec3 arm = (i == 0 ? 0.5 : -0.5) * trial.normal + (is_ball ? Vec3(0) : 0.7 * plane * dice.vector(0.4));
        const Shape shape = is_ball ? Shape::sphere(0.5) : Shape::box(Vec3(1.2) + dice.vector(0.8));
        trial.bodies[i] = {mass,
                           solid_inertia(shape, mass).moments,
                           trial.point - arm,
                           flat ? Quat(1, 0, 0, 0) : dice.orientation(),
                           plane * dice.vector(4),
                           Vec3(plane.z, plane.z, 1) * dice.vector(3)};
    }
    if (dice.chance(0.4)) trial.bodies[1] = {};
    const auto at_point = [&](const TrialBody& body) {
        return body.velocity + glm::cross(body.spin, trial.point - body.position);
    };
    return glm::dot(at_point(trial.bodies[0]) - at_point(trial.bodies[1]), trial.normal) > 0.3
               ? trial
               : random_trial(dice, flat);
}

inline Outcome outcome_of(const Trial& trial, const EngineStyle& style, Printing printing = Printing::doubles) {
    const bool in_doubles = printing == Printing::doubles || style.solver == Solver::settled;
    return in_doubles ? FaultyEngine<double>(trial, style).run() : FaultyEngine<float>(trial, style).run();
}

inline std::string random_log(Dice& dice, const EngineStyle& engine, const LogStyle& style, int records = 16) {
    std::string log;
    for (int i = 0; i < records; ++i) {
        const Trial trial = random_trial(dice, style.flat);
        log += trial_line(trial, outcome_of(trial, engine, style.printing), style);
    }
    return log;
}

inline LogVerdict check_text(const std::string& text, double tolerance = 0) {
    return check_log(read_impact_log(text, "log"), tolerance);
}

}  // namespace carom
