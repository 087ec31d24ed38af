#include "solver/exact/parting.hpp"

#include "core/tolerances.hpp"

#include <algorithm>

namespace carom {
namespace {

// In one step a body is moved by at most twice the overlap that is removed, and turned by at most this. The rows take
// the movement for a straight line, which holds only for a small turn.
constexpr double longest_parting_turn = 0.05;  // rad

constexpr double parting_error = touching_distance / 100;  // m

// Two bodies that each move that far towards the other can close a gap of four times the overlap.
constexpr double parting_reach = 4;

// Of the overlap that is removed: how far their weight would take the bodies if the contacts that bear it gave way.
constexpr double pressing_share = 10;

// Shares of a joint's size. A narrower gap is closed by its forces, and a wider one that will not close is a strain.
constexpr double parted_share = 1e-6;
constexpr double strained_gap_share = 1e-4;
constexpr double least_haul = 1e-5;      // m; a shorter one only mends the solver's error
constexpr double least_progress = 0.05;  // of the way that was wanted
constexpr int most_shift_halvings = 8;

// Parting one contact could lift a body off another, and it would then drop back with a jolt. So the pair's rows, from
// `first` on, start with `scale` times the loads that they bore, and must lose all of that before they open.
void press_together(ExactIsland& island, int pair, std::size_t first, double scale) {
    const std::span<ConstraintRow> rows = std::span(island.rows).subspan(first);
    if (rows.empty()) return;
    for (const Load& load : island.loads_of(pair)) {
        const Vec3 arm = load.point - island.bodies[rows.front().a].now.position;
        ConstraintRow& row = *std::ranges::min_element(
            rows, {}, [&](const ConstraintRow& other) { return length_squared(other.jacobian.arm_a - arm); });
        const Vec3 press = scale * std::max(0.0, glm::dot(load.force, row.normal)) * row.normal;
        row.impulse += press;
        add_to(island.motions[row.a], velocity_change(island.mobility[row.a], row.momentum_of_a(-press)));
        add_to(island.motions[row.b], velocity_change(island.mobility[row.b], row.momentum_of_b(-press)));
    }
}

// Moves the members by this share of the displacements in island.motions.
void shift_bodies(ExactIsland& island, double share) {
    for (int i = 0; i < island.member_count; ++i) {
        IslandBody& body = island.bodies[i];
        const Motion& shift = island.motions[i];
        body.now.position += share * shift.linear;
        if ((body.orientation_matters() || body.rigged) && shift.angular != Vec3(0)) {
            const Quat turn = turn_by(share * shift.angular);
            island.set_orientation(i, glm::normalize(turn * body.orientation));
            body.now.angular_velocity = turn * body.now.angular_velocity;
        }
        Bounds& path = body.path.centre;
        path = {glm::min(path.lower, body.now.position), glm::max(path.upper, body.now.position)};
        body.off_course += share * shift.linear;
        body.path.detour = std::max(body.path.detour, glm::length(body.off_course));
    }
    if (island.rigging.any) island.rigging.follow_bodies(island);
}

// By how many metres the link fails to hold.
double breach_of(const Rigging& rigging, const Link& link) {
    if (!rigging.is_rigid(link)) return 0;
    return rigging.length_of(link, link.row.kind == RowKind::limit ? std::max(-link.gap, 0.0) : std::abs(link.gap));
}

double widest_joint_gap(const ExactIsland& island) {
    double widest = 0;
    for (const Link& link : island.rigging.links) {
        const double breach = breach_of(island.rigging, link);
        if (breach > touching_distance + parted_share * island.rigging.joint_of(link).size)
            widest = std::max(widest, breach);
    }
    return widest;
}

double all_breaches(const Rigging& rigging) {
    double sum = 0;
    for (const Link& link : rigging.links) sum += square(breach_of(rigging, link));
    return std::sqrt(sum);
}

// Joints that contradict one another would send the bodies to and fro, so a shift that helps none is halved. If little
// comes of it, or it sinks one body into another, the joints that still gape are marked as strained, and stay so until
// they close.
void close_joints(ExactIsland& island, double share, double wanted) {
    Rigging& rigging = island.rigging;
    const double before = all_breaches(rigging);
    const double energy = stored_energy(island);
    const bool sinks = std::ranges::any_of(island.rows, [&](const ConstraintRow& row) {
        return row.kind == RowKind::cone &&
               glm::dot(island.row_velocity(row) - row.target, row.normal) > least_progress * wanted;
    });
    shift_bodies(island, share);
    for (int halving = 0; halving <= most_shift_halvings && all_breaches(rigging) >= before; ++halving) {
        if (halving < most_shift_halvings) share /= 2;
        shift_bodies(island, -share);
    }
    // A joint that is far from its length hauls its bodies in, as a winch would.
    if (wanted > least_haul) island.result.energy.added_by_forces += stored_energy(island) - energy;
    const bool is_stuck = sinks || before - all_breaches(rigging) <= least_progress * wanted;
    for (const Link& link : rigging.links) {
        IslandJoint& joint = rigging.joints[link.joint];
        if ((is_stuck || joint.was_strained) && breach_of(rigging, link) > strained_gap_share * joint.size)
            joint.state.strained = true;
    }
}

}  // namespace

bool part_overlaps(ExactIsland& island) {
    double deepest = 0;
    for (const IslandPoint& point : island.points) deepest = std::max(deepest, -point.contact.gap);
    const double widest = widest_joint_gap(island);
    deepest = std::max(deepest, widest);
    if (deepest <= touching_distance / 2) return false;

    // Every overlap shrinks by the same share, so that a face comes out level.
    const double farthest = std::min(deepest, parting_speed * island.settings->time_step);
    const double gravity = glm::length(island.settings->gravity);
    island.rows.clear();
    island.motions.assign(island.bodies.size(), {});
    for (int index = 0; index < std::ssize(island.pairs); ++index) {
        const IslandPair& pair = island.pairs[index];
        const double reach = parting_reach * farthest + pair.reach();
        if (!pair.collides()) continue;
        island.result.work += 3 + pair.shape_work;
        if (find_contact_points(island.bodies[pair.a].now, island.bodies[pair.b].now, reach, island.found,
                                pair.bearing_normal) > reach)
            continue;
        const std::size_t first = island.rows.size();
        for (const ContactPoint& contact : island.found) {
            if (contact.gap > reach) continue;
            ConstraintRow& row = island.rows.emplace_back(island.row_at(pair, contact));
            row.target = (contact.gap < 0 ? contact.gap * farthest / deepest : contact.gap) * contact.normal;
        }
        if (gravity > 0) press_together(island, index, first, pressing_share * farthest / gravity);
    }
    for (const Link& link : island.rigging.links) {
        if (!island.rigging.is_rigid(link)) continue;
        const bool has_room = link.row.kind == RowKind::limit && link.gap > 0;
        island.rows.emplace_back(link.row).target =
            (has_room ? link.gap : link.gap * farthest / deepest) * link.row.normal;
    }
    island.solve_rows(Unknowns::displacements, parting_error);

    // A wedge can turn a small overlap into a long way to go, which is then spread over more steps.
    double share = 1;
    for (int i = 0; i < island.member_count; ++i) {
        const Motion& shift = island.motions[i];
        share = std::min({share, 2 * parting_speed * island.settings->time_step / glm::length(shift.linear),
                          longest_parting_turn / glm::length(shift.angular)});
    }
    if (widest == deepest) {
        close_joints(island, share, farthest);
    } else {
        shift_bodies(island, share);
    }
    return true;
}

}  // namespace carom
