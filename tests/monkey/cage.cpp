#include "monkey/cage.hpp"

#include "scene/scene_file.hpp"
#include "text/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace carom {

namespace fs = std::filesystem;

Cage build_cage(std::size_t most_bodies) {
    std::string pattern = (fs::temp_directory_path() / "carom-monkey-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
    const fs::path folder = fs::canonical(pattern);
    Cage cage{folder, folder / "status", folder / "saves"};
    for (const char* name : {"data", "saves", "config"}) fs::create_directory(folder / name);
    for (const char* name : {"scenes", "shaders", "assets"})
        fs::copy(fs::path(CAROM_SOURCE_DIR) / name, folder / "data" / name, fs::copy_options::recursive);

    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / "data" / "scenes")) {
        const fs::path& file = entry.path();
        if (file.extension() == ".json" && file.stem().extension() != ".schema") cage.files.push_back(file);
    }
    std::erase_if(cage.files, [&](const fs::path& file) {
        return read_scene(file).bodies.size() > most_bodies && file.stem() != "playground" && fs::remove(file);
    });
    std::ranges::sort(cage.files);

    const auto add = [&](const char* name, std::string_view text) {
        save_atomically(cage.files.emplace_back(cage.saves / name), text);
    };
    add("cut short.json", R"({"bodies": [{"shape": "sph)");
    add("empty.json", R"({"bodies": []})");
    add("names.json", R"({"name": "%n##x", "bodies": [{"name": "%s##x", "shape": "plane"},
        {"name": "=a,\"球\"", "shape": "box", "position": [0, 2, 0], "angular_velocity": [30, 1, 2]}]})");
    add("shapes.json",
        R"({"bodies": [{"shape": "plane"}, {"shape": "wedge", "size": [3, 1, 2], "position": [0, 0.4, 0]},
        {"shape": "cylinder", "length": 0.2, "inner_radius": 0.4, "position": [0, 1.6, 0], "angular_velocity": [3, 1, 2]},
        {"shape": "capsule", "shape_offset": [0, 0.2, 0], "position": [0.2, 2.8, 0]},
        {"shape": "hull", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], "position": [0, 4.5, 0.1]}]})");
    // Each starts with impacts, so that the views of their inside are reached.
    for (const std::string law : {"poisson", "stronge", "elastic"}) {
        add((law + ".json").c_str(), R"({"law": ")" + law + R"(", "bodies": [{"shape": "plane"},
            {"shape": "box", "position": [0, 0.9, 0], "velocity": [2, -3, 1], "angular_velocity": [3, 1, 2]},
            {"shape": "sphere", "position": [2, 0.5, 0], "repeat": {"count": 3, "step": [1, 0, 0]}},
            {"shape": "sphere", "material": "clay", "position": [5.01, 0.5, 0], "velocity": [-2, 0, 0]}]})");
    }
    add("engine log.jsonl",
        R"({"point": [0, 0, 0], "normal": [0, -1, 0], "e": 0.5, "f": 0, "mu": 0.5, "a": {"mass": 1, )"
        R"("inertia": [0.1, 0.1, 0.1], "position": [0, 0.5, 0], "velocity": [2, -3, 0], "angular_velocity": [0, 0, 0], )"
        R"("velocity_after": [0, 1.5, 0], "angular_velocity_after": [0, 0, 0]}, "b": {"static": true}})");
    cage.files.push_back(cage.saves / "missing.json");

    for (const char* name : {"HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"})
        setenv(name, folder.c_str(), 1);
    setenv("CAROM_CONFIG_DIR", (folder / "config").c_str(), 1);
    setenv("CAROM_DATA_DIR", (folder / "data").c_str(), 1);
    setenv("CAROM_STATUS_FILE", cage.status_file.c_str(), 1);
    setenv("SDL_VIDEODRIVER", "offscreen", 1);  // which also keeps it from the desktop's clipboard
    setenv("LP_NO_RAST", "1", 1);  // filling pixels in software would take most of the time, and tries none of our code
    fs::current_path(cage.saves);
    return cage;
}

}  // namespace carom
