// A unit on momentum and forces, taught with the mouse in the real window.
#include "scene/scene_file.hpp"
#include "window/driver.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace carom {
namespace {

// A ramp that rises at 3 in 4, so sin θ = 0.6. Its top face runs from (2, 0) to (−2, 3).
constexpr const char* block_on_ramp = R"({
  "gravity": [0, -10, 0], "contact": {"mu": 0.5},
  "camera": {"target": [0, 1.4, 0], "yaw": 0, "distance": 9, "side_view": true},
  "bodies": [
    {"name": "floor", "shape": "plane"},
    {"name": "ramp", "shape": "box", "size": [5, 0.2, 2], "static": true, "position": [-0.06, 1.42, 0],
     "orientation": {"axis": [0, 0, 1], "degrees": -36.86989764584402}},
    {"name": "block", "shape": "box", "size": [0.8, 0.4, 0.4], "mass": 2, "position": [-0.68, 2.26, 0],
     "orientation": {"axis": [0, 0, 1], "degrees": -36.86989764584402}},
    {"name": "ball", "shape": "sphere", "radius": 0.25, "position": [3, 2, 0]}]})";

testing::AssertionResult picture_says(const WindowDriver& window, const std::string& words) {
    if (window.text("drawn.words").find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "no \"" << words << "\" in: " << window.text("drawn.words");
}

// Where a point of the side view's plane is on the screen.
Vec2 screen_place(WindowDriver& window, double x, double y) {
    const Vec3 ball = window.vector("ball.position");
    return window.find("body ball") + window.number("pixels_per_metre") * Vec2(x - ball.x, ball.y - y);
}

TEST(Teaching, ARampsFreeBodyDiagramHasTheTextbooksForces) {
    WindowDriver window;
    const std::string file = window.write_file("ramp.json", block_on_ramp);
    window.start({file, "--paused"});
    window.click("Free-body diagram group");
    window.click("show free_body");
    window.click("show weight_parts");
    window.click("body block");

    // Before the first step as well as on the way down: m g = 20 N, and friction is μ m g cos θ.
    const Vec3 down_the_ramp(0.8, -0.6, 0);
    const Vec3 out_of_it(0.6, 0.8, 0);
    for (const bool has_run : {false, true}) {
        EXPECT_LT(glm::distance(window.vector("drawn.block.weight"), Vec3(0, -20, 0)), 1e-9) << has_run;
        EXPECT_LT(glm::distance(window.vector("drawn.block.normal force"), 16.0 * out_of_it), 1e-4) << has_run;
        EXPECT_LT(glm::distance(window.vector("drawn.block.friction"), -8.0 * down_the_ramp), 1e-4) << has_run;
        EXPECT_LT(glm::distance(window.vector("drawn.block.net force"), 4.0 * down_the_ramp), 1e-4) << has_run;
        for (const char* words : {"Forces on block", "mg sin θ = 12 N", "mg cos θ = 16 N", "normal force = 16 N"})
            EXPECT_TRUE(picture_says(window, words));
        if (has_run) break;
        window.key("space");
        window.pass_time(0.2);
    }

    window.key("space");
    window.key("r");
    window.set_field("μ value", "0.9");
    EXPECT_TRUE(picture_says(window, "friction = 12 N"));
    EXPECT_TRUE(picture_says(window, "net force = 0 N"));
    window.key("Escape");
    window.key("ctrl+s");
    window.wait_for("unsaved", "0");
    EXPECT_EQ(read_scene(file).shown.free_body_of, "block");

    window.key("space");
    window.move(window.find("body ball"));
    window.press();
    window.move(screen_place(window, 3, 3));
    window.pass_time(1);
    EXPECT_LT(glm::distance(window.vector("drawn.ball.hand"), Vec3(0, 10, 0)), 0.1) << "it bears the ball's weight";
    window.release();
}

TEST(Teaching, TwoCartsBuiltWithTheMouseShowTheirMomentaInBothFrames) {
    WindowDriver window;
    window.start({window.write_file("track.json", R"({"contact": {"e": 0.5, "f": 1, "mu": 0},
        "camera": {"target": [0, 1, 0], "yaw": 0, "distance": 9, "side_view": true},
        "bodies": [{"name": "track", "shape": "plane"}]})"),
                  "--paused"});
    window.click("Momentum and frames group");
    for (const char* key : {"show momentum", "show momentum_sum", "show bars"}) window.click(key);
    const auto add_cart = [&](const char* name, const char* mass, const char* x, const char* speed) {
        window.click("Quick box");
        window.click("Body tab");
        window.set_field("Name", name);
        window.set_field("Mass", mass);
        window.set_field("Position x", x);
        window.set_field("Position z", "0");
        window.set_field("Velocity x", speed);
    };
    add_cart("heavy", "3", "-2", "2");
    add_cart("light", "1", "2", "-2");
    const auto expect_momenta = [&](double heavy, double light) {
        EXPECT_LT(glm::distance(window.vector("drawn.heavy.momentum"), Vec3(heavy, 0, 0)), 1e-6);
        EXPECT_LT(glm::distance(window.vector("drawn.light.momentum"), Vec3(light, 0, 0)), 1e-6);
    };
    const auto see_from = [&](const char* frame) {
        window.click("Seen from");
        window.click(frame);
    };
    expect_momenta(6, -2);
    EXPECT_TRUE(picture_says(window, "total | 4 |"));
    see_from("The centre of mass");  // which moves at 1 m/s
    expect_momenta(3, -3);
    EXPECT_TRUE(picture_says(window, "Frame of the centre of mass"));
    EXPECT_TRUE(picture_says(window, "total | 0 |"));

    // In that frame each momentum is turned round and multiplied by e. Of 6 J, the share 1 − e² is lost.
    window.key("space");
    window.run_until("the impact", [&] { return window.number("impacts") >= 1; });
    window.key("space");
    expect_momenta(-1.5, 1.5);
    EXPECT_TRUE(picture_says(window, "4.5 J is lost"));
    window.key("F5");
    EXPECT_NE(window.text("headline").find("0 = 0 kg·m/s"), std::string::npos) << window.text("headline");
    window.key("F5");
    see_from("The ground");
    expect_momenta(1.5, 2.5);
    EXPECT_TRUE(picture_says(window, "p = 2.5 kg·m/s"));
    EXPECT_TRUE(picture_says(window, "the total is kept"));
    EXPECT_TRUE(picture_says(window, "4.5 J is lost"));
}

TEST(Teaching, TheRulerAndTheProtractorCatchOnWhatTheyMeasure) {
    WindowDriver window;
    const std::string file = window.write_file("ramp.json", block_on_ramp);
    window.start({file, "--paused"});
    const auto drag_near = [&](const std::string& grip, double x, double y) {
        window.drag(window.find(grip), screen_place(window, x, y) + Vec2(3, -4));  // no hand is exact
    };
    window.choose("View", "Add a ruler");
    drag_near("ruler 1 from", -2, 3);
    drag_near("ruler 1 to", 2, 0);
    EXPECT_NEAR(window.number("ruler 1"), 5, 1e-9);
    EXPECT_TRUE(picture_says(window, "5.000 m"));
    drag_near("ruler 1 from", 3, 2);
    drag_near("ruler 1 to", 3, 0);
    EXPECT_NEAR(window.number("ruler 1"), 2, 1e-9) << "from the ball's centre straight down to the floor";

    window.click("Labels and measuring group");
    window.click("Protractor");
    drag_near("protractor 1 at", 2, 0);
    drag_near("protractor 1 from", 0, 0);
    drag_near("protractor 1 to", 0.8, 0.9);
    EXPECT_NEAR(window.number("protractor 1"), glm::degrees(std::atan(0.75)), 1e-6);
    EXPECT_TRUE(picture_says(window, "36.9°"));

    window.move(window.find("protractor 1 to"));
    window.press();
    window.move(screen_place(window, 1.5, 2));
    window.key("Escape");
    window.release();
    EXPECT_TRUE(picture_says(window, "36.9°")) << "Escape takes a drag back";

    window.click("Remove Ruler 1");
    window.key("ctrl+s");
    window.wait_until("the file", [&] { return !read_scene(file).shown.protractors.empty(); });
    const Shown saved = read_scene(file).shown;
    EXPECT_TRUE(saved.rulers.empty());
    EXPECT_LT(glm::distance(saved.protractors.at(0).at, Vec3(2, 0, 0)), 1e-9);
}

}  // namespace
}  // namespace carom
