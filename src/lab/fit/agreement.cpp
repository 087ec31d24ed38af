#include "fit/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace carom {
namespace {

constexpr double median_deviations = 0.6745;  // half of a normal scatter lies within this

// The noise as the residuals show it from point to point. A poor run adds to that, so the track's own figure caps it.
double scatter_of(std::span<const double> residuals, const SeriesSize& size) {
    Numbers steps;
    for (std::size_t i = 1; i < residuals.size(); ++i) {
        if (residuals[i] != residuals[i - 1]) steps.push_back(std::abs(residuals[i] - residuals[i - 1]));
    }
    return std::min(quantile(steps, 0.5) / (median_deviations * std::numbers::sqrt2), 2 * size.noise);
}

// The points around one, as many on each side as there is room for.
struct Neighbours {
    std::size_t reach = 0;
    std::span<const double> residuals;

    Neighbours(std::span<const double> all, std::size_t point) {
        constexpr std::size_t most_reach = 5;  // so a tracker may lose its mark for this many frames
        reach = std::max<std::size_t>(std::min({all.size() / 10, most_reach, point, all.size() - 1 - point}), 1);
        const std::size_t count = std::min(2 * reach + 1, all.size());
        residuals = all.subspan(std::min(point - std::min(point, reach), all.size() - count), count);
    }

    bool are_mostly_beyond(double size) const {
        return 2 * std::ranges::count_if(residuals, [&](double one) { return std::abs(one) > size; }) >
               std::ssize(residuals);
    }
};

}  // namespace

std::optional<Parting> find_parting(const Track& track, std::span<const SeriesSize> sizes, const Numbers& residuals,
                                    double until, double least_share) {
    std::optional<Parting> earliest;
    for (std::size_t s = 0, first = 0; s < sizes.size(); first += track.series[s++].times.size()) {
        const Numbers& times = track.series[s].times;
        const auto own = std::span(residuals).subspan(first, std::ranges::upper_bound(times, until) - times.begin());
        const SeriesSize size{scatter_of(own, sizes[s]), sizes[s].span};
        for (std::size_t i = 0; i < own.size() && !(earliest && times[i] >= earliest->clear_at); ++i) {
            // The fewer the neighbours, the likelier it is that noise takes most of them far.
            const Neighbours neighbours(own, i);
            const double tolerance = size.tolerance(2 + 2.5 / static_cast<double>(neighbours.reach), least_share);
            if (std::abs(own[i]) <= tolerance || !neighbours.are_mostly_beyond(tolerance)) continue;
            std::size_t began = i;
            while (began > 0 && own[began - 1] * own[i] > 0 && std::abs(own[began - 1]) > tolerance / 3) --began;
            earliest = {times[began], times[i], s};
        }
    }
    return earliest;
}

std::vector<bool> find_strays(const Track& track, std::span<const SeriesSize> sizes, const Numbers& residuals) {
    constexpr double standing_out = 3;  // times most of its neighbours
    std::vector<bool> strays;
    for (std::size_t s = 0; s < sizes.size(); ++s) {
        const auto own = std::span(residuals).subspan(strays.size(), track.series[s].times.size());
        Numbers magnitudes(own.size());
        std::ranges::transform(own, magnitudes.begin(), [](double one) { return std::abs(one); });
        const double scatter = std::max(scatter_of(own, sizes[s]), quantile(magnitudes, 0.5) / median_deviations);
        const double tolerance = SeriesSize{scatter, sizes[s].span}.tolerance(5, 2e-3);
        for (std::size_t i = 0; i < own.size(); ++i)
            strays.push_back(magnitudes[i] > tolerance &&
                             !Neighbours(own, i).are_mostly_beyond(magnitudes[i] / standing_out));
    }
    return strays;
}

}  // namespace carom
