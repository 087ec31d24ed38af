#include "scene/any_bytes.hpp"
#include "scene/catalog.hpp"
#include "scene/keys.hpp"
#include "scene/scene_file.hpp"
#include "support/dice.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"
#include "text/files.hpp"
#include "world/world.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>

namespace carom {
namespace {

constexpr const char* sample_file = CAROM_SOURCE_DIR "/tests/scene/samples/version-1.json";

std::string random_words(Dice& dice) {
    constexpr auto pieces = std::to_array<std::string_view>(
        {"=1+1", "a,\"b\"", "%s##x", "\\", "\n", "\t\x01", "球", "🎱", "//", "/*", "'", "“", " "});
    std::string text;
    for (int count = dice.below(4); count > 0; --count) text += pieces[dice.below(pieces.size())];
    return text;
}

std::optional<double> sometimes(Dice& dice, double value) {
    return dice.chance(0.5) ? std::optional(value) : std::nullopt;
}

double random_mu(Dice& dice) { return dice.chance(0.3) ? unlimited : dice.between(0, 2); }

Vec3 random_motion(Dice& dice) { return dice.chance(0.2) ? Vec3(0, -0.0, 0) : dice.vector(dice.spread(1e-200, 1e5)); }

BodyDef random_body(Dice& dice, int number) {
    const auto extents = [&] { return Vec3{dice.spread(1e-4, 1e4), dice.spread(1e-4, 1e4), dice.spread(1e-4, 1e4)}; };
    const std::array shapes{Shape::sphere(extents().x), Shape::box(extents()), Shape::plane(dice.direction())};
    BodyDef body{{random_words(dice) + std::to_string(number)},
                 {shapes[dice.below(3)], dice.chance(0.2), dice.spread(1e-9, 1e9)},
                 {random_motion(dice), {1, 0, 0, 0}, random_motion(dice), random_motion(dice)}};
    if (body.model.shape.kind != ShapeKind::plane && dice.chance(0.8)) body.state.orientation = dice.orientation();
    if (dice.chance(0.3)) body.model.own_inertia = extents();
    if (dice.chance(0.5)) body.label.color = dice.below(1 << 24);
    body.model.surface = {sometimes(dice, dice.between(0, 1)), sometimes(dice, dice.between(-1, 1)),
                          sometimes(dice, random_mu(dice)), sometimes(dice, random_mu(dice)),
                          sometimes(dice, dice.between(0, 1))};
    return body;
}

Scene random_scene(Dice& dice) {
    Scene scene{random_words(dice), random_words(dice)};
    scene.settings = {random_motion(dice),
                      dice.chance(0.5),
                      {dice.between(0, 1), dice.between(-1, 1), random_mu(dice), sometimes(dice, random_mu(dice)),
                       dice.between(0, 1)},
                      dice.spread(1e-5, 1),
                      dice.between(0, 1),
                      dice.chance(0.5)};
    if (dice.chance(0.7))
        scene.camera = {dice.vector(9), dice.between(-720, 720), dice.between(-90, 90), dice.spread(0.01, 1e4),
                        dice.chance(0.5)};
    if (scene.camera && dice.chance(0.3)) scene.camera->up = dice.vector(1);
    for (const SceneKey<Shown>& key : show_keys().rows) {
        if (dice.chance(0.3)) continue;
        if (key.info.type == KeyType::boolean) key.set(scene.shown, dice.chance(0.5));
        if (key.info.type == KeyType::number) key.set(scene.shown, dice.spread(1e-6, 1e6));
        if (key.info.type == KeyType::text) key.set(scene.shown, std::string_view(random_words(dice)));
    }
    if (dice.chance(0.3)) scene.shown.rulers.push_back({dice.vector(9), dice.vector(9)});
    if (dice.chance(0.3)) scene.shown.protractors.push_back({dice.vector(9), dice.vector(9), dice.vector(9)});
    scene.lesson = {sometimes(dice, dice.between(0, 9)),
                    random_words(dice),
                    {random_words(dice), random_words(dice)},
                    sometimes(dice, dice.between(0, 9)),
                    sometimes(dice, dice.between(0, 9))};
    for (int i = dice.below(3); i > 0; --i) {
        scene.lesson.readouts.push_back({random_words(dice), random_words(dice), random_words(dice), random_words(dice),
                                         random_words(dice), sometimes(dice, dice.between(0, 1))});
    }
    for (int i = dice.below(10); i > 0; --i) scene.bodies.push_back(random_body(dice, i));
    return scene;
}

TEST(Keeping, RandomScenesLoadBackToTheSameBits) {
    Dice dice(5);
    for (int i = 0; i < 1000; ++i) {
        const Scene scene = random_scene(dice);
        const std::string text = scene_text(scene);
        const Scene again = parse_scene(text, "saved");
        ASSERT_TRUE(again == scene) << text;
        for (std::size_t k = 0; k < scene.bodies.size(); ++k)  // == takes −0 for 0
            ASSERT_EQ(std::signbit(again.bodies[k].state.velocity.y), std::signbit(scene.bodies[k].state.velocity.y));
    }
}

TEST(Keeping, AMomentOfARunLoadsBackToTheSameBits) {
    Scene scene = read_scene(CAROM_SOURCE_DIR "/scenes/playground.json");
    World world(scene.settings, scene.bodies);
    for (int step = 0; step < 150; ++step) {
        world.step();
        for (BodyId id = 0; id < scene.bodies.size(); ++id) scene.bodies[id] = world.body(id);
        ASSERT_TRUE(parse_scene(scene_text(scene), "saved") == scene) << "step " << step;
    }
}

TEST(Keeping, AFileSavedByVersion1StillLoads) {
    const Scene scene = read_scene(sample_file);
    EXPECT_EQ(scene.settings, (Settings{{0.5, -1.62, 0}, false, {0.25, -0.5, 0.3, unlimited, 0.01}, 0.01, 0, false}));
    EXPECT_EQ(scene.camera, (CameraPose{{1, 2, 3}, -40, 15, 6, true}));
    EXPECT_EQ(scene.shown, (Shown{.normals = false, .trails = true, .impulse_scale = 0.2}));
    EXPECT_EQ(scene.lesson.readouts.at(0).formula, "мяч.mass * g");
    EXPECT_EQ(scene.bodies.at(1), (BodyDef{{"мяч", 0x0a80ff},
                                           {Shape::sphere(0.2), false, 2, Vec3(0.05), {0.9, 1, 0.1, 0.2, 0.03}},
                                           {{-2, 1, 0}, {1, 0, 0, 0}, {4, 0, 0}, {0, 0, 3}}}));
    EXPECT_EQ(scene.bodies.at(2).state.orientation, Quat(0.5, 0.5, -0.5, 0.5));
    EXPECT_EQ(scene_text(scene), read_text_file(sample_file));
}

TEST(Keeping, ASceneThatWouldNotLoadDoesNotReplaceTheFile) {
    const ScratchFolder folder;
    Scene scene = read_scene(sample_file);
    save_scene(folder.path() / "s.json", scene);
    scene.bodies[1].state.position.x = NAN;
    EXPECT_TRUE(mentions(input_error_of([&] { save_scene(folder.path() / "s.json", scene); }), {"bodies[1].position"}));
    EXPECT_TRUE(read_scene(folder.path() / "s.json") == read_scene(sample_file));
}

TEST(Catalog, ListsLessonsByNumberAndThenOtherFilesByName) {
    const ScratchFolder folder;
    save_atomically(folder.path() / "a.json", "{bodies: []}");
    save_atomically(folder.path() / "b.json", "{broken");
    save_atomically(folder.path() / "c.JSON", "{name: Tenth, lesson: {number: 10}, bodies: []}");
    save_atomically(folder.path() / "d.json", "{name: Second, lesson: {number: 2}, bodies: []}");
    save_atomically(folder.path() / "notes.txt", "");
    std::vector<std::string> names;
    for (const SceneEntry& entry : list_scenes(folder.path()))
        names.push_back(entry.name + (entry.error.empty() ? "" : "!"));
    EXPECT_EQ(names, (std::vector<std::string>{"Second", "Tenth", "a", "b!"}));
    EXPECT_TRUE(list_scenes(folder.path() / "none").empty());
}

TEST(AnyBytes, WhatTheFuzzerFoundStaysMended) {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(CAROM_SOURCE_DIR "/tests/scene/fuzz/found")) {
        std::ifstream file(entry.path(), std::ios::binary);
        EXPECT_EQ(fault_on_reading(std::string(std::istreambuf_iterator<char>(file), {})), "") << entry.path();
        ++count;
    }
    EXPECT_GT(count, 0);
}

TEST(AnyBytes, ADamagedFileIsReadOrRefused) {
    const std::string whole = read_text_file(sample_file);
    Dice dice(9);
    for (std::size_t at = 0; at < whole.size(); ++at) {
        std::string changed = whole;
        changed[at] = static_cast<char>(dice.below(256));
        ASSERT_EQ(fault_on_reading(changed), "") << changed;
        ASSERT_EQ(fault_on_reading(whole.substr(0, at)), "") << at;
    }
}

}  // namespace
}  // namespace carom
