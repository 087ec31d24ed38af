// What a row of the table of scene keys is made of. keys.hpp has the table itself.
#pragma once

#include "world/ranges.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

namespace carom {

class Json;
class JsonWriter;

// The value of one key. std::monostate is "not set", and the integer is a colour, 0xrrggbb. A text is only a view, good
// for as long as what it was taken from.
using KeyValue = std::variant<std::monostate, bool, double, Vec3, Quat, std::string_view, std::uint32_t>;

// Compares bits, so that −0 differs from 0.
bool same_bits(const KeyValue& a, const KeyValue& b);

// A number as it is, a switch as 1 or 0, and nothing for any other value.
std::optional<double> number_in(const KeyValue& value);

enum class KeyType : std::uint8_t {
    boolean,
    number,
    vector,
    extents,    // a vector for which one number may stand, as for the size of a cube
    direction,  // a vector that must not be zero
    orientation,
    text,
    color,
    word,   // one of `choices`
    group,  // an object with keys of its own
    list,   // of objects if it has `inner` keys, and otherwise of texts
};

// The part of the window that shows a key without being told to.
enum class KeySection : std::uint8_t { none, law, lasting_contact, simulation, surface };

// A slider's track, which may cover less than the key's range. A number without one gets a field to type in.
struct KeySlider {
    double from = 0;
    double to = 1;
    double step = 0.01;
    std::string_view left_caption;
    std::string_view middle_caption;
    std::string_view right_caption;
};

// All that can be said of a key without knowing where its value is kept.
struct KeyInfo {
    std::string_view name;                     // in files, --set and expressions
    Range range{"", -infinity, infinity, ""};  // with the unit; for a vector, of each component
    std::string_view label;                    // in the window
    std::string_view symbol;
    std::string_view help;  // in the schema, and as a tooltip
    KeySection section = KeySection::none;
    std::optional<KeySlider> slider;
    std::optional<KeyType> type;  // given only where the member's C++ type does not tell
    bool always_saved = false;    // other keys are left out of a file while they have their default
    bool required = false;
    std::size_t most_items = 0;  // of a list
    int version = 1;             // a file that has this key is of at least this version
    std::vector<std::string_view> choices;
    std::string_view schema;  // JSON Schema keywords, in place of those that follow from the type

    // These three are filled in by key_rows.hpp.
    bool takes_null = false;
    KeyValue default_value;
    std::vector<KeyInfo> inner;  // of a group, or of a list's items

    bool is_vector() const { return type == KeyType::vector || type == KeyType::extents || type == KeyType::direction; }
};

template <class Owner>
struct SceneKey;

// Keys in the order in which they are read and saved, so a key may rely on those before it.
template <class Owner>
struct KeyTable {
    std::vector<SceneKey<Owner>> rows;
    std::vector<std::string_view> names;  // of the rows

    void add(const SceneKey<Owner>& key) {
        rows.push_back(key);
        names.push_back(key.info.name);
    }

    // By name, or by a path such as "contact.e". Null if there is none.
    const SceneKey<Owner>* find(std::string_view path) const {
        const std::size_t dot = path.find('.');
        for (const SceneKey<Owner>& key : rows) {
            if (key.info.name != path.substr(0, dot)) continue;
            return dot == std::string_view::npos ? &key : key.members.find(path.substr(dot + 1));
        }
        return nullptr;
    }

    // The keys that hold a value, with those inside groups.
    std::vector<const SceneKey<Owner>*> leaves() const {
        std::vector<const SceneKey<Owner>*> found;
        for (const SceneKey<Owner>& key : rows) {
            if (key.get) found.push_back(&key);
            for (const SceneKey<Owner>* member : key.members.leaves()) found.push_back(member);
        }
        return found;
    }
};

// A key whose value is kept in an Owner, such as Settings or BodyDef.
template <class Owner>
struct SceneKey {
    KeyInfo info;
    std::function<KeyValue(const Owner&)> get;  // empty for groups, lists, and shorthands such as "material"
    std::function<void(Owner&, const KeyValue&)> set;
    KeyTable<Owner> members;  // of a group

    // A plain key leaves the rest empty.
    std::function<void(Owner&, const Json&)> read;         // in place of reading by type and then `set`
    std::function<void(JsonWriter&, const Owner&)> write;  // in place of `get` and then writing by type
    std::function<bool(const Owner&)> is_saved;            // in place of comparing with the default
    std::function<bool(const Owner&)> applies;             // false for the radius of a box
    std::function<KeyValue(const Owner&)> fallback;        // what counts while the key is not set

    bool applies_to(const Owner& owner) const { return !applies || applies(owner); }

    KeyValue value_in_effect(const Owner& owner) const {
        const KeyValue value = get(owner);
        return fallback && std::holds_alternative<std::monostate>(value) ? fallback(owner) : value;
    }
};

}  // namespace carom
