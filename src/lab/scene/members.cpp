#include "scene/members.hpp"

#include "core/assert.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace carom {
namespace {

struct OtherWord {
    std::string_view written;
    std::string_view key;
};

// Read as the key.
constexpr std::array<OtherWord, 4> key_synonyms{
    {{"restitution", "e"}, {"colour", "color"}, {"\u03bc", "mu"}, {"\u00b5", "mu"}}};

// Other programs' words, which may not mean just the same, and so are only pointed to the key.
constexpr std::array<OtherWord, 18> key_hints{{{"type", "shape"},
                                               {"spin", "angular_velocity"},
                                               {"omega", "angular_velocity"},
                                               {"speed", "velocity"},
                                               {"linear_velocity", "velocity"},
                                               {"rotation", "orientation"},
                                               {"weight", "mass"},
                                               {"density", "mass"},
                                               {"fixed", "static"},
                                               {"center", "position"},
                                               {"centre", "position"},
                                               {"half_extents", "size"},
                                               {"bounciness", "e"},
                                               {"elasticity", "e"},
                                               {"static_friction", "mu_static"},
                                               {"dt", "time_step"},
                                               {"objects", "bodies"},
                                               {"title", "name"}}};

constexpr auto comment_keys = std::to_array<std::string_view>({"comment", "$comment", "//", "$schema"});

std::optional<std::size_t> position_among(std::string_view word, std::span<const std::string_view> words) {
    auto found = std::find(words.begin(), words.end(), word);
    if (found == words.end())
        found = std::find_if(words.begin(), words.end(), [&](auto other) { return same_word(word, other); });
    return found == words.end() ? std::nullopt : std::optional<std::size_t>(found - words.begin());
}

std::string key_meant(std::string_view written, std::span<const OtherWord> others) {
    const auto found =
        std::find_if(others.begin(), others.end(), [&](const OtherWord& o) { return same_word(written, o.written); });
    return std::string(found == others.end() ? written : found->key);
}

[[noreturn]] void refuse_key(const Json& member, std::span<const std::string_view> keys) {
    const std::string_view written = member.key();
    const bool is_top_level = position_among("contact", keys).has_value();
    if (same_word(written, "friction") && (is_top_level || position_among("mu", keys))) {
        member.fail(R"("friction" could mean two things: write "mu" for Coulomb's coefficient (0 slides freely), )"
                    R"(or "f" for the share of slip kept (1 slides freely, 0 grips))");
    }
    if (is_top_level && position_among(key_meant(written, key_synonyms), setting_key("contact").members.names))
        member.fail(fmt::format(R"(unknown key {} here; it belongs inside "contact")", in_quotes(written)));
    if (const std::string hint = key_meant(written, key_hints); position_among(hint, keys))
        member.fail(fmt::format("unknown key {}; did you mean {}?", in_quotes(written), in_quotes(hint)));

    std::vector<std::string_view> choices(keys.begin(), keys.end());
    for (const OtherWord& synonym : key_synonyms) {
        const bool is_greek_letter = synonym.written.size() <= 2;  // which few keyboards have, so it is no help
        if (!is_greek_letter && position_among(synonym.key, keys)) choices.push_back(synonym.written);
    }
    member.fail(unknown_word_message("key", written, choices));
}

// The place of the member's key among `keys`; none for a comment.
std::optional<std::size_t> key_of(const Json& member, std::span<const std::string_view> keys) {
    if (const auto key = position_among(member.key(), keys)) return key;
    if (const auto key = position_among(key_meant(member.key(), key_synonyms), keys)) return key;
    if (position_among(member.key(), comment_keys)) return std::nullopt;
    refuse_key(member, keys);
}

double number_within(const Json& value, const Range& range) {
    const double number = range.most == unlimited ? value.number_or_unlimited() : value.number();
    if (const Problem problem = problem_with(number, range)) value.fail(*problem);
    return number;
}

Vec3 vector_within(const Json& value, const Range& range) {
    const Vec3 v = value.vec3();
    if (const Problem problem = problem_with(v, range)) value.fail(*problem);
    return v;
}

// One number serves for all three, as for a cube.
Vec3 extents_within(const Json& value, const Range& range) {
    return value.is_array() || value.is_object() ? vector_within(value, range) : Vec3(number_within(value, range));
}

Vec3 direction_within(const Json& value, const Range& range) {
    const Vec3 direction = vector_within(value, range);
    if (direction == Vec3(0)) value.fail("it is zero, and must point somewhere, as [0, 0, 1] does");
    return direction;
}

std::string_view prose(const Json& value) {
    if (value.is_null()) return {};
    if (value.text().size() > limits::text_bytes)
        value.fail(fmt::format("the text is longer than the limit of {} bytes", limits::text_bytes));
    return value.text();
}

std::uint32_t color_from(const Json& value) {
    std::string digits(trim_spaces(value.is_string() ? value.text() : ""));
    if (digits.starts_with('#')) digits.erase(0, 1);
    if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
    std::uint32_t color = 0;
    if (digits.size() != 6 || std::from_chars(digits.data(), digits.data() + 6, color, 16).ptr != digits.data() + 6)
        value.fail(R"(expected a colour as "#rrggbb", such as "#e69f00")");
    return color;
}

}  // namespace

std::vector<KeyedMember> members_by_key(const Json& object, std::span<const std::string_view> keys) {
    std::vector<KeyedMember> members;
    members.reserve(keys.size());
    for (const Json member : object.expect_object()) {
        const auto key = key_of(member, keys);
        if (!key) continue;
        const auto place = std::ranges::lower_bound(members, *key, {}, &KeyedMember::key);
        if (place != members.end() && place->key == *key)
            member.fail(fmt::format("duplicate key: this is \"{}\" again", keys[*key]));
        members.insert(place, {*key, member});
    }
    return members;
}

KeyValue read_value(const KeyInfo& key, const Json& value) {
    if (key.takes_null && value.is_null()) return {};
    switch (key.type.value_or(KeyType::group)) {
        case KeyType::boolean: return value.boolean();
        case KeyType::number: return number_within(value, key.range);
        case KeyType::vector: return vector_within(value, key.range);
        case KeyType::extents: return extents_within(value, key.range);
        case KeyType::direction: return direction_within(value, key.range);
        case KeyType::orientation: return value.orientation();
        case KeyType::text: return prose(value);
        case KeyType::color: return color_from(value);
        case KeyType::word: return key.choices[value.word_among(key.choices, key.name)];
        case KeyType::group:
        case KeyType::list: break;
    }
    assertion_failed("a group or a list has no single value", __FILE__, __LINE__);
}

void write_value(JsonWriter& json, const KeyValue& value) {
    constexpr std::uint32_t color_bits = 0xffffff;
    if (std::holds_alternative<std::monostate>(value)) json.null();
    if (const auto* is_on = std::get_if<bool>(&value)) json.boolean(*is_on);
    if (const auto* number = std::get_if<double>(&value)) json.number_or_unlimited(*number);
    if (const auto* vector = std::get_if<Vec3>(&value)) json.vec3(*vector);
    if (const auto* orientation = std::get_if<Quat>(&value)) json.orientation(*orientation);
    if (const auto* text = std::get_if<std::string_view>(&value)) json.text(*text);
    if (const auto* color = std::get_if<std::uint32_t>(&value)) json.text(fmt::format("#{:06x}", *color & color_bits));
}

std::string member_text(std::string_view key, const std::string& value) {
    return fmt::format("{{{}: {}\n}}", JsonWriter().text(key).take(), value);
}

void check_list_size(const Json& list, std::size_t most) {
    if (list.expect_array().size() > most) list.fail(fmt::format("there are more than the limit of {}", most));
}

}  // namespace carom
