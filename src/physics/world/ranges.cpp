#include "world/ranges.hpp"

#include "collision/hull.hpp"

#include <algorithm>

namespace carom {
namespace {

// Of the least size. A wedge of that size is about this thick at its middle.
constexpr double thinnest_hull_share = 0.1;

constexpr const char* too_thin = "the hull is flat: it must be at least 1e-05 m thick";

}  // namespace

std::optional<std::string> problem_with(const Shape& shape) {
    if (shape.bore > shape.radius()) return "inner_radius must not be more than the radius";
    if (shape.hull && !(shape.hull->inner_radius >= thinnest_hull_share * limits::size.least)) return too_thin;
    if (!shape.holds_centre_of_mass()) return "shape_offset is too large: it puts the centre of mass outside the shape";
    return std::nullopt;
}

std::optional<std::string> problem_with_points(std::span<const Vec3> points) {
    if (auto problem = problem_with_hull(points)) return problem;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [least, most] = std::ranges::minmax(points, {}, [&](const Vec3& point) { return point[axis]; });
        if (most[axis] - least[axis] < limits::size.least) return too_thin;
        if (most[axis] - least[axis] > limits::size.most) return "the hull must be at most 1e+07 m across";
    }
    return std::nullopt;
}

}  // namespace carom
