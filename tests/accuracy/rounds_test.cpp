// Several contacts at one instant.
#include "accuracy/rig.hpp"

namespace carom {
namespace {

TEST_P(Experiment, NewtonsCradle) {
    for (const int swung : {1, 2, 3}) {
        Rig rig = on_earth({.e = 1, .mu = 0}, {});
        for (int i = 0; i < 5; ++i) {
            rig.bodies.push_back(
                ball(0.125, {0.25 * i - (i < swung ? 0.51 : 0), 0.125, 0}).moving({i < swung ? 2 : 0, 0, 0}));
        }
        rig.bodies.push_back(ground());
        const Outcome out = run(rig, 1);
        for (int i = 0; i < 5; ++i)
            EXPECT_LT(glm::distance(out.last(i).velocity, Vec3(i >= 5 - swung ? 2 : 0, 0, 0)), 1e-8);
    }
}

TEST_P(Experiment, EvenSplit) {
    const Outcome out = run(in_space({.e = 1, .mu = 0}, {ball(0.5, {-2, 0, 0}).moving({5, 0, 0}),
                                                         ball(0.5, {0, 0, 0.5}), ball(0.5, {0, 0, -0.5})}),
                            1);
    EXPECT_LT(glm::distance(out.last(0).velocity, Vec3(-1, 0, 0)), 1e-6);
    EXPECT_LT(glm::distance(out.last(1).velocity, Vec3(3, 0, std::sqrt(3.0))), 1e-6);
    EXPECT_LT(glm::distance(out.last(2).velocity, Vec3(3, 0, -std::sqrt(3.0))), 1e-6);
}

TEST_P(Experiment, StackedBallsThrowTheSmallOneFourTimesAsHigh) {
    const Moment small =
        run(on_earth({.e = 1, .mu = 0}, {ground(), ball(0.25, {0, 1.25, 0}).weighing(3), ball(0.125, {0, 1.625, 0})}),
            0.6)
            .last(2);
    EXPECT_NEAR(small.position.y - 0.625 + square(small.velocity.y) / (2 * g), 4, 1e-6);
}

TEST_P(Experiment, BlocksCountPi) {
    for (const auto& [heavy, digits] : {std::pair(1e2, 31), std::pair(1e4, 314), std::pair(1e6, 3141)}) {
        const Outcome out =
            run(in_space({.e = 1, .mu = 0}, {wall({1, 0, 0}), block(Vec3(1), {1.5, 0, 0}),
                                             block(Vec3(1), {3.5, 0, 0}).weighing(heavy).moving({-1, 0, 0})})
                    .without_rotation()
                    .resting_below(0),
                12);
        EXPECT_EQ(out.impacts, digits);
        EXPECT_NEAR(out.ledger.kinetic / out.ledger.initial, 1, 1e-7);
    }
}

TEST_P(Experiment, BallBouncesOffARestingCrate) {
    const Outcome out =
        run(on_earth({.e = 0.8}, {ground(), block(Vec3(1), {0, 0.5, 0}).weighing(5), ball(0.1, {0, 2.1, 0})}), 2);
    EXPECT_LT(
        worst_along(out.tracks[2], [](const Moment& m) { return m.position.y - 1.1 - bounce_height(1, 0.8, m.time); }),
        1e-6);
    EXPECT_LT(farthest_from_start(out.tracks[1]), 1e-7);
}

TEST_P(Experiment, ASupportBearsWeightFromTheFirstInstant) {
    const Outcome out = run(on_earth({.e = 0.8}, {ground(), block(Vec3(1), {0, 0.5, 0}),
                                                  ball(0.1, {0.2, 1.1, 0}).weighing(3).moving({0, -5, 0})}),
                            0.1);
    EXPECT_NEAR(out.last(2).velocity.y, 4 - 0.1 * g, 1e-7);
    EXPECT_LT(farthest_from_start(out.tracks[1]), 1e-7);
}

TEST_P(Experiment, DeadRowMovesOffTogether) {
    for (const double e : {0.0, 0.05}) {
        for (const double rest_speed : {0.1, 0.0}) {
            Rig rig =
                in_space({.e = e, .mu = 0}, {ball(0.5, {-0.3, 0, 0}).moving({12, 0, 0})}).resting_below(rest_speed);
            for (int i = 1; i < 12; ++i) rig.bodies.push_back(ball(0.5, {i, 0, 0}));
            const Outcome out = run(rig, 1);
            for (int i = 0; i < 12; ++i) EXPECT_LT(glm::distance(out.last(i).velocity, Vec3(1, 0, 0)), 1e-4);
        }
    }
}

TEST_P(Experiment, ALightBodySqueezedByAHeavyOneCollapsesInAFewImpacts) {
    for (const double e : {0.0, 0.3, 0.9}) {
        for (const double mass : {1e4, 1e6, 1e9}) {
            // The light ball cannot part the heavy ones, so all three end with the speed of their centre of mass.
            const Outcome out =
                run(in_space({.e = e, .mu = 0}, {ball(0.5, {-1.2, 0, 0}).weighing(mass).moving({6, 0, 0}),
                                                 ball(0.5, {0, 0, 0}), ball(0.5, {1, 0, 0}).weighing(2 * mass)}),
                    0.5);
            for (int i = 0; i < 3; ++i) EXPECT_NEAR(out.last(i).velocity.x, 6 * mass / (3 * mass + 1), 1e-5) << e;
            EXPECT_LT(out.impacts, e < 0.5 ? 30 : 300) << e;
        }
    }
}

TEST_P(Experiment, AChainThatEndsByItselfIsNotCutShort) {
    // Bounce by bounce in one dimension: a block between a wall and one a hundred times its mass.
    constexpr double e = 0.9;
    constexpr double mass = 100;
    double light = 0;
    double heavy = -5;
    std::uint64_t impacts = 0;
    for (; light < 0 || light > heavy; ++impacts) {
        const double impulse = light > heavy ? (1 + e) * (light - heavy) / (1 + 1 / mass) : 0;
        light = impulse > 0 ? light - impulse : -e * light;
        heavy += impulse / mass;
    }
    const Outcome out = run(in_space({.e = e, .mu = 0}, {wall({1, 0, 0}), ball(0.5, {0.5, 0, 0}),
                                                         ball(0.5, {1.6, 0, 0}).weighing(mass).moving({-5, 0, 0})})
                                .resting_below(0),
                            0.5);
    EXPECT_EQ(out.impacts, impacts);
    EXPECT_NEAR(out.last(2).velocity.x, heavy, 1e-8);
}

TEST_P(Experiment, AnElasticBodyWedgedBetweenWallsStops) {
    const Outcome out = run(in_space({.e = 1, .mu = 0}, {wall({1, 0, 0}, {-0.5, 0, 0}), wall({-1, 0, 0}, {0.5, 0, 0}),
                                                         ball(0.5, {0, 0, 0}).moving({2, 1, 0})}),
                            0.5);
    EXPECT_LT(glm::distance(out.last(2).velocity, Vec3(0, 1, 0)), 1e-8);
    EXPECT_NEAR(out.ledger.lost_to_restitution, 2, 1e-8);
}

TEST_P(Experiment, TwinsInOnePlacePartGently) {
    for (const Piece& twin : {ball(0.5, {0, 0, 0}), block(Vec3(1), {0, 0, 0})}) {
        const Outcome out = run(in_space({.e = 1}, {twin, twin}), 3);
        EXPECT_NEAR(glm::distance(out.last(0).position, out.last(1).position), 1, 1e-6);
        EXPECT_LT(glm::length(out.last(0).velocity) + glm::length(out.last(1).velocity), 1e-9);
    }
}

}  // namespace
}  // namespace carom
