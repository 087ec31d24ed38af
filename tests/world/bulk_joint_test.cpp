// Joints, forces, bursts and drives in bulk, against closed forms.
#include "core/instruction_set.hpp"
#include "dynamics/constraint_row.hpp"
#include "world/bulk_joints.hpp"

#include <numbers>

namespace carom {
namespace {

TEST(BulkJoints, APendulumHasItsPeriodOnARodARopeABallJointOrAHinge) {
    constexpr double tilt = 0.1;
    constexpr double radius = 0.1;
    const Vec3 start(std::sin(tilt), -std::cos(tilt), 0);
    for (const JointKind kind : {JointKind::rod, JointKind::rope, JointKind::ball, JointKind::hinge}) {
        const JointDef joint = has_ends(kind) ? line_to(kind, 0, Vec3(0)) : pin(kind, 0, no_body, Vec3(0));
        InBulk bulk(with_law({}), {ball_at(start, radius)}, {.joints = {joint}});
        const double inertia = 1 + (has_ends(kind) ? 0 : 0.4 * square(radius));
        const double period = 2 * std::numbers::pi * std::sqrt(inertia / earth_gravity) * (1 + square(tilt) / 16);
        bulk.run(10.5);
        EXPECT_NEAR(bulk[0].position.x, start.x * std::cos(2 * std::numbers::pi * 10.5 / period), 1e-4)
            << name_of(kind);
        EXPECT_LT(widest_gap(bulk), touching_distance) << name_of(kind);
    }
}

TEST(BulkJoints, ABodyThatHasLeftItsLastContactRemembersNone) {
    JointDef rope = line_to(JointKind::rope, 0, {0, 2, 0});
    rope.model.length = 10;
    InBulk bulk(with_law({}), {ball_at({0, 0.1, 0}, 0.1, {60, 0, 0}), slab_at({0, -0.5, 0}, Vec3(1))},
                {.joints = {rope}});
    EXPECT_GT(bulk.step().world().bulk_contacts.sub_steps_of(0), 0U);
    EXPECT_EQ(bulk.step().step().world().bulk_contacts.sub_steps_of(0), 0U);
}

TEST(BulkJoints, EachJointOfAHangingChainBearsTheWeightBelowIt) {
    Bodies bodies;
    MechanismDef parts;
    add_chain(bodies, parts, Vec3(0), 0, 20);
    bodies.back().model.mass = 1000;
    InBulk bulk(with_law({}), bodies, parts);
    bulk.run(1);
    for (JointId id = 0; id < 20; ++id) {
        const double weight = (1019 - id) * earth_gravity;
        EXPECT_NEAR(bulk.joint(id).load.force_a.y, weight, 1e-12 * weight);
        EXPECT_NEAR(bulk.joint(id).load.force_b.y, -weight, 1e-12 * weight);
        EXPECT_NEAR(bulk.joint(id).impulse.y, weight, 1e-12 * weight);
    }
}

TEST(BulkJoints, ASwingingChainKeepsItsLengthAndEnergyWhateverItCarries) {
    for (const double mass : {1.0, 100.0, 10'000.0}) {
        Bodies bodies;
        MechanismDef parts;
        add_chain(bodies, parts, Vec3(0), 0.8, 12);
        bodies.back().model.mass = mass;
        InBulk bulk(with_law({}), bodies, parts);
        const double before = accounted(bulk);
        double widest = 0;
        for (int step = 0; step < 240; ++step) widest = std::max(widest, widest_gap(bulk.step()));
        EXPECT_LT(widest, 1e-3 * link_length) << mass;
        EXPECT_NEAR(accounted(bulk), before, 2e-4 * std::abs(before)) << mass;
    }
}

TEST(BulkJoints, AFreeRigKeepsItsMomentumAndAngularMomentum) {
    Dice dice(15);
    for (const JointKind kind : {JointKind::rod, JointKind::rope, JointKind::spring, JointKind::ball, JointKind::hinge,
                                 JointKind::slider, JointKind::weld}) {
        Bodies bodies;
        MechanismDef parts;
        for (BodyId id = 0; id < 4; ++id) {
            const Vec3 place = Vec3(id, 0, 0) + dice.vector(0.2);
            bodies.push_back(weighing(box_at(place, {0.2, 0.3, 0.4}, dice.vector(1)), 1 + id));
            bodies.back().state.orientation = dice.orientation();
            bodies.back().state.angular_velocity = dice.vector(2);
            if (id == 0) continue;
            parts.joints.push_back({.model = {.kind = kind, .a = id, .b = id - 1, .collide = false},
                                    .at_a = place + dice.vector(0.1),
                                    .at = place - Vec3(0.5, 0, 0),
                                    .axis = dice.vector(1)});
        }
        InBulk bulk(with_law({.mu = 0}, Vec3(0)), bodies, parts);
        const auto momenta = [&] {
            Motion sum;
            for (BodyId id = 0; id < 4; ++id) {
                const Vec3 momentum = bodies[id].model.mass * bulk[id].velocity;
                add_to(sum, {momentum, glm::cross(bulk[id].position, momentum) +
                                           spin_momentum(bodies[id].model.inertia(), bulk[id])});
            }
            return sum;
        };
        const Motion before = momenta();
        const double energy = accounted(bulk);
        bulk.run(2);
        EXPECT_LT(glm::distance(momenta().linear, before.linear), 1e-12) << name_of(kind);
        EXPECT_LT(glm::distance(momenta().angular, before.angular), 1e-5) << name_of(kind);
        EXPECT_NEAR(accounted(bulk), energy, 2e-4 * energy) << name_of(kind);
    }
}

TEST(BulkJoints, AtwoodsMachineAndAYoYoFallAsTheyShould) {
    for (const double wheel : {0.0, 4.0}) {
        const JointModel pulley{
            .kind = JointKind::pulley, .a = 0, .b = 1, .over_a = {0, 5, 0}, .over_b = {1, 5, 0}, .wheel_mass = wheel};
        InBulk bulk(with_law({}), {weighing(ball_at(Vec3(0), 0.1), 3), ball_at({1, 0, 0}, 0.1)},
                    {.joints = {{.model = pulley}}});
        const double acceleration = 2 * earth_gravity / (4 + wheel / 2);
        bulk.run(1);
        EXPECT_NEAR(bulk[1].position.y, acceleration / 2, 1e-6);
        EXPECT_NEAR(bulk.joint(0).load.tension, 3 * (earth_gravity - acceleration), 1e-6);
        EXPECT_NEAR(bulk.joint(0).load.force_b.y, earth_gravity + acceleration, 1e-6);
    }
    BodyDef spool = ball_at(Vec3(0), 0.1);
    spool.state.orientation = turn_by({std::numbers::pi / 2, 0, 0});
    const JointDef string{
        .model = {.kind = JointKind::rope, .a = 0, .wound = true}, .at_a = Vec3(0.1, 0, 0), .at_b = Vec3(0.1, 1, 0)};
    EXPECT_NEAR(InBulk(with_law({}), {spool}, {.joints = {string}}).run(1)[0].velocity.y, -earth_gravity / 1.4, 1e-6);
}

TEST(BulkJoints, ASpringRingsDownAtItsRate) {
    JointDef spring = line_to(JointKind::spring, 0, Vec3(0));
    spring.model.length = 1;
    spring.model.damping = 1;
    InBulk bulk(in_space, {ball_at({1.2, 0, 0}, 0.1)}, {.joints = {spring}});
    bulk.run(2);
    const double rate = std::sqrt(100 - 0.25);
    EXPECT_NEAR(bulk[0].position.x, 1 + 0.2 * std::exp(-1) * (std::cos(2 * rate) + std::sin(2 * rate) / (2 * rate)),
                1.5e-4);                                        // it runs fast by (ω h)² / 24
    EXPECT_NEAR(accounted(bulk), 100 * square(0.2) / 2, 2e-3);  // about (ω h)² / 2 of it
}

TEST(BulkJoints, ARopeJerksWithItsOwnRestitution) {
    JointDef rope = line_to(JointKind::rope, 0, Vec3(0));
    rope.model.length = 1;
    rope.model.e = 0.5;
    InBulk bulk(in_space, {ball_at({0.5, 0, 0}, 0.1, {2, 0, 0})}, {.joints = {rope}});
    bulk.run(0.5);
    EXPECT_NEAR(bulk[0].velocity.x, -1, 1e-9);
    EXPECT_NEAR(bulk.joint(0).impulse.x, -3, 1e-9);
    EXPECT_NEAR(bulk.energy.lost_to_restitution, 1.5, 1e-9);
}

TEST(BulkJoints, BeginAtATimeOrOnTouchAndAreCut) {
    JointDef rod = line_to(JointKind::rod, 0, {0, 1, 0});
    rod.model.from = 0.2;
    rod.model.until = 0.5;
    InBulk caught(with_law({}), {ball_at(Vec3(0), 0.1)}, {.joints = {rod}});
    EXPECT_NEAR(caught.run(0.4)[0].position.y, -earth_gravity * square(0.2) / 2, 1e-6);
    EXPECT_NEAR(caught.run(0.6)[0].velocity.y, -earth_gravity * 0.5, 1e-5);  // it now falls in floats
    EXPECT_EQ(caught.joint(0).phase, JointPhase::cut);

    for (const double speed : {2.0, 300.0}) {
        const JointDef clay{.model = {.kind = JointKind::weld, .a = 0, .b = 1, .on_touch = true}};
        InBulk stuck(in_space, {ball_at({-1.03, 0, 0}, 0.1, {speed, 0, 0}), weighing(box_at(Vec3(0), Vec3(0.4)), 3)},
                     {.joints = {clay}});
        stuck.run(1);
        EXPECT_NEAR(stuck[0].velocity.x, speed / 4, 1e-6 * speed);
        EXPECT_NEAR(stuck[1].position.x - stuck[0].position.x, 0.3, 1e-6);
        EXPECT_NEAR(stuck.energy.lost_to_restitution, 0.75 * square(speed) / 2, 1e-5 * square(speed));
    }
}

TEST(BulkJoints, ThatRepeatEachOtherHoldAndThatContradictSaySo) {
    JointDef upper = pin(JointKind::hinge, 0, no_body, {0, 0.5, 0});
    JointDef lower = pin(JointKind::hinge, 0, no_body, {0, -0.5, 0});
    upper.axis = lower.axis = {0, 1, 0};
    BodyDef door = box_at({0.5, 0, 0}, {1, 2, 0.05}, {0, 0, -1});
    door.state.angular_velocity = {0, 2, 0};
    InBulk hung(with_law({}), {door}, {.joints = {upper, lower}});
    EXPECT_NEAR(hung.run(5)[0].angular_velocity.y, 2, 1e-6);
    EXPECT_LT(widest_gap(hung), 1e-6);
    EXPECT_NEAR(hung.joint(0).load.force_a.y + hung.joint(1).load.force_a.y, earth_gravity, 1e-6);

    MechanismDef parts{.joints = {line_to(JointKind::rod, 0, {-1, 0, 0}), line_to(JointKind::rod, 0, {1, 0, 0})}};
    for (JointDef& rod : parts.joints) rod.model.length = 0.7;
    InBulk torn(with_law({}), {ball_at(Vec3(0), 0.1)}, parts);
    for (int step = 0; step < 600; ++step) ASSERT_LT(glm::length(torn.step()[0].velocity), 2);
    EXPECT_TRUE(torn.joint(0).strained || torn.joint(1).strained);
}

// It has to give a little. At any sag s, the moments about its middle then need a pull of (W + 2 P) L / 8 s,
// less a little for the width of the load.
TEST(BulkJoints, ABridgePulledStraightBearsItsLoadKeepsTheLedgerAndSaysSo) {
    for (const auto& [planks, width, load] : {std::tuple(30U, 0.3, 60.0), {6U, 2.0, 0.5}, {14U, 0.05, 10.0}}) {
        Bodies bodies;
        MechanismDef parts;
        for (BodyId id = 0; id < planks; ++id) {
            bodies.push_back(box_at({width * (id + 0.5), 0, 0}, width * Vec3(0.9, 0.2, 3)));
            parts.joints.push_back(pin(JointKind::hinge, id, id == 0 ? no_body : id - 1, {width * id, 0, 0}));
        }
        const double span = width * planks;
        parts.joints.push_back(pin(JointKind::hinge, planks - 1, no_body, {span, 0, 0}));
        bodies.push_back(weighing(box_at({span / 2, 0.35 * width, 0}, width * Vec3(0.5, 0.5, 1)), load));
        World world(with_law({.e = 0}), bodies, parts);
        run_steps(world, 90);

        const double sag = -point_in_world(world.states()[planks / 2], {-width / 2, 0, 0}).y;
        const double pull = earth_gravity * ((planks + 2 * load) * span - load * width) / (8 * sag);
        EXPECT_LT(sag, 0.03 * span) << planks;
        EXPECT_NEAR(-world.joint_states()[0].load.force_a.x, pull, 0.02 * pull) << planks;
        EXPECT_NEAR(world.totals().energy.numerical_error(), 0, 0.01 * (planks / 2.0 + load) * earth_gravity * sag)
            << planks;
        EXPECT_TRUE(std::ranges::any_of(world.joint_states(), &JointState::strained)) << planks;
    }
}

TEST(BulkJoints, ACantileverOfWeldsDoesNotDroop) {
    Bodies bodies;
    MechanismDef parts;
    for (BodyId id = 0; id < 40; ++id) {
        bodies.push_back(box_at({0.2 * id, 0, 0}, Vec3(0.2)));
        parts.joints.push_back({.model = {.kind = JointKind::weld, .a = id, .b = id == 0 ? no_body : id - 1}});
    }
    InBulk bulk(with_law({}), bodies, parts);
    EXPECT_NEAR(bulk.run(0.5)[39].position.y, 0, 1e-9);
    EXPECT_NEAR(bulk.joint(0).load.torque_a.z, 40 * earth_gravity * 0.2 * 19.5, 1e-6);
}

// Each sub-step leaves only the rounding of the spin, which so passes through the least numbers that there are.
TEST(BulkJoints, HoldASpinThatDwindlesToNothing) {
    Dice dice(3);
    Bodies bodies;
    MechanismDef parts;
    for (BodyId id = 0; id < 16; ++id) {
        bodies.push_back(box_at({2.0 * id, 0, 0}, {0.1, 0.2, 0.3}, dice.vector(1)));
        bodies.back().state.angular_velocity = dice.vector(1);
        parts.joints.push_back(pin(JointKind::weld, id, no_body, bodies.back().state.position + dice.vector(0.3)));
    }
    InBulk bulk(in_space, bodies, parts);
    bulk.run(0.3);
    EXPECT_LT(widest_gap(bulk), 1e-12);
}

// Doubles cannot hold the bodies by so long an arm. The exact solver would spend its whole allowance on every step.
TEST(BulkJoints, AHingeAbsurdlyFarAwayIsGivenUpAndSaysSo) {
    Bodies bodies{plane_at(Vec3(0)), box_at({0, 0.3, 0}, {1, 0.2, 0.4}), box_at({2, 0.6, 0}, Vec3(1))};
    bodies[1].state.angular_velocity = {1, 2, 3};
    World world(with_law({.e = 0}), bodies, {.joints = {pin(JointKind::hinge, 1, 2, {1e9, 1e9, 0})}});
    int exact_steps = 0;
    for (int step = 0; step < 30; ++step) {
        world.step();
        exact_steps += world.is_approximate(1) ? 0 : 1;
        ASSERT_LT(fastest_speed(world), 10);
    }
    EXPECT_LT(exact_steps, 15);
    EXPECT_GT(world.joint_states()[0].strained_steps, 0U);
}

// The hand draws a chain aside, on the floor or clear of it, and all its work shows in the ledger.
TEST(BulkJoints, FollowTheHandAsInTheExactSolver) {
    for (const JointKind kind : {JointKind::ball, JointKind::hinge}) {
        for (const double floor : {-5.0, -6 * link_length}) {
            Bodies bodies;
            MechanismDef parts;
            add_chain(bodies, parts, Vec3(0), 0, 6);
            for (JointDef& joint : parts.joints) joint.model.kind = kind;
            bodies.push_back(plane_at({0, floor + 0.01, 0}));
            InBulk bulk(with_law({.e = 0}), bodies, parts);
            World exact(with_law({.e = 0}), bodies, parts);
            const double before = accounted(bulk);
            for (int step = 1; step <= 90; ++step) {
                const double way = std::min(step / 60.0, 1.0);
                bulk.hand = {
                    .body = 4, .local_point = {0.02, 0, 0}, .target = Vec3(0.02, -0.9, 0) + way * Vec3(0.7, 0.4, 0)};
                exact.set_hand(bulk.hand);
                exact.step();
                ASSERT_LT(widest_gap(bulk.step()), 1e-3 * link_length);
            }
            EXPECT_LT(glm::distance(bulk[4].position, exact.states()[4].position), 2e-4) << floor;
            EXPECT_LT(glm::distance(bulk[4].position, bulk.hand->target), 0.1) << floor;
            EXPECT_NEAR(accounted(bulk), before, 5e-4 * bulk.energy.added_by_user) << floor;
        }
    }
}

TEST(BulkJoints, ACartOnHingedWheelsRollsDownASlope) {
    Bodies bodies{plane_at(Vec3(0)), weighing(box_at({0, 0.2, 0}, {1.2, 0.1, 0.8}), 10)};
    MechanismDef parts;
    for (const Vec3& hub : {Vec3(0.5, 0.2, 0.4), Vec3(0.5, 0.2, -0.4), Vec3(-0.5, 0.2, 0.4), Vec3(-0.5, 0.2, -0.4)}) {
        parts.joints.push_back(pin(JointKind::hinge, static_cast<BodyId>(bodies.size()), 1, hub));
        bodies.push_back(ball_at(hub, 0.2));
    }
    const Vec3 gravity = gravity_on_slope(0.2);
    InBulk bulk(with_law({.e = 0, .mu = 0.8}, gravity), bodies, parts);
    const double before = accounted(bulk);
    bulk.run(2);
    EXPECT_NEAR(bulk[1].velocity.x, 2 * gravity.x * 14 / (14 + 4 * 0.4), 1e-4);
    EXPECT_NEAR(bulk[1].position.y, 0.2, 1e-4);
    EXPECT_NEAR(accounted(bulk), before, 1e-3 * 7 * length_squared(bulk[1].velocity));
}

TEST(BulkForces, GiveTheirImpulseAndBurstsTheirEnergy) {
    const MechanismDef parts{
        .forces = {{.body = 0, .force = {3, 0, 0}, .torque = {0, 0.01, 0}, .from = 0.11, .until = 0.61}},
        .bursts = {{.a = 1, .b = 2, .time = 0.5, .energy = 6}}};
    InBulk bulk(in_space,
                {weighing(ball_at(Vec3(0), 0.1), 2), ball_at({0, 5, 0}, 0.1), weighing(ball_at({1, 5, 0}, 0.1), 3)},
                parts);
    bulk.run(1);
    EXPECT_NEAR(bulk[0].velocity.x, 0.75, 1e-6);
    EXPECT_NEAR(bulk[0].angular_velocity.y, 0.005 / 0.008, 1e-6);
    EXPECT_NEAR(bulk[1].velocity.x, -3, 1e-6);
    EXPECT_NEAR(bulk[2].velocity.x, 1, 1e-6);
    EXPECT_NEAR(accounted(bulk), 0, 1e-5);
}

TEST(BulkDrives, ABeltDoesTwiceTheWorkThatItsBoxesKeep) {
    Bodies bodies{slab_at({0, -0.5, 0}, {100, 1, 100})};
    bodies[0].model.surface_velocity = {2, 0, 0};
    for (int i = 0; i < 40; ++i) bodies.push_back(box_at({0, 0.1, i - 20}, {0.4, 0.2, 0.4}));
    InBulk bulk(with_law({.e = 0, .mu = 0.4}), bodies);
    EXPECT_NEAR(bulk.run(0.25)[7].velocity.x, 0.4 * earth_gravity * 0.25, 1e-4);
    EXPECT_NEAR(bulk.run(1)[7].velocity.x, 2, 1e-5);
    EXPECT_NEAR(bulk.energy.added_by_forces, 40 * 4, 0.02);
    EXPECT_NEAR(bulk.energy.lost_to_friction, 40 * 2,
                0.66);  // slip is read after each sub-step, which misses m v μ g h / 2
}

TEST(BulkDrives, ABatKeepsItsSpeedAndATurntableItsLoad) {
    for (const double size : {0.1, 1.0}) {
        BodyDef bat = box_at(Vec3(0), Vec3(size), {2, 0, 0});
        bat.model.driven = true;
        InBulk bulk(in_space, {bat, weighing(ball_at({1, 0, 0}, 0.2), 50)});
        bulk.run(1);
        EXPECT_EQ(bulk[0].velocity, bat.state.velocity);
        EXPECT_NEAR(bulk[1].velocity.x, 2 * 1.5, 1e-4);
        EXPECT_NEAR(bulk.energy.added_by_forces, 50 * 3 * 2, 0.01);
        ASSERT_EQ(bulk.impacts.size(), 1U);
        EXPECT_NEAR(glm::length(bulk.impacts[0].solution.relative_velocity), 2, 1e-5);
    }
    BodyDef table = box_at({0, -0.1, 0}, {4, 0.2, 4});
    table.model.driven = true;
    table.state.angular_velocity = {0, 1, 0};
    InBulk bulk(with_law({.e = 0}), {table, box_at({1, 0.1, 0}, Vec3(0.2), {0, 0, -1})});
    bulk.run(5);
    EXPECT_LT(glm::distance(bulk[1].position, Vec3(std::cos(5), 0.1, -std::sin(5))), 1e-3);
}

// The block needs four fifths of its friction. A ball that rolls on a turntable goes round at 2/7 of its rate.
TEST(BulkDrives, AQuickTurntableCarriesABlockAndRollsABallRound) {
    constexpr double rate = 4.7;
    BodyDef table = box_at({0, -0.01, 0}, {0.6, 0.02, 0.6});
    table.model.driven = true;
    BodyDef block = box_at({0.22, 0.005, 0}, {0.02, 0.01, 0.02}, {0, 0, -0.22 * rate});
    table.state.angular_velocity = block.state.angular_velocity = {0, rate, 0};
    BodyDef ball = ball_at({0.1, 0.01, 0}, 0.01, {0, 0, -0.1 * rate * 2 / 7});
    ball.state.angular_velocity = {10 * rate * 5 / 7, 0, 0};
    InBulk bulk(with_law({.e = 0, .mu = 0.6}), {table, block, ball});
    bulk.run(1);
    EXPECT_LT(glm::distance(bulk[1].position, turn_by({0, rate, 0}) * block.state.position), 3e-3);
    EXPECT_LT(glm::distance(bulk[2].position, turn_by({0, rate * 2 / 7, 0}) * ball.state.position), 3e-4);
}

TEST(BulkDrives, RollersCarryAParcelLevelAtTheSpeedOfTheirRims) {
    for (const Shape& shape : {Shape::cylinder(0.025, 0.4), Shape::capsule(0.025, 0.4), Shape::sphere(0.025)}) {
        Bodies bodies{box_at({0.1, 0.1, 0}, {0.4, 0.2, 0.8}, {1, 0, 0})};
        for (int i = -2; i < 10; ++i) {
            for (const double z : {-0.25, 0.25}) {
                bodies.push_back(
                    {.model = {.shape = shape, .driven = true},
                     .state = {{0.1 * i, -0.025, z}, turn_by({std::acos(0.0), 0, 0}), Vec3(0), {0, 0, -40}}});
            }
        }
        InBulk bulk(with_law({.e = 0, .mu = 0.6}), bodies);
        EXPECT_LT(glm::distance(bulk.run(0.5)[0].position, Vec3(0.6, 0.1, 0)), 1e-3) << shape.name();
    }
}

// Chains that swing freely, others that hang into a pit which a paddle stirs, and taut lines that balls fall on.
World stirred_world(int threads) {
    Bodies bodies = pile_in_bin(14, 4, 0.2);
    MechanismDef parts;
    bodies.push_back(box_at({0, 0.4, 0}, {5, 0.6, 0.1}));
    bodies.back().model.driven = true;
    bodies.back().state.angular_velocity = {0, 1, 0};
    for (int i = 0; i < 50; ++i) add_chain(bodies, parts, {i < 10 ? 0 : 20, 5, i * 0.5 - 2}, 0.03 * i, 20);
    for (std::size_t i = 0; i < parts.joints.size(); i += 110) parts.joints[i].model.kind = JointKind::hinge;
    parts.joints[333].model.until = 0.3;
    for (BodyId id = 20; id < 40; id += 2)
        parts.joints.push_back(
            {.model = {.kind = id % 4 == 0 ? JointKind::rope : JointKind::spring, .a = id, .b = id + 100}});
    for (int line = 0; line < 9; ++line) {
        const JointKind kind = line % 2 == 0 ? JointKind::rod : JointKind::rope;
        const auto first = static_cast<BodyId>(bodies.size());
        for (BodyId id = first; id < first + 6; ++id) {
            bodies.push_back(weighing(ball_at({30 + 0.3 * (id - first), 5, 0.3 * line}, 0.1), 1 + id % 5));
            parts.joints.push_back(id == first ? line_to(kind, id, {29.5, 5, 0.3 * line})
                                               : pin(kind, id, id - 1, Vec3(0)));
        }
        parts.joints.push_back(line_to(kind, first + 5, {32, 5, 0.3 * line}));
        bodies.push_back(ball_at({30.62, 7.5 + 0.2 * line, 0.3 * line}, 0.1));
    }
    return {with_law({.e = 0.2}), bodies, parts, threads};
}

TEST(BulkJoints, GiveTheSameBitsOnAnyThreadsAndInstructionsAndAfterARewind) {
    World first = stirred_world(1);
    run_steps(first, 40);
    const auto middle = first.snapshot();
    run_steps(first, 25);
    ASSERT_GT(first.profile().bulk_bodies, 1500U);
    World again(*middle, 3);
    run_steps(again, 25);
    EXPECT_TRUE(same_bits(first, again));
    for (const InstructionSet set : {InstructionSet::baseline, InstructionSet::avx2}) {
        limit_instruction_set(set);
        again.restore(*middle);
        run_steps(again, 25);
        EXPECT_TRUE(same_bits(first, again)) << instruction_set_name(set);
    }
    limit_instruction_set(InstructionSet::avx512);
}

TEST(BulkJoints, KeepASlowWheelAndASlightSwingAwake) {
    Bodies bodies;
    MechanismDef parts;
    for (BodyId id = 0; id < 1100; ++id) {
        const Vec3 top(0, 0, 0.3 * id);
        bodies.push_back(box_at(id % 2 == 0 ? top : top + Vec3(0.004, -2, 0), Vec3(0.2)));
        if (id % 2 == 0) bodies.back().state.angular_velocity = {0, 0, 0.1};
        parts.joints.push_back(id % 2 == 0 ? pin(JointKind::hinge, id, no_body, top)
                                           : line_to(JointKind::rod, id, top));
    }
    World world(with_law({}), bodies, parts);
    run_steps(world, 90);
    EXPECT_GT(world.bulk_step_count(), 60U);
    EXPECT_EQ(world.profile().sleeping_bodies, 0U);
    EXPECT_NEAR(world.states()[0].angular_velocity.z, 0.1, 1e-9);
    EXPECT_NEAR(world.states()[1].position.x, 0.004 * std::cos(1.5 * std::sqrt(earth_gravity / 2)), 1e-6);
}

// Among enough others a chain goes in bulk, and when they fall asleep it comes back.
TEST(BulkJoints, HandOverWithoutAJoltAndSleep) {
    Bodies bodies;
    MechanismDef parts;
    add_chain(bodies, parts, Vec3(0), 0.3, 10);
    World exact(with_law({}), bodies, parts);
    for (int i = 0; i < 50; ++i) add_chain(bodies, parts, {0, 0, 1.0 + i}, 0, 10);
    World mixed(with_law({}), bodies, parts);
    run_steps(mixed, 10);
    EXPECT_TRUE(mixed.is_approximate(0));
    run_steps(mixed, 80);
    EXPECT_EQ(mixed.profile().sleeping_bodies, 500U);
    EXPECT_NEAR(mixed.joint_states()[10].load.force_a.y, 10 * earth_gravity, 1e-6);
    EXPECT_FALSE(mixed.is_approximate(0));
    run_steps(exact, 90);
    EXPECT_LT(glm::distance(mixed.states()[9].position, exact.states()[9].position), 1e-4);
}

}  // namespace
}  // namespace carom
