#include "tracks/track.hpp"

#include "core/math.hpp"

#include <algorithm>

namespace carom {

double Series::value_near(double time) const {
    const auto index = static_cast<std::size_t>(std::ranges::lower_bound(times, time) - times.begin());
    return values[std::min(index, values.size() - 1)];
}

double Track::duration() const {
    double last = 0;
    for (const Series& one : series) last = std::max(last, one.times.back());
    return last;
}

const Series* Track::find(BodyId body, Coordinate coordinate) const {
    for (const Series& one : series) {
        if (one.body == body && one.coordinate == coordinate) return &one;
    }
    return nullptr;
}

Track Track::between(double from, double to) const {
    constexpr double rounding = 1e-9;  // s; a time that was read off the file must take in its own row
    Track part;
    double earliest = infinity;
    for (const Series& one : series) {
        const auto first = std::ranges::lower_bound(one.times, from - rounding) - one.times.begin();
        const auto end = std::ranges::upper_bound(one.times, to + rounding) - one.times.begin();
        if (first >= end) continue;
        part.series.push_back({one.body,
                               one.coordinate,
                               {one.times.begin() + first, one.times.begin() + end},
                               {one.values.begin() + first, one.values.begin() + end}});
        earliest = std::min(earliest, part.series.back().times.front());
    }
    for (Series& one : part.series) {
        for (double& time : one.times) time -= earliest;
    }
    part.clock = part.series.empty() ? clock : clock + earliest;
    return part;
}

}  // namespace carom
