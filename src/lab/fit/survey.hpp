// What a track shows without any run: how noisy it is, how far it goes, and where it is smooth.
#pragma once

#include "fit/least_squares.hpp"
#include "tracks/track.hpp"

namespace carom {

struct SeriesSize {
    double noise = 0;  // one standard deviation
    double span = 0;   // of the motion; positions share the largest

    // A difference that noise would hardly give, and that could be seen in a plot.
    double tolerance(double deviations, double share_of_span) const;
};

// Angles must have been unwrapped.
std::vector<SeriesSize> series_sizes(const Track& track);

// Unwraps angles, and keeps only every so many points of a long series.
Track prepared_track(const Track& track, std::size_t most_points);

// Points that one parabola passes through, but for a few strays.
struct SmoothStretch {
    std::size_t end = 0;  // after its last point
    double middle = 0;    // s
    double value = 0;     // these three at the middle
    double slope = 0;
    double acceleration = 0;  // 0 unless it stands out of the noise

    double value_at(double time) const {
        return value + (slope + acceleration * (time - middle) / 2) * (time - middle);
    }
    double slope_at(double time) const { return slope + acceleration * (time - middle); }
};

// The longest that begins at this point.
SmoothStretch smooth_stretch(const Series& series, const SeriesSize& size, std::size_t first);

// That of the longest smooth stretch that shows one, or 0.
double usual_acceleration(const Series& series, const SeriesSize& size);

// Through the first two points alone, for a track whose first impact comes at once.
SmoothStretch first_two_points(const Series& series, double acceleration);

}  // namespace carom
