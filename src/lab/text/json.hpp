// Reads JSON as people write it: with comments, trailing commas, single or typographic quotes, bare keys and numbers in
// quotes. Every value knows its line and path. Whatever fails throws InputError with the file, the place and the cause.
#pragma once

#include "core/math.hpp"
#include "text/errors.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace carom {

inline constexpr int most_json_depth = 32;
inline constexpr std::size_t most_json_values = 20'000'000;

enum class JsonKind : std::uint8_t { null, boolean, number, string, array, object };

struct JsonTree;

// A cheap view of one value, good for as long as its document.
class Json {
public:
    Json(const JsonTree* tree, std::uint32_t index) : tree_(tree), index_(index) {}

    JsonKind kind() const;
    bool is_null() const { return kind() == JsonKind::null; }
    bool is_string() const { return kind() == JsonKind::string; }
    bool is_array() const { return kind() == JsonKind::array; }
    bool is_object() const { return kind() == JsonKind::object; }

    std::string_view key() const;  // as written, if it is a member of an object
    int line() const;
    FilePlace place() const;
    [[noreturn]] void fail(const std::string& cause) const;

    bool boolean() const;                // also "true", "yes", "on", 1 and their opposites
    double number() const;               // finite; also in quotes
    double number_or_unlimited() const;  // "unlimited" gives infinity
    std::int64_t whole_number() const;
    std::string_view text() const;  // a string, or a number as it was written
    Vec3 vec3() const;              // [x, y, z] or {"x", "y", "z"}
    Vec3 unit_vec3() const;
    Quat orientation() const;  // {"w", "x", "y", "z"} or {"axis", "degrees"}; of unit length

    // Each gives the value back, or fails.
    Json expect_array() const;
    Json expect_object() const;

    // The elements of an array or the members of an object, in file order: for (Json member : object).
    class Iterator;
    Iterator begin() const;
    Iterator end() const;
    std::size_t size() const;

    // Keys are compared by same_word. A document never holds one key twice.
    std::optional<Json> find(std::string_view key) const;
    Json at(std::string_view key) const;

    // The place of this member's key among `keys`; any other key fails, and the nearest is named.
    std::size_t key_among(std::span<const std::string_view> keys) const;

    // The same for this value as a word. `kind` names it in the message: "shape".
    std::size_t word_among(std::span<const std::string_view> words, std::string_view kind) const;

private:
    const JsonTree* tree_;
    std::uint32_t index_;
};

class Json::Iterator {
public:
    Iterator(const JsonTree* tree, std::uint32_t index) : tree_(tree), index_(index) {}

    Json operator*() const { return {tree_, index_}; }
    Iterator& operator++();
    friend bool operator==(const Iterator&, const Iterator&) = default;

private:
    const JsonTree* tree_;
    std::uint32_t index_;
};

class JsonDocument {
public:
    // `text` is UTF-8 (see read_text_file) and starts on `first_line` of `file`; with 0, messages name no line.
    static JsonDocument parse(std::string_view text, std::string file, int first_line = 1);

    // Any number of values one after another, as in JSON Lines. The root is an array of them.
    static JsonDocument parse_sequence(std::string_view text, std::string file);

    Json root() const { return {tree_.get(), 0}; }

private:
    std::shared_ptr<const JsonTree> tree_;
};

// Scales to unit length, but leaves alone what already has it, so that saved values load back to the same bits.
Vec3 to_unit(const Vec3& v);
Quat to_unit(const Quat& q);

}  // namespace carom
