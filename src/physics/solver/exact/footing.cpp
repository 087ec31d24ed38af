#include "solver/exact/footing.hpp"

#include "collision/parts.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double least_dip_speed = 1e-8;  // m/s; a rim that closes more slowly than this is held, but for rounding

bool is_of_ring(const ContactPoint& contact, bool of_b) {
    return of_b ? contact.feature == ContactFeature::corner_of_b && contact.part_b == ShapePart::rim
                : contact.feature == ContactFeature::corner_of_a && contact.part_a == ShapePart::rim;
}

// The rows from `first` up to `last` are those of one pair.
bool shift_footing(ExactIsland& island, const std::function<int(std::size_t)>& point_of, std::size_t first,
                   std::size_t last, bool of_b) {
    const IslandPair& pair = island.pairs[island.points[point_of(first)].pair];
    const IslandBody& can = island.bodies[of_b ? pair.b : pair.a];
    if (can.now.shape.kind != ShapeKind::cylinder) return false;
    double load = 0;
    double fastest = 0;
    Vec3 moment(0);
    for (std::size_t i = first; i < last; ++i) {
        if (point_of(i) < 0) continue;
        const ConstraintRow& row = island.rows[i];
        load += glm::dot(row.impulse, row.normal);
        moment += glm::dot(row.impulse, row.normal) * (island.points[point_of(i)].contact.point - can.now.centre());
        fastest = std::max(fastest, glm::dot(island.row_velocity(row), row.normal));
    }
    if (!(load > 0)) return false;

    // The centre of pressure, moved on by about as much as would have stopped the tipping.
    const Vec3& normal = island.rows[first].normal;
    const Vec3 dipping = glm::cross(normal, island.motions[pair.a].angular - island.motions[pair.b].angular);
    const double lightest = std::max(island.mobility[pair.a].inverse_mass, island.mobility[pair.b].inverse_mass);
    const Vec3 wanted = moment + dipping * (square(pair.size) / lightest);
    const Vec3 spot = rim_part(can.now, glm::dot(moment, can.now.axes[1]) < 0 ? -1 : 1, wanted).at;
    const ConstraintRow there = island.row_at(pair, {.point = spot, .normal = normal});
    if (glm::dot(island.row_velocity(there), normal) <= fastest + least_dip_speed) return false;
    if (distance_from(island.bodies[of_b ? pair.a : pair.b].now, spot).distance > pair.reach()) return false;

    ContactPoint* nearest = nullptr;
    for (std::size_t i = first; i < last; ++i) {
        if (point_of(i) < 0) continue;
        ContactPoint& contact = island.points[point_of(i)].contact;
        if (is_of_ring(contact, of_b) &&
            (nearest == nullptr || glm::distance(contact.point, spot) < glm::distance(nearest->point, spot)))
            nearest = &contact;
    }
    if (nearest == nullptr) return false;
    nearest->gap += glm::dot(spot - nearest->point, of_b ? nearest->normal : -nearest->normal);
    nearest->point = spot;
    return true;
}

}  // namespace

bool shift_footings(ExactIsland& island, const std::function<int(std::size_t)>& point_of) {
    if (!island.has_cylinder) return false;
    bool has_shifted = false;
    for (std::size_t first = 0, last = 1; first < island.rows.size(); first = last++) {
        if (point_of(first) < 0) continue;
        const int pair = island.points[point_of(first)].pair;
        while (last < island.rows.size() && (point_of(last) < 0 || island.points[point_of(last)].pair == pair)) ++last;
        if (shift_footing(island, point_of, first, last, false) || shift_footing(island, point_of, first, last, true))
            has_shifted = true;
    }
    return has_shifted;
}

}  // namespace carom
