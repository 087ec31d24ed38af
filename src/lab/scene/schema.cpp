#include "scene/schema.hpp"

#include "scene/key_rows.hpp"
#include "scene/mechanism_keys.hpp"
#include "scene/scene_file.hpp"
#include "text/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

constexpr std::string_view three_items = R"("type": "array", "minItems": 3, "maxItems": 3)";
constexpr std::string_view not_all_zero = R"("not": {"items": {"const": 0}})";
constexpr std::string_view ends_after_zero =
    R"("anyOf": [{"required": ["from"]}, {"properties": {"until": {"not": {"const": 0}}}}])";

std::string value_in_json(const KeyValue& value) {
    JsonWriter json;
    write_value(json, value);
    return json.take();
}

std::string quoted_list(const std::vector<std::string_view>& words) {
    return fmt::format(R"(["{}"])", fmt::join(words, R"(", ")"));
}

std::string number_keywords(const Range& range) {
    std::string keywords = R"("type": "number")";
    if (std::isfinite(range.least)) keywords += R"(, "minimum": )" + exact_text(range.least);
    if (std::isfinite(range.most)) keywords += R"(, "maximum": )" + exact_text(range.most);
    return keywords;
}

std::string vector_keywords(const Range& range) {
    return fmt::format(R"({}, "items": {{{}}})", three_items, number_keywords(range));
}

// The reader counts bytes and the schema counts characters, so the schema lets a few long texts through.
std::string text_keywords() { return fmt::format(R"("type": "string", "maxLength": {})", limits::text_bytes); }

std::string orientation_keywords(const std::string& line) {
    const auto parts = [](std::string_view each) {
        return fmt::format(R"("properties": {{"w": {0}, "x": {0}, "y": {0}, "z": {0}}})", each);
    };
    constexpr std::string_view closed = R"("type": "object", "additionalProperties": false)";
    const std::string quaternion = fmt::format(R"({{{}, "required": ["w", "x", "y", "z"], {}, "not": {{{}}}}})", closed,
                                               parts(R"({"type": "number"})"), parts(R"({"const": 0})"));
    const std::string turn = fmt::format(
        R"({{{}, "required": ["axis", "degrees"], "properties": {{"axis": {{{}, {}}}, "degrees": {{"type": "number"}}}}}})",
        closed, vector_keywords(KeyInfo().range), not_all_zero);
    return fmt::format(R"("anyOf": [{0}  {1},{0}  {2}{0}])", line, quaternion, turn);
}

// One choice for each shape, which forbids the keys that do not apply to it.
std::string shape_keywords(const std::string& line) {
    const SceneKey<BodyDef>& shape = body_key("shape");
    std::vector<std::string> choices;
    for (const std::string_view name : shape.info.choices) {
        BodyDef body;
        shape.set(body, name);
        std::string rules = fmt::format(R"("shape": {{"const": "{}"}})", name);
        for (const SceneKey<BodyDef>& key : body_keys().rows) {
            if (!key.applies_to(body)) rules += fmt::format(R"(, "{}": false)", key.info.name);
        }
        if (!body.model.moves()) rules += R"(, "static": {"const": true})";
        const std::string_view required = body.model.shape.kind == ShapeKind::hull ? R"("required": ["points"], )" : "";
        choices.push_back(fmt::format(R"({}  {{{}"properties": {{{}}}}})", line, required, rules));
    }
    return fmt::format(R"("anyOf": [{}{}])", fmt::join(choices, ","), line);
}

bool is_needed_by_its_kinds(const SceneKey<JointDef>& key) { return key.applies && key.info.always_saved; }

// A key that must be given has no default to offer.
std::vector<KeyInfo> without_needed_defaults(std::vector<KeyInfo> joint_infos) {
    for (KeyInfo& info : joint_infos) {
        const auto& rows = joint_keys().rows;
        if (std::ranges::any_of(rows,
                                [&](auto& key) { return key.info.name == info.name && is_needed_by_its_kinds(key); }))
            info.default_value = {};
    }
    return joint_infos;
}

// One choice for each kind of joint, with the keys that it forbids and those that it needs.
std::string joint_keywords(const std::string& line) {
    const SceneKey<JointDef>& kind = existing_key(joint_keys(), "kind");
    std::vector<std::string> choices;
    for (const std::string_view name : kind.info.choices) {
        JointDef joint;
        kind.set(joint, name);
        std::string rules = fmt::format(R"("kind": {{"const": "{}"}})", name);
        std::vector<std::string_view> required{"kind"};
        for (const SceneKey<JointDef>& key : joint_keys().rows) {
            if (!key.applies_to(joint)) rules += fmt::format(R"(, "{}": false)", key.info.name);
            if (is_needed_by_its_kinds(key) && key.applies(joint)) required.push_back(key.info.name);
        }
        const bool is_measured = has_ends(joint.model.kind) && joint.model.kind != JointKind::spring;
        if (is_measured) rules += fmt::format(R"(, "length": {{"minimum": {}}})", exact_text(limits::size.least));
        const std::string_view far_end =
            has_ends(joint.model.kind) ? R"(, "anyOf": [{"required": ["b"]}, {"required": ["at_b"]}])" : "";
        choices.push_back(fmt::format(R"({}  {{"required": {}, "properties": {{{}}}{}}})", line, quoted_list(required),
                                      rules, far_end));
    }
    constexpr std::string_view conditions =
        R"({"anyOf": [{"required": ["b"]}, {"properties": {"from": {"type": "number"}}}]}, )"
        R"({"anyOf": [{"required": ["at_a"]}, {"properties": {"wound": {"const": false}}}]})";
    return fmt::format(R"("allOf": [{}, {{{}}}], "anyOf": [{}{}])", conditions, ends_after_zero,
                       fmt::join(choices, ","), line);
}

std::string key_schema(const KeyInfo& key, const std::string& line);

// `line` is a line break with the indent of the object's own line.
std::string object_keywords(const std::vector<KeyInfo>& keys, const std::string& line, std::string_view first = "") {
    const std::string inner_line = line + "  ";
    std::string properties = fmt::format(R"({}{}"comment": {{}})", inner_line, first);
    std::vector<std::string_view> required;
    for (const KeyInfo& key : keys) {
        properties += fmt::format(R"(,{}"{}": {})", inner_line, key.name, key_schema(key, inner_line));
        if (key.required) required.push_back(key.name);
    }
    return fmt::format(R"("type": "object", {}"additionalProperties": false, "properties": {{{}{}}})",
                       required.empty() ? "" : R"("required": )" + quoted_list(required) + ", ", properties, line);
}

std::string list_keywords(const KeyInfo& key, const std::string& line) {
    std::string item = key.inner.empty() ? text_keywords() : object_keywords(key.inner, line);
    std::string keywords = fmt::format(R"("type": "array", "maxItems": {})", key.most_items);
    if (key.name == "joints")
        item = object_keywords(without_needed_defaults(key.inner), line) + ", " + joint_keywords(line);
    if (key.name == "forces") item += fmt::format(", {}", ends_after_zero);
    if (key.name == "bodies" && !key.inner.empty()) {
        item += ", " + shape_keywords(line);
        keywords += fmt::format(
            R"(, "contains": {{"properties": {{"shape": {{"const": "plane"}}}}}}, "minContains": 0, "maxContains": {})",
            limits::planes);
    }
    return fmt::format(R"({}, "items": {{{}}})", keywords, item);
}

std::string type_keywords(const KeyInfo& key, const std::string& line) {
    if (!key.schema.empty()) return std::string(key.schema);
    switch (key.type.value_or(KeyType::group)) {
        case KeyType::boolean: return R"("type": "boolean")";
        case KeyType::number:
            if (key.range.most != unlimited) return number_keywords(key.range);
            return fmt::format(R"("anyOf": [{{{}}}, {{"const": "unlimited"}}])", number_keywords(key.range));
        case KeyType::vector:
        case KeyType::extents: return vector_keywords(key.range);
        case KeyType::direction: return fmt::format("{}, {}", vector_keywords(key.range), not_all_zero);
        case KeyType::orientation: return orientation_keywords(line);
        case KeyType::text: return text_keywords();
        case KeyType::color: return R"("type": "string", "pattern": "^#[0-9a-fA-F]{6}$")";
        case KeyType::word: return R"("enum": )" + quoted_list(key.choices);
        case KeyType::list: return list_keywords(key, line);
        case KeyType::group: break;
    }
    return object_keywords(key.inner, line);
}

std::string key_schema(const KeyInfo& key, const std::string& line) {
    std::string notes;
    if (!key.help.empty()) {
        std::string help = std::string(key.help) + (key.help.ends_with('.') ? "" : ".");
        if (!key.range.unit.empty()) help += fmt::format(" In {}.", key.range.unit);
        notes = fmt::format(R"("description": {}, )", JsonWriter().text(help).take());
    }
    const bool has_default = !std::holds_alternative<std::monostate>(key.default_value);
    if (has_default && !key.required && key.type != KeyType::text)
        notes += fmt::format(R"("default": {}, )", value_in_json(key.default_value));
    return fmt::format("{{{}{}}}", notes, type_keywords(key, line));
}

}  // namespace

std::string scene_schema() {
    return fmt::format(
        R"({{
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "$comment": "Made from the table of keys in src/lab/scene. Change the table, not this file.",
  "title": "Carom scene, version {}",
  "description": "The clean form of a scene file. SI units, right-handed, y up. Carom also reads the looser forms listed in scene-files.md. It refuses some faults that no schema can see, in which values disagree: a name that is used twice or belongs to no body, an end before its start, a hole or an offset too large for its shape, a flat hull, a joint of no length, or copies that are too many or too far away.",
  {}
}}
)",
        scene_version, object_keywords(infos_of(scene_keys()), "\n  ", "\"$schema\": {\"type\": \"string\"},\n    "));
}

}  // namespace carom
