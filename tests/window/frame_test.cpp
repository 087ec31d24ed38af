// The window around the scene: starting, ending, the camera, the panels and typed values.
#include "window/driver.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <thread>
#include <utility>

namespace carom {
namespace {

constexpr const char* dropped_ball = R"({
  "name": "Drop", "contact": {"e": 0.5}, "camera": {"target": [0, 1, 0], "distance": 6},
  "bodies": [{"name": "floor", "shape": "plane"},
             {"name": "%s##x", "shape": "sphere", "radius": 0.2, "position": [1, 1, 0]}]})";

bool mentions(const std::string& text, const std::string& words) { return text.find(words) != std::string::npos; }

TEST(Window, SaysWhyItCannotOpenAndWhatStillWorks) {
    WindowDriver window;
    EXPECT_EQ(window.run_to_end(
                  {}, {{"DISPLAY", ""}, {"SDL_VIDEODRIVER", ""}, {"XDG_RUNTIME_DIR", window.folder().string()}}),
              2);
    EXPECT_PRED2(mentions, window.output(), "no display");
    EXPECT_PRED2(mentions, window.output(), "carom run");

    EXPECT_EQ(window.run_to_end({}, {{"MESA_GL_VERSION_OVERRIDE", "2.1"}}), 2);
    EXPECT_PRED2(mentions, window.output(), "OpenGL 3.3");
    EXPECT_PRED2(mentions, window.output(), "carom run");

    const std::string bad = window.write_file("bad.json", "{\"bodies\": [\n{\"shape\": \"sphere\", \"mass\": -1}]}");
    EXPECT_EQ(window.run_to_end({bad}), 2);
    EXPECT_PRED2(mentions, window.output(), "bad.json:2");
    EXPECT_PRED2(mentions, window.output(), "mass");
}

TEST(Window, StartsInMotionAndDrawsNothingOncePausedAndLeftAlone) {
    WindowDriver window;
    window.start({}, Clock::wall);
    EXPECT_EQ(window.text("scene"), "Playground");
    window.wait_until("an impact", [&] { return window.number("impacts") > 0; });
    window.key("space");
    EXPECT_EQ(window.text("playing"), "0");
    double frames = -1;
    window.wait_until("a second and a half without a frame", [&] {
        if (std::exchange(frames, window.number("frame")) == window.number("frame")) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(1500));
        return false;
    });
    window.send_signal(SIGINT);
    EXPECT_EQ(window.wait_for_exit(), 130);
}

TEST(Window, OrbitsPansZoomsAndFrames) {
    WindowDriver window;
    window.start({window.write_file("scene.json", dropped_ball), "--paused"});
    const Vec2 sky = window.find("view") - Vec2(150, 150);
    const double yaw = window.number("camera.yaw");
    window.drag(sky, sky + Vec2(100, 0));
    EXPECT_LT(window.number("camera.yaw"), yaw - 10);
    EXPECT_EQ(window.vector("camera.target"), Vec3(0, 1, 0));

    window.key("v");
    EXPECT_EQ(window.text("camera.side_view"), "1");
    Vec2 ball = window.find("body %s##x");
    window.drag(sky, sky + Vec2(30, 40), 2);
    EXPECT_LT(glm::distance(window.find("body %s##x"), ball + Vec2(30, 40)), 0.5) << "the scene follows a pan";

    ball = window.find("body %s##x");
    window.click(ball);
    EXPECT_EQ(window.text("selected"), "%s##x");
    window.scroll(3);
    EXPECT_LT(window.number("camera.distance"), 5);
    EXPECT_LT(glm::distance(window.find("body %s##x"), ball), 1) << "what is under the mouse stays there";

    window.key("f");
    EXPECT_LT(glm::distance(window.find("body %s##x"), window.find("view")), 1);
}

TEST(Window, TakesTypedValuesAndPresetsAndRefusesNonsense) {
    WindowDriver window;
    window.start({window.write_file("scene.json", dropped_ball), "--paused"});
    window.set_field("e value", "2/7");
    EXPECT_EQ(window.number("e"), 2.0 / 7);
    window.set_field("e value", "7");
    window.set_field("e value", "r v");
    EXPECT_EQ(window.number("e"), 2.0 / 7);
    EXPECT_EQ(window.text("camera.side_view"), "0") << "keys typed into a field are not shortcuts";

    window.drag_slider("μ", 1);
    EXPECT_EQ(window.number("mu"), infinity);
    window.key("ctrl+z");
    EXPECT_EQ(window.number("mu"), 0.5) << "a whole drag is one step of undo";

    window.click("Preset");
    window.click("Spin, no friction");
    EXPECT_EQ(window.number("f"), 1);
    window.click("Rotation");
    EXPECT_EQ(window.text("rotation"), "0");
}

TEST(Window, AClickOnAnArrowOpensItsImpact) {
    WindowDriver window;
    window.start({window.write_file("scene.json", dropped_ball), "--paused"});
    window.key("n");
    window.wait_for("selected_impact", "1");
    window.key("Escape");
    EXPECT_EQ(window.text("selected_impact"), "0");
    window.click("Lesson tab");
    window.click("arrow 1");
    EXPECT_EQ(window.text("selected_impact"), "1");
    window.wait_for("panel.right", "Impacts");
}

TEST(Window, RemembersItsPanelsAndTheme) {
    WindowDriver window;
    window.start({"--paused"});
    const Vec2 splitter = window.find("left splitter");
    window.drag(splitter, splitter + Vec2(50, 0));
    window.click("Fold right");
    window.choose("View", "Light theme");
    window.key("ctrl+q");
    EXPECT_EQ(window.wait_for_exit(), 0);

    window.start({"--paused"});
    EXPECT_NEAR(window.find("left splitter").x, splitter.x + 50, 4);
    EXPECT_EQ(window.text("panel.right"), "Lesson");
    EXPECT_EQ(window.text("light_theme"), "1");
}

}  // namespace
}  // namespace carom
