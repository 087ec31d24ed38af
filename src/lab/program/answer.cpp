#include "program/answer.hpp"

#include "check/judge.hpp"
#include "program/protocol.hpp"

#include <algorithm>

namespace carom {
namespace {

// Of the speeds in the impact. An answer this near gives way to the law's own digits, or rounding alone would soon
// part the run from its ghost. It leaves room for a function that works in floats.
constexpr double agreeing_share = 1e-4;

// Beyond either of these, bodies would cross the scene many times in a step.
constexpr double most_speed_gain = 100;
constexpr double most_gained_speed = 1000;  // m/s

// Bodies that still close are asked about again, which ends soon only if each answer slows them well.
constexpr double most_closing_kept = 0.9;

// Roughly, the speed of the surfaces that these velocities and spins give.
double surface_speed(const GivenImpact& given, const Velocities& motion) {
    double speed = 0;
    for (const std::size_t i : {0U, 1U}) {
        if (given.bodies[i].is_static()) continue;
        const double reach = glm::distance(given.point, given.bodies[i].state.position);
        speed += glm::length(motion[2 * i]) + reach * glm::length(motion[2 * i + 1]);
    }
    return speed;
}

std::string_view refusal_of(const GivenImpact& given, const Velocities& after) {
    const Velocities before = motion_before(given);
    const double old_speed = surface_speed(given, before);
    const double speed = surface_speed(given, after);
    const auto closing = [&](const Velocities& motion) {
        return glm::dot(relative_velocity(given, motion), given.normal);
    };
    const auto is_finite = [](const Vec3& v) { return std::isfinite(v.x + v.y + v.z); };
    if (!std::ranges::all_of(after, is_finite)) return "is NaN or infinite";
    if (speed > most_speed_gain * old_speed || speed > std::max(most_gained_speed, old_speed))
        return "is far too large";
    return closing(after) > most_closing_kept * closing(before) ? "leaves the bodies still closing" : "";
}

}  // namespace

std::optional<Decision> reason_not_to_ask(const ImpactRecord& impact, const CaseKinds& kinds) {
    if (impact.round) return Decision::several_points;
    if (!impact.exact) return Decision::approximate;
    if (kinds.only_2d && !lies_in_plane(question_of(impact))) return Decision::out_of_plane;
    if (kinds.only_coulomb && (impact.law.f != 0 || !impact.rotation || std::isinf(impact.law.mu)))
        return Decision::not_coulomb;
    return std::nullopt;
}

ProgramAnswer weigh_answer(const ImpactRecord& right, std::string text, bool in_2d) {
    const GivenImpact given = question_of(right);
    const LoggedImpact logged = logged_answer(given, text, in_2d);
    Velocities after{right.a.velocity_after, right.a.angular_velocity_after, right.b.velocity_after,
                     right.b.angular_velocity_after};
    Velocities error{};
    Velocities rounding{};
    for (std::size_t i = 0; i < after.size(); ++i) {
        if (!logged.is_logged[i]) continue;
        error[i] = logged.after[i] - after[i];
        rounding[i].x = logged.after_spread[i];
        after[i] = logged.after[i];
    }
    const double allowed = agreeing_share * surface_speed(given, motion_before(given)) + surface_speed(given, rounding);
    const double off = surface_speed(given, error);
    if (std::isfinite(off) && off <= allowed) return {Decision::agrees, std::move(text), after};
    return {is_plainly_right(logged) ? Decision::other_method : Decision::differs, std::move(text), after,
            refusal_of(given, after)};
}

void overrule(ImpactRecord& impact, const Velocities& after) {
    impact.overruled = true;
    impact.a.velocity_after = after[0];
    impact.a.angular_velocity_after = after[1];
    impact.b.velocity_after = after[2];
    impact.b.angular_velocity_after = after[3];
    impact.solution.impulse = impact.a.mass * (impact.a.before.velocity - after[0]);  // a always moves
}

}  // namespace carom
