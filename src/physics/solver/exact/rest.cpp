#include "solver/exact/rest.hpp"

#include "solver/exact/lasting_contact.hpp"

#include <algorithm>

namespace carom {
namespace {

// An error at the contacts grows by leverage up a tall structure. Anything faster than the limit is real motion.
constexpr double error_leverage = 100;
constexpr double fastest_residual = 1e-8;  // m/s

constexpr double balance_share = 1e-6;  // of a body's weight
constexpr double cone_rounding = 1e-9;  // of a force

double surface_speed(const IslandBody& body, const BodyState& state) {
    return glm::length(state.velocity) + (body.turns ? glm::length(state.angular_velocity) * body.outer_radius : 0);
}

// The settings may have changed since the contact was solved.
bool is_allowed(const ContactRecord& contact, const Coefficients& law) {
    if (contact.limit != holding_limit(law) || (contact.state == FrictionState::frictionless) != law.frictionless())
        return false;
    const double friction = glm::length(across(contact.force, contact.normal));
    return law.f <= 0 || friction <= cone_rounding * glm::length(contact.force);
}

}  // namespace

void drop_residual_motion(ExactIsland& island, const ExactTask& task) {
    if (island.loads.empty() || island.elapsed > 0 || island.pushed >= 0) return;
    const double residual = std::min(error_leverage * island.worst_error, fastest_residual);
    const std::span members(island.bodies.data(), island.member_count);
    if (std::ranges::any_of(members, [&](const IslandBody& body) {
            return surface_speed(body, body.state()) > residual ||
                   surface_speed(body, task.states[body.id]) > fastest_residual;
        }))
        return;
    for (IslandBody& body : members) body.now.velocity = body.now.angular_velocity = Vec3(0);
}

bool stays_at_rest(ExactIsland& island, const ExactTask& task) {
    if (island.loads.empty() || island.loads.size() != task.previous_contacts.size() || island.pushed >= 0)
        return false;
    const std::span members(island.bodies.data(), island.member_count);
    if (std::ranges::any_of(members, [](const IslandBody& body) { return surface_speed(body, body.state()) > 0; }))
        return false;

    island.motions.assign(island.bodies.size(), {});
    for (const Load& load : island.loads) {
        const IslandPair& pair = island.pairs[load.pair];
        if (pair.point_count == 0 || !is_allowed(task.previous_contacts[load.record], pair.law)) return false;
        const ConstraintRow row = island.row_at(pair, {.point = load.point});
        add_to(island.motions[pair.a], row.momentum_of_a(load.force));
        add_to(island.motions[pair.b], row.momentum_of_b(load.force));
    }
    island.result.work += static_cast<std::int64_t>(island.loads.size() / 4);
    const Vec3& gravity = island.settings->gravity;
    for (int i = 0; i < island.member_count; ++i) {
        const IslandBody& body = island.bodies[i];
        const Motion& sum = island.motions[i];
        const double unbalanced = glm::length(sum.linear + body.mass * gravity) +
                                  (body.turns ? glm::length(sum.angular) / body.outer_radius : 0);
        if (!(unbalanced <= balance_share * body.mass * glm::length(gravity))) return false;
    }
    return true;
}

}  // namespace carom
