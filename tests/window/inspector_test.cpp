// The worked impact, a lasting contact and another engine's log, in the real window.
#include "check/judge.hpp"
#include "check/log_reader.hpp"
#include "text/files.hpp"
#include "window/driver.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

// A plank that lands on a corner in 3D needs the longest lines that the board has.
constexpr const char* ball_and_plank = R"({
  "contact": {"e": 0.5, "mu": 0.3}, "gravity": [0, -10, 0],
  "bodies": [
    {"name": "floor", "shape": "plane"},
    {"name": "%s##x", "shape": "sphere", "radius": 0.5, "mass": 2, "position": [-2, 0.5, 0], "velocity": [1, -4, 0]},
    {"name": "plank", "shape": "box", "size": [2, 0.2, 0.6], "position": [2, 0.9, 0], "velocity": [3, -4, 1],
     "orientation": {"axis": [1, 2, 3], "degrees": 50}, "angular_velocity": [1, 2, 3]},
    {"name": "crate", "shape": "box", "mass": 3, "position": [0, 0.5, -4]}]})";

TEST(Window, WorksOutAnImpactAndAContact) {
    WindowDriver window;
    window.start({window.write_file("scene.json", ball_and_plank)});
    window.run_until("two impacts", [&] { return window.number("impacts") >= 2; });
    window.key("space");
    window.click("Impacts tab");
    window.move(window.find("Impacts") + Vec2(0, 200));
    window.scroll(20);
    window.click("impact row 1");
    window.wait_for("inspector.title", "%s##x → floor");
    EXPECT_NEAR(window.number("inspector.normal"), 1.5 * 2 * 4, 1e-9);
    window.move(window.find("term j_n"));
    window.wait_for("inspector.lit", "j_n");

    window.click("Later impact");
    window.wait_for("inspector.title", "plank → floor");
    EXPECT_LE(window.number("inspector.overflow"), 1);
    window.click("Case");
    window.key("ctrl+a");
    window.type(path_text(window.folder() / "case.jsonl"));
    window.key("Return");
    window.wait_until("the case", [&] { return std::filesystem::exists(window.folder() / "case.jsonl"); });
    EXPECT_EQ(check_log(read_impact_log(read_text_file(window.folder() / "case.jsonl"), "case")).summary.wrong, 0U);

    window.click("List");
    window.click("Lasting contacts");
    window.click("crate → floor");
    window.wait_for("inspector.verdict", "holds");
    EXPECT_NEAR(window.number("inspector.normal"), 30, 1e-6);
}

TEST(Window, OpensTwoCartsAtTheSchoolLevel) {
    WindowDriver window;
    window.start({window.write_file("carts.json", R"({"contact": {"e": 0.5, "mu": 0}, "bodies": [{"shape": "plane"},
        {"name": "red", "shape": "box", "mass": 2, "position": [-1, 0.5, 0], "velocity": [3, 0, 0]},
        {"name": "blue", "shape": "box", "position": [1, 0.5, 0]}]})"),
                  "--paused"});
    window.key("n");
    window.wait_for("inspector.level", "school");
    EXPECT_LE(window.number("inspector.overflow"), 1);
    window.click("Full working");
    window.wait_for("inspector.level", "full");
    EXPECT_NEAR(window.number("inspector.normal"), 1.5 * 3 / (1 / 2.0 + 1), 1e-6);
}

TEST(Window, LooksInsideAnImpactUnderTheChosenLaw) {
    WindowDriver window;
    window.start({window.write_file("ball.json", R"({"contact": {"e": 1, "mu": 0.5}, "gravity": [0, 0, 0], "bodies": [
        {"shape": "plane"}, {"name": "ball", "shape": "sphere", "mass": 2, "position": [0, 1, 0], "velocity": [3.5, -4, 0]}]})"),
                  "--paused"});
    window.click("Impact law");
    window.click("Elastic");
    window.key("n");

    // It opens at the peak of the force, which is half way through an impact that loses nothing.
    window.find("contact patch");
    EXPECT_NEAR(window.number("inside.impulse"), 2 * 4, 0.2);
    const double peak = window.number("inside.force");
    const Vec2 chart = window.find("Force chart");
    window.drag(chart, chart + Vec2(160, 0));
    EXPECT_NEAR(window.number("inside.impulse"), 2 * 2 * 4, 1e-6);
    EXPECT_LT(window.number("inside.force"), 0.01 * peak);
    window.click("CSV");
    window.key("ctrl+a");
    window.type(path_text(window.folder() / "force.csv"));
    window.key("Return");
    window.wait_until("the curves", [&] { return std::filesystem::exists(window.folder() / "force.csv"); });
    EXPECT_TRUE(read_text_file(window.folder() / "force.csv").starts_with("t,force_n,force_t"));

    // The slip stops once friction has given 2/7 m u, at a normal impulse of that over μ.
    window.key("r");
    window.click("Impact law");
    window.click("Stronge");
    window.key("n");
    window.click("slip stops");
    EXPECT_NEAR(window.number("inside.impulse"), 2.0 / 7 * 2 * 3.5 / 0.5, 1e-9);
    window.click("All laws");
    window.find("energy under each law");
}

TEST(Window, ShowsAnEnginesLogWithItsOutcomeAsAGhost) {
    // The ball should leave at (5, 2, 0) and spin at −10. The second record forgets the spin.
    const std::string start =
        R"({"point": [0, 0, 0], "normal": [0, 1, 0], "e": 0.5, "mu": 1, "b": {"static": true}, "a": {"mass": 2, "inertia": 0.2, )"
        R"("position": [0, 0.5, 0], "velocity": [7, -4, 0], "velocity_after": [5, 2, 0], "angular_velocity_after": )";
    WindowDriver window;
    window.start({window.write_file("log.jsonl", start + "[0, 0, -10]}}\n" + start + "[0, 0, 0]}}\n")});
    window.wait_for("log.record", "2");
    EXPECT_EQ(window.text("log.verdict"), "spin-not-applied");
    EXPECT_EQ(window.number("log.ghost"), 1);
    EXPECT_NEAR(window.vector("a.velocity").x, 5, 1e-9);
    window.click("Previous record");
    window.wait_for("log.verdict", "right");
}

}  // namespace
}  // namespace carom
