#include "view/drag_plane.hpp"

#include "view/camera.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double steepest_for_upright = 0.7;  // sine of the eye's pitch: about 45°
constexpr double throw_span = 0.08;           // s over which the hand's velocity is taken
constexpr double resting_pause = 0.12;        // s without motion; on a touchpad the click comes well after the stroke
constexpr double shortest_stroke = 0.008;     // s; events can arrive in a bunch, which would read as a huge speed
constexpr double least_sight_slope = 0.1;     // cosine between the line of sight and the plane's normal
constexpr double depth_per_notch = 1.04;      // of the wheel; small enough to line one body up with another

}  // namespace

DragPlane drag_plane_through(const Lens& lens, const Vec3& point) {
    const double rise = glm::dot(lens.forward, lens.zenith);
    if (std::abs(rise) > steepest_for_upright) return {point, rise > 0 ? lens.zenith : -lens.zenith};
    return {point, glm::normalize(across(lens.forward, lens.zenith))};
}

DragPlane squared_plane_through(const Lens& lens, const Vec3& point) {
    const Vec3 facing = drag_plane_through(lens, point).normal;
    const Vec3 size = glm::abs(facing);
    const int axis = size.z >= size.x && size.z >= size.y ? 2 : size.y >= size.x ? 1 : 0;
    return {point, with_component(Vec3(0), axis, facing[axis] > 0 ? 1 : -1)};
}

Vec3 squared_up(const Vec3& run) {
    constexpr double least_share = 0.14;  // the sine of 8°
    return glm::mix(run, Vec3(0), glm::lessThan(glm::abs(run), Vec3(least_share * glm::length(run))));
}

Vec3 point_under(const DragPlane& plane, const Lens& lens, const Vec2& place) {
    const Ray ray = ray_through(lens, place);
    // Near the plane's horizon the point would run off to infinity.
    const double slope = std::max(glm::dot(ray.direction, plane.normal), least_sight_slope);
    double distance = glm::dot(plane.point - ray.origin, plane.normal) / slope;
    if (!lens.perspective) {
        const Vec3 point = ray.origin + ray.direction * distance;
        return across(point, plane.normal) + plane.normal * glm::dot(plane.point, plane.normal);
    }
    const double nearest = distance / 3;
    for (const PlacedShape& floor : plane.floors) {
        if (const auto hit = cast_ray(ray, floor)) distance = std::min(distance, std::max(hit->distance, nearest));
    }
    return ray.origin + ray.direction * distance;
}

void push_drag_plane(DragPlane& plane, const Lens& lens, double notches) {
    if (!lens.perspective) return;
    const double depth = glm::dot(plane.point - lens.eye(), plane.normal);
    const double pushed =
        std::clamp(depth * std::pow(depth_per_notch, notches), lens.distance / 20, lens.distance * 20);
    plane.point += plane.normal * (pushed - depth);
}

Vec3 recent_velocity(std::span<const MouseSample> path, double now, const DragPlane& plane, const Lens& lens) {
    // The release repeats the last place; the stroke ended when the mouse first got there.
    while (path.size() > 1 && path.back().place == path[path.size() - 2].place) path = path.first(path.size() - 1);
    if (path.size() < 2 || now - path.back().time > resting_pause) return Vec3(0);

    const MouseSample& last = path.back();
    std::size_t first = path.size() - 2;
    while (first > 0 && last.time - path[first].time < throw_span) {
        if (path[first].time - path[first - 1].time > resting_pause) break;  // the stroke began here
        --first;
    }
    const double seconds = std::max(last.time - path[first].time, shortest_stroke);
    return (point_under(plane, lens, last.place) - point_under(plane, lens, path[first].place)) / seconds;
}

}  // namespace carom
