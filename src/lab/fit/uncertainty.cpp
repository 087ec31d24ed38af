#include "fit/uncertainty.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

constexpr double probed_deviations = 3;
constexpr double least_felt = 1e-6;  // of a change in the weighted run, squared; less is rounding

// An error above this says no more than anyone knew before: 0.12 in e, f or μ, or a quarter of a mass.
double widest_error(const Unknown& unknown, double guess) {
    constexpr double of_range = 0.12;
    constexpr double of_value = 0.25;
    if (unknown.is_logarithm) return of_value;
    const bool is_open_ended = unknown.least == 0 && unknown.most > 1;
    return std::max(of_range, is_open_ended ? of_value * guess : 0);
}

class Prober {
public:
    Prober(Trials& trials, const Trial& best, const Weighing& weighing)
        : trials_(trials), best_(best), weighing_(weighing), slopes_(trials.slopes_at(best, infinity)) {
        for (Numbers& slope : slopes_) slope = weighing.weighted(std::move(slope));
    }

    Uncertainties probe_all() {
        for (std::size_t j = 0; j < slopes_.size(); ++j) {
            if (trials_.unknowns()[j].is_asked) found_.keys.push_back(probe_key(j));
        }
        // A key that does nothing here may yet stand in for another, once it is past the edge at which it takes hold.
        edges_ = found_edges_;
        for (KeyUncertainty& key : found_.keys) {
            if (key.is_settled && !edges_.empty()) key = probe_key(key.unknown);
        }
        return found_;
    }

private:
    struct Edge {
        std::size_t unknown = 0;
        Numbers change;  // in the weighted run, on crossing it
    };

    struct Rest {
        Numbers left;   // what the other unknowns cannot make up for
        Numbers moves;  // of each unknown
        std::optional<std::size_t> edge_used;
    };

    struct Side {
        double distance = 0;
        bool is_closed = false;  // the track rules out what lies beyond
        bool is_felt = false;
        Numbers edge;  // the change there that nothing else makes up for
        std::optional<std::size_t> edge_used;
    };

    Rest rest_of(const Numbers& change, std::size_t key, bool with_edges) const {
        constexpr double ridge = 0.3;  // nothing may move by many times its whole range
        std::vector<const Numbers*> columns;
        for (std::size_t j = 0; j < slopes_.size(); ++j) {
            if (j != key) columns.push_back(&slopes_[j]);
        }
        const std::size_t others = columns.size();
        std::vector<const Edge*> edges;
        for (const Edge& edge : edges_) {
            if (with_edges) edges.push_back(&edge);
        }
        for (;;) {
            columns.resize(others);
            for (const Edge* edge : edges) columns.push_back(&edge->change);
            Numbers ridges(others, ridge);
            ridges.resize(columns.size(), 1e-3);
            Numbers amounts = solve_least_squares(columns, change, ridges);
            // An edge can be crossed only one way.
            const auto backwards = std::find_if(amounts.begin() + std::ssize(amounts) - std::ssize(edges),
                                                amounts.end(), [](double amount) { return amount > 0; });
            if (backwards != amounts.end()) {
                edges.erase(edges.end() - (amounts.end() - backwards));
                continue;
            }
            Rest rest{change};
            for (std::size_t k = 0; k < columns.size(); ++k) add_multiple(rest.left, -amounts[k], *columns[k]);
            amounts.resize(others);
            for (const double amount : amounts) rest.moves.push_back(-amount);
            rest.moves.insert(rest.moves.begin() + static_cast<std::ptrdiff_t>(key), 0);
            if (!edges.empty()) rest.edge_used = edges.front()->unknown;
            return rest;
        }
    }

    Side probe_side(std::size_t key, double sign, double distance, Numbers direction) {
        constexpr double growth = 3;
        constexpr int most_halvings = 8;
        const Unknown& unknown = trials_.unknowns()[key];
        const double from = best_.guess[key];
        const double room = sign > 0 ? unknown.most - from : from - unknown.least;
        // Far enough to tell a key that is free from one that is only loosely held.
        const double farthest = std::min(room, std::max(4 * probed_deviations * widest_error(unknown, from),
                                                        unknown.is_logarithm || unknown.least != 0 ? 0 : from));
        Side side;
        double inside =
            0;  // the farthest distance that the track allows, as `side.distance` is the nearest that it does not
        bool is_flat = false;  // up to there
        for (int halvings = 0; inside < farthest && halvings <= most_halvings; halvings += side.is_closed ? 1 : 0) {
            distance = side.is_closed ? (inside + side.distance) / 2 : std::min(distance, farthest);
            const Rest rest = probe(key, sign * distance, direction, side);
            const double deviations = std::sqrt(sum_of_squares(rest.left));
            if (deviations < probed_deviations) {
                inside = distance;
                is_flat = deviations < 1;
                if (!side.is_closed) side.distance = distance;
                distance *= deviations > 1     ? 1.2 * probed_deviations / deviations
                            : deviations > 0.1 ? growth
                                               : square(growth);
                continue;
            }
            side.is_closed = true;
            side.edge = rest.left;
            // Close to the mark, the run moves in proportion to the key.
            const bool is_close = deviations < 2 * probed_deviations && !is_flat;
            side.distance = is_close ? std::max(inside, distance * probed_deviations / deviations) : distance;
            if (is_close) break;
        }
        return side;
    }

    // Moves the key this far, and corrects the direction in which the others follow.
    Rest probe(std::size_t key, double distance, Numbers& direction, Side& side) {
        Numbers guess = best_.guess;
        add_multiple(guess, distance, direction);
        Trial trial = trials_.run(guess, infinity);
        Numbers change = best_.residuals;
        add_multiple(change, -1, trial.residuals);
        change = weighing_.weighted(std::move(change));
        Rest rest = rest_of(change, key, true);
        side.is_felt = side.is_felt || sum_of_squares(change) > least_felt;
        side.edge_used = rest.edge_used;
        for (std::size_t j = 0; j < direction.size(); ++j)
            direction[j] = (trial.guess[j] + rest.moves[j] - best_.guess[j]) / distance;
        const Numbers& least_so_far = found_.better ? found_.better->residuals : best_.residuals;
        if (weighing_.cost(trial.residuals) < weighing_.cost(least_so_far) - square(probed_deviations))
            found_.better = std::move(trial);
        return rest;
    }

    KeyUncertainty probe_key(std::size_t key) {
        const Unknown& unknown = trials_.unknowns()[key];
        const double widest = widest_error(unknown, best_.guess[key]);
        Rest own = rest_of(slopes_[key], key, false);
        own.moves[key] = 1;
        const double sharpness = sum_of_squares(own.left);
        const double first_distance = std::min(1.2 * probed_deviations / std::sqrt(sharpness), widest / 2);
        const Side below = probe_side(key, -1, first_distance, own.moves);
        const Side above = probe_side(key, 1, first_distance, own.moves);

        // Where the scatter is larger at the points that matter for this key, the error grows with it.
        constexpr double beyond_chance = 1.3;
        double met = 0;
        for (std::size_t i = 0; i < own.left.size(); ++i)
            met += square(own.left[i] * weighing_.weights[i] * best_.residuals[i]);
        const double unevenness = sharpness > 0 ? std::sqrt(met / sharpness) : 1;

        KeyUncertainty result{key, std::max(below.distance, above.distance) / probed_deviations};
        if (unevenness > beyond_chance) result.error *= unevenness;
        result.is_settled = result.error <= widest && (below.is_closed || above.is_closed);
        if (result.is_settled) return result;
        result.has_effect = below.is_felt || above.is_felt;
        if (below.is_closed) result.at_least = best_.guess[key] - below.distance;
        if (above.is_closed) result.at_most = best_.guess[key] + above.distance;
        result.traded_with = below.edge_used ? below.edge_used : above.edge_used;
        double most_moved = 0.1;
        for (std::size_t j = 0; j < own.moves.size(); ++j) {
            if (j == key || !trials_.unknowns()[j].is_asked || std::abs(own.moves[j]) <= most_moved) continue;
            most_moved = std::abs(own.moves[j]);
            result.traded_with = j;
        }
        for (const Side* side : {&below, &above}) {
            if (side->is_closed) found_edges_.push_back({key, side->edge});
        }
        return result;
    }

    Trials& trials_;
    const Trial& best_;
    const Weighing& weighing_;
    std::vector<Numbers> slopes_;  // weighted
    std::vector<Edge> edges_;
    std::vector<Edge> found_edges_;
    Uncertainties found_;
};

}  // namespace

Uncertainties find_uncertainties(Trials& trials, const Trial& best, const Weighing& weighing,
                                 std::span<const Trial> rivals) {
    Uncertainties found = Prober(trials, best, weighing).probe_all();
    for (const Trial& rival : rivals) {
        if (weighing.cost(rival.residuals) > weighing.cost(best.residuals) + square(probed_deviations)) continue;
        for (KeyUncertainty& key : found.keys) {
            const double from = best.guess[key.unknown];
            const double value = rival.guess[key.unknown];
            if (!key.is_settled) {
                if (key.at_least > value) key.at_least.reset();
                if (key.at_most && *key.at_most < value) key.at_most.reset();
            }
            if (!key.is_settled || std::abs(value - from) <= probed_deviations * key.error) continue;
            key.error = std::abs(value - from) / probed_deviations;
            key.is_settled = key.error <= widest_error(trials.unknowns()[key.unknown], from) / probed_deviations;
            key.rival = value;
        }
    }
    return found;
}

}  // namespace carom
