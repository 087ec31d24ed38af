// KEY=VALUE becomes the member that a file would hold, and is then read as one.
#include "scene/mechanism_keys.hpp"
#include "scene/members.hpp"
#include "scene/names.hpp"
#include "scene/parts.hpp"
#include "scene/scene_file.hpp"
#include "text/json_writer.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include "scene/lab.hpp"

namespace carom {
namespace {

std::string as_json_string(std::string_view text) { return JsonWriter().text(text).take(); }

// Shells eat quotes and brackets, so neither is needed: 1,2,3 is a vector, and #ff8800 a colour.
std::string value_as_json(std::string_view value) {
    if (value.empty()) throw InputError("the value is missing");
    if (value == "null") return "null";
    if (value.find_first_of("[{\"") == 0) {
        JsonDocument::parse(value, "", 0);
        return std::string(value);
    }
    const std::size_t comma = value.find(',');
    if (comma == std::string_view::npos || comma == value.rfind(',') || !parse_number(value.substr(0, comma)))
        return as_json_string(value);
    return value_as_json(fmt::format("[{}]", value));
}

// Takes a last .x, .y or .z off the key, or [0], [1] or [2].
std::optional<int> take_axis(std::string_view& key) {
    for (const std::string_view index : {"[0]", "[1]", "[2]"}) {
        if (!key.ends_with(index)) continue;
        key.remove_suffix(index.size());
        return index[1] - '0';
    }
    if (key.size() < 3 || key[key.size() - 2] != '.') return std::nullopt;
    const std::size_t axis = std::string_view("xyzXYZ").find(key.back());
    if (axis == std::string_view::npos) return std::nullopt;
    key.remove_suffix(2);
    return static_cast<int>(axis % 3);
}

std::vector<std::string_view> group_names() {
    std::vector<std::string_view> names;
    for (const SceneKey<Scene>& key : scene_keys().rows) {
        if (key.info.type == KeyType::group) names.push_back(key.info.name);
    }
    return names;
}

// By name, or as bodies[2], which also reaches a body that is called "contact" or "camera".
std::size_t body_meant(const Scene& scene, std::string_view name) {
    constexpr std::string_view opening = "bodies[";
    if (!name.starts_with(opening) || !name.ends_with(']')) return body_named(scene.bodies, name);
    std::size_t index = SIZE_MAX;
    const char* stop = std::from_chars(name.data() + opening.size(), &name.back(), index).ptr;
    if (stop != &name.back() || index >= scene.bodies.size())
        throw InputError(fmt::format("there is no such body; the scene has {}, counted from 0", scene.bodies.size()));
    return index;
}

// A lock goes by the key and not by the value, or a lucky guess at a hidden one would be told from the rest.
void refuse_locked_in_body(const Scene& scene, BodyId id, const Json& object) {
    const Secrets secrets(scene);
    for (const KeyedMember& member : members_by_key(object, body_keys().names)) {
        const std::string_view key = body_keys().names[member.key];
        if (secrets.locks(key, id) || (key == "material" && secrets.locks("mass", id)))
            throw InputError(lock_message(key, scene.bodies[id].label.name));
    }
}

void refuse_locked_in_scene(const Secrets& secrets, const KeyTable<Scene>& table, const Json& object) {
    for (const KeyedMember& member : members_by_key(object, table.names)) {
        const SceneKey<Scene>& key = table.rows[member.key];
        const std::string_view name = key.info.name;
        const bool is_setting = setting_keys().find(name) || setting_key("contact").members.find(name);
        const bool is_text = name == "name" || name == "description" || name == "lesson";
        const bool is_of_parts = key.info.type == KeyType::list && key.info.version > 1;
        const bool is_of_lab = lab_keys().find(name) && name != "student";
        if (name == "contact" || name == "lab") {
            refuse_locked_in_scene(secrets, key.members, member.value);
        } else if (is_text || is_of_lab || is_of_parts || (is_setting && secrets.locks(name))) {
            throw InputError(lock_message(name));
        }
    }
}

void set_in_body(Scene& scene, std::size_t index, const std::string& text, const std::optional<int>& axis) {
    BodyDef body = scene.bodies[index];
    const JsonDocument member = JsonDocument::parse(text, "", 0);
    refuse_locked_in_body(scene, static_cast<BodyId>(index), member.root());
    set_member(body, body_keys(), member.root(), axis);
    if (const Problem problem = problem_with(body)) throw InputError(*problem);
    const std::string& old_name = scene.bodies[index].label.name;
    if (body.label.name != old_name) {
        if (!UniqueNames(scene.bodies).claim(body.label.name))
            throw InputError(fmt::format("another body is called {}", in_quotes(body.label.name)));
        rename_in_lesson(scene, old_name, body.label.name);
    }
    const std::vector<BodyDef> before = scene.mechanism.empty() ? std::vector<BodyDef>() : scene.bodies;
    scene.bodies[index] = body;
    carry_parts(scene.mechanism, before, scene.bodies);
    if (const Problem problem = problem_with_parts(scene)) throw InputError(*problem);
}

void set_by_key(Scene& scene, std::string_view key, const std::string& value) {
    const auto is_among = [](std::string_view word, const auto& words) {
        return std::any_of(words.begin(), words.end(), [&](std::string_view other) { return same_word(word, other); });
    };
    const auto set_in_scene = [&](const std::string& text, const std::optional<int>& axis) {
        const JsonDocument member = JsonDocument::parse(text, "", 0);
        if (scene.lab.is_students_copy) refuse_locked_in_scene(Secrets(scene), scene_keys(), member.root());
        const Lab old_lab = scene.lab;
        set_member(scene, scene_keys(), member.root(), axis);
        name_parts(scene);
        if (scene.lab.student && scene.lab != old_lab && !scene.lab.varied.empty())
            give_student_values(scene, *scene.lab.student);
    };
    const std::vector<std::string_view> groups = group_names();

    const std::string_view whole_key = key;
    const std::optional<int> axis = take_axis(key);
    const std::size_t dot = key.rfind('.');
    if (dot == std::string_view::npos) {
        if (axis && !nearest_word(key, scene_keys().names, true))
            throw InputError(fmt::format("unknown key {}; for a body, write NAME.position.x", in_quotes(whole_key)));
        const bool is_contact = is_among(key, setting_key("contact").members.names) || same_word(key, "restitution");
        const std::string member = member_text(key, value);
        return set_in_scene(is_contact ? member_text("contact", member) : member, axis);
    }
    const std::string_view owner = key.substr(0, dot);
    const std::string member = member_text(key.substr(dot + 1), value);
    // A body may be called "plot", and its own keys then still reach it.
    const bool is_of_body = is_among(key.substr(dot + 1), body_keys().names) && scene_keys().find(key) == nullptr &&
                            !same_word(owner, "contact") &&
                            std::ranges::any_of(scene.bodies, [&](const BodyDef& b) { return b.label.name == owner; });
    if (is_among(owner, groups) && !is_of_body) return set_in_scene(member_text(owner, member), axis);

    // A joint may share its name with a body, which then has first call on a key that both have.
    const bool reaches_body =
        is_among(key.substr(dot + 1), body_keys().names) &&
        std::ranges::any_of(scene.bodies, [&](const BodyDef& b) { return b.label.name == owner; });
    if (!reaches_body && set_in_part(scene, owner, JsonDocument::parse(member, "", 0).root(), axis)) return;

    std::size_t index = 0;
    try {
        index = body_meant(scene, owner);
    } catch (const InputError&) {
        if (owner.ends_with(".orientation"))
            throw InputError(fmt::format("set an orientation whole, as '{}={{axis: [0,0,1], degrees: 30}}'", owner));
        if (nearest_word(owner, groups, true)) throw InputError(unknown_word_message("key", owner, groups));
        throw;
    }
    set_in_body(scene, index, member, axis);
}

}  // namespace

void apply_override(Scene& scene, std::string_view assignment) {
    try {
        // A body's name may hold an equals sign, so the value starts after the last one.
        const std::size_t equals = assignment.rfind('=');
        if (equals == std::string_view::npos) throw InputError("expected KEY=VALUE, such as contact.e=0.8");
        if (!is_utf8(assignment)) throw InputError("this is not UTF-8");
        set_by_key(scene, trim_spaces(assignment.substr(0, equals)),
                   value_as_json(trim_spaces(assignment.substr(equals + 1))));
    } catch (const InputError& error) {
        throw InputError({.path = std::string(assignment)}, error.cause());
    }
}

}  // namespace carom
