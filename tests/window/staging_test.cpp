// The first start, stopping and looping, the camera, the plots and presenting, in the real window.
#include "scene/scene_file.hpp"
#include "text/files.hpp"
#include "window/driver.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

// 1 kg at 4 m/s meets 3 kg at rest at 0.5 s. They leave at −0.5 and 1.5 m/s, and their centre keeps 1 m/s.
std::string staged_carts(const std::string& more = "") {
    return R"({"gravity": [0, 0, 0], "contact": {"e": 0.5, "f": 1},)" + more + R"(
      "camera": {"target": [0, 0, 0], "yaw": 0, "pitch": 20, "distance": 10}, "bodies": [
      {"name": "a", "shape": "sphere", "position": [-3, 0, 0], "velocity": [4, 0, 0]},
      {"name": "b", "shape": "sphere", "mass": 3}]})";
}

void run_to_the_stop(WindowDriver& window) {
    window.run_until("the stop", [&] { return window.text("playing") == "0"; });
}

Scene saved_by(WindowDriver& window, const std::string& file) {
    const std::string before = read_text_file(file);
    window.key("ctrl+s");
    window.wait_until("the save", [&] { return read_text_file(file) != before; });
    return read_scene(file);
}

TEST(Window, StartsAsASandboxAndUnfoldsWhenWanted) {
    WindowDriver window;
    window.start({"--paused"});
    const Vec3 view = window.vector("view");
    EXPECT_GT(view.x * view.y, 0.6 * 1280 * 720);
    EXPECT_EQ(window.text("panel.right") + window.text("panel.bottom"), "");
    for (const char* control : {"e", "f", "μ", "Normal", "Plots", "Present"})
        EXPECT_TRUE(window.shows(control)) << control;

    window.click("body die");
    window.click("Mass, size, velocity…");
    window.wait_for("panel.right", "Body");
    window.click("Fold right");
    window.wait_for("panel.right", "");
    window.key("Next");
    window.wait_for("panel.right", "Lesson");
    window.key("ctrl+q");
    EXPECT_EQ(window.wait_for_exit(), 0);
    window.start({"--paused"});
    EXPECT_EQ(window.text("panel.right"), "") << "what unfolded by itself is not remembered";
}

TEST(Window, KeepsTheClockAndTheSceneInASmallWindow) {
    WindowDriver window(800, 500);
    window.start({"--paused"});
    const Vec3 clock = window.vector("at:Clock");
    EXPECT_LT(clock.x + clock.z / 2, window.find("Stop and loop").x);
    window.click("Impacts tab");
    window.wait_for("panel.left", "");
    EXPECT_GT(window.vector("view").x, 400);
}

TEST(Window, ASceneStartsPausedStopsAndLoops) {
    WindowDriver window;
    const std::string file = window.write_file("carts.json", staged_carts(R"("start_paused": true, "stop_at": 0.71,)"));
    window.start({file});
    EXPECT_EQ(window.text("playing"), "0");
    window.click("Play");
    run_to_the_stop(window);
    EXPECT_NEAR(window.number("time"), 0.71, 1e-9);
    EXPECT_NEAR(window.vector("b.position").x, 1.5 * 0.21, 1e-6);
    window.click("Play");
    window.pass_time(0.2);
    EXPECT_GT(window.number("time"), 0.72) << "play goes on from the stop";
    window.click("Restart");
    EXPECT_EQ(window.text("playing") + window.text("time"), "00");

    window.click("Stop and loop");
    window.click("Loop");
    window.set_field("Stop time", "0.9");
    window.key("Escape");
    window.click("Play");
    window.run_until("the impact", [&] { return window.number("impacts") == 1; });
    window.run_until("the next round", [&] { return window.number("impacts") == 0; });
    EXPECT_EQ(window.text("playing"), "1");
    window.click("Restart");
    EXPECT_EQ(saved_by(window, file).staging, (Staging{true, 0.9, true}));
}

TEST(Window, TheCameraFollowsAndTheTopViewKeepsADragLevel) {
    WindowDriver window;
    window.start({window.write_file("carts.json", staged_carts(R"("stop_at": 1,)"))});
    window.click("Follow");
    window.click("Follow the centre of mass");
    run_to_the_stop(window);
    EXPECT_NEAR(window.vector("camera.target").x, -0.75 + 1, 1e-6);
    window.click("Follow");
    window.click("Follow b");
    EXPECT_LT(glm::distance(window.find("body b"), window.find("view")), 1);

    window.click("Top view");
    const Vec2 a = window.find("body a");
    const double metre = window.number("pixels_per_metre");
    window.drag(a, a + Vec2(0, metre));
    EXPECT_EQ(window.vector("a.position").y, 0);
    EXPECT_NEAR(window.vector("a.position").z, 1, 2 / metre);
    window.click("Side view");
    EXPECT_EQ(window.text("camera.side_view") + window.text("camera.top_view"), "10");
}

TEST(Window, PlotsTwoBodiesInTheChosenFrameAndSavesThePlot) {
    WindowDriver window;
    const std::string file =
        window.write_file("carts.json", staged_carts(R"("stop_at": 1, "show": {"frame": "centre_of_mass"},)"));
    window.start({file});
    run_to_the_stop(window);
    window.click("Plots");
    window.click("Plot");
    window.click("Kinetic energy");
    EXPECT_NEAR(window.number("plotted a"), 1.5 * 1.5 / 2, 1e-9);
    EXPECT_NEAR(window.number("plotted b"), 3 * 0.5 * 0.5 / 2, 1e-9);
    window.click("Bodies…");
    window.click("a");
    window.key("Escape");
    EXPECT_FALSE(window.has("plotted a"));

    window.click("Picture…");
    window.click("Save");
    window.wait_until("the picture", [&] { return std::filesystem::exists(window.folder() / "plot.png"); });
    window.click("Restart");
    const Scene saved = saved_by(window, file);
    EXPECT_EQ(saved.shown.plot, (PlotChoice{PlotKind::kinetic_energy, PlotPart::all, {"b"}}));
    EXPECT_NEAR(saved.camera.value_or(CameraPose()).target.x, 0, 1e-9);
}

TEST(Window, PresentsTheChosenSlidersAndOneLargeEquation) {
    WindowDriver window;
    const std::string file = window.write_file(
        "carts.json",
        staged_carts(R"("stop_at": 1, "lesson": {"readouts": [{"label": "p", "equation": "p = {b.mass} v"}]},)"));
    window.start({file, "--paused"});
    window.click("Present");
    window.wait_for("headline", "p = 3 v ");
    EXPECT_FALSE(window.shows("Physics tab"));
    window.click("Sliders…");
    window.click("Slider's body");
    window.click("b");
    window.click("Add a slider for…");
    window.click("Mass");
    window.click("Remove f");
    window.click("Done");
    window.set_field("Mass of b value", "7");
    window.wait_for("headline", "p = 7 v ");

    window.click("Play");
    run_to_the_stop(window);
    EXPECT_NEAR(window.vector("b.velocity").x, 1.5 * 4 / 8, 1e-9);
    EXPECT_NE(window.text("headline").find("0.75"), std::string::npos) << window.text("headline");
    EXPECT_GE(window.number("headline.pixels"), 40);
    window.click("Stop presenting");
    window.wait_for("scale", "1");
    window.click("Restart");
    EXPECT_EQ(saved_by(window, file).staging.sliders, (std::vector<ChosenSlider>{{"e"}, {"mu"}, {"b.mass"}}));
    window.key("F5");
    window.wait_for("presenting", "1");
    window.key("Escape");
    window.wait_for("presenting", "0");
}

}  // namespace
}  // namespace carom
