#include <carom/carom.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <stdexcept>

namespace carom::physics {
namespace {

std::string refusal(const std::function<void()>& call) {
    try {
        call();
    } catch (const std::invalid_argument& error) {
        return error.what();
    }
    return "accepted";
}

TEST(Library, AGrippingBallLeavesWithFiveSeventhsOfItsSpeed) {
    Body ball = sphere(0.1, 2, {0, 0.1, 0});
    ball.state.velocity = {7, -3, 0};
    const Outcome hit = collide(ball, plane(), {0, 0, 0}, {0, -5, 0}, {.e = 0.5, .mu = unlimited});
    EXPECT_NEAR(hit.j_n, 1.5 * 2 * 3, 1e-12);
    EXPECT_NEAR(hit.j_t, 2 * 2, 1e-12);
    EXPECT_NEAR(hit.a_after.velocity.x, 5, 1e-12);
    EXPECT_NEAR(hit.a_after.velocity.y, 1.5, 1e-12);
    EXPECT_NEAR(hit.a_after.angular_velocity.z, -50, 1e-10);
    EXPECT_EQ(hit.friction, Friction::grip);
}

TEST(Library, TakesTheNormalEitherWayButLeavesPartingBodiesAlone) {
    Body ball = sphere(0.5, 2, {0, 0.5, 0});
    for (const double way : {-1.0, 1.0}) {
        ball.state.velocity = {0, -4, 0};
        EXPECT_NEAR(collide(ball, plane(), {}, {0, way, 0}).a_after.velocity.y, 2, 1e-12);
        EXPECT_NEAR(collide(plane(), ball, {}, {0, way, 0}).b_after.velocity.y, 2, 1e-12);
        EXPECT_NEAR(collide(ball, plane(), {}, {0, way, 0}).j_n, 12, 1e-12);
    }
    ball.state.velocity = {0, 4, 0};
    EXPECT_EQ(collide(ball, plane(), {}, {0, -1, 0}).j_n, 0);
}

TEST(Library, ADiscWithA2dInertiaKeepsTwoThirdsOfItsSpeed) {
    Body disc = sphere(0.5, 2, {0, 0.5, 0});
    disc.inertia = Vector{0, 0, 0.25};
    disc.state.velocity = {3, -4, 0};
    const Outcome hit = collide(disc, plane(), {}, {0, -1, 0}, {.mu = 1});
    EXPECT_NEAR(hit.a_after.velocity.x, 2, 1e-12);
    EXPECT_NEAR(hit.a_after.angular_velocity.z, -4, 1e-12);
    EXPECT_NE(refusal([&] { World().add(disc); }).find("only collide takes a 2D inertia"), std::string::npos);
    disc.inertia = Vector{0, 0, -1};
    EXPECT_EQ(refusal([&] { collide(disc, plane(), {}, {0, -1, 0}); }).find("carom: inertia"), 0U);
}

TEST(Library, OffersEachLaw) {
    Body ball = sphere(0.01, 0.03, {0, 0.01, 0});
    ball.state.velocity = {7, -3, 0};
    ball.young = 1e9;
    ball.poisson_ratio = 0;
    Body floor = plane();
    floor.young = 1e15;
    const Contact contact{.e = 1, .mu = 0.1};
    for (const Law law : {Law::newton, Law::poisson, Law::stronge, Law::elastic}) {
        World world({.gravity = {}, .contact = contact, .law = law});
        world.add(ball);
        world.add(floor);
        for (const Outcome& hit :
             {collide(ball, floor, {}, {0, -1, 0}, contact, true, law), world.step().at(0).outcome}) {
            EXPECT_EQ(hit.law, law);
            EXPECT_NEAR(hit.a_after.velocity.x, 7 - 0.1 * 6, 1e-9);
            EXPECT_NEAR(hit.f_found.value_or(0), 1 - 3.5 * 0.6 / 7, 1e-9);
            const double hertz = std::pow(1.25 * 0.03 * 9 / (4.0 / 3 * 1e9 * 0.1), 0.4);
            EXPECT_NEAR(hit.squeeze, law == Law::elastic ? hertz : 0, 1e-3 * hertz);
        }
    }
    ball.young = 0;
    EXPECT_EQ(refusal([&] { World().add(ball); }).find("carom: young"), 0U);
}

TEST(Library, ABodysOwnValueWins) {
    Body a = sphere(0.5, 1, {-0.5, 0, 0});
    a.state.velocity = {2, 0, 0};
    a.surface.e = 1;
    const Outcome hit = collide(a, sphere(0.5, 1, {0.5, 0, 0}), {}, {1, 0, 0}, {.e = 0});
    EXPECT_NEAR(hit.a_after.velocity.x, 0, 1e-12);
    EXPECT_NEAR(hit.b_after.velocity.x, 2, 1e-12);
}

TEST(Library, OnlyChangesAfterTheFirstStepAreTheUsers) {
    World world({.gravity = {0, -10, 0}});
    const BodyId unwanted = world.add(box({1, 1, 1}, 5, {9, 9, 9}));
    const BodyId ball = world.add(sphere(0.1, 2, {0, 3, 0}));
    world.remove(unwanted);
    EXPECT_NEAR(world.ledger().initial, 60, 1e-12);
    world.step();
    EXPECT_FALSE(world.contains(unwanted));
    EXPECT_NEAR(world.ledger().added_by_user, 0, 1e-12);

    State thrown = world.state(ball);
    thrown.velocity.x = 4;
    world.set_state(ball, thrown);
    EXPECT_NEAR(world.ledger().added_by_user, 16, 1e-9);
    EXPECT_NEAR(world.ledger().numerical_error, 0, 1e-9);
    EXPECT_NEAR(world.momentum().x, 8, 1e-12);
    EXPECT_EQ(world.add(plane()), 2U);
}

// It falls ½ g t², which passes 10¹⁸ m in the step that begins at 1,414,210 s.
TEST(Library, MotionThatStopsBeingFiniteThrows) {
    World world({.gravity = {0, -1e6, 0}, .time_step = 10});
    world.add(sphere(1));
    std::string message;
    try {
        for (int step = 0; step < 150'000; ++step) world.step();
    } catch (const std::range_error& error) {
        message = error.what();
    }
    EXPECT_NE(message.find("body 0 stopped being finite at 1414210"), std::string::npos) << message;
    EXPECT_THROW(world.step(), std::range_error);
}

TEST(Library, BadInputIsNamedAndChangesNothing) {
    World world;
    const BodyId floor = world.add(plane());
    for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(refusal([&] { world.set_settings({.contact = {.e = 7}}); }), "carom: e must be from 0 to 1, not 7");
        EXPECT_EQ(refusal([&] { world.add(sphere(1, -2)); }).find("carom: mass"), 0U);
        EXPECT_EQ(refusal([&] { world.add(box({1, 0, 1})); }).find("carom: size"), 0U);
        EXPECT_EQ(refusal([&] { world.add(sphere(1, 1, {std::nan(""), 0, 0})); }).find("carom: position"), 0U);
        EXPECT_EQ(refusal([&] { world.add(plane({0, 0, 0})); }).find("carom: normal"), 0U);
        EXPECT_EQ(refusal([&] { world.set_state(floor, {.velocity = {1, 0, 0}}); }).find("carom: a static body"), 0U);
        EXPECT_EQ(refusal([&] { world.remove(1); }), "carom: there is no body 1");
        EXPECT_EQ(world.settings().contact.e, 0.5);
        EXPECT_FALSE(world.contains(1));
        world.step();
    }
    EXPECT_EQ(refusal([] { const World none({}, 0); }).find("carom: threads"), 0U);
}

TEST(Library, HangsAWeightOnARopeAndDropsItWhenTheRopeGoes) {
    World world;
    const BodyId bob = world.add(sphere(0.1, 2, {0, -0.5, 0}));
    Joint rope{.kind = JointKind::rope, .a = bob, .length = 1};
    EXPECT_THROW(world.add_joint(rope), std::invalid_argument);
    rope.at_b = Vector{0, 0, 0};
    world.remove_joint(world.add_joint({.kind = JointKind::spring, .a = bob, .at_b = rope.at_b, .length = 3}));
    const JointId id = world.add_joint(rope);
    world.add_force({.body = bob, .force = {0, -4, 0}, .from = 0.5});
    std::vector<Impact> jerks;
    while (world.time() < 1) {
        for (const Impact& impact : world.step()) jerks.push_back(impact);
    }
    ASSERT_EQ(jerks.size(), 1U);
    EXPECT_EQ(jerks[0].joint, id);
    EXPECT_NEAR(jerks[0].time, std::sqrt(1 / 9.81), 1e-9);
    EXPECT_NEAR(world.joint_state(id).tension, 2 * 9.81 + 4, 1e-6);
    EXPECT_EQ(world.ledger().added_by_user, 0);
    EXPECT_NEAR(world.ledger().numerical_error, 0, 1e-9);
    world.remove_joint(id);
    world.step();
    EXPECT_NEAR(world.state(bob).velocity.y, -(9.81 + 2) / 60, 1e-9);
    EXPECT_THROW(world.joint_state(id), std::invalid_argument);
}

TEST(Library, TakesEveryShape) {
    World world;
    world.add(plane());
    Body hoop = cylinder(0.5, 0.2, 1, {0, 1, 0});
    hoop.inner_radius = 0.4;
    const BodyId standing = world.add(hoop);
    const BodyId upright = world.add(capsule(0.1, 0.4, 1, {2, 1, 0}));
    const BodyId ramp = world.add(wedge({1, 0.6, 1}, 1, {4, 0.2, 0}));
    const BodyId pyramid = world.add(hull({{1, 0, 1}, {1, 0, -1}, {-1, 0, 1}, {-1, 0, -1}, {0, 1, 0}}, 1, {7, 1, 0}));
    for (int step = 0; step < 180; ++step) world.step();
    EXPECT_NEAR(world.state(standing).position.y, 0.1, 1e-6);
    EXPECT_NEAR(world.state(upright).position.y, 0.3, 1e-6);
    EXPECT_NEAR(world.state(ramp).position.y, 0.2, 1e-6);
    EXPECT_NEAR(world.state(pyramid).position.y, 0.25, 1e-6);

    hoop.inner_radius = 0.6;
    EXPECT_THROW(world.add(hoop), std::invalid_argument);
    EXPECT_THROW(world.add(hull({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}})), std::invalid_argument);
    Body loaded = sphere(1);
    loaded.shape_offset = {0, 1.5, 0};
    EXPECT_THROW(world.add(loaded), std::invalid_argument);
}

}  // namespace
}  // namespace carom::physics
