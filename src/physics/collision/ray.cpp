#include "collision/ray.hpp"

#include <algorithm>

namespace carom {
namespace {

std::optional<RayHit> hit_at(const Ray& ray, double distance, const Vec3& normal) {
    if (distance < 0) return std::nullopt;
    return RayHit{distance, ray.origin + distance * ray.direction, normal};
}

std::optional<RayHit> cast_at_sphere(const Ray& ray, const PlacedShape& sphere) {
    const Vec3 to_centre = sphere.position - ray.origin;
    const double half_chord_squared = square(sphere.shape.radius()) - length_squared(across(to_centre, ray.direction));
    if (half_chord_squared < 0) return std::nullopt;
    const double distance = glm::dot(to_centre, ray.direction) - std::sqrt(half_chord_squared);
    return hit_at(ray, distance, (distance * ray.direction - to_centre) / sphere.shape.radius());
}

std::optional<RayHit> cast_at_box(const Ray& ray, const PlacedShape& box) {
    double enter = -infinity;
    double leave = infinity;
    Vec3 normal(0);
    for (int i = 0; i < 3; ++i) {
        const double start = glm::dot(ray.origin - box.position, box.axes[i]);
        const double rate = glm::dot(ray.direction, box.axes[i]);
        if (rate == 0) {
            if (std::abs(start) > box.shape.half[i]) return std::nullopt;
            continue;
        }
        const double near_face = -std::copysign(box.shape.half[i], rate);
        if (const double distance = (near_face - start) / rate; distance > enter) {
            enter = distance;
            normal = rate > 0 ? -box.axes[i] : box.axes[i];
        }
        leave = std::min(leave, (-near_face - start) / rate);
    }
    if (enter > leave) return std::nullopt;
    return hit_at(ray, enter, normal);
}

std::optional<RayHit> cast_at_plane(const Ray& ray, const PlacedShape& plane) {
    const double rate = glm::dot(ray.direction, plane.shape.normal);
    if (rate >= 0) return std::nullopt;
    return hit_at(ray, glm::dot(plane.position - ray.origin, plane.shape.normal) / rate, plane.shape.normal);
}

}  // namespace

std::optional<RayHit> cast_ray(const Ray& ray, const PlacedShape& target) {
    switch (target.shape.kind) {
        case ShapeKind::sphere: return cast_at_sphere(ray, target);
        case ShapeKind::box: return cast_at_box(ray, target);
        case ShapeKind::plane: return cast_at_plane(ray, target);
    }
    return std::nullopt;
}

}  // namespace carom
