// Poisson's, Stronge's and the elastic law. bench/accuracy/laws.py holds their closed forms against the real program.
#include "accuracy/rig.hpp"
#include "dynamics/laws/elastic.hpp"
#include "dynamics/laws/slip_path.hpp"
#include "dynamics/laws/spring_bed.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr Elasticity steel{210e9, 0.3};

Rig under(LawKind law, Rig rig) {
    rig.settings.law = law;
    return rig;
}

std::vector<ImpactRecord> impacts_of(const Rig& rig, int steps) {
    World world(rig.settings, rig.bodies);
    std::vector<ImpactRecord> all;
    for (int step = 0; step < steps; ++step) {
        world.step();
        all.insert(all.end(), world.impacts().begin(), world.impacts().end());
    }
    return all;
}

struct PointHit {
    ImpactSide a;
    ImpactSide b;
    Vec3 normal{0};
    Coefficients pair;
};

PointHit any_point_hit(Dice& dice) {
    const auto side = [&] {
        const double mass = dice.spread(0.01, 100);
        const Vec3 size{dice.spread(0.1, 2), dice.spread(0.1, 2), dice.spread(0.1, 2)};
        const Quat turn = dice.orientation();
        const Vec3 centre = turn * (size * dice.vector(0.5));
        return impact_side(mass, solid_inertia(Shape::box(size), mass), {centre, turn, dice.vector(5), dice.vector(8)},
                           Vec3(0), true);
    };
    PointHit hit{side(), dice.chance(0.3) ? ImpactSide() : side(), dice.direction()};
    if (glm::dot(hit.a.point_velocity() - hit.b.point_velocity(), hit.normal) < 0) hit.normal = -hit.normal;
    hit.pair = {.e = dice.chance(0.4) ? dice.below(2) : dice.between(0, 1),
                .mu = dice.chance(0.1) ? unlimited : dice.spread(0.01, 5)};
    return hit;
}

Vec3 impulse_under(LawKind law, const PointHit& hit) {
    const LoneImpact impact = solve_lone_impact(hit.a, hit.b, hit.normal, hit.pair, law, {1e9, 2e8, 0.05});
    EXPECT_EQ(impact.law_used, law);
    return impact.solution.impulse;
}

class EveryLaw : public testing::TestWithParam<LawKind> {};

TEST_P(EveryLaw, PartsTheBodiesInsideTheConeAndAddsNoEnergy) {
    Dice dice(11);
    for (int i = 0; i < 1000; ++i) {
        const PointHit hit = any_point_hit(dice);
        const ImpactSolution terms = impact_geometry(hit.a, hit.b, hit.normal);
        const Vec3 j = impulse_under(GetParam(), hit);
        const Vec3 after = terms.relative_velocity - terms.response * j;
        const double scale = glm::length(j) * glm::length(terms.relative_velocity);
        ASSERT_GE(glm::dot(j, terms.relative_velocity + after), -1e-10 * scale) << i;
        ASSERT_LE(glm::dot(after, hit.normal), 1e-3 * glm::length(terms.relative_velocity)) << i;
        ASSERT_LE(glm::length(across(j, hit.normal)) / hit.pair.mu, glm::dot(j, hit.normal) + 1e-9 * glm::length(j))
            << i;
    }
}

double share_of_energy_added(const ImpactRecord& impact) {
    double before = 0;
    double after = 0;
    for (const ImpactBody& body : impact.round ? impact.round->bodies : std::vector{impact.a, impact.b}) {
        before += kinetic_energy(body.mass, body.inertia, body.before);
        after += kinetic_energy(body.mass, body.inertia,
                                {{}, body.before.orientation, body.velocity_after, body.angular_velocity_after});
    }
    return after / before - 1;
}

Rig crowd_meeting(Dice& dice, LawKind law) {
    Rig rig = under(law, in_space({.e = dice.between(0, 1), .mu = dice.between(0, 1.2)}, {}));
    for (const Vec3& way : {Vec3(1, 0, 0), Vec3(-0.5, 0.9, 0), Vec3(-0.5, -0.9, 0)}) {
        const Vec3 edges{dice.between(0.3, 0.8), dice.between(0.3, 0.8), dice.between(0.3, 0.8)};
        const Vec3 position = way + dice.vector(0.05);
        Piece body = dice.chance(0.6) ? block(edges, position) : ball(edges.x / 2, position);
        body.state.orientation = dice.orientation();
        body.model.elasticity.young = dice.spread(1e6, 1e11);
        rig.bodies.push_back(body.weighing(dice.spread(0.2, 5)).moving(-3.0 * way).spinning(dice.vector(3)));
    }
    return rig;
}

TEST_P(EveryLaw, KeepsMomentumAndClosesTheLedger) {
    int own = 0;
    for (int seed = 1; seed <= 100; ++seed) {
        Dice dice(seed);
        const Rig rig = crowd_meeting(dice, GetParam());
        World world(rig.settings, rig.bodies);
        const Totals first = world.totals();
        for (int step = 0; step < 40; ++step) {
            world.step();
            for (const ImpactRecord& impact : world.impacts()) ASSERT_LT(share_of_energy_added(impact), 1e-9) << seed;
            own += static_cast<int>(std::ranges::count(world.impacts(), GetParam(), &ImpactRecord::law_used));
        }
        EXPECT_LT(glm::distance(world.totals().momentum, first.momentum), 1e-9) << seed;
        EXPECT_LT(glm::distance(world.totals().angular_momentum, first.angular_momentum), 1e-4) << seed;
        EXPECT_LT(std::abs(world.totals().energy.numerical_error()), 1e-4 * first.energy.kinetic) << seed;
    }
    EXPECT_GT(own, 200);
}

TEST_P(EveryLaw, RewindsToTheSameBitsWhetherOrNotItIsRecorded) {
    for (int seed = 1; seed <= 10; ++seed) {
        Dice dice(seed);
        Rig rig = crowd_meeting(dice, GetParam());
        rig.settings.gravity = {0, -g, 0};
        rig.bodies.push_back(wall({0, 1, 0}, {0, -2, 0}));
        World world(rig.settings, rig.bodies);
        for (int step = 0; step < 10; ++step) world.step();
        World again(*world.snapshot(), 2);
        for (int step = 0; step < 90; ++step) {
            world.step();
            again.step({.impacts = false});
        }
        EXPECT_TRUE(std::ranges::equal(world.states(), again.states())) << seed;
    }
}

TEST_P(EveryLaw, HasNoFrictionWithFOfOne) {
    const Rig rig = in_space({.e = 0.7, .f = 1}, {ground(), ball(0.1, {0, 0.2, 0}).moving({2, -3, 0})});
    EXPECT_LT(glm::distance(simulate(under(GetParam(), rig), 0.1).last(1).velocity, Vec3(2, 2.1, 0)), 1e-12);
}

INSTANTIATE_TEST_SUITE_P(Laws, EveryLaw, testing::ValuesIn(all_laws),
                         [](const auto& test) { return std::string(law_name(test.param)); });

TEST(OtherLaws, TakeNoNoticeOfFEvenWhereNewtonsStandsIn) {
    for (const LawKind law : {LawKind::poisson, LawKind::stronge, LawKind::elastic}) {
        for (const Piece& body : {ball(0.1, {0, 0.2, 0}), block(Vec3(0.2), {0, 0.2, 0})}) {
            const auto after = [&](double f) {
                const Rig rig = in_space({.e = 0.7, .f = f}, {ground(), Piece(body).moving({1, -3, 0})});
                return simulate(under(law, rig), 0.1).last(1).velocity;
            };
            EXPECT_EQ(after(-0.8), after(0));
            EXPECT_EQ(after(0.5), after(0));
        }
    }
}

TEST(OtherLaws, SayWhichLawRan) {
    const Rig flat = in_space({.e = 0.7}, {ground(), block(Vec3(0.2), {0, 0.2, 0}).moving({0, -3, 0})});
    const ImpactRecord rigid = impacts_of(under(LawKind::stronge, flat), 6).at(0);
    EXPECT_EQ(rigid.law_chosen, LawKind::stronge);
    EXPECT_EQ(rigid.law_used, LawKind::newton);
    const ImpactRecord elastic = impacts_of(under(LawKind::elastic, flat), 6).at(0);
    EXPECT_EQ(elastic.law_used, LawKind::elastic);
    EXPECT_NEAR(elastic.a.velocity_after.y, 2.1, 1e-3);
    EXPECT_LT(glm::length(elastic.a.angular_velocity_after), 1e-9);
}

// Routh's rule taken literally, in very small equal steps. A stuck contact chatters, which averages out.
Vec3 impulse_in_small_steps(const ImpactSolution& terms, const PointHit& hit, LawKind law, double dp) {
    Vec3 j(0);
    double closing = 0;
    double parting = 0;
    while (true) {
        const Vec3 v = terms.relative_velocity - terms.response * j;
        const double v_n = glm::dot(v, hit.normal);
        if (v_n <= 0 && parting >= (law == LawKind::poisson ? hit.pair.e : square(hit.pair.e)) * closing) return j;
        (v_n > 0 ? closing : parting) += law == LawKind::poisson ? dp : std::abs(v_n) * dp;
        j += dp * (hit.normal + hit.pair.mu * glm::normalize(across(v, hit.normal)));
    }
}

TEST(SlipPath, AgreesWithVerySmallSteps) {
    Dice dice(5);
    int turned = 0;
    for (int i = 0; i < 60; ++i) {
        PointHit hit = any_point_hit(dice);
        hit.pair.mu = dice.between(0.1, 1);
        if (i % 3 == 0) {
            // Only in a plane does a slip that cannot be held pass exactly through zero, as this leaning rod's does.
            const BodyState rod{.position = {0.35, 0.35, 0}, .velocity = {dice.between(0.1, 0.6), -1, 0}};
            hit = {impact_side(1, {Vec3(1.0 / 12)}, rod, Vec3(0), true), {}, {0, -1, 0}, {.e = hit.pair.e, .mu = 0.4}};
        }
        const LawKind law = i % 2 == 0 ? LawKind::poisson : LawKind::stronge;
        const ImpactSolution solved = solve_impact(hit.a, hit.b, hit.normal, hit.pair, law);
        const Vec3 wanted = impulse_in_small_steps(solved, hit, law, glm::dot(solved.impulse, hit.normal) / 10'000);
        EXPECT_LT(glm::distance(solved.impulse, wanted), 2e-3 * glm::length(wanted)) << i;
        const SlipPath path = trace_slip_path(solved, hit.normal, hit.pair, law);
        EXPECT_EQ(path.points.back().impulse, solved.impulse);
        turned += static_cast<int>(std::ranges::count(path.points, PathEvent::slip_turns, &PathPoint::event));
    }
    EXPECT_GT(turned, 0);
}

TEST(SlipPath, EndsWhereItsLawSays) {
    Dice dice(6);
    for (int i = 0; i < 2000; ++i) {
        const PointHit hit = any_point_hit(dice);
        const ImpactSolution terms = impact_geometry(hit.a, hit.b, hit.normal);
        const SlipPath stronge = trace_slip_path(terms, hit.normal, hit.pair, LawKind::stronge);
        ASSERT_NEAR(stronge.work_returned / stronge.work_absorbed, square(hit.pair.e), 1e-6) << i;
        const SlipPath poisson = trace_slip_path(terms, hit.normal, hit.pair, LawKind::poisson);
        const double e_used = solve_impact(hit.a, hit.b, hit.normal, hit.pair, LawKind::poisson).e_used;
        ASSERT_NEAR(poisson.parting_impulse / poisson.closing_impulse, e_used, 1e-9) << i;
    }
}

TEST(Elastic, RetracesItsOwnImpulseAsTheAreaUnderTheForce) {
    Piece bead = ball(0.01, {0, 0.02, 0}).weighing(0.03).moving({1, -2, 0.5});
    bead.model.elasticity = steel;
    const ImpactRecord impact = impacts_of(under(LawKind::elastic, in_space({.e = 0.8}, {ground(), bead})), 1).at(0);
    Squeeze again = *impact.squeeze;
    SqueezeTrace trace;
    std::int64_t work = 0;
    ASSERT_TRUE(follow_squeeze(again, most_squeeze_work, work, &trace));
    EXPECT_EQ(again.points[0].impulse, impact.solution.impulse);
    Vec3 area(0);
    for (std::size_t i = 1; i < trace.times.size(); ++i)
        area += (trace.samples[i - 1].force + trace.samples[i].force) * (trace.times[i] - trace.times[i - 1]) / 2.0;
    EXPECT_LT(glm::distance(area, impact.solution.impulse), 1e-12);
    EXPECT_NEAR(impact.a.velocity_after.y, 1.6, 1e-12);
}

// Mindlin: under a steady load, a patch that carries the friction Q sticks out to a (1 − Q / μ F)^(1/3).
TEST(Elastic, PatchSticksAsFarAsMindlinSays) {
    const ContactSpring spring{1e9, 2e8, 0.05};
    const double radius = 1e-3;
    const double load = spring.stiffness() * std::pow(square(radius) / spring.radius, 1.5);
    SpringBed bed(spring, radius);
    bed.move(radius, {0, 0}, 0.3);
    for (int step = 0; step < 6; ++step) {
        const double friction = bed.move(radius, {1e-6, 0}, 0.3).x;
        EXPECT_NEAR(bed.stuck_radius(), radius * std::cbrt(1 - friction / (0.3 * load)), radius / 30);
    }
    EXPECT_NEAR(bed.move(radius, {1, 0}, 0.3).x, 0.3 * load, 1e-9 * load);
}

TEST(Elastic, FindsTheCurvatureOfFacesAndStandsInForCorners) {
    const PlacedShape bead{Shape::sphere(0.1), {0, 0.6, 0}};
    const PlacedShape crate{Shape::box(Vec3(1))};
    const ContactSpring on_face = contact_spring(bead, steel, crate, steel, {0, 0.5, 0}, {0, -1, 0});
    EXPECT_NEAR(on_face.radius, 0.1, 1e-12);
    EXPECT_NEAR(on_face.modulus, 210e9 / (2 * 0.91), 1);
    EXPECT_FALSE(on_face.is_stand_in);
    const PlacedShape floor{Shape::plane({0, 1, 0}), {0, -0.5, 0}};
    const ContactSpring at_corner = contact_spring(crate, steel, floor, steel, Vec3(-0.5), {0, -1, 0});
    EXPECT_NEAR(at_corner.radius, corner_radius_share * 0.5, 1e-12);
    EXPECT_TRUE(at_corner.is_stand_in);
}

TEST(Elastic, RecordsEachPairOfACradleAsTheWaveReachesIt) {
    Rig rig = under(LawKind::elastic, in_space({.e = 1}, {}));
    for (int i = 0; i < 5; ++i) rig.bodies.push_back(ball(0.25, {-0.5 * i, 0, 0}).moving({i == 4 ? 1 : 0, 0, 0}));
    const std::vector<ImpactRecord> impacts = impacts_of(rig, 1);
    ASSERT_EQ(impacts.size(), 4);
    for (BodyId i = 0; i < 4; ++i) EXPECT_EQ(impacts[i].a.id, 3 - i);
    EXPECT_NEAR(simulate(rig, 0.1).ledger.kinetic, 0.5, 1e-12);
}

// The strings of a hanging cradle take none of the blow, but a rod along it would take it all.
TEST(Elastic, FollowsABlowUnlessAJointTakesPartOfIt) {
    const Rig rig =
        under(LawKind::elastic, in_space({.e = 1}, {ball(0.25, {-0.5, 0, 0}).moving({1, 0, 0}), ball(0.25, Vec3(0))}));
    for (const Vec3& hook : {Vec3(0, 2, 0), Vec3(2, 0, 0)}) {
        World world(rig.settings, rig.bodies, {.joints = {{.model = {.kind = JointKind::rod, .a = 1}, .at_b = hook}}});
        world.step();
        EXPECT_EQ(world.impacts()[0].law_used, hook.y > 0 ? LawKind::elastic : LawKind::newton);
        EXPECT_NEAR(world.impacts()[0].a.velocity_after.x, hook.y > 0 ? 0 : -1, 1e-9);
    }
}

// The crate is so much stiffer than the ball that it is as good as fixed.
TEST(Elastic, FollowsAHeavySoftBallOnALightStiffCrate) {
    Piece soft = ball(0.3, {0, 1.3, 0}).weighing(120).moving({0, -4, 0}).with_surface({.e = 0.8});
    soft.model.elasticity = {5e6, 0.49};
    const Rig rig = on_earth({.e = 0.2}, {ground(), block(Vec3(1), {0, 0.5, 0}), soft});
    const ImpactRecord impact = impacts_of(under(LawKind::elastic, rig), 1).at(0);
    EXPECT_EQ(impact.law_used, LawKind::elastic);
    EXPECT_NEAR(impact.b.velocity_after.y, 0.8 * 4, 0.05);
}

TEST(Elastic, FindsTheCurvatureOfACapsule) {
    const PlacedShape capsule{Shape::capsule(0.1, 1)};
    const PlacedShape floor{Shape::plane({0, 1, 0})};
    const ContactSpring at_cap = contact_spring(capsule, steel, floor, steel, {0, -0.6, 0}, {0, -1, 0});
    EXPECT_NEAR(at_cap.radius, 0.1, 1e-6);
    EXPECT_FALSE(at_cap.is_stand_in);
    const ContactSpring at_side = contact_spring(capsule, steel, floor, steel, {0.1, 0.2, 0}, {1, 0, 0});
    EXPECT_NEAR(at_side.radius, 0.2, 0.2 * 0.01);  // it is probed from a hundredth of the radius away
    EXPECT_TRUE(at_side.is_stand_in);
}

}  // namespace
}  // namespace carom
