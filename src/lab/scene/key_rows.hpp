// Makes the rows of the table of keys.
#pragma once

#include "core/assert.hpp"
#include "scene/members.hpp"
#include "text/words.hpp"

#include <initializer_list>
#include <span>
#include <string>
#include <type_traits>

namespace carom {

// For a key that has no range in world/ranges.hpp.
constexpr Range within(double least, double most, std::string_view unit = "") { return {"", least, most, unit}; }

// What problem_with_name() lets through.
inline constexpr std::string_view name_schema =
    R"("type": "string", "minLength": 1, "maxLength": 1000, "pattern": "^[^\\x00]*$")";

// How a member of each C++ type becomes a KeyValue, and back.
template <class Member>
struct KeyMember {
    using Held = std::conditional_t<std::is_same_v<Member, std::string>, std::string_view, Member>;
    static constexpr bool takes_null = false;
    static constexpr KeyType type = std::is_same_v<Member, bool>            ? KeyType::boolean
                                    : std::is_same_v<Member, double>        ? KeyType::number
                                    : std::is_same_v<Member, Vec3>          ? KeyType::vector
                                    : std::is_same_v<Member, Quat>          ? KeyType::orientation
                                    : std::is_same_v<Member, std::uint32_t> ? KeyType::color
                                                                            : KeyType::text;

    static KeyValue to_value(const Member& member) { return KeyValue(std::in_place_type<Held>, member); }
    static Member from_value(const KeyValue& value) { return Member(std::get<Held>(value)); }
};

template <class Member>
struct KeyMember<std::optional<Member>> {
    static constexpr bool takes_null = true;
    static constexpr KeyType type = KeyMember<Member>::type;

    static KeyValue to_value(const std::optional<Member>& member) {
        return member ? KeyMember<Member>::to_value(*member) : KeyValue();
    }
    static std::optional<Member> from_value(const KeyValue& value) {
        if (std::holds_alternative<std::monostate>(value)) return std::nullopt;
        return KeyMember<Member>::from_value(value);
    }
};

// A key whose value is a member, perhaps of a member: plain_key({...}, &BodyDef::model, &BodyModel::mass).
template <class Owner, class First, class... Rest>
SceneKey<Owner> plain_key(KeyInfo info, First Owner::*first, Rest... rest) {
    const auto member = [=](auto& owner) -> auto& { return ((owner.*first).*....*rest); };
    using Member = KeyMember<std::remove_cvref_t<decltype(member(std::declval<Owner&>()))>>;
    if (!info.type) info.type = Member::type;
    if (info.range.name.empty()) info.range.name = info.name;
    CAROM_ASSERT(info.type != KeyType::number || std::isfinite(info.range.least));  // every number has a range
    static const Owner untouched{};
    info.takes_null = Member::takes_null;
    info.default_value = Member::to_value(member(untouched));
    return {.info = std::move(info),
            .get = [=](const Owner& owner) { return Member::to_value(member(owner)); },
            .set = [=](Owner& owner, const KeyValue& value) { member(owner) = Member::from_value(value); }};
}

template <class Owner>
KeyTable<Owner> key_table(std::initializer_list<SceneKey<Owner>> keys, KeyTable<Owner> earlier = {}) {
    for (const SceneKey<Owner>& key : keys) {
        CAROM_ASSERT(key.info.type.has_value() && earlier.find(key.info.name) == nullptr);
        earlier.add(key);
    }
    return earlier;
}

template <class Owner>
const SceneKey<Owner>& existing_key(const KeyTable<Owner>& table, std::string_view path) {
    const SceneKey<Owner>* key = table.find(path);
    if (key == nullptr) assertion_failed("the program names a key that is not in the table", __FILE__, __LINE__);
    return *key;
}

template <class Owner>
std::vector<KeyInfo> infos_of(const KeyTable<Owner>& table) {
    std::vector<KeyInfo> infos;
    infos.reserve(table.rows.size());
    for (const SceneKey<Owner>& key : table.rows) infos.push_back(key.info);
    return infos;
}

template <class Owner>
SceneKey<Owner> group_key(KeyInfo info, KeyTable<Owner> members) {
    info.type = KeyType::group;
    info.inner = infos_of(members);
    return {.info = std::move(info), .members = std::move(members)};
}

// A part that is optional reads as its default while it is missing, and is made by the first change to it.
template <class Part>
Part& present_part(Part& part) {
    return part;
}

template <class Part>
Part& present_part(std::optional<Part>& part) {
    return part ? *part : part.emplace();
}

template <class Part>
const Part& present_part(const std::optional<Part>& part) {
    static const Part missing{};
    return part ? *part : missing;
}

// Adds the keys of a part to those of the whole that holds it, as those of Settings are added to those of Scene.
template <class Whole, class Member, class Part>
KeyTable<Whole> keys_inside(Member Whole::*part, const KeyTable<Part>& table, KeyTable<Whole> earlier = {}) {
    for (const SceneKey<Part>& key : table.rows) {
        SceneKey<Whole> outer{.info = key.info, .members = keys_inside(part, key.members)};
        const auto reach = [part](auto& outer_function, const auto& function) {
            if (!function) return;
            outer_function = [part, function](auto& whole, const auto&... rest) {
                return function(present_part(whole.*part), rest...);
            };
        };
        reach(outer.get, key.get);
        reach(outer.set, key.set);
        reach(outer.read, key.read);
        reach(outer.is_saved, key.is_saved);
        reach(outer.applies, key.applies);
        reach(outer.fallback, key.fallback);
        if (key.write) {
            outer.write = [part, write = key.write](JsonWriter& json, const Whole& whole) {
                write(json, present_part(whole.*part));
            };
        }
        earlier.add(outer);
    }
    return earlier;
}

// A list of objects, each with the keys of `items`, which must be a table that lasts.
template <class Owner, class Item>
SceneKey<Owner> list_key(KeyInfo info, std::vector<Item> Owner::*list, const KeyTable<Item>& items,
                         JsonLayout item_layout) {
    info.type = KeyType::list;
    info.inner = infos_of(items);
    SceneKey<Owner> key{.info = info};
    key.read = [list, &items, most = info.most_items](Owner& owner, const Json& value) {
        check_list_size(value, most);
        (owner.*list).clear();
        for (const Json item : value) read_object((owner.*list).emplace_back(), items, item);
    };
    key.write = [list, &items, item_layout](JsonWriter& json, const Owner& owner) {
        json.begin_array(JsonLayout::line_each);
        for (const Item& item : owner.*list) write_object(json, item, items, item_layout);
        json.end();
    };
    key.is_saved = [list, required = info.required](const Owner& owner) { return required || !(owner.*list).empty(); };
    return key;
}

// For a key that the reader deals with itself, so that only --set can get here.
template <class Owner>
void refuse_outside_file(Owner& /*owner*/, const Json& value) {
    value.fail("this can be given only in the file");
}

// A shorthand that names one of `entries`, such as a material, by its key or its title, and sets other keys.
template <class Owner, class Entry>
SceneKey<Owner> shorthand_key(KeyInfo info, std::span<const Entry> entries, void (*apply)(Owner&, const Entry&)) {
    info.type = KeyType::word;
    for (const Entry& entry : entries) info.choices.push_back(entry.key);
    const auto read = [=](Owner& owner, const Json& value) {
        for (const Entry& entry : entries) {
            if (same_word(entry.title, value.text())) return apply(owner, entry);
        }
        apply(owner, entries[value.word_among(info.choices, info.name)]);
    };
    return {.info = info, .read = read};
}

}  // namespace carom
