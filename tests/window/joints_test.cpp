// Joints that are made, moved and cut with the mouse, in the real window.
#include "scene/scene_file.hpp"
#include "window/driver.hpp"

#include <gtest/gtest.h>

namespace carom {
namespace {

constexpr const char* bare_floor = R"({"camera": {"target": [0, 1.5, 0], "yaw": 0, "pitch": 0, "distance": 7,
  "side_view": true}, "bodies": [{"name": "floor", "shape": "plane"}]})";

TEST(Joints, ABallisticPendulumIsBuiltWithTheMouse) {
    WindowDriver window;
    const std::string file = window.write_file("pendulum.json", bare_floor);
    window.start({file, "--paused"});
    window.click("Bodies tab");
    window.click("Add box");
    for (const auto& [field, value] : {std::pair("Mass", "3"), {"Position x", "0"}, {"Position y", "1"}})
        window.set_field(field, value);
    window.click("Add sphere");
    for (const auto& [field, value] :
         {std::pair("Radius", "0.2"), {"Position x", "-0.46"}, {"Position y", "1"}, {"Velocity x", "6"}})
        window.set_field(field, value);

    window.click("Joints and forces");
    window.click("Rope");
    const Vec2 block = window.find("body box");
    const double metre = window.number("pixels_per_metre");
    window.click(block + Vec2(2, 1));
    window.click(block + Vec2(3, -1.5 * metre));
    window.wait_for("selected part", "rope");
    const Vec2 end = window.find("handle end b");
    window.drag(end, end - Vec2(0, 0.5 * metre));
    window.click("Weld");
    window.click("body ball");
    window.click("body box");
    window.wait_for("selected part", "weld");
    window.click("Begins on touch");
    window.key("Delete");
    window.key("ctrl+z");
    window.key("ctrl+s");
    window.wait_for("unsaved", "0");

    const MechanismDef saved = read_scene(file).mechanism;
    ASSERT_EQ(saved.joints.size(), 2U);
    EXPECT_FALSE(saved.joints[0].at_a) << "the click caught on the centre";
    EXPECT_EQ(saved.joints[0].at_b, Vec3(0, 3, 0));
    EXPECT_TRUE(saved.joints[1].model.on_touch);

    // 1 kg at 6 m/s sticks to 3 kg, and the two swing on the rope as one.
    window.key("n");
    window.wait_for("inspector.title", "ball sticks to box");
    EXPECT_NEAR(window.vector("ball.velocity").x + 3 * window.vector("box.velocity").x, 6, 1e-6);
    window.key("Escape");
    window.key("space");
    window.run_until("the top of the swing", [&] { return window.number("time") > 0.7; });
    window.key("space");
    const Vec3 box = window.vector("box.position");
    EXPECT_GT(box.x, 0.3);
    EXPECT_NEAR(glm::distance(box, Vec3(0, 3, 0)), 2, 1e-4);
    EXPECT_NEAR(glm::distance(box, window.vector("ball.position")), 0.25 + 0.2, 1e-3);

    window.click("part rope");
    window.key("x");
    window.key("space");
    window.run_until("the fall", [&] { return window.vector("box.position").y < 0.6; });
}

TEST(Joints, ADoorIsHungByItsEdgeAndAPendulumPulledAsideInPerspective) {
    WindowDriver window;
    const std::string file = window.write_file("door.json", R"({
        "camera": {"target": [0, 1.5, 0], "yaw": 25, "pitch": 15, "distance": 7},
        "bodies": [{"name": "door", "shape": "box", "size": [1, 1.6, 0.1], "position": [-1, 1, 0]},
                   {"name": "bob", "shape": "sphere", "radius": 0.25, "position": [1, 1.5, 0]}],
        "joints": [{"kind": "hinge", "a": "door", "at": [-1.5, 1, 0], "axis": [0, 0, 1]},
                   {"kind": "rope", "a": "bob", "at_b": [1, 3, 0]}]})");
    window.start({file, "--paused"});
    window.click("Bodies tab");
    window.click("Joints and forces");
    window.click("hinge");
    window.drag(window.find("handle tip"), window.find("handle point") + Vec2(8, -100));
    window.click("rope");
    window.click("handle end a");
    window.wait_for("selected part", "");
    window.key("Escape");
    window.drag(window.find("body bob"), window.find("body bob") + Vec2(70, -20));
    window.key("ctrl+s");
    window.wait_for("unsaved", "0");

    const Scene saved = read_scene(file);
    EXPECT_EQ(saved.mechanism.joints[0].axis, Vec3(0, 1, 0));
    const Vec3 bob = saved.bodies[1].state.position;
    EXPECT_GT(bob.x, 1.3);
    EXPECT_NEAR(bob.z, 0, 1e-9);
    EXPECT_NEAR(glm::distance(bob, Vec3(1, 3, 0)), 1.5, 1e-9);
}

}  // namespace
}  // namespace carom
