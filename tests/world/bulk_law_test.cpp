// The contact law in bulk, against closed forms. The bulk solver is given bodies that a world would take exactly.
#include "core/tolerances.hpp"
#include "world/in_bulk.hpp"

namespace carom {
namespace {

using BulkLaw = testing::TestWithParam<WorldState::ColliderChoice>;

ColliderKind always_general(const Shape&) { return ColliderKind::general; }

// Every case runs on the vector kernels, and again on the path that a new shape would take.
INSTANTIATE_TEST_SUITE_P(Paths, BulkLaw, testing::Values(collider_kind, always_general),
                         [](const auto& run) { return run.index == 0 ? "Kernels" : "General"; });

// On the path that the test was given.
class OnPath : public InBulk {
public:
    OnPath(const Settings& settings, const Bodies& bodies) : InBulk(settings, bodies, BulkLaw::GetParam()) {}
};

const Vec3 weightless(0);
const Vec3 crate{1, 0.4, 1};

Bodies on_floor(const BodyDef& body) { return {plane_at(Vec3(0)), body}; }

TEST_P(BulkLaw, HeadOnImpactFollowsE) {
    for (const double e : {0.0, 0.6, 1.0}) {
        Bodies bodies{ball_at({-1, 0, 0}, 0.5, {3, 0, 0}), ball_at({0.6, 0, 0}, 0.5, {-1, 0, 0})};
        bodies[0].model.mass = 2;
        bodies[1].model.mass = 5;
        OnPath bulk(with_law({.e = e}, weightless), bodies);
        bulk.run(0.3);
        const double j = (1 + e) * 4 / (1.0 / 2 + 1.0 / 5);
        EXPECT_NEAR(bulk[0].velocity.x, 3 - j / 2, 1e-5);
        EXPECT_NEAR(bulk[1].velocity.x, -1 + j / 5, 1e-5);
        EXPECT_NEAR(bulk.energy.lost_to_restitution, j * 4 * (1 - e) / 2, 1e-4);
        ASSERT_EQ(bulk.impacts.size(), 1U);
        EXPECT_FALSE(bulk.impacts[0].exact);
        EXPECT_NEAR(bulk.impacts[0].solution.impulse.x, j, 1e-4);
        EXPECT_NEAR(bulk.impacts[0].a.velocity_after.x, 3 - j / 2, 1e-5);
        if (e == 0) {
            EXPECT_NEAR(bulk[1].position.x - bulk[0].position.x, 1, 1e-3);
        }
    }
}

TEST_P(BulkLaw, BounceKeepsTheShareFOfItsSlipWithinTheCone) {
    const double radius = 0.2;
    for (const double f : {-0.8, 0.0, 0.35, 1.0}) {
        for (const double mu : {0.05, unlimited}) {
            OnPath bulk(with_law({.e = 0.7, .f = f, .mu = mu}, weightless),
                        on_floor(ball_at({0, 0.5, 0}, radius, {3, -5, 4})));
            bulk.run(0.2);
            const double j_t = std::min((1 - f) * 5 * 2 / 7, mu * 1.7 * 5);
            EXPECT_LT(glm::distance(bulk[1].velocity, Vec3(3, 3.5, 4) - j_t * Vec3(0.6, 0, 0.8)), 1e-4)
                << f << " " << mu;
            EXPECT_NEAR(glm::length(bulk[1].angular_velocity) * radius, 2.5 * j_t, 1e-4);
        }
    }
}

TEST_P(BulkLaw, WithoutRotationNothingSpins) {
    Settings settings = with_law({.e = 0.8, .f = 0.35, .mu = unlimited}, weightless);
    settings.rotation = false;
    OnPath bulk(settings, on_floor(box_at({0, 0.5, 0}, crate, {2, -3, 0})));
    bulk.run(0.3);
    EXPECT_LT(glm::distance(bulk[1].velocity, Vec3(0.7, 2.4, 0)), 1e-5);
    EXPECT_EQ(bulk[1].angular_velocity, Vec3(0));
}

TEST_P(BulkLaw, BodiesSetTheirOwnNumbers) {
    Bodies bodies{plane_at(Vec3(0)), ball_at({0, 0.5, 0}, 0.3, {5, -4, 0}), ball_at({0, 0.5, 5}, 0.3, {5, -4, 0})};
    bodies[0].model.surface = {.e = 0.6};
    bodies[1].model.surface = {.e = 0.9, .mu = 2};
    bodies[1].model.own_inertia = Vec3(0.06);
    OnPath bulk(with_law({.e = 0.1, .mu = 0}, weightless), bodies);
    bulk.run(0.2);
    EXPECT_LT(glm::distance(bulk[1].velocity, Vec3(3, 2.4, 0)), 1e-4);
    EXPECT_LT(glm::distance(bulk[2].velocity, Vec3(5, 2.4, 0)), 1e-4);
}

TEST_P(BulkLaw, FlatLandingHasNoSpin) {
    OnPath bulk(with_law({.e = 0.6}), on_floor(box_at({0, 2.2, 0}, crate)));
    bulk.run(std::sqrt(4 / earth_gravity) * 1.6);
    EXPECT_NEAR(bulk[1].position.y - 0.2, 2 * 0.36, 0.02);
    EXPECT_LT(glm::length(bulk[1].angular_velocity), 1e-4);
}

TEST_P(BulkLaw, SlidingBoxStopsWhereCoulombSaysInAnyDirection) {
    for (const double angle : {0.0, 0.4, 0.8}) {
        const Vec3 way(std::cos(angle), 0, std::sin(angle));
        OnPath bulk(with_law({.mu = 0.4}), on_floor(box_at({0, 0.2, 0}, crate, 5.0 * way)));
        bulk.run(1.6);
        EXPECT_LT(glm::distance(bulk[1].position, Vec3(0, 0.2, 0) + way * 25.0 / (0.8 * earth_gravity)), 0.02);
        EXPECT_NEAR(bulk.energy.lost_to_friction, 12.5, 0.15);
    }
}

TEST_P(BulkLaw, SlidingBallRollsAtFiveSevenths) {
    OnPath bulk(with_law({.mu = 0.2}), on_floor(ball_at({0, 0.3, 0}, 0.3, {7, 0, 0})));
    bulk.run(1.5);
    EXPECT_NEAR(bulk[1].velocity.x, 5, 1e-3);
    EXPECT_NEAR(bulk[1].angular_velocity.z * 0.3, -5, 1e-2);
}

TEST_P(BulkLaw, SlopeHoldsUpToMuStaticWithoutCreepAndThenSlidesWithMu) {
    const SceneSurface law{.mu = 0.3, .mu_static = 0.5};
    OnPath holding(with_law(law, gravity_on_slope(0.47)), on_floor(box_at({0, 0.2, 0}, crate)));
    const double settled = holding.run(1)[1].position.x;
    EXPECT_LT(settled, 1e-3);
    EXPECT_NEAR(holding.run(4)[1].position.x, settled, 1e-6);

    const Vec3 steeper = gravity_on_slope(0.55);
    OnPath sliding(with_law(law, steeper), on_floor(box_at({0, 0.2, 0}, crate)));
    const double early = sliding.run(0.5)[1].velocity.x;
    EXPECT_NEAR(sliding.run(1)[1].velocity.x - early, steeper.x + 0.3 * steeper.y, 1e-2);
}

TEST_P(BulkLaw, DragKeepsTheShareFEachSecond) {
    Settings settings = with_law({.f = 0.5, .mu = unlimited});
    settings.rotation = false;
    OnPath bulk(settings, on_floor(box_at({0, 0.2, 0}, crate, {4, 0, 0})));
    EXPECT_NEAR(bulk.run(2)[1].velocity.x, 1, 0.01);
}

TEST_P(BulkLaw, RollingSlowsABallByRollingTimesG) {
    BodyDef ball = ball_at({0, 0.3, 0}, 0.3, {3, 0, 0});
    ball.state.angular_velocity.z = -10;
    OnPath bulk(with_law({.rolling = 0.1}), on_floor(ball));
    EXPECT_NEAR(bulk.run(2)[1].velocity.x, 3 - 0.2 * earth_gravity, 0.01);
    EXPECT_NEAR(bulk.run(2)[1].velocity.x, 0, 1e-4);
}

// While a new contact sinks in, the soft pass bears only part of its load. Friction must answer to the whole.
TEST_P(BulkLaw, FrictionHasItsFullLimitFromTheFirstSubStep) {
    const double seconds = 0.1;
    OnPath sliding(with_law({.mu = 0.3}), on_floor(box_at({0, 0.2, 0}, crate, {4, 0, 0})));
    EXPECT_NEAR(sliding.run(seconds)[1].velocity.x, 4 - 0.3 * earth_gravity * seconds, 1e-3);

    BodyDef box = box_at({0, 0.2, 0}, crate);
    box.state.angular_velocity.y = 3;
    OnPath twisting(with_law({.mu = 0.3}), on_floor(box));
    const double slowing = 0.3 * earth_gravity * std::sqrt(0.5) / box.model.inertia().moments.y;
    EXPECT_NEAR(twisting.run(seconds)[1].angular_velocity.y, 3 - slowing * seconds, 5e-3);

    BodyDef ball = ball_at({0, 0.3, 0}, 0.3, {3, 0, 0});
    ball.state.angular_velocity.z = -10;
    OnPath rolling(with_law({.rolling = 0.1}), on_floor(ball));
    EXPECT_NEAR(rolling.run(seconds)[1].velocity.x, 3 - 0.1 * earth_gravity * seconds, 1e-3);
}

TEST_P(BulkLaw, FrictionResistsTwisting) {
    BodyDef box = box_at({0, 0.2, 0}, crate);
    box.state.angular_velocity.y = 10;
    OnPath bulk(with_law({.mu = 0.3}), on_floor(box));
    const double slowing =
        0.3 * earth_gravity * std::sqrt(0.5) / box.model.inertia().moments.y;  // rubbing at the corners
    EXPECT_NEAR(bulk.run(0.5)[1].angular_velocity.y, 10 - slowing / 2, 0.1 * slowing / 2);
}

TEST_P(BulkLaw, SeamsDoNotTrip) {
    Bodies bodies{box_at({0, 0.25, 1}, Vec3(0.5), {4, 0, 0}), ball_at({0, 0.25, -1}, 0.25, {4, 0, 0})};
    for (int i = 0; i < 10; ++i) bodies.push_back(slab_at({i, -0.5, 0}, {1, 1, 4}));
    OnPath bulk(with_law({.mu = 0}), bodies);
    bulk.run(2);
    for (const BodyId id : {0, 1}) EXPECT_LT(glm::distance(bulk[id].velocity, Vec3(4, 0, 0)), 0.02) << id;
}

// Between them, they reach a seam at every moment of a step.
TEST_P(BulkLaw, BoxesOfAnySizeAndSpeedSlideOverSeams) {
    constexpr BodyId count = 100;
    Dice dice(8);
    Bodies bodies;
    for (BodyId id = 0; id < count; ++id) {
        const double size = dice.spread(0.2, 1);
        bodies.push_back(box_at({dice.between(-0.4, 0.4), size / 2, 2 * id}, Vec3(size), {dice.spread(1, 15), 0, 0}));
    }
    for (int i = 0; i < 20; ++i) bodies.push_back(slab_at({i, -0.5, 0}, {1, 1, 1000}));
    OnPath bulk(with_law({.mu = 0}), bodies);
    bulk.run(1);
    for (BodyId id = 0; id < count; ++id)
        EXPECT_NEAR(bulk[id].velocity.x / bodies[id].state.velocity.x, 1, 0.005) << id;
}

TEST(BulkKernels, BallsOfAnySizeAndSpeedSlideOverSeams) {
    constexpr BodyId count = 100;
    Dice dice(9);
    Bodies bodies;
    for (BodyId id = 0; id < count; ++id) {
        const double radius = dice.spread(0.05, 0.5);
        bodies.push_back(ball_at({dice.between(-0.4, 0.4), radius, 2 * id}, radius, {dice.spread(0.5, 15), 0, 0}));
    }
    for (int i = 0; i < 20; ++i) bodies.push_back(slab_at({i, -0.5, 0}, {1, 1, 1000}));
    InBulk bulk(with_law({.mu = 0}), bodies);
    bulk.run(1);
    EXPECT_TRUE(bulk.impacts.empty());
    for (BodyId id = 0; id < count; ++id)
        EXPECT_NEAR(bulk[id].velocity.x / bodies[id].state.velocity.x, 1, 0.001) << id;
}

TEST_P(BulkLaw, FastBodiesHitWhatIsInTheirWayAndNothingElse) {
    Bodies bodies{ball_at({-7, 0, 0}, 0.2, {300, 0, 0}), box_at({0, 0, 0}, {0.01, 1, 1}),
                  box_at({-7, 0, 3}, Vec3(0.4), {300, 0, 0}), ball_at({0, 0.5, 3}, 0.25),
                  box_at({2, 0, 3.5}, Vec3(0.5))};
    OnPath bulk(with_law({.e = 0.5}, weightless), bodies);
    bulk.run(0.1);
    EXPECT_NEAR(bulk[1].velocity.x, 225, 0.01);
    EXPECT_EQ(bulk[2].velocity, Vec3(300, 0, 0));
}

TEST_P(BulkLaw, EdgeMeetsEdgeAlongTheirCommonNormal) {
    Bodies bodies{box_at({0, 0, 0}, Vec3(1)), box_at({0, 2, 0}, Vec3(1), {0, -2, 0})};
    bodies[0].state.orientation = turn_by({std::atan(1.0), 0, 0});
    bodies[1].state.orientation = turn_by({0, 0, std::atan(1.0)});
    OnPath bulk(with_law({.e = 1}, weightless), bodies);
    bulk.run(0.5);
    EXPECT_LT(glm::distance(bulk[0].velocity, Vec3(0, -2, 0)), 1e-4);
    EXPECT_NEAR(bulk[1].position.y, std::sqrt(2.0), 0.01);
}

TEST_P(BulkLaw, FlightIsAParabolaAndATumbleKeepsItsEnergy) {
    BodyDef box = box_at(Vec3(0), {0.4, 1, 2}, {3, 10, 0});
    box.state.angular_velocity = {0.5, 4, 0.5};
    OnPath bulk(with_law({}), {box});
    const BodyState end = bulk.run(2)[0];
    const Vec3 inertia = box.model.inertia().moments;
    EXPECT_LT(glm::distance(end.position, Vec3(6, 20 - 2 * earth_gravity, 0)), 1e-3);
    const Vec3 momentum = spin_momentum(inertia, box.state);
    EXPECT_NEAR(
        glm::dot(spin_momentum(inertia, end), end.angular_velocity) / glm::dot(momentum, box.state.angular_velocity), 1,
        1e-4);
    EXPECT_LT(glm::distance(spin_momentum(inertia, end), momentum), 0.05 * glm::length(momentum));
}

TEST_P(BulkLaw, OverlapsPartGently) {
    OnPath bulk(with_law({.e = 1}, weightless),
                {ball_at(Vec3(0), 0.5), ball_at(Vec3(0), 0.5), box_at({9, 0, 0}, Vec3(1)), box_at({9, 0, 0}, Vec3(1))});
    bulk.run(2);
    for (const BodyId id : {0, 2}) {
        EXPECT_GT(glm::distance(bulk[id].position, bulk[id + 1].position), 0.99);
        EXPECT_LT(glm::distance(bulk[id].velocity, bulk[id + 1].velocity), parting_speed);
    }
}

}  // namespace
}  // namespace carom
