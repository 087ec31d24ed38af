#include "scene/members.hpp"
#include "scene/scene_file.hpp"
#include "text/files.hpp"

namespace carom {

std::string scene_text(const Scene& scene) {
    JsonWriter json;
    write_object(json, scene, scene_keys(), JsonLayout::line_each);
    return json.take() + '\n';
}

void save_scene(const std::filesystem::path& path, const Scene& scene) {
    const std::string text = scene_text(scene);
    const auto refuse = [&](const std::string& cause) {
        throw InputError({path_text(path)}, "not saved, as it would not load again: " + cause);
    };
    if (text.size() > most_file_bytes) refuse("it is too large");
    try {
        parse_scene(text, "");
    } catch (const InputError& error) {
        refuse(error.place().path + ": " + error.cause());
    }
    save_atomically(path, text);
}

}  // namespace carom
