// The arguments that commands on a scene share.
#pragma once

#include "cli/command.hpp"
#include "scene/scene.hpp"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace carom {

struct SceneArguments {
    std::string path;
    std::vector<std::string> overrides;
    std::optional<std::int64_t> threads;
};

struct DurationArguments {
    std::optional<double> seconds;
    std::optional<std::int64_t> steps;
};

void add_options(CliCommand& command, SceneArguments& arguments);     // SCENE, --set, --threads
void add_options(CliCommand& command, DurationArguments& arguments);  // --seconds, --steps

// The file of that name; or, for a bare word that names no file, the shipped scene if there is one.
std::filesystem::path scene_path(const std::string& name);

// All of these throw InputError.

Scene load_scene(const SceneArguments& arguments);  // with the overrides applied
int thread_count(const SceneArguments& arguments);
std::int64_t steps_to_run(const DurationArguments& arguments, const Scene& scene);  // the lesson's time unless given

// By the value of --frame. Without one, the frame stays as it is.
void choose_frame(const std::string& name, const Scene& scene, Shown& shown);

// Refuses outputs that would overwrite the input or one another. Empty names are passed over.
void check_outputs(const std::string& input, const std::vector<std::string>& outputs);

}  // namespace carom
