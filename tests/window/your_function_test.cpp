// The user's own function in the real window.
#include "program/programs.hpp"
#include "support/errors.hpp"
#include "window/driver.hpp"

namespace carom {
namespace {

// The ball lands after 0.1 s, and grips.
std::string ball_to_drive(const WindowDriver& window) {
    return window.write_file("ball.json", R"({"gravity": [0, -10, 0], "contact": {"e": 0.8, "mu": 0.9}, "bodies": [
        {"shape": "plane"}, {"name": "ball", "shape": "sphere", "position": [0, 0.85, 0], "velocity": [1.4, -3, 0]}]})");
}

TEST(Window, ShowsWhereYourFunctionDiffersUntilItIsMended) {
    WindowDriver window;
    const std::string source = window.write_file("mine.py", function_with_wrong_tangent_mass());
    window.start({ball_to_drive(window)});
    window.choose("Scene", "Use your own function…");
    window.type("python3 " + source);
    window.click("It is 2D");
    window.click("Start");
    window.run_until("two answers", [&] { return window.number("function.answered") >= 2; });
    EXPECT_EQ(window.number("function.first_difference"), 1);
    EXPECT_EQ(window.number("ghost"), 1);
    window.click("Show the first difference");
    window.wait_for("function.verdict", "tangent-mass");
    EXPECT_NEAR(window.number("time"), 0.1, 1e-9);

    window.write_file("mine.py", "not Python at all");
    window.key("F6");
    window.wait_until("the failure", [&] { return !window.text("function.failure").empty(); });

    window.write_file("mine.py", ready_function("impulse2d.py"));
    window.key("F6");
    window.wait_for("function.answered", "2");
    EXPECT_EQ(window.number("function.first_difference"), 0);
    EXPECT_EQ(window.text("function.failure"), "");

    window.click("Stop your function");
    window.wait_for("ghost", "0");
    EXPECT_EQ(window.text("function.command"), "");
}

TEST(Window, AnswersAndQuitsWhileYourProgramHangs) {
    WindowDriver window;
    window.start({ball_to_drive(window), "--run", "sleep 1000", "--timeout", "1000"}, Clock::wall);
    window.wait_for("long_step", "1");
    window.click("Stop");
    window.wait_for("long_step", "0");
    window.key("ctrl+q");
    EXPECT_EQ(window.wait_for_exit(), 0);
}

}  // namespace
}  // namespace carom
