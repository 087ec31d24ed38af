// Whole logs from engines built as real ones are: one account must explain each, and no advice may be false.
#include "check/engine_working.hpp"
#include "check/report.hpp"
#include "check/trial_log.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

namespace carom {
namespace {

using Names = std::set<std::string>;

LogSummary summary_of(const std::string& log, double tolerance = 0) {
    Judge judge({.tolerance = tolerance});
    LogReader reader("log", [&](LoggedImpact record) { judge.add(std::move(record)); });
    reader.feed(log);
    return judge.finish(reader.finish());
}

void expect_summary(const LogSummary& summary, LogOutcome outcome, const Names& mistakes, const Names& notes) {
    SCOPED_TRACE(summary_line(summary));
    EXPECT_EQ(outcome_name(summary.outcome), outcome_name(outcome));
    Names named;
    for (const Mistake mistake : summary.is_tie ? summary.mistakes : summary.to_mend)
        named.emplace(text_of(mistake).name);
    if (summary.is_tie) std::erase_if(named, [&](const std::string& name) { return !mistakes.contains(name); });
    EXPECT_EQ(named, mistakes);
    for (const std::string& note : notes)
        EXPECT_TRUE(std::any_of(summary.notes.begin(), summary.notes.end(), [&](Note n) {
            return note_name(n) == note;
        })) << note;
}

TEST(WholeLog, TakesThreeOrFourSignificantDigitsAsRounded) {
    Dice dice(3);
    for (const Printing printing : {Printing::four_digits, Printing::three_digits}) {
        const LogStyle style{.printing = printing, .flat = true};
        expect_summary(summary_of(random_log(dice, {}, style)), LogOutcome::right, {}, {});
        expect_summary(summary_of(random_log(dice, {.bugs = {"cross-order"}}, style)), LogOutcome::wrong,
                       {"cross-order"}, {});
    }
}

// An engine that follows Routh's rule in this many equal steps of the normal impulse, or with none by Carom's own law.
Outcome following_the_slip(const Trial& trial, LawKind law, int steps) {
    std::array<ImpactSide, 2> sides;
    for (const std::size_t i : {0U, 1U}) {
        const TrialBody& body = trial.bodies[i];
        if (body.mass == 0) continue;
        sides[i] = impact_side(body.mass, body.inertia, {body.position, body.orientation, body.velocity, body.spin},
                               trial.point, true);
    }
    const ImpactSolution exact = solve_impact(sides[0], sides[1], trial.normal, {trial.e, 0, trial.mu}, law);
    const double dp = glm::dot(exact.impulse, trial.normal) / std::max(steps, 1);
    const bool counts_work = law == LawKind::stronge;
    Vec3 j = steps == 0 ? exact.impulse : Vec3(0);
    for (double owed = 0; steps > 0;) {
        const Vec3 v = exact.relative_velocity - exact.response * j;
        const double closing = glm::dot(v, trial.normal);
        if (closing <= 0 && owed <= 0) break;
        owed += (counts_work ? std::abs(closing) : 1) * dp *
                (closing <= 0  ? -1
                 : counts_work ? square(trial.e)
                               : trial.e);
        j += dp * (trial.normal + trial.mu * glm::normalize(across(v, trial.normal)));
    }
    const ImpactSide a = after_impulse(sides[0], -j);
    const ImpactSide b = after_impulse(sides[1], j);
    return {a.velocity, a.angular_velocity, b.velocity, b.angular_velocity};
}

TEST(WholeLog, RecognisesPoissonsAndStrongesLaws) {
    Dice dice(4);
    for (const LawKind law : {LawKind::poisson, LawKind::stronge}) {
        for (const auto& [flat, steps] : {std::pair(true, 0), {false, 0}, {false, 2000}}) {
            std::string log;
            for (int i = 0; i < 16; ++i) {
                const Trial trial = random_trial(dice, flat);
                log += trial_line(trial, following_the_slip(trial, law, steps), {Printing::six_digits, false, flat});
            }
            expect_summary(summary_of(log), LogOutcome::right, {}, {std::string(law_name(law))});
        }
    }
}

struct Drawn {
    EngineStyle engine;
    LogStyle log;
    LogOutcome outcome = LogOutcome::right;
    Names mistakes;
    Names notes;
    std::string about;
};

void draw_habit(Dice& dice, Drawn& drawn) {
    EngineStyle& engine = drawn.engine;
    const bool is_iterated = engine.passes > 1;
    const auto note = [&](const char* name, LogOutcome outcome) {
        drawn.notes.emplace(name);
        drawn.outcome = outcome;
        drawn.about += std::string(" ") + name;
    };
    const int habit = dice.below(10);
    if (habit == 0) engine.threshold = 2.5, note("threshold", LogOutcome::right);
    if (habit == 1 && !is_iterated) engine.static_share = 3, note("static-friction", LogOutcome::right);
    if (habit == 2) engine.baumgarte = 0.2, note("bias", LogOutcome::unsure);
    if (habit == 3 && !is_iterated) engine.sharers = 2, note("shared-impulse", LogOutcome::unsure);
    if (habit == 4) engine.gravity = {0, -12, 0}, note("gravity-included", LogOutcome::unsure);
    if (habit == 5) drawn.log.spin_unit = glm::degrees(1.0), note("degrees", LogOutcome::unsure);
    if (habit == 6) drawn.log.spin_unit = -1, note("spin-sign", LogOutcome::unsure);
}

// The first seeds take each mistake alone. Later ones add a habit, or a second mistake.
Drawn draw_engine(Dice& dice, int seed) {
    const std::vector<std::string> bugs{"",
                                        "cross-order",
                                        "friction-sign",
                                        "friction-uncapped",
                                        "tangent-mass",
                                        "no-angular-term",
                                        "missing-one-plus-e",
                                        "lever-arm/other",
                                        "spin-not-applied",
                                        "one-sided/none",
                                        "mu-as-share",
                                        "mu-as-share/rebound",
                                        "static-mass",
                                        "other-inertia",
                                        "",
                                        "body-inertia",
                                        "inertia-order",
                                        "square-cone",
                                        ""};
    Drawn drawn;
    const std::size_t which = static_cast<std::size_t>(seed) % bugs.size();
    const std::string& bug = bugs[which];
    drawn.log = {static_cast<Printing>(dice.below(4)), dice.chance(0.5), which < 15 && dice.chance(0.5)};
    EngineStyle& engine = drawn.engine;
    engine.solver = static_cast<Solver>(dice.below(bug.empty() ? 5 : 4));
    if (bug.starts_with("mu-as-share") || bug == "friction-uncapped")
        engine.solver = static_cast<Solver>(dice.below(2));
    if (engine.solver == Solver::two_tangents && drawn.log.flat) engine.solver = Solver::one_tangent;
    if (engine.solver == Solver::one_tangent && bug == "square-cone") engine.solver = Solver::two_tangents;
    if (engine.solver == Solver::one_tangent || engine.solver == Solver::two_tangents) {
        engine.passes = std::array{2, 4, 8, 10}[dice.below(4)];
        engine.friction_first = dice.chance(0.5);
    }
    if (!bug.empty()) engine.bugs = {bug};
    const int round = seed / static_cast<int>(bugs.size());
    if (round % 3 == 1 || (bug.empty() && round > 0)) draw_habit(dice, drawn);
    if (round % 3 == 2 && !bug.empty()) {
        const std::string second = std::array{"cross-order", "missing-one-plus-e", "friction-sign"}[dice.below(3)];
        if (second != bug) engine.bugs.push_back(second);
    }
    for (const std::string& name : engine.bugs) {
        drawn.mistakes.insert(name.substr(0, name.find('/')));
        drawn.outcome = LogOutcome::wrong;
        drawn.about += " " + name;
    }
    if (bug.starts_with("mu-as-share") || bug == "friction-uncapped" || bug == "square-cone")
        drawn.notes.erase("static-friction");
    drawn.about += " solver " + std::to_string(static_cast<int>(engine.solver)) + " passes " +
                   std::to_string(engine.passes) + " printing " + std::to_string(static_cast<int>(drawn.log.printing)) +
                   (drawn.log.flat ? " 2D" : " 3D");
    return drawn;
}

class DrawnEngine : public testing::TestWithParam<int> {};

TEST_P(DrawnEngine, IsKnownByItsLog) {
    Dice dice(1000 + GetParam());
    const Drawn drawn = draw_engine(dice, GetParam());
    SCOPED_TRACE(drawn.about);
    expect_summary(summary_of(random_log(dice, drawn.engine, drawn.log)), drawn.outcome, drawn.mistakes, drawn.notes);
}

INSTANTIATE_TEST_SUITE_P(Check, DrawnEngine, testing::Range(0, 57));

TEST(WholeLog, KnowsRealSolvers) {
    Dice dice(1);
    const auto expect_right = [&](const EngineStyle& engine, bool flat, const Names& notes) {
        for (const Printing printing : {Printing::floats, Printing::four_decimals})
            expect_summary(summary_of(random_log(dice, engine, {printing, false, flat})), LogOutcome::right, {}, notes);
    };
    expect_right({}, true, {"normal-then-friction"});
    expect_right({.solver = Solver::one_tangent, .passes = 3}, true, {"iterated"});
    expect_right({.solver = Solver::one_tangent, .passes = 3, .friction_first = true, .threshold = 2}, true,
                 {"iterated", "threshold"});
    expect_right({.solver = Solver::one_tangent, .passes = 10}, false, {"iterated", "one-tangent"});
    expect_right({.solver = Solver::two_tangents, .passes = 4}, false, {"iterated"});
    expect_right({.solver = Solver::contact_basis}, false, {"grip-direction"});
    expect_right({.static_share = 3}, true, {"static-friction"});
}

// A box lands nearly flat on two corners.
Trial two_point_trial(Dice& dice) {
    const Vec3 centre(dice.between(-3, 3), 0.3, 0);
    const TrialBody box{
        dice.spread(1, 5),          Vec3(0.4), centre, {1, 0, 0, 0}, {dice.between(-3, 3), dice.between(-5, -2), 0},
        {0, 0, dice.between(-3, 3)}};
    return {centre - Vec3(0.5, 0.3, 0),   {0, -1, 0}, 0.25, 0.5, {box, {}}, dice.between(0, 0.03),
            {centre + Vec3(0.5, -0.3, 0)}};
}

TEST(WholeLog, TakesARecordOfAWholeStep) {
    const LogStyle style{
        Printing::floats, true, true, 1,
        R"("dt": 0.016666667, "gravity": [0, -10], "solver": {"baumgarte": 0.2, "slop": 0.005, "restitution_threshold": 3}, )"};
    for (const bool block : {false, true}) {
        for (const std::string bug : {"", "friction-sign"}) {
            Dice dice(2);
            const EngineStyle engine{{bug}, Solver::one_tangent, 4, block, block, 3, 1, 0.2, 1, {0, -10, 0}};
            std::string log;
            for (int i = 0; i < 12; ++i) {
                Trial trial = two_point_trial(dice);
                if (i % 2 == 0) trial.warm = {0.1, 0.5, 0};
                log += trial_line(trial, outcome_of(trial, engine, style.printing), style);
            }
            if (bug.empty())
                expect_summary(summary_of(log), LogOutcome::right, {},
                               {"iterated", "gravity-included", "bias", "threshold"});
            if (!bug.empty()) expect_summary(summary_of(log), LogOutcome::wrong, {bug}, {"iterated"});
        }
    }
}

TEST(WholeLog, JoinsThePointsOfOneContact) {
    Dice dice(3);
    std::string shared;
    std::string apart;
    for (int i = 0; i < 8; ++i) {
        Trial trial = two_point_trial(dice);
        shared += trial_line(trial, outcome_of(trial, {.sharers = 2}), {.flat = true});
        const Outcome outcome = outcome_of(trial, {.solver = Solver::one_tangent, .passes = 6});
        for (const Vec3& point : {Vec3(trial.point), Vec3(trial.more_points[0])})
            apart += trial_line({point, trial.normal, trial.e, trial.mu, trial.bodies}, outcome, {.flat = true});
    }
    expect_summary(summary_of(shared), LogOutcome::right, {}, {"shared-impulse"});
    expect_summary(summary_of(apart), LogOutcome::right, {}, {"one-manifold", "iterated"});
    EXPECT_EQ(check_text(apart).records.size(), 16U);
}

TEST(WholeLog, KnowsSinglePassesOfASolver) {
    Dice dice(4);
    std::string log;
    for (int i = 0; i < 6; ++i) {
        Trial trial = random_trial(dice, true);
        FaultyEngine<double> engine(trial, {.solver = Solver::one_tangent, .passes = 4, .baumgarte = 0.2});
        engine.run();
        for (const Outcome& outcome : engine.after_each_pass()) {
            log += trial_line(trial, outcome, {.flat = true});
            for (const std::size_t b : {0U, 1U})
                std::tie(trial.bodies[b].velocity, trial.bodies[b].spin) =
                    std::pair(outcome[2 * b], outcome[2 * b + 1]);
        }
    }
    expect_summary(summary_of(log), LogOutcome::unsure, {}, {"increments"});
}

TEST(WholeLog, SaysWhenItIsATie) {
    // For a ball the normal's mass has no inertia in it, so two mistakes give the same numbers.
    const Trial ball{{0, 0, 0}, {0, -1, 0}, 0.5, 1, {{{1, Vec3(0.1), {0, 0.5, 0}, {1, 0, 0, 0}, {2, -3, 0}}, {}}}};
    const LogSummary summary = summary_of(trial_line(ball, outcome_of(ball, {{"tangent-mass"}}), {}));
    EXPECT_TRUE(summary.is_tie && summary.to_mend.empty());
    expect_summary(summary, LogOutcome::wrong, {"tangent-mass", "no-angular-term"}, {});
}

TEST(WholeLog, GivesNoAdviceOnAFewRecordsOfMany) {
    Dice dice(5);
    std::string log = random_log(dice, {{"unlisted"}}, {Printing::floats, false, true}, 20);
    log += random_log(dice, {{"friction-sign"}}, {Printing::floats, false, true}, 3);
    const LogSummary summary = summary_of(log);
    EXPECT_TRUE(summary.mistakes.empty() && summary.to_mend.empty()) << summary.message();
    EXPECT_NE(summary.outcome, LogOutcome::right);
}

TEST(WholeLog, NamesRecordsOneByOneWhereTheyComeFromSeveralEngines) {
    Dice dice(9);
    const std::vector<std::string> bugs{"",           "friction-sign", "", "missing-one-plus-e", "spin-not-applied",
                                        "cross-order"};
    std::string log;
    for (const std::string& bug : bugs) log += random_log(dice, {{bug}}, {.flat = true}, 2);
    const LogVerdict verdict = check_text(log);
    EXPECT_TRUE(verdict.summary.outcome == LogOutcome::wrong && verdict.summary.to_mend.empty());
    for (std::size_t i = 0; i < verdict.records.size(); ++i) {
        const Verdict& own = verdict.records[i];
        EXPECT_TRUE(own.ok() || own.mistake_name() == bugs[i / 2]) << i << own.message;
    }
    EXPECT_GE(verdict.summary.wrong, 6U);  // a central impact hides cross-order if it slides
}

TEST(WholeLog, NamesAMistakeThroughTwoHabits) {
    Dice dice(10);
    const EngineStyle engine{.bugs = {"tangent-mass"}, .static_share = 2, .sharers = 2};
    expect_summary(summary_of(random_log(dice, engine, {Printing::floats, false, true}, 24)), LogOutcome::wrong,
                   {"tangent-mass"}, {"static-friction", "shared-impulse"});
    const EngineStyle square{
        .bugs = {"square-cone"}, .solver = Solver::two_tangents, .passes = 20, .threshold = 1.5, .baumgarte = 0.2};
    expect_summary(summary_of(random_log(dice, square, {Printing::floats})), LogOutcome::wrong, {"square-cone"},
                   {"bias"});
}

TEST(WholeLog, IsUnsureOfANearMissUntilAToleranceIsGiven) {
    // Every impulse is 0.4% too large.
    Dice dice(6);
    std::string log;
    for (int i = 0; i < 10; ++i) {
        const Trial trial = random_trial(dice, true);
        Outcome outcome = outcome_of(trial, {});
        for (const std::size_t b : {0U, 1U}) {
            outcome[2 * b] += 0.004 * (outcome[2 * b] - trial.bodies[b].velocity);
            outcome[2 * b + 1] += 0.004 * (outcome[2 * b + 1] - trial.bodies[b].spin);
        }
        log += trial_line(trial, outcome, {.flat = true});
    }
    expect_summary(summary_of(log), LogOutcome::unsure, {}, {});
    expect_summary(summary_of(log, 0.003), LogOutcome::unsure, {}, {});
    expect_summary(summary_of(log, 0.005), LogOutcome::right, {}, {"normal-then-friction"});
}

TEST(WholeLog, ShowsWhatCoulombsLimitWouldChange) {
    // Stopping the slip takes 2/7 × 2 × 7 = 4 N·s. Half of that is 2, and the limit is 0.5 × 12 = 6.
    const Trial ball{{0, 0, 0}, {0, -1, 0}, 0.5, 0.5, {{{2, Vec3(0.2), {0, 0.5, 0}, {1, 0, 0, 0}, {7, -4, 0}}, {}}}};
    const std::string message = summary_of(trial_line(ball, outcome_of(ball, {{"mu-as-share"}}), {})).message();
    for (const char* words :
         {"f = 1 − μ", "your friction is 2 N·s, and leaves 3.5 of 7", "it would be 4 N·s, and leave 0"})
        EXPECT_NE(message.find(words), std::string::npos) << message;
}

TEST(WholeLog, FindsAMistakeThatShowsOnlyLateInALongLog) {
    Dice dice(7);
    const EngineStyle engine{{"tangent-mass"}};
    Trial slide{{0, 0, 0}, {0, -1, 0}, 0.5, 0.1, {{{1, Vec3(0.1), {0, 0.5, 0}, {1, 0, 0, 0}, {9, -3, 0}}, {}}}};
    const std::string line = trial_line(slide, outcome_of(slide, engine), {.flat = true});
    std::string log;
    for (int i = 0; i < 1100; ++i) log += line;
    const LogSummary summary = summary_of(log + random_log(dice, engine, {.flat = true}, 20));
    expect_summary(summary, LogOutcome::wrong, {"tangent-mass"}, {});
    EXPECT_EQ(summary.records, 1120U);
    EXPECT_GE(summary.best.value_or(JudgedRecord()).index, 1100U);
}

TEST(WholeLog, ReadsEulerAnglesInAnyOrder) {
    Dice dice(8);
    for (const bool is_named : {true, false}) {
        std::string log;
        for (int i = 0; i < 6; ++i) {
            Trial trial = random_trial(dice);
            const Vec3 degrees = glm::round(dice.vector(80));
            const Vec3 a = glm::radians(degrees);
            trial.bodies[0].orientation = turn_by({0, a.y, 0}) * turn_by({a.x, 0, 0}) * turn_by({0, 0, a.z});
            std::string line = trial_line(trial, outcome_of(trial, {}), {});
            const std::size_t start = line.find("\"orientation\"");
            std::ostringstream euler;
            euler << (is_named ? R"("euler_order": "ZXY", "euler_degrees": [)" : R"("rotation": [)") << degrees.x
                  << ", " << degrees.y << ", " << degrees.z << ']';
            log += line.replace(start, line.find('}', start) + 1 - start, euler.str());
        }
        expect_summary(summary_of(log), LogOutcome::right, {}, {});
    }
}

TEST(WholeLog, WorksAnImpactOutInTheEnginesOrder) {
    // A rod on its end: k_n = k_t = 2 and k_nt = 1. The normal first gives j_n = 1/2 and a slip of 1/2, so j_t = 1/4.
    const Trial rod{{0, 0, 0}, {0, -1, 0}, 0, 10, {{{1, Vec3(1), {1, 1, 0}, {1, 0, 0, 0}, {0, -1, 0}}, {}}}};
    for (const bool flat : {true, false}) {
        const JudgedRecord judged =
            summary_of(trial_line(rod, outcome_of(rod, {}), {.flat = flat})).best.value_or(JudgedRecord());
        const Working working = work_out_in_turn(judged.record, judged.verdict).value_or(Working());
        EXPECT_NEAR(working.cone.applied.normal, 0.5, 1e-12);
        EXPECT_NEAR(working.cone.applied.tangential, 0.25, 1e-12);
        const std::string text = working_text(working, "");
        EXPECT_LT(text.find("First, the normal"), text.find("Then friction"));
    }
}

}  // namespace
}  // namespace carom
