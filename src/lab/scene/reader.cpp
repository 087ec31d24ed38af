#include "scene/members.hpp"
#include "scene/names.hpp"
#include "scene/parts.hpp"
#include "scene/presets.hpp"
#include "scene/scene_file.hpp"
#include "text/files.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include "scene/sealing.hpp"

namespace carom {
namespace {

// Before anything else, since a newer file may have keys that would only be called misspelt.
void check_version(const Json& root) {
    const auto version = root.find("version");
    if (!version) return;
    if (version->number() > scene_version) {
        version->fail(fmt::format("version {} is newer than this Carom reads ({}); update Carom", version->number(),
                                  scene_version));
    }
    if (version->whole_number() < 1) version->fail("the version must be 1 or more");
}

Repetition repetition_from(const Json& object) {
    Repetition repetition;
    read_object(repetition, repeat_keys(), object);
    return repetition;
}

// From the first copy to copy `index`. A grid fills along x first, then z, then y, so that it grows in layers.
Vec3 offset_of_copy(const Repetition& repetition, std::size_t index) {
    const auto& counts = repetition.counts;
    const Vec3 cell(index % counts[0], index / (counts[0] * counts[2]), index / counts[0] % counts[2]);
    Mat3 steps(0);  // a column for each count
    for (int axis = 0; axis < 3; ++axis) steps[repetition.is_grid ? axis : 0][axis] = repetition.step[axis];
    return steps * cell;
}

class BodyListReader {
public:
    std::vector<BodyDef> read(const Json& list) {
        const std::size_t entries = list.expect_array().size();
        check_room(entries, list);
        bodies_.reserve(entries);
        for (const Json entry : list) read_entry(entry);
        for (BodyDef& body : bodies_) {
            if (body.label.name.empty()) body.label.name = names_.make(std::string(body.model.shape.name()));
        }
        if (const Problem problem = problem_with_crowding(bodies_)) list.fail(*problem);
        return std::move(bodies_);
    }

private:
    void check_room(std::size_t more, const Json& source) const {
        if (bodies_.size() + more > limits::bodies)
            source.fail(fmt::format("there are more than the limit of {} bodies", limits::bodies));
    }

    void read_entry(const Json& entry) {
        BodyDef body;
        std::optional<Repetition> repetition;
        bool has_shape = false;
        bool has_points = false;
        for (const auto& [index, value] : members_by_key(entry, keys_.names)) {
            const SceneKey<BodyDef>& key = keys_.rows[index];
            has_shape = has_shape || &key == &shape_key_;
            has_points = has_points || key.info.name == "points";
            // A null name asks for a made-up one. Without a shape the other keys mean nothing, and would only mislead.
            if (&key == &name_key_ ? value.is_null() : !has_shape) continue;
            if (&key == &repeat_key_) {
                repetition = repetition_from(value);
            } else {
                read_member(body, key, value);
            }
            // The stiffness's own keys come after the surface's.
            if (key.info.section == KeySection::surface && body.model.elasticity == Elasticity()) {
                body.model.elasticity = implied_elasticity(body.model.surface);
            }
        }
        if (!has_shape) {
            const std::span<const std::string_view> shapes = shape_key_.info.choices;
            entry.fail(fmt::format(R"("shape" is missing; write "{}" or "{}")",
                                   fmt::join(shapes.first(shapes.size() - 1), R"(", ")"), shapes.back()));
        }
        if (body.model.shape.kind == ShapeKind::hull && !has_points)
            entry.fail(R"("points" is missing; a hull is the shape around at least 4 points)");
        if (const Problem problem = problem_with(body.model.shape)) entry.fail(*problem);
        if (repetition) {
            add_copies(body, *repetition, entry);
        } else {
            add(std::move(body), entry);
        }
    }

    void add(BodyDef body, const Json& entry) {
        const std::string& name = body.label.name;
        if (!name.empty() && !names_.claim(name))
            entry.at("name").fail(fmt::format("duplicate name: an earlier body is called {} too", in_quotes(name)));
        bodies_.push_back(std::move(body));
    }

    void add_copies(const BodyDef& first, const Repetition& repetition, const Json& entry) {
        const Json source = entry.at("repeat");
        check_room(repetition.total(), source);
        // The standard fixes this engine's numbers but not those of its distributions, so they are scaled by hand:
        // 32 random bits times 2⁻³¹, less 1, lie between −1 and 1.
        std::mt19937 engine(static_cast<std::uint32_t>(bodies_.size()));
        const auto scatter = [&] { return repetition.jitter * (static_cast<double>(engine()) * 0x1p-31 - 1); };
        for (std::size_t i = 0; i < repetition.total(); ++i) {
            BodyDef body = first;
            if (!body.label.name.empty()) body.label.name += std::to_string(i + 1);
            body.state.position += offset_of_copy(repetition, i) + Vec3{scatter(), scatter(), scatter()};
            // All else is as in the first copy, which was checked as it was read.
            Problem problem = body.label.name.empty() ? std::nullopt : problem_with_name(body.label.name);
            if (!problem) problem = problem_with(body.state.position, limits::position);
            if (problem) source.fail(*problem);
            add(std::move(body), entry);
        }
    }

    const KeyTable<BodyDef>& keys_ = body_keys();
    const SceneKey<BodyDef>& name_key_ = body_key("name");
    const SceneKey<BodyDef>& shape_key_ = body_key("shape");
    const SceneKey<BodyDef>& repeat_key_ = body_key("repeat");
    std::vector<BodyDef> bodies_;
    UniqueNames names_;
};

Scene unsealed_scene(const Json& sealed) {
    const std::optional<std::string> text = unsealed_text(sealed.text());
    if (!text) sealed.fail("this students' copy is damaged or has been changed; ask for a new one");
    Scene scene = parse_scene(*text, sealed.place().file);
    scene.lab.is_students_copy = true;
    return scene;
}

Scene scene_from(const Json& root) {
    if (!root.is_object()) root.fail(R"(this is not a scene; a scene is a JSON object such as {"bodies": [...]})");
    check_version(root);
    if (const auto sealed = root.find("sealed")) return unsealed_scene(*sealed);
    Scene scene;
    // The bodies are read in their turn, so that the keys after them can name them.
    for (const auto& [index, value] : members_by_key(root, scene_keys().names)) {
        const SceneKey<Scene>& key = scene_keys().rows[index];
        if (key.info.name == "bodies") {
            scene.bodies = BodyListReader().read(value);
        } else if (key.info.name != "version") {
            read_member(scene, key, value);
        }
    }
    check_required(root, scene_keys());
    name_parts(scene);
    return scene;
}

}  // namespace

Scene parse_scene(std::string_view utf8, const std::string& file) {
    const std::size_t start = utf8.find_first_not_of(" \t\r\n");
    // Naming the real cause beats a complaint about the second word of a letter or a spreadsheet.
    if (start != std::string_view::npos && std::isalnum(static_cast<unsigned char>(utf8[start])) != 0) {
        const auto line = 1 + std::count(utf8.begin(), utf8.begin() + static_cast<std::ptrdiff_t>(start), '\n');
        throw InputError({file, static_cast<int>(line)}, "this is not a scene; a scene is JSON, and starts with {");
    }
    return scene_from(JsonDocument::parse(utf8, file).root());
}

Scene read_scene(const std::filesystem::path& path) {
    return parse_scene(read_text_file(path), path == "-" ? "standard input" : path_text(path));
}

}  // namespace carom
