#include "solver/common/colliders.hpp"

#include "collision/swept_shape.hpp"

namespace carom {
namespace {

// Beyond this many times the reach, a static ball is as good as flat, and too large for floats.
constexpr double flat_ball_size = 1000;

Collider static_collider(const Vec3& position, const Quat& orientation, const Vec3& half, bool is_box) {
    const auto radius = static_cast<float>(is_box ? glm::length(half) : half.x);
    Collider collider{};
    collider.place = place_row(position, radius, 4e-6F * radius);
    collider.extent = {{}, radius, to_floats(half), is_box ? radius : 0};
    collider.turn = {
        to_floats({orientation.x, orientation.y, orientation.z}), static_cast<float>(orientation.w), {}, 0};
    return collider;
}

Quat turn_up_to(const Vec3& normal) {
    const Vec3 side = any_perpendicular(normal);
    return glm::quat_cast(Mat3(side, normal, glm::cross(side, normal)));
}

}  // namespace

BodyTraits body_traits(const BodyModel& model, bool exists) {
    const bool has_own_surface = model.surface != BodySurface{};
    if (!model.moves()) return {.has_own_surface = has_own_surface};
    const Shape& shape = model.shape;
    const Vec3 inertia = model.inertia();
    const bool is_box = shape.kind == ShapeKind::box;
    const double mean_inertia = (inertia.x + inertia.y + inertia.z) / 3;
    return {
        .mass = model.mass,
        .inertia = inertia,
        .half = to_floats(shape.half),
        .outer_radius = static_cast<float>(shape.outer_radius()),
        .inner_radius = static_cast<float>(shape.inner_radius()),
        .inverse_root_inertia = to_floats(1.0 / glm::sqrt(inertia)),
        .inverse_mass = static_cast<float>(1 / model.mass),
        .rolling_arm = is_box ? 0 : static_cast<float>(shape.radius() + mean_inertia / (model.mass * shape.radius())),
        .moves = exists,
        .is_box = is_box,
        .has_own_surface = has_own_surface};
}

Quat static_orientation(const Shape& shape, const Quat& orientation) {
    return shape.kind == ShapeKind::plane ? turn_up_to(shape.normal) : orientation;
}

std::optional<Collider> clipped_collider(const PlacedShape& fixed, const Quat& orientation, const Vec3& point,
                                         double reach) {
    const auto [distance, outward] = distance_from(fixed, point);
    if (distance > reach) return std::nullopt;

    // The faces made by the cut are too far off ever to be the nearest way out.
    const double window = 3 * reach + 2 * std::abs(distance);
    const Shape& shape = fixed.shape;
    if (shape.kind == ShapeKind::box) {
        const Vec3 own = (point - fixed.position) * fixed.axes;
        const Vec3 lower = glm::max(own - window, -shape.half);
        const Vec3 upper = glm::min(own + window, shape.half);
        return static_collider(fixed.position + fixed.axes * ((lower + upper) / 2.0), orientation,
                               (upper - lower) / 2.0, true);
    }
    if (shape.kind == ShapeKind::sphere && shape.radius() < flat_ball_size * reach) {
        return static_collider(fixed.position, orientation, shape.half, false);
    }
    return static_collider(point - outward * (distance + window),
                           shape.kind == ShapeKind::plane ? orientation : turn_up_to(outward), Vec3(window), true);
}

}  // namespace carom
