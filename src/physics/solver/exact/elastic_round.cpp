#include "solver/exact/elastic_round.hpp"

#include "dynamics/laws/elastic.hpp"
#include "solver/exact/impact_records.hpp"

#include <algorithm>

namespace carom {
namespace {

// The law has an account of its own in each step, so that it never sends an island to bulk. That holds this many
// times the island's budget, up to what one impact may cost, since a lone ball's budget is sized for a rigid law.
constexpr std::int64_t squeeze_budgets = 16;

// Of the fastest closing speed. A blow that tugs a joint by less, as in a hanging cradle, is followed without the
// joint, and the next round takes up the rest.
constexpr double slight_tug_share = 0.01;

// Also makes the island's rows. `places` gets each body's index in the island.
Squeeze squeeze_of(ExactIsland& island, std::span<const RoundPoint> cluster, std::vector<int>& places) {
    Squeeze squeeze{.rest_speed = std::max(island.settings->rest_speed, least_impact_speed)};
    const auto enter = [&](int index) {
        const auto place = std::ranges::find(places, index) - places.begin();
        if (place == std::ssize(places)) {
            places.push_back(index);
            const IslandBody& body = island.bodies[index];
            squeeze.bodies.push_back({body.id, island.mobility[index], island.motions[index], body.now.position,
                                      island.models[body.id].elasticity});
        }
        return static_cast<int>(place);
    };
    island.read_motions();
    island.rows.clear();
    squeeze.points.reserve(cluster.size());
    for (const RoundPoint& entry : cluster) {
        const ContactPoint& contact = island.points[entry.point].contact;
        const IslandPair& pair = island.pairs[island.points[entry.point].pair];
        const IslandBody& a = island.bodies[pair.a];
        const IslandBody& b = island.bodies[pair.b];
        ConstraintRow& row = island.rows.emplace_back(island.row_at(pair, contact));
        row.mu = pair.law.frictionless() ? 0 : pair.law.mu;
        squeeze.points.push_back({enter(pair.a), enter(pair.b), row.jacobian.arm_a, row.jacobian.arm_b, row.normal,
                                  pair.law.e, row.mu,
                                  contact_spring(a.now, island.models[a.id].elasticity, b.now,
                                                 island.models[b.id].elasticity, contact.point, contact.normal)});
    }
    return squeeze;
}

bool tugs_a_joint(const ExactIsland& island, const Squeeze& squeeze, std::span<const RoundPoint> links) {
    const double slight = slight_tug_share * std::ranges::max(squeeze.points, {}, &SqueezePoint::fastest).fastest;
    return std::ranges::any_of(links, [&](const RoundPoint& entry) {
        const ConstraintRow& row = island.link_at(entry.point)->row;
        const double closing = glm::dot(island.row_velocity(row), row.normal);
        return (row.kind == RowKind::equality ? std::abs(closing) : closing) > slight;
    });
}

// The rounds would take such a point for one that the driven body has crushed.
bool is_still_driven_in(const ExactIsland& island) {
    return std::ranges::any_of(island.rows, [&](const ConstraintRow& row) {
        return island.bodies[row.b].driven && glm::dot(island.row_velocity(row), row.normal) > island.still_speed();
    });
}

}  // namespace

bool solve_elastic_round(ExactIsland& island, std::span<RoundPoint> cluster) {
    const std::int64_t work_left =
        std::min(most_squeeze_work, squeeze_budgets * island.work_budget) - island.squeeze_work;
    if (work_left <= 0) return false;
    const auto is_point = [&](const RoundPoint& entry) { return island.link_at(entry.point) == nullptr; };
    const std::span<const RoundPoint> links(std::ranges::partition_point(cluster, is_point), cluster.end());
    cluster = cluster.first(cluster.size() - links.size());
    const auto sticks = [&](const RoundPoint& entry) {
        return island.pairs[island.points[entry.point].pair].dead_at == island.elapsed;
    };
    if (std::ranges::any_of(links, &RoundPoint::strikes) || std::ranges::any_of(cluster, sticks)) return false;

    std::vector<int> places;
    Squeeze squeeze = squeeze_of(island, cluster, places);
    if (!follow_squeeze(squeeze, work_left, island.squeeze_work)) return false;

    const std::vector<Motion> after = squeeze.motions_after();
    for (std::size_t i = 0; i < places.size(); ++i) island.motions[places[i]] = after[i];
    if (tugs_a_joint(island, squeeze, links) || is_still_driven_in(island)) return false;
    for (std::size_t i = 0; i < cluster.size(); ++i) {
        const SqueezePoint& point = squeeze.points[i];
        ConstraintRow& row = island.rows[i];
        row.impulse = point.impulse;
        // The records say that a row grips if it met its target.
        if (point.grips) row.target = island.row_velocity(row);
        // A blow that is passed on makes an impact of its own, unless it goes into a support.
        const bool bears_weight = island.pairs[island.points[cluster[i].point].pair].bears_weight;
        cluster[i].strikes = cluster[i].strikes || (!bears_weight && point.fastest > squeeze.rest_speed);
        cluster[i].e = point.e;
        cluster[i].f = cluster[i].pair->f;
    }

    std::vector<ImpactRecord>& records = island.result.impacts;
    const std::ptrdiff_t first = std::ssize(records);
    record_round(island, cluster, LawKind::elastic, false);
    if (first == std::ssize(records)) return true;
    const auto kept = std::make_shared<const Squeeze>(std::move(squeeze));
    for (ImpactRecord& record : std::span(records).subspan(first)) {
        record.squeeze = kept;
        record.solution.slip_aimed_at = Vec3(0);
        if (record.round->points.size() == 1) record.round.reset();
    }
    // In the order in which the blow reached them.
    std::stable_sort(records.begin() + first, records.end(), [&](const ImpactRecord& one, const ImpactRecord& other) {
        return kept->pair_of(one.a.id, one.b.id).start < kept->pair_of(other.a.id, other.b.id).start;
    });
    return true;
}

}  // namespace carom
