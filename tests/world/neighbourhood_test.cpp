// How bodies are treated depends on them and on what is near them, and on nothing far away.
#include "world/crowds.hpp"

namespace carom {
namespace {

// A tower and a row of balls that fall asleep, a few tumbling bodies, and a fast ball that comes late and wakes them.
Bodies random_experiment(Dice& dice) {
    const double size = dice.spread(0.02, 0.8);
    const double speed = std::sqrt(earth_gravity * size);
    Bodies bodies;
    for (int i = 0; i < 3; ++i) bodies.push_back(box_at(size * Vec3(0, i + 0.5, 0), Vec3(size)));
    for (int i = 0; i < 4; ++i) bodies.push_back(ball_at(size * Vec3(-2 - 1.1 * i, 0.5, 0), size / 2));
    for (int i = 0; i < 3; ++i) {
        const Vec3 place = size * Vec3(2 * i, 2, 3);
        bodies.push_back(i == 0 ? ball_at(place, size / 2) : box_at(place, size * Vec3(1, 0.7, 0.4)));
        bodies.back().state.velocity = dice.vector(speed);
        bodies.back().state.orientation = dice.orientation();
    }
    const double throw_speed = dice.between(4, 8) * speed;
    bodies.push_back(ball_at({-6 * size - 0.7 * throw_speed, size / 2, 0.05 * size}, size / 2, {throw_speed, 0, 0}));
    bodies.back().state.angular_velocity.z = -2 * throw_speed / size;
    return bodies;
}

void add_moved(Bodies& scene, std::span<const BodyDef> more, const Vec3& shift) {
    for (BodyDef body : more) {
        body.state.position += shift;
        if (!body.model.shape.is_plane()) scene.push_back(body);
    }
}

void expect_same_course(const Settings& settings, const Bodies& experiment, const Bodies& far_away, int steps,
                        bool goes_in_bulk = false) {
    Bodies few{plane_at(Vec3(0))};
    add_moved(few, experiment, Vec3(0));
    Bodies all = few;
    add_moved(all, far_away, Vec3(0));
    World alone(settings, few);
    World beside(settings, all, 2);
    for (int step = 0; step < steps; ++step) {
        alone.step({.impacts = false});
        beside.step({.impacts = false});
        for (BodyId id = 1; id < few.size(); ++id) {
            ASSERT_EQ(alone.is_approximate(id), beside.is_approximate(id)) << "body " << id << ", step " << step;
            ASSERT_EQ(alone.is_asleep(id), beside.is_asleep(id)) << "body " << id << ", step " << step;
        }
        ASSERT_TRUE(std::ranges::equal(alone.states(), beside.states().first(few.size()))) << "step " << step;
    }
    EXPECT_TRUE(!goes_in_bulk || alone.bulk_step_count() > 0);
}

TEST(FarAway, PilesGasesAndCopiesChangeNoBitOfAnExperiment) {
    for (int seed = 0; seed < 6; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Bodies experiment = random_experiment(dice);
        Bodies far_away;
        if (seed % 3 == 0) add_moved(far_away, pile_in_bin(10, 6, 0.3), {300, 0, 0});
        if (seed % 3 == 1) add_moved(far_away, gas_in_box(9, 0.25, 3), {0, 5, -400});
        for (int copy = 1; copy <= (seed % 3 == 2 ? 4 : 1); ++copy) {
            add_moved(far_away, copy % 2 == 0 ? experiment : random_experiment(dice), {0, 0, 200.0 * copy});
        }
        expect_same_course(with_law({.e = dice.between(0.2, 0.8), .mu = 0.4}), experiment, far_away, 75);
    }
}

TEST(FarAway, NorOfOneThatGoesInBulk) {
    Bodies struck = pyramid_on_floor(12);
    struck.push_back(ball_at({-2, 1.4, 0.05}, 0.4, {15, 0, 0}));
    struck.back().model.mass = 40;
    for (const Bodies& experiment : {struck, pile_in_bin(4, 8, 0.7, 0.05)}) {
        Bodies far_away;
        add_moved(far_away, pile_in_bin(10, 6, 0.3), {300, 0, 0});
        add_moved(far_away, experiment, {0, 0, -200});
        expect_same_course(with_law({.e = 0.4}), experiment, far_away, 40, true);
    }
}

// A cradle, Atwood's machine and a chain, which are exact, and a chain that is too long for that.
TEST(FarAway, ChainsGoInBulkAndChangeNoBitOfAMechanism) {
    Bodies bodies;
    MechanismDef parts;
    for (BodyId id = 0; id < 5; ++id) {
        bodies.push_back(ball_at({0.1 * id, 0, 0}, 0.05, {id == 0 ? 1 : 0, 0, 0}));
        for (const double z : {-0.2, 0.2})
            parts.joints.push_back({.model = {.kind = JointKind::rope, .a = id}, .at_b = Vec3(0.1 * id, 0.5, z)});
    }
    bodies.push_back(ball_at({0, 0, 2}, 0.05));
    bodies.push_back(ball_at({1, 0, 2}, 0.05));
    bodies.back().model.mass = 2;
    parts.joints.push_back(
        {.model = {.kind = JointKind::pulley, .a = 5, .b = 6, .over_a = {0, 5, 2}, .over_b = {1, 5, 2}}});
    add_chain(bodies, parts, {0, 0, -2}, 0.5, 6);
    add_chain(bodies, parts, {1000, 0, 0}, 0.1, 520);
    const std::size_t few = bodies.size();
    World alone(with_law({.e = 1}), bodies, parts);
    for (int i = 0; i < 200; ++i) add_chain(bodies, parts, {-50 - 3 * (i / 20), 0, 3 * (i % 20)}, 0.5, 20);
    World beside(with_law({.e = 1}), bodies, parts, 2);
    for (int step = 0; step < 20; ++step) {
        alone.step();
        beside.step();
        ASSERT_TRUE(std::ranges::equal(alone.states(), beside.states().first(few))) << "step " << step;
        ASSERT_EQ(beside.profile().bulk_bodies, alone.profile().bulk_bodies + 4000) << "step " << step;
    }
    EXPECT_EQ(alone.profile().bulk_bodies, 520U);
}

TEST(FarAway, APileLeavesTowersExactAndStanding) {
    for (const auto& [count, edge] : {std::pair(25, 0.015), std::pair(12, 1.0)}) {
        Bodies bodies{plane_at(Vec3(0))};
        for (int i = 0; i < count; ++i) bodies.push_back(box_at({0, edge * (i + 0.5), 0}, Vec3(edge)));
        add_moved(bodies, pile_in_bin(12, 5, 0), {100, 0, 0});
        World world(with_law({.e = 0.3}), bodies);
        run_steps(world, 45);
        EXPECT_GT(world.profile().bulk_bodies, 0U);
        EXPECT_FALSE(world.is_approximate(count));
        EXPECT_NEAR(glm::distance(world.states()[count].position, bodies[count].state.position), 0, 1e-9);
    }
}

TEST(Nearby, AFieldOfPyramidsGoesInBulkThoughEachAloneIsExact) {
    for (const double spacing : {4.0, 100.0}) {
        Bodies bodies{plane_at(Vec3(0))};
        for (int i = 0; i < 26; ++i) add_moved(bodies, pyramid_on_floor(6), {0, 0, spacing * i});
        World world(with_law({}), bodies);
        world.step();
        EXPECT_EQ(world.profile().bulk_bodies, spacing < 10 ? bodies.size() - 1 : 0);
    }
}

}  // namespace
}  // namespace carom
