// The rows of joints in one solve, against closed forms.
#include "rows.hpp"

namespace carom {
namespace {

constexpr int world = RowProblem::ground;

TEST(JointRows, APendulumsRodTakesOnlyTheVelocityAlongIt) {
    const Vec3 outward = glm::normalize(Vec3(3, -4, 0));
    for (const double stretching : {-2.0, 2.0}) {
        RowProblem problem;
        const int bob = problem.add_body(5, Vec3(1), 2.0 * outward, {stretching * outward + z_axis});
        problem.add_link(JointKind::rod, bob, world, 2.0 * outward, Vec3(0));
        problem.solve();
        EXPECT_TRUE(close_to(problem.motions[bob].linear, z_axis));
        EXPECT_TRUE(close_to(problem.rows[0].impulse, 5 * stretching * outward));
    }
}

// Over a time h, a bob at speed v must gain v² h / L inwards. At the bottom the upper rod also bears the lower bob.
TEST(JointRows, TheRodsOfADoublePendulumBearWeightAndCentripetalForce) {
    constexpr double g = 9.81;
    constexpr double h = 0.01;
    constexpr double v = 3;
    RowProblem problem;
    const int upper = problem.add_body(2, Vec3(1), {0, -1.5, 0}, {{v, -g * h, 0}});
    const int lower = problem.add_body(700, Vec3(1), {0, -2, 0}, {{v, -g * h, 0}});
    problem.add_link(JointKind::rod, upper, world, {0, -1.5, 0}, Vec3(0)).target = v * v * h / 1.5 * y_axis;
    problem.add_link(JointKind::rod, lower, upper, {0, -2, 0}, {0, -1.5, 0});
    problem.solve();
    EXPECT_NEAR(-problem.rows[0].impulse.y / h, 702 * (g + v * v / 1.5), 1e-4);
    EXPECT_NEAR(-problem.rows[1].impulse.y / h, 700 * (g + v * v / 1.5), 1e-4);
}

// A stick of mass m and length L, pivoted at one end and struck at a distance d, turns at 3 J d / (m L²). The pivot
// takes J (1 − 3 d / 2 L), which is nothing at the centre of percussion.
TEST(JointRows, ABallJointFeelsNothingAtTheCentreOfPercussion) {
    constexpr double m = 2;
    constexpr double length = 3;
    constexpr double inertia = m * length * length / 12;
    for (const double d : {0.5, 2.0, 3.0}) {
        RowProblem problem;
        const int stick = problem.add_body(m, {inertia, 0.01, inertia}, {0, -length / 2, 0},
                                           {x_axis / m, (d - length / 2) / inertia * z_axis});
        problem.add_ball_joint(stick, world, Vec3(0));
        problem.solve();
        EXPECT_TRUE(close_to(problem.motions[stick].angular, 3 * d / (m * length * length) * z_axis));
        EXPECT_TRUE(close_to(problem.rows[0].impulse, (1 - 1.5 * d / length) * x_axis));
    }
}

TEST(JointRows, ARopeGoingTautIsAnImpactAndASlackOneDoesNothing) {
    for (const double e : {0.0, 0.6, 1.0}) {
        for (const bool with_slack_rope : {false, true}) {  // one row has a closed form, and two take the iteration
            RowProblem problem;
            const int a = problem.add_body(1, Vec3(1), x_axis, {4.0 * x_axis});
            const int b = problem.add_body(3, Vec3(1), -x_axis);
            problem.add_link(JointKind::rope, a, b, x_axis, -x_axis).target = -e * 4 * x_axis;
            if (with_slack_rope) problem.add_link(JointKind::rope, b, world, -x_axis, 9.0 * x_axis);
            problem.solve();
            EXPECT_TRUE(close_to(problem.motions[a].linear, (1 - 3 * e) * x_axis));
            EXPECT_TRUE(close_to(problem.motions[b].linear, (1 + e) * x_axis));
        }
    }
}

TEST(JointRows, ARopeNeverPushesEvenFromABadWarmStart) {
    RowProblem problem;
    const int bob = problem.add_body(1, Vec3(1), -y_axis, {y_axis});
    for (const double x : {-1.0, 1.0}) {
        ConstraintRow& rope = problem.add_link(JointKind::rope, bob, world, -y_axis, x * x_axis);
        rope.impulse = x * rope.normal;
    }
    problem.solve();
    EXPECT_TRUE(close_to(problem.motions[bob].linear, y_axis));
}

// A hinge can give no torque about its axis, so the angular momentum about the axis is kept.
TEST(JointRows, AHingeLeavesOnlyTheTurnAboutItsAxis) {
    Dice dice(5);
    for (int trial = 0; trial < 100; ++trial) {
        const double size = dice.spread(0.01, 100);
        RowProblem problem;
        const int door = problem.add_random_body(dice, dice.vector(size));
        problem.bodies[door].inverse_inertia /= size * size;
        problem.motions[door].linear *= size;
        const Vec3 axis = dice.direction();
        const Vec3 swing = glm::cross(axis, problem.centres[door]);
        const Mobility& body = problem.bodies[door];
        const double inertia =
            glm::dot(axis, glm::inverse(body.inverse_inertia) * axis) + length_squared(swing) / body.inverse_mass;
        const double spin = glm::dot(problem.momentum().angular, axis) / inertia;
        problem.add_hinge(door, world, Vec3(0), axis);
        problem.solve();
        EXPECT_TRUE(close_to(problem.motions[door].angular, spin * axis, 1e-8)) << trial;
        EXPECT_TRUE(close_to(problem.motions[door].linear / size, spin * swing / size, 1e-8)) << trial;
    }
}

// Struck at a distance d from its hinge, a door acts as a mass of I / d², with I about the hinge.
TEST(JointRows, ABallReboundsFromADoorByItsInertiaAboutTheHinge) {
    constexpr double e = 0.8;
    constexpr double door_mass = (1 + 4 * 1.0) / (1.5 * 1.5);
    RowProblem problem;
    const int ball = problem.add_body(1, Vec3(0.1), {1.5, 0.3, -0.2}, {z_axis});
    const int door = problem.add_body(4, {2, 1, 3}, x_axis);
    problem.add_hinge(door, world, Vec3(0), y_axis);
    problem.add_contact(ball, door, {1.5, 0.3, 0}, z_axis, 0).target = -e * z_axis;
    problem.solve();
    EXPECT_TRUE(close_to(problem.motions[ball].linear, (1 - e * door_mass) / (1 + door_mass) * z_axis));
}

// The rope lengthens as either load falls. The heavier gains (m₁ − m₂) / (m₁ + m₂) of free fall.
TEST(JointRows, ATurnedNormalMakesAtwoodsMachineWithOrWithoutRotation) {
    for (const double inertia : {1.0, infinity}) {
        RowProblem problem;
        const int heavy = problem.add_body(3, Vec3(inertia), -x_axis, {-y_axis});
        const int light = problem.add_body(1, Vec3(inertia), x_axis, {-y_axis});
        const JointDef pulley{.model = {.kind = JointKind::pulley, .over_a = {-1, 1, 0}, .over_b = {1, 1, 0}}};
        for (int twice = 0; twice < 2; ++twice) problem.add_joint(heavy, light, pulley);
        problem.solve();
        EXPECT_TRUE(close_to(problem.motions[heavy].linear, -0.5 * y_axis));
        EXPECT_TRUE(close_to(problem.motions[light].linear, 0.5 * y_axis));
        for (const ConstraintRow& rope : problem.rows) EXPECT_NEAR(glm::length(rope.impulse), 0.75, 1e-9);
    }
}

TEST(JointRows, RandomLoopsOfJointsHoldAndKeepMomentum) {
    Dice dice(6);
    for (int trial = 0; trial < 200; ++trial) {
        SCOPED_TRACE(trial);
        RowProblem problem;
        const int count = 2 + dice.below(8);
        for (int i = 0; i < count; ++i) problem.add_random_body(dice, dice.vector(1));
        std::vector<Vec3> pivots;
        for (int a = 1; a <= count; ++a) {
            const int b = a % count + 1;
            const Vec3& at = pivots.emplace_back(dice.vector(1));
            if (dice.chance(0.3)) {
                problem.add_hinge(a, b, at, dice.direction());
            } else {
                problem.add_ball_joint(a, b, at);
            }
        }
        const Motion before = problem.momentum();
        problem.solve();
        EXPECT_FALSE(problem.verdict.rough || problem.verdict.jammed);
        EXPECT_TRUE(close_to(problem.momentum().linear, before.linear));
        EXPECT_TRUE(close_to(problem.momentum().angular, before.angular));
        for (int a = 1; a <= count; ++a) {
            EXPECT_TRUE(close_to(problem.velocity_at(a, pivots[a - 1]),
                                 problem.velocity_at(a % count + 1, pivots[a - 1]), 1e-7));
        }
    }
}

TEST(JointRows, EachLinkOfALongChainBearsAllThatHangsBelowIt) {
    for (const JointKind kind : {JointKind::rod, JointKind::rope}) {
        for (const double load : {1e-3, 1.0, 1e4}) {
            constexpr int links = 100;
            RowProblem problem;
            for (int i = 1; i <= links; ++i) {
                const double mass = i == links ? load : 1;
                problem.add_body(mass, Vec3(mass), {0, -i, 0}, {-y_axis});
                problem.add_link(kind, i, i - 1, {0, -i, 0}, {0, 1 - i, 0});
            }
            problem.solve();
            EXPECT_FALSE(problem.verdict.rough || problem.verdict.jammed);
            for (int i = 0; i < links; ++i)
                EXPECT_NEAR(-problem.rows[i].impulse.y / (load + links - 1 - i), 1, 1e-6) << load;
        }
    }
}

// Two rods that sag by the angle θ each carry the weight over 2 sin θ.
TEST(JointRows, ANearlyStraightTightropeCarriesManyTimesTheWeight) {
    for (const double angle : {0.3, 0.01, 1e-3}) {
        RowProblem problem;
        const int walker = problem.add_body(1, Vec3(1), Vec3(0), {-y_axis});
        for (const double side : {-1.0, 1.0}) {
            problem.add_link(JointKind::rope, walker, world, Vec3(0), {side * std::cos(angle), std::sin(angle), 0});
        }
        problem.solve();
        EXPECT_TRUE(close_to(problem.motions[walker].linear, Vec3(0), 1e-6)) << angle;
        EXPECT_NEAR(glm::length(problem.rows[0].impulse) * 2 * std::sin(angle), 1, 1e-6) << angle;
    }
}

TEST(JointRows, RodsThatContradictEachOtherJamAndComeToRest) {
    RowProblem problem;
    const int bob = problem.add_body(1, Vec3(1), x_axis, {{1, 2, 0}});
    for (const double speed : {-1.0, 3.0})
        problem.add_link(JointKind::rod, bob, world, x_axis, Vec3(0)).target = speed * x_axis;
    problem.solve();
    EXPECT_TRUE(problem.verdict.jammed);
    EXPECT_TRUE(close_to(problem.motions[bob].linear, 2.0 * y_axis));
}

}  // namespace
}  // namespace carom
