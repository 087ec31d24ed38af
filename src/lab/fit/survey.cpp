#include "fit/survey.hpp"

#include "core/math.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

namespace carom {
namespace {

// Third differences are 0 on any parabola, and a low quantile passes over those that an impact or a stray spoils.
std::optional<double> noise_in(const Series& series) {
    constexpr double share = 0.4;
    constexpr double deviations = 0.5244;  // that share of a normal scatter lies within this
    constexpr std::size_t points = 4;
    Numbers sizes;
    for (std::size_t first = 0; first + points <= series.times.size(); ++first) {
        const std::span times = std::span(series.times).subspan(first, points);
        const std::span values = std::span(series.values).subspan(first, points);
        double sum = 0;
        double norm = 0;
        for (std::size_t i = 0; i < points; ++i) {
            double weight = 1;
            for (std::size_t k = 0; k < points; ++k) weight /= k == i ? 1 : times[i] - times[k];
            sum += weight * (values[i] - values[0]);
            norm += square(weight);
        }
        // A tracker repeats itself exactly while nothing moves, which says nothing of its noise.
        const bool repeats = std::ranges::count(values, values[0]) == points;
        if (std::isfinite(norm) && norm > 0 && !repeats) sizes.push_back(std::abs(sum) / std::sqrt(norm));
    }
    if (sizes.size() < 3) return std::nullopt;
    return quantile(sizes, share) / deviations;
}

// Nothing if more than a few points lie off the best parabola by more than `tolerance`.
std::optional<SmoothStretch> parabola_through(const Series& series, std::size_t first, std::size_t count,
                                              double tolerance) {
    constexpr std::size_t most_used = 200;
    const double half = (series.times[first + count - 1] - series.times[first]) / 2;
    const double middle = series.times[first] + half;
    if (!(half > 0)) return std::nullopt;
    std::vector<std::pair<Vec3, double>> points;  // 1, u and u² for u from −1 to 1, and the value
    for (std::size_t i = 0; i < count; i += count / most_used + 1) {
        const double u = (series.times[first + i] - middle) / half;
        points.emplace_back(Vec3(1, u, u * u), series.values[first + i]);
    }
    for (std::size_t strays_left = count < 6 ? 0 : 1 + points.size() / 10;; --strays_left) {
        Mat3 moments(0);
        Vec3 sums(0);
        for (const auto& [powers, value] : points) {
            moments += glm::outerProduct(powers, powers);
            sums += powers * value;
        }
        if (!(glm::determinant(moments) > 1e-9)) return std::nullopt;
        const Mat3 inverse = glm::inverse(moments);
        const Vec3 terms = inverse * sums;
        // A point at an end pulls the curve to itself, and is judged more strictly for it.
        const auto miss = [&](const std::pair<Vec3, double>& point) {
            const double leverage = glm::dot(point.first, inverse * point.first);
            return std::abs(point.second - glm::dot(terms, point.first)) / std::sqrt(std::max(1 - leverage, 1e-3));
        };
        const auto worst = std::ranges::max_element(points, {}, miss);
        if (miss(*worst) <= tolerance) {
            if (std::abs(terms.z) > tolerance * std::sqrt(inverse[2][2]))
                return SmoothStretch{first + count, middle, terms.x, terms.y / half, 2 * terms.z / square(half)};
            return SmoothStretch{first + count, middle, terms.x + terms.z / 3, terms.y / half};
        }
        if (strays_left == 0) return std::nullopt;
        points.erase(worst);
    }
}

}  // namespace

double SeriesSize::tolerance(double deviations, double share_of_span) const {
    return std::max(deviations * noise, share_of_span * span);
}

std::vector<SeriesSize> series_sizes(const Track& track) {
    constexpr double stray_share = 0.03;
    constexpr double least_span = 1e-3;   // m
    constexpr double usual_noise = 2e-3;  // of the span, for a series too short to show its own
    const auto range_of = [](const Series& series) {
        return quantile(series.values, 1 - stray_share) - quantile(series.values, stray_share);
    };
    double reach = least_span;
    for (const Series& series : track.series) {
        if (!series.is_angle()) reach = std::max(reach, range_of(series));
    }
    std::vector<SeriesSize> sizes;
    for (const Series& series : track.series) {
        const double span = series.is_angle() ? std::clamp(range_of(series), 1.0, 2 * std::numbers::pi) : reach;
        sizes.push_back({noise_in(series).value_or(range_of(series) > 0 ? usual_noise * span : 0), span});
    }
    return sizes;
}

Track prepared_track(const Track& track, std::size_t most_points) {
    Track prepared{.clock = track.clock};
    for (const Series& series : track.series) {
        Series& kept = prepared.series.emplace_back(Series{series.body, series.coordinate});
        const std::size_t stride = (series.times.size() - 1) / most_points + 1;
        double value = series.values.front();
        for (std::size_t i = 0; i < series.times.size(); ++i) {
            value = series.is_angle() ? value + std::remainder(series.values[i] - value, 2 * std::numbers::pi)
                                      : series.values[i];
            if (i % stride != 0) continue;
            kept.times.push_back(series.times[i]);
            kept.values.push_back(value);
        }
    }
    return prepared;
}

SmoothStretch smooth_stretch(const Series& series, const SeriesSize& size, std::size_t first) {
    // Strays spoil the shortest stretches, and an impact all longer ones.
    constexpr std::size_t too_few_to_tell = 24;
    constexpr int most_failures = 2;  // in a row
    const double tolerance = size.tolerance(3.5, 1e-3);
    const std::size_t left = series.times.size() - first;
    const std::size_t second = first + (left > 1 ? 1 : 0);
    const double apart = series.times[second] - series.times[first];
    SmoothStretch longest{second + 1, series.times[first], series.values[first],
                          apart > 0 ? (series.values[second] - series.values[first]) / apart : 0};
    int failures = 0;
    for (std::size_t count = 4; count <= left && failures < most_failures;) {
        const auto found = parabola_through(series, first, count, tolerance);
        failures = found || count < too_few_to_tell ? 0 : failures + 1;
        if (found) longest = *found;
        count = count == left ? left + 1 : std::min(left, count + 1 + count / 10);
    }
    return longest;
}

double usual_acceleration(const Series& series, const SeriesSize& size) {
    constexpr int most_stretches = 20;
    double acceleration = 0;
    std::size_t longest = 0;
    std::size_t first = 0;
    for (int i = 0; i < most_stretches && first < series.times.size(); ++i) {
        const SmoothStretch stretch = smooth_stretch(series, size, first);
        if (stretch.acceleration != 0 && stretch.end - first > longest) {
            longest = stretch.end - first;
            acceleration = stretch.acceleration;
        }
        first = stretch.end;
    }
    return acceleration;
}

SmoothStretch first_two_points(const Series& series, double acceleration) {
    const std::size_t second = series.times.size() > 1 ? 1 : 0;
    const double apart = series.times[second] - series.times[0];
    const double mean_slope = apart > 0 ? (series.values[second] - series.values[0]) / apart : 0;
    return {second + 1, series.times[0], series.values[0], mean_slope - acceleration * apart / 2, acceleration};
}

}  // namespace carom
