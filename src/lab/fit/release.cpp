#include "fit/release.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

double still_band(const SeriesSize& size) { return size.tolerance(4.5, 2e-3); }

// The first point from which the series stays away from where it began, or the count of points.
std::size_t first_moved_point(const Series& series, double band) {
    const Numbers& values = series.values;
    if (values.size() < 4) return 0;
    const bool first_is_stray = std::abs(values[1] - values[0]) > band;
    if (first_is_stray && std::max(std::abs(values[2] - values[1]), std::abs(values[3] - values[1])) > band) return 0;
    const double level = first_is_stray ? values[2] : (values[0] + values[1]) / 2;
    constexpr std::size_t in_a_row = 3;
    std::size_t away = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        away = std::abs(values[i] - level) > band ? away + 1 : 0;
        if (away == in_a_row) return i + 1 - in_a_row;
    }
    return values.size();
}

// Passes over stretches in which the body speeds up, and gravity cannot be why.
std::size_t after_push(const Series& series, const SeriesSize& size, std::size_t moved, double own_acceleration) {
    constexpr int most_stretches = 6;
    std::size_t first = moved;
    for (int i = 0; i < most_stretches && 2 * (first - moved) < series.times.size() - moved; ++i) {
        const SmoothStretch stretch = smooth_stretch(series, size, first);
        const SmoothStretch next =
            stretch.end < series.times.size() ? smooth_stretch(series, size, stretch.end) : stretch;
        // A stretch too short to show its acceleration shows it against the next.
        const bool is_short = stretch.acceleration == 0 && stretch.end - first < next.end - stretch.end;
        const double shown = is_short ? (next.slope_at(series.times[stretch.end]) - stretch.slope) /
                                            (series.times[stretch.end] - stretch.middle)
                                      : stretch.acceleration;
        const bool is_pushed = shown * stretch.slope > 0 && shown * own_acceleration <= 0;
        if (!is_pushed) return first;
        first = stretch.end;
    }
    return moved;
}

}  // namespace

double release_time(const Scene& scene, const Track& track) {
    const std::vector<SeriesSize> sizes = series_sizes(track);
    std::size_t first_to_move = 0;
    std::size_t moved = 0;
    double onset = infinity;
    for (std::size_t s = 0; s < sizes.size(); ++s) {
        const Series& series = track.series[s];
        const std::size_t point = first_moved_point(series, still_band(sizes[s]));
        if (point == series.times.size() || series.times[point] >= onset) continue;
        first_to_move = s;
        moved = point;
        onset = series.times[point];
    }
    const Series& series = track.series[first_to_move];
    const SeriesSize& size = sizes[first_to_move];
    constexpr std::size_t fewest_left = 6;
    if (moved < 2 || moved + fewest_left > series.times.size()) return 0;

    const std::vector<Support> supports = find_supports(scene, track, sizes);
    const Support* support = support_of(supports, series.body);
    const Vec3 gravity = support != nullptr ? across(scene.settings.gravity, support->normal) : scene.settings.gravity;
    const double pull = series.is_angle() ? 0 : gravity[series.axis()];
    const double fall = std::abs(pull) * square(series.times[moved - 1] - series.times[0]) / 2;
    const bool would_have_fallen = support == nullptr && fall > 2 * still_band(size);

    // A body that was not tracked may be what sets this one going.
    const auto is_untracked = [&](const BodyDef& body) {
        const auto id = static_cast<BodyId>(&body - scene.bodies.data());
        return body.model.moves() && std::ranges::find(track.series, id, &Series::body) == track.series.end();
    };
    const std::size_t smooth_from_start = smooth_stretch(series, size, 0).end;
    const std::size_t smooth_from_onset = smooth_stretch(series, size, moved).end;
    const bool starts_with_a_jolt = std::ranges::none_of(scene.bodies, is_untracked) &&
                                    smooth_from_start + 1 + smooth_from_onset / 8 < smooth_from_onset;
    const bool starts_uncaused = gravity == Vec3(0) && std::ranges::none_of(scene.bodies, is_untracked) &&
                                 after_push(series, size, moved, 0) > moved;
    if (!would_have_fallen && !starts_with_a_jolt && !starts_uncaused) return 0;
    const bool is_on_slope = support != nullptr && pull != 0;
    return series.times[is_on_slope ? moved : after_push(series, size, moved, pull)];
}

}  // namespace carom
