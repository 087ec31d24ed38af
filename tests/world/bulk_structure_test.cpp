// Things at their real sizes, in bulk. Rigid bodies that are stacked in balance stay where they are, and none is ever
// inside a static one.
#include "collision/contact_points.hpp"
#include "solver/bulk/wall_guard.hpp"
#include "world/in_bulk.hpp"

namespace carom {
namespace {

const Settings wood = with_law({.e = 0.3, .mu = 0.5});

Bodies column_of(int count, const Vec3& size, double gap = 0, double drop = 0) {
    Bodies bodies{plane_at(Vec3(0))};
    for (int i = 0; i < count; ++i) bodies.push_back(box_at({0, drop + size.y / 2 + i * (size.y + gap), 0}, size));
    return bodies;
}

Bodies scaled_pyramid(int base, double edge) {
    Bodies bodies = pyramid_on_floor(base);
    for (BodyDef& body : std::span(bodies).subspan(1))
        body = box_at(body.state.position * Vec3(1.02, 1, 1) * edge, Vec3(edge));
    return bodies;
}

Bodies crosswise_tower(int layers) {
    Bodies bodies{plane_at(Vec3(0))};
    for (int layer = 0; layer < layers; ++layer) {
        for (const double aside : {-0.025, 0.0, 0.025}) {
            const double y = 0.015 * (layer + 0.5);
            bodies.push_back(layer % 2 == 0 ? box_at({aside, y, 0}, {0.0245, 0.015, 0.075})
                                            : box_at({0, y, aside}, {0.075, 0.015, 0.0245}));
        }
    }
    return bodies;
}

// Boxes turned at random, about to fall in a column two bodies wide.
Bodies tumbling_boxes(int count, const Vec3& size, Dice& dice) {
    Bodies bodies{plane_at(Vec3(0))};
    for (int i = 0; i < count; ++i) {
        const int layer = i / 4;
        const int row = i / 2 % 2;
        bodies.push_back(box_at(Vec3(i % 2 - 0.5, layer + 0.6, row - 0.5) * 1.02 * glm::length(size), size));
        bodies.back().state.orientation = dice.orientation();
    }
    return bodies;
}

// The farthest that any body moves, as a share of the height of the last.
double sag_of(const Bodies& bodies, double seconds) {
    InBulk bulk(wood, bodies);
    bulk.run(seconds);
    double farthest = 0;
    for (BodyId id = 0; id < bodies.size(); ++id)
        farthest = std::max(farthest, glm::distance(bulk[id].position, bodies[id].state.position));
    return farthest / bodies.back().state.position.y;
}

double depth_in(const PlacedShape& wall, const PlacedShape& body) {
    ContactPoints points;
    find_contact_points({body}, {wall}, 0, points);
    double depth = wall.shape.is_plane() ? extent_along(body, {0, 1, 0}) - body.position.y : 0;
    for (const ContactPoint& point : points) depth = std::max(depth, -point.gap);
    return depth;
}

// How far any body is ever in the floor or another static body, in its own inner radii.
double deepest_in_floor(const Bodies& bodies, double seconds) {
    InBulk bulk(wood, bodies);
    bulk.most_records = 0;
    double deepest = 0;
    for (int step = 0; step * wood.time_step < seconds; ++step) {
        bulk.step();
        for (BodyId id = 0; id < bodies.size(); ++id) {
            if (!bulk.world().moves(id)) continue;
            const PlacedShape body = bulk.world().placed(id);
            for (BodyId wall = 0; wall < bodies.size(); ++wall) {
                if (bodies[wall].model.moves()) continue;
                deepest = std::max(deepest, depth_in(bulk.world().placed(wall), body) / body.shape.inner_radius());
            }
        }
    }
    return deepest;
}

TEST(Structures, PyramidsOfAnyCubesStand) {
    for (const double edge : {0.005, 0.06, 0.4}) EXPECT_LT(sag_of(scaled_pyramid(18, edge), 1.5), 2e-3) << edge;
}

TEST(Structures, TallTowersStand) {
    EXPECT_LT(sag_of(crosswise_tower(50), 2), 2e-3);
    EXPECT_LT(sag_of(column_of(30, Vec3(0.03)), 3), 2e-3);
}

TEST(Structures, PaperKeepsItsThickness) { EXPECT_LT(sag_of(column_of(80, {0.21, 1e-4, 0.148}), 0.5), 0.01); }

// It needs more work than a heap of as many contacts is given.
TEST(Structures, AThickBookStands) { EXPECT_LT(sag_of(column_of(260, {0.21, 1e-4, 0.148}), 0.3), 0.02); }

TEST(Structures, LightBoxesCarryAnAnvil) {
    Bodies bodies = column_of(6, Vec3(0.5));
    bodies.back().model.mass = 1000;
    EXPECT_LT(sag_of(bodies, 3), 2e-3);
}

TEST(Structures, ADroppedDeckKeepsItsOrder) {
    constexpr double thickness = 3e-4;
    for (const double drop : {0.02, 0.06}) {
        const Bodies bodies = column_of(40, {0.088, thickness, 0.063}, 1e-4, drop);
        InBulk bulk(wood, bodies);
        bulk.most_records = 0;
        bulk.run(0.7);
        for (BodyId id = 1; id < bodies.size(); ++id)
            EXPECT_NEAR(bulk[id].position.y / thickness, id - 0.5, 0.2) << drop;
    }
}

TEST(Structures, SoDoesOneThatIsNotSquaredUp) {
    Dice dice(6);
    for (const double thickness : {3e-4, 2e-3}) {
        Bodies bodies = column_of(30, {0.088, thickness, 0.063}, thickness / 2, 0.06);
        for (BodyDef& card : std::span(bodies).subspan(1))
            card.state.orientation = turn_by({0, dice.between(-0.3, 0.3), 0});
        InBulk bulk(wood, bodies);
        bulk.most_records = 0;
        bulk.run(0.6);
        for (BodyId id = 1; id < bodies.size(); ++id)
            EXPECT_NEAR(bulk[id].position.y / thickness, id - 0.5, 0.2) << thickness;
    }
}

TEST(Structures, TakeTheirSubStepsWhateverIsFarAway) {
    Bodies bodies = crosswise_tower(18);
    InBulk alone(wood, bodies);
    const Bodies pile = pile_in_bin(12, 8, 0.5, 0.5, {100, 0, 0});
    bodies.insert(bodies.end(), pile.begin() + 1, pile.end());
    InBulk beside(wood, bodies);
    alone.run(0.7);
    beside.run(0.7);
    const BodyId top = 54;
    EXPECT_GT(alone.world().bulk_contacts.sub_steps_of(1), 0U);
    EXPECT_EQ(beside.world().bulk_contacts.sub_steps_of(1), alone.world().bulk_contacts.sub_steps_of(1));
    EXPECT_LT(glm::distance(beside[top].position, alone[top].position), 1e-4);
}

TEST(Floors, KeepOutTheEndsOfFallingRods) {
    Dice dice(3);
    for (const Vec3& size : {Vec3(0.15, 0.005, 0.005), Vec3(3, 0.02, 0.04), Vec3(0.3, 0.002, 0.2)})
        EXPECT_LE(deepest_in_floor(tumbling_boxes(32, size, dice), 2.5), guarded_depth) << size.x;
}

TEST(Floors, ThinShelvesAndBallsKeepOutRodsToo) {
    Dice dice(5);
    Bodies bodies = tumbling_boxes(20, {0.4, 0.01, 0.01}, dice);
    for (BodyDef& body : std::span(bodies).subspan(1)) body.state.position.y += 0.6;
    bodies.push_back(slab_at({0.3, 0.4, 0}, {0.3, 0.001, 1}));
    bodies.push_back(ball_at({-0.2, 0.3, 0.2}, 0.1));
    bodies.back().model.is_static = true;
    EXPECT_LE(deepest_in_floor(bodies, 1.5), guarded_depth);
}

TEST(Floors, KeepOutLightBoxesUnderHeavyOnes) {
    Dice dice(4);
    Bodies bodies = tumbling_boxes(40, Vec3(0.3), dice);
    for (BodyDef& body : bodies) body.model.mass = dice.chance(0.5) ? 1 : 1e5;
    EXPECT_LE(deepest_in_floor(bodies, 1.5), guarded_depth);
}

// The second ball is at rest until the step in which it reaches the wall, so it has no contact there.
TEST(WallGuard, BouncesByTheLawAndRecordsIt) {
    const Vec3 way(0.6, -0.8, 0);
    constexpr double speed = 100;
    constexpr double radius = 0.1;
    for (const double mu : {0.1, unlimited}) {
        Bodies bodies{plane_at(Vec3(0)), ball_at(Vec3(0, 0.6, 0) - way * 0.201, radius, way * speed),
                      ball_at({0, 0.6, 0}, radius)};
        bodies[0].model.surface.e = 0.5;

        InBulk bulk(with_law({.e = 1, .f = 0.2, .mu = mu}, Vec3(0)), bodies);
        bulk.step();
        const double j_n = 1.5 * 80;
        const double j_t = std::min(0.8 * 60 * 2 / 7, mu * j_n);
        EXPECT_LT(glm::distance(bulk[2].velocity, Vec3(60 - j_t, 40, 0)), 1e-3);
        EXPECT_NEAR(bulk[2].angular_velocity.z * radius, -2.5 * j_t, 1e-3);
        EXPECT_NEAR(bulk.energy.lost_to_restitution, j_n * 80 * 0.5 / 2, 0.1);
        EXPECT_EQ(bulk.impact_count, 2U);
        ASSERT_EQ(bulk.impacts.size(), 2U);
        const ImpactRecord& record = bulk.impacts[1];
        EXPECT_TRUE(record.a.id == 2 && record.b.id == 0 && !record.exact);
        EXPECT_LT(glm::distance(record.solution.impulse, Vec3(j_t, -j_n, 0)), 1e-3);
        EXPECT_NEAR(record.time, 0.5 / 80, 1e-3);
    }
}

TEST(WallGuard, StopsWhatABurstThrows) {
    InBulk bulk(with_law({.e = 0.5}, Vec3(0)),
                {slab_at({0.2, 0, 0}, {0.005, 1, 1}), ball_at({-0.1, 0, 0}, 0.01), ball_at(Vec3(0), 0.01)},
                {.bursts = {{.a = 1, .b = 2, .energy = 400}}});
    EXPECT_LT(bulk.step()[2].position.x, 0.2);
    EXPECT_NEAR(bulk[2].velocity.x, -10, 1e-4);
}

TEST(WallGuard, OverlooksOnlyTheWallThatAJointLetsABodyInto) {
    const JointDef rail{.model = {.kind = JointKind::slider, .a = 3, .b = 1}, .axis = {1, 0, 0}};
    InBulk bulk(with_law({.e = 1}, Vec3(0)),
                {slab_at({0.2, 0, 0}, {0.005, 1, 1}), slab_at({0.1, 0, 0}, {0.005, 1, 1}),
                 ball_at({-0.021, 0, 0}, 0.01, {20, 0, 0}), ball_at(Vec3(0), 0.01)},
                {.joints = {rail}});
    EXPECT_NEAR(bulk.step()[3].position.x, 0.19, 0.01);
    EXPECT_NEAR(bulk[3].velocity.x, -20, 1e-3);
}

}  // namespace
}  // namespace carom
