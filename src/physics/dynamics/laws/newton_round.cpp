// Newton's law at several points at once.
//
// Each point aims at the velocity −e (v_ab·n) n + f (slip before), with the symbols of newton.cpp, and one that would
// have to pull gets no impulse. The round changes the kinetic energy by the sum of −J·(v_ab + v_ab′)/2 over its points.
// If that is positive, every e is scaled down by one share, found by regula falsi, just until it is not.
#include "dynamics/laws/newton_round.hpp"

#include <algorithm>

namespace carom {
namespace {

// Of the energy that comes in. It is ten times the solver's tolerance, so that error never lowers e in an elastic
// round.
constexpr double round_energy_margin = 1e-10;

// The search for the share stops within this part of the energy's range, which cannot be seen, or after this many
// guesses, each of which costs a solve.
constexpr double share_tolerance = 1e-7;
constexpr int most_share_guesses = 24;

void aim_and_solve(RoundProblem& round, double share, bool with_friction) {
    for (std::size_t i = 0; i < round.points.size(); ++i) {
        const RoundPoint& point = round.points[i];
        ConstraintRow& row = round.rows[i];
        row.target = -share * point.e * glm::dot(point.before, row.normal) * row.normal + point.slip_aimed_at;
        row.mu = with_friction && !point.pair->frictionless() ? point.pair->mu : 0;
        row.impulse = Vec3(0);
    }
    round.solve();
}

// Solves the round with this share of each point's e. Returns the energy added, less the margin.
double try_restitution(RoundProblem& round, double share) {
    // As at one point, a positive f keeps a share of the slip that the round would leave without friction.
    const bool keeps_slip = std::ranges::any_of(
        round.points, [](const RoundPoint& point) { return point.f > 0 && !point.pair->frictionless(); });
    if (keeps_slip) aim_and_solve(round, share, false);
    for (std::size_t i = 0; i < round.points.size(); ++i) {
        RoundPoint& point = round.points[i];
        const Vec3 before = point.f > 0 && keeps_slip ? round.velocity_after(round.rows[i]) : point.before;
        point.slip_aimed_at = point.f * across(before, round.rows[i].normal);
    }
    aim_and_solve(round, share, true);

    double added = 0;
    for (std::size_t i = 0; i < round.points.size(); ++i) {
        const ConstraintRow& row = round.rows[i];
        const Vec3& before = round.points[i].before;
        added -= glm::dot(row.impulse, before + round.velocity_after(row)) / 2 +
                 round_energy_margin * std::abs(glm::dot(row.impulse, before));
    }
    return added;
}

}  // namespace

void solve_newton_round(RoundProblem& round) {
    double share = 1;
    double excess = try_restitution(round, share);
    if (excess > 0 && !round.jammed()) {
        double unsafe = 1;
        double at_unsafe = excess;
        double at_share = try_restitution(round, share = 0);
        const double close_enough = share_tolerance * (at_unsafe - at_share);
        double tried = share;
        for (int guesses = 0; guesses < most_share_guesses && at_share < -close_enough && !round.out_of_work();
             ++guesses) {
            // Energy goes roughly as e squared. Every third guess halves the range, in case it does not.
            const double fraction = guesses % 3 == 2 ? 0.5 : (-at_share - close_enough / 2) / (at_unsafe - at_share);
            tried = std::sqrt(square(share) + fraction * (square(unsafe) - square(share)));
            const double added = try_restitution(round, tried);
            if (round.jammed()) break;
            (added > 0 ? unsafe : share) = tried;
            (added > 0 ? at_unsafe : at_share) = added;
        }
        excess = tried == share ? at_share : try_restitution(round, share);
    }
    if (round.jammed()) share = 0;
    if (excess > 0 && !round.jammed()) {
        // Even with e = 0 the slips aimed at cannot all be had. Gripping can only take energy away.
        for (std::size_t i = 0; i < round.points.size(); ++i)
            round.rows[i].target = round.points[i].slip_aimed_at = Vec3(0);
        round.solve();
    }
    for (RoundPoint& point : round.points) point.e *= share;
}

}  // namespace carom
