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
            {.point = static_cast<int>(i),
             .cluster = cluster_at(i),
             .strikes = roles_[i] == Role::strikes,
             .e = roles_[i] == Role::strikes ? pair.law.e : 0,
             .before = group.bodies[pair.a].now.velocity_at(where) - group.bodies[pair.b].now.velocity_at(where)});
    }
    std::ranges::sort(parts_, {}, [](const Part& part) { return std::pair(part.cluster, part.point); });
    return true;
}

void ImpactRounds::solve_clusters(bool end_chain) {
    const Group& group = *group_;
    for (auto first = parts_.begin(); first != parts_.end();) {
        const auto last =
            std::find_if(first, parts_.end(), [&](const Part& part) { return part.cluster != first->cluster; });
        const std::span<Part> parts(first, last);
        const bool ends =
            end_chain || std::ranges::all_of(parts, [&](const Part& part) {
                const GroupPoint& point = group.points[part.point];
                return !part.strikes || rebounds_in_place(group, point, glm::dot(part.before, point.contact.normal));
            });
        for (Part& part : parts) part.e = ends ? 0 : part.e;
        if (!solve_alone(parts, ends)) solve_together(parts, ends);
        first = last;
    }
}

// One striking point whose impulse asks nothing of the supports is the plain law.
bool ImpactRounds::solve_alone(std::span<const Part> parts, bool end_chain) {
    Group& group = *group_;
    if (std::ranges::count_if(parts, &Part::strikes) != 1) return false;
    const Part& struck = *std::ranges::find_if(parts, &Part::strikes);
    const GroupPair& pair = group.pairs[group.points[struck.point].pair];
    const ContactPoint& contact = group.points[struck.point].contact;
    const ImpactSide a = group.side_of(pair.a, contact.point);
    const ImpactSide b = group.side_of(pair.b, contact.point);
    Coefficients law = pair.law;
    law.e = struck.e;
    const ImpactSolution solution = solve_impact(a, b, contact.normal, law);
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
    if (std::ranges::any_of(parts, [&](const Part& part) {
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
    record.ended_chain = end_chain && pair.law.e > 0;
    group.result.impacts.push_back(std::move(record));
    return true;
}

// Solves the round with this share of each point's e. Returns the energy added, less a margin for rounding.
double ImpactRounds::try_restitution(std::span<Part> parts, double share) {
    Group& group = *group_;
    const auto law_of = [&](const Part& part) -> const Coefficients& {
        return group.pairs[group.points[part.point].pair].law;
    };
    const auto solve = [&](bool with_friction) {
        for (std::size_t i = 0; i < parts.size(); ++i) {
            ContactRow& row = group.rows[i];
            row.target =
                -share * parts[i].e * glm::dot(parts[i].before, row.normal) * row.normal + parts[i].slip_aimed_at;
            row.mu = with_friction && !law_of(parts[i]).frictionless() ? law_of(parts[i]).mu : 0;
            row.impulse = Vec3(0);
        }
        group.read_motions();
        group.solve_rows();
    };
    const bool keeps_slip = std::ranges::any_of(
        parts, [&](const Part& part) { return law_of(part).f > 0 && !law_of(part).frictionless(); });
    if (keeps_slip) solve(false);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const double f = law_of(parts[i]).f;
        const Vec3 before = f > 0 && keeps_slip ? group.row_velocity(group.rows[i]) : parts[i].before;
        parts[i].slip_aimed_at = f * across(before, group.rows[i].normal);
    }
    solve(true);

    double added = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const ContactRow& row = group.rows[i];
        added -= glm::dot(row.impulse, parts[i].before + group.row_velocity(row)) / 2 +
                 1e-10 * std::abs(glm::dot(row.impulse, parts[i].before));
    }
    return added;
}

void ImpactRounds::solve_together(std::span<Part> parts, bool end_chain) {
    Group& group = *group_;
    group.rows.clear();
    for (const Part& part : parts) {
        const GroupPoint& point = group.points[part.point];
        group.rows.push_back(group.row_at(group.pairs[point.pair], point.contact));
    }

    // As at one point, e is lowered just until the round adds no energy.
    double share = 1;
    double excess = try_restitution(parts, share);
    if (excess > 0 && !group.solver.verdict().jammed) {
        double unsafe = 1;
        double at_unsafe = excess;
        double at_share = try_restitution(parts, share = 0);
        const double close_enough = 1e-7 * (at_unsafe - at_share);
        double tried = share;
        for (int guesses = 0; guesses < 24 && at_share < -close_enough && !group.out_of_work(); ++guesses) {
            // Energy goes roughly as e squared. Every third guess halves the range, in case it does not.
            const double part = guesses % 3 == 2 ? 0.5 : (-at_share - close_enough / 2) / (at_unsafe - at_share);
            tried = std::sqrt(square(share) + part * (square(unsafe) - square(share)));
            const double added = try_restitution(parts, tried);
            if (group.solver.verdict().jammed) break;
            (added > 0 ? unsafe : share) = tried;
            (added > 0 ? at_unsafe : at_share) = added;
        }
        excess = tried == share ? at_share : try_restitution(parts, share);
    }
    if (group.solver.verdict().jammed) share = 0;
    if (excess > 0 && !group.solver.verdict().jammed) {
        // Even with e = 0 the slips aimed at cannot all be had. Gripping can only take energy away.
        for (std::size_t i = 0; i < parts.size(); ++i) group.rows[i].target = parts[i].slip_aimed_at = Vec3(0);
        group.read_motions();
        group.solve_rows();
    }
    record(parts, share, end_chain);
    apply(parts);
}

// Points that close more slowly than the rest speed stop, together with all that they touch, and make no impact.
void ImpactRounds::settle() {
    Group& group = *group_;
    ++group.settlings;
    group.rows.clear();
    for (const Part& part : parts_) {
        const GroupPoint& point = group.points[part.point];
        const GroupPair& pair = group.pairs[point.pair];
        ContactRow& row = group.rows.emplace_back(group.row_at(pair, point.contact));
        const bool holds = length_squared(across(part.before, row.normal)) < square(holding_speed);
        if (pair.law.f <= 0 && pair.law.mu > 0) row.mu = holds ? pair.law.mu_static : pair.law.mu;
    }
    group.read_motions();
    group.solve_rows();
    apply(parts_);
}

void ImpactRounds::apply(std::span<const Part> parts) {
    Group& group = *group_;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const ContactRow& row = group.rows[i];
        book_impulse(group.result.energy, row.impulse, row.normal, parts[i].before, group.row_velocity(row));
    }
    group.write_motions();
}

void ImpactRounds::record(std::span<const Part> parts, double share, bool end_chain) {
    solved_.clear();
    for (const Part& part : parts) solved_.push_back({part.point, part.strikes, share * part.e, part.before});
    record_round(*group_, solved_, end_chain);
}

}  // namespace carom
