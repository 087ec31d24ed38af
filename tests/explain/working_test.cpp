#include "explain/working.hpp"

#include "explain/boards.hpp"
#include "explain/law_comparison.hpp"
#include "explain/record_json.hpp"
#include "support/dice.hpp"
#include "text/json.hpp"
#include "world/world.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

namespace carom {
namespace {

const std::vector<BodyLabel> two_names{{"ball"}, {"crate"}};

ImpactRecord solved(ImpactRecord impact) {
    const auto side = [&](const ImpactBody& body) {
        return body.is_static ? ImpactSide()
                              : impact_side(body.mass, body.inertia, body.before, impact.point, impact.rotation);
    };
    impact.solution = solve_impact(side(impact.a), side(impact.b), impact.normal, impact.law, impact.law_used);
    for (ImpactBody* body : {&impact.a, &impact.b}) {
        const ImpactSide after = after_impulse(side(*body), (body == &impact.a ? -1.0 : 1.0) * impact.solution.impulse);
        body->velocity_after = after.velocity;
        body->angular_velocity_after = after.angular_velocity;
    }
    return impact;
}

// Central, flat or fully 3D; of any size and anywhere; under every kind of law.
ImpactRecord random_impact(Dice& dice) {
    const int kind = dice.below(4);
    const Vec3 plane = kind == 1 ? Vec3(1, 1, 0) : Vec3(1);
    const double size = dice.spread(0.01, 20);
    const double mass = dice.spread(1e-3, 1e4);
    ImpactRecord impact{.point = plane * dice.vector(dice.chance(0.1) ? 1e4 : 3),
                        .normal = glm::normalize(plane * dice.direction())};
    impact.law = {dice.chance(0.3) ? 1 : dice.between(0, 1),
                  dice.chance(0.5) ? 0 : std::min(1.0, dice.between(-1, 1.4)), std::max(0.0, dice.between(-0.1, 1.5))};
    if (dice.chance(0.2)) impact.law.mu = unlimited;
    impact.rotation = dice.chance(0.9);
    for (ImpactBody* body : {&impact.a, &impact.b}) {
        const Vec3 central = (body == &impact.a ? size : -size) * impact.normal;
        *body = {.id = body == &impact.a ? 0U : 1U, .mass = mass * dice.spread(0.1, 10)};
        body->inertia = solid_inertia(kind == 0 ? Shape::sphere(size) : Shape::box(size * (Vec3(2) + dice.vector(1.8))),
                                      body->mass);
        body->before = {impact.point - central - (kind == 0 ? Vec3(0) : plane * dice.vector(2 * size)),
                        kind == 1 ? turn_by({0, 0, dice.between(0, 3)}) : dice.orientation(), plane * dice.vector(5),
                        (kind == 1 ? Vec3(0, 0, 1) : Vec3(1)) * dice.vector(3 / size)};
    }
    if (dice.chance(0.3)) impact.b = {.id = 1, .is_static = true};
    if (impact.b.is_static && dice.chance(0.3))
        impact.a.before = {impact.a.before.position, impact.a.before.orientation, 2.0 * impact.normal};
    impact = solved(impact);
    return impact.solution.impulse == Vec3(0) ? random_impact(dice) : impact;
}

void expect_the_applied_impulse(const Working& working, const Vec3& impulse) {
    const Figures typed = Calculator::evaluate(math_text(line_for(working, "J").numbers));
    EXPECT_LT(glm::distance(Vec3(typed[0], typed[1], typed[2]), impulse), 3e-3 * glm::length(impulse));
}

std::string all_notices(const Working& working) {
    std::string text;
    for (const std::string& notice : working.notices) text += notice;
    return text;
}

std::vector<Working> workings_of(const Settings& settings, const std::vector<BodyDef>& bodies, int steps) {
    World world(settings, bodies);
    std::vector<Working> all;
    for (int step = 0; step < steps; ++step) {
        world.step();
        for (const ImpactRecord& impact : world.impacts()) {
            all.push_back(work_out(impact, world.labels()));
            expect_to_add_up(all.back());
            expect_the_applied_impulse(all.back(), impact.solution.impulse);
        }
    }
    return all;
}

TEST(Working, StagesOfAPathAddUpToTheAppliedImpulse) {
    Dice dice(2);
    std::map<std::string, int> stages;
    for (int i = 0; i < 200 && !HasFailure(); ++i) {
        ImpactRecord impact = random_impact(dice);
        impact.law_used = impact.law_chosen = i % 2 == 0 ? LawKind::poisson : LawKind::stronge;
        if (i % 3 == 0) {
            // With little slip and little friction, the slip can turn.
            impact.a.before.velocity -= 0.9 * across(impact.solution.relative_velocity, impact.normal);
            impact.law.mu = 0.1;
        }
        impact = solved(impact);
        const Working working = work_out(impact, two_names);
        expect_to_add_up(working);
        expect_the_applied_impulse(working, impact.solution.impulse);
        for (const BoardSection& section : working.sections) ++stages[section.title];
    }
    for (const char* title : {"Stage 1: until the slip stops", "Stage 1: until the slip turns"})
        EXPECT_GT(stages[title], 0) << title;
}

TEST(Working, OfElasticImpactsAddsUp) {
    std::vector<BodyDef> bodies{level_floor, body_def("crate", Shape::box(Vec3(1)), {0, 0.5, 0}),
                                body_def("ball", Shape::sphere(0.2), {0.3, 1.5, 0}, {0.5, -3, 0}),
                                body_def("brick", Shape::box(Vec3(0.3)), {3, 0.5, 0}, {1, -2, 0})};
    bodies[3].state.orientation = turn_by({0.3, 0.2, 0.5});
    const std::vector<Working> workings = workings_of({.law = LawKind::elastic}, bodies, 40);
    EXPECT_TRUE(std::ranges::any_of(
        workings, [](const Working& working) { return all_notices(working).find("stands in") != std::string::npos; }));
}

// Two equal balls meet head-on, or five in a row: every law but the elastic one passes the whole speed along.
TEST(Comparison, ReplaysAnImpactUnderEachLaw) {
    for (const int count : {2, 5}) {
        std::vector<BodyDef> bodies;
        bodies.reserve(count);
        for (int i = 0; i < count; ++i)
            bodies.push_back(body_def("ball", Shape::sphere(0.5), {i, 0, 0}, {i == 0 ? 2 : 0, 0, 0}));
        World world({.gravity = Vec3(0), .contact = {.e = 1}, .law = LawKind::elastic}, bodies);
        world.step();
        for (const LawOutcome& outcome : compare_laws(world.impacts()[0], world).outcomes) {
            EXPECT_NEAR(outcome.energy_after, 2, 1e-9);
            EXPECT_NEAR(outcome.velocity_a.x, outcome.ran && count == 5 ? -2 * 0.0711 : 0, 1e-3);
            EXPECT_EQ(outcome.note, "");
        }
    }
}

TEST(Working, PrintedTermsGiveTheAppliedImpulse) {
    Dice dice(1);
    std::map<std::string, int> forms;
    int lowered = 0;
    for (int i = 0; i < 1000 && !HasFailure(); ++i) {
        const ImpactRecord impact = random_impact(dice);
        const Working working = work_out(impact, two_names);
        expect_to_add_up(working);
        expect_the_applied_impulse(working, impact.solution.impulse);
        ++forms[working.form + working.verdict];
        const bool was_lowered = impact.solution.e_used < impact.law.e;
        EXPECT_EQ(all_notices(working).find("lowered") != std::string::npos, was_lowered);
        lowered += was_lowered ? 1 : 0;
    }
    EXPECT_EQ(forms.size(), 11U);
    EXPECT_GT(lowered, 5);
}

TEST(Working, HeadOnHitUsesTheMassesAlone) {
    const ImpactRecord impact =
        solved({.normal = {1, 0, 0},
                .law = {0.7, 1, 0.5},
                .a = {0, false, 2, Vec3(0.2), {.position = {-0.5, 0, 0}, .velocity = {4, 0, 0}}},
                .b = {1, false, 5, Vec3(0.5), {.position = {0.5, 0, 0}}}});
    const Working working = work_out(impact, two_names);
    const BoardLine& line = line_for(working, "j_n");
    EXPECT_EQ(math_text(line.formula), "(1 + e) v_n / (1/m_a + 1/m_b)");
    EXPECT_EQ(math_text(line.numbers), "(1 + 0.7) × 4 / (1/2 + 1/5)");
    EXPECT_EQ(math_text(line.result), "9.714");  // 6.8 / 0.7
    EXPECT_EQ(line.unit, "N·s");
    EXPECT_EQ(line.result.term, Term::normal_impulse);
    EXPECT_EQ(math_latex(line.formula), R"(\frac{\left(1 + e\right)\,v_{n}}{\frac{1}{m_{a}} + \frac{1}{m_{b}}})");
}

TEST(Working, BallThatGripsLosesTwoSeventhsOfItsSpeed) {
    const ImpactRecord impact =
        solved({.normal = {0, -1, 0},
                .law = {0.5, 0, 1},
                .a = {0, false, 1, Vec3(0.1), {.position = {0, 0.5, 0}, .velocity = {7, -4, 0}}},
                .b = {.id = 1, .is_static = true}});
    const Working working = work_out(impact, two_names);
    EXPECT_EQ(working.verdict, "grips");
    EXPECT_EQ(math_text(line_for(working, "k_t").terms), "1 + 2.5");
    EXPECT_EQ(math_text(line_for(working, "j_t").result), "2");
    EXPECT_EQ(math_text(working.changes.at(0).rows.at(0).after), "(5, 2, 0)");
    EXPECT_EQ(working_text(working, "").find("k_nt"), std::string::npos);
}

TEST(Working, SeveralPointsSupportsAndEndedChainsSaySo) {
    const auto flat = workings_of({}, {level_floor, body_def("box", Shape::box(Vec3(1)), {0, 0.6, 0}, {1, -3, 0})}, 5);
    EXPECT_NE(all_notices(flat.at(0)).find("they touch at 4"), std::string::npos);

    const auto on_crate = workings_of({},
                                      {level_floor, body_def("crate", Shape::box(Vec3(1)), {0, 0.5, 0}),
                                       body_def("ball", Shape::sphere(0.2), {0.1, 2, 0})},
                                      30);
    EXPECT_NE(all_notices(on_crate.at(0)).find("Supports"), std::string::npos);

    ImpactRecord ended = solved({.normal = {1, 0, 0},
                                 .law = {0, 0, 0.5},
                                 .a = {0, false, 1, Vec3(1), {.velocity = {1, 0, 0}}},
                                 .b = {.id = 1, .is_static = true}});
    ended.law.e = 0.5;
    ended.ended_chain = true;
    EXPECT_NE(all_notices(work_out(ended, two_names)).find("endless chain"), std::string::npos);
    ended.ended_chain = ended.exact = false;
    EXPECT_NE(all_notices(work_out(ended, two_names)).find("Approximate"), std::string::npos);
}

TEST(Working, AddsUpForEveryImpactOfTumblingBodies) {
    Dice dice(2);
    std::size_t count = 0;
    for (int run = 0; run < 4 && !HasFailure(); ++run) {
        std::vector<BodyDef> bodies{level_floor};
        for (int i = 0; i < 3; ++i) {
            bodies.push_back(body_def(std::to_string(i), i == 2 ? Shape::sphere(0.3) : Shape::box({1, 0.4, 0.6}),
                                      {0, 0.7 + 1.3 * i, 0}, dice.vector(0.5)));
            bodies.back().state.orientation = dice.orientation();
        }
        count += workings_of({.contact = {0.4, run == 3 ? 0.5 : 0, 0.6}}, bodies, 90).size();
    }
    EXPECT_GT(count, 40U);
}

TEST(Working, BlockOnASlopeUsesTanThetaOfItsGrip) {
    const double slope = 0.3;
    World world({.gravity = {10 * std::sin(slope), -10 * std::cos(slope), 0}, .contact = {0, 0, 0.5}},
                std::vector{level_floor, body_def("block", Shape::box(Vec3(1)), {0, 0.5, 0})});
    for (int step = 0; step < 5; ++step) world.step();
    const Working working = work_out(world.contacts_of(1), world.labels());
    expect_to_add_up(working);
    const auto result = [&](const std::string& symbol) {
        return Calculator::evaluate(math_text(line_for(working, symbol).result))[0];
    };
    EXPECT_EQ(working.verdict, "holds");
    EXPECT_NEAR(result("F_n"), 10 * std::cos(slope), 1e-3);
    EXPECT_NEAR(result("F_t"), 10 * std::sin(slope), 1e-3);
    EXPECT_NEAR(result("q"), std::tan(slope) / 0.5, 1e-4);
}

TEST(Working, NamesStayTextInLatexAndJson) {
    Dice dice(3);
    const std::vector<BodyLabel> names{{R"(\input{x}%_$)"}, {"a,\"b\"\n"}};
    const ImpactRecord impact = random_impact(dice);
    const std::string latex = working_latex(work_out(impact, names), "Impact 1");
    EXPECT_EQ(latex.find("\\input"), std::string::npos);
    EXPECT_NE(latex.find(R"(\textbackslash{}input\{x\}\%\_\$)"), std::string::npos);

    const JsonDocument line = JsonDocument::parse(impact_line(impact, names), "line");
    EXPECT_EQ(line.root().at("b").at("name").text(), names[1].name);
    EXPECT_EQ(line.root().at("law").text(), "newton");
    EXPECT_EQ(line.root().at("impulse").vec3(), impact.solution.impulse);
}

TEST(Working, LatexIsPlainAsciiWithBalancedBraces) {
    Dice dice(4);
    for (int i = 0; i < 100; ++i) {
        const std::string latex = working_latex(work_out(random_impact(dice), two_names), "Impact 1");
        ASSERT_TRUE(std::all_of(latex.begin(), latex.end(), [](unsigned char c) { return c < 128; })) << latex;
        ASSERT_EQ(std::count(latex.begin(), latex.end(), '{'), std::count(latex.begin(), latex.end(), '}'));
    }
}

}  // namespace
}  // namespace carom
