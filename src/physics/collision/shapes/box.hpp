// The geometry of a box. `Shape::half` holds half its edge lengths.
#pragma once

#include "collision/ray.hpp"

#include <algorithm>

namespace carom {

struct BoxGeometry {
    static constexpr std::array dimensions{
        Dimension{"size", "Size", size_meaning, DimensionKind::size, [](const Shape& box) { return box.size(); },
                  [](const Shape& /*box*/, const Vec3& size) { return Shape::box(size); }}};

    static Shape fitting(const Vec3& size) { return Shape::box(size); }
    static Shape scaled(const Shape& box, double factor) { return Shape::box(box.size() * factor); }
    static Shape stretched(const Shape& box, int axis, double size) {
        return Shape::box(with_component(box.size(), axis, size));
    }

    static double outer_radius(const Shape& box) { return glm::length(box.half); }
    static double inner_radius(const Shape& box) { return std::min(box.half.x, std::min(box.half.y, box.half.z)); }
    static double rounding_radius(const Shape& /*box*/) { return 0; }

    static double volume(const Shape& box) { return 8 * (box.half.x * box.half.y * box.half.z); }
    static InertiaTensor solid_inertia(const Shape& box, double mass) {
        return mass / 3 * sums_of_others(box.half * box.half);
    }

    // Each pair of faces is a pair of plates, with its share of the area.
    static Vec3 shell_inertia(const Shape& box, double mass) {
        const Vec3& half = box.half;
        const Vec3 areas(half.y * half.z, half.x * half.z, half.x * half.y);
        return mass * sums_of_others(half * half * (1.0 + 2.0 * areas / (areas.x + areas.y + areas.z)) / 3.0);
    }

    static Vec3 support(const Shape& box, const Vec3& direction) {
        return {std::copysign(box.half.x, direction.x), std::copysign(box.half.y, direction.y),
                std::copysign(box.half.z, direction.z)};
    }
    static double extent(const Shape& box, const Vec3& direction) {
        return std::abs(direction.x) * box.half.x + std::abs(direction.y) * box.half.y +
               std::abs(direction.z) * box.half.z;
    }

    static SurfaceDistance distance(const PlacedShape& box, const Vec3& point) {
        const Vec3 own = (point - box.centre()) * box.axes;
        const Vec3 outside = own - glm::clamp(own, -box.shape.half, box.shape.half);
        if (const double gap = glm::length(outside); gap > 0) return {gap, box.axes * (outside / gap)};

        // Inside, the nearest face decides. In a tie the way out is up.
        const Vec3 height = glm::abs(own) - box.shape.half;
        const int axis = height.y >= std::max(height.x, height.z) ? 1 : height.x >= height.z ? 0 : 2;
        return {height[axis], own[axis] < 0 ? -box.axes[axis] : box.axes[axis]};
    }

    // The slab method (Kay and Kajiya, "Ray Tracing Complex Scenes", 1986): the ray is in the box while it is between
    // all three pairs of faces.
    static std::optional<RayHit> ray_entry(const PlacedShape& box, const Ray& ray) {
        double enter = -infinity;
        double leave = infinity;
        Vec3 normal(0);
        for (int i = 0; i < 3; ++i) {
            const double start = glm::dot(ray.origin - box.centre(), box.axes[i]);
            const double rate = glm::dot(ray.direction, box.axes[i]);
            if (rate == 0) {
                if (std::abs(start) > box.shape.half[i]) return std::nullopt;
                continue;
            }
            const double near_face = -std::copysign(box.shape.half[i], rate);
            if (const double along = (near_face - start) / rate; along > enter) {
                enter = along;
                normal = rate > 0 ? -box.axes[i] : box.axes[i];
            }
            leave = std::min(leave, (-near_face - start) / rate);
        }
        if (enter > leave) return std::nullopt;
        return ray.hit_at(enter, normal);
    }

private:
    // The moment about each axis comes from the spread of the mass along the other two.
    static Vec3 sums_of_others(const Vec3& v) { return {v.y + v.z, v.x + v.z, v.x + v.y}; }
};

}  // namespace carom
