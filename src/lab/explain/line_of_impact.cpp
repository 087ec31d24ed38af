#include "explain/line_of_impact.hpp"

#include <algorithm>

namespace carom {
namespace {

// A difference of this share of the closing speed cannot show in four digits, and is more than the solver leaves.
constexpr double unseen_share = 1e-6;

Vec3 positive_direction(const Vec3& normal) {
    const Vec3 size = glm::abs(normal);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    return normal[axis] < 0 ? -normal : normal;
}

BodyOnLine on_line(const ImpactRecord& impact, const ImpactBody& body, const Vec3& direction, double unseen) {
    const auto seen = [&](double speed) { return std::abs(speed) <= unseen ? 0 : speed; };
    const auto energy = [&](const Vec3& velocity, const Vec3& spin) {
        const BodyState state{{}, body.before.orientation, velocity, impact.rotation ? spin : Vec3(0)};
        const double joules = body.is_static ? 0 : kinetic_energy(body.mass, body.inertia, state);
        return joules <= body.mass * square(unseen) ? 0 : joules;
    };
    return {.record = &body,
            .before = seen(glm::dot(body.before.velocity, direction)),
            .after = seen(glm::dot(body.velocity_after, direction)),
            .across_before = seen(glm::length(across(body.before.velocity, direction))),
            .across_after = seen(glm::length(across(body.velocity_after, direction))),
            .energy_before = energy(body.before.velocity, body.before.angular_velocity),
            .energy_after = energy(body.velocity_after, body.angular_velocity_after)};
}

}  // namespace

LineOfImpact::LineOfImpact(const ImpactRecord& impact) : direction(positive_direction(impact.normal)) {
    const Vec3& impulse = impact.solution.impulse;
    const double unseen = unseen_share * std::abs(glm::dot(impact.solution.relative_velocity, impact.normal));
    const double unseen_impulse = unseen_share * glm::length(impulse);
    bodies = {on_line(impact, impact.a, direction, unseen), on_line(impact, impact.b, direction, unseen)};

    // The changes are taken before any rounding to 0, which would lose the recoil of a very heavy body.
    double momentum_gained = 0;
    for (const ImpactBody* body : {&impact.a, &impact.b}) {
        if (body->is_static) continue;
        const Vec3 change = body->velocity_after - body->before.velocity;
        momentum_gained += body->mass * glm::dot(change, direction);
        pushed_across = pushed_across || glm::length(across(change, direction)) > unseen;
        const double turn = glm::distance(body->angular_velocity_after, body->before.angular_velocity);
        const double arm = glm::distance(impact.point, body->before.position);
        changes_spin = changes_spin || (impact.rotation && turn * arm > unseen);
    }
    keeps_momentum = !impact.a.is_static && !impact.b.is_static && std::abs(momentum_gained) <= unseen_impulse;
    has_friction = glm::length(across(impulse, impact.normal)) > unseen_impulse;

    const auto is_fixed = [&](const BodyOnLine& body) {
        return !keeps_momentum && body.before == 0 && body.after == 0;
    };
    second_is_fixed = is_fixed(bodies[0]) || is_fixed(bodies[1]);
    if (second_is_fixed ? !is_fixed(bodies[1]) : direction != impact.normal) std::swap(bodies[0], bodies[1]);

    const double parting = bodies[1].after - bodies[0].after;
    const double closing = bodies[0].before - bodies[1].before;
    centres_follow_e = closing != 0 && std::abs(parting - impact.solution.e_used * closing) <= 4 * unseen;
}

}  // namespace carom
