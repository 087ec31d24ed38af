// Brings every pair of shapes to touch. A point that lies on both surfaces, with a normal along which the two do not
// overlap, is proof of the true contact, and needs nothing but each shape's own geometry.
#include "collision/contact_points.hpp"
#include "collision/separation.hpp"
#include "core/tolerances.hpp"
#include "support/dice.hpp"
#include "support/some_shapes.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace carom {
namespace {

template <class Use>
void for_touching_pairs(int count, const Use& use) {
    Dice dice(11);
    for (const ShapeKind first : solid_kinds) {
        for (const ShapeKind second : solid_kinds) {
            int met = 0;
            for (int trial = 0; trial < count; ++trial) {
                const MovingShape a{{some_shape(first, dice), dice.vector(3), awkward_axes(dice)}};
                const Vec3 way = trial % 3 == 0 ? dice.direction() : with_component(Vec3(0), trial / 3 % 3, -1);
                MovingShape b{{first == second && trial % 4 == 0 ? a.shape : some_shape(second, dice),
                               a.position - 5.0 * way + dice.vector(trial % 5 == 0 ? 0 : 0.4), awkward_axes(dice)},
                              way};
                ContactPoints points;
                if (!bring_to_touch(a, b, way, points) || points.empty()) continue;
                SCOPED_TRACE(testing::Message() << a.shape.name() << " and " << b.shape.name() << ", trial " << trial);
                ++met;
                use(a, b, points, dice);
            }
            EXPECT_GT(met, count / 4);
        }
    }
}

TEST(SolidPairs, TouchOnBothSurfacesAndDoNotOverlap) {
    for_touching_pairs(300, [](const MovingShape& a, const MovingShape& b, const ContactPoints& points, Dice&) {
        const ContactPoint lowest = std::ranges::min(points, {}, &ContactPoint::gap);
        EXPECT_NEAR(lowest.gap, 0, 3 * touching_distance);
        double best = -infinity;
        for (const ContactPoint& contact : points) {
            if (contact.gap > lowest.gap + touching_distance) continue;
            best = std::max(best, separation_along(a, b, contact.normal));
            EXPECT_NEAR(distance_from(a, contact.point).distance, 0, 2e-5);
            EXPECT_NEAR(distance_from(b, contact.point).distance, 0, 2e-5);
        }
        EXPECT_GT(best, -5 * touching_distance);
    });
}

// They could part by going back the way that they were pressed.
TEST(SolidPairs, NeedlesAndFlakesOverlapByNoMoreThanTheyArePressed) {
    for_extreme_pairs(40, [](const Shape& first, const Shape& second, Dice& dice) {
        const Vec3 way = dice.direction();
        const MovingShape a{{first, Vec3(0), awkward_axes(dice)}};
        MovingShape b{{second, dice.vector(0.02) - way, awkward_axes(dice)}, way};
        ContactPoints points;
        if (!bring_to_touch(a, b, way, points) || points.empty()) return;
        const double depth = dice.spread(1e-3, 0.1) * std::min(first.inner_radius(), second.inner_radius());
        b.position -= std::ranges::min(points, {}, &ContactPoint::gap).normal * depth;
        EXPECT_GT(find_contact_points(a, b, touching_distance, points), -1.2 * depth - 5 * touching_distance);
    });
}

TEST(SolidPairs, AFollowedGapClosesAtThePointsClosingSpeed) {
    for_touching_pairs(60, [](MovingShape a, MovingShape b, const ContactPoints& points, Dice& dice) {
        constexpr double seconds = 1e-8;
        a.angular_velocity = dice.vector(1);
        b.angular_velocity = dice.vector(1);
        b.velocity = dice.vector(1);
        const auto after = [](MovingShape shape, double time) {
            shape.position += shape.velocity * time;
            shape.axes = glm::mat3_cast(turn_by(shape.angular_velocity * time)) * shape.axes;
            return shape;
        };
        for (const ContactPoint& contact : points) {
            if (contact.gap > touching_distance) continue;
            const auto gap_at = [&](double time) {
                return follow_contact_point(contact, a, b, after(a, time), after(b, time)).gap;
            };
            EXPECT_NEAR(gap_at(0), contact.gap, 1e-9);
            EXPECT_NEAR((gap_at(-seconds) - gap_at(seconds)) / (2 * seconds), closing_speed(contact, a, b), 1e-3);
        }
    });
}

}  // namespace
}  // namespace carom
