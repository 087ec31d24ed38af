#include "check/cases.hpp"
#include "check/faulty_engine.hpp"
#include "check/verdict.hpp"
#include "explain/record_json.hpp"
#include "support/dice.hpp"
#include "text/files.hpp"
#include "world/world.hpp"

#include <gtest/gtest.h>

#include <iomanip>
#include <sstream>

namespace carom {
namespace {

using Outcome = std::array<Vec3, 4>;

enum class Printing : std::uint8_t { doubles, floats, six_digits, four_decimals };

std::string trial_line(const Trial& trial, const Outcome& after, Printing printing, bool flipped) {
    std::ostringstream out;
    out << std::setprecision(std::array{17, 9, 6, 4}[static_cast<std::size_t>(printing)]);
    if (printing == Printing::four_decimals) out << std::fixed;
    const auto put = [&](const char* key, const Vec3& v) {
        out << '"' << key << "\": [" << v.x << ", " << v.y << ", " << v.z << "], ";
    };
    out << '{';
    put("point", trial.point);
    put("normal", flipped ? -trial.normal : trial.normal);
    for (const std::size_t i : {0U, 1U}) {
        const TrialBody& body = trial.bodies[i];
        const Quat& q = body.orientation;
        out << (i == 0 ? "\"a\": {" : "\"b\": {");
        if (body.mass == 0) {
            out << "\"static\": true}, ";
            continue;
        }
        put("inertia", body.inertia);
        put("position", body.position);
        put("velocity", body.velocity);
        put("angular_velocity", body.spin);
        put("velocity_after", after[2 * i]);
        put("angular_velocity_after", after[2 * i + 1]);
        out << R"("orientation": {"w": )" << q.w << ", \"x\": " << q.x << ", \"y\": " << q.y << ", \"z\": " << q.z
            << "}, \"mass\": " << body.mass << "}, ";
    }
    out << "\"e\": " << trial.e << ", \"mu\": " << trial.mu << "}\n";
    return out.str();
}

Trial random_trial(Dice& dice) {
    Trial trial{dice.vector(5), dice.direction(), dice.between(0.1, 0.7), dice.spread(0.05, 1.5), {}};
    for (const int i : {0, 1}) {
        const bool is_ball = dice.chance(0.3);
        const double mass = dice.spread(0.5, 8);
        const Vec3 arm = (i == 0 ? 0.5 : -0.5) * trial.normal + (is_ball ? Vec3(0) : dice.vector(0.4));
        const Shape shape = is_ball ? Shape::sphere(0.5) : Shape::box(Vec3(1.2) + dice.vector(0.8));
        trial.bodies[i] = {
            mass, solid_inertia(shape, mass), trial.point - arm, dice.orientation(), dice.vector(4), dice.vector(3)};
    }
    if (dice.chance(0.3)) trial.bodies[1] = {};
    const auto at_point = [&](const TrialBody& body) {
        return body.velocity + glm::cross(body.spin, trial.point - body.position);
    };
    return glm::dot(at_point(trial.bodies[0]) - at_point(trial.bodies[1]), trial.normal) > 0.3 ? trial
                                                                                               : random_trial(dice);
}

Outcome outcome_of(const Trial& trial, const EngineStyle& style, Printing printing = Printing::doubles) {
    const bool in_doubles = printing == Printing::doubles || style.passes > 1;
    return in_doubles ? FaultyEngine<double>(trial, style).run() : FaultyEngine<float>(trial, style).run();
}

// By far more than rounding, and from each of the sound methods.
bool bug_shows(const Trial& trial, const Outcome& outcome) {
    for (const EngineStyle& sound : {EngineStyle{"", true}, EngineStyle{"", false}, EngineStyle{"", true, 500}}) {
        const Outcome right = outcome_of(trial, sound);
        double distance = 0;
        for (std::size_t i = 0; i < 4; ++i) distance += glm::distance(right[i], outcome[i]);
        if (distance < 0.15) return false;
    }
    return true;
}

LogVerdict check_text(const std::string& text) { return check_log(read_impact_log(text, "log")); }

bool names(const Verdict& verdict, std::string_view bug) {
    return std::any_of(verdict.mistakes.begin(), verdict.mistakes.end(),
                       [&](Mistake m) { return bug.starts_with(text_of(m).name); });
}

void expect_to_be_named(const EngineStyle& style, Printing printing) {
    SCOPED_TRACE(style.bug + (style.slip_after_normal ? ", slip after, printing " : ", slip before, printing ") +
                 std::to_string(static_cast<int>(printing)));
    Dice dice(7 + static_cast<int>(printing));
    std::vector<std::string> lines;
    std::string log;
    for (int i = 0; i < 400 && lines.size() < 12; ++i) {
        const Trial trial = random_trial(dice);
        const Outcome outcome = outcome_of(trial, style, printing);
        if (bug_shows(trial, outcome))
            log += lines.emplace_back(trial_line(trial, outcome, printing, dice.chance(0.5)));
    }
    ASSERT_EQ(lines.size(), 12U);
    const LogVerdict verdict = check_text(log);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const Verdict& own = verdict.records[i];

        EXPECT_TRUE(style.bug.starts_with(own.mistake_name())) << own.message << '\n' << lines[i];
        EXPECT_FALSE(own.broken.empty()) << lines[i];
    }
}

class EachMistake : public testing::TestWithParam<const char*> {};

TEST_P(EachMistake, IsNamedInEveryPrecision) {
    for (const Printing printing :
         {Printing::doubles, Printing::floats, Printing::six_digits, Printing::four_decimals}) {
        for (const bool slip_after : {true, false}) expect_to_be_named({GetParam(), slip_after}, printing);
    }
}

TEST_P(EachMistake, ShowsInTheCases) {
    std::string log;
    for (const ImpactCase& one : impact_cases()) {
        const GivenImpact& given = one.given;
        if (!given.rotation || given.f != 0) continue;
        Trial trial{given.point, given.normal, given.e, given.mu, {}};
        for (const int i : {0, 1}) {
            const GivenBody& body = given.bodies[i];
            if (!body.is_static())
                trial.bodies[i] = {body.mass,           body.moments,
                                   body.state.position, body.state.orientation,
                                   body.state.velocity, body.state.angular_velocity};
        }
        log += trial_line(trial, outcome_of(trial, {GetParam()}), Printing::six_digits, false);
    }
    const LogVerdict verdict = check_text(log);
    ASSERT_FALSE(verdict.suspects.empty());
    EXPECT_TRUE(std::string(GetParam()).starts_with(text_of(verdict.suspects[0].mistake).name)) << verdict.summary;
}

INSTANTIATE_TEST_SUITE_P(Check, EachMistake,
                         testing::Values("cross-order", "friction-sign", "friction-uncapped", "tangent-mass",
                                         "square-cone", "square-cone/own axes", "body-inertia", "no-angular-term",
                                         "missing-one-plus-e", "lever-arm/origin", "lever-arm/other",
                                         "spin-not-applied", "one-sided/none", "one-sided/sign", "body-inertia/half",
                                         "lever-arm/centre", "lever-arm/reversed", "spin-not-applied/normal"));

TEST(Check, NamesMistakesMadeInACoupledSolver) {
    for (const char* bug : {"body-inertia", "missing-one-plus-e", "lever-arm/other"})
        expect_to_be_named({bug, true, 20000}, Printing::four_decimals);
}

TEST(Check, NamesZeroSlipOnlyWhereThereIsNoSlip) {
    Trial trial{{0, 0, 0}, {0, -1, 0}, 0.5, 0.5, {{{1, Vec3(0.1), {0, 0.5, 0}, {1, 0, 0, 0}, {0, -3, 0}}, {}}}};
    const Outcome spoilt = outcome_of(trial, {"zero-slip"});
    EXPECT_EQ(check_text(trial_line(trial, spoilt, Printing::four_decimals, false)).records[0].mistake_name(),
              "zero-slip");
    trial.bodies[0].velocity.x = 1;
    const Verdict sliding = check_text(trial_line(trial, spoilt, Printing::four_decimals, false)).records[0];
    EXPECT_FALSE(sliding.ok());
    EXPECT_EQ(sliding.mistake_name(), "unknown");
}

TEST(Check, RaisesNoFalseAlarmOnSoundEngines) {
    Dice dice(1);
    for (const Printing printing :
         {Printing::doubles, Printing::floats, Printing::six_digits, Printing::four_decimals}) {
        for (int i = 0; i < 300; ++i) {
            const Trial trial = random_trial(dice);
            const EngineStyle style{"", i % 3 == 0, i % 3 == 2 ? 20000 : 1};
            const std::string line = trial_line(trial, outcome_of(trial, style, printing), printing, dice.chance(0.5));
            const Verdict verdict = check_text(line).records[0];
            const bool is_paradox = style.passes > 1 && verdict.message.find("Kane") != std::string::npos;
            ASSERT_TRUE(verdict.ok() || is_paradox) << verdict.message << '\n' << line;
        }
    }
}

TEST(Check, AcceptsASquareConeOnceItIsMended) {
    Dice dice(4);
    for (const char* style : {"two axes", "two axes/block"}) {
        for (const Printing printing : {Printing::doubles, Printing::floats, Printing::four_decimals}) {
            std::string log;
            for (int i = 0; i < 30; ++i) {
                const Trial trial = random_trial(dice);
                log += trial_line(trial, outcome_of(trial, {style}, printing), printing, dice.chance(0.5));
            }
            const LogVerdict verdict = check_text(log);
            EXPECT_EQ(verdict.wrong, 0U) << style << ": " << verdict.summary;
            EXPECT_TRUE(verdict.suspects.empty());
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
        const Verdict verdict =
            check_text(trial_line(logged, outcome_of(used, {}), Printing::six_digits, false)).records[0];
        EXPECT_EQ(verdict.mistake_name(), "unknown");
        EXPECT_NE(verdict.message.find(hint), std::string::npos) << verdict.message;
    };
    expect_hint("x, y, z, w", [](Trial&, TrialBody& body) { body.orientation = glm::normalize(Quat(1, 2, 3, 4)); });
    expect_hint("inertia were its inverse", [](Trial&, TrialBody& body) { body.inertia = 1.0 / body.inertia; });
    expect_hint("mass were its inverse", [](Trial&, TrialBody& body) { body.mass = 0.5; });
    expect_hint("with e = 0.5.", [](Trial& trial, TrialBody&) { trial.e = 0.8; });
    expect_hint("with μ = 0.125.", [](Trial& trial, TrialBody&) { trial.mu = 0.25; });
}

TEST(Check, SaysThatItRecognisedTheUsualMethodAndHowFarItIs) {
    // A rod on its end: k_n = k_t = 2 and k_nt = 1, with no slip. The normal first gives j_n = 1/2 and a slip of 1/2,
    // so j_t = 1/4; together they are 2/3 and 1/3. In the norm of K, they are a quarter of the right impulse apart.
    const Trial trial{{0, 0, 0}, {0, -1, 0}, 0, 10, {{{1, Vec3(1), {1, 1, 0}, {1, 0, 0, 0}, {0, -1, 0}}, {}}}};
    const Verdict verdict = check_text(trial_line(trial, outcome_of(trial, {}), Printing::doubles, false)).records[0];
    EXPECT_EQ(verdict.finding, Finding::normal_then_friction);
    EXPECT_NEAR(verdict.distance, 0.25, 1e-9);
    EXPECT_NE(verdict.message.find("25%"), std::string::npos) << verdict.message;
}

TEST(Check, SaysUnknownOfAMistakeThatIsNotListed) {
    Dice dice(2);
    int tried = 0;
    for (int i = 0; i < 200; ++i) {
        const Trial trial = random_trial(dice);
        const Outcome outcome = outcome_of(trial, {"unlisted"});
        if (!bug_shows(trial, outcome)) continue;
        const Verdict verdict = check_text(trial_line(trial, outcome, Printing::four_decimals, false)).records[0];
        EXPECT_FALSE(verdict.ok());
        EXPECT_EQ(verdict.mistake_name(), "unknown");
        ++tried;
    }
    EXPECT_GT(tried, 50);
}

TEST(Check, ListsAllThatFitAndLetsOtherRecordsDecide) {
    // For a ball the normal's mass has no inertia in it, so two mistakes give the same numbers.
    const Trial ball{{0, 0, 0}, {0, -1, 0}, 0.5, 1, {{{1, Vec3(0.1), {0, 0.5, 0}, {1, 0, 0, 0}, {2, -3, 0}}, {}}}};
    Trial plank = ball;
    plank.bodies[0].position.x = 0.7;
    for (const char* bug : {"tangent-mass", "no-angular-term"}) {
        const auto line = [&](const Trial& trial) {
            return trial_line(trial, outcome_of(trial, {bug}), Printing::doubles, false);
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
            check_text(trial_line(trial, outcome_of(trial, {bug}), Printing::doubles, false)).records[0];
        EXPECT_NE(verdict.message.find(std::string(" ").append(rule).append(" (")), std::string::npos)
            << verdict.message;
    }
}

TEST(Check, AcceptsCaromsOwnImpactsAndCases) {
    EXPECT_EQ(check_text(cases_json_lines()).wrong, 0U);
    EXPECT_EQ(check_text(cases_csv()).wrong, 0U);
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
    EXPECT_EQ(verdict.wrong, 0U) << report_text(records, verdict, 3);

    // A record of several points is not waved through.
    LoggedImpact tampered =
        *std::find_if(records.begin(), records.end(), [](const LoggedImpact& r) { return r.points.size() > 1; });
    tampered.after[0].y += 0.01;
    EXPECT_EQ(check_log({&tampered, 1}).wrong, 1U);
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
    ASSERT_FALSE(faulty.suspects.empty());
    EXPECT_EQ(text_of(faulty.suspects[0].mistake).name, "tangent-mass");
    EXPECT_TRUE(faulty.records[0].ok());  // it slides, so the tangent's mass plays no part
    EXPECT_EQ(check_text(read_text_file(ENGINE_LOGS "/mended_engine.jsonl")).wrong, 0U);
}

}  // namespace
}  // namespace carom
