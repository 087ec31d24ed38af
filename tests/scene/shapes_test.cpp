// The keys of cylinders, capsules, wedges and hulls.
#include "scene/any_bytes.hpp"
#include "scene/scene_file.hpp"
#include "support/dice.hpp"
#include "text/errors.hpp"
#include "text/files.hpp"

#include <fmt/format.h>

#include <gtest/gtest.h>

#include <string>

namespace carom {
namespace {

constexpr const char* shapes_sample = CAROM_SOURCE_DIR "/tests/scene/samples/version-2-shapes.json";

TEST(ShapeKeys, AreReadAndSavedAsVersionTwo) {
    const Scene scene = read_scene(shapes_sample);
    EXPECT_EQ(scene.bodies.at(0).model.shape, Shape::cylinder(0.5, 0.2, 0.4));
    EXPECT_EQ(scene.bodies.at(1).model.shape.offset, Vec3(0, 0.1, 0));
    EXPECT_NEAR(scene.bodies.at(2).model.shape.volume(), 3, 1e-12);
    EXPECT_NEAR(scene.bodies.at(3).model.shape.volume(), 8.0 / 3, 1e-12);
    EXPECT_TRUE(parse_scene(scene_text(scene), "") == scene);
    for (const std::string body : {"shape: wedge", "shape: box, shape_offset: [0.1, 0, 0]"})
        EXPECT_NE(scene_text(parse_scene("{bodies: [{" + body + "}]}", "")).find(R"("version": 2)"), std::string::npos);
}

TEST(ShapeKeys, AreRefusedByCause) {
    std::string crowd = "[0, 0, 0]";
    for (int i = 0; i < 256; ++i) crowd += ", [1, 2, 3]";
    const std::pair<std::string, std::string> cases[] = {
        {"shape: hull", R"("points" is missing)"},
        {"shape: hull, points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]", "the hull is flat"},
        {"shape: hull, points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1e-9]]", "the hull is flat"},
        {"shape: hull, points: [" + crowd + "]", "at most 256"},
        {"shape: cylinder, radius: 1, inner_radius: 2", "inner_radius must not be more than the radius"},
        {"shape: capsule, inner_radius: 0.1", R"(a capsule has no "inner_radius")"},
        {"shape: capsule, length: 0", "length must be more than 0"},
        {"shape: sphere, shape_offset: [1, 0, 0]", "outside the shape"},
        {"shape: hoop", R"(did you mean "cylinder")"}};
    for (const auto& [body, cause] : cases) {
        std::string message;
        try {
            parse_scene("{bodies: [{" + body + "}]}", "");
        } catch (const InputError& error) {
            message = error.what();
        }
        EXPECT_NE(message.find(cause), std::string::npos) << cause << " is not in: " << message;
    }
}

TEST(AnyBytes, DamagedShapesAreReadOrRefused) {
    const std::string whole = read_text_file(shapes_sample);
    const std::string_view likely = "0123456789-e.,[] ";
    Dice dice(10);
    for (std::size_t at = 0; at < whole.size(); ++at) {
        std::string changed = whole;
        changed[at] = likely[dice.below(static_cast<int>(likely.size()))];
        ASSERT_EQ(fault_on_reading(changed), "") << changed;
    }
    for (const std::string change :
         {"die.size=1e-5", "die.size=[1e7,1e-5,1]", "ramp.size=[1e7,1e-5,1e-5]", "pill.length=1e-5", "hoop.radius=0.1",
          "hoop.shape=hull", "die.points=[[1,2,3]]", "pill.shape=plane"})
        EXPECT_EQ(fault_on_reading(fmt::format("{}\n%%\n{}", whole, change)), "") << change;
}

}  // namespace
}  // namespace carom
