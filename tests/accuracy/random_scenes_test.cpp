// What must hold in any scene.
#include "accuracy/rig.hpp"
#include "support/some_shapes.hpp"

#include <algorithm>

namespace carom {
namespace {

Piece any_body(Dice& dice, double size, const Vec3& position) {
    const Vec3 edges{dice.between(0.3, 1), dice.between(0.3, 1), dice.between(0.3, 1)};
    Piece piece = dice.chance(0.6) ? block(size * edges, position) : ball(size * edges.x / 2, position);
    piece.state.orientation = dice.orientation();
    return piece;
}

SceneSurface any_surface(Dice& dice) {
    return {.e = dice.between(0, 1), .f = dice.chance(0.5) ? 0 : dice.between(-1, 1), .mu = dice.between(0, 1.2)};
}

Rig two_bodies_meeting(Dice& dice) {
    Rig rig = in_space(any_surface(dice), {});
    const Vec3 way = dice.direction();
    for (const double side : {-1.0, 1.0}) {
        Piece body = any_body(dice, 1, side * way + dice.vector(0.05));
        rig.bodies.push_back(body.weighing(dice.spread(0.2, 5)).moving(-3 * side * way).spinning(dice.vector(3)));
    }
    return rig;
}

Rig bodies_dropped(Dice& dice, int count) {
    Rig rig = on_earth(any_surface(dice), {ground()});
    for (int i = 0; i < count; ++i) {
        Piece body = any_body(dice, 0.6, Vec3(0, 0.8 + 1.2 * i, 0) + dice.vector(0.08));
        rig.bodies.push_back(body.weighing(dice.spread(0.2, 5)).moving(dice.vector(0.5)).spinning(dice.vector(4)));
    }
    return rig;
}

double difference(const Outcome& one, const Outcome& other) {
    double worst = 0;
    for (std::size_t i = 0; i < one.tracks.size(); ++i) {
        worst = std::max({worst, glm::distance(one.last(i).position, other.last(i).position),
                          glm::distance(one.last(i).velocity, other.last(i).velocity)});
    }
    return worst;
}

TEST(RandomScenes, TurningAndReorderingChangeNothing) {
    for (int seed = 1; seed <= 100; ++seed) {
        Dice dice(seed);
        const Rig rig = seed % 2 == 0 ? two_bodies_meeting(dice) : bodies_dropped(dice, 2);
        const Outcome plain = simulate(rig, 0.6);
        EXPECT_GT(plain.impacts, 0) << seed;
        EXPECT_LT(difference(plain, simulate(rig, 0.6, seed)), 1e-5) << seed;
    }
}

TEST(RandomScenes, TheStepChangesNoImpact) {
    for (int seed = 1; seed <= 100; ++seed) {
        Dice dice(seed);
        Rig rig = two_bodies_meeting(dice);
        rig.settings.contact.e = dice.between(0.4, 1);
        const Outcome coarse = simulate(rig.stepping(1.0 / 10), 0.6);
        const Outcome fine = simulate(rig.stepping(1.0 / 300), 0.6);
        EXPECT_EQ(coarse.impacts, fine.impacts) << seed;
        EXPECT_LT(difference(coarse, fine), 1e-3) << seed;
    }
}

TEST(RandomScenes, ContactsKeepMomentumAndAngularMomentum) {
    for (int seed = 1; seed <= 100; ++seed) {
        Dice dice(seed);
        Rig rig = two_bodies_meeting(dice);
        rig.bodies.push_back(any_body(dice, 0.2, Vec3(0)));
        World world(rig.settings, rig.bodies);
        const Totals first = world.totals();
        for (int step = 0; step < 60; ++step) world.step();
        EXPECT_LT(glm::distance(world.totals().momentum, first.momentum), 1e-9) << seed;
        EXPECT_LT(glm::distance(world.totals().angular_momentum, first.angular_momentum), 1e-5) << seed;
        EXPECT_LE(world.totals().energy.kinetic, first.energy.kinetic * (1 + 1e-6)) << seed;
    }
}

TEST(RandomScenes, TheLedgerBalances) {
    for (int seed = 1; seed <= 60; ++seed) {
        Dice dice(seed);
        const Outcome out = simulate(bodies_dropped(dice, 1 + seed % 4), 4);
        EXPECT_TRUE(out.exact) << seed;
        EXPECT_LT(out.worst_ledger_error, 1e-3) << seed;
    }
}

TEST(RandomScenes, NeitherLossEverFalls) {
    for (int seed = 1; seed <= 60; ++seed) {
        Dice dice(seed);
        const Rig rig = bodies_dropped(dice, 1 + seed % 3);
        World world(rig.settings, rig.bodies);
        for (int step = 0; step < 120; ++step) {
            const EnergyLedger before = world.totals().energy;
            world.step();
            ASSERT_GE(world.totals().energy.lost_to_friction, before.lost_to_friction) << seed;
            ASSERT_GE(world.totals().energy.lost_to_restitution, before.lost_to_restitution) << seed;
        }
    }
}

TEST(RandomScenes, TheLedgerBalancesWhenALooseStackSettles) {
    for (int seed = 1; seed <= 30; ++seed) {
        Dice dice(seed);
        Rig rig = on_earth({.e = dice.between(0, 0.7)}, {ground()});
        const double gap = dice.spread(3e-4, 0.05);
        for (int i = 0; i < 3; ++i)
            rig.bodies.push_back(block(Vec3(0.5), {dice.between(-0.03, 0.03), 0.25 + 0.5 * i + gap * (i + 1), 0}));
        EXPECT_LT(simulate(rig, 2).worst_ledger_error, 1e-3) << seed;
    }
}

void expect_round_obeys_the_law(const ImpactRound& round) {
    const auto velocity = [&](BodyId id, const Vec3& point, bool after) {
        const ImpactBody& body = *std::ranges::find(round.bodies, id, &ImpactBody::id);
        if (!after) return body.before.velocity_at(point);
        return body.velocity_after + glm::cross(body.angular_velocity_after, point - body.before.position);
    };
    for (const ImpactPoint& at : round.points) {
        const auto closing = [&](bool after) {
            return glm::dot(velocity(at.a, at.point, after) - velocity(at.b, at.point, after), at.normal);
        };
        EXPECT_NEAR(closing(true), -at.e_used * closing(false), 1e-4);
        EXPECT_LE(glm::length(across(at.impulse, at.normal)) / at.law.mu, glm::dot(at.impulse, at.normal) * (1 + 1e-9));
    }
}

TEST(RandomScenes, EveryPointOfARoundReboundsInsideItsCone) {
    int rounds = 0;
    for (int seed = 1; seed <= 40; ++seed) {
        Dice dice(seed);
        Rig rig = bodies_dropped(dice, 4);
        if (seed % 2 == 0) rig.settings.contact.mu = unlimited;
        for (const double side : {-1.0, 1.0}) rig.bodies.push_back(wall({side, 0, 0}, {-0.7 * side, 0, 0}));
        World world(rig.settings, rig.bodies);
        for (int step = 0; step < 120; ++step) {
            world.step();
            for (const ImpactRecord& impact : world.impacts()) {
                if (!impact.exact || !impact.round) continue;
                ++rounds;
                expect_round_obeys_the_law(*impact.round);
            }
        }
    }
    EXPECT_GT(rounds, 0);
}

// A closed room whose size, speeds, masses and coefficients are each drawn from many orders of magnitude.
Rig extreme_room(Dice& dice, double room, bool has_any_shape) {
    Rig rig = in_space({.e = dice.chance(0.3) ? dice.below(2) : dice.between(0, 1),
                        .f = dice.chance(0.6) ? dice.below(3) - 1 : dice.between(-1, 1),
                        .mu = dice.chance(0.2) ? unlimited : dice.spread(1e-3, 100),
                        .rolling = dice.chance(0.2) ? dice.spread(1e-3, 1) : 0},
                       {});
    if (dice.chance(0.7)) rig.settings.gravity = dice.direction() * dice.spread(0.1, 300);
    if (dice.chance(0.3)) rig.settings.rest_speed = 0;
    rig.settings.rotation = dice.chance(0.85);
    rig.settings.time_step = dice.spread(1e-3, 0.05);
    const double speed = std::min(room * dice.spread(0.1, 300), 3000.0);
    for (int i = 0, count = 1 + dice.below(6); i < count; ++i) {
        const double size = room * dice.spread(0.02, 0.5);
        Piece body = any_body(dice, size, dice.vector(0.5 * room));
        if (body.model.shape.kind == ShapeKind::box && dice.chance(0.3))
            body.model.shape.half.x *= dice.spread(0.01, 1);
        if (has_any_shape) {
            Shape& shape = body.model.shape;
            shape = some_shape(solid_kinds[dice.below(solid_kinds.size())], dice);
            if (dice.chance(0.3)) shape = shape.stretched(dice.below(3), dice.spread(0.01, 1));
            shape = shape.scaled(0.8 * size / shape.outer_radius());
        }
        rig.bodies.push_back(body.weighing(dice.spread(1e-4, 1e5))
                                 .moving(dice.vector(speed))
                                 .spinning(dice.vector(dice.spread(0.1, 300))));
    }
    const bool thin_walls = dice.chance(0.5);
    for (int i = 0; i < 6; ++i) {
        const Vec3 inward = Mat3(1)[i / 2] * (i % 2 == 0 ? 1.0 : -1.0);
        const Vec3 size = Vec3(4 * room) - glm::abs(inward) * 3.98 * room;
        rig.bodies.push_back(thin_walls ? block(size, -1.01 * room * inward).fixed() : wall(inward, -room * inward));
    }
    return rig;
}

class ExtremeScenes : public testing::TestWithParam<int> {};

TEST_P(ExtremeScenes, StayFiniteAndInsideTheirWalls) {
    const int batch = GetParam();
    for (int seed = 250 * batch; seed < 250 * batch + (batch < 4 ? 250 : 100); ++seed) {
        Dice dice(seed);
        const double room = dice.spread(0.02, 1000);
        Rig rig = extreme_room(dice, room, batch == 7);
        if (batch >= 4 && batch < 7) {
            rig.settings.law = all_laws.at(batch - 3);
            for (BodyDef& body : rig.bodies) body.model.elasticity = {dice.spread(1, 1e15), dice.between(0, 0.5)};
        }
        const Outcome out = simulate(rig, 20 * rig.settings.time_step);
        for (std::size_t i = 0; i + 6 < rig.bodies.size(); ++i) {
            EXPECT_LT(worst_along(out.tracks[i],
                                  [](const Moment& m) {
                                      const Vec3 away = glm::abs(m.position);
                                      return std::max({away.x, away.y, away.z}) +
                                             0 * glm::length(m.position + m.velocity + m.angular_velocity);
                                  }),
                      room)
                << "seed " << seed;
        }
        EXPECT_TRUE(std::isfinite(out.ledger.numerical_error())) << "seed " << seed;
    }
}

INSTANTIATE_TEST_SUITE_P(AThousand, ExtremeScenes, testing::Range(0, 4));
INSTANTIATE_TEST_SUITE_P(UnderOtherLaws, ExtremeScenes, testing::Range(4, 7));
INSTANTIATE_TEST_SUITE_P(OfAnyShape, ExtremeScenes, testing::Values(7));

}  // namespace
}  // namespace carom
