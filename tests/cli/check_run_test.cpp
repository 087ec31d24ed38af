// carom check --run, with programs that are right, faulty and misbehaved.
#include "cli/shell.hpp"
#include "program/programs.hpp"

namespace carom {
namespace {

class CheckRun : public CommandLine {
protected:
    ShellResult check(const std::string& python, const std::string& options) {
        put("mine.py", python);
        return shell("carom check --run 'python3 mine.py' --timeout 120 " + options);
    }
};

TEST_F(CheckRun, PassesARightFunctionThatPrintsOtherThings) {
    const ShellResult result =
        check(ready_function(
                  "impulse3d.py", "        function(a, b,",
                  "        print('debug'); print('e', q[6], file=sys.stderr); print('no end', end=''); function(a, b,"),
              "--summary");
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_TRUE(mentions(result.out, {R"("verdict": "right")"}));
    EXPECT_TRUE(mentions(result.err, {"debug", "e 0.5"}));
}

TEST_F(CheckRun, NamesTheMistakeOfAFaultyFunction) {
    const std::string faulty = ready_function("impulse3d.py", "cross(a.spin, ra)), add(b.velocity, cross(b.spin, rb))",
                                              "cross(ra, a.spin)), add(b.velocity, cross(rb, b.spin))");
    const ShellResult result = check(faulty, "--summary");
    EXPECT_EQ(result.status, 1) << result.err;
    EXPECT_TRUE(mentions(result.out, {R"("mistakes": ["cross-order"])"}));
    EXPECT_TRUE(mentions(check(function_with_wrong_tangent_mass(), "--2d").out, {"grip: ball", "tangent-mass"}));
}

TEST_F(CheckRun, AFunctionWithoutFIsRightOnTheCoulombCases) {
    const std::string coulomb = ready_function("impulse2d.py", "*q[:7]", "*q[:6]");
    EXPECT_EQ(check(coulomb, "--2d --coulomb").status, 0);
    const ShellResult result = check(coulomb, "--2d --json");
    EXPECT_TRUE(mentions(result.out, {R"({"ok": true)", R"({"ok": false)"}));
}

TEST_F(CheckRun, ToleranceForgivesASmallError) {
    const std::string rough =
        ready_function("impulse2d.py", "sign * body.inverse_inertia", "1.002 * sign * body.inverse_inertia");
    EXPECT_FALSE(mentions(check(rough, "--2d --summary").out, {R"("verdict": "right")"}));
    EXPECT_TRUE(mentions(check(rough, "--2d --summary --tolerance 0.01").out, {R"("verdict": "right")"}));
}

TEST_F(CheckRun, NonsenseIsJudgedWrong) {
    for (const std::string number : {"nan", "1e300", "0"}) {
        const ShellResult result =
            shell("carom check --2d --run 'while read q; do echo @after " + number + " -9 0 0 0 0; done'");
        EXPECT_EQ(result.status, 1) << number << result.out << result.err;
    }
}

TEST_F(CheckRun, SaysHowAProgramMisbehaves) {
    const auto run = [](const std::string& command) { return "carom check --2d --run '" + command + "'"; };
    EXPECT_TRUE(refuses(run("./no-such-program"), {"could not be found"}));
    EXPECT_TRUE(refuses(run("read q; kill -SEGV $$"), {"segmentation fault", "case 1, \"drop\""}));
    EXPECT_TRUE(refuses(run("echo oops >&2; exit 3"), {"oops", "exit status 3"}));
    EXPECT_TRUE(refuses(run("read q; echo @after 0 2 0 0 0 0"), {"ended after 1 answer", "go on answering"}));
    EXPECT_TRUE(refuses(run("read q; echo @after 1 2"), {"2 numbers, not 6"}));
    EXPECT_TRUE(refuses(run("read q; echo @after 0,5 2 0 0 0 0"), {"\"0,5\"", "decimal points"}));
    EXPECT_TRUE(refuses(run("yes @after 0 2 0 0 0 0"), {"not asked for"}));
    EXPECT_TRUE(refuses(run("yes chatter") + " --timeout 120", {"floods"}));
    EXPECT_TRUE(refuses(run("yes | tr -d \"\\n\"") + " --timeout 120", {"never ends a line"}));
    EXPECT_TRUE(refuses("carom check --run 'read q; echo @after 0 2 0 0 0 0'", {"--2d"}));
}

TEST_F(CheckRun, TellsAHangFromOutputThatIsNotFlushed) {
    EXPECT_TRUE(refuses("carom check --run 'sleep 1000' --timeout 0.05", {"no answer within 0.05 s"}));
    EXPECT_TRUE(refuses("carom check --run 'sed s/^/@after/' --timeout 0.05", {"Flush standard output"}));
}

TEST_F(CheckRun, RefusesOptionsThatMakeNoSense) {
    EXPECT_TRUE(refuses("carom check", {"FILE", "--run"}));
    EXPECT_TRUE(refuses("carom check drop.json --run true", {"not both"}));
    EXPECT_TRUE(refuses("carom check drop.json --2d", {"--run"}));
    EXPECT_TRUE(refuses("carom check --run ' '", {"needs a command"}));
    EXPECT_TRUE(refuses("carom check --run true --timeout 0", {"--timeout"}));
}

}  // namespace
}  // namespace carom
