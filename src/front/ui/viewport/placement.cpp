#include "ui/viewport/placement.hpp"

#include "collision/contact_points.hpp"
#include "session/session.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr int most_strides = 2000;  // a frame; a longer way is finished in the next
constexpr int most_pushes = 12;
constexpr double overlap_ignored = 1e-9;  // m

// Pushes `body` out of the others. False if it is wedged.
bool push_clear(PlacedShape& body, std::span<const PlacedShape> others, const Vec3& fixed_axis) {
    for (int pass = 0; pass < most_pushes; ++pass) {
        bool is_clear = true;
        for (const PlacedShape& other : others) {
            const Gap gap = gap_between(other, body);
            if (gap.distance > -overlap_ignored) continue;
            is_clear = false;
            const Vec3 way_out = across(gap.normal, fixed_axis);
            body.position -= way_out * (gap.distance / std::max(length_squared(way_out), 0.05));
        }
        if (is_clear) return true;
    }
    return false;
}

}  // namespace

Gap gap_between(const PlacedShape& a, const PlacedShape& b) {
    const bool has_plane = a.shape.kind == ShapeKind::plane || b.shape.kind == ShapeKind::plane;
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

Placement slide_body(const Session& session, BodyId body, const Vec3& from, const Vec3& wanted,
                     const Vec3& fixed_axis) {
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
            shape.kind == ShapeKind::plane || glm::distance(states[id].position, wanted) < reach + shape.outer_radius();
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
        if (glm::distance(own.position, before) < 1e-6 * stride) break;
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

}  // namespace carom
