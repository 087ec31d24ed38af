#include "check/log_reader.hpp"
#include "check/judge.hpp"
#include "check/log_scene.hpp"
#include "support/scratch_folder.hpp"
#include "text/errors.hpp"
#include "text/files.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

// A solid ball of 2 kg and 0.5 m lands at (7, −4, 0) with e = 0.5 and grips: it leaves at (5, 2, 0), spinning at −10.
constexpr std::string_view gripping_ball =
    R"({"point": [0, 0, 0], "normal": [0, -1, 0], "e": 0.5, "mu": 1, "b": {"static": true}, "a": {"mass": 2, )"
    R"("inertia": [0.2, 0.2, 0.2], "position": [0, 0.5, 0], "velocity": [7, -4, 0], )"
    R"("velocity_after": [5, 2, 0], "angular_velocity_after": [0, 0, -10]}})"
    "\n";

std::string ball_with(std::string_view old_text, std::string_view new_text) {
    std::string text(gripping_ball);
    return text.replace(text.find(old_text), old_text.size(), new_text);
}

Verdict first_verdict(const std::string& text) { return check_log(read_impact_log(text, "log")).records.at(0); }

void expect_right(const std::string& text) {
    const Verdict verdict = first_verdict(text);
    EXPECT_EQ(verdict.finding, Finding::matches_law) << verdict.message << '\n' << text;
}

std::string refusal_of(const std::string& text) {
    try {
        read_impact_log(text, "log");
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

TEST(LogReader, TakesJsonInEveryWrapping) {
    const std::string one(gripping_ball);
    const std::string list = "[" + one + "," + one + "]";
    const std::vector<std::string> texts{one + one, list, "{\"impacts\": " + list + "}",
                                         "// two\n" + one + "\r\n" + one, "```json\n# two\n" + one + one + "```\n"};
    for (const std::string& text : texts) {
        EXPECT_EQ(read_impact_log(text, "log").size(), 2U);
        EXPECT_TRUE(looks_like_impact_log(text));
        expect_right(text);
    }
    EXPECT_FALSE(looks_like_impact_log(R"({"description": "after", "bodies": []})"));
}

TEST(LogReader, PassesOverOtherOutputHoweverTheTextIsCut) {
    const std::string one(gripping_ball);
    const std::string text = "Starting {level 2\n[INFO] it's 60 fps\n" + one + "{\"fps\": 60}\n\n12:00:01 hit: " + one +
                             "state {x: 1\n" + one + "caf\xe9 \"\n// " + one;
    for (const std::size_t piece : {1U, 7U, 4000U}) {
        std::vector<int> lines;
        LogReader reader("log", [&](const LoggedImpact& record) { lines.push_back(record.line); });
        for (std::size_t at = 0; at < text.size(); at += piece) reader.feed(std::string_view(text).substr(at, piece));
        EXPECT_EQ(reader.finish(), 5U);
        EXPECT_EQ(lines, (std::vector{3, 6, 8}));
    }
    LogReader csv("log", [](const LoggedImpact&) {});
    csv.feed(
        "px,py,nx,ny,e,mu,ma,Ia,a.x,a.y,a.vx,a.vy,a.vx',a.vy',a.w',mb\nframe 1, 60 "
        "fps\n0,0,0,1,0.5,1,2,0.2,0,0.5,7,-4,5,2,-10,0");
    EXPECT_EQ(csv.finish(), 1U);
}

TEST(LogReader, ReadsALongFileThatPowerShellWrote) {
    std::string bytes = "\xff\xfe";
    for (int i = 0; i < 300; ++i) {
        for (const char c : gripping_ball) bytes += {c, '\0'};
    }
    const ScratchFolder folder;
    save_atomically(folder.path() / "log.txt", bytes);
    int records = 0;
    EXPECT_EQ(read_impact_file(folder.path() / "log.txt", [&](const LoggedImpact&) { ++records; }), 0U);
    EXPECT_EQ(records, 300);
}

TEST(LogReader, TakesTheWaysInWhichEnginesDescribeABody) {
    constexpr std::string_view inertia = R"("inertia": [0.2, 0.2, 0.2])";
    for (const char* other :
         {R"("shape": "sphere", "radius": 0.5)", R"("inertia": 0.2)", R"("inverse_inertia": [5, 5, 5])",
          R"("inertia": [[0.2, 0, 0], [0, 0.2, 0], [0, 0, 0.2]])", R"("shape": "box", "size": [1.0954451, 0, 9])"}) {
        expect_right(ball_with(inertia, other));
    }
    expect_right(ball_with("[0, -1, 0]", R"({"x": 0, "y": 2, "z": 0})"));
    expect_right(ball_with(R"("static": true)", R"("mass": 0)"));
    expect_right(ball_with(R"("static": true)", R"("invMass": 0, "velocity": [0, 0, 0])"));
    expect_right(ball_with(R"("mu": 1)", R"("mu": Infinity, "frame": 12, "tags": [1,2,3,4,5,6,7,8,9,10,11,12])"));
    expect_right(ball_with("\"e\"", "\"restitution\""));
}

TEST(LogReader, TakesAnInverseTensorInEitherAxes) {
    // Without friction, r × n = (0, 0, 1), so k_n = 1 + 2 and j_n = 3; the spin becomes 3 I⁻¹ (0, 0, 1).
    const std::string start =
        R"({"point": [1, 0, 0], "normal": [0, 1, 0], "e": 0.5, "mu": 0, "b": {"static": true}, "a": {"mass": 1, )"
        R"("position": [0, 0, 0], "velocity": [0, -6, 0], "velocity_after": [0, -3, 0], "angular_velocity_after": [3, 0, 6], )";
    const std::string tensor = "[[2, 0, 1], [0, 1, 0], [1, 0, 2]]}}";
    const std::string turned = R"("orientation": {"axis": [1, 2, 3], "degrees": 50}, )";
    expect_right(start + R"("inverse_inertia": )" + tensor);
    expect_right(start + turned + R"("invInertiaWorld": )" + tensor);
    EXPECT_NE(first_verdict(start + turned + R"("inverse_inertia": )" + tensor).message.find("in world axes already"),
              std::string::npos);
}

TEST(LogReader, TakesA2dEngineWithItsDiscs) {
    // A disc keeps 2/3 of its speed, where a ball keeps 5/7.
    const std::string start =
        R"({"point": [0, 0], "normal": [0, 1], "e": 0.5, "mu": 1, "a": {"static": true}, "b": {"mass": 2, "shape": "circle", )"
        R"("radius": 0.5, "angle": 0.3, "position": [0, 0.5], "velocity": [21, -8], "angular_velocity": 0, )";
    expect_right(start + R"("velocity_after": [14, 4], "angular_velocity_after": -28}})");
    const Verdict as_ball = first_verdict(start + R"("velocity_after": [15, 4], "angular_velocity_after": -30}})");
    EXPECT_FALSE(as_ball.ok());
    EXPECT_NE(as_ball.message.find("a ball's inertia"), std::string::npos) << as_ball.message;
}

TEST(LogReader, TakesCsvAsSpreadsheetsSaveIt) {
    expect_right(
        "point_x,point_y,normal_x,normal_y,e,mu,a_name,a_mass,a_inertia,a_position_x,a_position_y,a_velocity_x,a_"
        "velocity_y,"
        "a_velocity_after_x,a_velocity_after_y,a_angular_velocity_after,b_static,b_mass\r\n"
        "0,0,0,1,0.5,1,\"a,\"\"b\"\"\",2,2.00E-01,0,0.5,7,-4,5,2,-10,TRUE,\r\n,,,,,,,,,,,,,,,,,\r\n");
    expect_right(
        "sep=;\npx;py;pz;nx;ny;nz;e;mu;mass_a "
        "(kg);Ia;a.x;a.y;a.z;vax;vay;vaz;a_vx_after;a_vy_after;a_vz_after;a.wz.after;mb\n"
        "0;0;0;0;1;0;0,5;1;2;0,2;0;0,5;0;7;-4;0;5;2;0;-10;0\n");
    expect_right(
        "point\tnormal\te\tmu\tbodyA.mass\tbodyA.inertia\tbodyA.position\tbodyA.velocity\tbodyA.velocityAfter\tbodyA."
        "angularVelocityAfter\tb.static\n"
        "(0, 0, 0)\t(0, 1, 0)\t0.5\t1\t2\t0.2\t0 0.5 0\t[7,-4,0]\t(5, 2, 0)\t(0, 0, -10)\t1");
}

TEST(LogReader, FindsTheHeaderOfACsv) {
    const std::string table =
        "px,py,nx,ny,e,mu,ma,Ia,a.x,a.y,a.vx,a.vy,a.vx',a.vy',a.w',mb\n0,0,0,1,0.5,1,2,0.2,0,0.5,7,-4,5,2,-10,0\n";
    for (const std::string& text : {"Impacts; level 2; run 7\n\n" + table, "# " + table, "```csv\n" + table + "```\n"})
        expect_right(text);
}

TEST(LogReader, TakesNanAsEveryLanguagePrintsIt) {
    const std::string log =
        ball_with(R"([7, -4, 0], "velocity_after": [5, 2, 0])", R"([0, -4, 0], "velocity_after": [?,?, ?])") +
        ball_with("[7,", "[?,");
    for (const char* nan : {"nan", "-nan", "NaN", "-nan(ind)", "1.#QNAN", "-1.#IND00", "null", "\"NaN\""}) {
        std::string text;
        for (const char c : log) c == '?' ? text.append(nan) : text.append(1, c);
        const LogVerdict verdict = check_log(read_impact_log(text, "log"));
        EXPECT_EQ(verdict.records.at(0).mistake_name(), "zero-slip") << nan;
        EXPECT_EQ(verdict.records.at(1).finding, Finding::spoilt) << nan;
    }
}

TEST(LogReader, ToleranceFollowsTheDigitsGiven) {
    EXPECT_TRUE(first_verdict(ball_with("[5, 2, 0]", "[5.0001, 2.0000, 0.0000]")).ok());
    EXPECT_FALSE(first_verdict(ball_with("[5, 2, 0]", "[5.0001000000001, 2, 0]")).ok());
    EXPECT_FALSE(first_verdict(ball_with("[5, 2, 0]", "[5.0200, 2.0000, 0.0000]")).ok());
}

TEST(LogReader, AMomentThatRoundsToZeroIsNoFalseAlarm) {
    // A solid ball of 5 g and 1 cm, whose moment is 2e-7. It grips, and so keeps 5/7 of its speed.
    const std::string marble =
        R"({"point": [0, 0, 0], "normal": [0, 1, 0], "e": 0.5, "mu": 1, "b": {"static": true}, "a": {"mass": 0.0050, )"
        R"("inertia": [0.0000, 0.0000, 0.0000], "position": [0, 0.0100, 0], "velocity": [7.0000, -4.0000, 0], )";
    const auto verdict_with = [&](const std::string& velocity, const std::string& spin) {
        return first_verdict(marble + R"("velocity_after": )" + velocity + R"(, "angular_velocity_after": )" + spin +
                             "}}");
    };
    EXPECT_TRUE(verdict_with("[5.0000, 2.0000, 0]", "[0, 0, -500.0000]").ok());
    EXPECT_EQ(verdict_with("[9.0000, 2.0000, 0]", "[0, 0, 500.0000]").mistake_name(), "friction-sign");
    EXPECT_TRUE(verdict_with("[1.0000, 2.0000, 0]", "[0, 0, 0]").ok());  // one that really cannot turn slides
}

TEST(LogReader, BodiesThatPartNeedNoImpulse) {
    const std::string rest = R"(, "velocity_after": [5, 2, 0], "angular_velocity_after": [0, 0, -10])";
    EXPECT_EQ(first_verdict(ball_with("[7, -4, 0]" + rest, R"([7, 4, 0], "velocity_after": [7, 4, 0])")).finding,
              Finding::not_closing);
    EXPECT_FALSE(first_verdict(ball_with(rest, R"(, "velocity_after": [7, -4, 0])")).ok());

    const auto warns = [](const std::string& text) {
        return check_log(read_impact_log(text, "log")).summary.message().find("already parting") != std::string::npos;
    };
    EXPECT_TRUE(warns(ball_with("[7, -4, 0]" + rest, R"([0, 4, 0], "velocity_after": [0, -2, 0])")));
    EXPECT_FALSE(warns(std::string(gripping_ball)));
}

TEST(LogReader, RefusesMalformedRecordsWithTheLineAndTheCause) {
    const std::vector<std::array<std::string_view, 3>> faults{
        {"\"mass\": 2", "\"mass\": -2", "a.mass"},
        {"\"mass\": 2, ", "", "a.mass: is missing"},
        {"\"mass\": 2", "\"mass\": \"heavy\"", "heavy"},
        {"[0, -1, 0]", "[0, 0, 0]", "normal: must not be zero"},
        {"\"e\": 0.5", "\"e\": 7", "from 0 to 1"},
        {"\"e\": 0.5, ", "", "e: is missing"},
        {"\"mu\"", "\"friction\"", "ambiguous"},
        {"\"velocity\"", "\"velocty\"", "did you mean \"a.velocity\""},
        {"[7, -4, 0]", "[7, -4]", "needs 3 numbers"},
        {"[7, -4, 0]", "[nan, -4, 0]", "finite"},
        {"\"velocity_after\": [5, 2, 0], ", "", "a.velocity_after: is missing"},
        {"\"inertia\": [0.2, 0.2, 0.2], ", "", "a.inertia: is missing"},
        {"\"b\": {\"static\": true}, ", "", "b.mass: is missing"},
        {"\"static\": true", R"("static": true, "angular_velocity": [0, 0, 1])", "b.position: is missing"},
        {"\"mu\": 1,", "\"mu\": 1 2,", ""},
    };
    for (const auto& [old_text, new_text, cause] : faults) {
        const std::string message = refusal_of(std::string(gripping_ball) + ball_with(old_text, new_text));
        EXPECT_TRUE(message.starts_with("log:2:") && message.find(cause) != std::string::npos)
            << message << " for " << cause;
    }
    EXPECT_NE(refusal_of("nx,ny,e\n1,0\n").find("log:2: has 2 cells"), std::string::npos);
    EXPECT_NE(refusal_of("hello\n").find("log:1:"), std::string::npos);
    EXPECT_NE(refusal_of(" \n").find("no impact records"), std::string::npos);
    EXPECT_NE(refusal_of(R"({"bodies": []})").find("is a scene"), std::string::npos);
}

TEST(LogReader, AnyCutOfARecordIsRefusedOrRead) {
    for (std::size_t length = 1; length + 2 < gripping_ball.size(); ++length) {
        EXPECT_NE(refusal_of(std::string(gripping_ball.substr(0, length))), "accepted");
    }
}

TEST(LogScene, GivesABallItsRadiusAndItsOutcome) {
    const LoggedImpact record = read_impact_log(gripping_ball, "log").at(0);
    const Scene scene = scene_after(record, record.after).value_or(Scene());
    ASSERT_EQ(scene.bodies.size(), 2U);
    EXPECT_EQ(scene.bodies[0].model.shape, Shape::sphere(0.5));
    EXPECT_EQ(scene.bodies[0].state.velocity, Vec3(5, 2, 0));
    EXPECT_EQ(scene.bodies[1].model.shape, Shape::plane({0, 1, 0}));
    EXPECT_FALSE(scene_after(record, {Vec3(std::nan(""))}));
}

}  // namespace
}  // namespace carom
