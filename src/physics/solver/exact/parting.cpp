#include "solver/exact/parting.hpp"

#include "core/tolerances.hpp"

#include <algorithm>

namespace carom {

// The same problem as a frictionless impact, with displacements in place of velocities.
bool part_overlaps(Group& group) {
    double deepest = 0;
    for (const GroupPoint& point : group.points) deepest = std::max(deepest, -point.contact.gap);
    if (deepest <= touching_distance / 2) return false;

    // Every overlap shrinks by the same share, so that a face comes out level.
    const double farthest = std::min(deepest, parting_speed * group.settings->time_step);
    group.rows.clear();
    for (const GroupPair& pair : group.pairs) {
        const double reach = 4 * farthest + pair.reach();
        group.result.work += 2;
        if (find_contact_points(group.bodies[pair.a].now, group.bodies[pair.b].now, reach, group.found) > reach)
            continue;
        for (const ContactPoint& contact : group.found) {
            if (contact.gap > reach) continue;
            ConstraintRow& row = group.rows.emplace_back(group.row_at(pair, contact));
            row.target = (contact.gap < 0 ? contact.gap * farthest / deepest : contact.gap) * contact.normal;
        }
    }
    group.motions.assign(group.bodies.size(), {});
    group.solve_rows(Unknowns::displacements);

    // A wedge can turn a small overlap into a long way to go, which is then spread over more steps.
    double share = 1;
    for (int i = 0; i < group.member_count; ++i) {
        const Motion& shift = group.motions[i];
        share = std::min({share, 2 * parting_speed * group.settings->time_step / glm::length(shift.linear),
                          0.05 / glm::length(shift.angular)});
    }
    for (int i = 0; i < group.member_count; ++i) {
        GroupBody& body = group.bodies[i];
        const Motion& shift = group.motions[i];
        body.now.position += share * shift.linear;
        if (body.is_box() && shift.angular != Vec3(0)) {
            const Quat turn = turn_by(share * shift.angular);
            group.set_orientation(i, glm::normalize(turn * body.orientation));
            body.now.angular_velocity = turn * body.now.angular_velocity;
        }
        Bounds& path = group.result.paths[i];
        path = {glm::min(path.lower, body.now.position), glm::max(path.upper, body.now.position)};
    }
    return true;
}

}  // namespace carom
