#include "dynamics/free_flight.hpp"

#include "support/dice.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

TEST(FreeFlight, ASymmetricTopPrecessesAtEulersRate) {
    const Vec3 inertia(2, 2, 3);
    BodyState state{.angular_velocity = {1, 0, 10}};
    for (int i = 0; i < 120; ++i) tumble(state, inertia, 1.0 / 60);
    const double turned = (3.0 - 2) / 2 * 10 * 2;
    EXPECT_LT(glm::distance(glm::conjugate(state.orientation) * state.angular_velocity,
                            Vec3(std::cos(turned), std::sin(turned), 10)),
              1e-10);
}

TEST(FreeFlight, AnyBoxKeepsEnergyAndAngularMomentum) {
    Dice dice(5);
    for (int trial = 0; trial < 200; ++trial) {
        const Vec3 inertia =
            solid_inertia(Shape::box({dice.spread(0.01, 3), dice.spread(0.01, 3), dice.spread(0.01, 3)}), 1).moments;
        const BodyState first{.orientation = dice.orientation(),
                              .angular_velocity = dice.vector(dice.spread(0.1, 200))};
        BodyState state = first;
        for (int i = 0; i < 60; ++i) tumble(state, inertia, 1.0 / 60);
        const Vec3 momentum = spin_momentum(inertia, first);
        ASSERT_NEAR(kinetic_energy(1, inertia, state) / kinetic_energy(1, inertia, first), 1, 1e-6) << trial;
        ASSERT_LT(glm::distance(spin_momentum(inertia, state), momentum), 1e-9 * glm::length(momentum)) << trial;
    }
}

TEST(FreeFlight, AnyMomentsKeepEnergyAndAngularMomentum) {
    Dice dice(6);
    for (int trial = 0; trial < 400; ++trial) {
        Vec3 inertia(dice.spread(1e-9, 1e9), dice.spread(1e-9, 1e9), dice.spread(1e-9, 1e9));
        if (trial % 4 == 0) inertia.y = inertia.x * (1 + dice.spread(1e-12, 1));
        const BodyState first{.orientation = dice.orientation(),
                              .angular_velocity = dice.vector(dice.spread(0.1, 1000))};
        BodyState state = first;
        for (int i = 0; i < 20; ++i) tumble(state, inertia, 1.0 / 60);
        const Vec3 momentum = spin_momentum(inertia, first);
        EXPECT_NEAR(kinetic_energy(1, inertia, state) / kinetic_energy(1, inertia, first), 1, 1e-5) << trial;
        EXPECT_LT(glm::distance(spin_momentum(inertia, state), momentum), 1e-5 * glm::length(momentum)) << trial;
    }
}

TEST(FreeFlight, ManyWobblesInOneStepEndWhereShortStepsDo) {
    Dice dice(7);
    for (int trial = 0; trial < 20; ++trial) {
        const Vec3 inertia(dice.spread(0.3, 3), dice.spread(0.3, 3), dice.spread(0.3, 3));
        BodyState coarse{.angular_velocity = dice.vector(10)};
        BodyState fine = coarse;
        tumble(coarse, inertia, 5);
        for (int i = 0; i < 500; ++i) tumble(fine, inertia, 0.01);
        EXPECT_NEAR(std::abs(glm::dot(coarse.orientation, fine.orientation)), 1, 1e-4) << trial;
    }
}

TEST(FreeFlight, TheStepDoesNotChangeATumble) {
    const Vec3 inertia = solid_inertia(Shape::box({0.2, 1, 2}), 1).moments;
    BodyState coarse{.angular_velocity = {3, 8, 2}};
    BodyState fine = coarse;
    for (int i = 0; i < 20; ++i) tumble(coarse, inertia, 1.0 / 10);
    for (int i = 0; i < 20000; ++i) tumble(fine, inertia, 1.0 / 10000);
    EXPECT_LT(glm::length(glm::mat3_cast(coarse.orientation)[0] - glm::mat3_cast(fine.orientation)[0]), 1e-4);
    EXPECT_LT(glm::distance(coarse.angular_velocity, fine.angular_velocity), 1e-3);
}

}  // namespace
}  // namespace carom
