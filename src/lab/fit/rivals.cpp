#include "fit/rivals.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

std::optional<std::size_t> unknown_called(const std::vector<Unknown>& unknowns, std::string_view name) {
    for (std::size_t j = 0; j < unknowns.size(); ++j) {
        if (const std::optional<Tunable>& key = unknowns[j].tunable; key && key->key->name == name) return j;
    }
    return std::nullopt;
}

}  // namespace

std::optional<FrictionPair> friction_pair(const std::vector<Unknown>& unknowns) {
    const std::optional<std::size_t> f = unknown_called(unknowns, "f");
    const std::optional<std::size_t> mu = unknown_called(unknowns, "mu");
    return f && mu ? std::optional(FrictionPair{*f, *mu}) : std::nullopt;
}

std::vector<Trial> find_rivals(Trials& trials, const Trial& best, const Weighing& weighing) {
    const std::optional<FrictionPair> pair = friction_pair(trials.unknowns());
    if (!pair) return {};
    const auto best_along = [&](const Numbers& from, std::size_t key, double clearance) {
        std::vector<Numbers> guesses;
        for (const double value : trials.unknowns()[key].scan) {
            if (std::abs(value - from[key]) >= clearance) guesses.emplace_back(from)[key] = value;
        }
        const std::vector<Trial> scanned = trials.run_all(guesses, infinity);
        const auto cost = [&](const Trial& trial) { return weighing.cost(trial.residuals); };
        const Trial& start = *std::ranges::min_element(scanned, {}, cost);
        const std::vector<Numbers> slopes = trials.slopes_at(start, infinity);
        return trials.descend(start, weighing, {4, 0.3, 0.002, &slopes, {pair->f, pair->mu}});
    };
    Numbers gripping = best.guess;
    gripping[pair->mu] = trials.unknowns()[pair->mu].scan.back();
    Numbers sliding = best.guess;
    sliding[pair->f] = trials.unknowns()[pair->f].least;
    constexpr double far_in_f = 0.5;
    return {best_along(gripping, pair->f, 0), best_along(sliding, pair->mu, 0),
            best_along(best.guess, pair->f, far_in_f)};
}

}  // namespace carom
