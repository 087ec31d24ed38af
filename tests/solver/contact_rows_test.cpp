// Cone and rolling rows, solved directly.
#include "dynamics/response.hpp"
#include "rows.hpp"

#include <algorithm>

namespace carom {
namespace {

// A unit cube on the ground, held at its four lower corners.
int add_crate(RowProblem& problem, double mass, const Vec3& velocity, double mu) {
    const int crate = problem.add_body(mass, Vec3(mass / 6), {0, 0.5, 0}, {velocity});
    for (const double x : {-0.5, 0.5}) {
        for (const double z : {-0.5, 0.5}) problem.add_contact(crate, RowProblem::ground, {x, 0, z}, -y_axis, mu);
    }
    return crate;
}

TEST(ContactRows, AConesResponseIsTheResponseMatrix) {
    Dice dice(3);
    for (int trial = 0; trial < 100; ++trial) {
        RowProblem problem;
        const int a = problem.add_random_body(dice, dice.vector(1));
        const int b = problem.add_random_body(dice, dice.vector(1));
        const ConstraintRow& row = problem.add_contact(a, b, dice.vector(1), y_axis, 0);
        const Mobility& of_a = problem.bodies[a];
        const Mobility& of_b = problem.bodies[b];
        const Mat3 k = response_matrix({of_a.inverse_mass, of_a.inverse_inertia, row.jacobian.arm_a},
                                       {of_b.inverse_mass, of_b.inverse_inertia, row.jacobian.arm_b});
        for (int i = 0; i < 3; ++i) EXPECT_TRUE(close_to(row_response(row, of_a, of_b)[i], k[i], 1e-12));
    }
}

TEST(ContactRows, FourCornersShareALoadEvenly) {
    RowProblem problem;
    const int crate = add_crate(problem, 8, -y_axis, 0.5);
    problem.solve();
    EXPECT_TRUE(close_to(problem.motions[crate].linear, Vec3(0)));
    for (const ConstraintRow& row : problem.rows) EXPECT_TRUE(close_to(row.impulse, -2.0 * y_axis));
}

TEST(ContactRows, ACrateLosesMuTimesItsFallOrStops) {
    for (const double speed : {0.1, 0.29, 0.31, 5.0}) {
        RowProblem problem;
        const int crate = add_crate(problem, 3, {speed, -1, 0}, 0.3);
        problem.solve();
        EXPECT_TRUE(close_to(problem.motions[crate].linear, std::max(0.0, speed - 0.3) * x_axis, 1e-7)) << speed;
        EXPECT_TRUE(close_to(problem.motions[crate].angular, Vec3(0), 1e-7)) << speed;
    }
}

TEST(ContactRows, EachContactOfATowerBearsAllThatIsAboveIt) {
    constexpr int height = 20;
    RowProblem problem;
    for (int i = 1; i <= height; ++i) {
        const double mass = i == height ? 1000 : 1;
        problem.add_contact(problem.add_body(mass, Vec3(mass / 10), {0, i - 0.5, 0}, {-y_axis}), i - 1, {0, i - 1, 0},
                            -y_axis, 0.5);
    }
    problem.solve();
    for (int i = 0; i < height; ++i) EXPECT_NEAR(-problem.rows[i].impulse.y, 1000 + height - 1 - i, 1e-5);
}

// The rows of two balls are interleaved, so that neither rolling row stands next to its parent.
TEST(ContactRows, ARollingRowIsLimitedByItsOwnParent) {
    constexpr double lever = 0.01;
    RowProblem problem;
    for (const double fall : {1.0, 3.0}) {
        const int ball = problem.add_body(1, Vec3(0.4), {4 * fall, 1, 0}, {{2, -fall, 0}, -2.0 * z_axis});
        problem.add_contact(ball, RowProblem::ground, {4 * fall, 0, 0}, -y_axis, 1);
    }
    for (const int parent : {1, 0}) problem.rows.push_back(rolling_row(problem.rows[parent], parent, lever));
    problem.solve();

    // About the contact a ball of unit mass and radius has the inertia 1.4.
    EXPECT_NEAR(problem.motions[1].linear.x, 2 - lever / 1.4, 1e-8);
    EXPECT_NEAR(problem.motions[2].linear.x, 2 - 3 * lever / 1.4, 1e-8);
}

// An answer that the solver does not call rough is within 1e-5 of the speeds, which here are some m/s.
TEST(ContactRows, RandomClustersObeyCoulombsLawAndKeepMomentum) {
    constexpr double slack = 1e-4;
    Dice dice(4);
    for (int trial = 0; trial < 300; ++trial) {
        SCOPED_TRACE(trial);
        RowProblem problem;
        problem.add_random_body(dice, Vec3(0));
        for (int count = 1 + dice.below(6); count > 0; --count) {
            const int b = 1 + dice.below(static_cast<int>(problem.bodies.size()) - 1);
            const Vec3 normal = dice.direction();
            const int a = problem.add_random_body(dice, problem.centres[b] - normal);
            for (int points = 1 + dice.below(2); points > 0; --points) {
                const Vec3 point = problem.centres[a] + normal / 2.0 + across(dice.vector(0.4), normal);
                problem.add_contact(a, b, point, normal, dice.between(0, 0.8));
            }
        }
        const Motion before = problem.momentum();
        problem.solve();
        ASSERT_FALSE(problem.verdict.rough || problem.verdict.jammed);
        EXPECT_TRUE(close_to(problem.momentum().linear, before.linear));
        EXPECT_TRUE(close_to(problem.momentum().angular, before.angular));
        for (const ConstraintRow& row : problem.rows) {
            const Vec3 point = problem.centres[row.a] + row.jacobian.arm_a;
            const Vec3 velocity = problem.velocity_at(row.a, point) - problem.velocity_at(row.b, point);
            const double push = glm::dot(row.impulse, row.normal);
            const Vec3 slip = across(velocity, row.normal);
            const Vec3 friction = across(row.impulse, row.normal);
            EXPECT_GE(push, 0);
            EXPECT_LE(glm::dot(velocity, row.normal), slack);
            EXPECT_LE(std::min(push, -glm::dot(velocity, row.normal)), slack);
            EXPECT_LE(glm::length(friction), row.mu * push + slack);

            // Friction does the most work that the cone allows, which also says that it lies along the slip.
            EXPECT_NEAR(glm::dot(friction, slip), row.mu * push * glm::length(slip), slack * (1 + push));
        }
    }
}

}  // namespace
}  // namespace carom
