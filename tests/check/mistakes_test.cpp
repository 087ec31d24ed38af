#include "check/cases.hpp"
#include "check/report.hpp"
#include "check/trial_log.hpp"
#include "explain/record_json.hpp"
#include "support/dice.hpp"
#include "text/files.hpp"
#include "world/world.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

bool names(const Verdict& verdict, std::string_view bug) {
    return std::any_of(verdict.mistakes.begin(), verdict.mistakes.end(),
                       [&](Mistake m) { return bug.starts_with(text_of(m).name); });
}

void expect_to_be_named(const std::string& bug, Solver solver, Printing printing) {
    Dice dice(7 + static_cast<int>(printing));
    const LogVerdict verdict = check_text(random_log(dice, {{bug}, solver}, {printing}));
    ASSERT_FALSE(verdict.summary.mistakes.empty()) << verdict.summary.message();
    EXPECT_TRUE(bug.starts_with(text_of(verdict.summary.mistakes[0]).name)) << verdict.summary.message();
    for (const Verdict& own : verdict.records) {
        EXPECT_TRUE(own.finding != Finding::wrong || names(own, bug)) << own.message;
    }
}

class EachMistake : public testing::TestWithParam<const char*> {};

TEST_P(EachMistake, IsNamedInManyDigitsAndFew) {
    expect_to_be_named(GetParam(), Solver::slip_after, Printing::floats);
    expect_to_be_named(GetParam(), Solver::slip_before, Printing::four_decimals);
}

TEST_P(EachMistake, ShowsInTheCases) {
    std::string log;
    for (const ImpactCase& one : impact_cases({.only_coulomb = true})) {
        const GivenImpact& given = one.given;
        Trial trial{given.point, given.normal, given.e, given.mu, {}};
        for (const int i : {0, 1}) {
            const GivenBody& body = given.bodies[i];
            if (!body.is_static())
                trial.bodies[i] = {body.mass,           body.moments,
                                   body.state.position, body.state.orientation,
                                   body.state.velocity, body.state.angular_velocity};
        }
        log += trial_line(trial, outcome_of(trial, {{GetParam()}}), {Printing::six_digits});
    }
    const LogVerdict verdict = check_text(log);
    ASSERT_FALSE(verdict.summary.mistakes.empty()) << verdict.summary.message();
    EXPECT_TRUE(std::string(GetParam()).starts_with(text_of(verdict.summary.mistakes[0]).name))
        << verdict.summary.message();
}

INSTANTIATE_TEST_SUITE_P(Check, EachMistake,
                         testing::Values("cross-order", "friction-sign", "friction-uncapped", "tangent-mass",
                                         "square-cone", "square-cone/own axes", "body-inertia", "no-angular-term",
                                         "missing-one-plus-e", "lever-arm/origin", "lever-arm/other",
                                         "spin-not-applied", "one-sided/none", "one-sided/sign", "body-inertia/half",
                                         "lever-arm/centre", "spin-not-applied/normal", "mu-as-share", "static-mass",
                                         "other-inertia", "inertia-order"));

TEST(Check, NamesMistakesMadeInACoupledSolver) {
    for (const char* bug : {"body-inertia", "missing-one-plus-e", "lever-arm/other"})
        expect_to_be_named(bug, Solver::settled, Printing::four_decimals);
}

TEST(Check, NamesZeroSlipOnlyWhereThereIsNoSlip) {
    Trial trial{{0, 0, 0}, {0, -1, 0}, 0.5, 0.5, {{{1, Vec3(0.1), {0, 0.5, 0}, {1, 0, 0, 0}, {0, -3, 0}}, {}}}};
    const Outcome spoilt = outcome_of(trial, {{"zero-slip"}});
    EXPECT_EQ(check_text(trial_line(trial, spoilt, {Printing::four_decimals})).records[0].mistake_name(), "zero-slip");
    trial.bodies[0].velocity.x = 1;
    const Verdict sliding = check_text(trial_line(trial, spoilt, {Printing::four_decimals})).records[0];
    EXPECT_FALSE(sliding.ok());
    EXPECT_EQ(sliding.mistake_name(), "unknown");
}

TEST(Check, RaisesNoFalseAlarmOnSoundEngines) {
    Dice dice(1);
    for (const Printing printing :
         {Printing::doubles, Printing::floats, Printing::six_digits, Printing::four_decimals}) {
        for (int i = 0; i < 90; ++i) {
            const Trial trial = random_trial(dice);
            const EngineStyle style{{}, std::array{Solver::slip_after, Solver::slip_before, Solver::settled}[i % 3]};
            const std::string line =
                trial_line(trial, outcome_of(trial, style, printing), {printing, dice.chance(0.5)});
            const Verdict verdict = check_text(line).records[0];
            ASSERT_TRUE(verdict.ok()) << verdict.message << '\n' << line;
        }
    }
}

TEST(Check, AcceptsASquareConeOnceItIsMended) {
    Dice dice(4);
    for (const char* style : {"two axes", "two axes/block"}) {
        for (const Printing printing : {Printing::doubles, Printing::floats, Printing::four_decimals}) {
            std::string log;
            for (int i = 0; i < 12; ++i) {
                const Trial trial = random_trial(dice);
                log += trial_line(trial, outcome_of(trial, {{style}}, printing), {printing, dice.chance(0.5)});
            }
            const LogVerdict verdict = check_text(log);
            EXPECT_EQ(verdict.summary.outcome, LogOutcome::right) << style << ": " << verdict.summary.message();
        }
    }
}

TEST(Check, SaysWhenTheLogAndTheEngineMeanDifferentThings) {
    const Trial used{{0, 0, 0},
                     {0, -1, 0},
                     0.5,
                     0.125,
                     {{{2, {0.2, 0.5, 0.4}, {0.2, 0.5, 0.1}, glm::normalize(Quat(4, 1, 2, 3)), {6, -3, 1}}, {}}}};
    const auto expect_hint = [&](const char* hint, const auto& change) {
        Trial logged = used;
        change(logged, logged.bodies[0]);
        const Verdict verdict = check_text(trial_line(logged, outcome_of(used, {}), {Printing::six_digits})).records[0];
        EXPECT_NE(verdict.message.find(hint), std::string::npos) << verdict.message;
    };
    expect_hint("x, y, z, w", [](Trial&, TrialBody& body) { body.orientation = glm::normalize(Quat(1, 2, 3, 4)); });
    expect_hint("its inverse", [](Trial&, TrialBody& body) { body.inertia = 1.0 / body.inertia; });
    expect_hint("mass were its inverse", [](Trial&, TrialBody& body) { body.mass = 0.5; });
    expect_hint("with e = 0.5.", [](Trial& trial, TrialBody&) { trial.e = 0.8; });
    expect_hint("with μ = 0.125.", [](Trial& trial, TrialBody&) { trial.mu = 0.25; });
}

TEST(Check, SaysThatItRecognisedTheUsualMethodAndHowFarItIs) {
    // A rod on its end: k_n = k_t = 2 and k_nt = 1, with no slip. The normal first gives j_n = 1/2 and a slip of 1/2,
    // so j_t = 1/4; together they are 2/3 and 1/3. In the norm of K, they are a quarter of the right impulse apart.
    const Trial trial{{0, 0, 0}, {0, -1, 0}, 0, 10, {{{1, Vec3(1), {1, 1, 0}, {1, 0, 0, 0}, {0, -1, 0}}, {}}}};
    const Verdict verdict = check_text(trial_line(trial, outcome_of(trial, {}), {Printing::doubles})).records[0];
    EXPECT_EQ(verdict.finding, Finding::normal_then_friction);
    EXPECT_NEAR(verdict.distance, 0.25, 1e-9);
    EXPECT_NE(verdict.message.find("25%"), std::string::npos) << verdict.message;
}

TEST(Check, SaysUnknownOfAMistakeThatIsNotListed) {
    Dice dice(2);
    const LogVerdict verdict = check_text(random_log(dice, {{"unlisted"}}, {Printing::four_decimals}));
    EXPECT_NE(verdict.summary.outcome, LogOutcome::right);
    for (const Verdict& own : verdict.records) EXPECT_EQ(own.mistake_name(), "unknown");
}

TEST(Check, ListsAllThatFitAndLetsOtherRecordsDecide) {
    // For a ball the normal's mass has no inertia in it, so two mistakes give the same numbers.
    const Trial ball{{0, 0, 0}, {0, -1, 0}, 0.5, 1, {{{1, Vec3(0.1), {0, 0.5, 0}, {1, 0, 0, 0}, {2, -3, 0}}, {}}}};
    Trial plank = ball;
    plank.bodies[0].position.x = 0.7;
    for (const char* bug : {"tangent-mass", "no-angular-term"}) {
        const auto line = [&](const Trial& trial) {
            return trial_line(trial, outcome_of(trial, {{bug}}), {Printing::doubles});
        };
        const Verdict alone = check_text(line(ball)).records[0];
        EXPECT_TRUE(names(alone, "tangent-mass") && names(alone, "no-angular-term"));
        EXPECT_EQ(check_text(line(ball) + line(plank)).records[0].mistake_name(), bug);
    }
}

TEST(Check, NamesTheBrokenRule) {
    const Trial trial{{0, 0, 0},
                      {1, 0, 0},
                      0.9,
                      0.1,
                      {{{1, Vec3(0.1), {-0.5, 0.4, 0}, {1, 0, 0, 0}, {2, 5, 5}}, {1, Vec3(0.1), {0.5, 0, 0}}}}};
    for (const auto& [bug, rule] : {std::pair("one-sided/none", "momentum"), std::pair("friction-sign", "energy"),
                                    std::pair("square-cone", "cone"), std::pair("missing-one-plus-e", "restitution"),
                                    std::pair("spin-not-applied", "angular-momentum")}) {
        const Verdict verdict =
            check_text(trial_line(trial, outcome_of(trial, {{bug}}), {Printing::doubles})).records[0];
        EXPECT_NE(verdict.message.find(std::string(" ").append(rule).append(" (")), std::string::npos)
            << verdict.message;
    }
}

TEST(Check, AcceptsCaromsOwnImpactsAndCases) {
    for (const bool only_2d : {false, true}) {
        EXPECT_EQ(check_text(cases_json_lines({only_2d})).summary.outcome, LogOutcome::right);
        EXPECT_EQ(check_text(cases_csv({only_2d})).summary.outcome, LogOutcome::right);
        EXPECT_EQ(read_impact_log(cases_csv({only_2d}), "cases").back().is_flat, only_2d);
    }
    for (const char* wanted : {"zero-slip", "square-cone", "e_used"})
        EXPECT_NE(cases_json_lines().find(wanted), std::string::npos);

    Dice dice(3);
    std::string log;
    for (int run = 0; run < 12; ++run) {
        std::vector<BodyDef> bodies{{{"floor"}, {Shape::plane({0, 1, 0})}},
                                    {{"crate"}, {Shape::box(Vec3(1))}, {{0, 0.5, 0}}}};
        for (int i = 0; i < 3; ++i) {
            bodies.push_back(
                {{std::to_string(i)},
                 {i == 1 ? Shape::sphere(0.3) : Shape::box({1, 0.3, 0.5})},
                 {{0, 1.8 + 1.3 * i, 0}, run % 4 == 0 ? Quat(1, 0, 0, 0) : dice.orientation(), dice.vector(0.5)}});
        }
        World world({.rotation = run != 5,
                     .contact = {run % 3 == 0 ? 1 : 0.4, std::array{0.0, 0.0, 0.5, -0.5}[dice.below(4)],
                                 run == 7 ? unlimited : 0.8}},
                    bodies);
        for (int step = 0; step < 120; ++step) {
            world.step();
            for (const ImpactRecord& impact : world.impacts()) log += impact_line(impact, world.labels());
        }
    }
    for (const char* wanted : {"\"points\"", "\"support\": true", "e_used"})
        EXPECT_NE(log.find(wanted), std::string::npos) << wanted;
    const std::vector<LoggedImpact> records = read_impact_log(log, "log");
    const LogVerdict verdict = check_log(records);
    EXPECT_EQ(verdict.summary.wrong + verdict.summary.unexplained, 0U) << report_text(verdict.summary);

    // A record of several points is not waved through.
    LoggedImpact tampered =
        *std::find_if(records.begin(), records.end(), [](const LoggedImpact& r) { return r.points.size() > 1; });
    tampered.after[0].y += 0.01;
    EXPECT_EQ(check_log({&tampered, 1}).summary.wrong, 1U);
}

TEST(Check, CasesDoWhatTheirNamesSay) {
    for (const ImpactCase& one : impact_cases()) {
        const ImpactSolution solution = right_record(one.given).solution;
        EXPECT_GT(glm::dot(solution.impulse, one.given.normal), 0) << one.name;
        EXPECT_EQ(solution.state == FrictionState::slide, one.name.ends_with("slide")) << one.name;
        EXPECT_EQ(solution.e_used < one.given.e, one.name == "kane") << one.name;
    }
}

TEST(Check, FindsTheBugOfTheExampleEngine) {
    const LogVerdict faulty = check_text(read_text_file(ENGINE_LOGS "/example_engine.jsonl"));
    ASSERT_FALSE(faulty.summary.mistakes.empty());
    EXPECT_EQ(text_of(faulty.summary.mistakes[0]).name, "tangent-mass");
    EXPECT_TRUE(faulty.records[0].ok());  // it slides, so the tangent's mass plays no part
    EXPECT_EQ(check_text(read_text_file(ENGINE_LOGS "/mended_engine.jsonl")).summary.outcome, LogOutcome::right);
}

}  // namespace
}  // namespace carom
