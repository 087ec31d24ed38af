#include "fit/supports.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

SurfaceDistance gap_between(const BodyDef& body, const BodyDef& ground) {
    SurfaceDistance found = distance_from(place(ground.model.shape, ground.state), body.state.position);
    found.distance -= extent_along(place(body.model.shape, body.state), -found.outward);
    return found;
}

BodyDef body_as_tracked(const Scene& scene, const Track& track, BodyId id, double time) {
    BodyDef body = scene.bodies[id];
    for (const Series& series : track.series) {
        if (series.body == id && !series.is_angle()) body.state.position[series.axis()] = series.value_near(time);
    }
    return body;
}

Numbers gaps_along(const Scene& scene, const Track& track, const Series& series, BodyId ground) {
    Numbers gaps;
    for (const double time : series.times)
        gaps.push_back(gap_between(body_as_tracked(scene, track, series.body, time), scene.bodies[ground]).distance);
    return gaps;
}

bool is_first_position(const Track& track, const Series& series) {
    return &*std::ranges::find_if(track.series,
                                  [&](const Series& other) {
                                      return &other == &series || (other.body == series.body && !other.is_angle());
                                  }) == &series &&
           !series.is_angle();
}

std::optional<Support> support_by(const Scene& scene, const Track& track, std::span<const SeriesSize> sizes, BodyId id,
                                  BodyId ground) {
    const Vec3 normal = gap_between(body_as_tracked(scene, track, id, 0), scene.bodies[ground]).outward;
    const double pressing = -glm::dot(scene.settings.gravity, normal);
    const Vec3 lean = glm::abs(normal);
    Support support{id, ground, lean.y >= std::max(lean.x, lean.z) ? 1 : lean.x >= lean.z ? 0 : 2, normal};
    const Series* series = track.find(id, static_cast<Coordinate>(support.axis));
    if (pressing <= 0) return std::nullopt;
    if (series == nullptr) {
        constexpr double touching = 1e-3;  // of the body's size, as a scene's numbers may be rounded
        const BodyDef& body = scene.bodies[id];
        const SurfaceDistance gap = gap_between(body, scene.bodies[ground]);
        const bool rests = gap.distance < touching * body.model.shape.outer_radius() &&
                           std::abs(glm::dot(body.state.velocity, gap.outward)) <= scene.settings.rest_speed;
        return rests ? std::optional(support) : std::nullopt;
    }
    const double tolerance = sizes[static_cast<std::size_t>(series - track.series.data())].tolerance(3, 5e-3);
    const Numbers gaps = gaps_along(scene, track, *series, ground);
    const double time_to_show_a_fall = 3 * std::sqrt(2 * tolerance / pressing);
    const bool is_steady = quantile(gaps, 0.95) - quantile(gaps, 0.05) < 2 * tolerance;
    if (is_steady && series->times.back() - series->times.front() > time_to_show_a_fall) {
        support.steady_gap = quantile(gaps, 0.5);
        return support;
    }
    constexpr std::size_t fewest = 4;
    Numbers first_gaps;
    for (std::size_t i = 0; i < gaps.size() && (i < fewest || series->times[i] < time_to_show_a_fall); ++i)
        first_gaps.push_back(std::abs(gaps[i]));
    return quantile(first_gaps, 0.7) < tolerance ? std::optional(support) : std::nullopt;
}

}  // namespace

std::vector<Support> find_supports(const Scene& scene, const Track& track, std::span<const SeriesSize> sizes) {
    std::vector<Support> supports;
    for (const Series& series : track.series) {
        if (!is_first_position(track, series)) continue;
        std::optional<Support> nearest;
        for (BodyId ground = 0; ground < scene.bodies.size(); ++ground) {
            if (scene.bodies[ground].model.moves()) continue;
            const auto found = support_by(scene, track, sizes, series.body, ground);
            if (found && (!nearest || std::abs(found->steady_gap) < std::abs(nearest->steady_gap))) nearest = found;
        }
        // One that keeps well clear of the ground in the scene too may stand on a body that moves.
        const auto is_on_ground_in_scene = [&](const Support& support) {
            const BodyDef& body = scene.bodies[support.body];
            return gap_between(body, scene.bodies[support.ground]).distance < body.model.shape.inner_radius() / 2;
        };
        if (nearest && (nearest->steady_gap < scene.bodies[series.body].model.shape.inner_radius() / 2 ||
                        is_on_ground_in_scene(*nearest)))
            supports.push_back(*nearest);
    }
    return supports;
}

const Support* support_of(std::span<const Support> supports, BodyId body) {
    const auto found = std::ranges::find(supports, body, &Support::body);
    return found == supports.end() ? nullptr : &*found;
}

void put_on_support(Scene& scene, const Support& support) {
    constexpr int rounds = 3;             // one is enough on a flat surface
    constexpr double least_facing = 0.3;  // below this, the body has gone past an edge
    BodyDef& body = scene.bodies[support.body];
    for (int round = 0; round < rounds; ++round) {
        const SurfaceDistance gap = gap_between(body, scene.bodies[support.ground]);
        const double facing = gap.outward[support.axis];
        if (std::abs(facing) < least_facing) return;
        body.state.position[support.axis] -= gap.distance / facing;
        body.state.velocity[support.axis] -= glm::dot(body.state.velocity, gap.outward) / facing;
    }
}

double least_gap(const Scene& scene, const Track& track, BodyId ground) {
    constexpr double stray_share = 0.02;
    double least = infinity;
    for (const Series& series : track.series) {
        if (is_first_position(track, series))
            least = std::min(least, quantile(gaps_along(scene, track, series, ground), stray_share));
    }
    return least;
}

}  // namespace carom
