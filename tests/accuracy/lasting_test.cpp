// Resting, sliding and rolling.
#include "accuracy/rig.hpp"

namespace carom {
namespace {

Piece crate() { return block({1, 0.4, 1}, {0, 0.2, 0}); }

TEST_P(Experiment, SlidingBallRollsAtFiveSevenths) {
    const Outcome out = run(on_earth({.e = 0, .mu = 0.2}, {ground(), ball(0.11, {0, 0.11, 0}).moving({7, 0, 0})}), 5);
    const double sliding = 2 / (0.2 * g);
    EXPECT_NEAR(out.last(1).velocity.x, 5, 1e-8);
    EXPECT_NEAR(out.last(1).angular_velocity.z * 0.11, -5, 1e-8);
    EXPECT_NEAR(out.last(1).position.x, 6 * sliding + 5 * (5 - sliding), 1e-6);
    EXPECT_NEAR(out.ledger.lost_to_friction, 7, 1e-6);
}

TEST_P(Experiment, BallRollsDownSlope) {
    const Outcome out = run(on_earth({.mu = 0.8}, {ground(), ball(0.25, {0, 0.25, 0})}).sloped(0.3), 3);
    EXPECT_NEAR(out.last(1).position.x, 5.0 / 7 * g * std::sin(0.3) * 4.5, 1e-7);
}

TEST_P(Experiment, BoxHoldsOnSlope) {
    EXPECT_LT(farthest_from_start(run(on_earth({}, {ground(), crate()}).sloped(std::atan(0.49)).awake(), 30).tracks[1]),
              1e-8);
}

TEST_P(Experiment, BoxSlipsOnSlope) {
    const double angle = std::atan(0.51);
    const Outcome out = run(on_earth({}, {ground(), crate()}).sloped(angle), 5);
    EXPECT_NEAR(out.last(1).velocity.x, 5 * g * (std::sin(angle) - 0.5 * std::cos(angle)), 1e-7);
}

TEST_P(Experiment, StaticFrictionHoldsUntilItIsOvercome) {
    const SceneSurface law{.mu = 0.3, .mu_static = 0.6};
    const auto speed_after = [&](double slope, double push) {
        return run(on_earth(law, {ground(), crate().moving({push, 0, 0})}).sloped(std::atan(slope)), 1)
            .last(1)
            .velocity.x;
    };
    const auto gain = [](double slope) { return g * (slope - 0.3) * std::cos(std::atan(slope)); };
    EXPECT_NEAR(speed_after(0.59, 0), 0, 1e-9);
    EXPECT_NEAR(speed_after(0.61, 0), gain(0.61), 1e-7);
    EXPECT_NEAR(speed_after(0.4, 0.01), 0.01 + gain(0.4), 1e-7);
}

TEST_P(Experiment, StoppingDistanceInAnyDirection) {
    for (const double angle : {0.0, 0.35, pi / 4}) {
        const Vec3 way(std::cos(angle), 0, std::sin(angle));
        const Outcome out = run(on_earth({.mu = 0.4}, {ground(), crate().moving(5.0 * way)}), 3);
        EXPECT_LT(glm::distance(out.last(1).position, Vec3(0, 0.2, 0) + 25 / (0.8 * g) * way), 1e-6);
    }
}

TEST_P(Experiment, FastSmallCubeStaysDown) {
    const Track track = run(on_earth({}, {ground(), block(Vec3(0.1), {0, 0.05, 0}).moving({6, 0, 0})}), 2).tracks[1];
    EXPECT_NEAR(track.back().position.x, 36 / g, 1e-6);
    EXPECT_LT(worst_along(track, [](const Moment& m) { return m.position.y - 0.05; }), 1e-7);
}

TEST_P(Experiment, BoxThrownAcrossASlopeEndsAtHalfItsSpeed) {
    // With tan θ = μ, the speed and its downhill part change at equal and opposite rates.
    const Track track =
        run(on_earth({}, {ground(), crate().moving({0, 0, 2})}).sloped(std::atan(0.5)).without_rotation(), 4).tracks[1];
    EXPECT_LT(worst_along(track, [](const Moment& m) { return glm::length(m.velocity) + m.velocity.x - 2; }), 2e-3);
    EXPECT_NEAR(track.back().velocity.x, 1, 2e-3);
}

TEST_P(Experiment, FrictionResistsTwisting) {
    // Each corner carries a quarter of the weight, at √½ from the axis.
    const Outcome out = run(on_earth({}, {ground(), crate().spinning({0, 10, 0})}), 1);
    const double slowing = 0.5 * g * std::sqrt(0.5) * 6;
    EXPECT_NEAR(out.tracks[1][12].angular_velocity.y, 10 - slowing * 0.2, 1e-2);
    EXPECT_LT(glm::length(out.last(1).angular_velocity), 1e-9);
    EXPECT_LT(farthest_from_start(out.tracks[1]), 1e-6);
}

TEST_P(Experiment, SlipKeptPerSecond) {
    const SceneSurface law{.f = 0.5, .mu = unlimited};
    for (const double step : {1.0 / 30, 1.0 / 240}) {
        const Piece cube = block(Vec3(1), {0, 0.5, 0}).moving({4, 0, 0});
        EXPECT_NEAR(run(on_earth(law, {ground(), cube}).without_rotation().stepping(step), 2).last(1).velocity.x, 1,
                    1e-5);
        EXPECT_NEAR(run(on_earth(law, {ground(), cube}).stepping(step), 2).last(1).velocity.x, 1, 1e-4);

        const Moment rolled =
            run(on_earth(law, {ground(), ball(0.5, {0, 0.5, 0}).moving({4, 0, 0})}).stepping(step), 2).last(1);
        EXPECT_NEAR(rolled.velocity_at(rolled.position - Vec3(0, 0.5, 0)).x, 1, 1e-5);

        const Moment downhill =
            run(on_earth(law, {ground(), crate()}).without_rotation().sloped(0.2).stepping(step), 2).last(1);
        EXPECT_NEAR(downhill.velocity.x, g * std::sin(0.2) * 0.75 / std::log(2.0), 1e-5);
    }
}

TEST_P(Experiment, RollingResistanceStopsABall) {
    for (const double inertia : {0.4 * 0.04, 2.0 / 3 * 0.04}) {
        const Piece roller = ball(0.2, {0, 0.2, 0}).with_inertia(Vec3(inertia)).moving({2, 0, 0}).spinning({0, 0, -10});
        const Outcome out = run(on_earth({.rolling = 0.05}, {ground(), roller}), 6);
        EXPECT_NEAR(out.tracks[1][60].velocity.x, 2 - 0.05 * g, 1e-7);
        EXPECT_NEAR(out.last(1).position.x, 4 / (0.1 * g), 1e-5);
        EXPECT_LT(glm::length(out.last(1).velocity), 1e-9);
    }
}

TEST_P(Experiment, SeamsDoNotTrip) {
    for (const double yaw : {0.0, 0.5}) {
        Rig rig = on_earth({.mu = 0}, {block(Vec3(0.5), {0, 0.25, 1}).turned({0, 1, 0}, yaw).moving({4, 0, 0}),
                                       ball(0.25, {0, 0.25, -1}).moving({4, 0, 0})})
                      .resting_below(0);
        for (int i = 0; i < 14; ++i) rig.bodies.push_back(block({1, 1, 4}, {i, -0.5, 0}).fixed());
        const Outcome out = run(rig, 3);
        for (const int body : {0, 1}) {
            EXPECT_LT(glm::distance(out.last(body).velocity, Vec3(4, 0, 0)), 1e-6);
            EXPECT_NEAR(out.last(body).position.x, 12, 1e-6);
        }
        EXPECT_EQ(out.impacts, 0);
    }
}

TEST_P(Experiment, ABoxFlushWithASeamSetsOffAcrossIt) {
    Rig rig = on_earth({.mu = 0.1}, {block({1, 0.4, 1}, {0, 0.2, 0})}).sloped(0.3);
    for (int i = 0; i < 4; ++i) rig.bodies.push_back(block({1, 1, 4}, {i, -0.5, 0}).fixed());
    EXPECT_NEAR(run(rig, 1).last(0).velocity.x, g * (std::sin(0.3) - 0.1 * std::cos(0.3)), 1e-5);
}

TEST_P(Experiment, BallLeavesATableAtItsEdge) {
    const Outcome out = run(
        on_earth({.mu = 0}, {block({2, 1, 2}, {-1, -0.5, 0}).fixed(), ball(0.05, {-0.51, 0.05, 0}).moving({3, 0, 0})}),
        1);
    EXPECT_NEAR(out.last(1).velocity.y, -g * (1 - 0.51 / 3), 1e-2);
    EXPECT_NEAR(out.last(1).velocity.x, 3, 1e-3);
}

TEST_P(Experiment, BallLeavesADomeAtTheTextbookAngle) {
    // cos θ is 2/3 when it slides freely, and its sideways speed stays what it was there.
    const double reach = 1.1;
    const Piece slider = ball(0.1, reach * Vec3(std::sin(0.01), std::cos(0.01), 0));
    const Outcome out = run(on_earth({.mu = 0}, {ball(1, {0, 0, 0}).fixed(), slider}).resting_below(0), 2.5);
    const double cosine = 2.0 / 3 * std::cos(0.01);
    EXPECT_NEAR(out.last(1).velocity.x, std::sqrt(g * reach * cosine) * cosine, 1e-3);
    EXPECT_EQ(out.impacts, 0);
}

TEST_P(Experiment, LadderLeavesTheWallAtTwoThirdsOfItsHeight) {
    const double lean = 0.2;
    const double thick = 0.002;
    const Vec3 centre(std::sin(lean) + thick / 2 * std::cos(lean), std::cos(lean) + thick / 2 * std::sin(lean), 0);
    const Outcome out = run(on_earth({.e = 0, .mu = 0}, {ground(), wall({1, 0, 0}),
                                                         block({thick, 2, 0.5}, centre).turned({0, 0, 1}, lean)}),
                            1.5);
    EXPECT_NEAR(out.last(2).velocity.x, std::sqrt(2 * g * std::pow(std::cos(lean), 3)) / 3, 5e-3);
}

TEST_P(Experiment, TippingBoxSwingsAboutItsEdge) {
    const double tilt = 0.3;
    const Vec3 centre = turn_by({0, 0, -tilt}) * Vec3(-0.1, 0.5, 0);
    const Piece post = block({0.2, 1, 0.4}, centre).turned({0, 0, 1}, -tilt);
    const Track track = run(on_earth({.e = 0, .mu = 5}, {ground(), post}), 0.5).tracks[1];
    const double about_edge = 1.04 / 3;
    EXPECT_GT(-track.back().angular_velocity.z, 0.5);
    EXPECT_LT(worst_along(track,
                          [&](const Moment& m) {
                              return about_edge * square(m.angular_velocity.z) / 2 - g * (centre.y - m.position.y);
                          }),
              1e-3 * g * (centre.y - track.back().position.y));
    EXPECT_LT(worst_along(track, [&](const Moment& m) { return glm::length(m.position) - glm::length(centre); }), 1e-5);
}

TEST_P(Experiment, TowerOfTwentyStands) {
    Rig rig = on_earth({.mu = 0.6}, {ground()}).awake();
    for (int i = 0; i < 20; ++i) rig.bodies.push_back(block(Vec3(0.5), {i % 2 == 0 ? 0.01 : -0.01, 0.25 + 0.5 * i, 0}));
    EXPECT_LT(farthest_from_start(run(rig, 10).tracks[20]), 1e-6);
}

TEST_P(Experiment, PyramidStands) {
    Rig rig = on_earth({.mu = 0.6}, {ground()}).awake();
    for (int row = 0; row < 6; ++row) {
        for (int i = 0; i < 6 - row; ++i) rig.bodies.push_back(block(Vec3(1), {i + row / 2.0, row + 0.5, 0}));
    }
    EXPECT_LT(farthest_from_start(run(rig, 3).tracks.back()), 1e-6);
}

TEST_P(Experiment, HeavyOnLight) {
    for (const double mass : {1e3, 1e6}) {
        const Rig rig =
            on_earth({.mu = 0.6}, {ground(), block(Vec3(1), {0, 0.5, 0}), block(Vec3(1), {0.1, 1.5, 0}).weighing(mass)})
                .awake();
        EXPECT_LT(farthest_from_start(simulate(rig, 10, GetParam()).tracks[2]), 1e-6);
    }
}

TEST_P(Experiment, OverhangStandsUpToTheHarmonicLimit) {
    for (const double share : {0.98, 1.02}) {
        Rig rig = on_earth({.e = 0, .mu = 0.8}, {block({4, 1, 4}, {-2, -0.5, 0}).fixed()});
        double edge = 0;
        for (int i = 0; i < 4; ++i) {
            edge += share / (2 * (4 - i));
            rig.bodies.push_back(block({1, 0.1, 0.5}, {edge - 0.5, 0.05 + 0.1 * i, 0}));
        }
        const double moved = farthest_from_start(run(rig, 2).tracks.back());
        EXPECT_TRUE(share < 1 ? moved < 1e-7 : moved > 0.1) << moved;
    }
}

TEST_P(Experiment, StackFarFromTheOrigin) {
    Rig rig = on_earth({}, {ground()}).awake();
    for (int i = 0; i < 5; ++i) rig.bodies.push_back(block(Vec3(0.2), {1e4, 0.1 + 0.2 * i, 1e4}));
    EXPECT_LT(farthest_from_start(run(rig, 10).tracks[5]), 1e-6);
}

TEST_P(Experiment, DieComesToRest) {
    const Piece die = block(Vec3(0.016), {0, 0.2, 0}).weighing(0.004).moving({0.5, 0, 0}).spinning({20, 5, -30});
    const Track track = run(on_earth({.mu = 0.3}, {ground(), die}).awake(), 10).tracks[1];
    EXPECT_LT(glm::distance(track.back().position, track[300].position), 1e-8);
    EXPECT_NEAR(track.back().position.y, 0.008, 1e-6);
}

TEST_P(Experiment, SleeperFallsWhenItsSupportLeaves) {
    const Track track =
        run(on_earth({.e = 0, .mu = 0}, {ground(), block(Vec3(1), {0, 0.5, 0}), block(Vec3(1), {0, 1.5, 0}),
                                         ball(0.5, {-60, 0.5, 0}).moving({15, 0, 0})})
                .without_rotation(),
            7)
            .tracks[2];
    EXPECT_NEAR(track[230].position.y, 1.5, 1e-6);
    EXPECT_NEAR(track.back().position.y, 0.5, 1e-6);
}

}  // namespace
}  // namespace carom
