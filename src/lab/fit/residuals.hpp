// One run of a scene, held against a track.
#pragma once

#include "core/abandon_flag.hpp"
#include "fit/least_squares.hpp"
#include "scene/scene.hpp"
#include "tracks/track.hpp"

#include <functional>

namespace carom {

// Both may be read from several threads at once.
struct FitStop {
    std::function<bool()> is_asked;        // before each step
    const AbandonFlag* abandon = nullptr;  // even within a step
};

struct FitStopped {};

// What was measured less what the run gives, for the points of each series in turn, and 0 for those after `until`.
// Throws FitStopped and BreakdownError.
Numbers track_residuals(const Scene& scene, const Track& track, double until, const FitStop& stop = {});

// In metres, over the coordinates of position that are not marked as strays.
double position_rms(const Track& track, const Numbers& residuals, const std::vector<bool>& strays = {});

std::size_t point_count(const Track& track);
double angle_about_z(const Quat& orientation);

}  // namespace carom
