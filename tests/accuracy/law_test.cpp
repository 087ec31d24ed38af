// One impact between bodies that start out touching.
#include "accuracy/rig.hpp"

namespace carom {
namespace {

constexpr double one_step = 1.0 / 60;

TEST_P(Experiment, HeadOn) {
    const Outcome out = run(in_space({.e = 0.6, .mu = 0}, {ball(0.5, {0, 0, 0}).weighing(2).moving({3, 0, 0}),
                                                           ball(0.5, {1, 0, 0}).weighing(5).moving({-1, 0, 0})})
                                .without_rotation(),
                            0.5);
    const double j = 1.6 * 4 / (1.0 / 2 + 1.0 / 5);
    EXPECT_NEAR(out.last(0).velocity.x, 3 - j / 2, 1e-9);
    EXPECT_NEAR(out.last(1).velocity.x, -1 + j / 5, 1e-9);
    EXPECT_NEAR(out.ledger.lost_to_restitution, (1 - 0.36) * 16 / (2 * 0.7), 1e-9);
}

TEST_P(Experiment, SlipKeptWithoutRotation) {
    for (const double f : {0.0, 0.35, 1.0}) {
        const Vec3 v(3, 2, -1);
        const Outcome out = run(in_space({.e = 0.8, .f = f, .mu = unlimited},
                                         {ball(0.5, {0, 0, 0}).weighing(2).moving(v), ball(0.5, {1, 0, 0}).weighing(3)})
                                    .without_rotation(),
                                0.5);
        const Vec3 j = Vec3(1.8, 1 - f, 1 - f) * v / (1.0 / 2 + 1.0 / 3);
        EXPECT_LT(glm::distance(out.last(0).velocity, v - j / 2.0), 1e-9);
        EXPECT_LT(glm::distance(out.last(1).velocity, j / 3.0), 1e-9);
        EXPECT_EQ(out.last(0).angular_velocity, Vec3(0));
    }
}

std::vector<BodyDef> ball_at_slab(const Vec3& velocity) {
    return {ball(0.25, {-0.75, 0.6, -0.9}).moving(velocity), block({1, 2, 3}, {0, 0, 0}).weighing(6)};
}

const Vec3 slab_inertia(6.5, 5, 2.5);
const Vec3 slab_arm(-0.5, 0.6, -0.9);
constexpr double slab_free_impulse = 1.7 * 4 / (1 + 1.0 / 6 + 0.81 / 5 + 0.36 / 2.5);

TEST_P(Experiment, OffCentreWithoutFriction) {
    const Outcome out = run(in_space({.e = 0.7, .mu = 0}, ball_at_slab({4, 0, 0})), one_step);
    const Vec3 j(slab_free_impulse, 0, 0);
    EXPECT_LT(glm::distance(out.last(0).velocity, Vec3(4, 0, 0) - j), 1e-9);
    EXPECT_LT(glm::distance(out.last(1).velocity, j / 6.0), 1e-9);
    EXPECT_LT(glm::distance(spin_momentum(slab_inertia, out.last(1)), glm::cross(slab_arm, j)), 1e-9);
}

TEST_P(Experiment, OffCentreWithFriction) {
    const Vec3 v(4, 2, -1);
    const auto impulse = [&](double f, double mu) {
        return 6.0 * run(in_space({.e = 0.7, .f = f, .mu = mu}, ball_at_slab(v)), one_step).last(1).velocity;
    };
    const auto velocity_after = [&](const Vec3& j) {
        return v - j * Vec3(1, 3.5, 3.5) - j / 6.0 - glm::cross(glm::cross(slab_arm, j) / slab_inertia, slab_arm);
    };
    EXPECT_LT(glm::distance(velocity_after(impulse(0, 1)), Vec3(-2.8, 0, 0)), 1e-9);
    EXPECT_LT(glm::distance(impulse(1, 1), Vec3(slab_free_impulse, 0, 0)), 1e-9);

    const Vec3 sliding = impulse(0, 0.05);
    const Vec3 after = velocity_after(sliding);
    EXPECT_NEAR(after.x, -2.8, 1e-9);
    EXPECT_LT(glm::distance(across(sliding, {1, 0, 0}), 0.05 * sliding.x * glm::normalize(across(after, {1, 0, 0}))),
              1e-9);
}

TEST_P(Experiment, FlatLandingWithSlip) {
    const Outcome out = run(
        in_space({.e = 0.6, .mu = 0.5}, {ground(), block({1, 0.4, 0.7}, {0, 0.2, 0}).moving({3, -4, 0})}), one_step);
    EXPECT_LT(glm::distance(out.last(1).velocity, Vec3(0, 2.4, 0)), 1e-8);
    EXPECT_LT(glm::length(out.last(1).angular_velocity), 1e-8);
    EXPECT_EQ(out.impacts, 1);
}

TEST_P(Experiment, BodiesSetTheirOwnNumbers) {
    const Piece hollow = ball(0.3, {0, 0.3, 0}).with_inertia(Vec3(0.06)).moving({5, -4, 0}).with_surface({.e = 0.9});
    const Outcome out = run(in_space({.e = 0.1, .mu = 0}, {ground().with_surface({.e = 0.6, .mu = 2}), hollow}), 0.5);
    EXPECT_LT(glm::distance(out.last(1).velocity, Vec3(3, 2.4, 0)), 1e-9);
}

TEST_P(Experiment, BounceGripsSlidesOrSpringsBack) {
    struct Bounce {
        Vec3 velocity;
        Vec3 spin;
        SceneSurface law;
    };
    for (const Bounce& bounce : {Bounce{{2, -5, 1}, {3, 0, 10}, {.e = 0.7, .f = 0, .mu = 0.6}},
                                 Bounce{{6, -2, 4}, {0, 5, 8}, {.e = 0.7, .f = 0, .mu = 0.15}},
                                 Bounce{{2, -5, 0}, {0, 0, 20}, {.e = 0.9, .f = -0.8, .mu = 1.2}}}) {
        const Vec3 arm(0, -0.2, 0);
        const Outcome out =
            run(in_space(bounce.law, {ground(), ball(0.2, -arm).moving(bounce.velocity).spinning(bounce.spin)}), 0.5);
        const Vec3 slip = across(bounce.velocity, {0, 1, 0}) + glm::cross(bounce.spin, arm);
        const double j_n = -(1 + bounce.law.e) * bounce.velocity.y;
        const Vec3 j =
            Vec3(0, j_n, 0) - std::min((1 - bounce.law.f) * 2 / 7, bounce.law.mu * j_n / glm::length(slip)) * slip;
        EXPECT_LT(glm::distance(out.last(1).velocity, bounce.velocity + j), 1e-9);
        EXPECT_LT(glm::distance(out.last(1).angular_velocity, bounce.spin + 2.5 / 0.04 * glm::cross(arm, j)), 1e-8);
    }
}

TEST_P(Experiment, EdgeMeetsEdge) {
    // Two cubes stand on crossed edges, with the contact on the line of centres.
    const Outcome out =
        run(in_space({.e = 0.5, .mu = 0}, {block({1, 1, 1}, {-2, 0, 0}).turned({0, 1, 0}, pi / 4).moving({3, 0, 0}),
                                           block({1, 1, 1}, {0, 0, 0}).turned({0, 0, 1}, pi / 4)}),
            1);
    EXPECT_LT(glm::distance(out.last(1).velocity, Vec3(2.25, 0, 0)), 1e-9);
    EXPECT_NEAR(out.last(1).position.x, 2.25 * (1 - (2 - std::sqrt(2.0)) / 3), 1e-7);
    EXPECT_LT(glm::length(out.last(1).angular_velocity), 1e-8);
}

}  // namespace
}  // namespace carom
