#include "scene/limits.hpp"
#include "scene/presets.hpp"
#include "scene/scene_file.hpp"
#include "support/errors.hpp"

#include <numbers>

namespace carom {
namespace {

Scene scene_of(std::string_view text) { return parse_scene(text, "s.json"); }

std::string error_in_scene(std::string_view text) {
    return input_error_of([&] { scene_of(text); });
}

std::string error_in_body(const std::string& members) { return error_in_scene("{\"bodies\": [\n{" + members + "}]}"); }

TEST(Reader, OnlyBodiesAndShapesAreNeeded) {
    const Scene scene = scene_of(R"({"bodies": [{"shape": "sphere"}, {"shape": "box"}, {"shape": "plane"}]})");
    EXPECT_EQ(scene.settings, (Settings{{0, -9.81, 0}, true, {0.5, 0, 0.5}, 1.0 / 60, 0.1, true}));
    EXPECT_EQ(scene.bodies[0].model.shape, Shape::sphere(0.5));
    EXPECT_EQ(scene.bodies[1].model.shape, Shape::box({1, 1, 1}));
    EXPECT_EQ(scene.bodies[2].model.shape, Shape::plane({0, 1, 0}));
    EXPECT_EQ(scene.bodies[1].model.mass, 1);
    EXPECT_EQ(scene.bodies[1].state, BodyState());
    EXPECT_TRUE(scene_of(R"({"bodies": []})").bodies.empty());
}

TEST(Reader, MadeUpNamesAvoidThoseGivenLater) {
    const Scene scene = scene_of(R"({bodies: [{shape: box}, {shape: box}, {shape: box, name: box},
                                              {shape: box, name: box3}]})");
    EXPECT_EQ(scene.bodies[0].label.name, "box2");
    EXPECT_EQ(scene.bodies[1].label.name, "box4");
}

TEST(Reader, FilesAsPeopleWriteThemLoadAsTheCleanOne) {
    const Scene clean = scene_of(R"({"rotation": false, "contact": {"e": 0.8, "mu": "unlimited"}, "bodies": [
        {"name": "球", "shape": "box", "size": [2, 2, 2], "angular_velocity": [0, -1, 0], "color": "#ff8800"}]})");
    const auto expect_same = [&](std::string_view text) { EXPECT_EQ(scene_of(text), clean) << text; };
    expect_same(
        "// mine\r\n{\"rotation\": false, /* why not */ \"contact\": {\"e\": 0.8, \"mu\": \"unlimited\",},\r\n"
        "# old\r\n\"bodies\": [{\"name\": \"\\u7403\", \"shape\": \"box\", \"size\": [2, 2, 2,],\r\n"
        "\"angular_velocity\": [0, -1, 0], \"color\": \"#ff8800\",},],}\r\n");
    expect_same("```json\n" + scene_text(clean) + "```\n");
    expect_same(
        R"({"Version": "1", "ROTATION": "False", "Contact": {"Restitution": "0.8", "MU": "Unlimited"}, "Bodies": [
        {"Size": ["2", " 2 ", "2e0"], "Shape": "BOX", "Name": "球", "angularVelocity": [0, "-1", 0], "Colour": "#F80"}]})");
    expect_same(R"({'$schema': 'x', rotation: False, contact: {e: .8, “μ”: “unlimited”}, _comment: [1], bodies: [
        {name: '球', shape: box, size: 2, "Angular velocity": {x: 0, y: −1, z: +0}, color: 'ff8800', e: null}]})");
}

TEST(Reader, FrictionIsAmbiguousWhereverItStands) {
    for (const char* text : {R"({"friction": 1, "bodies": []})", R"({"contact": {"Friction": 1}, "bodies": []})",
                             R"({"bodies": [{"shape": "box", "friction": 1}]})"})
        EXPECT_TRUE(mentions(error_in_scene(text), {"s.json:1:", "\"f\"", "\"mu\""}));
}

TEST(Reader, AMisspeltKeyIsNamedWithTheNearest) {
    EXPECT_EQ(error_in_body(R"("shape": "box", "velocty": [1, 0, 0])"),
              R"(s.json:2: bodies[0].velocty: unknown key "velocty"; did you mean "velocity"?)");
    EXPECT_TRUE(mentions(error_in_body(R"("shap": "box")"), {"\"shap\"", "\"shape\""}));
    EXPECT_TRUE(mentions(error_in_body(R"("type": "box")"), {"\"type\"", "\"shape\""}));
    EXPECT_TRUE(mentions(error_in_body(R"("shape": "shpere")"), {"\"shpere\"", "\"sphere\""}));
    EXPECT_TRUE(mentions(error_in_body(R"("shape": "cube")"), {"\"cube\"", "\"box\""}));
    EXPECT_TRUE(mentions(error_in_body(R"(shape: box, orientation: {axis: [0, 1, 0], degres: 3})"), {"\"degrees\""}));
    EXPECT_TRUE(mentions(error_in_scene("{bodys: []}"), {"\"bodys\"", "\"bodies\""}));
    EXPECT_TRUE(mentions(error_in_scene("{e: 1, bodies: []}"), {"inside \"contact\""}));
    EXPECT_TRUE(mentions(error_in_scene("{contact: {restitutoin: 1}, bodies: []}"), {"\"restitution\""}));
    EXPECT_TRUE(mentions(error_in_scene("{camera: {yw: 1}, bodies: []}"), {"camera.yw", "\"yaw\""}));
    EXPECT_TRUE(mentions(error_in_scene("{lesson: {readouts: [{lable: a}]}, bodies: []}"), {"\"label\""}));
}

TEST(Reader, BadValuesAreRefusedWithPlaceAndCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"shape: box, mass: -1", "mass: mass must be more than 0, not -1"},
        {"shape: box, mass: 0", "\"static\": true"},
        {"shape: box, e: 7", "e: e must be from 0 to 1, not 7"},
        {"shape: box, f: -2", "f must be from -1 to 1"},
        {"shape: box, mu: -1", "mu must be 0 or more"},
        {"shape: box, mu: Infinity", "write \"unlimited\""},
        {"shape: box, e: 1, restitution: 0", "duplicate key"},
        {"shape: box, mass: 1, Mass: 2", "duplicate key"},
        {"shape: plane, normal: [0, 0, 0]", "normal must not be zero"},
        {"shape: plane, static: false", "always static"},
        {"shape: plane, orientation: {w: 1, x: 0, y: 0, z: 0}", "takes \"normal\""},
        {"shape: sphere, size: [1, 1, 1]", "takes \"radius\""},
        {"shape: box, position: [0, NaN, 0]", "position[1]: \"NaN\" is not a finite number"},
        {"shape: box, mass: 1e999", "not a finite number"},
        {"shape: box, mass: \"1,5\"", "with a point"},
        {"shape: box, mass: true", "expected a number"},
        {"shape: box, position: [1, 2]", "three numbers"},
        {"shape: box, velocity: [1e30, 0, 0]", "m/s"},
        {"shape: box, size: [1, 0, 1]", "size must be more than 0"},
        {"shape: box, inertia: [1, -1, 1]", "inertia must be more than 0"},
        {"shape: box, orientation: [1, 0, 0, 0]", "\"w\""},
        {"shape: box, orientation: {w: 0, x: 0, y: 0, z: 0}", "must not be zero"},
        {"shape: box, color: red", "#rrggbb"},
        {"shape: box, name: ''", "must not be empty"},
        {"mass: 1", "\"shape\" is missing"}};
    for (const auto& [members, cause] : cases)
        EXPECT_TRUE(mentions(error_in_body(members), {"s.json:2: bodies[0]", cause}));

    EXPECT_TRUE(mentions(error_in_scene("{bodies: [{name: a, shape: box},\n{name: a, shape: box}]}"),
                         {"s.json:2: bodies[1].name", "duplicate name", "\"a\""}));
    EXPECT_TRUE(mentions(error_in_scene("{gears: [], version: 4}"), {"version 4 is newer"}));
    EXPECT_TRUE(mentions(error_in_scene("{time_step: 0, bodies: []}"), {"time_step must be more than 0"}));
    EXPECT_TRUE(mentions(error_in_scene("{}"), {"\"bodies\" is missing"}));
    for (const char* other : {"[1]", "t,body,x\n0,a,1"}) EXPECT_TRUE(mentions(error_in_scene(other), {"not a scene"}));
}

TEST(Reader, RepeatMakesRowsAndGrids) {
    const Scene scene = scene_of(R"({bodies: [
        {name: a, shape: box, position: [1, 0, 0], repeat: {count: 3, step: [2, 1, 0]}},
        {name: b, shape: sphere, repeat: {count: [2, 3, 4], step: [10, 20, 30], jitter: 0.5}}]})");
    ASSERT_EQ(scene.bodies.size(), 27U);
    EXPECT_EQ(scene.bodies[2].label.name, "a3");
    EXPECT_EQ(scene.bodies[2].state.position, Vec3(5, 2, 0));
    EXPECT_EQ(scene.bodies.back().label.name, "b24");
    const Vec3 offset = glm::abs(scene.bodies.back().state.position - Vec3(10, 40, 90));
    for (int i = 0; i < 3; ++i) EXPECT_TRUE(offset[i] > 0 && offset[i] <= 0.5);
}

TEST(Reader, PresetsAndMaterialsGiveWayToExplicitValues) {
    const Scene scene = scene_of(R"({contact: {f: 0.25}, preset: "No rotation", bodies: [
        {e: 0.1, shape: sphere, radius: 0.1, material: steel}, {mass: 3, material: ice, shape: box}]})");
    EXPECT_EQ(preset_of(scene.settings), Preset::no_rotation);
    EXPECT_EQ(scene.settings.contact.f, 0.25);
    EXPECT_NEAR(scene.bodies[0].model.mass, 7850 * 4 * std::numbers::pi / 3 * 0.001, 1e-9);
    EXPECT_EQ(scene.bodies[0].model.surface.e, 0.1);
    EXPECT_EQ(scene.bodies[1].model.mass, 3);
    EXPECT_EQ(material_of(scene.bodies[1].model.surface)->key, "ice");
}

TEST(Presets, EachIsReachedFromEveryOtherAndKeepsE) {
    for (const PresetInfo& from : presets()) {
        for (const PresetInfo& to : presets()) {
            const Settings settings = with_preset(with_preset({.contact = {.e = 0.3}}, from.preset), to.preset);
            EXPECT_EQ(preset_of(settings), to.preset);
            EXPECT_EQ(settings.contact.e, 0.3);
            EXPECT_FALSE(problem_with(settings));
        }
    }
}

TEST(Limits, AreWellAboveRealUse) {
    EXPECT_EQ(scene_of("{bodies: [{shape: box, repeat: {count: [100, 20, 100], step: [1, 1, 1]}}]}").bodies.size(),
              200'000U);
    EXPECT_EQ(scene_of("{bodies: [{shape: box, repeat: {count: 250, step: [0, 0, 0]}}]}").bodies.size(), 250U);
}

TEST(Limits, RefuseWhatIsPastThem) {
    const auto repeated = [](const std::string& shape, const std::string& repeat) {
        return error_in_body("shape: " + shape + ", repeat: {" + repeat + "}");
    };
    EXPECT_TRUE(mentions(repeated("box", "count: [500000, 500000, 500000], step: [1, 1, 1]"), {"500000 bodies"}));
    EXPECT_TRUE(mentions(repeated("box", "count: 251, step: [0, 0, 0]"), {"one spot", "[0, 0, 0]"}));
    EXPECT_TRUE(mentions(repeated("sphere", "count: 20000, step: [0, 0, 0], jitter: 1.5"), {"one spot"}));
    EXPECT_TRUE(mentions(repeated("plane", "count: 1001, step: [0, -1, 0]"), {"1000 planes"}));
    EXPECT_TRUE(mentions(repeated("box", "count: 3, step: [1e9, 0, 0]"), {"position must be"}));
}

}  // namespace
}  // namespace carom
