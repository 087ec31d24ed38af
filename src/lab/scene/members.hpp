// Reads and writes the members of a JSON object by a table of keys. Files and --set share this, so they cannot
// disagree.
#pragma once

#include "scene/keys.hpp"
#include "scene/limits.hpp"
#include "text/json.hpp"
#include "text/json_writer.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace carom {

struct KeyedMember {
    std::size_t key;  // its place in the table
    Json value;
};

// The members of an object in the order of `keys` and not of the file, so that a body's shape is known before its
// radius. Takes other names for a key (restitution, colour), leaves out comments, and refuses unknown or repeated keys.
std::vector<KeyedMember> members_by_key(const Json& object, std::span<const std::string_view> keys);

// By the key's type, and within its range.
KeyValue read_value(const KeyInfo& key, const Json& value);
void write_value(JsonWriter& json, const KeyValue& value);

void check_list_size(const Json& list, std::size_t most);

template <class Owner>
void check_required(const Json& object, const KeyTable<Owner>& table) {
    for (const SceneKey<Owner>& key : table.rows) {
        if (key.info.required) object.at(key.info.name);
    }
}

template <class Owner>
void read_object(Owner& owner, const KeyTable<Owner>& table, const Json& object);

template <class Owner>
void read_member(Owner& owner, const SceneKey<Owner>& key, const Json& value) {
    if (key.read) return key.read(owner, value);
    if (key.info.type == KeyType::group) return read_object(owner, key.members, value);
    key.set(owner, read_value(key.info, value));
}

template <class Owner>
void read_object(Owner& owner, const KeyTable<Owner>& table, const Json& object) {
    for (const auto& [key, value] : members_by_key(object, table.names)) read_member(owner, table.rows[key], value);
    check_required(object, table);
}

// An object of one member, whose value is JSON already.
std::string member_text(std::string_view key, const std::string& value);

// Reads the one member of `object`. With an axis, its value is that component of a vector, and the other two are kept.
template <class Owner>
void set_member(Owner& owner, const KeyTable<Owner>& table, const Json& object, const std::optional<int>& axis) {
    const std::vector<KeyedMember> members = members_by_key(object, table.names);
    if (members.empty()) throw InputError("a comment cannot be set");
    const SceneKey<Owner>& key = table.rows[members.front().key];
    const Json& value = members.front().value;
    if (!axis) return read_member(owner, key, value);
    if (!key.members.rows.empty() && value.is_object()) return set_member(owner, key.members, value, axis);
    if (!key.info.is_vector()) throw InputError(in_quotes(value.key()) + " has no x, y and z to set one by one");
    const KeyValue old = key.applies_to(owner) ? key.value_in_effect(owner) : KeyValue();
    Vec3 vector = std::holds_alternative<Vec3>(old) ? std::get<Vec3>(old) : Vec3(0);
    vector[*axis] = value.number();
    const std::string whole = member_text(value.key(), JsonWriter().vec3(vector).take());
    read_member(owner, key, *JsonDocument::parse(whole, "", 0).root().begin());
}

Problem problem_with_value(const KeyInfo& key, const KeyValue& value);

template <class Owner>
Problem problem_with_keys(const Owner& owner, const KeyTable<Owner>& table) {
    for (const SceneKey<Owner>& key : table.rows) {
        if (!key.applies_to(owner)) continue;
        Problem problem =
            key.get ? problem_with_value(key.info, key.get(owner)) : problem_with_keys(owner, key.members);
        if (problem) return problem;
    }
    return std::nullopt;
}

template <class Owner>
bool belongs_in_file(const Owner& owner, const SceneKey<Owner>& key) {
    if (!key.applies_to(owner)) return false;
    if (key.is_saved) return key.is_saved(owner);
    if (key.get) return key.info.always_saved || !same_bits(key.get(owner), key.info.default_value);
    return std::ranges::any_of(key.members.rows, [&](const auto& member) { return belongs_in_file(owner, member); });
}

template <class Owner>
void write_object(JsonWriter& json, const Owner& owner, const KeyTable<Owner>& table, JsonLayout layout) {
    json.begin_object(layout);
    for (const SceneKey<Owner>& key : table.rows) {
        if (!belongs_in_file(owner, key)) continue;
        json.key(key.info.name);
        if (key.write) {
            key.write(json, owner);
        } else if (key.get) {
            write_value(json, key.get(owner));
        } else {
            const bool has_list = std::ranges::any_of(key.members.rows, [&](const SceneKey<Owner>& inner) {
                return inner.info.type == KeyType::list && belongs_in_file(owner, inner);
            });
            write_object(json, owner, key.members, has_list ? JsonLayout::line_each : JsonLayout::one_line);
        }
    }
    json.end();
}

}  // namespace carom
