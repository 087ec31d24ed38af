// Holds each shape's functions against one another. A new kind is tested by adding it to `samples`.
#include "collision/contact_points.hpp"
#include "collision/hull.hpp"
#include "collision/ray.hpp"
#include "collision/swept_shape.hpp"
#include "support/dice.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <string>
#include <vector>

namespace carom {
namespace {

struct ShapeSample {
    std::string name;
    Shape shape;
    // From the textbook's formulas, with the moments for a mass of 1.
    double volume;
    Vec3 solid_moments;
    Vec3 shell_moments;
};

const std::vector<ShapeSample> samples{
    {"sphere", Shape::sphere(3), 36 * std::numbers::pi, Vec3(2.0 / 5 * 9), Vec3(2.0 / 3 * 9)},
    {"cube", Shape::box(Vec3(2)), 8, Vec3(4.0 / 6), Vec3(5.0 / 18 * 4)},
    // The shell is three pairs of plates, of areas 6, 3 and 2, each moved out by the parallel axis theorem.
    {"brick", Shape::box({1, 2, 3}), 6, Vec3(13, 10, 5) / 12.0,
     (6.0 * Vec3(13, 9 + 3, 4 + 3) + 3.0 * Vec3(9 + 12, 10, 1 + 12) + 2.0 * Vec3(4 + 27, 1 + 27, 5)) / (12.0 * 11)},
    // Its wall and its ends have the same area.
    {"can", Shape::cylinder(2, 2), 8 * std::numbers::pi, Vec3(1 + 1.0 / 3, 2, 1 + 1.0 / 3),
     (Vec3(2 + 1.0 / 3, 4, 2 + 1.0 / 3) + Vec3(1 + 1, 2, 1 + 1)) / 2.0},
    // A rod with 3/5 of the mass or half of the area, and two half balls.
    {"capsule", Shape::capsule(1, 2), 10 * std::numbers::pi / 3,
     0.6 * Vec3(7.0 / 12, 0.5, 7.0 / 12) + 0.4 * Vec3(0.4 + 1.75, 0.4, 0.4 + 1.75),
     (Vec3(5.0 / 6, 1, 5.0 / 6) + Vec3(2.0 / 3 + 2, 2.0 / 3, 2.0 / 3 + 2)) / 2.0},
    // Over its five faces, the means of x², y² and z² are 45/54, 80/54 and 30/54.
    {"wedge", Shape::wedge({3, 4, 2}), 12, Vec3(16.0 / 18 + 4.0 / 12, 9.0 / 18 + 4.0 / 12, 25.0 / 18),
     Vec3(80 + 30, 45 + 30, 45 + 80) / 54.0},
    {"octahedron",
     Shape::hull_of(std::vector<Vec3>{{8, 7, 7}, {6, 7, 7}, {7, 8, 7}, {7, 6, 7}, {7, 7, 7}, {7, 7, 8}, {7, 7, 6}}),
     4.0 / 3, Vec3(1.0 / 5), Vec3(1.0 / 3)},
};

constexpr double rounding = 1e-12;
constexpr int trials = 200;

PlacedShape anywhere(const Shape& shape, Dice& dice) {
    return {shape, dice.vector(5), glm::mat3_cast(dice.orientation())};
}

class EachShape : public testing::TestWithParam<ShapeSample> {
protected:
    const Shape& shape = GetParam().shape;
    Dice dice{1};
};

INSTANTIATE_TEST_SUITE_P(Shapes, EachShape, testing::ValuesIn(samples), [](const auto& one) { return one.param.name; });

// Names the sample in reports, in place of its bytes.
[[maybe_unused]] void PrintTo(const ShapeSample& sample, std::ostream* out) { *out << sample.name; }  // NOLINT

TEST(Shapes, EveryKindWithASizeHasASample) {
    for (const ShapeKind kind : all_shape_kinds) {
        const auto is_of_kind = [&](const ShapeSample& sample) { return sample.shape.kind == kind; };
        EXPECT_EQ(std::ranges::any_of(samples, is_of_kind), kind != ShapeKind::plane) << shape_traits(kind).name;
        EXPECT_EQ(Shape::fitting(kind).kind, kind);
    }
}

TEST_P(EachShape, HasTheTextbookVolumeAndInertia) {
    EXPECT_NEAR(shape.volume(), GetParam().volume, rounding);
    EXPECT_LT(glm::distance(solid_inertia(shape, 7).own_moments(), 7.0 * GetParam().solid_moments), rounding);
    EXPECT_LT(glm::distance(shell_inertia(shape, 7), 7.0 * GetParam().shell_moments), rounding);
}

TEST_P(EachShape, ThePointsInsideItSumToItsVolumeAndInertia) {
    constexpr int side = 30;
    int inside = 0;
    Vec3 centre(0);
    Vec3 moments(0);
    for (int i = 0; i < side * side * side; ++i) {
        const glm::ivec3 cell(i % side, i / side % side, i / (side * side));
        const Vec3 point = ((Vec3(cell) + 0.5 + dice.vector(0.5)) / double{side} - 0.5) * 2.0 * shape.half;
        if (distance_from({shape}, point).distance > 0) continue;
        ++inside;
        centre += point;
        moments += length_squared(point) - point * point;
    }
    const Vec3 cell_size = 2.0 * shape.half / double{side};
    EXPECT_NEAR(inside * cell_size.x * cell_size.y * cell_size.z / shape.volume(), 1, 0.02);
    EXPECT_LT(glm::length(centre) / inside, 0.02 * shape.outer_radius());
    for (int i = 0; i < 3; ++i) EXPECT_NEAR(moments[i] / solid_inertia(shape, inside).own_moments()[i], 1, 0.02);
}

TEST_P(EachShape, ItsSupportPointIsOnItsSurfaceAtItsExtent) {
    for (int i = 0; i < trials; ++i) {
        const PlacedShape placed = anywhere(shape, dice);
        const Vec3 direction = dice.direction();
        const Vec3 support = support_point(placed, direction);
        const double extent = extent_along(placed, direction);
        ASSERT_NEAR(glm::dot(support - placed.position, direction), extent, rounding);
        ASSERT_NEAR(distance_from(placed, support).distance, 0, rounding);
        ASSERT_LE(glm::dot(support_point(placed, dice.direction()) - support, direction), rounding);
        ASSERT_GE(extent, shape.inner_radius() - rounding);
        ASSERT_LE(glm::distance(support, placed.position), shape.outer_radius() + rounding);

        // It is the nearest point to anything straight beyond it, and the rounding's ball fits behind it.
        const SurfaceDistance beyond = distance_from(placed, support + 2.0 * direction);
        ASSERT_NEAR(beyond.distance, 2, rounding);
        ASSERT_LT(glm::distance(beyond.outward, direction), rounding);
        const double radius = shape.rounding_radius();
        ASSERT_NEAR(distance_from(placed, support - radius * direction).distance, -radius, rounding);
    }
    EXPECT_NEAR(distance_from({shape}, Vec3(0)).distance, -shape.inner_radius(), rounding);
}

TEST_P(EachShape, ItsBoundsTouchItOnEverySide) {
    for (int i = 0; i < trials; ++i) {
        const PlacedShape placed = anywhere(shape, dice);
        const Bounds bounds = bounds_of(placed);
        const Vec3 axis = Mat3(1)[i % 3];
        ASSERT_NEAR(bounds.upper[i % 3], support_point(placed, axis)[i % 3], rounding);
        ASSERT_NEAR(bounds.lower[i % 3], support_point(placed, -axis)[i % 3], rounding);
    }
    const Bounds own = bounds_of(PlacedShape{shape});
    EXPECT_LT(glm::distance(glm::max(own.upper, -own.lower), shape.half), rounding);
}

TEST_P(EachShape, ARayEntersWhereSteppingByTheDistanceStops) {
    int hits = 0;
    for (int i = 0; i < trials; ++i) {
        const PlacedShape placed = anywhere(shape, dice);
        const double radius = shape.outer_radius();
        const Vec3 origin = placed.position + 2 * radius * dice.direction();
        const Ray ray{origin, glm::normalize(placed.position + dice.vector(radius) - origin)};
        double travelled = 0;
        for (int step = 0; step < 2000 && travelled < 4 * radius; ++step) {
            const double clear = distance_from(placed, origin + travelled * ray.direction).distance;
            if (clear < rounding) break;
            travelled += clear;
        }
        const auto hit = cast_ray(ray, placed);
        ASSERT_EQ(hit.has_value(), travelled < 4 * radius);
        ASSERT_FALSE(cast_ray({placed.position, ray.direction}, placed));
        if (!hit) continue;
        ++hits;
        ASSERT_NEAR(hit->distance, travelled, 1e-6);
        ASSERT_NEAR(distance_from(placed, hit->point + hit->normal).distance, 1, rounding);
    }
    EXPECT_GT(hits, trials / 10);
    EXPECT_LT(hits, trials);
}

TEST_P(EachShape, ScalesAsASimilarSolid) {
    const Shape larger = shape.scaled(3);
    EXPECT_NEAR(larger.volume() / shape.volume(), 27, rounding);
    EXPECT_NEAR(larger.outer_radius() / shape.outer_radius(), 3, rounding);
    EXPECT_LT(glm::distance(solid_inertia(larger, 1).moments, 9.0 * solid_inertia(shape, 1).moments), rounding);
    EXPECT_NEAR(Shape::fitting(shape.kind, {5, 7, 6}).size().y, 7, rounding);
}

TEST_P(EachShape, IsMadeAgainFromItsDimensions) {
    Shape copy = shape.kind == ShapeKind::hull ? shape.scaled(4) : Shape::fitting(shape.kind);
    for (const Dimension& dimension : dimensions_of(shape.kind)) dimension.set(copy, dimension.get(shape));
    EXPECT_EQ(copy, shape);
}

TEST_P(EachShape, SaysWhetherTurningMovesItsSurface) {
    EXPECT_EQ(shape.turning_moves_surface(), shape.outer_radius() > shape.inner_radius());
}

TEST_P(EachShape, IsAsFarFromABallOrAPlaneAsItsGeometrySays) {
    ContactPoints points;
    for (int i = 0; i < trials; ++i) {
        const MovingShape own{anywhere(shape, dice)};
        const MovingShape ball{anywhere(Shape::sphere(0.7), dice)};
        const MovingShape plane{{Shape::plane(dice.direction()), dice.vector(5)}};
        ASSERT_NEAR(find_contact_points(own, ball, 0, points), distance_from(own, ball.position).distance - 0.7,
                    rounding);
        ASSERT_NEAR(find_contact_points(own, plane, 0, points),
                    distance_from(plane, support_point(own, -plane.shape.normal)).distance, rounding);
    }
}

TEST_P(EachShape, MeetsEveryKindAlikeInEitherOrder) {
    ContactPoints forward;
    ContactPoints backward;
    for (const ShapeKind kind : all_shape_kinds) {
        for (int i = 0; i < trials; ++i) {
            const MovingShape a{anywhere(shape, dice)};
            const MovingShape b{anywhere(Shape::fitting(kind, {4, 5, 3}), dice)};
            const double gap = find_contact_points(a, b, 0, forward);
            ASSERT_NEAR(find_contact_points(b, a, 0, backward), gap, rounding);
            ASSERT_TRUE(gap > 0 || may_touch({a}, {b}));
            ASSERT_EQ(forward.size(), backward.size());
            if (forward.empty()) continue;
            ASSERT_LT(glm::length(forward.begin()->normal + backward.begin()->normal), rounding);
        }
    }
}

TEST(Shapes, ATubeHasTheInertiaOfItsWall) {
    const Shape tube = Shape::cylinder(2, 3, 1);
    EXPECT_NEAR(tube.volume(), 9 * std::numbers::pi, rounding);
    EXPECT_LT(glm::distance(solid_inertia(tube, 2).moments, Vec3(4, 5, 4)), rounding);
    EXPECT_NEAR(solid_inertia(Shape::cylinder(2, 3, 2), 1).moments.y, 4, rounding);
}

TEST(Shapes, AWedgeHasItsRightAngleAThirdOfTheWayBack) {
    const PlacedShape wedge{Shape::wedge({6, 3, 2})};
    EXPECT_LT(glm::distance(support_point(wedge, glm::normalize(Vec3(-1))), Vec3(-2, -1, -1)), rounding);
    EXPECT_LT(glm::distance(distance_from(wedge, {1, 1, 0}).outward, glm::normalize(Vec3(1, 2, 0))), rounding);
    const InertiaTensor inertia = solid_inertia(wedge.shape, 1);
    EXPECT_NEAR(world_tensor(inertia.axes, inertia.moments)[0][1], 6.0 * 3 / 36, rounding);
}

TEST(Shapes, AnOffsetMovesTheSurfaceAndNotTheCentreOfMass) {
    Dice dice(3);
    for (const ShapeSample& sample : samples) {
        const PlacedShape plain = anywhere(sample.shape, dice);
        PlacedShape loaded = plain;
        loaded.shape.offset = 0.5 * sample.shape.inner_radius() * dice.direction();
        loaded.position -= loaded.axes * loaded.shape.offset;
        const Vec3 way = dice.direction();
        const Ray ray{plain.position - 9.0 * way, way};
        EXPECT_LT(glm::distance(support_point(loaded, way), support_point(plain, way)), rounding);
        EXPECT_LT(glm::distance(bounds_of(loaded).lower, bounds_of(plain).lower), rounding);
        EXPECT_NEAR(distance_from(loaded, ray.origin).distance, distance_from(plain, ray.origin).distance, rounding);
        EXPECT_NEAR(cast_ray(ray, loaded).value_or(RayHit()).distance, cast_ray(ray, plain).value_or(RayHit()).distance,
                    rounding);
        EXPECT_TRUE(loaded.shape.holds_centre_of_mass());
        loaded.shape.offset = 1.01 * sample.shape.outer_radius() * way;
        EXPECT_FALSE(loaded.shape.holds_centre_of_mass());
    }
}

TEST(Hulls, OfATurnedBoxFullOfPointsIsThatBox) {
    Dice dice(4);
    for (int trial = 0; trial < 40; ++trial) {
        const Vec3 size(dice.spread(0.01, 10), dice.spread(0.01, 10), dice.spread(0.01, 10));
        const Quat turn = dice.orientation();
        std::vector<Vec3> points;
        for (int i = 0; i < 125; ++i) {
            const glm::ivec3 cell(i * 37 % 5, i * 37 / 5 % 5, i * 37 / 25 % 5);
            points.push_back(Vec3(3) + turn * (Vec3(cell) * size / 4.0));
        }
        const Shape hull = Shape::hull_of(points);
        ASSERT_EQ(hull.hull->faces.size(), 6U);
        ASSERT_EQ(hull.hull->corners.size(), 8U);
        ASSERT_NEAR(hull.volume() / (size.x * size.y * size.z), 1, 1e-9);
        const InertiaTensor inertia = solid_inertia(hull, 1);
        const Mat3 error = world_tensor(inertia.axes, inertia.moments) -
                           world_tensor(turn, solid_inertia(Shape::box(size), 1).moments);
        for (int axis = 0; axis < 3; ++axis) ASSERT_LT(glm::length(error[axis]), 1e-9 * length_squared(size));
    }
}

TEST(Hulls, HoldEveryPointAndAreClosed) {
    Dice dice(5);
    for (const std::size_t count : {std::size_t{4}, std::size_t{5}, std::size_t{30}, most_hull_points}) {
        std::vector<Vec3> points(count);
        for (Vec3& point : points) point = dice.direction() * Vec3(1, 0.01, 3);
        const Shape shape = Shape::hull_of(points);
        const Hull& hull = *shape.hull;
        EXPECT_EQ(hull.corners.size() + hull.faces.size(), hull.outlines.size() / 2 + 2);  // Euler's formula
        const Vec3 shift = bounds_of(PlacedShape{shape}).upper;
        Vec3 upper(-infinity);
        for (const Vec3& point : points) upper = glm::max(upper, point);
        for (const Vec3& point : points) EXPECT_NEAR(distance_from({shape}, point - upper + shift).distance, 0, 1e-3);
    }
}

TEST(Hulls, SayWhyPointsMakeNone) {
    const auto problem = [](const std::vector<Vec3>& points) { return problem_with_hull(points).value_or(""); };
    EXPECT_EQ(problem({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}), "a hull needs at least 4 points, not 3");
    EXPECT_TRUE(problem(std::vector<Vec3>(257)).starts_with("too many points"));
    EXPECT_NE(problem(std::vector<Vec3>(5, Vec3(2))).find("at one spot"), std::string::npos);
    EXPECT_NE(problem({Vec3(0), Vec3(0.1), Vec3(0.7), Vec3(3)}).find("on one line"), std::string::npos);
    EXPECT_NE(problem({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.3, 0.3, 0.4}}).find("in one plane"), std::string::npos);
}

TEST(Shapes, APlaneIsSolidBehindItsNormal) {
    const PlacedShape slope{Shape::plane({0.6, 0.8, 0}), {0, 1, 0}};
    EXPECT_NEAR(distance_from(slope, {0, 6, 9}).distance, 4, rounding);
    EXPECT_NEAR(distance_from(slope, {0, -4, 9}).distance, -4, rounding);
    EXPECT_NEAR(cast_ray({{4, 3, 0}, {0, -1, 0}}, slope).value_or(RayHit()).distance, 5, rounding);
    EXPECT_FALSE(cast_ray({{4, 3, 0}, {0, 1, 0}}, slope));
    EXPECT_FALSE(cast_ray({{0, -3, 0}, {0, -1, 0}}, slope));
}

}  // namespace
}  // namespace carom
