#include "render/lens.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

double spread_at(const Lens& lens, double depth) { return lens.perspective ? depth / lens.distance : 1; }

// How far inside each side of the view a point is. Each is linear in the point.
std::array<double, 6> insides(const Lens& lens, const Vec3& point) {
    constexpr double margin = 60;
    const double depth = lens.depth_of(point);
    const Vec2 reach = (lens.size / 2.0 + margin) * (spread_at(lens, depth) / lens.zoom);
    const double x = glm::dot(point - lens.target, lens.right);
    const double y = glm::dot(point - lens.target, lens.up);
    return {depth - lens.nearest(), lens.farthest() - depth, reach.x - x, reach.x + x, reach.y - y, reach.y + y};
}

}  // namespace

std::optional<Vec2> project(const Lens& lens, const Vec3& point) {
    const double depth = lens.depth_of(point);
    if (lens.perspective && !(depth > lens.nearest() / 2)) return std::nullopt;
    const Vec3 offset = point - lens.target;
    const Vec2 flat(glm::dot(offset, lens.right), -glm::dot(offset, lens.up));
    return lens.size / 2.0 + flat * (lens.zoom / spread_at(lens, depth));
}

Vec3 unproject(const Lens& lens, const Vec2& place, double depth) {
    const Vec2 flat = (place - lens.size / 2.0) * (spread_at(lens, depth) / lens.zoom);
    return lens.target + (lens.right * flat.x - lens.up * flat.y + lens.forward * (depth - lens.distance));
}

double metres_per_point(const Lens& lens, const Vec3& point) {
    return spread_at(lens, std::max(lens.depth_of(point), lens.nearest())) / lens.zoom;
}

Vec3 line_of_sight(const Lens& lens, const Vec3& point) {
    const Vec3 from_eye = point - lens.eye();
    return lens.perspective && from_eye != Vec3(0) ? glm::normalize(from_eye) : lens.forward;
}

double distance_to_segment(const Vec2& place, const Vec2& from, const Vec2& to) {
    const Vec2 run = to - from;
    const double along = run == Vec2(0) ? 0 : std::clamp(glm::dot(place - from, run) / glm::dot(run, run), 0.0, 1.0);
    return glm::distance(place, from + run * along);
}

bool clip_to_view(const Lens& lens, Vec3& from, Vec3& to) {
    const auto start = insides(lens, from);
    const auto end = insides(lens, to);
    double first = 0;
    double last = 1;
    for (std::size_t side = 0; side < start.size(); ++side) {
        if (!(start[side] >= 0 || end[side] >= 0)) return false;
        if (start[side] < 0) first = std::max(first, start[side] / (start[side] - end[side]));
        if (end[side] < 0) last = std::min(last, start[side] / (start[side] - end[side]));
    }
    if (first > last) return false;
    const Vec3 whole = to - from;
    if (last < 1) to = from + whole * last;
    from += whole * first;
    return true;
}

}  // namespace carom
