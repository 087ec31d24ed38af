// Contacts that hold do not creep, and curved lasting contact is right at every size.
#include "accuracy/rig.hpp"

namespace carom {
namespace {

TEST_P(Experiment, ABlockKeepsItsPlaceOnATurntable) {
    for (const auto& [spin, arm] : {std::pair(0.3, 1.5), std::pair(2.0, 1.0), std::pair(8.2, 0.08)}) {
        const Vec3 place(arm, 0.21, 0);
        const Piece table = block({4, 0.2, 4}, {0, 0.1, 0}).weighing(1e7).spinning({0, spin, 0});
        const Piece rider = block({0.1, 0.02, 0.1}, place).moving({0, 0, -spin * arm}).spinning({0, spin, 0});
        const Outcome out = run(on_earth({.mu = 0.8}, {ground().with_surface({.mu = 0}), table, rider}), 4);
        const Vec3 carried = out.last(1).position + out.last(1).orientation * (place - Vec3(0, 0.1, 0));
        EXPECT_LT(glm::distance(out.last(2).position, carried), 1e-5 * arm) << spin;
    }
}

TEST_P(Experiment, CardsThatLeanTogetherStand) {
    // Statics: a card needs μ of about half the tangent of its lean.
    for (const Vec3& size : {Vec3(3e-4, 0.09, 0.06), Vec3(0.02, 1, 0.7)}) {
        for (const double lean : {0.09, 0.35, pi / 4, 0.9}) {
            Rig rig = on_earth({.mu = 0.8}, {ground()}).awake();
            const Vec3 centre(size.x * std::cos(lean) + size.y * std::sin(lean),
                              size.x * std::sin(lean) + size.y * std::cos(lean), 0);
            for (const double side : {-1.0, 1.0})
                rig.bodies.push_back(block(size, Vec3(side, 1, 0) * centre / 2.0).turned({0, 0, 1}, side * lean));
            EXPECT_LT(farthest_from_start(run(rig, 5).tracks[1]), 2e-6) << size.y << " " << lean;
        }
    }
}

TEST(Rest, EndsWhenTheLawNoLongerHolds) {
    for (const SceneSurface& law : {SceneSurface{.mu = 0.1}, SceneSurface{.f = 1}, SceneSurface{.f = 0.5}}) {
        Rig rig = on_earth({}, {ground(), block({1, 0.2, 1}, {0, 0.1, 0})}).sloped(0.2).awake();
        World world(rig.settings, rig.bodies);
        for (int step = 0; step < 10; ++step) world.step();
        EXPECT_EQ(world.states()[1].velocity, Vec3(0));
        rig.settings.contact = law;
        world.set_settings(rig.settings);
        world.step();
        EXPECT_GT(world.states()[1].velocity.x, g * 0.09 / 60);
    }
}

// Sizes in metres, each with the window's step and with a long one.
void at_every_size(const std::function<void(double size, double step)>& experiment) {
    for (const double size : {1e-3, 1e-2, 5e-2, 1.0, 10.0}) {
        for (const double step : {1.0 / 60, 0.25}) {
            SCOPED_TRACE(testing::Message() << size << " m, " << step << " s");
            experiment(size, step);
        }
    }
}

TEST(CurvedContact, ABallRollsOffABallAtTheTextbookAngle) {
    at_every_size([](double size, double step) {
        const double reach = 1.5 * size;
        const Piece roller = ball(size / 2, reach * Vec3(std::sin(0.1), std::cos(0.1), 0));
        const Rig rig = on_earth({.mu = unlimited}, {ball(size, Vec3(0)).fixed(), roller}).stepping(step);
        const double cosine = 10.0 / 17 * std::cos(0.1);
        const double sideways = simulate(rig, step + 7 * std::sqrt(size / g)).last(1).velocity.x;
        EXPECT_NEAR(sideways / (std::sqrt(g * reach * cosine) * cosine), 1, 2e-3);
    });
}

TEST(CurvedContact, ABlockThatMayNotTurnSlidesOffASphereAtTwoThirds) {
    at_every_size([](double size, double step) {
        // It stands on a corner, whose path is the sphere's surface.
        const double radius = 4 * size;
        const Vec3 corner = radius * Vec3(std::sin(0.1), std::cos(0.1), 0);
        const Piece slider = block(Vec3(size), corner + Vec3(size / 2, size / 2, 0));
        const Rig rig = on_earth({.mu = 0}, {ball(radius, Vec3(0)).fixed(), slider}).without_rotation().stepping(step);
        const double cosine = 2.0 / 3 * std::cos(0.1);
        const double sideways = simulate(rig, step + 9 * std::sqrt(size / g)).last(1).velocity.x;
        EXPECT_NEAR(sideways / (std::sqrt(g * radius * cosine) * cosine), 1, 1e-3);
    });
}

TEST(CurvedContact, ABlockSlidesOffASphereAlikeAtEverySize) {
    // Lengths scaled by s give the same motion, with times and speeds scaled by √s.
    const auto sideways = [](double size, double step) {
        const Piece slider =
            block(Vec3(size), 3.5 * size * Vec3(std::sin(0.1), std::cos(0.1), 0)).turned({0, 0, 1}, -0.1);
        const Rig rig = on_earth({.mu = 0}, {ball(3 * size, Vec3(0)).fixed(), slider}).stepping(step);
        return simulate(rig, step + 9 * std::sqrt(size / g)).last(1).velocity.x / std::sqrt(size);
    };
    const double fine = sideways(1, 1e-3);
    at_every_size([&](double size, double step) { EXPECT_NEAR(sideways(size, step) / fine, 1, 2e-3); });
}

TEST(CurvedContact, APostNearItsBalanceTipsAtThePendulumsRate) {
    at_every_size([](double size, double step) {
        // While the lean θ from the balance is small, it grows as cosh(t √(m g r / I)), and I = 4/3 m r² about the
        // edge.
        constexpr double lean = 1e-3;
        const double reach = size * std::sqrt(1.04) / 2;
        const double rate = std::sqrt(0.75 * g / reach);
        const Piece post = block(size * Vec3(0.2, 1, 0.4), reach * Vec3(std::sin(lean), std::cos(lean), 0))
                               .turned({0, 0, 1}, -std::atan(0.2) - lean);
        const double seconds = 4 / rate;
        const Rig rig = on_earth({.mu = 1}, {ground(), post}).stepping(seconds / std::ceil(seconds / step));
        const Vec3 centre = simulate(rig, seconds).last(1).position;
        EXPECT_NEAR(std::atan2(centre.x, centre.y) / (lean * std::cosh(4.0)), 1, 5e-3);
    });
}

}  // namespace
}  // namespace carom
