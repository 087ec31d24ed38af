// Where the law allows several answers, the even one is taken, whatever the order of the bodies.
#include "accuracy/rig.hpp"

#include <algorithm>

namespace carom {
namespace {

TEST_P(Experiment, ARoughBarThatLandsOnItsEdgeStaysInItsPlane) {
    for (const Vec3& size : {Vec3(1, 0.01, 0.01), Vec3(0.2, 0.03, 0.02), Vec3(3, 0.02, 1)}) {
        for (const double angle : {0.5, 0.8, 1.15}) {
            for (const double mu : {1.35, 2.0, 4.0, unlimited}) {
                Piece bar = block(size, Vec3(0)).turned({0, 0, 1}, angle).moving({-5, 0, 0});
                bar.state.position.y = 0.02 - lowest_corner(bar.model.shape, bar.state);
                const Outcome out = run(on_earth({.mu = mu}, {ground(), bar}), 0.08);
                EXPECT_GT(out.impacts, 0);
                EXPECT_LT(glm::length(across(out.last(1).angular_velocity, {0, 0, 1})), 1e-6) << angle << " " << mu;
            }
        }
    }
}

TEST_P(Experiment, CubesThatMeetEdgeOnEdgePartAlongTheDiagonal) {
    const Outcome out =
        run(in_space({.e = 1, .mu = 0}, {block(Vec3(1), {-1.1, -1.1, 0}).moving({2, 2, 0}), block(Vec3(1), {0, 0, 0})}),
            0.2);
    EXPECT_LT(glm::length(out.last(0).velocity), 1e-6);
    EXPECT_LT(glm::distance(out.last(1).velocity, Vec3(2, 2, 0)), 1e-6);
}

TEST(Order, OfTheBodiesChangesNoDigitOfAToppledTower) {
    for (int seed = 1; seed <= 12; ++seed) {
        Dice dice(seed);
        const double edge = dice.spread(0.05, 1);
        const int height = 2 + dice.below(2);
        Rig rig = on_earth({.e = dice.between(0, 0.9), .mu = dice.between(0.1, 0.6)}, {ground()});
        for (int i = 0; i < height; ++i) rig.bodies.push_back(block(Vec3(edge), {0, edge * (i + 0.5), 0}));
        rig.bodies.push_back(
            ball(edge / 4, edge * Vec3(-2, height - 0.3, dice.between(0, 0.3))).moving({10 * std::sqrt(edge), 0, 0}));
        const Outcome forwards = simulate(rig, 1);
        std::ranges::reverse(rig.bodies);
        const Outcome backwards = simulate(rig, 1);
        for (std::size_t i = 0; i < rig.bodies.size(); ++i)
            EXPECT_EQ(forwards.last(i).position, backwards.last(rig.bodies.size() - 1 - i).position) << seed;
    }
}

}  // namespace
}  // namespace carom
