#include "text/json.hpp"

#include "core/portable.hpp"
#include "text/json_tree.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace carom {
namespace {

std::string described(const Json& value) {
    switch (value.kind()) {
        case JsonKind::null: return "null";
        case JsonKind::boolean: return value.boolean() ? "true" : "false";
        case JsonKind::number: return rounded_text(parse_number(value.text()).value_or(0), 15);
        case JsonKind::string: return in_quotes(value.text());
        case JsonKind::array: return fmt::format("a list of {}", value.size());
        case JsonKind::object: break;
    }
    return "an object";
}

[[noreturn]] void fail_expecting(const Json& value, std::string_view expected) {
    value.fail(fmt::format("expected {}, not {}", expected, described(value)));
}

bool has_text(const Json& value) { return value.is_string() || value.kind() == JsonKind::number; }

std::size_t index_of_word(std::string_view word, std::span<const std::string_view> words) {
    const auto exact = std::find(words.begin(), words.end(), word);
    if (exact != words.end()) return exact - words.begin();
    return std::find_if(words.begin(), words.end(), [&](auto other) { return same_word(word, other); }) - words.begin();
}

// Dividing by the largest part first keeps the squares of tiny and huge numbers in range.
template <class Vector>
Vector scaled_to_unit(const Vector& v) {
    if (std::abs(glm::dot(v, v) - 1) <= 8 * std::numeric_limits<double>::epsilon()) return v;
    double largest = 0;
    for (int i = 0; i < Vector::length(); ++i) largest = std::max(largest, std::abs(v[i]));
    const Vector scaled = v / largest;
    return scaled / glm::length(scaled);
}

// Quarter turns come out exactly, so that a box turned by 90° lies flat to the last bit.
Quat turn_in_degrees(const Vec3& axis, double degrees) {
    const double half = std::fmod(degrees / 2, 360);
    if (std::fmod(half, 45) != 0) return {portable::cos(glm::radians(half)), axis * portable::sin(glm::radians(half))};
    const double root = std::sqrt(0.5);
    const std::array<double, 8> sines{0, root, 1, root, 0, -root, -1, -root};
    const auto eighth = static_cast<std::size_t>(half / 45 + 8);
    return {sines[(eighth + 2) % 8], axis * sines[eighth % 8] + Vec3(0)};
}

}  // namespace

Vec3 to_unit(const Vec3& v) { return scaled_to_unit(v); }
Quat to_unit(const Quat& q) { return scaled_to_unit(q); }

JsonKind Json::kind() const { return tree_->nodes[index_].kind; }
std::string_view Json::key() const { return tree_->view(tree_->nodes[index_].key); }
int Json::line() const { return tree_->nodes[index_].line; }

FilePlace Json::place() const {
    constexpr std::size_t longest_key_shown = 60;
    const auto& nodes = tree_->nodes;
    std::string path;
    for (std::uint32_t at = index_; at != 0; at = nodes[at].parent) {
        const std::uint32_t parent = nodes[at].parent;
        if (nodes[parent].kind == JsonKind::object) {
            path.insert(0, fmt::format(".{}", tree_->view(nodes[at].key).substr(0, longest_key_shown)));
        } else if (parent != 0 || !tree_->is_sequence) {
            std::size_t position = 0;
            for (std::uint32_t sibling = parent + 1; sibling != at; sibling = nodes[sibling].end) ++position;
            path.insert(0, fmt::format("[{}]", position));
        }
    }
    if (path.starts_with('.')) path.erase(0, 1);
    return {tree_->file, line(), path};
}

void Json::fail(const std::string& cause) const { throw InputError(place(), cause); }

bool Json::boolean() const {
    if (kind() == JsonKind::boolean) return tree_->nodes[index_].number != 0;
    constexpr std::array<std::string_view, 8> words{"false", "true", "no", "yes", "off", "on", "0", "1"};
    const bool may_be_word = has_text(*this) && !text().starts_with('-');
    const std::size_t which = may_be_word ? index_of_word(text(), words) : words.size();
    if (which == words.size()) fail_expecting(*this, "true or false");
    return which % 2 == 1;
}

double Json::number() const {
    if (!has_text(*this)) fail_expecting(*this, "a number");
    const std::optional<double> value = is_string() ? parse_number(text()) : tree_->nodes[index_].number;
    if (!value && text().find(',') != std::string_view::npos)
        fail(fmt::format("expected a number, not {}; write decimals with a point, and no commas", described(*this)));
    if (!value) fail_expecting(*this, "a number");
    if (!std::isfinite(*value)) fail(fmt::format("{} is not a finite number", in_quotes(text())));
    return *value;
}

double Json::number_or_unlimited() const {
    if (is_string() && same_word(text(), "unlimited")) return infinity;
    if (has_text(*this) && parse_number(text()) == infinity)
        fail(fmt::format("{} is not a finite number; write \"unlimited\"", in_quotes(text())));
    if (!has_text(*this) || (!parse_number(text()) && text().find(',') == std::string_view::npos))
        fail_expecting(*this, "a number or \"unlimited\"");
    return number();
}

std::int64_t Json::whole_number() const {
    const double value = number();
    if (value != std::floor(value)) fail_expecting(*this, "a whole number");
    if (std::abs(value) > 0x1p53) fail(fmt::format("{} is too large", described(*this)));
    return static_cast<std::int64_t>(value);
}

std::string_view Json::text() const {
    if (!has_text(*this)) fail_expecting(*this, "a text in quotes");
    return tree_->view(tree_->nodes[index_].text);
}

Vec3 Json::vec3() const {
    Vec3 v{0};
    if (is_object()) {
        constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};
        for (const Json member : *this) member.key_among(axes);
        for (int i = 0; i < 3; ++i) v[i] = at(axes[i]).number();
        return v;
    }
    if (!is_array() || size() != 3) fail_expecting(*this, "three numbers, as in [0, 1, 0]");
    int i = 0;
    for (const Json element : *this) v[i++] = element.number();
    return v;
}

Vec3 Json::unit_vec3() const {
    const Vec3 v = vec3();
    if (v == Vec3(0)) fail("a direction must not be zero");
    return to_unit(v);
}

Quat Json::orientation() const {
    // A list of four is refused, because engines disagree on whether w comes first.
    if (!is_object()) fail_expecting(*this, R"({"w", "x", "y", "z"} or {"axis", "degrees"})");
    constexpr std::array<std::string_view, 6> keys{"w", "x", "y", "z", "axis", "degrees"};
    std::size_t quaternion_parts = 0;
    for (const Json member : *this) quaternion_parts += member.key_among(keys) < 4 ? 1 : 0;
    if (quaternion_parts == 0) {
        const Vec3 axis = at("axis").unit_vec3();
        return to_unit(turn_in_degrees(axis, at("degrees").number()));
    }
    if (quaternion_parts < size()) fail("give either w, x, y and z, or axis and degrees, but not both");
    const Quat q{at("w").number(), at("x").number(), at("y").number(), at("z").number()};
    if (q == Quat(0, 0, 0, 0)) fail("a quaternion must not be zero");
    return to_unit(q);
}

Json Json::expect_array() const {
    if (!is_array()) fail_expecting(*this, "a list in [ ]");
    return *this;
}

Json Json::expect_object() const {
    if (!is_object()) fail_expecting(*this, "an object in { }");
    return *this;
}

Json::Iterator& Json::Iterator::operator++() {
    index_ = tree_->nodes[index_].end;
    return *this;
}

Json::Iterator Json::begin() const { return {tree_, index_ + 1}; }
Json::Iterator Json::end() const { return {tree_, tree_->nodes[index_].end}; }

std::size_t Json::size() const {
    std::size_t count = 0;
    for (Iterator at = begin(); at != end(); ++at) ++count;
    return count;
}

std::optional<Json> Json::find(std::string_view key) const {
    for (const Json member : expect_object()) {
        if (same_word(member.key(), key)) return member;
    }
    return std::nullopt;
}

Json Json::at(std::string_view key) const {
    const auto member = find(key);
    if (!member) fail(fmt::format("\"{}\" is missing", key));
    return *member;
}

std::size_t Json::key_among(std::span<const std::string_view> keys) const {
    const std::size_t which = index_of_word(key(), keys);
    if (which == keys.size()) fail(unknown_word_message("key", key(), keys));
    return which;
}

std::size_t Json::word_among(std::span<const std::string_view> words, std::string_view kind) const {
    const std::size_t which = index_of_word(trim_spaces(text()), words);
    if (which == words.size()) fail(unknown_word_message(kind, text(), words));
    return which;
}

}  // namespace carom
