// Time, what-if and the plots, in the real window.
#include "window/driver.hpp"

#include <gtest/gtest.h>

#include <fstream>

namespace carom {
namespace {

// No gravity, and the box is far off, so the impact is still to come when the run is paused.
constexpr const char* distant_box = R"({
  "gravity": [0, 0, 0], "contact": {"e": 0.8, "f": 1}, "rest_speed": 0,
  "camera": {"target": [0, 0, 0], "distance": 8, "side_view": true, "yaw": 0, "pitch": 0},
  "bodies": [
    {"name": "ball", "shape": "sphere", "radius": 0.3, "mass": 1, "position": [-2, 0, 0]},
    {"name": "box", "shape": "box", "size": [1, 2, 2], "mass": 3, "position": [12, 0, 0]}]})";

void wait_for_seek(WindowDriver& window) { window.wait_for("seeking", "0"); }

TEST(Window, AThrowIsFollowedToItsImpactAndScrubbedBack) {
    WindowDriver window;
    window.start({window.write_file("scene.json", distant_box)});
    const Vec2 ball = window.find("body ball");
    window.flick(ball, ball + Vec2(1.2 * window.number("pixels_per_metre"), 0), 0.4);
    window.pass_time(0.1);
    window.key("space");
    window.click("Next impact");
    window.wait_for("selected_impact", "1");
    wait_for_seek(window);

    // They touch, and the impulse of 1 kg on 3 kg has just acted.
    const double instant = window.number("time");
    const double speed = window.vector("last_impact.ball.before").x;
    const std::string at_impact = window.text("ball.position") + window.text("ball.velocity");
    EXPECT_EQ(instant, window.number("last_impact.time"));
    EXPECT_NEAR(window.vector("ball.position").x, 12 - 0.5 - 0.3, 1e-6);
    EXPECT_NEAR(window.vector("ball.velocity").x, speed * (1 - 3 * 0.8) / 4, 1e-3 * speed);
    EXPECT_EQ(window.text("panel.right"), "Impacts");
    EXPECT_EQ(window.number("timeline.marks"), 1) << "the throw";

    window.drag(window.find("timeline cursor"), window.find("timeline start") - Vec2(2, 0));
    wait_for_seek(window);
    EXPECT_EQ(window.number("time"), 0);
    EXPECT_EQ(window.vector("ball.position"), Vec3(-2, 0, 0));
    EXPECT_EQ(window.number("impacts"), 0);

    window.click("tick 1");
    wait_for_seek(window);
    EXPECT_EQ(window.number("time"), instant);
    EXPECT_EQ(window.text("ball.position") + window.text("ball.velocity"), at_impact);
}

constexpr const char* falling_ball = R"({
  "contact": {"e": 0.5}, "bodies": [{"shape": "plane"}, {"name": "ball", "shape": "sphere", "position": [0, 2.5, 0]}]})";

TEST(Window, DrawsAndAnswersDuringALongStepAndAbandonsIt) {
    WindowDriver window(800, 500);
    const std::string file = window.write_file("scene.json", R"({"gravity": [0, 0, 0], "time_step": 0.01,
        "stop_at": 0.5, "bodies": [{"name": "ball", "shape": "sphere", "velocity": [2, 0, 0]}]})");
    window.start({file, "--paused"}, Clock::wall, {{"CAROM_TEST_LONG_STEP", "20"}});
    window.key("space");
    window.wait_for("long_step", "1");
    const double frame = window.number("frame");
    window.wait_until("more frames", [&] { return window.number("frame") > frame + 2; });
    window.click("Side view");
    EXPECT_EQ(window.text("camera.side_view"), "1");
    EXPECT_EQ(window.text("long_step"), "1");
    const double shown = window.number("time");
    EXPECT_LE(shown, 0.2 + 1e-9);

    window.click("Stop");
    window.wait_for("long_step", "0");
    EXPECT_EQ(window.text("playing"), "0");
    EXPECT_NEAR(window.number("time"), shown, 1e-9);
    EXPECT_NEAR(window.vector("ball.position").x, 2 * shown, 1e-9);

    window.key("space");
    window.wait_until("the end", [&] { return window.number("time") > 0.49 && window.text("playing") == "0"; });
    EXPECT_NEAR(window.vector("ball.position").x, 1, 1e-9) << "the abandoned step leaves no trace";
}

TEST(Window, AnImpactFollowsTheSliderBesideAGhostAndThePlotsExport) {
    WindowDriver window;
    window.start({window.write_file("scene.json", falling_ball), "--paused"});
    window.wait_for("predicted_paths", "1");
    window.click("Next impact");
    window.click("Ghost");
    EXPECT_EQ(window.number("ghost"), 1);

    const double landing_speed = std::sqrt(2 * 9.81 * 2);
    window.drag_slider("e", 0.9);
    EXPECT_NEAR(window.vector("ball.velocity").y, 0.9 * landing_speed, 1e-5);
    window.key("ctrl+z");
    EXPECT_NEAR(window.vector("ball.velocity").y, 0.5 * landing_speed, 1e-5);

    window.click("Plots");
    window.click("Export CSV…");
    window.click("Save");
    const std::filesystem::path csv = window.folder() / "plots.csv";
    window.wait_until("the file", [&] { return std::filesystem::exists(csv); });
    std::ifstream file(csv);
    std::string line;
    std::getline(file, line);
    EXPECT_TRUE(line.starts_with("t,kinetic,potential,")) << line;
    std::getline(file, line);
    EXPECT_NE(line.find(",ball,0,2.5,0,0,0,0,0,0,0,ground,"), std::string::npos) << line;
}

}  // namespace
}  // namespace carom
