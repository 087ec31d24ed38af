#include "solver/exact/impact_rounds.hpp"

#include "core/tolerances.hpp"

#include <algorithm>
#include <numeric>

namespace carom {
namespace {

// Enough for a block to bounce between a wall and one a million times its mass, all within one instant.
constexpr int most_rounds = 4000;

// Whether the rebound would stay within touching distance, so that the bounces could only repeat without end.
bool rebounds_in_place(const Group& group, const GroupPoint& point, double closing) {
    const GroupPair& pair = group.pairs[point.pair];
    const double pressing =
        std::max(std::abs(glm::dot(group.bodies[pair.a].outside_acceleration, point.contact.normal)),
                 std::abs(glm::dot(group.bodies[pair.b].outside_acceleration, point.contact.normal)));
    return square(closing) < 2 * pressing * touching_distance;
}

// Lends the island's solver to a law, for the rows that the island now holds.
class IslandRound final : public RoundProblem {
public:
    IslandRound(Group& group, std::span<RoundPoint> round) : group_(group) {
        points = round;
        rows = group.rows;
    }

    void solve() override {
        group_.read_motions();
        group_.solve_rows();
    }
    Vec3 velocity_after(const ConstraintRow& row) const override { return group_.row_velocity(row); }
    bool jammed() const override { return group_.solver.verdict().jammed; }
    bool out_of_work() const override { return group_.out_of_work(); }

private:
    Group& group_;
};

}  // namespace

ImpactRounds::Role ImpactRounds::role_of(const Group& group, const GroupPoint& point) {
    if (!point.touches) return Role::none;
    const GroupPair& pair = group.pairs[point.pair];
    const double closing = group.closing(point);
    const double still = group.still_speed();
    if (closing > still &&
        skimming_time(point.contact, group.bodies[pair.a].now, group.bodies[pair.b].now, closing) > 0) {
        return Role::none;
    }
    const bool bears = pair.bears_weight && std::abs(closing) <= still;
    if (bears) return Role::supports;
    if (closing > std::max(group.settings->rest_speed, least_impact_speed)) return Role::strikes;
    return closing > least_impact_speed ? Role::arrives : Role::touches;
}

bool ImpactRounds::any_impact(const Group& group) {
    return std::ranges::any_of(group.points,
                               [&](const GroupPoint& point) { return role_of(group, point) == Role::strikes; });
}

void ImpactRounds::resolve(Group& group) {
    group_ = &group;
    const std::int64_t work_limit = group.result.work + (group.work_budget - group.result.work) / 2;
    for (int round = 0; gather(Role::strikes, false); ++round) {
        if (round < most_rounds && group.result.work < work_limit) {
            solve_clusters(false);
            continue;
        }
        // Running short of work within a few rounds means that the group is too large, not that the chain is endless.
        if (round < 64 + static_cast<int>(group.points.size())) {
            group.result.work = group.work_budget + 1;
            return;
        }
        gather(Role::strikes, true);
        solve_clusters(true);
        break;
    }
    if (gather(Role::arrives, true)) settle();
}

int ImpactRounds::cluster_of(int body) {
    while (parent_[body] != body) body = parent_[body] = parent_[parent_[body]];
    return body;
}

// Lists the points that are joined through moving bodies to one whose role is `cause`, cluster by cluster.
bool ImpactRounds::gather(Role cause, bool take_all) {
    Group& group = *group_;
    roles_.clear();
    for (const GroupPoint& point : group.points) roles_.push_back(role_of(group, point));
    group.result.work += static_cast<std::int64_t>(group.points.size() / 6);
    if (std::ranges::find(roles_, cause) == roles_.end()) return false;

    const auto takes_part = [&](Role role) { return role != Role::none && (take_all || role != Role::touches); };
    parent_.resize(group.member_count);
    std::iota(parent_.begin(), parent_.end(), 0);
    for (std::size_t i = 0; i < roles_.size(); ++i) {
        const GroupPair& pair = group.pairs[group.points[i].pair];
        if (takes_part(roles_[i]) && pair.b < group.member_count) parent_[cluster_of(pair.b)] = cluster_of(pair.a);
    }
    const auto cluster_at = [&](std::size_t i) { return cluster_of(group.pairs[group.points[i].pair].a); };
    caused_.assign(group.member_count, 0);
    for (std::size_t i = 0; i < roles_.size(); ++i) {
        if (roles_[i] == cause) caused_[cluster_at(i)] = 1;
    }
    parts_.clear();
    for (std::size_t i = 0; i < roles_.size(); ++i) {
        if (!takes_part(roles_[i]) || caused_[cluster_at(i)] == 0) continue;
        const GroupPoint& point = group.points[i];
        const GroupPair& pair = group.pairs[point.pair];
        const Vec3& where = point.contact.point;
        parts_.push_back(
            {.pair = &pair.law,
             .strikes = roles_[i] == Role::strikes,
             .e = roles_[i] == Role::strikes ? pair.law.e : 0,
             .before = group.bodies[pair.a].now.velocity_at(where) - group.bodies[pair.b].now.velocity_at(where),
             .point = static_cast<int>(i),
             .cluster = cluster_at(i)});
    }
    std::ranges::sort(parts_, {}, [](const RoundPoint& part) { return std::pair(part.cluster, part.point); });
    return true;
}

void ImpactRounds::solve_clusters(bool end_chain) {
    const Group& group = *group_;
    for (auto first = parts_.begin(); first != parts_.end();) {
        const auto last =
            std::find_if(first, parts_.end(), [&](const RoundPoint& part) { return part.cluster != first->cluster; });
        const std::span<RoundPoint> parts(first, last);
        const bool ends =
            end_chain || std::ranges::all_of(parts, [&](const RoundPoint& part) {
                const GroupPoint& point = group.points[part.point];
                return !part.strikes || rebounds_in_place(group, point, glm::dot(part.before, point.contact.normal));
            });
        for (RoundPoint& part : parts) part.e = ends ? 0 : part.e;
        if (!solve_alone(parts, ends)) solve_together(parts, ends);
        first = last;
    }
}

// One striking point whose impulse asks nothing of the supports is the plain law.
bool ImpactRounds::solve_alone(std::span<const RoundPoint> parts, bool end_chain) {
    Group& group = *group_;
    if (std::ranges::count_if(parts, &RoundPoint::strikes) != 1) return false;
    const RoundPoint& struck = *std::ranges::find_if(parts, &RoundPoint::strikes);
    const GroupPair& pair = group.pairs[group.points[struck.point].pair];
    const ContactPoint& contact = group.points[struck.point].contact;
    const ImpactSide a = group.side_of(pair.a, contact.point);
    const ImpactSide b = group.side_of(pair.b, contact.point);
    Coefficients law = pair.law;
    law.e = struck.e;
    const ImpactSolution solution = solve_impact(a, b, contact.normal, law, group.settings->law);
    group.result.work += solution.e_used < law.e ? 100 : 4;

    const auto set_motion = [&](int index, const ImpactSide& side) {
        group.bodies[index].now.velocity = side.velocity;
        group.bodies[index].now.angular_velocity = side.angular_velocity;
    };
    const ImpactSide a_after = after_impulse(a, -solution.impulse);
    const ImpactSide b_after = after_impulse(b, solution.impulse);
    ImpactRecord record;
    if (group.record_impacts) {
        record = start_record(group, pair, {a_after.velocity, a_after.angular_velocity},
                              {b_after.velocity, b_after.angular_velocity});
    }
    set_motion(pair.a, a_after);
    set_motion(pair.b, b_after);
    const double negligible = 1e-10 * glm::length(struck.before);
    if (std::ranges::any_of(parts, [&](const RoundPoint& part) {
            return !part.strikes && group.closing(group.points[part.point]) > negligible;
        })) {
        set_motion(pair.a, a);
        set_motion(pair.b, b);
        return false;
    }

    group.bodies[pair.a].disturbed = true;
    group.bodies[pair.b].disturbed = group.bodies[pair.b].moves;
    book_impulse(group.result.energy, solution.impulse, contact.normal, solution.relative_velocity,
                 solution.relative_velocity - solution.response * solution.impulse);
    ++group.result.impact_count;
    if (!group.record_impacts) return true;
    record.point = contact.point;
    record.normal = contact.normal;
    record.solution = solution;
    record.law_used = group.settings->law;
    record.ended_chain = end_chain && pair.law.e > 0;
    group.result.impacts.push_back(std::move(record));
    return true;
}

void ImpactRounds::solve_together(std::span<RoundPoint> parts, bool end_chain) {
    Group& group = *group_;
    group.rows.clear();
    for (const RoundPoint& part : parts) {
        const GroupPoint& point = group.points[part.point];
        group.rows.push_back(group.row_at(group.pairs[point.pair], point.contact));
    }

    const ImpactLaw& law = impact_law(group.settings->law, LawForm::many_points);
    IslandRound round(group, parts);
    law.solve_round(round);
    record_round(group, parts, law.kind, end_chain);
    apply(parts);
}

// Points that close more slowly than the rest speed stop, together with all that they touch, and make no impact.
void ImpactRounds::settle() {
    Group& group = *group_;
    ++group.settlings;
    group.rows.clear();
    for (const RoundPoint& part : parts_) {
        const GroupPoint& point = group.points[part.point];
        const GroupPair& pair = group.pairs[point.pair];
        ConstraintRow& row = group.rows.emplace_back(group.row_at(pair, point.contact));
        const bool holds = length_squared(across(part.before, row.normal)) < square(holding_speed);
        if (pair.law.f <= 0 && pair.law.mu > 0) row.mu = holds ? pair.law.mu_static : pair.law.mu;
    }
    group.read_motions();
    group.solve_rows();
    apply(parts_);
}

void ImpactRounds::apply(std::span<const RoundPoint> parts) {
    Group& group = *group_;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const ConstraintRow& row = group.rows[i];
        book_impulse(group.result.energy, row.impulse, row.normal, parts[i].before, group.row_velocity(row));
    }
    group.write_motions();
}

}  // namespace carom
