// How well a track settles each key. Slopes alone would mislead: above the μ at which a ball grips, μ changes nothing.
// So each key is moved, with the other unknowns following as best they can, until the run is three standard errors from
// the best one.
#pragma once

#include "fit/trials.hpp"

namespace carom {

// In the units of a guess.
struct KeyUncertainty {
    std::size_t unknown = 0;
    double error = infinity;
    bool is_settled = false;
    bool has_effect = true;
    std::optional<double> at_least;  // of a key that is not settled
    std::optional<double> at_most;
    std::optional<double> rival;             // a far value that fits as well
    std::optional<std::size_t> traded_with;  // another key, which can make up for it
};

struct Uncertainties {
    std::vector<KeyUncertainty> keys;  // those that were asked for
    std::optional<Trial> better;       // than the best, if one was met on the way
};

// Each weight is one over the error of its point.
Uncertainties find_uncertainties(Trials& trials, const Trial& best, const Weighing& weighing,
                                 std::span<const Trial> rivals);

}  // namespace carom
