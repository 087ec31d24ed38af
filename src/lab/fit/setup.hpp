// What is done to a scene and a track before any run: they are brought to one origin and one start.
#pragma once

#include "scene/tunable.hpp"
#include "tracks/track.hpp"

#include <span>

namespace carom {

inline constexpr double most_fitted_steps = 1e6;  // in one run; a fit of more would take hours

struct FitSetup {
    Scene scene;
    Track track;                     // from the release on, and thinned if it is very long
    std::vector<std::string> notes;  // on what was done to it
};

// `keys` are those that will be fitted.
FitSetup set_up_fit(Scene scene, const Track& whole, std::span<const Tunable> keys);

// The same, with each tracked body placed and thrown as its first points show.
FitSetup start_from_track(const Scene& scene, const Track& whole);

bool is_short_enough_to_fit(const Scene& scene, const Track& track);

}  // namespace carom
