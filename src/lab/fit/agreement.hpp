// Judges residuals: which points are strays, and whether the run and the track part.
#pragma once

#include "fit/survey.hpp"

#include <optional>

namespace carom {

// Differences below this share of the motion never count as parting: no film is calibrated so well.
inline constexpr double least_parting_share = 0.005;

struct Parting {
    double time = 0;         // when the difference began
    double clear_at = 0;     // when it was beyond doubt
    std::size_t series = 0;  // the first to show it
};

// `residuals` are those of track_residuals, and only the points up to `until` are looked at.
std::optional<Parting> find_parting(const Track& track, std::span<const SeriesSize> sizes, const Numbers& residuals,
                                    double until, double least_share = least_parting_share);

// True for each point that is far from the run while most of its neighbours are near.
std::vector<bool> find_strays(const Track& track, std::span<const SeriesSize> sizes, const Numbers& residuals);

}  // namespace carom
