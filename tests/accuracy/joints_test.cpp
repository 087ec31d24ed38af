// Joints, forces and drives against closed forms and conservation laws. bench/accuracy/mechanics.py has more.
#include "accuracy/rig.hpp"

#include <algorithm>
#include <cmath>

namespace carom::jointed {
namespace {

constexpr JointKind rod = JointKind::rod;
constexpr JointKind rope = JointKind::rope;
constexpr JointKind spring = JointKind::spring;
constexpr JointKind pulley = JointKind::pulley;
constexpr JointKind hinge = JointKind::hinge;
constexpr JointKind slider = JointKind::slider;
constexpr JointKind weld = JointKind::weld;

constexpr Vec3 origin{0};
constexpr Vec3 z_way{0, 0, 1};

Vec3 hanging(double length, double angle) { return length * Vec3(std::sin(angle), -std::cos(angle), 0); }

JointDef to_world(JointModel model, const Vec3& point) {
    return has_ends(model.kind) ? JointDef{.model = model, .at_b = point} : JointDef{.model = model, .at = point};
}

double swing_period(double length, double angle) {
    return 4 * std::sqrt(length / g) * std::comp_ellint_1(std::sin(angle / 2));
}

TEST_P(Experiment, APendulumOfAnySizeKeepsTimeAtAnyStep) {
    Dice dice(GetParam());
    for (const double length : {1e-3, 1.0, 100.0}) {
        const double angle = dice.between(0.05, 1.5);
        const double period = swing_period(length, angle);
        Rig rig = on_earth({}, {ball(length / 20, hanging(length, angle)).weighing(3)});
        rig.joined(to_world({.kind = dice.chance(0.5) ? rod : rope, .a = 0}, origin));
        const Outcome out = run(rig.stepping(period / 4 / (1 + dice.below(30))), 2.25 * period);
        EXPECT_NEAR(out.last(0).position.x, 0, 1e-3 * length * angle);
        EXPECT_NEAR(out.joints[0].load.tension / (3 * g), 3 - 2 * std::cos(angle), 1e-3);
        EXPECT_LT(out.worst_joint_gap, 1e-6 * length);
    }
}

TEST_P(Experiment, ASpringKeepsItsEnergyHoweverStiff) {
    for (const double stiffness : {1e2, 1e5, 1e9, 1e13}) {
        Rig rig = on_earth({}, {ball(0.05, hanging(1, 1)).moving(hanging(0.5, 1))});
        EXPECT_LT(
            run(rig.joined(to_world({.kind = spring, .a = 0, .stiffness = stiffness}, origin)), 0.5).worst_ledger_error,
            1e-4);
    }
}

TEST_P(Experiment, ABumperGivesTheImpulseOfAnElasticHitHoweverStiff) {
    for (const double stiffness : {1e3, 1e7, 1e12}) {
        Rig rig = in_space({}, {ball(0.05, {-1, 0, 0}).weighing(2).moving({3, 0, 0}), ball(0.05, origin)});
        rig.joined(
            {.model = {.kind = spring, .a = 0, .b = 1, .length = 0.4, .stiffness = stiffness, .push_only = true}});
        const Outcome out = run(rig, 0.5);
        EXPECT_NEAR(out.last(1).velocity.x, 4, 1e-5);
        EXPECT_NEAR(glm::length(out.joints[0].impulse), 4, 1e-5);
    }
}

TEST_P(Experiment, ADampedSpringComesToRestAndSleeps) {
    Rig rig = on_earth({}, {ball(0.05, {0, -1, 0})});
    const Outcome out = run(rig.joined(to_world({.kind = spring, .a = 0, .stiffness = 100, .damping = 15}, origin)), 5);
    EXPECT_NEAR(out.last(0).position.y, -1 - g / 100, 1e-6);
    EXPECT_NEAR(out.ledger.lost_to_damping, g * g / 200, 1e-5);
    EXPECT_EQ(out.sleepers, 1U);
}

TEST_P(Experiment, EachLinkOfAChainBearsAllThatHangsBelowIt) {
    constexpr BodyId links = 20;
    Rig rig = on_earth({}, {});
    for (BodyId i = 0; i < links; ++i) {
        rig.bodies.push_back(block({0.02, 0.1, 0.02}, {0, -0.1 * (i + 0.5), 0}).weighing(i + 1 < links ? 1 : 500));
        rig.joined(
            {.model = {.kind = JointKind::ball, .a = i, .b = i > 0 ? i - 1 : no_body}, .at = Vec3(0, -0.1 * i, 0)});
    }
    const Outcome out = run(rig, 1);
    for (BodyId i = 0; i < links; ++i)
        EXPECT_NEAR(glm::length(out.joints[i].load.force_a) / g, 500 + links - 1 - i, 1e-3);
    EXPECT_NEAR(glm::length(out.joints[0].impulse) / g, 500 + links - 1, 1e-3);
    EXPECT_EQ(out.sleepers, links);
}

TEST_P(Experiment, ThreeCranksOnOneBarSwingAsOnePendulum) {
    constexpr double angle = 1;
    const Piece crank = block({0.04, 1, 0.04}, origin);
    Rig rig = on_earth({}, {block({2, 0.04, 0.04}, Vec3(1, 0, 0) + hanging(1, angle))});
    for (BodyId i = 1; i <= 3; ++i) {
        const Vec3 pivot(i - 1.0, 0, 0);
        rig.bodies.push_back(block({0.04, 1, 0.04}, pivot + hanging(0.5, angle)).turned(z_way, angle));
        rig.joined({.model = {.kind = hinge, .a = i}, .at = pivot});
        rig.joined({.model = {.kind = hinge, .a = i, .b = 0}, .at = pivot + hanging(1, angle)});
    }
    const double period = swing_period((3 * (crank.model.inertia().moments.z + 0.25) + 1) / 2.5, angle);
    const Outcome out = run(rig.stepping(period / 100), period);
    EXPECT_LT(glm::distance(out.last(0).position, Vec3(1, 0, 0) + hanging(1, angle)), 1e-4);
    EXPECT_LT(out.worst_joint_gap, 1e-6);
    for (const JointState& joint : out.joints) EXPECT_LT(glm::length(joint.load.force_a), 3 * g);
}

TEST_P(Experiment, AWeightThatReachesItsPulleyStopsThere) {
    for (const double wheel : {0.0, 2.0}) {
        Rig rig = on_earth({}, {ball(0.05, {-0.2, -1, 0}).weighing(3), ball(0.05, {0.2, -1, 0}).weighing(2)});
        rig.joined(
            {.model = {
                 .kind = pulley, .a = 0, .b = 1, .over_a = {-0.2, 0, 0}, .over_b = {0.2, 0, 0}, .wheel_mass = wheel}});
        const Outcome out = run(rig, 1.5);
        EXPECT_NEAR(out.last(1).position.y, -0.05, 1e-5);
        EXPECT_NEAR(out.ledger.lost_to_restitution, g * 0.95, 1e-4);
    }
}

TEST_P(Experiment, ACartRollsDownhillOnFourHingedWheels) {
    Rig rig = on_earth({.mu = 0.8}, {ground(), block({1, 0.1, 0.4}, {0, 0.2, 0}).weighing(5)});
    for (BodyId i = 0; i < 4; ++i) {
        rig.bodies.push_back(ball(0.2, {i < 2 ? 0.4 : -0.4, 0.2, i % 2 == 0 ? 0.3 : -0.3}));
        rig.joined({.model = {.kind = hinge, .a = i + 2, .b = 1}});
    }
    EXPECT_NEAR(run(rig.sloped(0.2), 1).last(1).velocity.x, 9 * g * std::sin(0.2) / (9 + 4 * 0.4), 1e-5);
}

TEST_P(Experiment, ADrivenCrankMovesAPistonByItsGeometry) {
    Rig rig =
        on_earth({}, {block({0.2, 0.02, 0.02}, origin).driven().spinning({0, 0, 6}), block(Vec3(0.1), {0.5, 0, 0})});
    rig.joined({.model = {.kind = rod, .a = 0, .b = 1}, .at_a = Vec3(0.1, 0, 0)});
    rig.joined({.model = {.kind = slider, .a = 1}, .axis = {1, 0, 0}});
    const auto miss = [](const Moment& m) {
        return m.position.x - 0.1 * std::cos(6 * m.time) - std::sqrt(0.16 - square(0.1 * std::sin(6 * m.time)));
    };
    EXPECT_LT(worst_along(run(rig, 1.2).tracks[1], miss), 1e-6);
}

TEST_P(Experiment, ABeltDoesTwiceTheWorkThatAParcelKeeps) {
    Piece belt = ground();
    belt.model.surface_velocity = {1.5, 7, 0};  // only the part along the surface counts
    const Outcome out = run(on_earth({.mu = 0.4}, {belt, block({0.3, 0.1, 0.3}, {0, 0.05, 0})}), 1);
    EXPECT_NEAR(out.last(1).velocity.x, 1.5, 1e-6);
    EXPECT_NEAR(out.ledger.added_by_forces, 2.25, 1e-5);
}

TEST_P(Experiment, ForcesAndBurstsWakeSleepersOnTime) {
    Rig rig = on_earth({.mu = 0}, {ground(), block(Vec3(0.2), {0, 0.1, 0}), block(Vec3(0.2), {0, 0.1, 5}),
                                   block(Vec3(0.2), {0, 0.1, 6})});
    rig.forced({.body = 1, .force = {4, 0, 0}, .from = 1.003, .until = 1.5});
    rig.parts.bursts.push_back({.a = 2, .b = 3, .time = 1, .energy = 4});
    const Outcome out = run(rig, 2);
    EXPECT_NEAR(out.last(1).velocity.x, 4 * 0.497, 1e-8);
    EXPECT_NEAR(out.last(3).position.z, 8, 1e-8);
}

TEST_P(Experiment, APrecessingTopPullsSteadilyOnItsPivot) {
    constexpr double arm = 0.4;
    constexpr double spin = 60;
    constexpr double rate = g * arm / (0.08 * spin);
    Rig rig = on_earth({}, {ball(0.1, {arm, 0, 0})
                                .with_inertia({0.08, 0.04, 0.04})
                                .spinning({spin, rate, 0})
                                .moving({0, 0, -rate * arm})});
    const Outcome out = run(rig.joined(to_world({.kind = JointKind::ball, .a = 0}, origin)), 0.5);
    EXPECT_NEAR(glm::length(out.joints[0].load.force_a), std::hypot(g, square(rate) * arm), 2e-3);
}

TEST_P(Experiment, AClutchSharesSpinInOneImpact) {
    Rig rig = in_space({}, {ball(0.1, origin).spinning({0, 0, 9}), ball(0.1, z_way).weighing(2)});
    const Outcome out = run(rig.joined({.model = {.kind = weld, .a = 0, .b = 1, .from = 0.105}}), 0.2);
    EXPECT_NEAR(out.last(1).angular_velocity.z, 3, 1e-8);
    EXPECT_EQ(out.impacts, 1U);
}

TEST(Joints, LetTheHandLiftAPendulumAlongItsArc) {
    const std::vector<BodyDef> bodies{ball(0.05, {0, -1, 0}).weighing(2)};
    World world({}, bodies, {{to_world({.kind = rod, .a = 0}, origin)}});
    world.set_hand(Hand{.body = 0, .target = {1.1, 0, 0}});
    while (world.time() < 2) world.step();
    EXPECT_LT(glm::distance(world.states()[0].position, Vec3(1, 0, 0)), 1e-4);
    EXPECT_NEAR(world.totals().energy.added_by_user, 2 * g, 0.02);
}

TEST(Joints, RecordTheJerkOfARopeAndTheImpulseOfAHinge) {
    const std::vector<BodyDef> bodies{ball(0.05, {0, -0.5, 5}), block({1, 0.04, 0.1}, {0.5, 0, 0}).weighing(3),
                                      ball(0.03, {0.8, -0.06, 0}).moving({0, 4, 0})};
    const MechanismDef parts{{to_world({.kind = rope, .a = 0, .length = 1.5, .e = 0.5}, {0, 0, 5}),
                              to_world({.kind = hinge, .a = 1}, origin)}};
    World world({.contact = {.mu = 0}}, bodies, parts);
    world.step();
    const ImpactRecord hit = world.impacts().front();
    ASSERT_TRUE(hit.round && hit.round->joints.size() == 1);
    const Vec3 gained = 3.0 * (hit.a.velocity_after - hit.a.before.velocity);
    EXPECT_LT(glm::distance(hit.round->joints[0].impulse.force_a - hit.solution.impulse, gained), 1e-9);

    world.remove_body(2);
    do world.step();
    while (world.impacts().empty());
    const ImpactRecord& jerk = world.impacts().front();
    EXPECT_EQ(jerk.joint, 0U);
    EXPECT_NEAR(jerk.time, std::sqrt(2 / g), 1e-10);
    EXPECT_NEAR(jerk.round->joints.at(0).impulse.tension, 1.5 * std::sqrt(2 * g), 1e-8);
}

// The second rod leaves the bob its circle. Far above or below the origin, it has much potential energy.
TEST(Joints, ThatCloseALoopWithinAStepAreNotStrained) {
    for (const Vec3& top : {Vec3(0, 10, 0), Vec3(0, -10, 0)}) {
        Rig rig = on_earth({}, {ball(0.05, top + hanging(1, 1))});
        rig.joined(to_world({.kind = rod, .a = 0}, top));
        rig.joined(to_world({.kind = rod, .a = 0, .from = 0.105}, top + z_way));
        const Outcome out = simulate(rig, 0.2);
        EXPECT_EQ(out.joints[0].strained_steps + out.joints[1].strained_steps, 0U);
    }
}

TEST(Joints, ThatContradictEachOtherSaySoAndStayCalm) {
    Rig rods = on_earth({}, {ball(0.05, origin)});
    for (const double x : {-1, 1}) rods.joined(to_world({.kind = rod, .a = 0, .length = 0.8}, {x, 0, 0}));
    Rig sunk = on_earth({}, {block(Vec3(0.2), {0, 0.1, 0}), ground()});
    sunk.joined(to_world({.kind = rod, .a = 0, .length = 0.8}, {0, -1, 0}));
    Rig torn = in_space({}, {ball(0.05, origin), ball(0.05, {1, 0, 0}).driven().moving({0.3, 0, 0})});
    torn.joined({.model = {.kind = rod, .a = 0, .b = 1}}).joined({.model = {.kind = weld, .a = 0}});
    for (const Rig& rig : {rods, sunk, torn}) {
        const Outcome out = simulate(rig, 1);
        EXPECT_TRUE(out.joints[0].strained);
        EXPECT_TRUE(out.exact);
        EXPECT_LT(worst_along(out.tracks[0], [](const Moment& m) { return glm::length(m.velocity); }), 0.5);
        EXPECT_LT(farthest_from_start(out.tracks[0]), 0.5);
    }
    Rig shoved = on_earth({}, {ball(0.1, {0, 0.1, 0}), ground()});
    shoved.joined(to_world({.kind = rod, .a = 0, .length = 5}, {0, 2, 0}));
    EXPECT_TRUE(simulate(shoved, 0.1).joints[0].strained);  // at once, and not when it has gone as deep as it will
}

JointDef any_joint(Dice& dice, const Rig& rig, BodyId a, BodyId b, double size) {
    const auto kind = static_cast<JointKind>(dice.below(joint_kind_names.size()));
    const auto near = [&](BodyId id) {
        return (id == no_body ? origin : rig.bodies[id].state.position) + dice.vector(size / 4);
    };
    JointDef joint{.model = {.kind = kind, .a = a, .b = b},
                   .at_a = near(a),
                   .at_b = near(b),
                   .at = near(a),
                   .axis = dice.direction()};
    joint.model.e = dice.chance(0.5) ? 0 : dice.between(0, 1);
    joint.model.stiffness = rig.bodies[a].model.mass * dice.spread(1, 1e4);
    joint.model.damping = dice.chance(0.5) ? 0 : rig.bodies[a].model.mass * dice.spread(0.1, 10);
    joint.model.push_only = kind == spring && dice.chance(0.3);
    joint.model.over_a = near(a) + Vec3(0, 3 * size, 0);
    joint.model.over_b = near(b) + Vec3(0, 3 * size, 0);
    joint.model.wheel_mass = dice.chance(0.5) ? 0 : rig.bodies[a].model.mass;
    if (dice.chance(0.15)) joint.model.until = dice.between(0.1, 1);
    return joint;
}

// A tree of joints of every kind, between bodies that are thrown together.
Rig any_mechanism(Dice& dice, bool is_free) {
    Rig rig = on_earth({.e = dice.between(0, 1), .mu = dice.between(0, 1)}, {});
    const BodyId count = 2 + dice.below(3);
    for (BodyId i = 0; i < count; ++i) {
        const Vec3 place = Vec3(i + 1, 0, 0) + dice.vector(0.2);
        Piece body = dice.chance(0.5) ? ball(0.25, place) : block(Vec3(0.3) + dice.vector(0.1), place);
        body.state.orientation = dice.orientation();
        rig.bodies.push_back(body.weighing(dice.spread(0.1, 10)).moving(dice.vector(2)).spinning(dice.vector(3)));
        if (i == 0 && is_free) continue;
        JointDef joint = any_joint(dice, rig, i, i == 0 ? no_body : dice.below(static_cast<int>(i)), 1);
        if (is_free && joint.model.kind == pulley) joint.model.kind = rope;
        rig.joined(joint);
    }
    if (is_free) rig.settings.gravity = origin;
    if (!is_free) rig.bodies.push_back(wall({0, 1, 0}, {0, -1, 0}));
    return rig.stepping(dice.spread(0.005, 0.1));
}

TEST(RandomMechanisms, HoldTogetherAndKeepTheirLedger) {
    for (int seed = 0; seed < 40; ++seed) {
        Dice dice(seed);
        const Outcome out = simulate(any_mechanism(dice, false), 1.2, seed);
        EXPECT_TRUE(out.exact) << "seed " << seed;
        EXPECT_LT(out.worst_joint_gap, 1e-5) << "seed " << seed;
        EXPECT_LT(out.worst_ledger_error, 1e-3) << "seed " << seed;
    }
}

TEST(RandomMechanisms, KeepBothMomentaInSpaceAndRewindToTheSameBits) {
    for (int seed = 0; seed < 40; ++seed) {
        Dice dice(seed);
        const Rig rig = any_mechanism(dice, true);
        World world(rig.settings, rig.bodies, rig.parts);
        const Totals before = world.totals();
        while (world.time() < 0.4) world.step();
        World again(*world.snapshot());
        while (world.time() < 1) world.step();
        while (again.time() < 1) again.step();
        EXPECT_TRUE(std::ranges::equal(world.states(), again.states())) << "seed " << seed;
        EXPECT_LT(glm::distance(world.totals().momentum, before.momentum), 1e-9) << "seed " << seed;
        EXPECT_LT(glm::distance(world.totals().angular_momentum, before.angular_momentum), 1e-4) << "seed " << seed;
    }
}

TEST(RandomMechanisms, OfExtremeSizesAndMassesAndWithLoopsStayFinite) {
    for (int seed = 0; seed < 20; ++seed) {
        Dice dice(seed);
        const double size = dice.spread(1e-3, 100);
        Rig rig = on_earth({.e = dice.between(0, 1), .mu = dice.spread(1e-2, 10)}, {});
        rig.settings.rotation = dice.chance(0.85);
        if (dice.chance(0.3)) rig.settings.rest_speed = 0;
        const int count = 2 + dice.below(3);
        for (int i = 0; i < count; ++i) {
            Piece body = block(size * (Vec3(0.3) + dice.vector(0.25)), size * (Vec3(i, 0, 0) + dice.vector(0.2)));
            body.model.driven = dice.chance(0.1);
            rig.bodies.push_back(
                body.weighing(dice.spread(1e-3, 1e4)).moving(dice.vector(size * 5)).spinning(dice.vector(20)));
        }
        for (int i = dice.below(2 * count); i >= 0; --i) {
            const auto a = static_cast<BodyId>(dice.below(count));
            const auto b = static_cast<BodyId>(dice.below(count));
            JointDef joint = any_joint(dice, rig, a, a == b ? no_body : b, size);
            if (dice.chance(0.2)) joint.model.length = size * dice.spread(0.1, 5);
            if (dice.chance(0.2)) joint.model.from = dice.between(0, 0.1);
            joint.model.wound = joint.model.kind == rope && dice.chance(0.5);
            rig.joined(joint);
        }
        rig.bodies.push_back(wall({0, 1, 0}, {0, -size, 0}));
        const Outcome out = simulate(rig, 0.1);
        EXPECT_TRUE(std::isfinite(out.ledger.numerical_error())) << "seed " << seed;
        for (const Track& track : out.tracks)
            EXPECT_LT(farthest_from_start(track), 100 * (size + 1)) << "seed " << seed;
    }
}

}  // namespace
}  // namespace carom::jointed
