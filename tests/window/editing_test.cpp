// Making and keeping scenes, in the real window.
#include "scene/scene_file.hpp"
#include "text/files.hpp"
#include "window/driver.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <fstream>

namespace carom {
namespace {

std::string floating_ball(const std::string& name, int x = 0) {
    return R"({"gravity": [0, 0, 0], "name": ")" + name +
           R"(", "bodies": [{"name": "ball", "shape": "sphere", "position": [)" + std::to_string(x) + ", 0, 0]}]}";
}

// Leaves the run paused at its start, with the ball in the Body panel.
void pick_ball_at_start(WindowDriver& window) {
    window.key("space");
    window.key("r");
    window.click("Bodies tab");
    window.click("ball");
    window.wait_for("edit target", "start");
}

TEST(Editor, ASceneBuiltWithTheMouseIsTheSameAfterARestart) {
    WindowDriver window;
    window.start({window.write_file("first.json", floating_ball("First"))});
    window.choose("Scene", "New");
    window.click("Add sphere");
    window.set_field("Mass", "2/3");
    window.set_field("Velocity z", "3");
    const Vec2 handle = window.find("move y");
    window.drag(handle, handle - Vec2(0, 90));
    const Vec3 lifted = window.vector("ball.position");
    EXPECT_GT(lifted.y, 0.5);
    EXPECT_NEAR(lifted.y * 10, std::round(lifted.y * 10), 1e-12) << "it snaps";

    window.click("Add box");
    window.set_field("Name", "%s##x");
    window.click("Static");
    window.click("Duplicate bodies");
    window.key("ctrl+z");
    window.key("ctrl+s");
    window.wait_for("browser folder", window.folder().string());
    window.set_field("File name", "problem");
    window.wait_for("unsaved", "0");
    const std::string file = (window.folder() / "problem.json").string();
    const Scene saved = read_scene(file);
    ASSERT_EQ(saved.bodies.size(), 3U);
    EXPECT_EQ(saved.bodies[1].model.mass, 2.0 / 3);
    EXPECT_EQ(saved.bodies[1].state.position, lifted);
    EXPECT_EQ(saved.bodies[1].state.velocity, Vec3(0, 0, 3));
    EXPECT_TRUE(saved.bodies[2].label.name == "%s##x" && saved.bodies[2].model.is_static);
    window.choose("Scene", "Quit");
    EXPECT_EQ(window.wait_for_exit(), 0);

    window.start({(window.folder() / "first.json").string()});
    window.key("space");
    window.choose("Scene", "Open recent");
    window.click("problem.json");
    window.wait_for("path", file);
    window.key("ctrl+shift+s");
    window.set_field("File name", "again");
    window.wait_for("path", (window.folder() / "again.json").string());
    EXPECT_EQ(read_text_file(window.folder() / "again.json"), read_text_file(file));
}

TEST(Editor, EachKindInAGroupKeepsTheDimensionsTypedForIt) {
    WindowDriver window;
    const std::string file = window.write_file("first.json", floating_ball("First"));
    window.start({file, "--paused"});
    window.key("ctrl+g");
    window.set_field("Count", "2");
    window.set_field("Size of each y", "0.75");
    window.click("Spheres");
    window.set_field("Radius of each", "0.25");
    window.click("Add");
    window.key("ctrl+g");
    window.click("Boxes");
    window.click("Add");
    window.key("ctrl+s");
    window.wait_for("unsaved", "0");
    const Scene saved = read_scene(file);
    ASSERT_EQ(saved.bodies.size(), 5U);
    EXPECT_EQ(saved.bodies[2].model.shape, Shape::sphere(0.25));
    EXPECT_EQ(saved.bodies[4].model.shape.kind, ShapeKind::box);
    EXPECT_EQ(saved.bodies[4].model.shape.size().y, 0.75);
}

TEST(Editor, TypingReplacesTheOfferedFileNameEachTime) {
    WindowDriver window;
    window.start({window.write_file("first.json", floating_ball("First")), "--paused"});
    for (const std::string name : {"a", "b"}) {
        window.key("ctrl+shift+s");
        window.wait_for("dialog", "1");
        window.key(name);
        window.key("Return");
        window.wait_for("path", (window.folder() / (name + ".json")).string());
    }
}

TEST(Editor, WorkIsOfferedBackAfterAKillAndAskedAboutOnExit) {
    WindowDriver window;
    const std::string file = window.write_file("scene.json", floating_ball("Kept"));
    window.start({file});
    pick_ball_at_start(window);
    window.set_field("Position x", "1.25");
    window.wait_for("work is copied", "1");
    window.send_signal(SIGKILL);
    window.wait_for_exit();
    EXPECT_EQ(read_text_file(file), floating_ball("Kept"));

    window.start({window.write_file("other.json", floating_ball("Other"))});
    window.click("Restore");
    window.wait_for("scene", "Kept");
    EXPECT_EQ(window.vector("ball.position"), Vec3(1.25, 0, 0));
    window.choose("Scene", "Quit");
    window.click("Cancel");
    EXPECT_EQ(window.text("unsaved"), "1");
    window.choose("Scene", "Quit");
    window.click("Save");
    EXPECT_EQ(window.wait_for_exit(), 0);
    EXPECT_EQ(read_scene(file).bodies[0].state.position, Vec3(1.25, 0, 0));
    EXPECT_TRUE(std::filesystem::is_empty(window.folder() / "config" / "recovery"));
}

TEST(Editor, RestoredWorkIsNotSavedOverANewerFileWithoutAQuestion) {
    WindowDriver window;
    const std::string file = window.write_file("scene.json", floating_ball("Kept"));
    window.start({file});
    pick_ball_at_start(window);
    window.set_field("Position x", "1.25");
    window.wait_for("work is copied", "1");
    window.send_signal(SIGKILL);
    window.wait_for_exit();
    window.write_file("scene.json", floating_ball("Newer"));

    window.start({file});
    window.find("Restore");
    for (const char* words : {"scene.json", "has changed"}) {
        EXPECT_NE(window.text("question.text").find(words), std::string::npos) << window.text("question.text");
    }
    window.click("Restore");
    window.wait_for("scene", "Kept");
    window.key("ctrl+s");
    window.wait_for("question", "Write over the file?");
    window.click("Cancel");
    EXPECT_EQ(read_text_file(file), floating_ball("Newer"));
    EXPECT_EQ(window.text("unsaved"), "1");

    window.key("ctrl+q");
    window.click("Save");
    window.click("Write over it");
    EXPECT_EQ(window.wait_for_exit(), 0);
    EXPECT_EQ(read_scene(file).bodies[0].state.position, Vec3(1.25, 0, 0));
}

TEST(Editor, AFileChangedOutsideReloadsUnlessItIsBadOrWorkWouldBeLost) {
    WindowDriver window;
    window.start({window.write_file("scene.json", floating_ball("One"))});
    window.write_file("scene.json", floating_ball("Two", 2));
    window.wait_for("scene", "Two");

    window.write_file("scene.json", R"({"bodies": [{"shape": "sphere", "mass": -1}]})");
    window.wait_until("the cause", [&] { return window.text("message").find("mass") != std::string::npos; });
    EXPECT_EQ(window.text("scene"), "Two");

    pick_ball_at_start(window);
    window.set_field("Position x", "7");
    window.wait_for("work is copied", "1");  // the window is idle by then
    window.write_file("scene.json", floating_ball("Three"));
    window.click("Keep mine");
    EXPECT_EQ(window.vector("ball.position"), Vec3(7, 0, 0));

    window.key("ctrl+s");
    window.click("Save mine as…");
    window.click("Save");
    window.wait_for("path", (window.folder() / "scene mine.json").string());
    EXPECT_EQ(read_text_file(window.folder() / "scene.json"), floating_ball("Three"));
}

TEST(Editor, ALessonOpensFromTheGalleryAndBothItsColumnsFollowTheSlider) {
    WindowDriver window;
    window.start({window.write_file("scene.json", floating_ball("Mine"))});
    window.key("ctrl+l");
    window.wait_until("a thumbnail", [&] { return window.number("thumbnails") > 0; });
    window.click("card head-on");
    window.set_field("e value", "1");
    window.click("Show answer 1");
    window.click("Play");

    // The first readout is the impulse, (1 + e) times the reduced mass and the closing speed.
    const Scene lesson = read_scene(window.text("path"));
    const BodyDef& a = lesson.bodies[lesson.bodies.size() - 2];
    const BodyDef& b = lesson.bodies.back();
    const double impulse =
        2 * glm::distance(a.state.velocity, b.state.velocity) / (1 / a.model.mass + 1 / b.model.mass);
    window.run_until("both columns", [&] {
        return window.has("measured 0") && std::abs(window.number("measured 0") - impulse) < 1e-9 &&
               std::abs(window.number("formula 0") - impulse) < 1e-9;
    });
    window.key("Next");
    EXPECT_GT(read_scene(window.text("path")).lesson.number, lesson.lesson.number);
}

TEST(Editor, APictureIsSavedAtTheSizeTypedAndAFileIsReplacedOnlyWhenAsked) {
    WindowDriver window;
    window.start({window.write_file("scene.json", floating_ball("Portrait"))});
    const std::string picture = window.write_file("Portrait.png", "old");
    window.key("ctrl+p");
    window.set_field("Width", "300");
    window.set_field("Height", "500");
    window.click("Save…");
    window.click("Save");
    window.find("Replace");
    EXPECT_EQ(std::filesystem::file_size(picture), 3U);
    window.click("Replace");
    window.wait_until("the picture", [&] { return std::filesystem::file_size(picture) != 3; });

    std::string header(24, ' ');
    std::ifstream(picture, std::ios::binary).read(header.data(), std::ssize(header));
    EXPECT_EQ(header.substr(16), std::string("\0\0\x01\x2c\0\0\x01\xf4", 8)) << "300 and 500, as a PNG gives them";
}

}  // namespace
}  // namespace carom
