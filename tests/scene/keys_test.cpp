// What the table of keys promises for every row, so that a new row is tested as soon as it is added.
#include "scene/differences.hpp"
#include "scene/members.hpp"
#include "scene/scene_file.hpp"
#include "study/scene_run.hpp"
#include "text/files.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

Scene one_of_each_shape() {
    Scene scene;
    for (const ShapeKind kind : all_shape_kinds) {
        const Shape shape = Shape::fitting(kind);
        scene.bodies.push_back({{std::string(shape.name())}, {shape}, {Vec3(3.0 * static_cast<int>(kind))}});
    }
    return scene;
}

KeyValue another_value(const KeyInfo& key, const KeyValue& old) {
    const double number = std::clamp(key.name == "shape_offset" ? 0.0625 : 0.375, key.range.least, key.range.most);
    if (key.type == KeyType::boolean) return old != KeyValue(true);
    if (key.type == KeyType::number) return number;
    if (key.type == KeyType::direction) return Vec3(1, 0, 0);
    if (key.is_vector()) return Vec3(number);
    if (key.type == KeyType::orientation) return Quat(0, 1, 0, 0);
    if (key.type == KeyType::color) return std::uint32_t{0x123456};
    if (key.type == KeyType::word) return key.choices[old == KeyValue(key.choices[0]) ? 1 : 0];
    return std::string_view("other");
}

// Calls `use` with the path and the value of each key of one_of_each_shape, and the scene with that key changed.
template <class Use>
void change_each_key(const Use& use) {
    const Scene scene = one_of_each_shape();
    const auto change_in_scene = [&](const std::string& path, const SceneKey<Scene>& key) {
        if (!key.get) return;
        Scene changed = scene;
        key.set(changed, another_value(key.info, key.get(scene)));
        use(path, key.info, key.get(changed), changed);
    };
    for (const SceneKey<Scene>& key : scene_keys().rows) {
        const std::string name(key.info.name);
        change_in_scene(name, key);
        for (const auto& member : key.members.rows) change_in_scene(name + "." + std::string(member.info.name), member);
    }
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        for (const SceneKey<BodyDef>* key : body_keys().leaves()) {
            if (!key->applies_to(scene.bodies[i])) continue;
            Scene changed = scene;
            key->set(changed.bodies[i], another_value(key->info, key->get(scene.bodies[i])));
            use(scene.bodies[i].label.name + "." + std::string(key->info.name), key->info, key->get(changed.bodies[i]),
                changed);
        }
    }
}

std::vector<Difference> differences_between(const Scene& then, const Scene& now, std::size_t most = 100) {
    return differences(
        {World(then.settings, then.bodies), then.bodies}, {World(now.settings, now.bodies), now.bodies},
        [](BodyId id) { return id; }, most);
}

TEST(EveryKey, IsSetFromTheCommandLineAndSaved) {
    change_each_key([](const std::string& path, const KeyInfo&, const KeyValue& value, const Scene& changed) {
        JsonWriter json;
        write_value(json, value);
        Scene scene = one_of_each_shape();
        EXPECT_FALSE(scene == changed) << path;
        apply_override(scene, path + "=" + json.take());
        EXPECT_TRUE(scene == changed) << path;
        EXPECT_TRUE(parse_scene(scene_text(changed), "") == changed) << path;
    });
}

TEST(EveryKey, OfTheSettingsOrABodyIsListedWhenItDiffers) {
    const Scene scene = one_of_each_shape();
    EXPECT_TRUE(differences_between(scene, scene).empty());
    change_each_key([&](const std::string& path, const KeyInfo& key, const KeyValue&, const Scene& changed) {
        if (changed.settings == scene.settings && changed.bodies == scene.bodies) return;
        const std::vector<Difference> found = differences_between(scene, changed);
        // A capsule that becomes a sphere has another radius too.
        ASSERT_EQ(found.size(), path == "capsule.shape" ? 2U : 1U) << path;
        std::string name(key.name);
        std::ranges::replace(name, '_', ' ');
        const auto names = [&](std::string_view word) { return found[0].name.find(word) != std::string::npos; };
        EXPECT_TRUE(names(name) || (!key.symbol.empty() && names(key.symbol))) << path << " as " << found[0].name;
        EXPECT_NE(found[0].then, found[0].now) << path;
    });
}

TEST(EveryKey, OfTheSettingsOrABodyWithANumberIsAWordOfExpressions) {
    change_each_key([](const std::string& path, const KeyInfo& key, const KeyValue& value, Scene changed) {
        const Scene scene = one_of_each_shape();
        if (!number_in(value) || (changed.settings == scene.settings && changed.bodies == scene.bodies)) return;
        changed.lesson = {.seconds = 0, .readouts = {{.measured = path}}};
        // The static limit in effect is never below mu.
        const double expected = key.name == "mu_static" ? scene.settings.contact.mu : number_in(value).value_or(NAN);
        EXPECT_EQ(measure_lesson(changed).at(0).measured, expected) << path;
    });
}

TEST(EveryKey, IsInTheManual) {
    const std::string manual = read_text_file(CAROM_SOURCE_DIR "/docs/scene-files.md");
    change_each_key([&](const std::string& path, const KeyInfo& key, const KeyValue&, const Scene&) {
        EXPECT_NE(manual.find("`" + std::string(key.name) + "`"), std::string::npos) << path;
    });
}

TEST(Differences, ShowEnoughDigitsAndBodiesThatOnlyOneRunHas) {
    const Scene then = one_of_each_shape();
    Scene now = then;
    now.settings.contact.e = 0.50001;
    now.settings.gravity = {9.81, 0, 0};
    now.bodies.pop_back();
    std::vector<std::string> lines;
    for (const Difference& one : differences_between(then, now))
        lines.push_back(one.name + " | " + one.then + " | " + one.now);
    EXPECT_EQ(lines, (std::vector<std::string>{"gravity, m/s² | 0, -9.81, 0 | 9.81, 0, 0", "e | 0.5 | 0.50001",
                                               then.bodies.back().label.name + " | present | absent"}));
    EXPECT_EQ(differences_between(then, now, 2).size(), 2U);
}

TEST(Differences, FollowBodiesThatWereRenumbered) {
    const Scene then = one_of_each_shape();
    Scene now = then;
    now.bodies.erase(now.bodies.begin());
    const std::vector<Difference> found = differences(
        {World(then.settings, then.bodies), then.bodies}, {World(now.settings, now.bodies), now.bodies},
        [](BodyId id) { return id + 1; }, 100);
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].name, then.bodies[0].label.name);
    EXPECT_EQ(found[0].now, "absent");
}

}  // namespace
}  // namespace carom
