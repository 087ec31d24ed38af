// Flight, and impacts at their true time.
#include "accuracy/rig.hpp"

namespace carom {
namespace {

TEST_P(Experiment, FlightIsAParabola) {
    const Outcome out = run(on_earth({}, {ball(0.1, {0, 0, 0}).moving({3, 10, 0})}), 2);
    EXPECT_LT(worst_along(out.tracks[0],
                          [](const Moment& m) {
                              return glm::distance(m.position,
                                                   Vec3(3 * m.time, 10 * m.time - g * square(m.time) / 2, 0));
                          }),
              1e-10);
}

TEST_P(Experiment, TumblingKeepsEnergyAndMomentum) {
    const Piece slab = block({0.2, 1, 2}, {0, 0, 0}).spinning({0.05, 8, 0.05});
    const Track track = run(in_space({}, {slab}), 60).tracks[0];
    const Vec3 inertia = slab.model.inertia().moments;
    const Vec3 momentum = spin_momentum(inertia, slab.state);
    EXPECT_GT(worst_along(track, [](const Moment& m) { return (m.orientation * Vec3(0, 1, 0)).y - 1; }), 1.9);
    EXPECT_LT(worst_along(track,
                          [&](const Moment& m) {
                              return kinetic_energy(1, inertia, m) / kinetic_energy(1, inertia, slab.state) - 1;
                          }),
              1e-9);
    EXPECT_LT(worst_along(track, [&](const Moment& m) { return glm::distance(spin_momentum(inertia, m), momentum); }),
              1e-9);
}

TEST_P(Experiment, BounceHeightsAtAnySizeAndTimeStep) {
    struct Drop {
        double radius, height, e, seconds, step, allowed;
    };
    for (const Drop& drop : {Drop{0.25, 2, 0.8, 8, 1.0 / 60, 1e-3}, Drop{0.25, 2, 0.8, 4, 1.0 / 20, 1e-9},
                             Drop{0.25, 2, 0.8, 4, 1.0 / 500, 1e-9}, Drop{0.005, 0.1, 0.85, 2, 1.0 / 60, 1e-2},
                             Drop{0.25, 2, 1, 120, 1.0 / 60, 1e-7}, Drop{0.1, 0.2, 0, 0.4, 1.0 / 20000, 1e-6},
                             Drop{50, 300, 0.5, 20, 0.5, 1e-9}}) {
        const Outcome out =
            run(on_earth({.e = drop.e}, {ground(), ball(drop.radius, {0, drop.radius + drop.height, 0})})
                    .stepping(drop.step),
                drop.seconds);
        EXPECT_LT(worst_along(out.tracks[1],
                              [&](const Moment& m) {
                                  return m.position.y - drop.radius - bounce_height(drop.height, drop.e, m.time);
                              }),
                  drop.allowed * drop.height)
            << "radius " << drop.radius << ", step " << drop.step;
    }
}

TEST_P(Experiment, EndlessBouncingEnds) {
    const Outcome out = run(on_earth({.e = 0.9}, {ground(), ball(0.1, {0, 1.1, 0})}).resting_below(0).awake(), 10);
    EXPECT_LT(
        worst_along(out.tracks[1], [](const Moment& m) { return m.position.y - 0.1 - bounce_height(1, 0.9, m.time); }),
        1e-6);
    EXPECT_LT(glm::length(out.last(1).velocity), 1e-9);
    EXPECT_LT(out.impacts, 100);
}

TEST_P(Experiment, FlatLandingHasNoSpin) {
    const Track track = run(on_earth({.e = 0.6}, {ground(), block({1, 0.4, 0.7}, {0, 2.2, 0})}), 4).tracks[1];
    EXPECT_LT(worst_along(track, [](const Moment& m) { return glm::length(m.angular_velocity); }), 1e-7);
    EXPECT_LT(worst_along(track, [](const Moment& m) { return m.position.y - 0.2 - bounce_height(2, 0.6, m.time); }),
              2e-3);
}

TEST_P(Experiment, ElasticBoxOnASmallerSupport) {
    const Track track =
        run(on_earth({.e = 1, .mu = 0.6}, {block(Vec3(0.75), {0, -0.375, 0}).fixed(), block(Vec3(1), {0, 2.5, 0})}), 10)
            .tracks[1];
    EXPECT_LT(worst_along(track, [](const Moment& m) { return glm::length(m.angular_velocity); }), 1e-7);
    EXPECT_LT(worst_along(track, [](const Moment& m) { return m.position.y - 0.5 - bounce_height(2, 1, m.time); }),
              1e-6);
}

TEST_P(Experiment, BoxBetweenWallsNeverSpins) {
    const Track track =
        run(in_space({.e = 1, .mu = 0}, {block({1, 5, 5}, {-2, 0, 0}).fixed(), block({1, 5, 5}, {2, 0, 0}).fixed(),
                                         block(Vec3(1), {0, 0.3, 0.1}).moving({2, 0, 0})}),
            20)
            .tracks[2];
    EXPECT_LT(worst_along(track, [](const Moment& m) { return glm::length(m.angular_velocity); }), 1e-7);
    EXPECT_LT(worst_along(track, [](const Moment& m) { return glm::length(m.velocity) - 2; }), 1e-7);
    EXPECT_LT(farthest_from_start(track), 1 + 1e-6);
}

TEST_P(Experiment, CutShot) {
    const double r = 0.028575;
    const Outcome out =
        run(in_space({.e = 1, .mu = 0}, {ball(r, {-0.5, 0, r}).moving({3, 0, 0}), ball(r, {0, 0, 0})}), 0.5);
    const Vec3 n(std::sqrt(3.0) / 2, 0, -0.5);
    EXPECT_LT(glm::distance(out.last(1).velocity, 3 * n.x * n), 1e-6);
}

TEST_P(Experiment, BulletMeetsThinPlate) {
    const Outcome out = run(in_space({.e = 0.5, .mu = 0}, {ball(0.01, {-7, 0, 0}).weighing(0.01).moving({300, 0, 0}),
                                                           block({0.01, 1, 1}, {0, 0, 0})}),
                            0.2);
    EXPECT_NEAR(out.last(1).velocity.x, 1.5 * 300 / 101, 1e-8);
}

TEST_P(Experiment, TwoBulletsMeet) {
    const Outcome out = run(in_space({.e = 1, .mu = 0}, {ball(0.005, {-7, 0, 0}).moving({900, 0, 0}),
                                                         block(Vec3(0.01), {0, -5, 0}).moving({0, 900 * 5 / 6.99, 0})}),
                            0.1);
    EXPECT_NEAR(out.last(1).velocity.x, 900, 1e-3);
    EXPECT_NEAR(out.last(0).velocity.x, 0, 1e-3);
}

TEST_P(Experiment, SpinningRodStrikesABall) {
    // The rod turns half a turn, in less than a step, before its side meets the ball 0.8 from its centre.
    const double spin = 400;
    const Piece rod = block({2, 0.1, 0.1}, {0, 0, 0}).turned({0, 0, 1}, -2.5).spinning({0, 0, spin});
    const Outcome out = run(in_space({.e = 1, .mu = 0}, {rod, ball(0.1, {0.8, 0.15, 0})}).stepping(0.007), 0.007);
    const double j = 2 * 0.8 * spin / (2 + 0.64 / rod.model.inertia().moments.z);
    EXPECT_LT(glm::distance(out.last(1).velocity, Vec3(0, j, 0)), 1e-4);
    EXPECT_NEAR(out.last(1).position.y, 0.15 + j * (0.007 - 2.5 / spin), 1e-6);
}

TEST_P(Experiment, ElasticTumblingBoxKeepsItsEnergy) {
    const Piece box = block({1, 0.5, 0.3}, {0, 2, 0}).turned({1, 2, 3}, 0.7).spinning({1, 2, -1});
    const Rig rig = on_earth({.e = 1, .mu = 0}, {ground(), box}).resting_below(0);
    const Outcome out = run(rig, 20);
    const double first = energy_of(box, box.state, rig.settings.gravity);
    EXPECT_GT(out.impacts, 15);
    EXPECT_LT(worst_along(out.tracks[1],
                          [&](const Moment& m) { return energy_of(box, m, rig.settings.gravity) / first - 1; }),
              1e-6);
    EXPECT_LT(
        worst_along(out.tracks[1], [&](const Moment& m) { return std::min(0.0, lowest_corner(box.model.shape, m)); }),
        1e-6);
}

TEST_P(Experiment, RoughTumblingBoxGainsNoEnergy) {
    const Piece rod = block({1.5, 0.1, 0.1}, {0, 2, 0}).turned({0.1, 0.2, 1}, 0.873).moving({3, 0, 0});
    const Rig rig = on_earth({.e = 0.95, .mu = 1}, {ground(), rod});
    const Track track = run(rig, 10).tracks[1];
    for (std::size_t i = 1; i < track.size(); ++i) {
        ASSERT_LT(energy_of(rod, track[i], rig.settings.gravity) - energy_of(rod, track[i - 1], rig.settings.gravity),
                  1e-3);
        ASSERT_GT(lowest_corner(rod.model.shape, track[i]), -1e-4);
    }
}

TEST_P(Experiment, GasKeepsItsEnergy) {
    Dice dice(1);
    Rig rig = in_space({.e = 1, .mu = 0}, {}).resting_below(0);
    for (int i = 0; i < 125; ++i) {
        const glm::ivec3 cell(i % 5, i / 5 % 5, i / 25);
        rig.bodies.push_back(ball(0.15, 0.5 * Vec3(cell) - 1.0).moving(dice.vector(3)));
    }
    for (int i = 0; i < 6; ++i) {
        const Vec3 inward = Mat3(1)[i / 2] * (i % 2 == 0 ? 1.0 : -1.0);
        rig.bodies.push_back(wall(inward, -1.5 * inward));
    }
    const Outcome out = run(rig, 4);
    EXPECT_GT(out.impacts, 2000);
    EXPECT_NEAR(out.ledger.kinetic / out.ledger.initial, 1, 1e-9);
    for (int i = 0; i < 125; ++i) {
        EXPECT_LT(
            worst_along(out.tracks[i],
                        [](const Moment& m) {
                            return std::max({std::abs(m.position.x), std::abs(m.position.y), std::abs(m.position.z)});
                        }),
            1.35 + 1e-6);
    }
}

TEST_P(Experiment, HugeGroundBox) {
    const Outcome out = run(on_earth({.e = 0.5}, {block({1e5, 1, 1e5}, {0, -0.5, 0}).fixed(), ball(0.1, {3, 1.1, 7}),
                                                  block(Vec3(0.2), {-3, 1.1, 7})}),
                            2);
    for (const int body : {1, 2}) {
        EXPECT_LT(worst_along(out.tracks[body],
                              [](const Moment& m) { return m.position.y - 0.1 - bounce_height(1, 0.5, m.time); }),
                  1e-3);
    }
}

}  // namespace
}  // namespace carom
