// Deep stacks that land or are struck, in bulk. Rigid bodies with e = 0 keep no speed towards or away from the floor,
// and end lying on each other.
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
    // At rest they are on soft contacts again, and may sag by as much as a book that was never dropped.
    for (BodyId id = 1; id < bodies.size(); ++id)
        ASSERT_NEAR(bulk[id].position.y / drop.thickness(), id - 0.5, 0.02 * (id + 1)) << id;
    const double lost = bulk.energy.lost_to_restitution + bulk.energy.lost_to_friction;
    EXPECT_NEAR((energy_of(bulk, bodies) + lost) / first_energy, 1, 1e-3);
}

TEST(StruckStacks, StayDownFromAnyHeight) {
    for (const double height : {0.05, 0.4, 2.0}) expect_to_stay_down({.height = height});
}

TEST(StruckStacks, StayDownWhateverTheyAreMadeOf) {
    expect_to_stay_down({.shape = paper, .count = 150});
    expect_to_stay_down({.shape = tile, .count = 20});
    expect_to_stay_down({.shape = coin, .count = 20});
}

TEST(StruckStacks, StayDownIfTheyLandOnACornerOrOnEachOther) {
    expect_to_stay_down({.tilt = 0.05});
    expect_to_stay_down({.resting = 26});
}

// With (n − 1)(1 − e) well above π, a column's impacts never end.
TEST(StruckStacks, ALooseDeckIsDeadThoughItsCardsAreLively) { expect_to_stay_down({}, 0.6); }

TEST(StruckStacks, AnElasticDeckComesBackUp) {
    const Drop drop;
    const Bodies bodies = drop.bodies();
    InBulk bulk(with_law({.e = 1}), bodies);
    const double before = energy_of(bulk, bodies);
    bulk.run(0.1);
    EXPECT_LT(energy_of(bulk, bodies), before * 1.0001);
    EXPECT_GT(energy_of(bulk, bodies), before * 0.9);
}

// The deck is a support, and takes the whole impulse (1 + e) m v down to the floor.
TEST(StruckStacks, AWeightReboundsFromADeckByE) {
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
TEST(StruckStacks, AThrownDeckSlidesOnByCoulombsLaw) {
    const Drop drop{.count = 30, .height = 0.2};
    Bodies bodies = drop.bodies();
    for (BodyDef& body : std::span(bodies).subspan(1)) body.state.velocity.x = 1;
    bodies[0].model.surface.mu = 0.2;
    InBulk bulk(with_law({.e = 0, .mu = 0.6}), bodies);
    bulk.run(0.05);
    for (BodyId id = 1; id < bodies.size(); ++id)
        EXPECT_NEAR(bulk[id].velocity.x, 1 - 0.2 * (drop.speed() + earth_gravity * 0.05), 0.01) << id;
}

}  // namespace
}  // namespace carom
