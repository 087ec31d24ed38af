// The hand and the sliders, in the real window.
#include "window/driver.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

// No gravity, so that a throw is a straight line.
constexpr const char* ball_and_box = R"({
  "name": "Target practice", "gravity": [0, 0, 0], "contact": {"e": 0.9, "f": 1}, "rest_speed": 0,
  "camera": {"target": [0, 0, 0], "distance": 8, "side_view": true, "yaw": 0, "pitch": 0},
  "bodies": [
    {"name": "ball", "shape": "sphere", "radius": 0.3, "mass": 1, "position": [-2, 0, 0]},
    {"name": "box", "shape": "box", "size": [1, 2, 2], "mass": 3, "position": [1.5, 0, 0]}]})";

// Returns the ball's velocity just before it meets the box.
Vec3 throw_ball_at_box(WindowDriver& window) {
    const Vec2 ball = window.find("body ball");
    window.flick(ball, ball + Vec2(1.2 * window.number("pixels_per_metre"), 0), 0.3);
    window.run_until("the impact", [&] { return window.number("impacts") > 0; });
    return window.vector("last_impact.ball.before");
}

// Head on, 1 kg against 3 kg at rest.
void expect_rebound(const WindowDriver& window, const Vec3& thrown, double e) {
    // The speed is taken over about 0.1 s of the stroke, between places that are rounded to pixels.
    EXPECT_NEAR(thrown.x, 1.2 / 0.3, 1.5 / window.number("pixels_per_metre") / 0.1);
    EXPECT_EQ(thrown.y, 0);
    EXPECT_EQ(thrown.z, 0);
    EXPECT_NEAR(window.vector("last_impact.ball.after").x, thrown.x * (1 - 3 * e) / 4, 1e-3 * thrown.x);
    EXPECT_NEAR(window.vector("last_impact.box.after").x, thrown.x * (1 + e) / 4, 1e-3 * thrown.x);
}

TEST(Window, AThrownBallReboundsAsTheSliderSays) {
    WindowDriver window;
    window.start({window.write_file("scene.json", ball_and_box)});
    EXPECT_EQ(window.text("scene"), "Target practice");
    EXPECT_EQ(window.vector("ball.velocity"), Vec3(0));

    expect_rebound(window, throw_ball_at_box(window), 0.9);
    EXPECT_LT(window.vector("last_impact.ball.after").x, 0) << "a lively ball comes back";

    window.drag_slider("e", 0.2);
    EXPECT_EQ(window.number("e"), 0.2);
    window.key("r");
    window.wait_for("ball.position", "-2 0 0");

    expect_rebound(window, throw_ball_at_box(window), 0.2);
    EXPECT_GT(window.vector("last_impact.ball.after").x, 0) << "a dead one follows the box";
}

TEST(Window, TheMousesWayToABodyDoesNotMoveIt) {
    WindowDriver window;
    window.start({window.write_file("scene.json", ball_and_box)});
    const Vec2 ball = window.find("body ball");
    window.move(ball - Vec2(0, 200));
    window.move(ball);
    window.press();
    window.pass_time(0.025);
    window.move(ball + Vec2(12, 0));
    window.pass_time(0.05);
    EXPECT_EQ(window.text("gesture"), "body");
    EXPECT_GT(window.vector("ball.position").x, -2);
    EXPECT_NEAR(window.vector("ball.position").y, 0, 1 / window.number("pixels_per_metre"));
}

constexpr const char* ball_and_wall = R"({
  "contact": {"e": 0}, "camera": {"target": [0, 1, 0], "distance": 8, "side_view": true, "yaw": 0, "pitch": 0},
  "bodies": [
    {"name": "floor", "shape": "plane"},
    {"name": "ball", "shape": "sphere", "radius": 0.25, "position": [-2, 0.25, 0]},
    {"name": "wall", "shape": "box", "size": [0.02, 20, 4], "static": true}]})";

TEST(Window, TheHandCannotForceABodyThroughAWall) {
    WindowDriver window;
    window.start({window.write_file("scene.json", ball_and_wall)});
    const Vec2 ball = window.find("body ball");
    window.move(ball);
    window.press();
    window.move(ball + Vec2(4, -1) * window.number("pixels_per_metre"));
    const double start = window.number("time");
    window.run_until("two seconds of pulling", [&] { return window.number("time") > start + 2; });
    EXPECT_EQ(window.text("gesture"), "body");
    EXPECT_NEAR(window.vector("ball.position").x, -0.26, 1e-3);
    EXPECT_GT(window.vector("ball.position").y, 0.5);
    EXPECT_NEAR(window.vector("ball.position").z, 0, 1e-9);
}

TEST(Window, TheWheelMovesAHeldBodyAwayAndEscapeTakesTheDragBack) {
    WindowDriver window;
    window.start({window.write_file("scene.json", R"({"gravity": [0, 0, 0],
        "camera": {"target": [0, 0, 0], "yaw": 0, "pitch": 0, "distance": 8},
        "bodies": [{"name": "ball", "shape": "sphere", "radius": 0.3}]})")});
    window.move(window.find("body ball"));
    window.press();
    window.run_until("the press to become a hold", [&] { return window.text("gesture") == "body"; });
    window.scroll(5);
    window.run_until("the ball to move away", [&] { return window.vector("ball.position").z < -1; });
    EXPECT_EQ(window.number("camera.distance"), 8);

    window.key("Escape");
    window.release();
    window.wait_for("ball.position", "0 0 0");
    EXPECT_EQ(window.vector("ball.velocity"), Vec3(0));
}

TEST(Window, WhilePausedADragPlacesAndAnArrowAims) {
    WindowDriver window;
    window.start({window.write_file("scene.json", ball_and_wall), "--paused"});
    const double metre = window.number("pixels_per_metre");
    const Vec2 ball = window.find("body ball");
    window.drag(ball, ball + Vec2(4, -1) * metre);
    EXPECT_NEAR(window.vector("ball.position").x, -0.26, 1e-6) << "the wall stops it";
    EXPECT_NEAR(window.vector("ball.position").y, 1.25, 2 / metre) << "and it slides up the wall";
    EXPECT_EQ(window.vector("ball.position").z, 0);

    window.key("ctrl+z");
    EXPECT_EQ(window.vector("ball.position"), Vec3(-2, 0.25, 0));

    window.click("body ball");
    window.drag(window.find("aim"), ball + Vec2(1, -1) * metre);
    const Vec3 velocity = window.vector("ball.velocity");
    EXPECT_GT(velocity.x, 0);
    EXPECT_NEAR(velocity.y / velocity.x, 1, 0.05);
    EXPECT_EQ(velocity.z, 0);
    EXPECT_EQ(window.vector("ball.position"), Vec3(-2, 0.25, 0));
    window.wait_for("predicted_paths", "1");
}

}  // namespace
}  // namespace carom
