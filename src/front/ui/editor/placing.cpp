#include "ui/editor/placing.hpp"

#include "collision/ray.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double touching_slack = 1e-9;   // m; rounding must not make touching count as overlap
constexpr double least_floor_tilt = 0.1;  // of a normal's upright part: anything steeper is a wall

bool is_plane(const Obstacle& obstacle) { return obstacle.placed.shape.kind == ShapeKind::plane; }

// From a body's centre to its farthest point along a unit vector.
double reach_along(const PlacedShape& body, const Vec3& direction) {
    if (body.shape.kind != ShapeKind::box) return body.shape.half.x;
    return glm::dot(body.shape.half, glm::abs(glm::transpose(body.axes) * direction));
}

Bounds bounds_of_placed(const PlacedShape& body) {
    const Vec3 reach(reach_along(body, {1, 0, 0}), reach_along(body, {0, 1, 0}), reach_along(body, {0, 0, 1}));
    return {body.position - reach, body.position + reach};
}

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
        for (int pass = 0; pass < 8; ++pass) {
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
        Bounds own = bounds_of_placed(box);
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

// The least turn that brings one of a box's faces flat against a surface.
Quat lying_flat(const Quat& orientation, const Vec3& normal) {
    const Mat3 axes = glm::mat3_cast(orientation);
    Vec3 face = axes[0];
    for (int axis = 1; axis < 3; ++axis) {
        if (std::abs(glm::dot(axes[axis], normal)) > std::abs(glm::dot(face, normal))) face = axes[axis];
    }
    if (glm::dot(face, normal) < 0) face = -face;
    const Vec3 axis = glm::cross(face, normal);
    const double sine = glm::length(axis);
    if (sine < 1e-14) return orientation;
    return glm::normalize(turn_by(axis * (std::atan2(sine, glm::dot(face, normal)) / sine)) * orientation);
}

PlacedShape plane_of_surface(const RayHit& surface) { return {Shape::plane(surface.normal), surface.point}; }

// Straight above or below where the body is, and touching the surface.
Vec3 resting_position(const PlacedShape& body, const RayHit& surface, const Vec3& zenith) {
    const double over = reach_along(body, surface.normal) / glm::dot(surface.normal, zenith);
    return across(body.position, zenith) + zenith * (glm::dot(surface.point, zenith) + over);
}

}  // namespace

double bottom_of(const Bounds& bounds, const Vec3& zenith) {
    return std::min(glm::dot(bounds.lower, zenith), glm::dot(bounds.upper, zenith));
}

Bounds tight_bounds(std::span<const BodyDef> bodies) {
    Bounds all{Vec3(infinity), Vec3(-infinity)};
    for (const BodyDef& body : bodies) {
        const Bounds own = bounds_of_placed(place(body.model.shape, body.state));
        all = {glm::min(all.lower, own.lower), glm::max(all.upper, own.upper)};
    }
    return all;
}

double height_over_plane(const PlacedShape& body, const PlacedShape& plane) {
    return glm::dot(body.position - plane.position, plane.shape.normal) - reach_along(body, plane.shape.normal);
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
            search.solids.push_back(bounds_of_placed(obstacle.placed));
        }
    }
    std::sort(search.solids.begin(), search.solids.end(),
              [&](const Bounds& a, const Bounds& b) { return bottom_of(a, zenith) < bottom_of(b, zenith); });

    const PlacedShape wanted{Shape::box(bounds.upper - bounds.lower), (bounds.lower + bounds.upper) / 2.0};
    const double width = 2 * reach_along(wanted, sideways);
    const double stride = std::min(1.5 * width, width + 2 * wanted.shape.inner_radius());
    std::optional<Vec3> on_top;
    for (const double steps : {0, 1, -1, 2, -2, 3, -3, 4, -4}) {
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

std::optional<BodyState> set_down(const BodyDef& body, std::span<const Obstacle> obstacles, const Vec3& zenith) {
    const std::optional<RayHit> surface = surface_under(body.state.position, obstacles, zenith, false);
    if (!surface || body.model.shape.kind == ShapeKind::plane) return std::nullopt;
    BodyState state = body.state;
    if (body.model.shape.kind == ShapeKind::box) state.orientation = lying_flat(state.orientation, surface->normal);
    state.position = resting_position(place(body.model.shape, state), *surface, zenith);
    return state;
}

void keep_before_planes(std::span<BodyDef> bodies, std::span<const BodyDef> before, std::span<const Obstacle> planes) {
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
    if (std::abs(height_over_plane(old, plane_of_surface(*surface))) > 0.01 * old.shape.inner_radius()) return body;
    body.state.position = resting_position(place(shape, body.state), *surface, zenith);
    return body;
}

}  // namespace carom
