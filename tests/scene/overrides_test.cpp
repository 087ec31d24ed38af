#include "scene/presets.hpp"
#include "scene/scene_file.hpp"
#include "support/errors.hpp"

namespace carom {
namespace {

Scene overridden(std::initializer_list<std::string_view> assignments) {
    Scene scene =
        parse_scene(R"({contact: {f: 0.5}, lesson: {readouts: [{measured: "peak(ball, 1) + ball.y"}]}, bodies: [
        {name: ball, shape: sphere, velocity: [1, 2, 3], e: 0.9}, {name: "=1+1.x", shape: box}, {name: contact, shape: box}]})",
                    "");
    for (const std::string_view assignment : assignments) apply_override(scene, assignment);
    return scene;
}

TEST(Overrides, ChangeOneValueAndKeepTheRest) {
    Scene expected = overridden({});
    expected.settings.contact.e = 0.8;
    expected.settings.contact.mu = unlimited;
    expected.settings.rotation = false;
    expected.settings.gravity.y = -1.62;
    expected.bodies[0].model.mass = 2;
    expected.bodies[0].model.surface.e.reset();
    expected.bodies[0].state.velocity.z = -7;
    expected.bodies[0].label.color = 0xff8800;
    expected.bodies[1].state.position = {4, 5, 6};
    expected.bodies[2].model.shape = Shape::box({1, 3, 1});
    EXPECT_TRUE(overridden({"contact.e=0.8", "mu=unlimited", "rotation=false", "gravity.y=-1.62", "Ball.Mass = 2",
                            "ball.e=null", "ball.velocity.z=-7", "ball.color=#ff8800", "=1+1.x.position=4,5,6",
                            "bodies[2].size.y=3"}) == expected);
}

TEST(Overrides, TakeJsonPresetsAndNewNames) {
    EXPECT_EQ(overridden({"gravity=1,2,3", "gravity[1]=7"}).settings.gravity, Vec3(1, 7, 3));
    EXPECT_EQ(overridden({"gravity=[0, 0, 1]"}).settings.gravity, Vec3(0, 0, 1));
    EXPECT_EQ(overridden({"ball.orientation={axis: [1, 0, 0], degrees: 180}"}).bodies[0].state.orientation,
              Quat(0, 1, 0, 0));
    EXPECT_EQ(preset_of(overridden({"preset=superball"}).settings), Preset::superball);
    EXPECT_EQ(overridden({"camera.target.x=4"}).camera.value_or(CameraPose()).target, Vec3(4, 1, 0));
    EXPECT_EQ(overridden({"ball.name=Bob's"}).lesson.readouts[0].measured, "peak('Bob''s', 1) + 'Bob''s'.y");
}

TEST(Overrides, SlipsAreNamed) {
    const std::vector<std::pair<std::string, std::string>> cases{{"contact.e", "KEY=VALUE"},
                                                                 {"contact.e=", "value is missing"},
                                                                 {"contact.e=7", "from 0 to 1"},
                                                                 {"contact.e=0,8", "with a point"},
                                                                 {"contact.e=nan", "finite"},
                                                                 {"contact.friction=1", "\"mu\""},
                                                                 {"contct.e=1", "\"contact\""},
                                                                 {"bal.mass=1", "\"ball\""},
                                                                 {"ball.mas=1", "\"mass\""},
                                                                 {"ball.mass.x=1", "no x, y and z"},
                                                                 {"ball.x=1", "position.x"},
                                                                 {"ball.orientation.degrees=1", "orientation whole"},
                                                                 {"ball.size=1", "\"radius\""},
                                                                 {"ball.name=contact", "another body"},
                                                                 {"bodies[3].mass=1", "no such body"},
                                                                 {"version=2", "only in the file"},
                                                                 {"comment=1", "comment"}};
    for (const auto& entry : cases)
        EXPECT_TRUE(mentions(input_error_of([&] { overridden({entry.first}); }), {entry.first, entry.second}));
}

}  // namespace
}  // namespace carom
