#include "scene/lab.hpp"
#include "scene/members.hpp"
#include "scene/scene_file.hpp"
#include "scene/sealing.hpp"
#include "text/files.hpp"

namespace carom {

int version_needed(const Scene& scene) {
    // A release that reads only version 2 would pass over such a key, and show students what it hides.
    if (lab_names_parts(scene)) return 3;
    int version = 1;
    const auto look_through = [&]<class Owner>(const auto& again, const Owner& owner,
                                               const KeyTable<Owner>& table) -> void {
        for (const SceneKey<Owner>& key : table.rows) {
            if (key.info.version > version && belongs_in_file(owner, key)) version = key.info.version;
            again(again, owner, key.members);
        }
    };
    look_through(look_through, scene, scene_keys());
    for (const BodyDef& body : scene.bodies) {
        if (body.model.shape.kind > ShapeKind::plane) version = std::max(version, 2);  // the first release had three
        look_through(look_through, body, body_keys());
    }
    return version;
}

std::string scene_text(const Scene& scene) {
    JsonWriter json;
    write_object(json, scene, scene_keys(), JsonLayout::line_each);
    if (!scene.lab.is_students_copy) return json.take() + '\n';
    // Every file that Carom writes of a scene comes through here, so a students' copy stays sealed in all of them.
    JsonWriter cover;
    cover.begin_object(JsonLayout::line_each).key("version").whole_number(version_needed(scene));
    cover.key("name").text(scene.name);
    cover.key("sealed").text(sealed_text(json.take())).key("bodies").begin_array().end();
    return cover.end().take() + '\n';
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
