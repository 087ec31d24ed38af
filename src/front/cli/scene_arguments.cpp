#include "cli/scene_arguments.hpp"

#include "mechanics/reference_frame.hpp"
#include "platform/environment.hpp"
#include "render/data_files.hpp"
#include "scene/limits.hpp"
#include "scene/names.hpp"
#include "scene/readouts.hpp"
#include "scene/scene_file.hpp"
#include "study/scene_run.hpp"
#include "text/files.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace carom {
namespace {

bool is_bare_name(const std::string& name) {
    return !name.empty() && name != "-" && name.find_first_of("./\\") == std::string::npos;
}

std::filesystem::path own_or_shipped(const std::string& name) {
    std::error_code error;
    std::filesystem::path own = path_from_text(name);
    if (!is_bare_name(name) || std::filesystem::exists(own, error)) return own;
    for (const std::filesystem::path& folder : {scenes_folder(), labs_folder()}) {
        std::filesystem::path shipped = folder / path_from_text(name + ".json");
        if (std::filesystem::exists(shipped, error)) return shipped;
    }
    return own;
}

std::vector<std::string> shipped_names() {
    std::vector<std::string> names;
    std::error_code error;
    for (const std::filesystem::path& folder : {scenes_folder(), labs_folder()}) {
        for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
            if (entry.path().extension() == ".json") names.push_back(path_text(entry.path().stem()));
        }
    }
    std::ranges::sort(names);
    return names;
}

}  // namespace

void add_options(CliCommand& command, SceneArguments& arguments) {
    command.options.push_back({"SCENE", "",
                               "A scene file, the name of a shipped one such as superball, or - for standard input",
                               &arguments.path, true});
    command.options.push_back({"--set", "KEY=VALUE",
                               "Change a value of the scene, such as contact.e=0.8 or ball.mass=2",
                               &arguments.overrides});
    command.options.push_back(
        {"--threads", "N", "Threads to use; all cores unless given. It never changes a result", &arguments.threads});
}

void add_options(CliCommand& command, DurationArguments& arguments) {
    command.options.push_back(
        {"--seconds", "S", "How long to simulate; the lesson's time, or else 5, unless given", &arguments.seconds});
    command.options.push_back({"--steps", "N", "The same as a number of steps", &arguments.steps});
}

std::filesystem::path scene_path(const std::string& name) {
    std::error_code error;
    std::filesystem::path path = own_or_shipped(name);
    if (!is_bare_name(name) || std::filesystem::exists(path, error)) return path;
    const std::vector<std::string> names = shipped_names();
    const std::vector<std::string_view> choices(names.begin(), names.end());
    if (const auto close = nearest_word(name, choices, true))
        throw InputError({name}, "there is no such file or lesson; did you mean " + in_quotes(*close) + "?");
    return path;
}

Scene load_scene(const SceneArguments& arguments) {
    Scene scene = read_scene(scene_path(arguments.path));
    for (const std::string& assignment : arguments.overrides) apply_override(scene, assignment);
    if (arguments.overrides.empty()) return scene;
    if (const Problem problem = problem_with_crowding(scene.bodies)) throw InputError({arguments.path}, *problem);
    return scene;
}

int thread_count(const SceneArguments& arguments) {
    constexpr std::int64_t most_threads = 1024;
    const std::int64_t cores = std::clamp<std::int64_t>(processor_count(), 1, most_threads);
    const std::int64_t threads = arguments.threads.value_or(cores);
    if (threads < 1 || threads > most_threads)
        throw InputError("--threads must be from 1 to " + std::to_string(most_threads));
    return static_cast<int>(threads);
}

std::int64_t steps_to_run(const DurationArguments& arguments, const Scene& scene) {
    if (arguments.seconds && arguments.steps) throw InputError("give either --seconds or --steps, but not both");
    if (arguments.steps && *arguments.steps < 0) throw InputError("--steps must be 0 or more");
    if (arguments.steps) return *arguments.steps;
    const double seconds = arguments.seconds.value_or(lesson_seconds(scene));
    if (const Problem problem = problem_with(seconds, limits::seconds)) throw InputError("--" + *problem);
    return steps_in(seconds, scene.settings);
}

void choose_frame(const std::string& name, const Scene& scene, Shown& shown) {
    if (same_word(name, "ground")) {
        shown.frame.clear();
    } else if (same_word(name, centre_of_mass_word)) {
        shown.frame = centre_of_mass_word;
    } else if (!name.empty()) {
        shown.frame = scene.bodies[body_named(scene.bodies, name)].label.name;
    }
}

void check_outputs(const std::string& input, const std::vector<std::string>& outputs) {
    const auto clash = [](const std::string& a, const std::string& b) {
        return !a.empty() && a != "-" && b != "-" && same_file(path_from_text(a), path_from_text(b));
    };
    const std::string source = input == "-" ? "/dev/stdin" : path_text(own_or_shipped(input));
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
        if (output->empty()) continue;
        if (clash(source, *output)) throw InputError({*output}, "this is the input, and would be overwritten");
        for (auto earlier = outputs.begin(); earlier != output; ++earlier) {
            if (clash(*earlier, *output) || (*earlier == "-" && *output == "-"))
                throw InputError({*output == "-" ? "standard output" : *output}, "two outputs cannot both go here");
        }
    }
}

}  // namespace carom
