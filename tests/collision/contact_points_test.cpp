#include "collision/contact_points.hpp"

#include "collision/ray.hpp"
#include "support/dice.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

MovingShape put(const Shape& shape, const Vec3& position, const Quat& turn = Quat(1, 0, 0, 0)) {
    return {{shape, position, glm::mat3_cast(turn)}};
}

// Signed distance of a point from a box's surface.
double outside_box(const PlacedShape& box, const Vec3& point) {
    const Vec3 beyond = glm::abs((point - box.position) * box.axes) - box.shape.half;
    return glm::length(glm::max(beyond, 0.0)) + std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0);
}

TEST(ContactPoints, AlignedCubesShareFourCorners) {
    ContactPoints points;
    EXPECT_EQ(
        find_contact_points(put(Shape::box(Vec3(1)), {0, 0, 0}), put(Shape::box(Vec3(1)), {0, 1, 0}), 1e-7, points), 0);
    ASSERT_EQ(points.size(), 4);
    for (const ContactPoint& contact : points) {
        EXPECT_EQ(contact.normal, Vec3(0, 1, 0));
        EXPECT_EQ(glm::abs(contact.point), Vec3(0.5));
    }
}

TEST(ContactPoints, ACubeTurnedOnAnotherMakesAnOctagon) {
    ContactPoints points;
    find_contact_points(put(Shape::box(Vec3(1)), {0, 0, 0}),
                        put(Shape::box(Vec3(1)), {0, 1, 0}, turn_by({0, std::atan(1.0), 0})), 1e-7, points);
    ASSERT_EQ(points.size(), 8);
    for (const ContactPoint& contact : points) {
        EXPECT_NEAR(std::hypot(contact.point.x, contact.point.z), 0.5 / std::cos(std::atan(1.0) / 2), 1e-12);
    }
}

TEST(ContactPoints, ABallsGapIsItsDistanceFromABox) {
    Dice dice(2);
    for (int trial = 0; trial < 500; ++trial) {
        const MovingShape box = put(Shape::box({1, 2, 0.5}), dice.vector(1), dice.orientation());
        const MovingShape ball = put(Shape::sphere(0.3), dice.vector(1.5));
        ContactPoints points;
        ASSERT_NEAR(find_contact_points(box, ball, 0, points), outside_box(box, ball.position) - 0.3, 1e-12);
    }
}

TEST(ContactPoints, BoxesBroughtToTouchMeetOnBothSurfaces) {
    Dice dice(4);
    for (int trial = 0; trial < 500; ++trial) {
        const auto any_box = [&] {
            return Shape::box({dice.spread(0.1, 2), dice.spread(0.1, 2), dice.spread(0.1, 2)});
        };
        const Shape first = any_box();
        const MovingShape a = put(first, Vec3(0), dice.orientation());
        const Shape second = any_box();
        MovingShape b = put(second, Vec3(0), dice.orientation());
        const Vec3 way = dice.direction();
        ContactPoints points;
        for (double near = 0, far = 4; far - near > 1e-12;) {
            b.position = way * (near + far) / 2.0;
            (find_contact_points(a, b, 1e-7, points) < 0 ? near : far) = (near + far) / 2;
        }
        int touching = 0;
        for (const ContactPoint& contact : points) {
            if (contact.gap > 1e-7) continue;
            ++touching;
            ASSERT_NEAR(outside_box(a, contact.point), 0, 1e-6) << trial;
            ASSERT_NEAR(outside_box(b, contact.point), 0, 1e-6) << trial;
            ASSERT_GT(outside_box(a, contact.point + 1e-3 * contact.normal), 0.99e-3) << trial;
        }
        ASSERT_GT(touching, 0) << trial;
    }
}

TEST(Rays, EnterOnTheSurface) {
    Dice dice(6);
    for (int trial = 0; trial < 200; ++trial) {
        const Vec3 origin = 5.0 * dice.direction();
        const Ray ray{origin, glm::normalize(dice.vector(0.1) - origin)};
        const MovingShape box = put(Shape::box({1, 2, 0.5}), Vec3(0), dice.orientation());
        const RayHit on_box = cast_ray(ray, box).value();
        ASSERT_NEAR(outside_box(box, on_box.point), 0, 1e-12);
        ASSERT_LT(glm::dot(on_box.normal, ray.direction), 0);
        ASSERT_NEAR(glm::length(cast_ray(ray, put(Shape::sphere(0.4), Vec3(0))).value().point), 0.4, 1e-12);
        ASSERT_FALSE(cast_ray({origin, -ray.direction}, box));
    }
    EXPECT_EQ(cast_ray({{0, 2, 0}, {0, -1, 0}}, put(Shape::plane({0, 1, 0}), Vec3(0))).value().distance, 2);
}

}  // namespace
}  // namespace carom
