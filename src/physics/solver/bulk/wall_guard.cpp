#include "solver/bulk/wall_guard.hpp"

#include "collision/swept_shape.hpp"
#include "core/assert.hpp"

namespace carom {
namespace {

constexpr double core_share = 0.5;  // of the inner radius: the part of a body that never enters a wall
constexpr int most_walls = 4;       // three make a corner; at one more the body stops where it is
constexpr int most_advances = 12;   // only a glancing path needs more, and stopping it early is safe

// As a share of the core: a path that goes in no deeper than this is only rounding.
constexpr double harmless_depth = 1e-6;

// As a share of the core: this near, it has reached the wall.
constexpr double near_enough = 0.01;

struct WallHit {
    double share = infinity;  // of the path
    Vec3 outward{0};
    BodyId wall = no_body;
};

// A body that starts deeper than `core` may only not go deeper still.
WallHit first_touch(const IndexedShape& wall, const Vec3& start, const Vec3& path, double core) {
    SurfaceDistance now = distance_from(wall.placed, start);
    const double least = std::min(core, now.distance);
    double share = 0;
    for (int advance = 1;; ++advance) {
        const double closing = -glm::dot(path, now.outward);
        const double room = now.distance - least;
        if (closing * (1 - share) <= std::max(room, 0.0) + harmless_depth * core) return {};
        share += std::max(room, 0.0) / closing;
        if (room < near_enough * core || advance == most_advances) return {share, now.outward, wall.id};
        now = distance_from(wall.placed, start + path * share);
    }
}

}  // namespace

double guard_walls(const BulkTask& task, BodyId id, const Vec3& start, SearchScratch& scratch) {
    CAROM_ASSERT(task.traits[id].moves);
    BodyState& state = task.states[id];
    const double core = core_share * task.traits[id].inner_radius;
    const double speed_squared = length_squared(state.velocity);
    Vec3 from = start;
    for (int walls = 1;; ++walls) {
        const Vec3 path = state.position - from;
        const Bounds around{glm::min(from, state.position) - core, glm::max(from, state.position) + core};
        WallHit first;
        task.static_bodies->for_each_near(float_box(around), scratch, [&](const IndexedShape& wall) {
            const WallHit hit = first_touch(wall, from, path, core);
            if (hit.share < first.share) first = hit;
        });
        if (first.wall == no_body) break;

        from += path * first.share;
        state.position = walls == most_walls ? from : from + across(path * (1 - first.share), first.outward);
        if (const double closing = -glm::dot(state.velocity, first.outward); closing > 0) {
            Coefficients pair =
                pair_coefficients(task.settings->contact, task.models[id].surface, task.models[first.wall].surface);
            if (closing <= task.settings->rest_speed) pair.e = 0;
            state.velocity =
                impact_law(task.settings->law, LawForm::bulk).bounce_in_bulk(state.velocity, first.outward, pair);
        }
        if (walls == most_walls) break;
    }
    return task.traits[id].mass * (speed_squared - length_squared(state.velocity)) / 2;
}

}  // namespace carom
