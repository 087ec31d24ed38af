#include "solver/exact/collapse.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double spent_rebound = 1e-6;  // share of the chain's first speeds
constexpr int least_spent_strikes = 8;  // even with e = 0, fewer may be all that there are
constexpr int least_rattling_strikes = 3;

// Of the pair's size. Strikes belong to one chain while the flight between them is too short to see.
constexpr double rattle_share = 1e-3;

bool goes_on(const ExactIsland& island, const IslandPair& pair) {
    return pair.rattle.speed * (island.elapsed - pair.rattle.last_time) <= rattle_share * pair.size;
}

// Collapses the pair, and every pair that touches or rattles and is joined to it through moving bodies. What pushes
// them is a stream of tiny blows, from which nothing rebounds.
void collapse_from(ExactIsland& island, IslandPair& spent, double speed) {
    spent.rattle.collapsed = true;
    spent.rattle.speed = speed;
    spent.rattle.last_time = island.elapsed;
    island.result.work += static_cast<std::int64_t>(island.pairs.size() / 32);
    const auto shared = [&](int body) { return island.bodies[body].moves && (body == spent.a || body == spent.b); };
    for (IslandPair& pair : island.pairs) {
        if ((!shared(pair.a) && !shared(pair.b)) || has_collapsed(island, pair)) continue;
        const bool rattles = pair.rattle.strikes >= least_rattling_strikes && goes_on(island, pair);
        if (rattles || std::ranges::any_of(island.points_of(pair), &IslandPoint::touches))
            collapse_from(island, pair, speed);
    }
}

}  // namespace

void note_strike(ExactIsland& island, IslandPair& pair, double closing) {
    Rattle& rattle = pair.rattle;
    rattle.speed = closing;
    if (!goes_on(island, pair)) rattle = {.speed = closing};
    rattle.last_time = island.elapsed;
    rattle.rebound *= pair.law.e;
    ++rattle.strikes;
    if (rattle.strikes >= least_spent_strikes && rattle.rebound < spent_rebound) collapse_from(island, pair, closing);
}

bool has_collapsed(const ExactIsland& island, const IslandPair& pair) {
    return pair.rattle.collapsed && goes_on(island, pair);
}

}  // namespace carom
