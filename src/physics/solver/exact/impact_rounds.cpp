#include "solver/exact/impact_rounds.hpp"

#include "core/assert.hpp"
#include "core/tolerances.hpp"
#include "dynamics/losses.hpp"
#include "solver/exact/collapse.hpp"

#include <algorithm>
#include <numeric>

namespace carom {
namespace {

// Enough for a block to bounce between a wall and one a million times its mass, all within one instant.
constexpr int most_rounds = 4000;

// A blow may need a round for each point that it passes through. This many rounds more than that is a chain.
constexpr int least_chain_rounds = 64;

// Of the impact's speed. A support that it leaves closing more slowly than this was moved only by rounding.
constexpr double undisturbed_share = 1e-10;

// The work of the law at one point, and of the same with the search for a lower e.
constexpr int point_law_work = 4;
constexpr int lowered_e_work = 100;
constexpr int overruled_work = 200;  // asking is slow, and a faulty law may need asking again and again

// Whether the rebound would stay within touching distance, so that the bounces could only repeat without end.
bool rebounds_in_place(const ExactIsland& island, const IslandPoint& point, double closing) {
    const IslandPair& pair = island.pairs[point.pair];
    const double pressing =
        std::max(std::abs(glm::dot(island.bodies[pair.a].outside_acceleration, point.contact.normal)),
                 std::abs(glm::dot(island.bodies[pair.b].outside_acceleration, point.contact.normal)));
    return square(closing) < 2 * pressing * touching_distance;
}

// Lends the island's solver to a law, for the rows that the island now holds.
class IslandRound final : public RoundProblem {
public:
    IslandRound(ExactIsland& island, std::span<RoundPoint> round) : island_(island) {
        points = round;
        rows = island.rows;
    }

    void solve() override {
        island_.read_motions();
        island_.solve_rows();
    }
    Vec3 velocity_after(const ConstraintRow& row) const override { return island_.row_velocity(row); }
    bool jammed() const override { return island_.solver.verdict().jammed; }
    bool out_of_work() const override { return island_.out_of_work(); }

private:
    ExactIsland& island_;
};

}  // namespace

ImpactRounds::Role ImpactRounds::role_of(const ExactIsland& island, const IslandPoint& point) {
    if (!point.touches) return Role::none;
    const IslandPair& pair = island.pairs[point.pair];
    const double closing = island.closing(point);
    const double still = island.still_speed();
    if (closing > still &&
        skimming_time(point.contact, island.bodies[pair.a].now, island.bodies[pair.b].now, closing) > 0) {
        return Role::none;
    }
    const bool bears = pair.bears_weight && std::abs(closing) <= still;
    if (bears) return Role::supports;
    if (closing > std::max(island.settings->rest_speed, least_impact_speed)) return Role::strikes;
    return closing > island.least_arrival_speed() ? Role::arrives : Role::touches;
}

bool ImpactRounds::any_impact(const ExactIsland& island) {
    return std::ranges::any_of(island.points,
                               [&](const IslandPoint& point) { return role_of(island, point) == Role::strikes; });
}

bool ImpactRounds::resolve(ExactIsland& island) {
    island_ = &island;
    // Half of the work that is left may go on rounds. The other half is kept for the rest of the step.
    const std::int64_t work_limit = island.result.work + (island.work_budget - island.result.work) / 2;
    int round = 0;
    for (; gather(Role::strikes, false); ++round) {
        if (is_raised(island.abandon)) return true;
        if (round < most_rounds && island.result.work < work_limit) {
            solve_clusters(false);
            continue;
        }
        // Running short of work within a few rounds means that the island is too large, not that the chain is endless.
        if (round < least_chain_rounds + static_cast<int>(island.points.size())) {
            island.result.work = island.work_budget + 1;
            return true;
        }
        gather(Role::strikes, true);
        solve_clusters(true);
        break;
    }
    if (!gather(Role::arrives, true)) return round > 0;
    settle();
    return true;
}

int ImpactRounds::cluster_of(int body) {
    while (parent_[body] != body) body = parent_[body] = parent_[parent_[body]];
    return body;
}

// Counts this round's strikes, and makes supports of the other points of pairs that have collapsed.
void ImpactRounds::follow_chains() {
    ExactIsland& island = *island_;
    for (std::size_t i = 0; i < roles_.size();) {
        IslandPair& pair = island.pairs[island.points[i].pair];
        double fastest = 0;
        for (const std::size_t end = i + pair.point_count; i < end; ++i) {
            if (roles_[i] == Role::strikes) fastest = std::max(fastest, island.closing(island.points[i]));
        }
        if (fastest > 0) note_strike(island, pair, fastest);
    }
    for (std::size_t i = 0; i < roles_.size(); ++i) {
        if (roles_[i] == Role::touches && has_collapsed(island, island.pairs[island.points[i].pair]))
            roles_[i] = Role::supports;
    }
}

// Lists the points that are joined through moving bodies to one whose role is `cause`, cluster by cluster.
bool ImpactRounds::gather(Role cause, bool take_all) {
    ExactIsland& island = *island_;
    roles_.clear();
    for (const IslandPoint& point : island.points) roles_.push_back(role_of(island, point));
    island.result.work += static_cast<std::int64_t>(island.points.size() / 6);
    if (std::ranges::find(roles_, cause) == roles_.end()) return false;
    if (cause == Role::strikes) follow_chains();

    const auto takes_part = [&](Role role) { return role != Role::none && (take_all || role != Role::touches); };
    parent_.resize(island.member_count);
    std::iota(parent_.begin(), parent_.end(), 0);
    for (std::size_t i = 0; i < roles_.size(); ++i) {
        const IslandPair& pair = island.pairs[island.points[i].pair];
        if (takes_part(roles_[i]) && pair.b < island.member_count) parent_[cluster_of(pair.b)] = cluster_of(pair.a);
    }
    const auto cluster_at = [&](std::size_t i) { return cluster_of(island.pairs[island.points[i].pair].a); };
    caused_.assign(island.member_count, 0);
    for (std::size_t i = 0; i < roles_.size(); ++i) {
        if (roles_[i] == cause) caused_[cluster_at(i)] = 1;
    }
    round_.clear();
    for (std::size_t i = 0; i < roles_.size(); ++i) {
        if (!takes_part(roles_[i]) || caused_[cluster_at(i)] == 0) continue;
        const IslandPoint& point = island.points[i];
        const IslandPair& pair = island.pairs[point.pair];
        const Vec3& where = point.contact.point;
        round_.push_back(
            {.pair = &pair.law,
             .strikes = roles_[i] == Role::strikes,
             .e = roles_[i] == Role::strikes && !pair.rattle.collapsed ? pair.law.e : 0,
             .before = island.bodies[pair.a].now.velocity_at(where) - island.bodies[pair.b].now.velocity_at(where),
             .point = static_cast<int>(i),
             .cluster = cluster_at(i)});
    }
    std::ranges::sort(round_, {}, [](const RoundPoint& entry) { return std::pair(entry.cluster, entry.point); });
    return true;
}

void ImpactRounds::solve_clusters(bool end_chain) {
    const ExactIsland& island = *island_;
    for (auto first = round_.begin(); first != round_.end();) {
        const auto last =
            std::find_if(first, round_.end(), [&](const RoundPoint& entry) { return entry.cluster != first->cluster; });
        const std::span<RoundPoint> cluster(first, last);
        const bool ends = end_chain || std::ranges::all_of(cluster, [&](const RoundPoint& entry) {
                              const IslandPoint& point = island.points[entry.point];
                              return !entry.strikes || island.pairs[point.pair].rattle.collapsed ||
                                     rebounds_in_place(island, point, glm::dot(entry.before, point.contact.normal));
                          });
        for (RoundPoint& entry : cluster) entry.e = ends ? 0 : entry.e;
        if (!solve_alone(cluster, ends)) solve_together(cluster, ends);
        first = last;
    }
}

// Tries the law for one point. That is the answer if only one point strikes, and its impulse leaves no support closing.
// Otherwise it changes nothing, and returns false.
bool ImpactRounds::solve_alone(std::span<const RoundPoint> cluster, bool end_chain) {
    ExactIsland& island = *island_;
    if (std::ranges::count_if(cluster, &RoundPoint::strikes) != 1) return false;
    const RoundPoint& struck = *std::ranges::find_if(cluster, &RoundPoint::strikes);
    const IslandPair& pair = island.pairs[island.points[struck.point].pair];
    const ContactPoint& contact = island.points[struck.point].contact;
    const ImpactSide a = island.side_of(pair.a, contact.point);
    const ImpactSide b = island.side_of(pair.b, contact.point);
    Coefficients law = pair.law;
    law.e = struck.e;
    ImpactSolution solution = solve_impact(a, b, contact.normal, law, island.settings->law);
    island.result.work += solution.e_used < law.e ? lowered_e_work : point_law_work;

    const auto set_motion = [&](int index, const ImpactSide& side) {
        island.bodies[index].now.velocity = side.velocity;
        island.bodies[index].now.angular_velocity = side.angular_velocity;
    };
    const ImpactSide a_after = after_impulse(a, -solution.impulse);
    const ImpactSide b_after = after_impulse(b, solution.impulse);
    ImpactRecord record;
    if (island.record_impacts || island.outside_law != nullptr) {
        record = start_record(island, pair, {a_after.velocity, a_after.angular_velocity},
                              {b_after.velocity, b_after.angular_velocity});
    }
    set_motion(pair.a, a_after);
    set_motion(pair.b, b_after);
    const double negligible = undisturbed_share * glm::length(struck.before);
    if (std::ranges::any_of(cluster, [&](const RoundPoint& entry) {
            return !entry.strikes && island.closing(island.points[entry.point]) > negligible;
        })) {
        set_motion(pair.a, a);
        set_motion(pair.b, b);
        return false;
    }

    record.point = contact.point;
    record.normal = contact.normal;
    record.solution = solution;
    record.law_used = island.settings->law;
    record.ended_chain = end_chain && pair.law.e > 0;
    const bool swapped = order_by_id(record);
    if (island.outside_law != nullptr) island.outside_law->decide(record, island.abandon);
    if (record.overruled) {
        set_motion(swapped ? pair.b : pair.a,
                   {.velocity = record.a.velocity_after, .angular_velocity = record.a.angular_velocity_after});
        set_motion(swapped ? pair.a : pair.b,
                   {.velocity = record.b.velocity_after, .angular_velocity = record.b.angular_velocity_after});
        solution = record.solution;
        island.result.work += overruled_work;
    }

    island.bodies[pair.a].disturbed = true;
    island.bodies[pair.b].disturbed = island.bodies[pair.b].moves;
    Losses losses;
    losses.add(solution.impulse, record.normal, solution.relative_velocity,
               solution.relative_velocity - solution.response * solution.impulse);
    losses.book(island.result.energy);
    ++island.result.impact_count;
    if (!island.record_impacts) return true;
    island.result.impacts.push_back(std::move(record));
    return true;
}

void ImpactRounds::solve_together(std::span<RoundPoint> cluster, bool end_chain) {
    ExactIsland& island = *island_;
    island.rows.clear();
    for (const RoundPoint& entry : cluster) {
        const IslandPoint& point = island.points[entry.point];
        island.rows.push_back(island.row_at(island.pairs[point.pair], point.contact));
    }

    const ImpactLaw& law = impact_law(island.settings->law, LawForm::many_points);
    IslandRound problem(island, cluster);
    law.solve_round(problem);
    record_round(island, cluster, law.kind, end_chain);
    apply(cluster);
}

// Points that close more slowly than the rest speed stop, together with all that they touch, and make no impact.
void ImpactRounds::settle() {
    ExactIsland& island = *island_;
    ++island.settlings;
    island.rows.clear();
    for (const RoundPoint& entry : round_) {
        const IslandPoint& point = island.points[entry.point];
        const IslandPair& pair = island.pairs[point.pair];
        ConstraintRow& row = island.rows.emplace_back(island.row_at(pair, point.contact));
        const bool holds = length_squared(across(entry.before, row.normal)) < square(holding_speed);
        if (pair.law.f <= 0 && pair.law.mu > 0) row.mu = holds ? pair.law.mu_static : pair.law.mu;
    }
    island.read_motions();
    island.solve_rows(Unknowns::impulses, island.allowed_error);
    apply(round_);
}

void ImpactRounds::apply(std::span<const RoundPoint> cluster) {
    ExactIsland& island = *island_;
    CAROM_ASSERT(cluster.size() == island.rows.size());
    Losses losses;
    for (std::size_t i = 0; i < cluster.size(); ++i) {
        const ConstraintRow& row = island.rows[i];
        losses.add(row.impulse, row.normal, cluster[i].before, island.row_velocity(row));
    }
    losses.book(island.result.energy);
    island.write_motions();
}

}  // namespace carom
