// The table of scene keys. Its rows are in the files named *_keys.cpp, and drive the reader, the writer, --set,
// the limits, the schema, expressions, the window's fields and the comparison of two runs.
#pragma once

#include "scene/key.hpp"
#include "scene/scene.hpp"

#include <array>
#include <cstddef>

namespace carom {

// What a body's "repeat" key asks for: copies of it, in a row or a grid.
struct Repetition {
    std::array<std::size_t, 3> counts{1, 1, 1};
    bool is_grid = false;
    Vec3 step{0};
    double jitter = 0;

    std::size_t total() const { return counts[0] * counts[1] * counts[2]; }
};

const KeyTable<Scene>& scene_keys();       // the whole file, with the next two in it
const KeyTable<Settings>& setting_keys();  // those that change the motion
const KeyTable<Shown>& show_keys();
const KeyTable<Lesson>& lesson_keys();
const KeyTable<Lab>& lab_keys();
const KeyTable<BodyDef>& body_keys();
const KeyTable<Repetition>& repeat_keys();

// The row of a key that the program names, which must exist.
const SceneKey<Settings>& setting_key(std::string_view path);
const SceneKey<Shown>& show_key(std::string_view name);
const SceneKey<BodyDef>& body_key(std::string_view name);

}  // namespace carom
