// A run whose impacts a program decides.
#include "explain/law_words.hpp"
#include "program/programs.hpp"
#include "program/run_tally.hpp"
#include "scene/scene_file.hpp"
#include "session/session.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

#include <algorithm>

namespace carom {
namespace {

// The ball lands at 4 m/s after 0.1 s, and grips.
constexpr const char* bouncing_ball = R"({"gravity": [0, -10, 0], "contact": {"e": 0.8, "mu": 0.9}, "bodies": [
    {"shape": "plane"}, {"name": "ball", "shape": "sphere", "position": [0, 0.85, 0], "velocity": [1.4, -3, 0]}]})";

class DrivenRun : public testing::Test {
protected:
    void open(const std::string& scene) {
        save_atomically(folder.path() / "scene.json", scene);
        session.load(read_scene(folder.path() / "scene.json"));
    }

    void drive(const std::string& python, const CaseKinds& kinds = {.only_2d = true}) {
        save_atomically(folder.path() / "mine.py", python);
        law = std::make_shared<ProgramLaw>(
            ProgramOptions{"python3 '" + path_text(folder.path() / "mine.py") + "'", kinds, 120});
        session.editor().set_outside_law(law, "Drive");
        session.finish();
    }

    // A program that gives the ball this velocity and spin, whatever it is asked.
    void drive_with_answer(const std::string& numbers) {
        drive("import sys, random\nfor line in sys.stdin: print('@after', " + numbers + ", 0, 0, 0, flush=True)");
    }

    void play(int steps) {
        for (int step = 0; step < steps; ++step) {
            session.transport().step_forward();
            session.finish();
        }
    }

    RunTally tally() const { return tally_run(*law, session.record().impacts()); }
    const BodyState& ball() const { return session.states()[1]; }
    BodyState ghost_ball() const { return session.what_if().ghost().value_or(Ghost()).states[1]; }

    void SetUp() override {
        session.what_if().set_prediction_seconds(0);
        open(bouncing_ball);
    }

    ScratchFolder folder;
    Session session;
    std::shared_ptr<ProgramLaw> law;
};

TEST_F(DrivenRun, AFaultyFunctionMovesTheBallAndTheGhostObeysTheLaw) {
    drive(function_with_wrong_tangent_mass());
    play(12);
    EXPECT_NEAR(ball().velocity.x, 0, 1e-12);  // all of its momentum went, as if it could not turn
    EXPECT_NEAR(ghost_ball().velocity.x, 1.4 * 5 / 7, 1e-12);
    EXPECT_EQ(tally().first_difference, 1U);

    const double time = session.time();
    drive(ready_function("impulse2d.py"));
    EXPECT_EQ(session.time(), time);
    EXPECT_EQ(ball(), ghost_ball());
    EXPECT_EQ(tally().of(Decision::agrees), 1U);
    EXPECT_FALSE(tally().first_difference);

    session.editor().undo();
    session.finish();
    EXPECT_NEAR(ball().velocity.x, 0, 1e-12);
}

TEST_F(DrivenRun, TheGhostGetsTheSameThrowsThroughRewindsAndUndo) {
    drive(ready_function("impulse3d.py"), {});
    const auto throw_ball = [&](const Vec3& velocity) {
        session.transport().play();
        for (int frame = 0; frame < 8; ++frame) {
            session.editor().move_hand({.body = 1, .target = {0.1 * frame, 1.5, 0}});
            session.update(0.011);
            EXPECT_EQ(ball(), ghost_ball());
        }
        session.editor().release_hand(velocity);
        session.transport().pause();
    };
    for (int round = 0; round < 6; ++round) {
        throw_ball({1, -6, round});
        play(25);
        EXPECT_EQ(ball(), ghost_ball());
        if (round % 3 == 0) session.transport().seek(session.time() / 2);
        if (round == 1) session.editor().undo();
        if (round == 4) session.editor().restart();
        session.finish();
        EXPECT_EQ(ball(), ghost_ball());
    }
    EXPECT_GT(tally().of(Decision::agrees), 0U);

    session.editor().set_outside_law(nullptr, "Stop");
    session.finish();
    EXPECT_FALSE(session.what_if().ghost());
}

TEST_F(DrivenRun, ARewindRepeatsEvenRandomAnswersOfAProgramThatHasGone) {
    drive_with_answer("random.random(), 1 + random.random(), 0");
    play(90);
    const BodyState first = ball();
    EXPECT_GT(tally().of(Decision::differs), 2U);
    law->stop();
    session.editor().restart();
    play(90);
    EXPECT_EQ(ball(), first);
    play(60);
    EXPECT_GT(tally().of(Decision::not_running), 0U);
}

TEST_F(DrivenRun, NonsenseIsToldOfAndTheLawStandsIn) {
    for (const auto& [numbers, refusal] :
         {std::pair("'nan', 1, 0", "NaN"), std::pair("0, 'inf', 0", "infinite"), std::pair("0, 1e9, 0", "too large"),
          std::pair("0, 1, 1e300", "too large"), std::pair("1.4, -4, 0", "still closing")}) {
        open(bouncing_ball);
        drive_with_answer(numbers);
        play(12);
        EXPECT_EQ(tally().first_refused, 1U) << numbers;
        EXPECT_TRUE(mentions(std::string(tally().refusal), {refusal}));
        EXPECT_EQ(ball(), ghost_ball());
    }
}

TEST_F(DrivenRun, AFunctionThatDoesNotBounceIsAskedUntilTheBallRests) {
    drive(ready_function("impulse2d.py", "(1 + bounce) * vn", "bounce * vn"));
    play(12);
    EXPECT_NEAR(ball().position.y, 0.5, 1e-6);
    EXPECT_EQ(tally().of(Decision::differs), 3U);  // 4, 0.8 and 0.16 m/s are above the rest speed
}

TEST_F(DrivenRun, ACrashLeavesTheRestToTheLaw) {
    drive("input()\nraise ValueError('bad luck')");
    play(60);
    EXPECT_TRUE(mentions(law->failure(), {"exit status 1"}));
    EXPECT_TRUE(mentions(law->output().back(), {"ValueError: bad luck"}));
    EXPECT_EQ(tally().of(Decision::failed), 1U);
    EXPECT_EQ(tally().of(Decision::not_running), 1U);
    EXPECT_EQ(ball(), ghost_ball());
}

TEST_F(DrivenRun, SaysWhereTheFunctionWasNotUsed) {
    open(R"({"bodies": [{"shape": "plane"}, {"shape": "box", "position": [0, 0.6, 0]},
        {"shape": "sphere", "position": [3, 0.6, 0], "velocity": [0, 0, 1]},
        {"shape": "sphere", "position": [6, 0.6, 0], "f": 0.5}]})");
    drive(ready_function("impulse2d.py"), {.only_2d = true, .only_coulomb = true});
    play(12);
    EXPECT_EQ(tally().answered(), 0U);
    EXPECT_TRUE(
        mentions(tally().where_not_used(), {"resting", "1 impact with several points", "1 impact out of the x-y plane",
                                            "1 impact without ordinary friction"}));
}

TEST_F(DrivenRun, SaysThatTheElasticLawGaveWayToTheFunctionEvenWhereThatWasNotAsked) {
    open(R"({"law": "elastic", "bodies": [{"shape": "plane"}, {"shape": "box", "position": [0, 0.6, 0]},
        {"shape": "sphere", "position": [3, 0.6, 0]}]})");
    drive(ready_function("impulse2d.py"));
    play(12);
    EXPECT_EQ(tally().answered(), 1U);
    ASSERT_EQ(session.record().impacts().size(), 2U);
    for (const NumberedImpact& impact : session.record().impacts())
        EXPECT_TRUE(mentions(fallback_notice(impact.record), {"your own function"}));
}

TEST_F(DrivenRun, ALabThatHidesValuesTellsTheProgramNothing) {
    drive(ready_function("impulse2d.py"));
    Scene lab = session.scene();
    lab.lab.hidden = {"ball.mass"};
    lab.lab.is_students_copy = true;
    session.load(lab);
    EXPECT_FALSE(session.outside_law());
    session.editor().set_outside_law(law, "Drive");
    EXPECT_FALSE(session.outside_law());
    EXPECT_TRUE(session.editor().take_refusal());
}

TEST_F(DrivenRun, AStepThatWaitsForAHungProgramCanBeStopped) {
    Session window(session.scene(), {.steps = {.in_background = true, .long_after = 0.05}});
    law = std::make_shared<ProgramLaw>(ProgramOptions{.command = "sleep 1000", .timeout = 1000});
    window.editor().set_outside_law(law, "Drive");
    window.transport().play();
    while (!window.step_is_long()) window.update(0.01);
    window.stop_long_step();
    EXPECT_LE(window.time(), 0.1 + 1e-9);
    window.what_if().set_prediction_seconds(0);
    EXPECT_TRUE(abandoned_jobs_end_within(std::chrono::seconds(60)));
    EXPECT_TRUE(law->is_running());
}

}  // namespace
}  // namespace carom
