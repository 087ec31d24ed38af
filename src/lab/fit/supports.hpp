// Where a track runs beside the bodies that never move. Noise would start a sliding block a little above the floor or a
// little inside it, so a body that is found to begin on a support is put exactly on it.
#pragma once

#include "fit/survey.hpp"
#include "scene/scene.hpp"

#include <optional>

namespace carom {

struct Support {
    BodyId body = no_body;
    BodyId ground = no_body;
    int axis = 1;  // the one nearest to the normal, along which the body is put in place
    Vec3 normal{0};
    double steady_gap = 0;  // m, where the track keeps its distance all the way
};

std::vector<Support> find_supports(const Scene& scene, const Track& track, std::span<const SeriesSize> sizes);
const Support* support_of(std::span<const Support> supports, BodyId body);
void put_on_support(Scene& scene, const Support& support);

// How near the tracked bodies come to one that never moves; below 0 if they go into it.
double least_gap(const Scene& scene, const Track& track, BodyId ground);

}  // namespace carom
