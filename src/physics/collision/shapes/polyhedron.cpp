#include "collision/shapes/polyhedron.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace carom {
namespace {

Shape polyhedron(ShapeKind kind, std::span<const Vec3> points) {
    Shape shape{.kind = kind, .half = Vec3(0), .hull = convex_hull(points)};
    for (const Vec3& corner : shape.hull->corners) shape.half = glm::max(shape.half, glm::abs(corner));
    return shape;
}

}  // namespace

Shape Shape::wedge(const Vec3& size) {
    const std::array<Vec3, 6> points{
        {{0, 0, 0}, {size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}, {size.x, 0, size.z}, {0, size.y, size.z}}};
    return polyhedron(ShapeKind::wedge, points);
}

Shape Shape::hull_of(std::span<const Vec3> points) { return polyhedron(ShapeKind::hull, points); }

Shape HullGeometry::with_size(const Shape& own, const Vec3& size) {
    if (size == own.size()) return own;
    std::vector<Vec3> points = own.hull->given;
    Vec3 lowest(infinity);
    for (const Vec3& point : points) lowest = glm::min(lowest, point);
    const Vec3 middle = lowest + own.size() / 2.0;
    for (Vec3& point : points) point = middle + (point - middle) / own.size() * size;
    return problem_with_hull(points) ? own : Shape::hull_of(points);
}

// Three hexagons, one above another. It stands on the lowest.
Shape HullGeometry::fitting(const Vec3& size) {
    std::vector<Vec3> points;
    for (const auto& [height, width] : {std::pair(-0.5, 0.5), std::pair(0.125, 1.0), std::pair(0.5, 0.5)}) {
        for (const Vec3& corner : {Vec3(0.5, 0, 0), Vec3(0.25, 0, 0.5), Vec3(-0.25, 0, 0.5)}) {
            for (const double way : {width, -width}) points.push_back((way * corner + Vec3(0, height, 0)) * size);
        }
    }
    return Shape::hull_of(points);
}

SurfaceDistance PolyhedronGeometry::distance(const PlacedShape& placed, const Vec3& point) {
    const Hull& hull = *placed.shape.hull;
    const Vec3 own = (point - placed.centre()) * placed.axes;
    const auto height_over = [&](const Hull::Face& face) { return glm::dot(own, face.normal) - face.height; };
    const auto for_each_edge = [&](const Hull::Face& face, const auto& use) {
        for (int i = face.first; i < face.first + face.count; ++i)
            use(own - hull.corners[hull.outlines[i]], hull.edges[i]);
    };

    // If any face is nearest, it is the one that the point stands highest over.
    std::size_t top = 0;
    double height = -infinity;
    for (std::size_t i = 0; i < hull.faces.size(); ++i) {
        const double here = height_over(hull.faces[i]);
        top = here > height ? i : top;
        height = std::max(height, here);
    }
    const Hull::Face& highest = hull.faces[top];
    double room = infinity;
    for_each_edge(highest, [&](const Vec3& out, const Hull::Edge& edge) {
        room = std::min(room, glm::dot(glm::cross(highest.normal, edge.way), out));
    });
    const SurfaceDistance nearest{height, placed.axes * highest.normal, ShapePart::face, std::max(room, 0.0)};
    if (room >= 0 || nearest.distance <= 0) return nearest;

    double least = infinity;
    Vec3 away(0);
    Vec3 way(0);  // of the nearest edge, or zero at a corner
    for (const Hull::Face& face : hull.faces) {
        if (height_over(face) <= 0) continue;
        for_each_edge(face, [&](const Vec3& out, const Hull::Edge& edge) {
            const double along = glm::dot(out, edge.way);
            const Vec3 aside = out - edge.way * std::clamp(along, 0.0, edge.length);
            if (!(length_squared(aside) < least)) return;
            least = length_squared(aside);
            away = aside;
            way = along > 0 && along < edge.length ? edge.way : Vec3(0);
        });
    }
    if (!(least > 0 && least < infinity)) return nearest;
    return {std::sqrt(least), placed.axes * (away / std::sqrt(least)),
            way != Vec3(0) ? ShapePart::edge : ShapePart::corner, 0, placed.axes * way};
}

// The ray is inside while it is behind every face.
std::optional<RayHit> PolyhedronGeometry::ray_entry(const PlacedShape& placed, const Ray& ray) {
    const Vec3 origin = (ray.origin - placed.centre()) * placed.axes;
    const Vec3 direction = ray.direction * placed.axes;
    double enter = -infinity;
    double leave = infinity;
    Vec3 normal(0);
    for (const Hull::Face& face : placed.shape.hull->faces) {
        const double depth = face.height - glm::dot(origin, face.normal);
        const double rate = glm::dot(direction, face.normal);
        if (rate == 0 && depth < 0) return std::nullopt;
        if (rate > 0) leave = std::min(leave, depth / rate);
        if (rate < 0 && depth / rate > enter) {
            enter = depth / rate;
            normal = face.normal;
        }
    }
    if (enter > leave) return std::nullopt;
    return ray.hit_at(enter, placed.axes * normal);
}

}  // namespace carom
