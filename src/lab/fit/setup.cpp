#include "fit/setup.hpp"

#include "fit/release.hpp"
#include "fit/report.hpp"
#include "fit/residuals.hpp"
#include "fit/unknowns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

// A film's origin is wherever it was clicked, so a plane that is to be found starts where the track touches it.
void bring_planes_to_track(Scene& scene, const Track& track, std::span<const Tunable> keys) {
    for (const Tunable& key : keys) {
        if (key.body == no_body || !scene.bodies[key.body].model.shape.is_plane() || key.key->name != "position")
            continue;
        const double facing = scene.bodies[key.body].model.shape.normal[static_cast<int>(key.part)];
        const double gap = least_gap(scene, track, key.body);
        if (std::abs(facing) > 0.3 && std::isfinite(gap))
            set_tunable(scene, key, tunable_value(scene, key) + gap / facing);
    }
}

// The mark on a sliding block is seldom at its centre, and that changes nothing in how it slides.
void bring_track_to_supports(const Scene& scene, Track& track, std::span<const Tunable> keys,
                             std::vector<std::string>& notes) {
    const std::vector<SeriesSize> sizes = series_sizes(track);
    const std::vector<Support> supports = find_supports(scene, track, sizes);
    for (std::size_t s = 0; s < sizes.size(); ++s) {
        Series& series = track.series[s];
        const Support* support = support_of(supports, series.body);
        if (support == nullptr || series.is_angle() || series.axis() != support->axis) continue;
        const auto sets_gap = [&](const Tunable& key) {
            const bool is_across = key.part == Tunable::Part::whole || static_cast<int>(key.part) == support->axis;
            return (key.body == support->ground || key.body == series.body) && key.range().unit == "m" && is_across;
        };
        if (std::abs(support->steady_gap) <= sizes[s].tolerance(1, 1e-3) || std::ranges::any_of(keys, sets_gap))
            continue;
        for (double& value : series.values) value -= support->steady_gap / support->normal[support->axis];
        notes.push_back(fmt::format("The track of {} stays {} {} where it would rest on {}, and was moved there.",
                                    scene.bodies[series.body].label.name, length_text(std::abs(support->steady_gap)),
                                    support->steady_gap > 0 ? "above" : "below",
                                    scene.bodies[support->ground].label.name));
    }
}

}  // namespace

FitSetup set_up_fit(Scene scene, const Track& whole, std::span<const Tunable> keys) {
    // Beyond these, a fit would only take more time and memory.
    constexpr std::size_t most_points = 200'000;
    constexpr std::size_t most_in_a_series = 5000;
    std::vector<std::string> notes;
    Track track = prepared_track(whole, std::min(most_in_a_series, most_points / whole.series.size() + 1));
    if (point_count(track) < point_count(whole))
        notes.push_back(
            fmt::format("Of {} numbers, {} evenly spread ones were fitted.", point_count(whole), point_count(track)));
    bring_planes_to_track(scene, track, keys);
    if (const double release = release_time(scene, track); release > 0) {
        track = track.between(release, infinity);
        notes.push_back(fmt::format("The track seems to begin before the release, so it is fitted from {} s on.",
                                    time_text(track.clock)));
    }
    bring_track_to_supports(scene, track, keys, notes);
    return {std::move(scene), std::move(track), std::move(notes)};
}

FitSetup start_from_track(const Scene& scene, const Track& whole) {
    FitSetup setup = set_up_fit(scene, whole, {});
    const Unknowns unknowns(scene, setup.track, series_sizes(setup.track), {});
    setup.scene = unknowns.scene_of(unknowns.first_guess());
    return setup;
}

bool is_short_enough_to_fit(const Scene& scene, const Track& track) {
    return track.duration() / scene.settings.time_step <= most_fitted_steps;
}

}  // namespace carom
