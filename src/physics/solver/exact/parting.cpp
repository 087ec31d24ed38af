#include "solver/exact/parting.hpp"

#include "core/tolerances.hpp"

#include <algorithm>

namespace carom {
namespace {

// In one step a body is moved by at most twice the overlap that is removed, and turned by at most this. The rows take
// the movement for a straight line, which holds only for a small turn.
constexpr double longest_parting_turn = 0.05;  // rad

// Two bodies that each move that far towards the other can close a gap of four times the overlap.
constexpr double parting_reach = 4;

}  // namespace

bool part_overlaps(ExactIsland& island) {
    double deepest = 0;
    for (const IslandPoint& point : island.points) deepest = std::max(deepest, -point.contact.gap);
    if (deepest <= touching_distance / 2) return false;

    // Every overlap shrinks by the same share, so that a face comes out level.
    const double farthest = std::min(deepest, parting_speed * island.settings->time_step);
    island.rows.clear();
    for (const IslandPair& pair : island.pairs) {
        const double reach = parting_reach * farthest + pair.reach();
        island.result.work += 2;
        if (find_contact_points(island.bodies[pair.a].now, island.bodies[pair.b].now, reach, island.found,
                                pair.bearing_normal) > reach)
            continue;
        for (const ContactPoint& contact : island.found) {
            if (contact.gap > reach) continue;
            ConstraintRow& row = island.rows.emplace_back(island.row_at(pair, contact));
            row.target = (contact.gap < 0 ? contact.gap * farthest / deepest : contact.gap) * contact.normal;
        }
    }
    island.motions.assign(island.bodies.size(), {});
    island.solve_rows(Unknowns::displacements);

    // A wedge can turn a small overlap into a long way to go, which is then spread over more steps.
    double share = 1;
    for (int i = 0; i < island.member_count; ++i) {
        const Motion& shift = island.motions[i];
        share = std::min({share, 2 * parting_speed * island.settings->time_step / glm::length(shift.linear),
                          longest_parting_turn / glm::length(shift.angular)});
    }
    for (int i = 0; i < island.member_count; ++i) {
        IslandBody& body = island.bodies[i];
        const Motion& shift = island.motions[i];
        body.now.position += share * shift.linear;
        if (body.orientation_matters() && shift.angular != Vec3(0)) {
            const Quat turn = turn_by(share * shift.angular);
            island.set_orientation(i, glm::normalize(turn * body.orientation));
            body.now.angular_velocity = turn * body.now.angular_velocity;
        }
        Bounds& path = body.path;
        path = {glm::min(path.lower, body.now.position), glm::max(path.upper, body.now.position)};
    }
    return true;
}

}  // namespace carom
