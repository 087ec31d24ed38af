#include "solver/exact/rest.hpp"

#include "solver/exact/lasting_contact.hpp"
#include "solver/exact/row_law.hpp"

#include <algorithm>

namespace carom {
namespace {

// An error at the contacts grows by leverage up a tall structure. Anything faster than the limit is real motion.
constexpr double error_leverage = 100;
constexpr double fastest_residual = 1e-8;  // m/s

constexpr double balance_share = 1e-6;  // of a body's weight
constexpr double link_rounding = 1e-9;  // of the greatest force in a joint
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
    const bool is_hung = !island.rigging.links.empty();
    if ((!is_hung && (island.loads.empty() || island.elapsed > 0)) || island.pushed >= 0) return;
    const double residual = std::min(error_leverage * island.worst_error, fastest_residual);
    const std::span members(island.bodies.data(), island.member_count);
    if (std::ranges::any_of(members, [&](const IslandBody& body) {
            return surface_speed(body, body.state()) > residual ||
                   (body.id != no_body && surface_speed(body, task.states[body.id]) > fastest_residual);
        }))
        return;
    for (IslandBody& body : members) body.now.velocity = body.now.angular_velocity = Vec3(0);
}

bool stays_at_rest(ExactIsland& island, const ExactTask& task) {
    Rigging& rigging = island.rigging;
    if ((island.loads.empty() && rigging.links.empty()) || island.loads.size() != task.previous_contacts.size() ||
        island.pushed >= 0)
        return false;
    if (rigging.any && (island.has_drives || rigging.jolted || rigging.time_to_event(island) < infinity)) return false;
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
    double heaviest = 0;
    for (const Link& link : rigging.links) {
        const IslandJoint& joint = rigging.joint_of(link);
        if (link.force != 0 && !joint.is_spring() && link.row.kind == RowKind::limit && !rigging.is_tight(link))
            return false;
        const double force = joint.is_spring() ? spring_force(joint.model(), link.gap, 0) : link.force;
        add_momenta(link.row, force * link.row.normal, island.motions);
        if (!link.row.jacobian.angular) heaviest = std::max(heaviest, std::abs(force));
    }
    for (int i = 0; i < island.member_count; ++i) {
        const IslandBody& body = island.bodies[i];
        const Motion& sum = island.motions[i];
        const double unbalanced = glm::length(sum.linear + body.mass * body.outside_acceleration) +
                                  (body.turns ? glm::length(sum.angular + body.outside_torque) / body.outer_radius : 0);
        if (!(unbalanced <=
              balance_share * body.mass * glm::length(body.outside_acceleration) + link_rounding * heaviest))
            return false;
    }
    for (IslandJoint& joint : rigging.joints)
        joint.state.impulse += joint.state.load.force_a * island.settings->time_step;
    return true;
}

}  // namespace carom
