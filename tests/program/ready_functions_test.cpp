// Every ready function of the manual against the solver, through the protocol and through its own logger.
#include "check/judge.hpp"
#include "check/log_reader.hpp"
#include "program/programs.hpp"
#include "program/protocol.hpp"
#include "program/user_program.hpp"
#include "support/dice.hpp"
#include "support/scratch_folder.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

struct ReadyFunction {
    std::string name;
    std::string file;
    std::string command;
};

GivenBody random_body(Dice& dice, const Vec3& point, bool in_2d) {
    const Vec3 along = in_2d ? Vec3(1, 1, 0) : Vec3(1);
    const Vec3 about = in_2d ? Vec3(0, 0, 1) : Vec3(1);
    const double mass = dice.spread(0.05, 20);
    const Vec3 size = Vec3(1.1) + dice.vector(1);
    const Quat turn = turn_by(about * dice.vector(3));
    return {mass,
            solid_inertia(Shape::box(size), mass).moments,
            Vec3(0),
            {point + turn * (along * size * dice.vector(0.5)), turn, along * dice.vector(5), about * dice.vector(8)}};
}

GivenImpact random_impact(Dice& dice, bool in_2d) {
    const Vec3 along = in_2d ? Vec3(1, 1, 0) : Vec3(1);
    GivenImpact given{.point = along * dice.vector(10), .normal = glm::normalize(along * dice.vector(1))};
    given.e = dice.chance(0.3) ? dice.below(2) : dice.between(0, 1);
    given.f = dice.chance(0.7) ? 0 : std::min(1.0, dice.between(-1, 1.3));
    given.mu = dice.chance(0.1) ? 0 : dice.chance(0.1) ? unlimited : dice.spread(0.02, 3);
    given.rotation = dice.chance(0.9);
    given.bodies = {random_body(dice, given.point, in_2d), random_body(dice, given.point, in_2d)};
    if (dice.chance(0.4)) given.bodies[1] = {infinity, Vec3(infinity), Vec3(0), {}};
    if (normal_towards_b(given) < 0) given.normal = -given.normal;
    return dice.chance(0.95) ? facing_closing(given) : given;
}

class ReadyFunctions : public testing::TestWithParam<ReadyFunction> {};

TEST_P(ReadyFunctions, GiveTheSolversAnswerAndLogIt) {
    const ScratchFolder folder;
    const auto& [name, file, command] = GetParam();
    const bool in_2d = name.ends_with("2D");
    save_atomically(folder.path() / file, ready_function(file));
    std::string log;
    UserProgram program({.command = "cd '" + path_text(folder.path()) + "' && " + command + " --log", .timeout = 120},
                        [&](std::string_view line) { log.append(line).push_back('\n'); });

    std::vector<GivenImpact> impacts;
    for (const ImpactCase& one : impact_cases({.only_2d = in_2d})) impacts.push_back(one.given);
    for (Dice dice(14); impacts.size() < 400;) impacts.push_back(random_impact(dice, in_2d));
    std::array<int, 3> states{};
    int lowered = 0;
    for (const GivenImpact& given : impacts) {
        const std::string question = question_line(given, in_2d);
        program.ask(question);
        std::optional<std::string> answer;
        while (!answer) answer = program.answer(TimeLimit(1));
        const Velocities after = logged_answer(given, *answer, in_2d).after;
        const ImpactRecord right = right_record(given);
        const Velocities error{after[0] - right.a.velocity_after, after[1] - right.a.angular_velocity_after,
                               after[2] - right.b.velocity_after, after[3] - right.b.angular_velocity_after};
        const double energy = energy_of(given, motion_before(given));
        EXPECT_LE(std::sqrt(energy_of(given, error) / energy), 1e-8) << question;
        EXPECT_LE(energy_of(given, after), energy * (1 + 1e-10)) << question;
        ++states[static_cast<std::size_t>(right.solution.state)];
        lowered += right.solution.e_used < given.e ? 1 : 0;
    }
    for (const int count : states) EXPECT_GT(count, 20);
    EXPECT_GT(lowered, 0);

    const std::vector<LoggedImpact> records = read_impact_log(log, file);
    ASSERT_EQ(records.size(), impacts.size());
    const LogSummary summary = check_log(records).summary;
    EXPECT_EQ(summary.outcome, LogOutcome::right) << summary.message();
    EXPECT_TRUE(summary.notes.empty()) << summary.message();
}

INSTANTIATE_TEST_SUITE_P(
    Manual, ReadyFunctions,
    testing::Values(ReadyFunction{"C2D", "impulse2d.c", "cc -std=c99 impulse2d.c -lm && ./a.out"},
                    ReadyFunction{"C3D", "impulse3d.c", "cc -std=c99 impulse3d.c -lm && ./a.out"},
                    ReadyFunction{"CSharp2D", "Impulse2D.cs", "mcs Impulse2D.cs && mono Impulse2D.exe"},
                    ReadyFunction{"CSharp3D", "Impulse3D.cs", "mcs Impulse3D.cs && mono Impulse3D.exe"},
                    ReadyFunction{"JavaScript2D", "impulse2d.js", "node impulse2d.js"},
                    ReadyFunction{"JavaScript3D", "impulse3d.js", "node impulse3d.js"},
                    ReadyFunction{"Python2D", "impulse2d.py", "python3 impulse2d.py"},
                    ReadyFunction{"Python3D", "impulse3d.py", "python3 impulse3d.py"}),
    [](const auto& one) { return one.param.name; });

}  // namespace
}  // namespace carom
