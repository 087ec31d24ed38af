// Whole worlds of many bodies.
#include "world/crowds.hpp"

namespace carom {
namespace {

int outside_bin(const World& world, int side, double size = 0.5, const Vec3& origin = Vec3(0)) {
    int count = 0;
    for (const BodyState& state : world.states().subspan(bin_parts)) {
        const Vec3 at = state.position - origin;
        count += at.y > 0 && std::max(std::abs(at.x), std::abs(at.z)) < bin_half_width(side, size) ? 0 : 1;
    }
    return count;
}

double rms_speed(const World& world) {
    double sum = 0;
    for (const BodyState& state : world.states()) sum += length_squared(state.velocity);
    return std::sqrt(sum / static_cast<double>(world.body_count()));
}

double mechanical_energy(const World& world) { return world.totals().energy.kinetic + world.totals().energy.potential; }

TEST(Piles, ComeToRestInTheirBinAtAnySizeAndPlace) {
    const std::pair<double, Vec3> cases[] = {{0.5, Vec3(0)}, {0.5, {1e5, 0, -1e5}}, {0.01, Vec3(0)}, {50, Vec3(0)}};
    for (const auto& [size, origin] : cases) {
        World world(with_law({.e = 0.3}), pile_in_bin(11, 6, 0.5, size, origin));
        const double fall_speed = std::sqrt(earth_gravity * size);
        Settings settings = world.settings();
        settings.time_step = std::max(1.0, std::sqrt(2 * size)) / 60;
        world.set_settings(settings);
        run_steps(world, size < 0.5 ? 70 : 300);
        EXPECT_GT(world.approximate_impact_count(), 0U);
        EXPECT_EQ(outside_bin(world, 11, size, origin), 0) << size;
        EXPECT_LT(rms_speed(world), 0.03 * fall_speed) << size;
        const EnergyLedger ledger = world.totals().energy;
        EXPECT_LT(std::abs(ledger.numerical_error()), 0.01 * ledger.initial) << size;
        EXPECT_GT(std::min(ledger.lost_to_friction, ledger.lost_to_restitution), 0.05 * ledger.initial) << size;
    }
}

TEST(Piles, APyramidStandsAndTheFloorCarriesItsWeight) {
    const Bodies bodies = pyramid_on_floor(36);
    World world(with_law({.mu = 0.6}), bodies);
    run_steps(world, 200);
    EXPECT_TRUE(world.is_approximate(1));
    EXPECT_LT(glm::distance(world.states().back().position, bodies.back().state.position), 0.1);
    Vec3 force(0);
    for (const ContactRecord& contact : world.contacts_of(0)) force += contact.force;
    EXPECT_NEAR(force.y / (-666 * earth_gravity), 1, 0.01);

    const std::vector<ContactRecord> strongest = world.strongest_contacts(10);
    ASSERT_EQ(strongest.size(), 10U);
    EXPECT_FALSE(strongest[0].exact);
    EXPECT_GE(glm::length(strongest[0].force), glm::length(strongest[9].force));
    EXPECT_LT(strongest[0].point.y, 5);
}

TEST(Piles, SleepAndWakeWhenStruck) {
    World world(with_law({.e = 0.2}), pile_in_bin(11, 6, 1));
    for (int step = 0; step < 900 && world.profile().sleeping_bodies < 726; ++step) world.step();
    ASSERT_EQ(world.profile().sleeping_bodies, 726U);
    EXPECT_FALSE(world.strongest_contacts(5).empty());
    const double height = world.totals().energy.potential;

    const BodyId ball = world.add_body(ball_at({0, 6, 0}, 0.2));
    run_steps(world, 10);
    EXPECT_EQ(world.profile().sleeping_bodies, 726U);
    while (world.profile().sleeping_bodies == 726) world.step();
    run_steps(world, 2);
    world.remove_body(ball);
    EXPECT_LT(rms_speed(world), 0.3);
    EXPECT_NEAR(world.totals().energy.potential / height, 1, 1e-3);
}

TEST(Piles, OneThatCreepsOffAsAWholeStaysAwake) {
    Bodies bodies{plane_at(Vec3(0))};
    for (int i = 0; i < 900; ++i) bodies.push_back(box_at({i % 30, 0.2, std::floor(i / 30.0)}, {1, 0.4, 1}));
    const Vec3 gravity = gravity_on_slope(0.51);
    World world(with_law({.mu = 0.5}, gravity), bodies);
    run_steps(world, 120);
    EXPECT_TRUE(world.is_approximate(450));
    EXPECT_NEAR(world.states()[450].velocity.x, 2 * (gravity.x + 0.5 * gravity.y), 0.02);
}

TEST(Piles, LeaveABallFarAwayExact) {
    Bodies bodies = pile_in_bin(16, 6, 0.5);
    bodies.push_back(ball_at({50, 2.25, 0}, 0.25));
    bodies.back().model.surface.e = 1;
    World world(with_law({.e = 0.2}), bodies);
    run_steps(world, 150);
    const BodyState& ball = world.states().back();
    EXPECT_NEAR(ball.position.y + square(ball.velocity.y) / (2 * earth_gravity), 2.25, 1e-9);
}

TEST(Walls, StopBodiesAtAnySpeed) {
    for (const double speed : {30.0, 3000.0}) {
        Bodies bodies = pile_in_bin(11, 6, 0.5);
        Dice dice(1);
        for (std::size_t i = bin_parts; i < bodies.size(); i += 3)
            bodies[i].state.velocity = dice.vector(speed) * Vec3(1, 0.05, 1);
        World world(with_law({.e = 0.9}), bodies);
        run_steps(world, 20);
        EXPECT_EQ(outside_bin(world, 11), 0) << speed;
        EXPECT_LE(mechanical_energy(world), world.totals().energy.initial);
    }
}

TEST(Walls, HoldAgainstTheHandAndAgainstAHeavyPress) {
    Bodies bodies = pile_in_bin(11, 6, 0.5);
    bodies.push_back(box_at({0, 7, 0}, Vec3(3)));
    bodies.back().model.mass = 1e6;
    World world(with_law({}), bodies);
    run_steps(world, 80);
    const auto heavy = static_cast<BodyId>(bodies.size() - 1);
    world.set_hand(Hand{.body = heavy, .target = {100, -50, 0}});
    run_steps(world, 60);
    EXPECT_GT(world.states()[heavy].position.x, 2);
    world.set_hand(Hand{.body = bin_parts, .target = {-100, -50, 0}});
    run_steps(world, 60);
    EXPECT_EQ(outside_bin(world, 11), 0);
}

TEST(Gas, ThinOneGoesTheExactWayAndKeepsItsEnergy) {
    Settings settings = with_law({.e = 1, .mu = 0}, Vec3(0));
    settings.rest_speed = 0;
    World world(settings, gas_in_box(12, 0.25, 3));
    run_steps(world, 90);
    EXPECT_GT(world.impact_count(), 2000U);
    EXPECT_EQ(world.approximate_impact_count(), 0U);
    EXPECT_NEAR(mechanical_energy(world) / world.totals().energy.initial, 1, 1e-9);
    double nearest = infinity;
    const std::span<const BodyState> balls = world.states().subspan(6);
    for (std::size_t i = 0; i < balls.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            if (std::abs(balls[i].position.x - balls[j].position.x) < 0.5)
                nearest = std::min(nearest, glm::distance(balls[i].position, balls[j].position));
        }
    }
    EXPECT_GT(nearest, 0.5 - 1e-6);
}

TEST(Gas, DenseOneInBulkKeepsMostOfItsEnergyAndNeverGains) {
    Settings settings = with_law({.e = 1, .mu = 0}, Vec3(0));
    settings.rest_speed = 0;
    World world(settings, gas_in_box(10, 0.48, 3));
    const double initial = world.totals().energy.initial;
    for (int step = 0; step < 120; ++step) {
        world.step({.impacts = false});
        ASSERT_LT(mechanical_energy(world), initial * 1.0001);
    }
    EXPECT_GT(world.approximate_impact_count(), 20000U);
    EXPECT_GT(mechanical_energy(world), 0.9 * initial);
}

TEST(Heaps, ThousandsInOneSpotPartWithoutFlyingOff) {
    Bodies bodies;
    for (int i = 0; i < 2000; ++i) bodies.push_back(i % 2 == 0 ? ball_at(Vec3(0), 0.5) : box_at(Vec3(0), Vec3(1)));
    World world(with_law({}, Vec3(0)), bodies);
    run_steps(world, 10);
    double farthest = 0;
    for (const BodyState& state : world.states()) farthest = std::max(farthest, glm::length(state.position));
    EXPECT_GT(farthest, 0.05);
    EXPECT_LT(fastest_speed(world), 20);
}

TEST(Heaps, OfExtremeSizesMassesAndSpeedsStayFinite) {
    for (int seed = 0; seed < 8; ++seed) {
        Dice dice(seed);
        const double size = dice.spread(1e-4, 1e6);
        Bodies bodies = pile_in_bin(9, 8, 0.5, size);
        for (BodyDef& body : bodies) {
            body.model.mass = dice.spread(1e-15, 1e25);
            body.state.velocity = dice.vector(dice.spread(1e-3, std::min(1e6, 1e3 * size)));
            body.state.angular_velocity = dice.vector(dice.spread(1e-3, 1e6));
        }
        bodies.push_back(plane_at({0, 14 * size, 0}, {0, -1, 0}));
        World world(
            with_law({.e = dice.between(0, 1), .f = dice.between(-1, 1), .mu = dice.chance(0.5) ? unlimited : 1}),
            bodies);
        run_steps(world, 4);
        const Totals totals = world.totals();
        EXPECT_TRUE(std::isfinite(totals.energy.numerical_error() + glm::length(totals.angular_momentum))) << seed;
        EXPECT_EQ(outside_bin(world, 9, size), 0) << seed;
    }
}

}  // namespace
}  // namespace carom
