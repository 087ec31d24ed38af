// The hand, in small scenes.
#include "accuracy/rig.hpp"

namespace carom {
namespace {

TEST(TheHand, HoldsTheClickedPointAtItsTarget) {
    for (const double mass : {0.01, 1000.0}) {
        const Rig rig = on_earth({}, {ground(), block({1, 0.4, 0.6}, {0, 0.2, 0}).weighing(mass)});
        World world(rig.settings, rig.bodies);
        const Hand hand{.body = 1, .local_point = {0.5, 0.2, 0.1}, .target = {2, 3, -1}};
        world.set_hand(hand);
        for (int step = 0; step < 600; ++step) world.step();
        const BodyState& held = world.states()[1];
        EXPECT_LT(glm::distance(held.position + held.orientation * hand.local_point, hand.target), 1e-3);
        EXPECT_NEAR(held.position.y, 3 - glm::length(hand.local_point), 1e-3);
    }
}

TEST(TheHand, CannotPushThroughAWallAndItsWorkIsBooked) {
    for (int seed = 1; seed <= 12; ++seed) {
        Dice dice(seed);
        const Piece held = seed % 2 == 0 ? block({0.5, 0.3, 0.2}, {0, 0.15, 0}) : ball(0.15, {0, 0.15, 0});
        const Rig rig =
            on_earth({}, {ground(), held, block({0.02, 40, 40}, {1, 0, 0}).fixed(), ball(0.1, {0.6, 0.1, 0})});
        World world(rig.settings, rig.bodies);
        Hand hand{.body = 1, .local_point = {0.1, 0.1, 0.05}};
        double in_play = 0;
        for (int step = 0; step < 240; ++step) {
            if (step % 40 == 0) hand.target = Vec3(3, 0.5, 0) + dice.vector(2.5);
            world.set_hand(hand);
            world.step();
            ASSERT_LT(std::max(world.states()[1].position.x, world.states()[3].position.x), 0.9) << seed;
            ASSERT_GT(world.states()[1].position.y, 0.09) << seed;
            in_play = std::max(in_play, world.totals().energy.added_by_user);
        }
        EXPECT_LT(std::abs(world.totals().energy.numerical_error()), 1e-3 * in_play) << seed;
    }
}

}  // namespace
}  // namespace carom
