// The vector kernel for convex solids, held against each shape's own geometry in doubles.
#include "collision/separation.hpp"
#include "core/instruction_set.hpp"
#include "solver/bulk/general_pairs.hpp"
#include "solver/common/colliders.hpp"
#include "support/some_shapes.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

// Two solids that touch, or would after b has gone `short_by` farther.
struct SolidsToMeet {
    MovingShape a;
    MovingShape b;
    Vec3 short_by{0};

    double size() const { return std::min(a.shape.inner_radius(), b.shape.inner_radius()); }
};

// The step is of one second.
std::vector<Manifold> kernel_manifolds(std::span<const SolidsToMeet> cases, const Float3& last_normal = {}) {
    std::vector<Collider> colliders(2 * cases.size());
    std::vector<ConvexSolid> solids(2 * cases.size());
    std::vector<Manifold> manifolds(cases.size());
    std::vector<ConvexPair> pairs(cases.size());
    for (std::size_t i = 0; i < colliders.size(); ++i) {
        const SolidsToMeet& both = cases[i / 2];
        const MovingShape& body = i % 2 == 0 ? both.a : both.b;
        const Vec3 travel = i % 2 == 0 ? Vec3(0) : both.short_by;
        colliders[i].place = place_row(body.position - travel, static_cast<float>(body.shape.outer_radius()),
                                       static_cast<float>(0.03 * both.size()));
        colliders[i].extent = {to_floats(2.0 * travel), static_cast<float>(body.shape.inner_radius())};
        solids[i] = convex_solid(body.shape, glm::quat_cast(body.axes)).value_or(ConvexSolid{});
        if (i % 2 == 1)
            pairs[i / 2] = {&colliders[i - 1], &colliders[i],     &solids[i - 1],
                            &solids[i],        &manifolds[i / 2], {last_normal}};
    }
    widest_kernels<ConvexKernels>().collide(pairs.data(), static_cast<std::uint32_t>(pairs.size()), 1);
    return manifolds;
}

// Calls use(cases) for each pair of kinds. The solids are from a millimetre to a hundred metres across.
template <class Use>
void for_solids_that_meet(int count, const Use& use) {
    Dice dice(5);
    for (const ShapeKind first : solid_kinds) {
        for (const ShapeKind second : solid_kinds) {
            SCOPED_TRACE(testing::Message() << shape_traits(first).name << " and " << shape_traits(second).name);
            std::vector<SolidsToMeet> cases;
            for (int trial = 0; trial < count; ++trial) {
                const double scale = dice.spread(0.01, 100);
                const Vec3 way = trial % 3 == 0 ? dice.direction() : with_component(Vec3(0), trial / 3 % 3, -1);
                const MovingShape a{{some_shape(first, dice).scaled(scale), dice.vector(300), awkward_axes(dice)}};
                MovingShape b{{some_shape(second, dice).scaled(scale),
                               a.position + scale * (dice.vector(0.3) - 5.0 * way), awkward_axes(dice)},
                              way};
                if (ContactPoints points; bring_to_touch(a, b, way, points))
                    cases.push_back({a, b, trial % 2 == 0 ? Vec3(0) : way * scale * dice.spread(0.01, 10)});
            }
            use(cases);
        }
    }
}

TEST(ConvexKernel, FindsWhereSolidsTouchOrWillMeet) {
    std::size_t all = 0;
    std::size_t unsure = 0;
    for_solids_that_meet(100, [&](const std::vector<SolidsToMeet>& cases) {
        const std::vector<Manifold> manifolds = kernel_manifolds(cases);
        for (std::size_t i = 0; i < cases.size(); ++i, ++all) {
            const auto& [a, b, short_by] = cases[i];
            const Manifold& found = manifolds[i];
            if (found.head.point_count == unsure_count) {
                ++unsure;
                continue;
            }
            SCOPED_TRACE(i);
            ASSERT_GE(found.head.point_count, 1);

            // It stops advancing within the tolerance, and a point that is nearly the deepest may come first.
            const double tolerance = contact_tolerance * cases[i].size();
            const Vec3 normal = to_doubles(found.head.normal);
            const PlacedShape met{b.shape, a.position + to_doubles(found.head.offset), b.axes};
            const double gap = separation_along(a, met, normal);
            EXPECT_NEAR(gap, 0, 1.1 * tolerance);

            // Going a distance d round a curve of radius r changes the gap by only d² / 2r.
            const auto radius = [](const Shape& shape) { return shape.is_round() ? shape.radius() : 0; };
            const double astray =
                tolerance + std::sqrt(2 * gap_error * cases[i].size() * (radius(a.shape) + radius(b.shape)));
            const double travelled = glm::dot(b.position - short_by - met.position, normal);
            for (int k = 0; k < static_cast<int>(found.head.point_count); ++k) {
                const PointRow<float>& two = found.points[k / 2];
                const Vec3 point = a.position + to_doubles(k % 2 == 0 ? two.first_arm : two.second_arm);
                const double own_gap = (k % 2 == 0 ? two.first_value : two.second_value) - travelled;
                EXPECT_GT(own_gap, gap - tolerance / 10);
                EXPECT_LT(own_gap, k == 0 ? gap + tolerance : infinity);
                EXPECT_LT(distance_from(a, point).distance, std::abs(own_gap) + astray);
                EXPECT_LT(distance_from(met, point).distance, std::abs(own_gap) + astray);
            }
        }
    });
    EXPECT_LT(unsure, all / 25);
}

TEST(ConvexKernel, NeitherTheOtherLanesNorTheirNumberChangeABit) {
    const InstructionSet widest = instruction_set();
    for_solids_that_meet(24, [&](const std::vector<SolidsToMeet>& cases) {
        const std::vector<Manifold> together = kernel_manifolds(cases);
        limit_instruction_set(InstructionSet::baseline);
        for (std::size_t i = 0; i < cases.size(); ++i) {
            const Manifold alone = kernel_manifolds({&cases[i], 1})[0];
            ASSERT_EQ(alone.head.point_count, together[i].head.point_count);
            using Bits = std::array<std::uint32_t, sizeof(Manifold) / 4>;
            if (alone.head.point_count > 0) {
                EXPECT_EQ(std::bit_cast<Bits>(alone), std::bit_cast<Bits>(together[i]));
            }
        }
        limit_instruction_set(widest);
    });
}

// Sides that cross at the angle a and overlap by d bear where their axes are √(d R) apart, and R is the sum of their
// radii. One point in the middle would race to and fro as they tilt.
TEST(ConvexKernel, NearlyParallelSidesBearOnAStretchThatGrowsWithTheOverlap) {
    const Quat lying = turn_by({std::numbers::pi / 2, 0, 0});
    for (const double angle : {0.15, 0.3}) {
        for (const double depth : {0.004, 0.012}) {
            const SolidsToMeet both{
                {{Shape::cylinder(0.25, 2), {0, 0.5 - depth, 0}, glm::mat3_cast(turn_by({0, angle, 0}) * lying)}},
                {{Shape::capsule(0.25, 2), Vec3(0), glm::mat3_cast(lying)}}};
            const Manifold found = kernel_manifolds({&both, 1}, {0, -1, 0})[0];
            ASSERT_EQ(found.head.point_count, 2);
            const PointRow<float>& ends = found.points[0];
            EXPECT_NEAR(std::abs(ends.first_arm.z), std::sqrt(depth * 0.5) / std::tan(angle), 1e-3);
            EXPECT_NEAR(ends.first_arm.z + ends.second_arm.z, 0, 1e-3);
            EXPECT_NEAR(ends.first_value, -depth, 1e-5);
        }
    }
}

// Whichever way it has rolled, a can bears on a line straight below its axis.
TEST(ConvexKernel, ACanIsTrulyRound) {
    Dice dice(3);
    for (const Shape& under : {Shape::box({2, 0.4, 2}), Shape::cylinder(1, 0.4), Shape::cylinder(0.2, 1)}) {
        const Quat lying = turn_by({std::numbers::pi / 2, 0, 0});
        const Mat3 axes_under = under.length == 1 ? glm::mat3_cast(lying) : Mat3(1);
        for (int trial = 0; trial < 50; ++trial) {
            const Mat3 rolled = glm::mat3_cast(turn_by({0, 0, dice.between(0, 7)}) * lying);
            const SolidsToMeet both{{{Shape::cylinder(0.3, 0.5), {0, 0.499, dice.between(-0.2, 0.2)}, rolled}},
                                    {{under, {under.length == 1 ? 0 : dice.between(-0.5, 0.5), 0, 0}, axes_under}}};
            const Manifold found = kernel_manifolds({&both, 1})[0];
            ASSERT_EQ(found.head.point_count, 2);
            EXPECT_LT(glm::distance(to_doubles(found.head.normal), Vec3(0, -1, 0)), 1e-5);
            const PointRow<float>& ends = found.points[0];
            EXPECT_NEAR(std::abs(ends.first_arm.z - ends.second_arm.z), 0.5, 1e-5);
            EXPECT_NEAR(std::abs(ends.first_arm.x) + std::abs(ends.second_arm.x), 0, 1e-5);
            EXPECT_NEAR(ends.first_value, -0.001, 1e-6);
            EXPECT_NEAR(ends.second_value, -0.001, 1e-6);
        }
    }
}

}  // namespace
}  // namespace carom
