#include "edit/placing.hpp"

#include "collision/contact_points.hpp"
#include "collision/hull.hpp"
#include "collision/ray.hpp"
#include "core/assert.hpp"
#include "core/portable.hpp"
#include "session/session.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

constexpr double touching_slack = 1e-9;        // m; rounding must not make touching count as overlap
constexpr double least_floor_tilt = 0.1;       // of a normal's upright part: anything steeper is a wall
constexpr double least_drag_floor_tilt = 0.5;  // likewise, for a dragged body to slide along it: a slope of 60°
constexpr double lying_gap = 0.01;             // of a body's inner radius; a body this near a surface lies on it

// Pushing a body out of one obstacle may push it into another. After this many passes it counts as wedged.
constexpr int most_plane_pushes = 8;
constexpr int most_pushes = 12;

constexpr int most_strides = 2000;       // in one frame; a longer way is finished in the next
constexpr double least_progress = 1e-6;  // of a stride; a body that gets no farther has been stopped
constexpr double least_way_out = 0.05;   // squared share of a normal that a body may move along; it bounds the push

constexpr auto strides_tried =
    std::to_array<double>({0, 1, -1, 2, -2, 3, -3, 4, -4});  // to the side, in search of room

bool is_plane(const Obstacle& obstacle) { return obstacle.placed.shape.is_plane(); }

double top_of(const Bounds& bounds, const Vec3& zenith) { return -bottom_of(bounds, -zenith); }

bool overlap_on_axis(const Bounds& a, const Bounds& b, int axis) {
    return a.lower[axis] < b.upper[axis] - touching_slack && b.lower[axis] < a.upper[axis] - touching_slack;
}

struct RoomSearch {
    Vec3 zenith{0, 1, 0};
    std::vector<PlacedShape> planes;
    std::vector<Bounds> solids;  // by their lowest point

    // Up from floors and sideways from walls. False if that leaves the box behind some plane.
    bool push_before_planes(PlacedShape& box) const {
        for (int pass = 0; pass < most_plane_pushes; ++pass) {
            bool pushed = false;
            for (const PlacedShape& plane : planes) {
                const double depth = -height_over_plane(box, plane);
                if (depth <= touching_slack) continue;
                const Vec3& normal = plane.shape.normal;
                const double tilt = glm::dot(normal, zenith);
                box.position += tilt > least_floor_tilt ? zenith * (depth / tilt) : normal * depth;
                pushed = true;
            }
            if (!pushed) return true;
        }
        return false;
    }

    // How far the box must rise to be clear of every solid.
    double rise_over_solids(const PlacedShape& box) const {
        Bounds own = bounds_of(box);
        double rise = 0;
        for (const Bounds& solid : solids) {
            if (bottom_of(solid, zenith) >= top_of(own, zenith)) break;
            if (!overlap_on_axis(own, solid, 0) || !overlap_on_axis(own, solid, 2) || !overlap_on_axis(own, solid, 1)) {
                continue;
            }
            const double step = top_of(solid, zenith) - bottom_of(own, zenith);
            own = {own.lower + zenith * step, own.upper + zenith * step};
            rise += step;
        }
        return rise;
    }

    bool is_before_planes(const PlacedShape& box) const {
        return std::all_of(planes.begin(), planes.end(),
                           [&](const PlacedShape& plane) { return height_over_plane(box, plane) >= -touching_slack; });
    }
};

// The first surface straight below `point`, or that of a floor that the point has sunk into.
std::optional<RayHit> surface_under(const Vec3& point, std::span<const Obstacle> obstacles, const Vec3& zenith,
                                    bool only_static) {
    std::optional<RayHit> nearest;
    for (const Obstacle& obstacle : obstacles) {
        if (only_static && obstacle.moves) continue;
        std::optional<RayHit> hit;
        if (!is_plane(obstacle)) {
            hit = cast_ray({point, -zenith}, obstacle.placed);
        } else if (const Vec3& normal = obstacle.placed.shape.normal; glm::dot(normal, zenith) > least_floor_tilt) {
            const double distance = glm::dot(point - obstacle.placed.position, normal) / glm::dot(normal, zenith);
            hit = RayHit{distance, point - zenith * distance, normal};
        }
        if (hit && glm::dot(hit->normal, zenith) > least_floor_tilt && (!nearest || hit->distance < nearest->distance))
            nearest = hit;
    }
    return nearest;
}

// The least turn that brings a face flat against a surface. A round shape lies or stands as its box would.
Quat lying_flat(const Shape& shape, const Quat& orientation, const Vec3& normal) {
    const Mat3 axes = glm::mat3_cast(orientation);
    Vec3 face = axes[0];
    for (int axis = 1; axis < 3; ++axis) {
        if (std::abs(glm::dot(axes[axis], normal)) > std::abs(glm::dot(face, normal))) face = axes[axis];
    }
    if (glm::dot(face, normal) < 0) face = -face;
    if (shape.hull) {
        const auto upward = [&](const Hull::Face& each) { return glm::dot(axes * each.normal, normal); };
        face = axes * -std::ranges::min_element(shape.hull->faces, {}, upward)->normal;
    }
    const Quat turn = turn_between(face, normal);
    return turn == BodyState().orientation ? orientation : glm::normalize(turn * orientation);
}

PlacedShape plane_of_surface(const RayHit& surface) { return {Shape::plane(surface.normal), surface.point}; }

// Straight above or below where the body is, and touching the surface.
Vec3 resting_position(const PlacedShape& body, const RayHit& surface, const Vec3& zenith) {
    const double over = extent_along(body, -surface.normal) / glm::dot(surface.normal, zenith);
    return across(body.position, zenith) + zenith * (glm::dot(surface.point, zenith) + over);
}

struct Gap {
    double distance = infinity;  // negative where they overlap
    Vec3 normal{0};              // from the first shape to the second
};

// Exact if they overlap or one is a plane; otherwise only known to be positive.
Gap gap_between(const PlacedShape& a, const PlacedShape& b) {
    const bool has_plane = a.shape.is_plane() || b.shape.is_plane();
    if (!has_plane && glm::distance(a.position, b.position) > a.shape.outer_radius() + b.shape.outer_radius())
        return {};
    ContactPoints points;
    const double least = find_contact_points({a}, {b}, 0, points);
    Gap gap;
    for (const ContactPoint& point : points) {
        if (point.gap < gap.distance) gap = {point.gap, point.normal};
    }
    gap.distance = std::max(gap.distance, least);
    return gap;
}

// Pushes `body` out of the others. False if it is wedged.
bool push_clear(PlacedShape& body, std::span<const PlacedShape> others, const Vec3& fixed_axis) {
    for (int pass = 0; pass < most_pushes; ++pass) {
        bool is_clear = true;
        for (const PlacedShape& other : others) {
            const Gap gap = gap_between(other, body);
            if (gap.distance > -touching_slack) continue;
            is_clear = false;
            const Vec3 way_out = across(gap.normal, fixed_axis);
            body.position -= way_out * (gap.distance / std::max(length_squared(way_out), least_way_out));
        }
        if (is_clear) return true;
    }
    return false;
}

}  // namespace

double bottom_of(const Bounds& bounds, const Vec3& zenith) {
    return std::min(glm::dot(bounds.lower, zenith), glm::dot(bounds.upper, zenith));
}

Bounds tight_bounds(std::span<const BodyDef> bodies) {
    Bounds all{Vec3(infinity), Vec3(-infinity)};
    for (const BodyDef& body : bodies) {
        const Bounds own = bounds_of(place(body.model.shape, body.state));
        all = {glm::min(all.lower, own.lower), glm::max(all.upper, own.upper)};
    }
    return all;
}

double height_over_plane(const PlacedShape& body, const PlacedShape& plane) {
    return glm::dot(body.position - plane.position, plane.shape.normal) - extent_along(body, -plane.shape.normal);
}

std::optional<double> ground_under(const Vec3& point, std::span<const Obstacle> obstacles, const Vec3& zenith) {
    const std::optional<RayHit> surface = surface_under(point, obstacles, zenith, true);
    if (!surface) return std::nullopt;
    return glm::dot(surface->point, zenith);
}

std::optional<Vec3> shift_to_room(const Bounds& bounds, const Vec3& sideways, std::span<const Obstacle> obstacles,
                                  const Vec3& zenith) {
    RoomSearch search{zenith};
    for (const Obstacle& obstacle : obstacles) {
        if (is_plane(obstacle)) {
            search.planes.push_back(obstacle.placed);
        } else {
            search.solids.push_back(bounds_of(obstacle.placed));
        }
    }
    std::sort(search.solids.begin(), search.solids.end(),
              [&](const Bounds& a, const Bounds& b) { return bottom_of(a, zenith) < bottom_of(b, zenith); });

    const PlacedShape wanted{Shape::box(bounds.upper - bounds.lower), (bounds.lower + bounds.upper) / 2.0};
    const double width = extent_along(wanted, sideways) + extent_along(wanted, -sideways);
    const double stride = std::min(1.5 * width, width + 2 * wanted.shape.inner_radius());
    std::optional<Vec3> on_top;
    for (const double steps : strides_tried) {
        PlacedShape box = wanted;
        box.position += sideways * (steps * stride);
        if (!search.push_before_planes(box)) continue;
        const double rise = search.rise_over_solids(box);
        if (rise == 0) return box.position - wanted.position;
        box.position += zenith * rise;
        if (!on_top && search.is_before_planes(box)) on_top = box.position - wanted.position;
    }
    return on_top;
}

std::optional<Vec3> ground_normal_under(const Vec3& point, std::span<const Obstacle> obstacles, const Vec3& zenith) {
    const std::optional<RayHit> surface = surface_under(point, obstacles, zenith, true);
    return surface ? std::optional(surface->normal) : std::nullopt;
}

std::optional<Vec3> normal_of_support(const BodyDef& body, std::span<const Obstacle> obstacles, const Vec3& zenith) {
    const PlacedShape own = place(body.model.shape, body.state);
    const std::optional<RayHit> surface = surface_under(own.position, obstacles, zenith, false);
    if (!surface || std::abs(height_over_plane(own, plane_of_surface(*surface))) > lying_gap * own.shape.inner_radius())
        return std::nullopt;
    return surface->normal;
}

bool overlaps_any(const BodyDef& body, std::span<const Obstacle> obstacles) {
    const PlacedShape own = place(body.model.shape, body.state);
    return std::ranges::any_of(obstacles, [&](const Obstacle& obstacle) {
        return gap_between(obstacle.placed, own).distance < -lying_gap * own.shape.inner_radius();
    });
}

std::optional<Vec3> shift_along_surface(std::span<const BodyDef> bodies, const Vec3& normal, const Vec3& sideways,
                                        std::span<const Obstacle> obstacles, const Vec3& zenith) {
    constexpr std::size_t most_pairs = 1'000'000;  // each body is tried against each obstacle
    constexpr double same_slope = 1e-6;            // between two unit normals
    if (bodies.size() * obstacles.size() > most_pairs) return std::nullopt;
    const Vec3 along = glm::normalize(across(sideways, normal));
    double lowest = infinity;
    double highest = -infinity;
    double thinnest = infinity;
    for (const BodyDef& body : bodies) {
        const PlacedShape own = place(body.model.shape, body.state);
        lowest = std::min(lowest, glm::dot(own.position, along) - extent_along(own, -along));
        highest = std::max(highest, glm::dot(own.position, along) + extent_along(own, along));
        thinnest = std::min(thinnest, own.shape.inner_radius());
    }
    for (const double steps : strides_tried) {
        const Vec3 shift = along * (steps * (highest - lowest + thinnest));
        bool lies = false;
        const bool is_clear = std::ranges::none_of(bodies, [&](BodyDef body) {
            body.state.position += shift;
            const std::optional<Vec3> under = lies ? std::nullopt : normal_of_support(body, obstacles, zenith);
            lies = lies || (under && glm::distance(*under, normal) < same_slope);
            return overlaps_any(body, obstacles);
        });
        if (is_clear && lies) return shift;
    }
    return std::nullopt;
}

Quat turn_between(const Vec3& from, const Vec3& to) {
    constexpr double parallel = 1e-14;  // a sine that rounding alone leaves
    const Vec3 axis = glm::cross(from, to);
    const double sine = glm::length(axis);
    return sine < parallel ? BodyState().orientation
                           : turn_by(axis * (portable::atan2(sine, glm::dot(from, to)) / sine));
}

std::optional<BodyState> set_down(const BodyDef& body, std::span<const Obstacle> obstacles, const Vec3& zenith) {
    const std::optional<RayHit> surface = surface_under(body.state.position, obstacles, zenith, false);
    if (!surface || body.model.shape.is_plane()) return std::nullopt;
    BodyState state = body.state;
    if (body.model.shape.turning_moves_surface())
        state.orientation = lying_flat(body.model.shape, state.orientation, surface->normal);
    state.position = resting_position(place(body.model.shape, state), *surface, zenith);
    return state;
}

void keep_before_planes(std::span<BodyDef> bodies, std::span<const BodyDef> before, std::span<const Obstacle> planes) {
    CAROM_ASSERT(bodies.size() == before.size());
    for (const Obstacle& plane : planes) {
        if (!is_plane(plane)) continue;
        const auto height = [&](const BodyDef& body) {
            return height_over_plane(place(body.model.shape, body.state), plane.placed);
        };
        double depth = 0;
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            if (bodies[i].model.moves()) depth = std::max(depth, std::min(0.0, height(before[i])) - height(bodies[i]));
        }
        if (depth <= touching_slack) continue;
        for (BodyDef& body : bodies) body.state.position += plane.placed.shape.normal * depth;
    }
}

BodyDef reshaped(BodyDef body, const Shape& shape, std::span<const Obstacle> obstacles, const Vec3& zenith) {
    const PlacedShape old = place(body.model.shape, body.state);
    body.model.shape = shape;
    const std::optional<RayHit> surface = surface_under(old.position, obstacles, zenith, false);
    if (!surface || !body.model.moves()) return body;
    if (std::abs(height_over_plane(old, plane_of_surface(*surface))) > lying_gap * old.shape.inner_radius())
        return body;
    body.state.position = resting_position(place(shape, body.state), *surface, zenith);
    return body;
}

std::vector<Obstacle> obstacles_in(const Session& session, std::span<const BodyId> but_for) {
    const std::span<const BodyModel> models = session.world().models();
    const std::span<const BodyState> states = session.states();
    std::vector<bool> left_out(models.size());
    for (const BodyId id : but_for) {
        if (id < models.size()) left_out[id] = true;
    }
    std::vector<Obstacle> obstacles;
    for (BodyId id = 0; id < models.size(); ++id) {
        if (session.exists(id) && !left_out[id])
            obstacles.push_back({place(models[id].shape, states[id]), models[id].moves()});
    }
    return obstacles;
}

Placement slide_body(const Session& session, BodyId body, const Vec3& from, const Vec3& wanted,
                     const Vec3& fixed_axis) {
    CAROM_ASSERT(session.exists(body));
    const std::span<const BodyModel> models = session.world().models();
    const std::span<const BodyState> states = session.states();
    PlacedShape own = place(models[body].shape, states[body]);
    own.position = from;
    const double reach = glm::distance(from, wanted) + 3 * own.shape.outer_radius();
    std::vector<PlacedShape> walls;
    std::vector<PlacedShape> everything;
    for (BodyId id = 0; id < models.size(); ++id) {
        const Shape& shape = models[id].shape;
        const bool is_near =
            shape.is_plane() || glm::distance(states[id].position, wanted) < reach + shape.outer_radius();
        if (id == body || !is_near || !session.exists(id)) continue;
        everything.push_back(place(shape, states[id]));
        if (!models[id].moves()) walls.push_back(everything.back());
    }

    // A stride of less than its own thickness cannot take its centre through a wall, however thin.
    const double stride = own.shape.inner_radius() / 2;
    const bool starts_clear = push_clear(own, walls, fixed_axis);
    if (!starts_clear || walls.empty()) own.position = wanted;
    for (int i = 0; i < most_strides && own.position != wanted; ++i) {
        const Vec3 before = own.position;
        const double left = glm::distance(before, wanted);
        own.position = left <= stride ? wanted : before + (wanted - before) * (stride / left);
        if (!push_clear(own, walls, fixed_axis)) own.position = before;
        if (glm::distance(own.position, before) < least_progress * stride) break;
    }

    // It passes through bodies that could be pushed aside, or it could never be taken out of a heap.
    Placement placed{own.position, own.position};
    const bool has_room = push_clear(own, everything, fixed_axis);
    const Vec3 shift = own.position - placed.unblocked;
    const bool crosses_wall =
        shift != Vec3(0) && std::any_of(walls.begin(), walls.end(), [&](const PlacedShape& wall) {
            const std::optional<RayHit> hit = cast_ray({placed.unblocked, glm::normalize(shift)}, wall);
            return hit && hit->distance < glm::length(shift);
        });
    if (has_room && !crosses_wall) placed.position = own.position;
    return placed;
}

std::vector<PlacedShape> floors_for(const Session& session, BodyId body, const Vec3& held, const Vec3& zenith) {
    std::vector<PlacedShape> floors;
    const std::span<const BodyModel> models = session.world().models();
    const PlacedShape own = place(models[body].shape, session.states()[body]);
    for (BodyId id = 0; id < models.size(); ++id) {
        if (!models[id].shape.is_plane() || glm::dot(models[id].shape.normal, zenith) < least_drag_floor_tilt ||
            !session.exists(id))
            continue;
        const PlacedShape floor = place(models[id].shape, session.states()[id]);
        floors.push_back({floor.shape, held - floor.shape.normal * std::max(0.0, height_over_plane(own, floor))});
    }
    return floors;
}

}  // namespace carom
