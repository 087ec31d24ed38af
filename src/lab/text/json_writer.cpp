#include "text/json_writer.hpp"

#include "text/numbers.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace carom {

void JsonWriter::break_line() {
    const auto indents = std::count_if(levels_.begin(), levels_.end(),
                                       [](const Level& level) { return level.layout == JsonLayout::line_each; });
    out_ += '\n';
    out_.append(2 * indents, ' ');
}

void JsonWriter::separate() {
    if (std::exchange(after_key_, false) || levels_.empty()) return;
    const bool first = std::exchange(levels_.back().empty, false);
    if (!first) out_ += ',';
    if (levels_.back().layout == JsonLayout::line_each) {
        break_line();
    } else if (!first) {
        out_ += ' ';
    }
}

JsonWriter& JsonWriter::begin(char opener, char closer, JsonLayout layout) {
    separate();
    out_ += opener;
    levels_.push_back({closer, layout});
    return *this;
}

JsonWriter& JsonWriter::begin_object(JsonLayout layout) { return begin('{', '}', layout); }
JsonWriter& JsonWriter::begin_array(JsonLayout layout) { return begin('[', ']', layout); }

JsonWriter& JsonWriter::end() {
    const Level level = levels_.back();
    levels_.pop_back();
    if (level.layout == JsonLayout::line_each && !level.empty) break_line();
    out_ += level.closer;
    return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
    text(name);
    out_ += ": ";
    after_key_ = true;
    return *this;
}

JsonWriter& JsonWriter::null() {
    separate();
    out_ += "null";
    return *this;
}

JsonWriter& JsonWriter::boolean(bool value) {
    separate();
    out_ += value ? "true" : "false";
    return *this;
}

JsonWriter& JsonWriter::number(double value) {
    if (!std::isfinite(value)) return null();
    separate();
    append_exact(out_, value);
    // Many readers take -0 for the integer 0, and lose the sign.
    if (value == 0 && std::signbit(value)) out_ += ".0";
    return *this;
}

JsonWriter& JsonWriter::number_or_unlimited(double value) {
    return value == infinity ? text("unlimited") : number(value);
}

JsonWriter& JsonWriter::whole_number(std::int64_t value) {
    separate();
    out_ += std::to_string(value);
    return *this;
}

JsonWriter& JsonWriter::text(std::string_view value) {
    if (!is_utf8(value)) return text(printable(value));
    constexpr std::string_view meant = "\"\\\n\r\t";
    constexpr std::string_view written = "\"\\nrt";
    separate();
    out_ += '"';
    for (const char c : value) {
        if (static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\') {
            out_ += c;
        } else if (const std::size_t which = meant.find(c); which != std::string_view::npos) {
            out_ += {'\\', written[which]};
        } else {
            out_ += fmt::format("\\u{:04x}", static_cast<int>(c));
        }
    }
    out_ += '"';
    return *this;
}

JsonWriter& JsonWriter::vec3(const Vec3& value) {
    return begin_array().number(value.x).number(value.y).number(value.z).end();
}

JsonWriter& JsonWriter::orientation(const Quat& value) {
    begin_object().key("w").number(value.w);
    return key("x").number(value.x).key("y").number(value.y).key("z").number(value.z).end();
}

std::string JsonWriter::take() { return std::exchange(out_, {}); }

}  // namespace carom
