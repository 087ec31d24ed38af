#include "scene/members.hpp"
#include "scene/names.hpp"
#include "scene/scene_file.hpp"
#include "text/files.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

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

// Copies of a body, in a row or a grid.
struct Repetition {
    std::array<std::size_t, 3> counts{1, 1, 1};
    Mat3 steps{0};  // a column for each count
    double jitter = 0;

    std::size_t total() const { return counts[0] * counts[1] * counts[2]; }
};

std::size_t copy_count(const Json& value) {
    const std::int64_t count = value.whole_number();
    if (count < 1 || count > static_cast<std::int64_t>(limits::bodies))
        value.fail(fmt::format("a count must be from 1 to the limit of {} bodies", limits::bodies));
    return static_cast<std::size_t>(count);
}

Repetition repetition_from(const Json& object) {
    Repetition repetition;
    for_each_member<RepeatKey>(object, repeat_keys, [&](RepeatKey key, const Json& value) {
        if (key == RepeatKey::jitter) repetition.jitter = number_within(value, {"jitter", 0, limits::size.most, "m"});
    });
    const Json count = object.at("count");
    const Vec3 step = object.at("step").vec3();
    if (!count.is_array()) {
        repetition.counts[0] = copy_count(count);
        repetition.steps[0] = step;
        return repetition;
    }
    if (count.size() != 3) count.fail("expected one count for a row, or three for a grid");
    int axis = 0;
    for (const Json along : count) {
        repetition.counts[axis] = copy_count(along);
        repetition.steps[axis][axis] = step[axis];
        ++axis;
    }
    return repetition;
}

class BodyListReader {
public:
    std::vector<BodyDef> read(const Json& list) {
        const std::size_t entries = list.expect_array().size();
        check_room(entries, list);
        bodies_.reserve(entries);
        for (const Json entry : list) read_entry(entry);
        for (BodyDef& body : bodies_) {
            if (body.label.name.empty()) body.label.name = names_.make(std::string(shape_name(body.model.shape.kind)));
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
        for_each_member<BodyKey>(entry, body_keys, [&](BodyKey key, const Json& value) {
            has_shape = has_shape || key == BodyKey::shape;
            if (value.is_null() && key == BodyKey::name) return;
            if (!has_shape && key != BodyKey::name) return;
            if (key == BodyKey::repeat) {
                repetition = repetition_from(value);
            } else {
                read_body_member(body, key, value);
            }
        });
        if (!has_shape) entry.fail(R"("shape" is missing; write "sphere", "box" or "plane")");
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
        // The standard fixes this engine's numbers, though not those of its distributions.
        std::mt19937 engine(static_cast<std::uint32_t>(bodies_.size()));
        const auto scatter = [&] { return repetition.jitter * (static_cast<double>(engine()) * 0x1p-31 - 1); };
        const auto& counts = repetition.counts;
        for (std::size_t i = 0; i < repetition.total(); ++i) {
            BodyDef body = first;
            if (!body.label.name.empty()) body.label.name += std::to_string(i + 1);
            const Vec3 cell(i % counts[0], i / (counts[0] * counts[2]), i / counts[0] % counts[2]);
            body.state.position += repetition.steps * cell + Vec3{scatter(), scatter(), scatter()};
            if (const Problem problem = problem_with(body)) source.fail(*problem);
            add(std::move(body), entry);
        }
    }

    std::vector<BodyDef> bodies_;
    UniqueNames names_;
};

Scene scene_from(const Json& root) {
    if (!root.is_object()) root.fail(R"(this is not a scene; a scene is a JSON object such as {"bodies": [...]})");
    check_version(root);
    Scene scene;
    for_each_member<SceneKey>(root, scene_keys, [&](SceneKey key, const Json& value) {
        if (key != SceneKey::version && key != SceneKey::bodies) read_scene_member(scene, key, value);
    });
    scene.bodies = BodyListReader().read(root.at("bodies"));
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
