// Finds the neighbourhood of the best fit. An error in e moves every later bounce, so over a whole track the cost has
// many hollows. The search therefore fits the track only a little beyond where the run parts from it, scans the keys
// when that is not enough, and then goes further.
#pragma once

#include "fit/agreement.hpp"
#include "fit/trials.hpp"

namespace carom {

struct SearchResult {
    Trial best;                      // over the whole track
    std::optional<Parting> parting;  // of the run that kept with the track longest; none if `best` keeps with it
};

// No new search is begun after this many runs.
int search_budget(const std::vector<Unknown>& unknowns);

SearchResult search_fit(Trials& trials, const Unknowns& unknowns, const Track& track,
                        std::span<const SeriesSize> sizes);

}  // namespace carom
