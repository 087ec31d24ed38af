// Deep stacks that land, are struck or bear a great load, in bulk. Rigid bodies with e = 0 keep no speed towards or
// away from the floor, and end lying on each other.
#include "collision/contact_points.hpp"
#include "world/in_bulk.hpp"

namespace carom {
namespace {

const Shape card = Shape::box({0.088, 3e-4, 0.063});
const Shape paper = Shape::box({0.297, 1e-4, 0.21});
const Shape tile = Shape::box({0.1, 0.008, 0.1});
const Shape coin = Shape::cylinder(0.012, 0.002);

struct Drop {
    Shape shape = card;
    int count = 52;
    double height = 1;  // that it has fallen from
    double tilt = 0;    // rad
    int resting = 0;    // so many lie on the floor already

    double thickness() const { return 2 * shape.half.y; }
    double speed() const { return std::sqrt(2 * earth_gravity * height); }

    // The loose ones are a third of their thickness apart, and land in the second step.
    Bodies bodies() const {
        Bodies all{plane_at(Vec3(0))};
        const Quat turn = turn_by(Vec3(0.6, 0, 0.8) * tilt);
        const Vec3 foot(0, resting * thickness() + speed() / 45 + 2 * shape.half.x * tilt, 0);
        for (int i = 0; i < count; ++i) {
            BodyDef& body = all.emplace_back(box_at({0, (i + 0.5) * thickness(), 0}, Vec3(1)));
            body.model.shape = shape;
            if (i < resting) continue;
            body.state = {
                foot + turn * Vec3(0, ((i - resting) * 4.0 / 3 + 0.5) * thickness(), 0), turn, {0, -speed(), 0}};
        }
        return all;
    }
};

double energy_of(const InBulk& bulk, const Bodies& bodies) {
    double sum = 0;
    for (BodyId id = 1; id < bodies.size(); ++id) {
        const BodyModel& model = bodies[id].model;
        sum += kinetic_energy(model.mass, model.inertia(), bulk[id]) +
               potential_energy(model.mass, {0, -earth_gravity, 0}, bulk[id].position);
    }
    return sum;
}

void expect_to_stay_down(const Drop& drop, double e = 0) {
    SCOPED_TRACE(testing::Message() << drop.count << " of " << drop.thickness() << " m from " << drop.height << " m");
    const Bodies bodies = drop.bodies();
    InBulk bulk(with_law({.e = e}), bodies);
    const double first_energy = energy_of(bulk, bodies);
    for (int step = 0; step < 6; ++step) {
        const double before = energy_of(bulk, bodies);
        bulk.step();
        EXPECT_LT(energy_of(bulk, bodies) - before, 1e-4 * first_energy);
        for (BodyId id = 1; id < bodies.size(); ++id) {
            ASSERT_LT(bulk[id].velocity.y, 0.02 * drop.speed()) << id;
            const double below = id == 1 ? -drop.thickness() / 2 : bulk[id - 1].position.y;
            ASSERT_GT(bulk[id].position.y - below, 0.9 * drop.thickness()) << id;
        }
    }
    // At rest they may be on soft contacts again, which sink a little.
    for (BodyId id = 1; id < bodies.size(); ++id)
        ASSERT_NEAR(bulk[id].position.y / drop.thickness(), id - 0.5, 0.1 + 0.01 * id) << id;
    const double lost = bulk.energy.lost_to_restitution + bulk.energy.lost_to_friction;
    EXPECT_NEAR((energy_of(bulk, bodies) + lost) / first_energy, 1, 1e-3);
}

TEST(RigidStacks, StayDownFromAnyHeight) {
    for (const double height : {0.05, 0.4, 2.0}) expect_to_stay_down({.height = height});
}

TEST(RigidStacks, StayDownWhateverTheyAreMadeOf) {
    expect_to_stay_down({.shape = paper, .count = 150});
    expect_to_stay_down({.shape = tile, .count = 20});
    expect_to_stay_down({.shape = coin, .count = 20});
}

TEST(RigidStacks, StayDownIfTheyLandOnACornerOrOnEachOther) {
    expect_to_stay_down({.tilt = 0.05});
    expect_to_stay_down({.resting = 26});
}

// They fall near enough to be one island.
TEST(RigidStacks, StayDownSideBySide) {
    const Drop drop{.count = 20};
    Bodies bodies{plane_at(Vec3(0))};
    for (int deck = 0; deck < 6; ++deck) {
        for (Bodies one = drop.bodies(); BodyDef & body : std::span(one).subspan(1)) {
            body.state.position.x += 0.09 * deck;
            bodies.push_back(body);
        }
    }
    InBulk bulk(with_law({.e = 0}), bodies);
    bulk.run(0.05);
    for (BodyId id = 1; id < bodies.size(); ++id)
        ASSERT_NEAR(bulk[id].position.y / drop.thickness(), (id - 1) % 20 + 0.5, 0.3) << id;
}

// With (n − 1)(1 − e) well above π, a column's impacts never end.
TEST(RigidStacks, ALooseDeckIsDeadThoughItsCardsAreLively) { expect_to_stay_down({}, 0.6); }

TEST(RigidStacks, AnElasticDeckComesBackUp) {
    const Drop drop;
    const Bodies bodies = drop.bodies();
    InBulk bulk(with_law({.e = 1}), bodies);
    const double before = energy_of(bulk, bodies);
    bulk.run(0.1);
    EXPECT_LT(energy_of(bulk, bodies), before * 1.0001);
    EXPECT_GT(energy_of(bulk, bodies), before * 0.9);
}

// Those that have bounced meet those that still fall, and Newton's law at all those points at once would add energy.
TEST(RigidStacks, AnElasticColumnWithWideGapsKeepsItsEnergy) {
    Bodies bodies{plane_at(Vec3(0))};
    for (int i = 0; i < 20; ++i) bodies.push_back(box_at({0, 0.04 + 0.033 * i, 0}, {0.2, 0.03, 0.14}, {0, -2, 0}));
    InBulk bulk(with_law({.e = 1, .mu = 0}), bodies);
    const double first = energy_of(bulk, bodies);
    const double at_rest = earth_gravity * 0.03 * square(20) / 2;
    bulk.run(0.15);
    EXPECT_LT(energy_of(bulk, bodies), first * 1.001);
    EXPECT_GT(energy_of(bulk, bodies) - at_rest, 0.85 * (first - at_rest));
}

TEST(RigidStacks, ReboundAlikeAloneAndBesideOthersThatTheyDoNotTouch) {
    const Drop drop{.count = 8};
    const auto rebound_among = [&](int decks) {
        Bodies bodies{plane_at(Vec3(0))};
        for (int deck = 0; deck < decks; ++deck) {
            for (Bodies one = drop.bodies(); BodyDef & body : std::span(one).subspan(1)) {
                body.state.position.x += 0.09 * deck;
                bodies.push_back(body);
            }
        }
        InBulk bulk(with_law({.e = 0.9}), bodies);
        return bulk.run(0.04)[8].velocity.y / drop.speed();
    };
    EXPECT_GT(rebound_among(1), 0.5);
    EXPECT_NEAR(rebound_among(5), rebound_among(1), 0.05);
}

// The deck is a support, and takes the whole impulse (1 + e) m v down to the floor.
TEST(RigidStacks, AWeightReboundsFromADeckByE) {
    for (const double e : {0.0, 0.5}) {
        Bodies bodies = Drop{.count = 30, .resting = 30}.bodies();
        bodies.push_back(ball_at({0, 0.009 + 0.02 + 0.055, 0}, 0.02, {0, -4, 0}));
        bodies.back().model.mass = 200;
        InBulk bulk(with_law({.e = e}), bodies);
        bulk.step();
        EXPECT_NEAR(bulk[31].velocity.y, e * 4, e * 0.2 + 1e-3);
        for (BodyId id = 1; id <= 30; ++id) EXPECT_LT(glm::length(bulk[id].velocity), 1e-2) << id;
        ASSERT_EQ(bulk.impacts.size(), 1U);
        const ImpactRecord& impact = bulk.impacts[0];
        EXPECT_NEAR(glm::length(impact.solution.impulse) / (200 * 4 * (1 + e)), 1, 0.05);
        EXPECT_FALSE(impact.exact);
        ASSERT_TRUE(impact.round);
        EXPECT_EQ(std::ranges::count_if(impact.round->points, &ImpactPoint::is_support), 30);
    }
}

// Landing takes μ times the speed of the fall from the slip, and then sliding takes μ g.
TEST(RigidStacks, AThrownDeckSlidesOnByCoulombsLaw) {
    const Drop drop{.count = 30, .height = 0.2};
    Bodies bodies = drop.bodies();
    for (BodyDef& body : std::span(bodies).subspan(1)) body.state.velocity.x = 1;
    bodies[0].model.surface.mu = 0.2;
    InBulk bulk(with_law({.e = 0, .mu = 0.6}), bodies);
    bulk.run(0.05);
    for (BodyId id = 1; id < bodies.size(); ++id)
        EXPECT_NEAR(bulk[id].velocity.x, 1 - 0.2 * (drop.speed() + earth_gravity * 0.05), 0.01) << id;
}

TEST(RigidStacks, LandOnALiftAndRideIt) {
    Bodies bodies = Drop{}.bodies();
    bodies[0] = box_at({0, -0.05, 0}, {1, 0.1, 1}, {0.1, 0.3, 0});
    bodies[0].model.driven = true;
    bodies[0].model.mass = 500;
    InBulk bulk(with_law({.e = 0}), bodies);
    const double first_energy = energy_of(bulk, bodies);
    bulk.run(0.1);
    for (BodyId id = 1; id < bodies.size(); ++id)
        ASSERT_LT(glm::distance(bulk[id].velocity, Vec3(0.1, 0.3, 0)), 0.01) << id;
    const double lost = bulk.energy.lost_to_restitution + bulk.energy.lost_to_friction;
    const double lift_itself = 500 * earth_gravity * 0.3 * 0.1;
    EXPECT_NEAR(energy_of(bulk, bodies) + lift_itself + lost - bulk.energy.added_by_forces, first_energy,
                1e-3 * first_energy);
}

// Each is farther above the last than its own slack would reach.
TEST(RigidStacks, ThickBodiesWithWideGapsDoNotRunThroughEachOther) {
    Bodies bodies{plane_at(Vec3(0))};
    for (int i = 0; i < 12; ++i) bodies.push_back(box_at({0, 0.05 + 0.03 * i, 0}, {0.1, 0.02, 0.1}, {0, -4, 0}));
    InBulk bulk(with_law({.e = 0}), bodies);
    bulk.run(0.1);
    for (BodyId id = 1; id < bodies.size(); ++id) EXPECT_NEAR(bulk[id].position.y / 0.02, id - 0.5, 0.1) << id;
}

TEST(RigidStacks, OneThatHasBouncedIsDrivenBackOnToTheFloor) {
    Bodies bodies{plane_at(Vec3(0))};
    for (int i = 0; i < 8; ++i)
        bodies.push_back(box_at({0, 0.02 + 0.025 * i, 0}, {0.1, 0.02, 0.1}, {0, i == 0 ? 1 : -4, 0}));
    InBulk bulk(with_law({.e = 0}), bodies);
    bulk.step();
    for (BodyId id = 1; id < bodies.size(); ++id) EXPECT_NEAR(bulk[id].position.y / 0.02, id - 0.5, 0.1) << id;
}

TEST(RigidStacks, CardsThatAreTurnedAtRandomDoNotCutThroughEachOther) {
    Dice dice(2);
    Bodies bodies = Drop{.count = 20, .height = 0.5, .tilt = 0.04}.bodies();
    for (BodyDef& body : std::span(bodies).subspan(1)) body.state.orientation *= turn_by({0, dice.between(-1, 1), 0});
    InBulk bulk(with_law({.e = 0, .mu = 1}), bodies);
    for (int step = 0; step < 5; ++step) {
        bulk.step();
        for (BodyId id = 1; id < bodies.size(); ++id) {
            ContactPoints points;
            ASSERT_GT(find_contact_points({bulk.world().placed(id)}, {bulk.world().placed(id - 1)}, 0, points), -3e-5);
        }
    }
}

TEST(RigidStacks, FoilAndLoadedPaperKeepTheirThicknessAndShowTheirLoad) {
    for (const auto& [thickness, load] : {std::pair(1.6e-5, 1.0), std::pair(1e-4, 1e4)}) {
        Bodies bodies = Drop{.shape = Shape::box({0.1, thickness, 0.1}), .count = 60, .resting = 60}.bodies();
        bodies.back().model.mass = load;
        InBulk bulk(with_law({}), bodies);
        bulk.run(0.2);
        for (BodyId id = 1; id < bodies.size(); ++id) ASSERT_NEAR(bulk[id].position.y / thickness, id - 0.5, 0.02);
        EXPECT_NEAR(bulk.world().bulk_contacts.find(1, 0)->friction.load / ((59 + load) * earth_gravity), 1, 1e-3);
    }
}

TEST(RigidStacks, AColumnOfCoinsComesToRest) {
    Dice dice(3);
    Bodies bodies = Drop{.shape = coin, .count = 45, .height = 0.01}.bodies();
    for (BodyDef& body : std::span(bodies).subspan(1)) body.state.position.x += dice.between(-5e-4, 5e-4);

    // Neither a coin that lies on its face nor a far ball has any rolling to resist in the column.
    bodies.push_back(ball_at({9, 1, 0}, 1));
    bodies.back().model.surface.rolling = 0.1;
    InBulk bulk(with_law({.e = 0.3, .rolling = 0.01}), bodies);
    bulk.run(0.3);
    for (BodyId id = 1; id <= 45; ++id) {
        ASSERT_LT(glm::length(bulk[id].velocity), 1e-5) << id;
        ASSERT_NEAR(bulk[id].position.y / 0.002, id - 0.5, 0.02) << id;
    }
}

TEST(RigidStacks, AHandThatPressesOnThemIsALoadAndNoBlow) {
    const Bodies bodies = Drop{.shape = coin, .count = 20, .resting = 20}.bodies();
    InBulk bulk(with_law({.e = 0.8}), bodies);
    bulk.hand = Hand{.body = 20, .target = {0, -0.1, 0}};
    for (int step = 0; step < 8; ++step) ASSERT_LT(glm::length(bulk.step()[20].velocity), 1e-3);
    EXPECT_EQ(bulk.impact_count, 0U);
    const double force = -hand_push(*bulk.hand, bodies[20].model, bulk[20], with_law({})).force.y;
    EXPECT_NEAR(bulk.world().bulk_contacts.find(1, 0)->friction.load / (20 * earth_gravity + force), 1, 1e-3);
    EXPECT_NEAR(bulk.energy.added_by_user, 0, force * 2e-5);
}

TEST(RigidStacks, AHandLiftsTheTopOneAndDoesTheWorkOfIt) {
    const Bodies bodies = Drop{.shape = coin, .count = 20, .resting = 20}.bodies();
    InBulk bulk(with_law({}), bodies);
    const double before = energy_of(bulk, bodies);
    bulk.hand = Hand{.body = 20, .target = {0, 0.04, 0}};
    bulk.run(0.4);
    EXPECT_NEAR(bulk[20].position.y, 0.04, 5e-5);
    EXPECT_NEAR(bulk.energy.added_by_user / (energy_of(bulk, bodies) - before), 1, 0.05);
}

TEST(RigidStacks, GiveTheSameBitsOnAnyThreadsAndAfterARewind) {
    Dice dice(4);
    Bodies bodies = Drop{.count = 30, .height = 0.3, .tilt = 0.03}.bodies();
    for (Bodies coins = Drop{.shape = coin, .count = 30}.bodies(); BodyDef & body : std::span(coins).subspan(1)) {
        body.state.position.x += 1 + dice.between(-5e-4, 5e-4);
        bodies.push_back(body);
    }
    World first(with_law({.e = 0.97}), bodies);
    run_steps(first, 2);
    const auto middle = first.snapshot();
    run_steps(first, 5);
    ASSERT_GT(first.profile().bulk_bodies, 0U);
    World again(*middle, 3);
    for (int pass = 0; pass < 2; ++pass) {
        run_steps(again, 5);
        EXPECT_TRUE(same_bits(first, again));
        again.restore(*middle);
    }
}

TEST(RigidStacks, AReamOnASlopeHoldsUpToMuStaticAndThenSlidesWithMu) {
    const Bodies bodies = Drop{.shape = paper, .count = 120, .resting = 120}.bodies();
    InBulk holding(with_law({.mu = 0.3, .mu_static = 0.5}, gravity_on_slope(0.45)), bodies);
    EXPECT_LT(std::abs(holding.run(0.2)[120].position.x), 1e-6);

    const Vec3 steeper = gravity_on_slope(0.55);
    InBulk sliding(with_law({.mu = 0.3, .mu_static = 0.5}, steeper), bodies);
    const double early = sliding.run(0.05)[120].velocity.x;
    EXPECT_NEAR((sliding.run(0.05)[120].velocity.x - early) / 0.05, steeper.x + 0.3 * steeper.y, 0.05);
}

}  // namespace
}  // namespace carom
