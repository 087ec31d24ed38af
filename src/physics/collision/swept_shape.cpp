// Both tests are by separating axes: two convex shapes are apart if their extents along some direction do not overlap.
// Only the likeliest directions are tried, so some pairs that are apart get through.
#include "collision/swept_shape.hpp"

#include "collision/shapes/geometry.hpp"
#include "core/assert.hpp"

#include <algorithm>

namespace carom {
namespace {

// A sweep together with its kind's geometry, which is looked up once for all the directions that are tried.
template <class Geometry>
class SweepReach {
public:
    SweepReach(const SweptShape& swept, Geometry /*geometry*/)
        : swept_(swept), outer_radius_(swept.placed.shape.outer_radius()) {}

    // How far the sweep reaches from its position along a unit direction.
    double along(const Vec3& direction) const {
        return turned_extent(direction * swept_.placed.axes) + glm::dot(glm::abs(direction), swept_.wander) +
               swept_.margin;
    }

    // The same along one of the world's axes, forwards (1) or backwards (-1).
    double along_axis(int axis, double way) const {
        const Mat3& axes = swept_.placed.axes;
        return turned_extent(way * Vec3(axes[0][axis], axes[1][axis], axes[2][axis])) + swept_.wander[axis] +
               swept_.margin;
    }

private:
    double turned_extent(const Vec3& own_direction) const {
        return std::min(outer_radius_, extent_of(Geometry(), swept_.placed.shape, own_direction) + swept_.swing);
    }

    const SweptShape& swept_;
    double outer_radius_;
};

// Tries the own axes of each shape that has any to speak of, and its normal nearest to the other's centre.
template <class ReachA, class ReachB>
bool has_separating_axis(const PlacedShape& a, const PlacedShape& b, const ReachA& reach_a, const ReachB& reach_b) {
    const Vec3 offset = b.position - a.position;
    const auto separates = [&](const Vec3& axis) {
        const double apart = glm::dot(offset, axis);
        const Vec3 a_to_b = axis * std::copysign(1.0, apart);
        return std::abs(apart) > reach_a.along(a_to_b) + reach_b.along(-a_to_b);
    };
    const auto any_axis_of = [&](const PlacedShape& own, const Vec3& other) {
        return own.shape.turning_moves_surface() &&
               (separates(own.axes[0]) || separates(own.axes[1]) || separates(own.axes[2]) ||
                separates(distance_from(own, other).outward));
    };
    return any_axis_of(a, b.position) || any_axis_of(b, a.position);
}

}  // namespace

Bounds bounds_of(const SweptShape& swept) {
    const Vec3& centre = swept.placed.position;
    if (swept.placed.shape.is_ball()) {
        const Vec3 half = swept.wander + (swept.placed.shape.radius() + swept.margin);
        return {centre - half, centre + half};
    }
    return with_geometry(swept.placed.shape.kind, [&](auto geometry) {
        const SweepReach reach(swept, geometry);
        return Bounds{centre - Vec3(reach.along_axis(0, -1), reach.along_axis(1, -1), reach.along_axis(2, -1)),
                      centre + Vec3(reach.along_axis(0, 1), reach.along_axis(1, 1), reach.along_axis(2, 1))};
    });
}

bool may_touch(const SweptShape& a, const SweptShape& b) {
    const Shape& shape_a = a.placed.shape;
    const Shape& shape_b = b.placed.shape;
    CAROM_ASSERT(!shape_a.is_plane());
    const Vec3 offset = b.placed.position - a.placed.position;
    if (shape_b.is_plane()) {
        return with_geometry(shape_a.kind, [&](auto geometry) {
            return -glm::dot(offset, shape_b.normal) <= SweepReach(a, geometry).along(-shape_b.normal) + b.margin;
        });
    }
    const double radii = shape_a.outer_radius() + shape_b.outer_radius() + a.margin + b.margin;
    if (length_squared(glm::max(glm::abs(offset) - a.wander - b.wander, 0.0)) > square(radii)) return false;
    if (shape_a.is_ball() && shape_b.is_ball()) return true;

    return with_geometry(shape_a.kind, [&](auto geometry_a) {
        return with_geometry(shape_b.kind, [&](auto geometry_b) {
            return !has_separating_axis(a.placed, b.placed, SweepReach(a, geometry_a), SweepReach(b, geometry_b));
        });
    });
}

}  // namespace carom
