#include "scene/catalog.hpp"

#include "scene/members.hpp"
#include "text/files.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <tuple>
#include "scene/scene_file.hpp"

namespace carom {
namespace {

SceneEntry catalog_entry(const std::filesystem::path& path) {
    SceneEntry entry{.path = path, .name = path_text(path.stem())};
    try {
        const JsonDocument document = JsonDocument::parse(read_text_file(path), path_text(path));
        Scene scene;
        for (const auto& [index, value] : members_by_key(document.root(), scene_keys().names)) {
            const SceneKey<Scene>& key = scene_keys().rows[index];
            const std::string_view name = key.info.name;
            if (name == "name" || name == "description" || name == "lesson") read_member(scene, key, value);
            if (name == "sealed") scene = read_scene(path);
        }
        if (!scene.name.empty()) entry.name = scene.name;
        entry.description = scene.description;
        entry.topic = scene.lesson.topic;
        entry.number = scene.lesson.number;
    } catch (const InputError& error) {
        entry.error = error.what();
    }
    return entry;
}

}  // namespace

std::vector<SceneEntry> list_scenes(const std::filesystem::path& folder) {
    std::vector<SceneEntry> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
        const std::string name = word_key(path_text(at->path().filename()));
        std::error_code unknown_type;
        if (name.ends_with(".json") && !name.ends_with(".schema.json") && !name.starts_with('.') &&
            at->is_regular_file(unknown_type))
            entries.push_back(catalog_entry(at->path()));
    }
    const auto rank = [](const SceneEntry& entry) { return std::tuple(entry.number.value_or(infinity), entry.path); };
    std::sort(entries.begin(), entries.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
    return entries;
}

}  // namespace carom
