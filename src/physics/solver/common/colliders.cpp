#include "solver/common/colliders.hpp"

#include "collision/swept_shape.hpp"

namespace carom {
namespace {

// Beyond this many times the reach, a static ball is as good as flat, and too large for floats.
constexpr double flat_ball_size = 1000;

// As a share of the radius: a few dozen roundings of a float.
constexpr float rounding_slack = 4e-6F;

Collider static_collider(const Vec3& position, const Quat& orientation, const Vec3& half, bool is_box) {
    const auto radius = static_cast<float>(is_box ? glm::length(half) : half.x);
    Collider collider{};
    collider.place = place_row(position, radius, rounding_slack * radius);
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

Quat static_orientation(const Shape& shape, const Quat& orientation) {
    return shape.is_plane() ? turn_up_to(shape.normal) : orientation;
}

std::optional<Collider> clipped_collider(const PlacedShape& fixed, const Quat& orientation, const Vec3& point,
                                         double reach) {
    const SurfaceDistance nearest = distance_from(fixed, point);
    const double distance = nearest.distance;
    const Vec3& outward = nearest.outward;
    if (distance > reach) return std::nullopt;

    // The faces made by the cut are too far off ever to be the nearest way out.
    const double window = 3 * reach + 2 * std::abs(distance);
    const Shape& shape = fixed.shape;
    if (!shape.is_ball() && !shape.is_plane()) {
        const Vec3 own = (point - fixed.centre()) * fixed.axes;
        const Vec3 lower = glm::max(own - window, -shape.half);
        const Vec3 upper = glm::min(own + window, shape.half);
        return static_collider(fixed.centre() + fixed.axes * ((lower + upper) / 2.0), orientation,
                               (upper - lower) / 2.0, true);
    }
    if (shape.is_ball() && shape.radius() < flat_ball_size * reach) {
        return static_collider(fixed.position, orientation, shape.half, false);
    }
    return static_collider(point - outward * (distance + window), shape.is_plane() ? orientation : turn_up_to(outward),
                           Vec3(window), true);
}

}  // namespace carom
