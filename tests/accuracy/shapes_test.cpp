// Cylinders, capsules, wedges, hulls and loaded shapes, against closed forms and conservation laws.
#include "accuracy/rig.hpp"
#include "collision/contact_points.hpp"
#include "support/some_shapes.hpp"

#include <algorithm>

namespace carom {
namespace {

Piece can(double radius, double length, const Vec3& position) {
    return piece_of(Shape::cylinder(radius, length), position);
}

// With its axis along z.
Piece wheel(const Shape& shape, const Vec3& position) { return piece_of(shape, position).turned({1, 0, 0}, pi / 2); }

double greatest_tilt(const Track& track) {
    return worst_along(track,
                       [](const Moment& m) { return glm::distance(m.orientation * Vec3(0, 1, 0), Vec3(0, 1, 0)); });
}

TEST_P(Experiment, ASphereBeatsACanWhichBeatsAHoop) {
    const Outcome out =
        run(on_earth({.mu = 0.8}, {ground(), ball(0.1, {0, 0.1, 0}), wheel(Shape::cylinder(0.1, 0.2), {0, 0.1, 1}),
                                   wheel(Shape::cylinder(0.1, 0.05, 0.1), {0, 0.1, 2})})
                .sloped(0.3),
            2);
    for (const auto& [body, k] : {std::pair(1, 0.4), std::pair(2, 0.5), std::pair(3, 1.0)})
        EXPECT_NEAR(out.last(body).position.x, 2 * g * std::sin(0.3) / (1 + k), 1e-8);
}

TEST_P(Experiment, ACanSlidesAndThenRollsOverSeamsWithoutABump) {
    Rig rig = on_earth({.e = 0.6, .mu = 0.3}, {wheel(Shape::cylinder(0.04, 0.12), {0, 0.04, 0}).moving({3, 0, 0})});
    for (int tile = 0; tile < 6; ++tile) rig.bodies.push_back(block({1, 0.2, 1}, {tile, -0.1, 0}).fixed());
    const Outcome out = run(rig, 2);
    EXPECT_NEAR(out.last(0).velocity.x, 2, 1e-5);
    EXPECT_LT(worst_along(out.tracks[0], [](const Moment& m) { return m.position.y - 0.04; }), 1e-6);
    EXPECT_EQ(out.impacts, 0);
}

TEST_P(Experiment, ALogRollsAlongAPlankThatIsNarrowerThanItself) {
    for (const Shape& log : {Shape::cylinder(0.1, 1), Shape::capsule(0.1, 1)}) {
        const Piece rolling = wheel(log, {-1, 0.1, 0});
        const Outcome out =
            run(on_earth({.mu = 1}, {rolling, block({4, 0.1, 0.3}, {0, -0.05, 0}).fixed()}).sloped(0.2), 1);
        EXPECT_NEAR(out.last(0).velocity.x, g * std::sin(0.2) / (1 + rolling.model.inertia().moments.y / 0.01), 1e-6);
    }
}

TEST_P(Experiment, RollingResistanceSlowsACanByItsShareOfG) {
    const Piece rolling = wheel(Shape::cylinder(0.1, 0.3), {0, 0.1, 0}).moving({1, 0, 0}).spinning({0, 0, -10});
    EXPECT_NEAR(run(on_earth({.mu = 1, .rolling = 0.02}, {rolling, ground()}), 2).last(0).velocity.x, 1 - 0.04 * g,
                1e-6);
}

TEST_P(Experiment, PucksPartAtRightAnglesAndCrossASeam) {
    const Outcome out =
        run(on_earth({.e = 1, .mu = 0},
                     {can(0.04, 0.02, {-0.31, 0.01, 0.04}).moving({1, 0, 0}), can(0.04, 0.02, {0, 0.01, 0}),
                      block({1, 0.1, 2}, {-0.3, -0.05, 0}).fixed(), block({1, 0.1, 2}, {0.7, -0.05, 0}).fixed()}),
            1);
    const Vec3 struck(0.75, 0, -std::sqrt(3) / 4);
    EXPECT_LT(glm::distance(out.last(1).velocity, struck), 1e-5);
    EXPECT_LT(glm::distance(out.last(0).velocity, Vec3(1, 0, 0) - struck), 1e-5);
}

TEST_P(Experiment, ACanTopplesAtTheSameSlopeHoweverItIsTwisted) {
    for (const double twist : {0.0, 0.2, 0.39}) {
        const auto tilt_at = [&](double share) {
            const Rig rig = on_earth({.mu = 1}, {can(0.04, 0.2, {0, 0.1, 0}).turned({0, 1, 0}, twist), ground()});
            return greatest_tilt(run(Rig(rig).sloped(std::atan(0.4 * share)), 1).tracks[0]);
        };
        EXPECT_LT(tilt_at(0.995), 1e-6);
        EXPECT_GT(tilt_at(1.005), 0.5);
    }
}

// It tips about the far side of its rim, where it has this moment of inertia.
TEST_P(Experiment, AStruckCanTipsAlikeHoweverItIsTwisted) {
    const double inertia = (3 * square(0.04) + square(0.2)) / 12 + square(0.04) + square(0.1);
    const double j = 1.5 * 2 / (1 / 0.1 + square(0.14) / inertia);
    for (const double twist : {0.0, 0.2, 0.39}) {
        const Piece shot = ball(0.01, {-0.05, 0.14, 0}).weighing(0.1).moving({2, 0, 0}).with_surface({.mu = 0});
        const Rig rig =
            on_earth({.e = 0.5, .mu = 5}, {can(0.04, 0.2, {0, 0.1, 0}).turned({0, 1, 0}, twist), shot, ground()});
        const Vec3 spin = run(Rig(rig).stepping(1e-5), 1e-5).last(0).angular_velocity;
        EXPECT_LT(glm::distance(spin, Vec3(0, 0, -0.14 * j / inertia)), 0.01);
    }
}

TEST_P(Experiment, ATowerOfCansStands) {
    Rig rig = on_earth({}, {ground()}).awake();
    for (int i = 0; i < 4; ++i)
        rig.bodies.push_back(can(0.04, 0.1, {i < 2 ? 0 : 0.01 * i, 0.05 + 0.1 * i, 0}).turned({0, 1, 0}, i));
    EXPECT_LT(farthest_from_start(run(rig, 1).tracks[4]), 1e-6);
}

// Euler's disc. Turning at 2 √(g sin a / r) about the line from the contact to its centre, the centre is still.
TEST_P(Experiment, ACoinWobblesInPlace) {
    for (const double lean : {0.6, 0.1}) {
        Piece coin = can(0.1, 1e-5, {0, 0.1 * std::sin(lean) + 5e-6 * std::cos(lean), 0}).turned({0, 0, 1}, lean);
        coin.spinning(coin.state.orientation * Vec3(2 * std::sqrt(g * std::sin(lean) / 0.1), 0, 0));
        EXPECT_LT(farthest_from_start(run(on_earth({.mu = 1}, {coin, ground()}), 1).tracks[0]), 2e-4);
    }
}

TEST_P(Experiment, ACapsuleLandsOnItsEnd) {
    const Piece rod = piece_of(Shape::capsule(0.05, 0.4), {0, 0.3, 0}).turned({0, 0, 1}, 0.5).moving({0, -1, 0});
    const double arm = 0.2 * std::sin(0.5);
    const double inertia = rod.model.inertia().moments.z;
    const double j = 1.8 / (1 + square(arm) / inertia);
    const Moment end = run(in_space({.e = 0.8, .mu = 0}, {rod, ground()}), 0.1).last(0);
    EXPECT_NEAR(end.velocity.y, j - 1, 1e-7);
    EXPECT_NEAR(end.angular_velocity.z, arm * j / inertia, 1e-6);
}

TEST_P(Experiment, ABlockSlidesDownAFreeWedge) {
    const double angle = pi / 6;
    const double height = 3 * std::tan(angle);
    const Vec3 up(std::sin(angle), std::cos(angle), 0);
    const Outcome out = run(
        on_earth({.mu = 0},
                 {piece_of(Shape::wedge({3, height, 1}), {1, height / 3, 0}).weighing(3),
                  block({0.2, 0.1, 0.2}, Vec3(0.6, 0.8 * height, 0) + 0.05 * up).turned({0, 0, 1}, -angle), ground()}),
        0.5);
    EXPECT_NEAR(out.last(0).velocity.x, -0.5 * g * up.x * up.y / (3 + square(up.x)), 1e-7);
}

// Its own axes are not the box's, so this also holds the turned principal axes to the box's plain ones.
TEST_P(Experiment, TheHullOfATurnedBoxMovesAsTheBox) {
    const Vec3 size(0.3, 0.2, 0.5);
    const Piece box = block(size, {0, 1, 0}).turned({1, 2, 3}, 0.7).moving({1, 0, 0}).spinning({2, -3, 1});
    std::vector<Vec3> points;
    points.reserve(8);
    for (int i = 0; i < 8; ++i) points.push_back(box.state.orientation * (Vec3(i & 1, i >> 1 & 1, i >> 2) * size));
    const Piece hull = piece_of(Shape::hull_of(points), {0, 1, 0}).moving({1, 0, 0}).spinning({2, -3, 1});
    const auto end_of = [](const Piece& body) {
        return run(on_earth({.e = 0.4, .mu = 0.4}, {body, ground()}), 0.7).last(0);
    };
    EXPECT_LT(glm::distance(end_of(hull).position, end_of(box).position), 1e-6);
}

TEST_P(Experiment, ALoadedBallRocks) {
    Piece loaded = ball(0.1, {0, 0.1, 0}).turned({0, 0, 1}, 0.02).with_inertia(Vec3(0.003));
    loaded.model.shape.offset = {0, 0.03, 0};
    loaded.state.position -= loaded.state.orientation * loaded.model.shape.offset;
    const double rate = std::sqrt(g * 0.03 / (0.003 + square(0.07)));
    EXPECT_LT(worst_along(run(on_earth({.mu = 1}, {loaded, ground()}), 2).tracks[0],
                          [&](const Moment& m) { return 2 * m.orientation.z / 0.02 - std::cos(rate * m.time); }),
              2e-3);
}

Piece some_piece(ShapeKind kind, Dice& dice, const Vec3& position) {
    Shape shape = some_shape(kind, dice);
    Piece piece = piece_of(shape.scaled(dice.between(0.3, 0.5) / shape.outer_radius()), position);
    piece.state.orientation = dice.orientation();
    return piece.weighing(dice.spread(0.2, 5));
}

// Calls use(a, b, dice) so many times for each pair of kinds.
template <class Use>
void for_each_pair(int times, const Use& use) {
    int seed = 0;
    for (const ShapeKind a : solid_kinds) {
        for (const ShapeKind b : solid_kinds) {
            for (int time = 0; time < times && a <= b; ++time) {
                SCOPED_TRACE(testing::Message()
                             << shape_traits(a).name << " and " << shape_traits(b).name << ", seed " << seed);
                Dice dice(seed++);
                use(a, b, dice);
            }
        }
    }
}

Rig head_on(ShapeKind a, ShapeKind b, Dice& dice, double speed) {
    const Vec3 way = dice.direction();
    return in_space(
        {.e = dice.between(0.3, 1), .f = dice.chance(0.5) ? 0 : dice.between(-1, 1), .mu = dice.between(0, 1)},
        {some_piece(a, dice, -way).moving(speed * way).spinning(dice.vector(3)),
         some_piece(b, dice, way).moving(-speed * way).spinning(dice.vector(3))});
}

double gap_between(const World& world, BodyId a, BodyId b) {
    ContactPoints points;
    return find_contact_points({place(world.models()[a].shape, world.states()[a])},
                               {place(world.models()[b].shape, world.states()[b])}, 0, points);
}

TEST(EveryPair, KeepsMomentumAddsNoEnergyAndNeverTunnels) {
    for_each_pair(12, [](ShapeKind a, ShapeKind b, Dice& dice) {
        const double speed = dice.spread(2, 2000);
        const Rig rig = head_on(a, b, dice, speed);
        World world(rig.settings, rig.bodies);
        const Totals first = world.totals();
        for (int step = 0; step < 45; ++step) {
            world.step();
            ASSERT_GT(gap_between(world, 0, 1), -2e-5);  // a scrape may dent by some millionths in each interval
        }
        EXPECT_GT(world.impact_count(), 0);
        EXPECT_LT(glm::distance(world.totals().momentum, first.momentum), 1e-10 * speed);
        EXPECT_LT(glm::distance(world.totals().angular_momentum, first.angular_momentum), 1e-5 * speed);
        EXPECT_LE(world.totals().energy.kinetic, first.energy.kinetic * (1 + 1e-6));
    });
}

TEST(ExtremePairs, KeepMomentumAndTheirLedgerAndNeverTunnel) {
    for_extreme_pairs(3, [](const Shape& a, const Shape& b, Dice& dice) {
        const Vec3 way = dice.direction();
        const double speed = dice.spread(2, 200);
        Rig rig = in_space({.e = dice.between(0, 1), .mu = dice.between(0, 1)},
                           {piece_of(a, -0.4 * way).moving(speed * way), piece_of(b, 0.4 * way)});
        for (BodyDef& body : rig.bodies) body.state.orientation = dice.orientation();
        World world(rig.settings, rig.bodies);
        for (int step = 0; step < 30; ++step) {
            world.step();
            ASSERT_GT(gap_between(world, 0, 1), -0.02 * std::min(a.inner_radius(), b.inner_radius()));
        }
        EXPECT_GT(world.impact_count(), 0);
        EXPECT_LT(glm::distance(world.totals().momentum, speed * way), 1e-10 * speed);
        EXPECT_LT(std::abs(world.totals().energy.numerical_error()), 1e-3 * square(speed) / 2);
    });
}

// A coin pivots on its rim and all but comes level, so that its point of contact races round to the far side.
TEST(Rims, ThatSlapDownKeepTheLedger) {
    Dice dice(4);
    for (int trial = 0; trial < 30; ++trial) {
        const double radius = dice.spread(0.01, 0.4);
        const double lean = dice.between(0.05, 0.3);
        const double rate = std::sqrt(g / radius) * dice.between(1, 3);
        Piece coin = can(radius, radius * dice.spread(0.01, 1), Vec3(0)).turned({0, 0, 1}, lean);
        const Vec3 foot = support_point(place(coin.model.shape, coin.state), {0, -1, 0});
        coin.spinning(rate * Vec3(dice.spread(1e-3, 0.1), 0, -1)).moving(glm::cross(foot, coin.state.angular_velocity));
        coin.state.position = -foot;
        const Outcome out =
            simulate(on_earth({.e = 0, .mu = dice.between(0, 1)}, {coin.weighing(1000), ground()}), 0.1);
        EXPECT_TRUE(out.exact) << trial;
        EXPECT_LT(out.worst_ledger_error, 1e-3) << trial;
    }
}

TEST(EveryPair, MeetsAlikeWhenTurnedReorderedOrSteppedOtherwise) {
    for_each_pair(6, [](ShapeKind a, ShapeKind b, Dice& dice) {
        Rig rig = head_on(a, b, dice, 3);
        // With little bounce they may scrape, which depends on the step by up to 0.2% of their closing speed.
        const bool may_scrape = rig.settings.contact.e < 0.6;
        const double allowed = may_scrape ? 0.002 * 6 : 1e-3;
        const Outcome plain = simulate(rig, 0.5);
        const auto difference_from = [&](const Outcome& other) {
            return glm::distance(other.last(0).position, plain.last(0).position) +
                   glm::distance(other.last(0).velocity, plain.last(0).velocity);
        };
        EXPECT_LT(difference_from(simulate(rig, 0.5, 1 + dice.below(100))), allowed / 100);
        EXPECT_LT(difference_from(simulate(rig.stepping(1.0 / 10), 0.5)), allowed);
        EXPECT_LT(difference_from(simulate(rig.stepping(1.0 / 300), 0.5)), allowed);
    });
}

TEST(EveryPair, FallsIntoAHeapWithItsLedgerInBalance) {
    for_each_pair(3, [](ShapeKind a, ShapeKind b, Dice& dice) {
        Rig rig = on_earth(
            {.e = dice.between(0, 0.6), .mu = dice.between(0.1, 1)},
            {some_piece(a, dice, {0, 0.55, 0}), some_piece(b, dice, Vec3(0, 1.6, 0) + dice.vector(0.04)), ground()});
        for (const Vec3& inward : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)})
            rig.bodies.push_back(wall(inward, -0.56 * inward));
        World world(rig.settings, rig.bodies);
        const double energy = world.totals().energy.potential;
        double deepest = 0;
        for (int step = 0; step < 180; ++step) {
            world.step();
            ASSERT_EQ(world.profile().bulk_bodies, 0) << step;
            deepest = std::min({deepest, gap_between(world, 0, 1), gap_between(world, 0, 2), gap_between(world, 1, 2)});
        }
        EXPECT_GT(deepest, -1.5e-4);
        EXPECT_LT(std::abs(world.totals().energy.numerical_error()), 1e-3 * energy);
    });
}

}  // namespace
}  // namespace carom
