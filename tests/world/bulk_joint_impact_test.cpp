// Impacts through joints in bulk, and their records, against closed forms.
#include "world/bulk_joints.hpp"

namespace carom {
namespace {

// The velocities in a record must follow from its impulse and those of its joints.
void expect_balanced(const ImpactRecord& record) {
    for (const ImpactBody* body : {&record.a, &record.b}) {
        if (body->is_static) continue;
        Vec3 impulse = (body == &record.a ? -1.0 : 1.0) * record.solution.impulse;
        if (record.joint != no_joint) impulse = Vec3(0);
        for (const JointImpulse& joint : record.round ? record.round->joints : std::vector<JointImpulse>()) {
            if (joint.a == body->id) impulse += joint.impulse.force_a;
            if (joint.b == body->id) impulse += joint.impulse.force_b;
        }
        EXPECT_LT(glm::distance(impulse, body->mass * (body->velocity_after - body->before.velocity)),
                  1e-4 * glm::length(record.solution.impulse));
    }
}

TEST(BulkJointImpacts, ABallReboundsFromADoorByItsInertiaAboutTheHinge) {
    Dice dice(3);
    for (const double width : {0.05, 1.0, 30.0}) {
        for (const double mass : {0.01, 1.0, 500.0}) {
            for (const double e : {0.0, 0.6, 1.0}) {
                const Quat turn = dice.orientation();
                const double lever = (0.6 + dice.vector(0.3).x) * width;
                const double speed = 4 * width;
                BodyDef door = weighing(box_at(turn * Vec3(width / 2, 0, 0), Vec3(1, 0.04, 0.5) * width), 3);
                door.state.orientation = turn;
                JointDef hinge = pin(JointKind::hinge, 0, no_body, Vec3(0));
                hinge.axis = turn * Vec3(0, 0, 1);
                const BodyDef ball =
                    ball_at(turn * Vec3(lever, -0.1 * width, 0), 0.03 * width, turn * Vec3(0, speed, 0));
                InBulk bulk(with_law({.e = e, .mu = 0}, Vec3(0)), {door, weighing(ball, mass)}, {.joints = {hinge}});
                const double before = accounted(bulk);
                bulk.step();

                const double inertia = 3 * square(width) * (0.25 + (1 + square(0.04)) / 12);
                const double impulse = (1 + e) * speed / (1 / mass + square(lever) / inertia);
                const double spin = impulse * lever / inertia;
                ASSERT_FALSE(bulk.impacts.empty());
                const ImpactRecord& record = bulk.impacts[0];
                EXPECT_NEAR(glm::length(record.solution.impulse), impulse, 1e-4 * impulse);
                ASSERT_TRUE(record.round && record.round->joints.size() == 1);
                EXPECT_NEAR(glm::dot(record.round->joints[0].impulse.force_a, turn * Vec3(0, 1, 0)),
                            3 * spin * width / 2 - impulse, 1e-4 * impulse);
                expect_balanced(record);
                EXPECT_NEAR(accounted(bulk), before, 1e-3 * before);
                if (e > 0) {
                    EXPECT_NEAR(glm::length(bulk[0].angular_velocity), spin, 1e-3 * spin);
                }
            }
        }
    }
}

TEST(BulkJointImpacts, WeldedBodiesReboundAsOne) {
    for (const BodyId count : {2, 7, 40}) {
        Bodies bodies{ball_at({-0.33, 0, 0}, 0.1, {3, 0, 0})};
        MechanismDef parts;
        for (BodyId id = 1; id <= count; ++id) {
            bodies.push_back(weighing(box_at({0.2 * (id - 1), 0, 0}, Vec3(0.2)), 0.25));
            if (id > 1) parts.joints.push_back({.model = {.kind = JointKind::weld, .a = id, .b = id - 1}});
        }
        InBulk bulk(with_law({.e = 0.8}, Vec3(0)), bodies, parts);
        bulk.run(0.1);
        EXPECT_NEAR(bulk[count].velocity.x, 1.8 * 3 / (1 + 0.25 * count), 1e-4) << count;
        EXPECT_NEAR(bulk[count].velocity.x - bulk[0].velocity.x, 0.8 * 3, 1e-4) << count;
    }
}

TEST(BulkJointImpacts, ADozenElasticHitsAtOnceLoseNothing) {
    Bodies bodies;
    MechanismDef parts;
    for (BodyId id = 0; id < 48; ++id) {
        bodies.push_back(weighing(box_at({0.2 * id, 0, 0}, Vec3(0.2)), 2));
        if (id > 0) parts.joints.push_back(pin(JointKind::weld, id, id - 1, Vec3(0)));
    }
    for (int i = 0; i < 12; ++i) bodies.push_back(ball_at({0.8 * i, 0.3, 0}, 0.05, {0, -3, 0}));
    InBulk bulk(with_law({.e = 1, .mu = 0}, Vec3(0)), bodies, parts);
    bulk.run(0.2);
    EXPECT_EQ(bulk.impact_count, 12U);
    EXPECT_NEAR(bulk.energy.lost_to_restitution, 0, 1e-4);
    EXPECT_NEAR(accounted(bulk), 12 * 4.5, 1e-4);
}

// The rope takes the blow from above as a wall would, and none of that from below.
TEST(BulkJointImpacts, ATautRopeOnlyPulls) {
    for (const double side : {1.0, -1.0}) {
        const Settings settings = with_law({.e = 0.5, .mu = 0}, {0, -0.01, 0});
        InBulk bulk(settings, {ball_at(Vec3(0), 0.1), ball_at({0, side, 0}, 0.1, {0, -4 * side, 0})},
                    {.joints = {line_to(JointKind::rope, 0, {0, 5, 0})}});
        bulk.run(0.25);
        EXPECT_NEAR(bulk[0].velocity.y, side > 0 ? 0 : 3, 0.01);
        EXPECT_NEAR(bulk[1].velocity.y, side > 0 ? 2 : 1, 0.01);
        ASSERT_EQ(bulk.impacts.size(), 1U);
        expect_balanced(bulk.impacts[0]);
    }
}

TEST(BulkJointImpacts, JerksAndStickingLeaveRecords) {
    const JointDef rope{.model = {.kind = JointKind::rope, .a = 0, .b = 1, .length = 1, .e = 0.5}};
    const JointDef clay{.model = {.kind = JointKind::weld, .a = 2, .b = 3, .on_touch = true}};
    InBulk bulk(in_space,
                {ball_at({0.5, 0, 0}, 0.1, {2, 0, 0}), weighing(ball_at(Vec3(0), 0.1), 3),
                 ball_at({-1, 5, 0}, 0.1, {2, 0, 0}), weighing(ball_at({0, 5, 0}, 0.1), 4)},
                {.joints = {rope, clay}});
    bulk.run(0.6);
    ASSERT_EQ(bulk.impacts.size(), 2U);
    EXPECT_EQ(bulk.impact_count, 2U);
    const std::array times{0.25, 0.4};
    const std::array impulses{1.5 * 2 * 0.75, 2 * 0.8};
    for (JointId id = 0; id < 2; ++id) {
        const ImpactRecord& record = bulk.impacts[id];
        EXPECT_EQ(record.joint, id);
        EXPECT_FALSE(record.exact);
        EXPECT_NEAR(record.time, times[id], in_space.time_step / 4 + 1e-9);
        EXPECT_LT(glm::distance(record.solution.impulse, Vec3(impulses[id], 0, 0)), 1e-6);
        expect_balanced(record);
    }
}

// The blow falls on the middle of a door, which yields there as a mass of 4 I / width² would.
TEST(BulkJointImpacts, ABurstAddsJustItsEnergyThroughAHinge) {
    const MechanismDef parts{.joints = {pin(JointKind::hinge, 0, no_body, Vec3(0))},
                             .bursts = {{.a = 0, .b = 1, .time = 0.1, .energy = 6}, {.a = 2, .b = 3, .energy = 4}}};
    InBulk bulk(in_space,
                {weighing(box_at({0.5, 0, 0}, {1, 0.1, 0.1}), 3), ball_at({0.5, 1, 0}, 0.1), ball_at({0, 9, 0}, 0.1),
                 ball_at({1, 9, 0}, 0.1)},
                parts);
    bulk.run(0.2);
    const double impulse = std::sqrt(2 * 6 / (1 + 0.25 / (0.75 + 1.01 / 4)));
    EXPECT_NEAR(bulk[1].velocity.y, impulse, 1e-5);
    EXPECT_NEAR(bulk.energy.added_by_forces, 10, 1e-5);
    EXPECT_NEAR(accounted(bulk), 0, 1e-3);
    ASSERT_EQ(bulk.impacts.size(), 2U);
    EXPECT_NEAR(bulk.impacts[0].solution.impulse.x, 2, 1e-6);
    EXPECT_NEAR(bulk.impacts[1].solution.impulse.y, impulse, 1e-5);
    for (const ImpactRecord& record : bulk.impacts) {
        EXPECT_TRUE(record.is_burst);
        expect_balanced(record);
    }
}

TEST(BulkJointImpacts, AHailOfBallsOnAFreeRigKeepsMomentumAndTheLedger) {
    Dice dice(8);
    for (const JointKind kind : {JointKind::rod, JointKind::rope, JointKind::ball, JointKind::hinge, JointKind::weld}) {
        Bodies bodies;
        MechanismDef parts;
        for (BodyId id = 0; id < 12; ++id) {
            bodies.push_back(weighing(box_at({0.5 * id, 0, 0}, {0.4, 0.2, 0.6}), 2));
            if (id > 0) parts.joints.push_back(pin(kind, id, id - 1, {0.5 * id - 0.25, 0, 0}));
        }
        for (int i = 0; i < 36; ++i)
            bodies.push_back(ball_at(Vec3(i / 6.0, 0.5 + 0.3 * (i % 3), 0) + dice.vector(0.05), 0.07, {0, -4, 0}));
        InBulk bulk(with_law({.e = 0.7, .mu = 0.3}, Vec3(0)), bodies, parts);
        const double before = accounted(bulk);
        bulk.run(0.6);
        Vec3 momentum(0);
        for (BodyId id = 0; id < bodies.size(); ++id) momentum += bodies[id].model.mass * bulk[id].velocity;
        EXPECT_LT(glm::distance(momentum, Vec3(0, -4 * 36, 0)), 1e-3) << name_of(kind);
        EXPECT_NEAR(accounted(bulk), before, 0.01 * before) << name_of(kind);
        EXPECT_GE(bulk.impacts.size(), 36U) << name_of(kind);
        EXPECT_EQ(bulk.impacts.size(), bulk.impact_count) << name_of(kind);
        for (const ImpactRecord& record : bulk.impacts) expect_balanced(record);
    }
}

}  // namespace
}  // namespace carom
