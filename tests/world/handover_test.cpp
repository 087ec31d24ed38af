// A step's work is bounded, and islands pass between the exact solver and bulk without a jolt.
#include "world/crowds.hpp"
#include "world/in_bulk.hpp"
#include "world/work_budget.hpp"

#include <thread>

namespace carom {
namespace {

Bodies struck_pyramid(int base, double ball_mass) {
    Bodies bodies = pyramid_on_floor(base);
    bodies.push_back(ball_at({-2, 1.4, 0.05}, 0.4, {15, 0, 0}));
    bodies.back().model.mass = ball_mass;
    return bodies;
}

Bodies anvil_on_boxes(int count, double mass) {
    Bodies bodies{plane_at(Vec3(0))};
    for (int i = 0; i < count; ++i) bodies.push_back(box_at({0, 0.25 + 0.5 * i, 0}, Vec3(0.5)));
    bodies.push_back(box_at({0.05, 0.5 * count + 0.4, 0.02}, Vec3(0.5), {0, -4, 0}));
    bodies.back().model.mass = mass;
    bodies.back().state.orientation = turn_by({0.06, 0, 0.06});
    return bodies;
}

Bodies blocks_that_count_pi(double mass) {
    Bodies bodies{plane_at(Vec3(0), {1, 0, 0}), box_at({1, 0, 0}, Vec3(1)), box_at({2.5, 0, 0}, Vec3(1), {-1, 0, 0})};
    bodies.back().model.mass = mass;
    return bodies;
}

void expect_bounded_steps(World world) {
    // The solver looks at its limit between one Newton step and the next.
    constexpr double overshoot = 1.1;
    for (int step = 0; step < 30; ++step) {
        world.step({.impacts = false});
        ASSERT_LE(world.profile().exact_work, overshoot * step_allowance)
            << world.body_count() << " bodies, step " << step;
    }
    EXPECT_GT(world.impact_count(), 0U);
}

TEST(Budget, BoundsEveryStepWhateverIsTriedAgain) {
    for (const Bodies& bodies : {struck_pyramid(8, 40), struck_pyramid(13, 40), anvil_on_boxes(1, 1e6),
                                 anvil_on_boxes(9, 1e3), pile_in_bin(4, 6, 1, 0.02)})
        expect_bounded_steps(World(with_law({.e = 0.3}), bodies));
}

TEST(Budget, BoundsStepsWithJointsToo) {
    Bodies bodies = struck_pyramid(6, 40);
    const auto ball = static_cast<BodyId>(bodies.size() - 1);
    MechanismDef parts{
        .joints = {
            {.model = {.kind = JointKind::rope, .a = ball}, .at_a = Vec3(-2, 1.4, 0.05), .at_b = Vec3(0, 20, 0)}}};
    expect_bounded_steps(World(with_law({.e = 0.3}), bodies, parts));
    for (int chain = 1; chain <= 6; ++chain) add_chain(bodies, parts, {0, 5, chain}, 1.5, 15);
    expect_bounded_steps(World(with_law({.e = 0.3}), bodies, parts));
}

// Each layer bounces into the next, so all the columns of balls grow busy in the same step.
TEST(Budget, BoundsAChainReactionInACrowd) {
    Dice dice(2);
    Bodies bodies{plane_at(Vec3(0))};
    for (int i = 0; i < 15 * 15 * 6; ++i) {
        const Vec3 cell(i % 15, i / 225 + 1, i / 15 % 15);  // NOLINT(bugprone-integer-division): whole cells
        bodies.push_back(ball_at(0.28 * cell + dice.vector(0.01), 0.12, {0, -3, 0}));
    }
    World world(with_law({.e = 0.3}), bodies);
    for (int step = 0; step < 10; ++step) {
        world.step({.impacts = false});
        ASSERT_LE(world.profile().exact_work, step_allowance / 2) << step;
    }
    EXPECT_GT(world.impact_count(), bodies.size());
}

// Each passes through the place where the one ahead was, and none comes nearer to another.
TEST(Budget, WastesNothingOnBodiesThatTravelTogether) {
    Bodies bodies{plane_at(Vec3(0))};
    for (int i = 0; i < 10; ++i) bodies.push_back(box_at({0.15 * i, 0.05, 0}, Vec3(0.1), {20, 0, 0}));
    World world(with_law({.mu = 0.5}), bodies);
    for (int step = 0; step < 30; ++step) {
        world.step();
        ASSERT_EQ(world.profile().wasted_work, 0) << step;
    }
    EXPECT_NEAR(world.states()[1].velocity.x, 20 - 0.5 * earth_gravity * world.time(), 1e-9);
}

TEST(Budget, LetsElasticBlocksCountPi) {
    Settings settings = with_law({.e = 1}, Vec3(0));
    settings.rest_speed = 0;
    World world(settings, blocks_that_count_pi(1e6));
    run_steps(world, 400);
    EXPECT_EQ(world.impact_count(), 3141U);
    EXPECT_EQ(world.bulk_step_count(), 0U);
}

// A crowd of balls hangs near the pyramid for a while, which sends it in bulk.
TEST(Handover, CarriesTheLoadBothWaysAndComesBackOnceCalm) {
    Settings settings = with_law({.e = 0.3});
    settings.sleep = false;
    const Bodies pyramid = pyramid_on_floor(8);
    const auto top = static_cast<BodyId>(pyramid.size() - 1);
    World world(settings, pyramid);
    const auto step_calmly = [&](int steps) {
        for (int step = 0; step < steps; ++step) {
            world.step();
            double load = 0;
            for (const ContactRecord& contact : world.contacts_of(0)) load += std::abs(contact.force.y);
            ASSERT_NEAR(load / (top * earth_gravity), 1, 0.1) << step;
            for (BodyId id = 1; id <= top; ++id) ASSERT_LT(glm::length(world.states()[id].velocity), 0.02) << step;
        }
    };
    step_calmly(3);
    EXPECT_EQ(world.bulk_step_count(), 0U);
    for (int i = 0; i < 512; ++i) world.add_body(ball_at(Vec3(i % 8, i / 8 % 8 + 6, i / 64 + 3), 0.45));
    step_calmly(20);
    EXPECT_TRUE(world.is_approximate(top));
    for (BodyId id = top + 1; id < world.body_count(); ++id) world.remove_body(id);
    step_calmly(10);
    EXPECT_FALSE(world.is_approximate(top));
    EXPECT_EQ(world.impact_count(), 0U);
    EXPECT_LT(glm::length(world.states()[top].velocity), 1e-6);
    EXPECT_NEAR(glm::distance(world.states()[top].position, pyramid[top].state.position), 0, 1e-3);
}

TEST(Handover, AWreckThatRanOutOfWorkIsExactAgainAtRest) {
    Settings settings = with_law({.e = 0.3});
    settings.sleep = false;
    World world(settings, struck_pyramid(7, 4));
    run_steps(world, 240);
    EXPECT_GT(world.bulk_step_count(), 0U);
    EXPECT_EQ(world.profile().bulk_bodies, 0U);
}

TEST(Abandon, NeverChangesAResult) {
    for (const Bodies& bodies : {struck_pyramid(6, 40), pile_in_bin(10, 6, 0.5)}) {
        World steady(with_law({.e = 0.3}), bodies);
        World troubled(with_law({.e = 0.3}), bodies, 2);
        for (int step = 0; step < 25; ++step) {
            const auto before = troubled.snapshot();
            AbandonFlag abandon = step % 5 == 0;
            const std::jthread other([&] {
                std::this_thread::sleep_for(std::chrono::microseconds(40 * step));
                abandon = true;
            });
            const bool finished = troubled.step({}, &abandon);
            EXPECT_TRUE(!finished || step % 5 != 0);
            if (!finished) {
                troubled.restore(*before);
                EXPECT_TRUE(troubled.step());
            }
            steady.step();
        }
        EXPECT_TRUE(same_bits(steady, troubled));
    }
}

TEST(Breakdown, DoesNotComeFromExtremeMomentsEitherWay) {
    for (const Vec3& moments : {Vec3(1e-20), Vec3(1e-20, 1, 1), Vec3(1e-20, 1e-20, 1), Vec3(1e-30, 1e-20, 1e-12),
                                Vec3(1e-3, 1, 1e3), Vec3(1e-9, 1, 1e9), Vec3(1e20, 0.03, 1e20)}) {
        SCOPED_TRACE(testing::Message() << moments.x << " " << moments.y << " " << moments.z);
        Bodies bodies{plane_at(Vec3(0)), box_at({0, 0.6, 0}, {0.5, 0.3, 0.2}, {1, 0, 0})};
        bodies[1].model.own_inertia = moments;
        bodies[1].state.orientation = turn_by({0.3, 0.2, 0.5});
        const Settings settings = with_law({.e = 0.5});
        World world(settings, bodies);
        InBulk bulk(settings, bodies);
        const double energy = world.totals().energy.initial;
        const Vec3 counted = glm::min(moments, 1e6);  // a larger moment would make energy of a float's rounding
        for (int step = 0; step < 90; ++step) {
            world.step();
            for (const BodyState& state : {world.states()[1], bulk.step()[1]}) {
                ASSERT_LT(kinetic_energy(1, counted, state) + earth_gravity * state.position.y, 1.02 * energy) << step;
                ASSERT_GT(state.position.y, 0.09) << step;
            }
        }
        EXPECT_FALSE(world.breakdown());
    }
}

TEST(Ledger, HoldsRoughlyForMomentsThatNoRealBodyHas) {
    Dice dice(5);
    for (int drop = 0; drop < 6; ++drop) {
        BodyDef box = box_at({0, 1.2, 0}, {0.3, 0.2, 0.4}, dice.vector(2));
        box.state.orientation = dice.orientation();
        box.model.own_inertia = {1e-3, 1, 1e3};
        World world(with_law({}), Bodies{plane_at(Vec3(0)), box});
        run_steps(world, 90);
        const EnergyLedger ledger = world.totals().energy;
        EXPECT_LT(std::abs(ledger.numerical_error()), 0.02 * ledger.initial) << drop;
    }
}

TEST(Breakdown, NamesTheFirstBodyAndItsStepAndLeavesTheRestAlone) {
    Settings settings = with_law({}, Vec3(0));
    settings.time_step = 1;
    World world(settings, Bodies{ball_at({0, 9, 0}, 1, {0, 1, 0}), ball_at(Vec3(0), 1, {0, 0, 3e17})});
    run_steps(world, 3);
    const auto before = world.snapshot();
    EXPECT_FALSE(world.breakdown());
    run_steps(world, 3);
    EXPECT_EQ(world.breakdown().value_or(Breakdown{}).body, 1U);
    EXPECT_EQ(world.breakdown().value_or(Breakdown{}).time, 3);
    EXPECT_TRUE(std::ranges::all_of(world.states(), is_finite));
    EXPECT_EQ(world.states()[0].position.y, 15);
    world.restore(*before);
    EXPECT_FALSE(world.breakdown());
}

}  // namespace
}  // namespace carom
