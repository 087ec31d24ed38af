// A bounce that slides and one that grips can leave the same track, though their f and μ are far apart. Nothing near
// the one answer hints at the other, so each is looked for from its own side.
#pragma once

#include "fit/trials.hpp"

namespace carom {

struct FrictionPair {
    std::size_t f = 0;
    std::size_t mu = 0;
};

std::optional<FrictionPair> friction_pair(const std::vector<Unknown>& unknowns);  // if both are among them

// The best fits in which every impact grips, every impact slides, and f is far from the best one.
std::vector<Trial> find_rivals(Trials& trials, const Trial& best, const Weighing& weighing);

}  // namespace carom
