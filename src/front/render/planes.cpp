#include "render/planes.hpp"

#include <algorithm>

namespace carom {
namespace {

using Polygon = std::vector<Vec3>;

// Cutting each plane by all the others would take too long in a scene of thousands.
constexpr std::size_t most_cutting_planes = 64;

Polygon rectangle(const Vec3& middle, const Vec3& u, const Vec3& v) {
    return {middle - u - v, middle + u - v, middle + u + v, middle - u + v};
}

Polygon part_in_front(const Polygon& polygon, const Vec3& point, const Vec3& normal) {
    Polygon kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Vec3& from = polygon[i];
        const Vec3& to = polygon[(i + 1) % polygon.size()];
        const double start = glm::dot(from - point, normal);
        const double end = glm::dot(to - point, normal);
        if (start >= 0) kept.push_back(from);
        if ((start >= 0) != (end >= 0)) kept.push_back(from + (to - from) * (start / (start - end)));
    }
    return kept;
}

template <class Chart>
void add_fan(const Polygon& polygon, const Plane& plane, const Lens& lens, Chart chart, std::vector<PlaneVertex>& out) {
    for (std::size_t i = 2; i < polygon.size(); ++i) {
        for (const Vec3& corner : {polygon[0], polygon[i - 1], polygon[i]}) {
            out.push_back({corner - lens.target, plane.normal, chart(corner), plane.color});
        }
    }
}

// A rectangle across the light, from the lens's target.
struct Footprint {
    Vec2 lower{infinity};
    Vec2 upper{-infinity};

    double area() const { return (upper.x - lower.x) * (upper.y - lower.y); }
};

// Soft shadows are most of a plane's cost, so they are looked for only under the bodies.
std::vector<Footprint> shadow_footprints(const Frame& frame, const Light& light, double blur) {
    constexpr std::size_t most_footprints = 64;
    std::vector<Footprint> each;
    Footprint all;
    double area = 0;
    for (const ShapeKind kind : all_shape_kinds) {
        const bool may_reach_corner = shape_traits(kind).turning_moves_surface;
        for (const Solid& solid : frame.solids.of(kind)) {
            const Vec3 centre(solid.position[0], solid.position[1], solid.position[2]);
            const Vec3 half(solid.half[0], solid.half[1], solid.half[2]);
            const double reach = (may_reach_corner ? glm::length(half) : half.x) + blur;
            const Vec2 middle(glm::dot(centre, light.u), glm::dot(centre, light.v));
            all = {glm::min(all.lower, middle - reach), glm::max(all.upper, middle + reach)};
            area += square(2 * reach);
            if (each.size() <= most_footprints) each.push_back({middle - reach, middle + reach});
        }
    }
    return each.size() > most_footprints || area > all.area() ? std::vector{all} : each;
}

Polygon part_under(Polygon polygon, const Footprint& footprint, const Light& light, const Vec3& origin) {
    const Vec3 lower = origin + light.u * footprint.lower.x + light.v * footprint.lower.y;
    const Vec3 upper = origin + light.u * footprint.upper.x + light.v * footprint.upper.y;
    for (const Vec3& axis : {light.u, light.v})
        polygon = part_in_front(part_in_front(polygon, lower, axis), upper, -axis);
    return polygon;
}

void add_face(const Frame& frame, const Light& light, const Plane& plane, const std::vector<Footprint>& footprints,
              PlaneTriangles& out) {
    const Lens& lens = frame.lens;
    const double height = glm::dot(lens.target - plane.point, plane.normal);
    const Vec3 middle = lens.target - plane.normal * height;
    const Vec3 u = any_perpendicular(plane.normal);
    const Vec3 v = glm::cross(plane.normal, u);
    // A wall fades sooner than a floor, or it would fill the whole sky.
    const double reach = std::max(lens.distance, std::abs(height)) *
                         (std::abs(glm::dot(plane.normal, lens.zenith)) > 0.5 || frame.planes.size() == 1 ? 3.5 : 1.3);

    Polygon polygon = rectangle(middle, u * reach, v * reach);
    for (std::size_t i = 0; i < std::min(frame.planes.size(), most_cutting_planes); ++i) {
        const Plane& other = frame.planes[i];
        const bool parallel = length_squared(glm::cross(other.normal, plane.normal)) < 1e-18;
        if (!parallel) polygon = part_in_front(polygon, other.point, other.normal);
    }
    const Vec2 phase(std::fmod(glm::dot(middle, u), frame.grid_step), std::fmod(glm::dot(middle, v), frame.grid_step));
    const auto chart = [&](const Vec3& corner) {
        const Vec2 flat(glm::dot(corner - middle, u), glm::dot(corner - middle, v));
        return glm::vec4((flat + phase) / frame.grid_step, flat / reach);
    };
    add_fan(polygon, plane, lens, chart, out.faces);
    if (glm::dot(plane.normal, light.toward) <= 0) return;
    for (const Footprint& footprint : footprints)
        add_fan(part_under(polygon, footprint, light, lens.target), plane, lens, chart, out.shaded);
}

void add_section(const Frame& frame, const Plane& plane, std::vector<PlaneVertex>& out) {
    const Lens& lens = frame.lens;
    const Vec2 half = lens.size / lens.zoom;
    const Vec3 behind_all = lens.eye() + lens.forward * (0.98 * lens.farthest());
    const Vec3 along = glm::cross(lens.forward, plane.normal);
    const Vec3 edge = plane.point + plane.normal / lens.zoom;
    Polygon kept = part_in_front(rectangle(behind_all, lens.right * half.x, lens.up * half.y), edge, -plane.normal);
    // The hatching repeats every 12 points, and stays put while the view pans.
    const double phase = std::fmod(glm::dot(lens.target, along) * lens.zoom, 12);
    const auto chart = [&](const Vec3& corner) {
        return glm::vec4(glm::dot(corner - lens.target, along) * lens.zoom + phase,
                         glm::dot(plane.point - corner, plane.normal) * lens.zoom, 0, 0);
    };
    // Ramps and walls stand on a level floor. Where other solids meet, each keeps the part that is deeper in it, as a
    // picture frame is mitred.
    const auto is_level = [&](const Plane& one) { return glm::dot(one.normal, lens.zenith) > 1 - 1e-9; };
    for (std::size_t i = 0; i < std::min(frame.planes.size(), most_cutting_planes); ++i) {
        const Plane& other = frame.planes[i];
        const Vec3 slope = other.normal - plane.normal;
        if (std::abs(glm::dot(other.normal, lens.forward)) > 1e-6 || length_squared(slope) < 1e-12) continue;
        if (is_level(other)) kept = part_in_front(kept, other.point, other.normal);
        if (is_level(other) || is_level(plane)) continue;
        const double level = glm::dot(other.point, other.normal) - glm::dot(plane.point, plane.normal);
        kept = part_in_front(kept, slope * (level / length_squared(slope)), slope);
    }
    add_fan(kept, plane, lens, chart, out);
}

}  // namespace

Light light_for(const Frame& frame) {
    const Vec3& zenith = frame.lens.zenith;
    const Vec3 usual = upright_axes(zenith) * glm::normalize(Vec3(-0.42, 0.84, 0.34));
    const bool has_floor = std::any_of(frame.planes.begin(), frame.planes.end(),
                                       [&](const Plane& plane) { return glm::dot(plane.normal, zenith) > 0.5; });
    const Vec3 toward =
        has_floor || frame.planes.size() != 1 ? usual : glm::normalize(frame.planes[0].normal + 0.55 * usual);
    const Vec3 u = any_perpendicular(toward);
    return {toward, u, glm::cross(toward, u)};
}

void cut_planes(const Frame& frame, const Light& light, double blur, PlaneTriangles& out) {
    const Lens& lens = frame.lens;
    const std::vector<Footprint> footprints = shadow_footprints(frame, light, blur);
    out.shaded.clear();
    out.faces.clear();
    out.sections.clear();
    for (const Plane& plane : frame.planes) {
        const double facing = glm::dot(lens.perspective ? lens.eye() - plane.point : -lens.forward, plane.normal);
        if (!lens.perspective && std::abs(facing) <= 1e-6) {
            add_section(frame, plane, out.sections);
        } else if (facing > 0) {
            add_face(frame, light, plane, footprints, out);
        }
    }
}

}  // namespace carom
