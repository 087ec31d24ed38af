#include "scene/catalog.hpp"
#include "scene/keys.hpp"
#include "scene/presets.hpp"
#include "scene/scene_file.hpp"
#include "support/errors.hpp"
#include "text/files.hpp"
#include "text/json.hpp"
#include "text/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

namespace carom {
namespace {

Json schema_root() {
    static const JsonDocument schema =
        JsonDocument::parse(read_text_file(CAROM_SOURCE_DIR "/docs/scene.schema.json"), "schema");
    return schema.root();
}

Json definition(std::string_view name) { return schema_root().at("$defs").at(name); }

template <class Test>
bool holds_for_all(const Json& list, const Test& test) {
    for (const Json item : list) {
        if (!test(item)) return false;
    }
    return true;
}

bool same_scalar(const Json& a, const Json& b) {
    if (a.kind() != b.kind()) return false;
    if (a.kind() == JsonKind::boolean) return a.boolean() == b.boolean();
    return a.is_string() ? a.text() == b.text() : a.number() == b.number();
}

bool has_type(const Json& value, std::string_view type) {
    constexpr auto types = word_list("null", "boolean", "number", "string", "array", "object");
    if (type == "integer") return value.kind() == JsonKind::number && value.number() == std::floor(value.number());
    return types[static_cast<std::size_t>(value.kind())] == type;
}

bool fits_schema(const Json& value, const Json& schema);

// The part of JSON Schema that ours uses; any other keyword fails the test.
bool fits_rule(const Json& value, const Json& rule, const Json& schema) {
    const std::string_view word = rule.key();
    const bool is_number = value.kind() == JsonKind::number;
    const auto size = static_cast<double>(value.is_string() ? value.text().size() : value.size());
    if (word == "$ref") return fits_schema(value, definition(rule.text().substr(rule.text().rfind('/') + 1)));
    if (word == "type") return has_type(value, rule.text());
    if (word == "const") return same_scalar(value, rule);
    if (word == "enum") return !holds_for_all(rule, [&](Json choice) { return !same_scalar(value, choice); });
    if (word == "anyOf") return !holds_for_all(rule, [&](Json choice) { return !fits_schema(value, choice); });
    if (word == "not") return !fits_schema(value, rule);
    if (word == "minimum") return !is_number || value.number() >= rule.number();
    if (word == "maximum") return !is_number || value.number() <= rule.number();
    if (word == "minItems" || word == "minLength") return size >= rule.number();
    if (word == "maxItems") return size <= rule.number();
    if (word == "pattern") return std::regex_search(std::string(value.text()), std::regex(std::string(rule.text())));
    if (word == "items") return holds_for_all(value, [&](Json item) { return fits_schema(item, rule); });
    if (word == "required") return holds_for_all(rule, [&](Json key) { return value.find(key.text()).has_value(); });
    if (word == "additionalProperties")
        return holds_for_all(value,
                             [&](Json member) { return schema.at("properties").find(member.key()).has_value(); });
    if (word == "properties") {
        return holds_for_all(value, [&](Json member) {
            const auto own = rule.find(member.key());
            return !own || fits_schema(member, *own);
        });
    }
    constexpr auto notes = word_list("$schema", "$defs", "title", "description", "default");
    rule.key_among(notes);
    return true;
}

bool fits_schema(const Json& value, const Json& schema) {
    if (!schema.is_object()) return schema.boolean();
    return holds_for_all(schema, [&](Json rule) { return fits_rule(value, rule, schema); });
}

bool text_fits_schema(const std::string& text) {
    return fits_schema(JsonDocument::parse(text, "").root(), schema_root());
}

void expect_keys(const Json& object, std::span<const std::string_view> keys) {
    std::set<std::string_view> listed;
    for (const Json property : object.at("properties")) listed.insert(property.key());
    listed.erase("comment");
    listed.erase("$schema");
    EXPECT_EQ(listed, std::set<std::string_view>(keys.begin(), keys.end()));
}

TEST(Schema, ListsJustTheKeysThatTheReaderTakes) {
    expect_keys(schema_root(), scene_keys);
    expect_keys(definition("contact"), contact_keys);
    expect_keys(definition("body"), body_keys);
    expect_keys(definition("repeat"), repeat_keys);
    expect_keys(definition("camera"), camera_keys);
    expect_keys(definition("show"), show_keys);
    expect_keys(definition("lesson"), lesson_keys);
    expect_keys(definition("readout"), readout_keys);
    for (const PresetInfo& preset : presets())
        EXPECT_TRUE(text_fits_schema("{bodies: [], preset: " + std::string(preset.key) + "}"));
    for (const Material& material : materials())
        EXPECT_TRUE(text_fits_schema("{bodies: [{shape: box, material: " + std::string(material.key) + "}]}"));
}

TEST(Schema, HoldsForShippedAndSavedScenes) {
    EXPECT_TRUE(text_fits_schema(read_text_file(CAROM_SOURCE_DIR "/tests/scene/samples/version-1.json")));
    for (const SceneEntry& entry : list_scenes(CAROM_SOURCE_DIR "/scenes")) {
        EXPECT_TRUE(text_fits_schema(read_text_file(entry.path))) << entry.path;
        Scene scene = read_scene(entry.path);
        scene.bodies.resize(std::min<std::size_t>(scene.bodies.size(), 20));
        EXPECT_TRUE(text_fits_schema(scene_text(scene))) << entry.path;
    }
}

TEST(Schema, AgreesWithTheReaderOnRanges) {
    const auto expect_agreement = [](const std::string& text) {
        EXPECT_EQ(text_fits_schema(text), input_error_of([&] { parse_scene(text, ""); }) == "no error") << text;
    };
    for (const double value :
         {-2e9, -2e6, -1.5, -1.0, 0.0, 1e-31, 1e-16, 1e-6, 1e-5, 1.0, 7.0, 11.0, 101.0, 2e6, 2e7, 2e9, 1e26, 1e41}) {
        const std::string one = exact_text(value);
        const std::string three = fmt::format("[{0}, {0}, {0}]", one);
        for (const char* key : {"time_step", "rest_speed", "version"})
            expect_agreement(fmt::format("{{bodies: [], {}: {}}}", key, one));
        expect_agreement(fmt::format("{{bodies: [], gravity: {}}}", three));
        for (const std::string_view shape : shape_names) {
            for (const char* key : {"radius", "e", "f", "mu", "mu_static", "rolling"})
                expect_agreement(fmt::format("{{bodies: [{{shape: {}, {}: {}}}]}}", shape, key, one));
            for (const char* key : {"size", "normal", "inertia", "position", "velocity", "angular_velocity"})
                expect_agreement(fmt::format("{{bodies: [{{shape: {}, {}: {}}}]}}", shape, key, three));
        }
        expect_agreement(fmt::format("{{bodies: [{{shape: box, mass: {}}}]}}", one));
    }
}

}  // namespace
}  // namespace carom
