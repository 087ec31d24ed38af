// Rays, for picking with the mouse and for lines of sight.
#pragma once

#include "collision/shape.hpp"

#include <optional>

namespace carom {

struct RayHit {
    double distance = 0;
    Vec3 point{0};
    Vec3 normal{0};
};

struct Ray {
    Vec3 origin{0};
    Vec3 direction{0, 0, -1};  // unit

    RayHit hit_at(double distance, const Vec3& normal) const {
        return {distance, origin + distance * direction, normal};
    }
};

// Where the ray enters the shape. A ray that starts inside misses, so the camera can look out of a wall.
std::optional<RayHit> cast_ray(const Ray& ray, const PlacedShape& target);

}  // namespace carom
