// Writes strict JSON, with numbers that read back exactly.
#pragma once

#include "core/math.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

enum class JsonLayout : std::uint8_t { one_line, line_each };

// json.begin_object().key("mass").number(2).key("position").vec3(p).end();
class JsonWriter {
public:
    JsonWriter& begin_object(JsonLayout layout = JsonLayout::one_line);
    JsonWriter& begin_array(JsonLayout layout = JsonLayout::one_line);
    JsonWriter& end();

    JsonWriter& key(std::string_view name);

    JsonWriter& null();
    JsonWriter& boolean(bool value);
    JsonWriter& number(double value);  // null if it is not finite
    JsonWriter& number_or_unlimited(double value);
    JsonWriter& whole_number(std::int64_t value);
    JsonWriter& text(std::string_view value);
    JsonWriter& vec3(const Vec3& value);
    JsonWriter& orientation(const Quat& value);

    // What was written since the last take, with no line break at its end.
    std::string take();

private:
    struct Level {
        char closer;
        JsonLayout layout;
        bool empty = true;
    };

    JsonWriter& begin(char opener, char closer, JsonLayout layout);
    void separate();
    void break_line();

    std::string out_;
    std::vector<Level> levels_;
    bool after_key_ = false;
};

}  // namespace carom
