// Scene files. docs/scene-files.md describes them.
#pragma once

#include "scene/scene.hpp"
#include "text/errors.hpp"

#include <filesystem>
#include <string>
#include <string_view>

namespace carom {

inline constexpr int scene_version = 3;  // the newest

// The oldest version that has all of the scene's keys and shapes, so that its file opens in as many releases as it can.
int version_needed(const Scene& scene);

// Both give a valid scene in which every body has a name of its own, or throw InputError.
Scene read_scene(const std::filesystem::path& path);
Scene parse_scene(std::string_view utf8, const std::string& file);

// Tidy text that loads back to the same bits. What a body's shape does not use, such as a plane's mass, is left out.
std::string scene_text(const Scene& scene);

// Atomic. Throws OutputError, or InputError for a scene that would not load again.
void save_scene(const std::filesystem::path& path, const Scene& scene);

// Applies "KEY=VALUE", such as contact.e=0.8 or ball.velocity.x=2. Throws InputError.
void apply_override(Scene& scene, std::string_view assignment);

}  // namespace carom
