// The hull is grown a point at a time: the triangles that a point can see are replaced by a fan from it to their rim.
// Rounding would tear that surface, so it is decided in whole numbers, on a copy of the points that is stretched to be
// about as thick as it is long. Triangles that lie in one plane are then joined into faces.
#include "collision/hull.hpp"

#include "collision/broad_phase.hpp"
#include "core/assert.hpp"

#include <glm/ext/vector_int3_sized.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <tuple>
#include <utility>

namespace carom {
namespace {

// The stretched points span at most 2, so with this many cells to each unit a triple product fits in 63 bits.
constexpr double grid_cells = 1 << 19;

// As a share of the hull's width in that direction. Points that were typed to four figures still make flat faces.
constexpr double coplanar_share = 2e-4;

// Points that are thinner than this share of their length lie in a plane, but for rounding.
constexpr double least_thickness_share = 1e-6;

using Triangle = std::array<std::size_t, 3>;

// The points in axes in which they fill a box about 1 wide, and four of them that have a volume between them.
struct Stretched {
    std::vector<Vec3> points;
    std::array<std::size_t, 4> first{};
    int dimensions = 0;  // that they span
};

Bounds bounds_around(std::span<const Vec3> points) {
    Bounds bounds{points[0], points[0]};
    for (const Vec3& point : points) bounds = {glm::min(bounds.lower, point), glm::max(bounds.upper, point)};
    return bounds;
}

Stretched stretched(std::span<const Vec3> given) {
    const Bounds bounds = bounds_around(given);
    const Vec3 size = glm::max(bounds.upper - bounds.lower, std::numeric_limits<double>::min());
    Stretched out{.points = std::vector<Vec3>(given.size())};
    std::vector<Vec3> rest;  // of each point, the part that the axes so far do not account for
    for (const Vec3& point : given) rest.push_back((point - given[0]) / size);
    Mat3 axes;
    for (; out.dimensions < 3; ++out.dimensions) {
        const auto farthest = std::ranges::max_element(rest, {}, length_squared);
        const double reach = glm::length(*farthest);
        if (!(reach > least_thickness_share)) return out;
        out.first[out.dimensions + 1] = static_cast<std::size_t>(farthest - rest.begin());
        const Vec3 axis = axes[out.dimensions] = *farthest / reach;
        for (std::size_t i = 0; i < rest.size(); ++i) {
            out.points[i][out.dimensions] = glm::dot(rest[i], axis) / reach;
            rest[i] = across(rest[i], axis);
        }
    }
    // A mirror image would be wound the wrong way round.
    if (glm::determinant(axes) < 0) {
        for (Vec3& point : out.points) point.z = -point.z;
    }
    return out;
}

std::vector<Triangle> hull_triangles(const Stretched& cloud) {
    std::vector<glm::i64vec3> cells;
    for (const Vec3& point : cloud.points) cells.emplace_back(glm::round(point * grid_cells));
    const auto sees = [&](std::size_t point, const Triangle& triangle) {
        const glm::i64vec3 u = cells[triangle[1]] - cells[triangle[0]];
        const glm::i64vec3 v = cells[triangle[2]] - cells[triangle[0]];
        const glm::i64vec3 w = cells[point] - cells[triangle[0]];
        return (u.y * v.z - u.z * v.y) * w.x + (u.z * v.x - u.x * v.z) * w.y + (u.x * v.y - u.y * v.x) * w.z > 0;
    };
    auto [a, b, c, d] = cloud.first;
    if (sees(d, {a, b, c})) std::swap(b, c);
    std::vector<Triangle> triangles{{a, b, c}, {b, a, d}, {c, b, d}, {a, c, d}};
    std::vector<std::pair<std::size_t, std::size_t>> rim;
    for (std::size_t point = 0; point < cells.size(); ++point) {
        rim.clear();
        std::erase_if(triangles, [&](const Triangle& triangle) {
            if (!sees(point, triangle)) return false;
            for (int i = 0; i < 3; ++i) {
                const std::pair edge(triangle[i], triangle[(i + 1) % 3]);
                if (std::erase(rim, std::pair(edge.second, edge.first)) == 0) rim.push_back(edge);
            }
            return true;
        });
        for (const auto& [from, to] : rim) triangles.push_back({from, to, point});
    }
    return triangles;
}

// The corners of the polygon around some points of one plane, by Andrew's monotone chain.
std::vector<std::size_t> outline_of(std::vector<std::size_t> members, std::span<const Vec3> points,
                                    const Vec3& normal) {
    const Vec3 side = any_perpendicular(normal);
    const Vec3 up = glm::cross(normal, side);
    std::ranges::sort(members, {},
                      [&](std::size_t i) { return std::tuple(glm::dot(points[i], side), glm::dot(points[i], up), i); });
    const auto bulge = [&](std::size_t before, std::size_t corner, std::size_t after) {
        return glm::dot(glm::cross(points[corner] - points[before], points[after] - points[before]), normal);
    };
    std::vector<std::size_t> outline;
    for (int half = 0; half < 2; ++half) {
        const std::size_t start = outline.size();
        for (const std::size_t next : members) {
            while (outline.size() >= start + 2 && bulge(outline[outline.size() - 2], outline.back(), next) <= 0)
                outline.pop_back();
            outline.push_back(next);
        }
        outline.pop_back();
        std::ranges::reverse(members);
    }
    // A point on an edge is no corner.
    for (std::size_t i = outline.size(); i-- > 0 && outline.size() > 3;) {
        const std::size_t before = outline[(i + outline.size() - 1) % outline.size()];
        const std::size_t after = outline[(i + 1) % outline.size()];
        if (bulge(before, outline[i], after) <= 8 / grid_cells * glm::distance(points[before], points[after]))
            outline.erase(outline.begin() + static_cast<std::ptrdiff_t>(i));
    }
    return outline;
}

// Larger triangles have the truer planes, so they go first and take the slivers in.
std::vector<std::vector<std::size_t>> joined_faces(std::vector<Triangle> triangles, std::span<const Vec3> points) {
    const auto area = [&](const Triangle& t) {
        return glm::cross(points[t[1]] - points[t[0]], points[t[2]] - points[t[0]]);
    };
    std::ranges::sort(triangles, {}, [&](const Triangle& t) { return std::pair(length_squared(area(t)), t); });
    std::vector<std::vector<std::size_t>> faces;
    while (!triangles.empty() && area(triangles.back()) != Vec3(0)) {
        const Triangle seed = triangles.back();
        triangles.pop_back();
        const Vec3 normal = glm::normalize(area(seed));
        const auto lies_in_plane = [&](std::size_t i) {
            return std::abs(glm::dot(points[i] - points[seed[0]], normal)) <= coplanar_share;
        };
        std::vector<std::size_t> members(seed.begin(), seed.end());
        std::erase_if(triangles, [&](const Triangle& triangle) {
            if (!std::ranges::all_of(triangle, lies_in_plane)) return false;
            members.insert(members.end(), triangle.begin(), triangle.end());
            return true;
        });
        std::vector<std::size_t> outline = outline_of(std::move(members), points, normal);
        if (outline.size() >= 3) faces.push_back(std::move(outline));
    }
    return faces;
}

Mat3 tensor_of_spread(const Mat3& spread) { return Mat3(spread[0][0] + spread[1][1] + spread[2][2]) - spread; }

// Sums over the tetrahedra from the centre to each triangle. Returns the centre of mass.
Vec3 weigh(Hull& hull, std::span<const Triangle> triangles) {
    const auto for_each_triangle = [&](const Vec3& origin, const auto& use) {
        for (const Triangle& t : triangles)
            use(Mat3(hull.given[t[0]] - origin, hull.given[t[1]] - origin, hull.given[t[2]] - origin));
    };
    const Bounds bounds = bounds_around(hull.given);
    const Vec3 middle = (bounds.lower + bounds.upper) / 2.0;
    Vec3 moment(0);
    for_each_triangle(middle, [&](const Mat3& corners) {
        const double volume = glm::determinant(corners) / 6;
        hull.volume += volume;
        moment += volume / 4 * (corners[0] + corners[1] + corners[2]);
    });
    const Vec3 centre = middle + moment / hull.volume;

    Mat3 solid(0);
    Mat3 shell(0);
    double surface = 0;
    for_each_triangle(centre, [&](const Mat3& corners) {
        const Vec3 sum = corners[0] + corners[1] + corners[2];
        const Mat3 products = corners * glm::transpose(corners) + glm::outerProduct(sum, sum);
        const double area = glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
        solid += products * (glm::determinant(corners) / 120);
        shell += products * (area / 12);
        surface += area;
    });
    // Taking the spreads apart first keeps the least moment of a needle from being lost beside the others.
    const InertiaTensor spread = principal_inertia(solid / hull.volume);
    const Vec3& along = spread.moments;
    hull.solid = {{along.y + along.z, along.x + along.z, along.x + along.y}, spread.axes};
    shell = tensor_of_spread(shell / surface);
    hull.shell = {shell[0][0], shell[1][1], shell[2][2]};
    hull.size = bounds.upper - bounds.lower;
    return centre;
}

void add_hull_face(Hull& hull, std::span<const std::uint16_t> outline) {
    Hull::Face face{.first = static_cast<std::uint16_t>(hull.outlines.size()),
                    .count = static_cast<std::uint16_t>(outline.size())};
    const Vec3& origin = hull.corners[outline[0]];
    for (std::size_t i = 2; i < outline.size(); ++i)
        face.normal += glm::cross(hull.corners[outline[i - 1]] - origin, hull.corners[outline[i]] - origin);
    face.normal = glm::normalize(face.normal);
    face.height = glm::dot(hull.corners[hull.leading_corner(face.normal)], face.normal);
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const std::uint16_t corner = outline[i];
        const Vec3 edge = hull.corners[outline[(i + 1) % outline.size()]] - hull.corners[corner];
        hull.outlines.push_back(corner);
        hull.edges.push_back({glm::normalize(edge), glm::length(edge)});
        hull.warp = std::max(hull.warp, face.height - glm::dot(hull.corners[corner], face.normal));
    }
    hull.inner_radius = std::min(hull.inner_radius, face.height);
    hull.faces.push_back(face);
}

void list_fans(Hull& hull) {
    std::vector<std::vector<Hull::Fan>> by_corner(hull.corners.size());
    for (std::size_t face = 0; face < hull.faces.size(); ++face) {
        const std::span<const std::uint16_t> outline = hull.outline(hull.faces[face]);
        for (std::size_t i = 0; i < outline.size(); ++i) {
            by_corner[outline[(i + 1) % outline.size()]].push_back(
                {static_cast<std::uint16_t>(face), outline[i], outline[(i + 2) % outline.size()],
                 static_cast<std::uint16_t>(hull.faces[face].first + (i + 1) % outline.size())});
        }
    }
    hull.first_fan.push_back(0);
    for (const std::vector<Hull::Fan>& some : by_corner) {
        hull.fans.insert(hull.fans.end(), some.begin(), some.end());
        hull.first_fan.push_back(static_cast<std::uint16_t>(hull.fans.size()));
    }
}

void write_rows(Hull& hull) {
    const auto row = [](const Vec3& first, std::size_t first_number, const Vec3& second, std::size_t second_number) {
        return HullRow<float>{to_floats(first), static_cast<float>(first_number), to_floats(second),
                              static_cast<float>(second_number)};
    };
    for (std::size_t corner = 0; corner < hull.corners.size(); ++corner) {
        const std::size_t next = std::min(corner + 1, hull.corners.size() - 1);
        if (corner % 2 == 0) hull.corner_rows.push_back(row(hull.corners[corner], corner, hull.corners[next], next));
        for (const Hull::Fan& fan : hull.fans_at(corner)) {
            const std::uint16_t other = hull.face_beside(corner, fan);
            hull.fan_rows.push_back(
                row(hull.edges[fan.edge].way, fan.face, hull.faces[fan.face].normal - hull.faces[other].normal, other));
        }
    }
    for (const Hull::Face& face : hull.faces) {
        const std::size_t count = std::min<std::size_t>(face.count, most_outline_corners);
        const auto corner = [&](std::size_t i) {
            return hull.corners[hull.outline(face)[i < count ? i * face.count / count : 0]];
        };
        HullFaceRows& rows = hull.face_rows.emplace_back();
        rows.head = row(face.normal, count, Vec3(0), face.count);
        for (std::size_t i = 0; i < most_outline_corners; i += 2)
            rows.corners[i / 2] = row(corner(i), 0, corner(i + 1), 0);
    }
}

}  // namespace

std::optional<std::string> problem_with_hull(std::span<const Vec3> points) {
    const std::string count = std::to_string(points.size());
    if (points.size() < 4) return "a hull needs at least 4 points, not " + count;
    if (points.size() > most_hull_points)
        return "too many points: a hull may have at most " + std::to_string(most_hull_points) + ", not " + count;
    constexpr std::array places{"at one spot", "on one line", "in one plane"};
    const int dimensions = stretched(points).dimensions;
    if (dimensions == 3) return std::nullopt;
    return std::string("the hull is flat: its points all lie ") + places[dimensions] + ", so it has no volume";
}

std::shared_ptr<const Hull> convex_hull(std::span<const Vec3> points) {
    const Stretched cloud = stretched(points);
    CAROM_ASSERT(cloud.dimensions == 3 && points.size() <= most_hull_points);
    const std::vector<Triangle> triangles = hull_triangles(cloud);
    auto hull = std::make_shared<Hull>();
    hull->given.assign(points.begin(), points.end());
    const Vec3 centre = weigh(*hull, triangles);

    constexpr std::uint16_t unused = 0xffff;
    std::vector<std::uint16_t> corner_of(points.size(), unused);
    std::vector<std::vector<std::uint16_t>> outlines;
    for (const std::vector<std::size_t>& face : joined_faces(triangles, cloud.points)) {
        outlines.emplace_back();
        for (const std::size_t point : face) {
            if (corner_of[point] == unused) {
                corner_of[point] = static_cast<std::uint16_t>(hull->corners.size());
                hull->corners.push_back(points[point] - centre);
                hull->outer_radius = std::max(hull->outer_radius, glm::length(hull->corners.back()));
            }
            outlines.back().push_back(corner_of[point]);
        }
    }
    hull->inner_radius = infinity;
    for (const std::vector<std::uint16_t>& outline : outlines) add_hull_face(*hull, outline);
    list_fans(*hull);
    write_rows(*hull);
    return hull;
}

}  // namespace carom
