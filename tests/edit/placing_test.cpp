#include "edit/angles.hpp"
#include "edit/arrangement.hpp"
#include "edit/bodies.hpp"

#include <numbers>
#include <random>

namespace carom {
namespace {

TEST(Arrangement, HasTheCountAskedForWithNoOverlapAndNothingUnderTheFloor) {
    for (const Arrangement kind : {Arrangement::row, Arrangement::stack, Arrangement::pyramid, Arrangement::heap}) {
        for (const BodyDef& body : {ball_at(Vec3(7), 0.3), block_at(Vec3(7), {0.2, 0.7, 0.4})}) {
            for (const std::size_t count : {1, 2, 7, 55, 90}) {
                std::vector<BodyDef> bodies = arrange_group({kind, count, 0, body});
                ASSERT_EQ(bodies.size(), count);
                bodies.insert(bodies.begin(), plane_facing({0, 1, 0}));
                EXPECT_TRUE(are_apart(bodies)) << static_cast<int>(kind) << " of " << count;
            }
        }
    }
}

TEST(Arrangement, ARowIsCentredAndKeepsItsGap) {
    const std::vector<BodyDef> row = arrange_group({Arrangement::row, 3, 0.5, ball_at({}, 0.25)});
    EXPECT_EQ(row[0].state.position, Vec3(-1, 0.25, 0));
    EXPECT_EQ(row[2].state.position, Vec3(1, 0.25, 0));
}

TEST(Arrangement, AFullPyramidHasOneBodyOnTop) {
    EXPECT_EQ(arrange_group({Arrangement::pyramid, 10, 0, block_at({})}).back().state.position, Vec3(0, 3.5, 0));
    // 9 + 4 + 1 cannonballs: each layer is √2 r above the last.
    EXPECT_TRUE(is_near(arrange_group({Arrangement::pyramid, 14, 0, ball_at({}, 1)}).back().state.position,
                        {0, 1 + 2 * std::numbers::sqrt2, 0}));
}

TEST(Placing, AFreeSpotIsKeptAndATakenOneIsLeftSideways) {
    const std::vector<Obstacle> obstacles{as_obstacle(plane_facing({0, 1, 0})), as_obstacle(block_at({0, 0.5, 0}))};
    EXPECT_EQ(shift_to_room({{0.5, 0, 0}, {1.5, 1, 1}}, {1, 0, 0}, obstacles), Vec3(0));
    EXPECT_EQ(shift_to_room({{-0.5, 0, -0.5}, {0.5, 1, 0.5}}, {1, 0, 0}, obstacles), Vec3(1.5, 0, 0));
}

TEST(Placing, BetweenCloseWallsABodyGoesOnTopAndOneTooWideGoesNowhere) {
    const std::vector<Obstacle> shaft{
        as_obstacle(plane_facing({0, 1, 0})), as_obstacle(plane_facing({1, 0, 0}, {-0.6, 0, 0})),
        as_obstacle(plane_facing({-1, 0, 0}, {0.6, 0, 0})), as_obstacle(block_at({0, 0.5, 0}))};
    EXPECT_EQ(shift_to_room({{-0.5, 0, -0.5}, {0.5, 1, 0.5}}, {1, 0, 0}, shaft), Vec3(0, 1, 0));
    EXPECT_EQ(shift_to_room({{-1, 0, -1}, {1, 1, 1}}, {1, 0, 0}, shaft), std::nullopt);
}

TEST(Placing, ABlockIsSetDownFlatOnASlope) {
    const double angle = std::numbers::pi / 6;
    const Vec3 normal(std::sin(angle), std::cos(angle), 0);
    const std::vector<Obstacle> slope{as_obstacle(plane_facing(normal))};
    for (const double height : {4.0, -4.0}) {
        const BodyState state = set_down(block_at({2, height, 0}, {2, 1, 1}), slope).value_or(BodyState{});
        EXPECT_TRUE(is_near(state.orientation * Vec3(0, 1, 0), normal));
        EXPECT_TRUE(is_near(state.position, {2, 0.5 / std::cos(angle) - 2 * std::tan(angle), 0}));
    }
    EXPECT_EQ(set_down(ball_at({}), {}), std::nullopt);
}

TEST(Placing, ABodyThatLiesOnTheFloorStillDoesAtAnotherSizeAndOneInTheAirStaysPut) {
    const std::vector<Obstacle> floor{as_obstacle(plane_facing({0, 1, 0}))};
    EXPECT_EQ(reshaped(ball_at({1, 0.5, 0}), Shape::sphere(2), floor).state.position, Vec3(1, 2, 0));
    EXPECT_EQ(reshaped(ball_at({1, 0.5, 0}), Shape::sphere(0.1), floor).state.position, Vec3(1, 0.1, 0));
    EXPECT_EQ(reshaped(ball_at({1, 3, 0}), Shape::sphere(0.1), floor).state.position, Vec3(1, 3, 0));
}

TEST(Angles, ComeBackAsTheyWereTyped) {
    std::mt19937 random(5);
    for (int i = 0; i < 500; ++i) {
        const auto whole = [&](int most) {
            return static_cast<double>(static_cast<int>(random() % (2 * most + 1)) - most);
        };
        const Vec3 degrees{whole(89), whole(179), whole(179)};
        EXPECT_EQ(angles_of_orientation(orientation_from_angles(degrees)), degrees);
    }
    const Quat upright = orientation_from_angles({90, 20, 50});
    EXPECT_NEAR(std::abs(glm::dot(orientation_from_angles(angles_of_orientation(upright)), upright)), 1, 1e-12);
    EXPECT_TRUE(is_near(orientation_from_angles({0, 0, 90}) * Vec3(1, 0, 0), {0, 1, 0}));
}

TEST(Angles, AnElevationKeepsTheSpeedAndTheHeading) {
    EXPECT_TRUE(is_near(with_elevation({0, 0, -10}, 30), {0, 5, -5 * std::numbers::sqrt3}));
    EXPECT_EQ(with_elevation({0, 4, 0}, 0), Vec3(4, 0, 0));
    EXPECT_EQ(elevation_of({-1, 1, 0}), 45);
}

}  // namespace
}  // namespace carom
