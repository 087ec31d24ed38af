#include "scene/schema.hpp"
#include "scene/catalog.hpp"
#include "scene/keys.hpp"
#include "scene/mechanism_keys.hpp"
#include "scene/presets.hpp"
#include "scene/scene_file.hpp"
#include "support/errors.hpp"
#include "text/files.hpp"
#include "text/json.hpp"
#include "text/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <regex>

namespace carom {
namespace {

Json schema_root() {
    static const JsonDocument schema = JsonDocument::parse(scene_schema(), "schema");
    return schema.root();
}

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
    constexpr auto types = std::to_array<std::string_view>({"null", "boolean", "number", "string", "array", "object"});
    if (type == "integer") return value.kind() == JsonKind::number && value.number() == std::floor(value.number());
    return types[static_cast<std::size_t>(value.kind())] == type;
}

bool fits_schema(const Json& value, const Json& schema);

// The part of JSON Schema that ours uses; any other keyword fails the test.
bool fits_rule(const Json& value, const Json& rule, const Json& schema) {
    const std::string_view word = rule.key();
    const bool is_number = value.kind() == JsonKind::number;
    const auto size = static_cast<double>(value.is_string() ? value.text().size() : value.size());
    if (word == "type") return has_type(value, rule.text());
    if (word == "const") return same_scalar(value, rule);
    if (word == "enum") return !holds_for_all(rule, [&](Json choice) { return !same_scalar(value, choice); });
    if (word == "anyOf") return !holds_for_all(rule, [&](Json choice) { return !fits_schema(value, choice); });
    if (word == "allOf") return holds_for_all(rule, [&](Json each) { return fits_schema(value, each); });
    if (word == "not") return !fits_schema(value, rule);
    if (word == "minimum") return !is_number || value.number() >= rule.number();
    if (word == "maximum") return !is_number || value.number() <= rule.number();
    if (word == "minItems" || word == "minLength") return size >= rule.number();
    if (word == "maxItems" || word == "maxLength") return size <= rule.number();
    if (word == "contains") {
        double count = 0;
        for (const Json item : value) count += fits_schema(item, rule) ? 1 : 0;
        return count >= schema.at("minContains").number() && count <= schema.at("maxContains").number();
    }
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
    constexpr auto notes = std::to_array<std::string_view>(
        {"$schema", "$comment", "title", "description", "default", "minContains", "maxContains"});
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

void expect_agreement(const std::string& text) {
    EXPECT_EQ(text_fits_schema(text), input_error_of([&] { parse_scene(text, ""); }) == "no error") << text;
}

TEST(Schema, InTheDocsIsUpToDate) {
    constexpr const char* file = CAROM_SOURCE_DIR "/docs/scene.schema.json";
    if (std::getenv("CAROM_RENEW_SCHEMA") != nullptr) save_atomically(file, scene_schema());
    EXPECT_TRUE(read_text_file(file) == scene_schema())
        << "docs/scene.schema.json is behind the table of keys. To renew it, run this in the build folder:\n"
           "    CAROM_RENEW_SCHEMA=1 ctest -R Schema.InTheDocs";
}

TEST(Schema, TakesEveryPresetAndMaterial) {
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

// Values on both sides of each end of the key's range, as a file would give them.
std::vector<std::string> values_to_try(const KeyInfo& key) {
    std::vector<std::string> texts;
    const Range& range = key.range;
    for (const double value : {0.0, 1.0, range.least, range.most, std::nextafter(range.least, -infinity),
                               std::nextafter(range.most, infinity)}) {
        if (!(std::abs(value) < 1e300)) continue;
        if (key.type == KeyType::number) texts.push_back(exact_text(value));
        if (key.is_vector()) texts.push_back(fmt::format("[{0}, {0}, {0}]", exact_text(value)));
    }
    return texts;
}

TEST(Schema, AgreesWithTheReaderOnTheRangeOfEveryKey) {
    for (const SceneKey<Scene>& key : scene_keys().rows) {
        for (const std::string& value : values_to_try(key.info))
            expect_agreement(fmt::format("{{bodies: [], {}: {}}}", key.info.name, value));
        for (const SceneKey<Scene>& member : key.members.rows) {
            for (const std::string& value : values_to_try(member.info))
                expect_agreement(fmt::format("{{bodies: [], {}: {{{}: {}}}}}", key.info.name, member.info.name, value));
        }
    }
    for (const std::string_view shape : body_key("shape").info.choices) {
        for (const SceneKey<BodyDef>& key : body_keys().rows) {
            for (const std::string& value : values_to_try(key.info)) {
                // A mass of 0 on a body that cannot move is one of the looser forms, which only the reader takes.
                if (shape == "plane" && key.info.name == "mass" && value == "0") continue;
                const std::string_view points =
                    shape == "hull" ? "points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], " : "";
                const std::string text =
                    fmt::format("{{bodies: [{{shape: {}, {}{}: {}}}]}}", shape, points, key.info.name, value);
                // Only the reader knows that these must fit inside the shape.
                const bool must_fit = key.info.name == "shape_offset" || key.info.name == "inner_radius";
                if (!must_fit || !text_fits_schema(text)) expect_agreement(text);
            }
        }
    }
}

TEST(Schema, AgreesWithTheReaderOnEveryKeyOfEveryKindOfJoint) {
    constexpr std::string_view bodies =
        "bodies: [{name: p, shape: sphere, position: [3, 4, 5]}, {name: q, shape: box, position: [9, 7, 2]}]";
    const std::map<std::string_view, std::string> needed{{"pulley", "over_a: [3, 9, 5], over_b: [9, 9, 2], "},
                                                         {"spring", "stiffness: 5, "},
                                                         {"hinge", "axis: [0, 0, 1], "},
                                                         {"slider", "axis: [0, 0, 1], "}};
    for (const std::string_view kind : joint_kind_names) {
        const auto try_keys = [&](const std::string& keys) {
            expect_agreement(fmt::format("{{{}, joints: [{{kind: {}, a: p, {}}}]}}", bodies, kind, keys));
        };
        const std::string own = needed.contains(kind) ? needed.at(kind) : "";
        try_keys("b: q");
        for (const char* keys : {"name: j", "b: q", "b: q, name: \"\"", "b: q, from: touch", "b: q, wound: true",
                                 "at_b: [0, 0, 0], from: touch", "b: q, wound: true, at_a: [3.5, 4, 5]", "b: \"\""})
            try_keys(own + keys);
        for (const SceneKey<JointDef>& key : joint_keys().rows) {
            if (own.find(fmt::format("{}:", key.info.name)) != std::string::npos) continue;
            for (const std::string& value : values_to_try(key.info))
                try_keys(fmt::format("{}b: q, {}: {}", own, key.info.name, value));
        }
    }
}

TEST(Schema, AgreesWithTheReaderOnEveryKeyOfAForce) {
    for (const SceneKey<ForceDef>& key : force_keys().rows) {
        for (const std::string& value : values_to_try(key.info)) {
            expect_agreement(fmt::format("{{bodies: [{{name: p, shape: box}}], forces: [{{body: p, {}: {}}}]}}",
                                         key.info.name, value));
        }
    }
}

TEST(Schema, RefusesWhatTheReaderRefuses) {
    const auto expect_both_refuse = [](const std::string& bodies) {
        const std::string text = "{bodies: [" + bodies + "]}";
        EXPECT_FALSE(text_fits_schema(text)) << text;
        expect_agreement(text);
    };
    for (const char* keys :
         {"shape: box, orientation: {w: 0, x: 0, y: 0, z: 0}", "shape: box, orientation: {axis: [0, 0, 0], degrees: 9}",
          "shape: plane, normal: [0, 0, 0]", "shape: plane, static: false",
          "shape: plane, orientation: {w: 1, x: 0, y: 0, z: 0}", "shape: box, repeat: {count: 2}",
          "shape: box, repeat: {count: 0, step: [1, 0, 0]}", "name: a", "shape: box, name: \"\""})
        expect_both_refuse(fmt::format("{{{}}}", keys));
    expect_both_refuse("{shape: box, name: " + std::string(1001, 'a') + "}");
    expect_both_refuse(fmt::format("{}", fmt::join(std::vector<std::string>(1001, "{shape: plane}"), ",")));
    EXPECT_TRUE(text_fits_schema("{bodies: [{shape: box, orientation: {w: 0, x: 0, y: 1, z: 0}}]}"));
}

}  // namespace
}  // namespace carom
