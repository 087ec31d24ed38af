#include "solver/exact/impact_rounds.hpp"

#include "core/assert.hpp"
#include "core/tolerances.hpp"
#include "dynamics/losses.hpp"
#include "solver/exact/collapse.hpp"
#include "solver/exact/elastic_round.hpp"
#include "solver/exact/footing.hpp"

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

constexpr Coefficients frictionless_link{.e = 0, .f = 1, .mu = 0, .mu_static = 0};

// A driven body has overpowered what holds it back if this share of its closing speed is left after a round.
constexpr double overpowering_share = 0.01;

// Whether the rebound would stay within touching distance, so that the bounces could only repeat without end.
bool rebounds_in_place(const ExactIsland& island, int a, int b, const Vec3& normal, const Vec3& velocity) {
    const double pressing = std::max(std::abs(glm::dot(island.bodies[a].outside_acceleration, normal)),
                                     std::abs(glm::dot(island.bodies[b].outside_acceleration, normal)));
    return square(glm::dot(velocity, normal)) < 2 * pressing * touching_distance;
}

// Splits the first cluster off a round's points.
std::span<RoundPoint> take_cluster(std::span<RoundPoint>& points) {
    const auto last = std::ranges::upper_bound(points, points.front().cluster, {}, &RoundPoint::cluster);
    const std::span<RoundPoint> cluster(points.begin(), last);
    points = points.subspan(cluster.size());
    return cluster;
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

// A taut rope with no e of its own has no rebound to wait for, so it is a support whether or not it bears a load.
ImpactRounds::Role ImpactRounds::role_of(const ExactIsland& island, const Link& link) {
    const Rigging& rigging = island.rigging;
    if (!rigging.is_rigid(link) || !rigging.is_tight(link)) return Role::none;
    const IslandJoint& joint = rigging.joint_of(link);
    const double closing = rigging.length_of(link, closing_of(island, link));
    if (link.row.kind == RowKind::equality) {
        if (joint.sticks && std::abs(closing) > island.settings->rest_speed) return Role::strikes;
        return std::abs(closing) > island.least_arrival_speed() ? Role::arrives : Role::supports;
    }
    if (closing > std::max(island.settings->rest_speed, least_impact_speed)) return Role::strikes;
    if (closing > island.least_arrival_speed()) return Role::arrives;
    return (link.force > 0 || joint.model().e == 0) && closing >= -island.still_speed() ? Role::supports
                                                                                        : Role::touches;
}

bool ImpactRounds::any_impact(const ExactIsland& island) {
    const auto strikes = [&](const auto& one) { return role_of(island, one) == Role::strikes; };
    return std::ranges::any_of(island.points, strikes) || std::ranges::any_of(island.rigging.links, strikes);
}

std::pair<int, int> ImpactRounds::bodies_at(std::size_t place) const {
    if (const Link* link = island_->link_at(place)) return {link->row.a, link->row.b};
    const IslandPair& pair = island_->pairs[island_->points[place].pair];
    return {pair.a, pair.b};
}

RoundPoint ImpactRounds::round_point(std::size_t place) {
    const ExactIsland& island = *island_;
    const auto [a, b] = bodies_at(place);
    RoundPoint entry{
        .strikes = roles_[place] == Role::strikes, .point = static_cast<int>(place), .cluster = cluster_of(a)};
    if (const Link* link = island.link_at(place)) {
        entry.pair = &frictionless_link;
        entry.f = frictionless_link.f;
        entry.e = entry.strikes ? island.rigging.joint_of(*link).model().e : 0;
        entry.before = closing_of(island, *link) * link->row.normal;
        return entry;
    }
    const IslandPair& pair = island.pairs[island.points[place].pair];
    const Vec3& where = island.points[place].contact.point;
    entry.pair = &pair.law;
    entry.f = impact_f(island.settings->law, pair.law.f);
    entry.e = entry.strikes && !pair.rattle.collapsed && pair.dead_at != island.elapsed ? pair.law.e : 0;
    entry.before = island.bodies[a].now.velocity_at(where) - island.bodies[b].now.velocity_at(where);
    return entry;
}

void ImpactRounds::make_rows(std::span<const RoundPoint> cluster) {
    ExactIsland& island = *island_;
    island.rows.clear();
    for (const RoundPoint& entry : cluster) {
        if (const Link* link = island.link_at(entry.point)) {
            island.rows.push_back(link->row);
        } else {
            const IslandPoint& point = island.points[entry.point];
            island.rows.push_back(island.row_at(island.pairs[point.pair], point.contact));
        }
    }
}

bool ImpactRounds::resolve(ExactIsland& island) {
    island_ = &island;
    // Half of the work that is left may go on rounds. The other half is kept for the rest of the step.
    const std::int64_t work_limit = island.result.work + (island.work_budget - island.result.work) / 2;
    bool squeezes = island.settings->law == LawKind::elastic && island.outside_law == nullptr;
    int round = 0;
    for (; gather(Role::strikes, false); ++round) {
        if (is_raised(island.abandon)) return true;
        if (round < most_rounds && island.result.work < work_limit) {
            squeezes = squeezes && squeeze_clusters();
            if (!squeezes) solve_clusters(false);
            continue;
        }
        // Running short of work within a few rounds means that the island is too large, not that the chain is endless.
        if (round < least_chain_rounds + static_cast<int>(roles_.size())) {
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
    for (std::size_t i = 0; i < island.points.size();) {
        IslandPair& pair = island.pairs[island.points[i].pair];
        double fastest = 0;
        for (const std::size_t end = i + pair.point_count; i < end; ++i) {
            if (roles_[i] == Role::strikes) fastest = std::max(fastest, island.closing(island.points[i]));
        }
        if (fastest > 0) note_strike(island, pair, fastest);
    }
    for (std::size_t i = 0; i < island.points.size(); ++i) {
        if (roles_[i] == Role::touches && has_collapsed(island, island.pairs[island.points[i].pair]))
            roles_[i] = Role::supports;
    }
}

// Gives each point its role. If any has the role `cause`, lists the points of a round.
bool ImpactRounds::gather(Role cause, bool take_all) {
    ExactIsland& island = *island_;
    roles_.clear();
    for (const IslandPoint& point : island.points) roles_.push_back(role_of(island, point));
    for (const Link& link : island.rigging.links) roles_.push_back(role_of(island, link));
    island.result.work += static_cast<std::int64_t>(roles_.size() / 6);
    if (std::ranges::find(roles_, cause) == roles_.end()) return false;
    if (cause == Role::strikes) follow_chains();
    list_points(cause, take_all);
    return true;
}

// Lists the points that are joined through moving bodies to one whose role is `cause`, cluster by cluster.
void ImpactRounds::list_points(Role cause, bool take_all) {
    const ExactIsland& island = *island_;
    const auto takes_part = [&](Role role) { return role != Role::none && (take_all || role != Role::touches); };
    parent_.resize(island.member_count);
    std::iota(parent_.begin(), parent_.end(), 0);
    for (std::size_t i = 0; i < roles_.size(); ++i) {
        const auto [a, b] = bodies_at(i);
        if (takes_part(roles_[i]) && b < island.member_count) parent_[cluster_of(b)] = cluster_of(a);
    }
    const auto cluster_at = [&](std::size_t i) { return cluster_of(bodies_at(i).first); };
    caused_.assign(island.member_count, 0);
    for (std::size_t i = 0; i < roles_.size(); ++i) {
        if (roles_[i] == cause) caused_[cluster_at(i)] = 1;
    }
    round_.clear();
    for (std::size_t i = 0; i < roles_.size(); ++i) {
        if (!takes_part(roles_[i]) || caused_[cluster_at(i)] == 0) continue;
        round_.push_back(round_point(i));
    }
    std::ranges::sort(round_, {}, [](const RoundPoint& entry) { return std::pair(entry.cluster, entry.point); });
}

bool ImpactRounds::ends_chain(std::span<const RoundPoint> cluster) const {
    const ExactIsland& island = *island_;
    return std::ranges::all_of(cluster, [&](const RoundPoint& entry) {
        if (!entry.strikes) return true;
        const auto [a, b] = bodies_at(entry.point);
        if (const Link* link = island.link_at(entry.point))
            return rebounds_in_place(island, a, b, link->row.normal, entry.before);
        const IslandPoint& point = island.points[entry.point];
        return island.pairs[point.pair].rattle.collapsed ||
               rebounds_in_place(island, a, b, point.contact.normal, entry.before);
    });
}

// Under the elastic law, bodies that merely touch take part at once. If it can follow no cluster, the round is listed
// again for its fallback.
bool ImpactRounds::squeeze_clusters() {
    ExactIsland& island = *island_;
    list_points(Role::strikes, true);
    bool followed = false;
    for (std::span<RoundPoint> rest(round_); !rest.empty();) {
        const std::span<RoundPoint> cluster = take_cluster(rest);
        if (ends_chain(cluster) || !solve_elastic_round(island, cluster)) continue;
        apply(cluster.first(island.rows.size()));
        followed = true;
    }
    if (!followed) list_points(Role::strikes, false);
    return followed;
}

void ImpactRounds::solve_clusters(bool end_chain) {
    for (std::span<RoundPoint> rest(round_); !rest.empty();) {
        const std::span<RoundPoint> cluster = take_cluster(rest);
        const bool ends = end_chain || ends_chain(cluster);
        for (RoundPoint& entry : cluster) entry.e = ends ? 0 : entry.e;
        if (!solve_alone(cluster, ends)) solve_together(cluster, ends);
    }
}

// Tries the law for one point. That is the answer if only one point strikes, and its impulse leaves no support closing.
// Otherwise it changes nothing, and returns false.
bool ImpactRounds::solve_alone(std::span<const RoundPoint> cluster, bool end_chain) {
    ExactIsland& island = *island_;
    if (std::ranges::count_if(cluster, &RoundPoint::strikes) != 1) return false;
    const RoundPoint& struck = *std::ranges::find_if(cluster, &RoundPoint::strikes);
    if (island.link_at(struck.point) != nullptr) return false;
    const IslandPair& pair = island.pairs[island.points[struck.point].pair];
    const ContactPoint& contact = island.points[struck.point].contact;
    const ImpactSide a = island.side_of(pair.a, contact.point);
    const ImpactSide b = island.side_of(pair.b, contact.point);
    Coefficients law = pair.law;
    law.e = struck.e;
    law.f = struck.f;
    ImpactSolution solution = solve_impact(a, b, contact.normal, law, island.settings->law);
    island.result.work += solution.work + (solution.e_used < law.e ? lowered_e_work : point_law_work);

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
            const Link* link = island.link_at(entry.point);
            if (link == nullptr) return !entry.strikes && island.closing(island.points[entry.point]) > negligible;
            const double change = closing_of(island, *link) - glm::dot(entry.before, link->row.normal);
            return (link->row.kind == RowKind::equality ? std::abs(change) : change) > negligible;
        })) {
        set_motion(pair.a, a);
        set_motion(pair.b, b);
        return false;
    }

    island.book_drive(island.row_at(pair, contact), solution.impulse);
    record.point = contact.point;
    record.normal = contact.normal;
    record.solution = solution;
    record.law_used = impact_law(island.settings->law).kind;
    if (record.law_used != record.law_chosen) record.law.f = law.f;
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
    make_rows(cluster);
    const ImpactLaw& law = impact_law(island.settings->law, LawForm::many_points);
    IslandRound problem(island, cluster);
    const std::vector<RoundPoint> given(cluster.begin(), island.has_cylinder ? cluster.end() : cluster.begin());
    law.solve_round(problem);
    const auto support_of = [&](std::size_t i) {
        return cluster[i].strikes || island.link_at(cluster[i].point) != nullptr ? -1 : cluster[i].point;
    };
    for (int shifts = 0; shifts < most_footing_shifts && shift_footings(island, support_of); ++shifts) {
        make_rows(cluster);
        island.read_motions();
        for (std::size_t i = 0; i < cluster.size(); ++i) {
            cluster[i] = given[i];
            if (support_of(i) >= 0) cluster[i].before = island.row_velocity(island.rows[i]);
        }
        problem.rows = island.rows;
        law.solve_round(problem);
    }
    record_round(island, cluster, law.kind, end_chain);
    apply(cluster);
}

// Points that close more slowly than the rest speed stop, together with all that they touch, and make no impact.
void ImpactRounds::settle() {
    ExactIsland& island = *island_;
    ++island.settlings;
    make_rows(round_);
    for (std::size_t i = 0; i < round_.size(); ++i) {
        const Coefficients& law = *round_[i].pair;
        ConstraintRow& row = island.rows[i];
        const bool holds = length_squared(across(round_[i].before, row.normal)) < square(holding_speed);
        if (law.f <= 0 && law.mu > 0) row.mu = holds ? law.mu_static : law.mu;
    }
    island.read_motions();
    island.solve_rows(Unknowns::impulses, island.allowed_error);
    apply(round_);
}

// Nothing can stop a driven body. If it has crushed something against a wall, or pulled a joint to its end, that point
// or link gives way.
void ImpactRounds::give_way(const RoundPoint& entry, const ConstraintRow& row) {
    ExactIsland& island = *island_;
    const double left = glm::dot(island.row_velocity(row), row.normal);
    const double allowed = overpowering_share * glm::length(entry.before) + island.still_speed();
    if ((row.kind == RowKind::equality ? std::abs(left) : left) <= allowed) return;
    if (row.is_joint()) {
        island.rigging.links[entry.point - island.points.size()].yields = true;
        return;
    }
    IslandPair& pair = island.pairs[island.points[entry.point].pair];
    pair.yields = true;
    pair.engaged = false;
    for (int i = 0; i < pair.point_count; ++i) island.points[pair.first_point + i].touches = false;
}

void ImpactRounds::apply(std::span<const RoundPoint> cluster) {
    ExactIsland& island = *island_;
    CAROM_ASSERT(cluster.size() == island.rows.size());
    Losses losses;
    for (std::size_t i = 0; i < cluster.size(); ++i) {
        const ConstraintRow& row = island.rows[i];
        losses.add(row.impulse, row.normal, cluster[i].before, island.row_velocity(row));
        if (!island.rigging.any) continue;
        island.book_drive(row, row.impulse);
        if (island.bodies[row.b].driven) give_way(cluster[i], row);
        if (const Link* link = island.link_at(cluster[i].point)) {
            island.rigging.note_impulse(*link, glm::dot(row.impulse, row.normal));
            island.rigging.joints[link->joint].sticks = false;
        }
    }
    losses.book(island.result.energy);
    island.write_motions();
}

}  // namespace carom
