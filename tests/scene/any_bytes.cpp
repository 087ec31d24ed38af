#include "scene/any_bytes.hpp"

#include "scene/limits.hpp"
#include "scene/names.hpp"
#include "scene/readouts.hpp"
#include "scene/scene_file.hpp"
#include "text/words.hpp"
#include "world/world.hpp"

namespace carom {
namespace {

std::string fault_in_scene(Scene scene) {
    if (const Problem problem = problem_with(scene)) return "an invalid scene was accepted: " + *problem;
    const std::string text = scene_text(scene);
    try {
        const Scene again = parse_scene(decode_text(text, "saved"), "saved");
        if (again != scene || scene_text(again) != text) return "it changed on being saved: " + text;
    } catch (const InputError& error) {
        return std::string("it does not load once saved: ") + error.what();
    }
    if ((scene.lesson.readouts.empty() && scene.mechanism.empty()) || scene.bodies.empty()) return {};
    const World world(scene.settings, scene.bodies, scene.mechanism);
    rename_in_lesson(scene, scene.bodies.back().label.name, "it's new");
    const bool complete = Measurer(scene.lesson.readouts, world).values(world).size() == scene.lesson.readouts.size();
    return complete ? "" : "a readout is missing";
}

}  // namespace

std::string fault_on_reading(std::string_view bytes) {
    constexpr std::string_view divider = "\n%%\n";
    constexpr std::size_t most_bodies_saved = 200;
    const std::size_t end = bytes.find(divider);
    Scene scene;
    try {
        scene = parse_scene(decode_text(std::string(bytes.substr(0, end)), "input"), "input");
        if (end != std::string_view::npos) apply_override(scene, bytes.substr(end + divider.size()));
    } catch (const InputError& error) {
        const std::string message = error.what();
        return !error.cause().empty() && printable(message) == message ? "" : "an unfit message: " + message;
    }
    if (scene.bodies.size() > most_bodies_saved) {
        scene.bodies.resize(most_bodies_saved);
        scene.mechanism = {};
    }
    return fault_in_scene(scene);
}

}  // namespace carom
