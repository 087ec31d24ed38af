// Sleep, edits, the ledger and groups, in worlds small enough to be exact.
#include "world/crowds.hpp"

namespace carom {
namespace {

Bodies two_crates() {
    return {slab_at({0, -0.5, 0}, {20, 1, 20}), box_at({0, 0.5, 0}, Vec3(1)), box_at({0, 1.5, 0}, Vec3(1))};
}

World asleep_world(const Bodies& bodies = two_crates()) {
    World world(with_law({}), bodies);
    run_steps(world, 90);
    EXPECT_TRUE(world.is_asleep(1) && world.is_asleep(2));
    return world;
}

TEST(Sleep, KeepsItsContactsAndCanBeSwitchedOff) {
    World world = asleep_world();
    double load = 0;
    for (const ContactRecord& contact : world.contacts_of(0)) load += glm::length(contact.force);
    EXPECT_NEAR(load, 2 * earth_gravity, 1e-6);

    Settings settings = world.settings();
    settings.sleep = false;
    world.set_settings(settings);
    run_steps(world, 90);
    EXPECT_FALSE(world.is_asleep(1));
}

TEST(Sleep, EndsWhenTheSupportGoes) {
    const double fall = earth_gravity * square(10.0 / 60) / 2;
    for (const BodyId support : {0, 1}) {
        World removed = asleep_world();
        World moved = asleep_world();
        removed.remove_body(support);
        moved.set_state(support, {.position = {100, 0, 0}});
        for (World* world : {&removed, &moved}) {
            run_steps(*world, 10);
            EXPECT_NEAR(world->states()[2].position.y, 1.5 - fall, 1e-6);
        }
    }
}

TEST(Sleep, EndsWhenASettingChanges) {
    World world = asleep_world();
    world.set_settings(with_law({.mu = 0}, {1, -earth_gravity, 0}));
    run_steps(world, 60);
    EXPECT_NEAR(world.states()[2].velocity.x, 1, 1e-6);
}

TEST(Sleep, EndsWhenHeldButNotWhenRenamed) {
    World world = asleep_world();
    BodyDef renamed = world.body(1);
    renamed.label.name = "crate";
    world.set_body(1, renamed);
    EXPECT_TRUE(world.is_asleep(1));
    world.set_hand(Hand{.body = 2, .target = {0, 3, 0}});
    run_steps(world, 120);
    EXPECT_NEAR(world.states()[2].position.y, 3, 1e-3);
    EXPECT_FALSE(world.is_asleep(2));
    EXPECT_NEAR(world.totals().energy.added_by_user, 1.5 * earth_gravity, 0.02);
}

TEST(Sleep, LeavesASleeperThatIsStruckBearingWeight) {
    World world = asleep_world();
    const BodyId ball = world.add_body(ball_at({0, 3.1, 0}, 0.1));
    while (world.impacts().empty()) world.step();
    EXPECT_NEAR(world.impacts()[0].solution.impulse.y, 1.5 * std::sqrt(2 * earth_gravity), 1e-6);
    EXPECT_GT(world.states()[ball].velocity.y, 0);
    EXPECT_NEAR(world.states()[2].position.y, 1.5, 1e-6);
}

TEST(Sleep, NeverStopsWhatMovesSlowly) {
    BodyDef rolling = ball_at({0, 0.5, 0}, 0.5, {1e-3, 0, 0});
    rolling.state.angular_velocity.z = -2e-3;
    World on_floor(with_law({}), Bodies{plane_at(Vec3(0)), rolling});
    World drifting(with_law({}, Vec3(0)), Bodies{ball_at(Vec3(0), 1, {1e-6, 0, 0})});
    BodyDef balanced = box_at({0, std::sqrt(0.5), 0}, Vec3(1));
    balanced.state.orientation = turn_by({0, 0, std::atan(1.0) + 1e-9});
    World tipping(with_law({.e = 0, .mu = 1}), Bodies{plane_at(Vec3(0)), balanced});
    for (World* world : {&on_floor, &drifting, &tipping}) run_steps(*world, 600);
    EXPECT_NEAR(on_floor.states()[1].position.x, 1e-2, 1e-8);
    EXPECT_NEAR(drifting.states()[0].position.x, 1e-5, 1e-15);
    EXPECT_LT(tipping.states()[1].position.y, 0.6);
}

TEST(Groups, AStruckBodyReachesOthersWithinTheStepAwakeOrAsleep) {
    for (const int idle_steps : {0, 60}) {
        Bodies bodies;
        for (int i = 0; i < 40; ++i) bodies.push_back(ball_at({0.3 * i, 0, 0}, 0.1));
        World world(with_law({.e = 1}, Vec3(0)), bodies);
        run_steps(world, idle_steps);
        EXPECT_EQ(world.is_asleep(20), idle_steps > 0);
        world.set_state(0, {.velocity = {120, 0, 0}});
        run_steps(world, 3);
        EXPECT_EQ(world.impact_count(), 39U);
        EXPECT_EQ(world.approximate_impact_count(), 0U);
        EXPECT_NEAR(world.states()[39].position.x, 6 + 39 * 0.2, 1e-6);
    }
}

TEST(Groups, ClassroomSizesGoTheExactWay) {
    Bodies tower{plane_at(Vec3(0))};
    for (int i = 0; i < 30; ++i) tower.push_back(box_at({0, 0.25 + 0.5 * i, 0}, Vec3(0.5)));
    Bodies cradle{plane_at(Vec3(0)), ball_at({-0.5, 0.125, 0}, 0.125, {2, 0, 0})};
    for (int i = 0; i < 50; ++i) cradle.push_back(ball_at({0.25 * i, 0.125, 0}, 0.125));
    for (const Bodies& bodies : {tower, cradle, pyramid_on_floor(7), gas_in_box(5, 0.3, 3)}) {
        World world(with_law({.e = 1, .mu = 0}), bodies);
        for (int step = 0; step < 40; ++step) {
            world.step();
            ASSERT_EQ(world.profile().bulk_bodies, 0U) << bodies.size();
        }
    }
}

TEST(Edits, AreBookedToTheUser) {
    World world(with_law({}), two_crates());
    BodyDef spinning = ball_at({5, 2, 0}, 0.5, {3, 0, 0});
    spinning.state.angular_velocity = {0, 10, 0};
    const BodyId ball = world.add_body(spinning);
    EXPECT_NEAR(world.totals().energy.added_by_user, 4.5 + 5 + 2 * earth_gravity, 1e-12);

    Settings settings = with_law({}, {0, -1, 0});
    settings.rotation = false;
    world.set_settings(settings);
    EXPECT_EQ(world.states()[ball].angular_velocity, Vec3(0));
    run_steps(world, 10);
    world.remove_body(2);
    BodyDef fixed = world.body(ball);
    fixed.model.is_static = true;
    world.set_body(ball, fixed);
    run_steps(world, 10);
    EXPECT_EQ(world.states()[ball].velocity, Vec3(0));
    EXPECT_FALSE(world.exists(2));
    EXPECT_TRUE(world.contacts_of(2).empty());
    EXPECT_NEAR(world.totals().energy.numerical_error(), 0, 1e-9);
}

TEST(Time, IsCountedInStepsAndGoesOnWhenTheStepChanges) {
    World world(with_law({}), Bodies{});
    run_steps(world, 6000);
    EXPECT_EQ(world.time(), 100);
    world.set_settings({.time_step = 0.25});
    run_steps(world, 2);
    EXPECT_EQ(world.time(), 100.5);
}

TEST(Picking, FindsTheNearestBodyThatExists) {
    World world(with_law({}), two_crates());
    const Ray down{{0.4, 10, 0.4}, {0, -1, 0}};
    EXPECT_EQ(world.pick(down).value_or(BodyHit{}).body, 2U);
    world.remove_body(2);
    EXPECT_DOUBLE_EQ(world.pick(down).value_or(BodyHit{}).hit.distance, 9);
    EXPECT_FALSE(world.pick({{0, 10, 0}, {0, 1, 0}}));
}

}  // namespace
}  // namespace carom
