// Cylinders, capsules and hulls in bulk, against closed forms and conservation laws.
#include "support/some_shapes.hpp"
#include "world/in_bulk.hpp"

#include <cmath>
#include <numbers>

namespace carom {
namespace {

BodyDef solid_at(const Vec3& position, const Shape& shape, const Vec3& turn = Vec3(0)) {
    return {.model = {.shape = shape}, .state = {.position = position, .orientation = turn_by(turn)}};
}

Shape prism_of(int sides, double radius, double height) {
    std::vector<Vec3> points;
    for (int i = 0; i < sides; ++i) {
        for (const double y : {-height / 2, height / 2})
            points.push_back(turn_by({0, 2 * std::numbers::pi * i / sides, 0}) * Vec3(radius, y, 0));
    }
    return Shape::hull_of(points);
}

TEST(BulkShapes, RollOverSeamsWithoutABump) {
    Dice dice(6);
    for (int trial = 0; trial < 24; ++trial) {
        const double radius = dice.spread(0.03, 1);
        const double length = radius * dice.spread(1, 5);
        const double speed = std::sqrt(earth_gravity * radius) * dice.between(0.5, 2);
        Bodies bodies{
            solid_at({0, radius, 0}, trial % 2 == 0 ? Shape::cylinder(radius, length) : Shape::capsule(radius, length),
                     {std::numbers::pi / 2, 0, 0}),
            plane_at({0, -radius, 0})};
        bodies[0].state.velocity.x = speed;
        bodies[0].state.angular_velocity.z = -speed / radius;
        const Vec3 tile(radius * dice.between(3, 6), radius, 2 * length);
        for (int i = 0; i * tile.x < speed + tile.x; ++i) {
            BodyDef& slab = bodies.emplace_back(box_at({i * tile.x, -radius / 2, 0}, tile));
            slab.model.mass = 10;
            slab.model.is_static = trial % 3 != 0;
        }
        InBulk bulk(with_law({.e = 0.5, .mu = 0.6}), bodies);
        for (int step = 0; step < 60; ++step) ASSERT_NEAR(bulk.step()[0].position.y / radius, 1, 0.01) << trial;
        EXPECT_NEAR(bulk[0].velocity.x / speed, 1, 0.005) << trial;
    }
}

TEST(BulkShapes, ACanTopplesAtTheSameSlopeHoweverItIsTwisted) {
    for (const double twist : {0.0, 0.2, 0.39}) {
        const auto height_at = [&](double share) {
            const Bodies bodies{solid_at({0, 0.1, 0}, Shape::cylinder(0.04, 0.2), {0, twist, 0}), plane_at(Vec3(0))};
            return InBulk(with_law({.mu = 1}, gravity_on_slope(0.4 * share)), bodies).run(2)[0].position.y;
        };
        EXPECT_NEAR(height_at(0.98), 0.1, 1e-3);
        EXPECT_LT(height_at(1.02), 0.05);
    }
}

TEST(BulkShapes, SomethingSmallStandsAtTheVeryEdgeOfARoundTable) {
    for (const Shape& table : {Shape::cylinder(1, 0.5), prism_of(64, 1, 0.5)}) {
        for (const Shape& small : {Shape::box(Vec3(0.1)), Shape::cylinder(0.05, 0.1)}) {
            for (const double out : {0.93, 0.985, 1.01}) {
                const Vec3 start = turn_by({0, 0.39, 0}) * Vec3(out, 0.05, 0);
                Bodies bodies{solid_at(start, small), solid_at({0, -0.25, 0}, table), plane_at({0, -0.5, 0})};
                bodies[1].model.mass = 20;
                const double moved = glm::distance(InBulk(with_law({.mu = 0.6}), bodies).run(2)[0].position, start);
                EXPECT_TRUE(out < 1 ? moved < 2e-3 : moved > 0.1) << out << ": " << moved;
            }
        }
    }
}

TEST(BulkShapes, ALoadedBallRocksAtItsOwnRateAndNoHigher) {
    for (const double radius : {0.02, 0.1, 1.0}) {
        constexpr double lean = 0.02;
        BodyDef ball = solid_at({0, radius, 0}, Shape::sphere(radius), {0, 0, lean});
        ball.model.shape.offset = {0, 0.3 * radius, 0};
        ball.model.own_inertia = Vec3(0.3 * square(radius));
        ball.state.position -= ball.state.orientation * ball.model.shape.offset;
        const double rate = std::sqrt(earth_gravity * 0.3 / (radius * (0.3 + square(0.7))));
        InBulk bulk(with_law({.mu = 1}), {ball, plane_at(Vec3(0))});
        for (int step = 1; step <= 600; ++step) {
            const double share = 2 * bulk.step()[0].orientation.z / lean;
            const double phase = rate * step / 60;
            ASSERT_LT(std::abs(share), 1.01) << radius;
            if (phase < 2 * std::numbers::pi) {
                ASSERT_NEAR(share, std::cos(phase), 0.05) << radius;
            }
        }
    }
}

// Each flies straight at the other's centre, so it cannot miss.
TEST(BulkShapes, ExtremePairsMeetAtAnySpeedAndKeepTheirMomentum) {
    for_extreme_pairs(4, [](const Shape& a, const Shape& b, Dice& dice) {
        const Vec3 way = dice.direction();
        const double speed = dice.spread(2, 300);
        Bodies bodies{solid_at(-0.4 * way, a, dice.vector(3)), solid_at(0.4 * way, b, dice.vector(3))};
        bodies[0].state.velocity = speed * way;
        InBulk bulk(with_law({.e = dice.between(0, 1), .mu = dice.between(0, 1)}, Vec3(0)), bodies);
        bulk.run(0.5);
        EXPECT_GT(bulk.impact_count, 0);
        EXPECT_LT(glm::distance(bulk[0].velocity + bulk[1].velocity, speed * way), 1e-3 * speed);
        EXPECT_LT(kinetic_energy(1, bodies[0].model.inertia(), bulk[0]) +
                      kinetic_energy(1, bodies[1].model.inertia(), bulk[1]),
                  1.001 * square(speed) / 2);
    });
}

}  // namespace
}  // namespace carom
