// Classic experiments in which impacts, friction and curved contact work together.
#include "accuracy/rig.hpp"

namespace carom {
namespace {

TEST_P(Experiment, RockingBlockLosesHousnersShareOfItsSpin) {
    const double tilt = 0.1;
    const Vec3 centre = turn_by({0, 0, -tilt}) * Vec3(-0.15, 0.5, 0);
    const Track track =
        run(on_earth({.e = 0, .mu = 2}, {ground(), block({0.3, 1, 0.6}, centre).turned({0, 0, 1}, -tilt)}), 0.7)
            .tracks[1];
    const double kept = 1 - 1.5 * 0.09 / 1.09;
    const Track rebound(track.begin() + 18, track.end());
    EXPECT_NEAR(worst_along(rebound, [](const Moment& m) { return m.position.y - 0.5; }) / (centre.y - 0.5),
                square(kept), 2e-3);
}

TEST_P(Experiment, RollingBallLeavesADomeAtTenSeventeenths) {
    const Piece roller = ball(0.1, 1.1 * Vec3(std::sin(0.02), std::cos(0.02), 0));
    const Outcome out = run(on_earth({.mu = unlimited}, {ball(1, {0, 0, 0}).fixed(), roller}), 2.5);
    const double cosine = 10.0 / 17 * std::cos(0.02);
    EXPECT_NEAR(out.last(1).velocity.x, std::sqrt(g * 1.1 * cosine) * cosine, 2e-3);
    EXPECT_NEAR(-out.last(1).angular_velocity.z * 0.1, std::sqrt(g * 1.1 * cosine), 2e-3);
}

TEST_P(Experiment, BallRollsMoreSlowlyInAGroove) {
    // It turns about a line through the two contacts, which is r/√2 from its centre.
    const double s = std::sqrt(0.5);
    const Outcome out =
        run(on_earth({.mu = 1}, {wall({0, s, s}), wall({0, s, -s}), ball(0.1, {0, 0.1 / s, 0})}).sloped(0.2), 2);
    EXPECT_NEAR(out.last(2).velocity.x, 2 * g * std::sin(0.2) / (1 + 0.8), 1e-7);
}

TEST_P(Experiment, APlankOnBallsGoesTwiceAsFast) {
    Rig rig = on_earth({.mu = 1}, {ground(), block({6, 0.1, 2}, {0, 0.45, 0}).weighing(7)}).sloped(0.05);
    for (const Vec3& place : {Vec3(-1, 0.2, 0), Vec3(1, 0.2, 0.6), Vec3(1, 0.2, -0.6)})
        rig.bodies.push_back(ball(0.2, place));
    const Outcome out = run(rig, 1);
    const double plank_speed = g * std::sin(0.05) * (7 + 3 / 2.0) / (7 + 3 * 1.4 / 4);
    EXPECT_NEAR(out.last(1).velocity.x, plank_speed, 1e-6);
    EXPECT_NEAR(out.last(2).velocity.x, plank_speed / 2, 1e-6);
}

TEST_P(Experiment, ABlockDragsItsSledAlong) {
    const Outcome out =
        run(on_earth({.mu = 0.4}, {ground().with_surface({.mu = 0}), block({6, 0.2, 1}, {0, 0.1, 0}).weighing(3),
                                   block({0.5, 0.2, 0.5}, {-2, 0.3, 0}).moving({4, 0, 0})}),
            2);
    EXPECT_NEAR(out.last(1).velocity.x, 1, 1e-8);
    EXPECT_NEAR(out.last(2).position.x - out.last(1).position.x, -2 + 6 / (0.4 * g), 1e-6);
}

TEST_P(Experiment, ARollingCueBallIsDeflectedByFiveSevenths) {
    // The balls are smooth against each other; the cloth sets its own μ.
    const double r = 0.028575;
    const Piece cue = ball(r, {-0.3, r, r}).moving({1, 0, 0}).spinning({0, 0, -1 / r});
    const Outcome out =
        run(on_earth({.e = 1, .mu = 0}, {ground().with_surface({.mu = 0.2}), cue, ball(r, {0, r, 0})}), 1);
    const Vec3 n(std::sqrt(3.0) / 2, 0, -0.5);
    EXPECT_LT(glm::distance(out.last(1).velocity, Vec3(1, 0, 0) - 5.0 / 7 * n.x * n), 1e-6);
    EXPECT_LT(glm::distance(out.last(2).velocity, 5.0 / 7 * n.x * n), 1e-6);
}

TEST_P(Experiment, ASmoothSpinningCubeKeepsItsMomentumAboutTheVertical) {
    const Piece top = block(Vec3(1), {0, 0, 0}).turned({1, 0, -1}, 0.8).spinning({0, 12, 0});
    Rig rig = on_earth({.e = 0, .mu = 0}, {ground(), top});
    rig.bodies[1].state.position.y = -lowest_corner(top.model.shape, top.state);
    const Track track = run(rig, 5).tracks[1];
    EXPECT_LT(worst_along(track, [](const Moment& m) { return m.angular_velocity.y - 12; }), 1e-6);
    EXPECT_LT(worst_along(track, [](const Moment& m) { return std::hypot(m.position.x, m.position.z); }), 1e-8);
}

TEST_P(Experiment, ABallJammedInARoughWedgeStaysThere) {
    const Vec3 left(std::cos(0.1), std::sin(0.1), 0);
    const Piece wedged = ball(0.1, {0, 0.1 / left.y + 0.5, 0});
    const Outcome out = run(on_earth({.e = 0.8, .mu = 2}, {wall(left), wall({-left.x, left.y, 0}), wedged}), 1);
    EXPECT_NEAR(out.last(2).position.y, 0.1 / left.y, 1e-5);
    EXPECT_NEAR(out.ledger.lost_to_friction + out.ledger.lost_to_restitution, 0.5 * g, 1e-3);
}

}  // namespace
}  // namespace carom
