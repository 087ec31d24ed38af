#include "tracks/heading.hpp"

#include "text/words.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <optional>
#include <vector>

namespace carom {
namespace {

// Lists of words, in lower case and between spaces.
constexpr std::string_view time_words = " t time times timestamp seconds zeit temps tiempo tempo tid tijd czas aika ";
constexpr std::string_view frame_words = " frame frames bild fotograma ";
constexpr std::string_view angle_words = " angle winkel rotation ángulo angulo vinkel hoek ";
constexpr std::string_view height_words = " height höhe hoehe hauteur altura hoogte ";
constexpr std::string_view position_words =
    " position pos coordinate coord koordinate distance displacement posición posicion posição positie posisjon ort ";
constexpr std::string_view derived_words =
    " v vel velocity speed acc accel acceleration momentum force energy impulse spin angular geschwindigkeit"
    " beschleunigung vitesse velocidad error err sigma std uncertainty delta date fit model ";
constexpr std::string_view run_words = " run data dataset latest trial videoanalysis video lauf messung datensatz ";

bool is_among(std::string_view list, std::string_view word) {
    return word.size() < list.size() && list.find(' ' + word_key(word) + ' ') != std::string_view::npos;
}

bool is_figure(char c) { return c >= '0' && c <= '9'; }

// "x1" is two words, and so is "posX".
std::vector<std::string_view> heading_words(std::string_view text) {
    constexpr std::string_view separators = " \t._-,:#{}()[]/";
    std::vector<std::string_view> words;
    std::size_t first = 0;
    for (std::size_t i = 0; i <= text.size(); ++i) {
        const bool separates = i == text.size() || separators.find(text[i]) != std::string_view::npos;
        const bool turns =
            !separates && i > first &&
            (is_figure(text[i]) != is_figure(text[i - 1]) || (text[i - 1] >= 'a' && text[i] >= 'X' && text[i] <= 'Z'));
        if (!separates && !turns) continue;
        if (i > first) words.push_back(text.substr(first, i - first));
        first = separates ? i + 1 : i;
    }
    return words;
}

ColumnRole role_of_word(std::string_view word) {
    if (same_word(word, "x")) return ColumnRole::x;
    if (same_word(word, "y") || is_among(height_words, word)) return ColumnRole::y;
    if (same_word(word, "z")) return ColumnRole::z;
    if (is_among(angle_words, word)) return ColumnRole::angle;
    if (is_among(position_words, word)) return ColumnRole::position;
    if (is_among(time_words, word)) return ColumnRole::time;
    return is_among(frame_words, word) ? ColumnRole::frame : ColumnRole::none;
}

// "(s)", "[cm]", "(in m)", "t/s", "x in mm" or "x_px".
std::string take_unit(std::string& text) {
    const std::size_t open = text.find_last_of("([");
    const std::size_t close = text.find_first_of(")]", open);
    if (close != std::string::npos) {
        std::string unit(trim_spaces(std::string_view(text).substr(open + 1, close - open - 1)));
        text.replace(open, close - open + 1, " ");
        return unit.starts_with("in ") ? unit.substr(3) : unit;
    }
    for (const std::string_view mark : {"/", " in ", "_", " "}) {
        const std::size_t at = text.rfind(mark);
        if (at == std::string::npos || at == 0) continue;
        std::string unit(trim_spaces(std::string_view(text).substr(at + mark.size())));
        if (find_track_unit(unit) == nullptr) continue;
        text.erase(at);
        return unit;
    }
    return {};
}

// "Data Set 1:" in front, or "Run #1" behind.
std::string take_run(std::string& text) {
    std::string run;
    if (const std::size_t at = text.rfind("Run #"); at != std::string::npos) {
        run = text.substr(at, text.find(':', at) - at);
        text.erase(at, run.size());
    } else if (const std::size_t colon = text.find(':'); colon != std::string::npos) {
        const std::vector<std::string_view> words = heading_words(std::string_view(text).substr(0, colon));
        if (words.empty() || !is_among(run_words, words.front())) return {};
        run = text.substr(0, colon);
        text.erase(0, colon + 1);
    }
    return std::string(trim_spaces(run));
}

// Carom's own spelling, in which the body may have any name: "ball.x", "ball.position.x".
std::optional<Heading> dotted_heading(std::string_view text) {
    const std::size_t dot = text.rfind('.');
    if (dot == std::string_view::npos || dot == 0) return std::nullopt;
    const ColumnRole role = role_of_word(text.substr(dot + 1));
    if (role > ColumnRole::angle) return std::nullopt;
    std::string_view object = text.substr(0, dot);
    const std::size_t inner = object.rfind('.');
    const std::string_view last = object.substr(inner + 1);
    if (last.ends_with("velocity") || (last.size() > 1 && is_among(derived_words, last))) return Heading();
    if (is_among(position_words, last)) object = object.substr(0, inner == std::string_view::npos ? 0 : inner);
    return Heading{.role = role, .object = std::string(object)};
}

Heading worded_heading(std::string_view text) {
    // Tracker writes the parts of other vectors so: v_{x}, p_{y}, pixel_{x}.
    if (text.ends_with("{x}") || text.ends_with("{y}")) return {};
    Heading heading;
    for (const std::string_view word : heading_words(text)) {
        if (is_among(derived_words, word)) return {};
        const ColumnRole role = role_of_word(word);
        if (role == ColumnRole::none) {
            heading.object += (heading.object.empty() ? "" : " ") + std::string(word);
        } else if (heading.role == ColumnRole::none || heading.role == ColumnRole::position ||
                   (heading.role == ColumnRole::frame && role == ColumnRole::time)) {
            heading.role = role;
        } else if (role == ColumnRole::angle || heading.role == ColumnRole::angle) {
            const bool is_about_z = role == ColumnRole::z || heading.role == ColumnRole::z;
            if (!is_about_z && role != ColumnRole::position) return {};
            heading.role = ColumnRole::angle;
        }
    }
    return heading;
}

}  // namespace

std::span<const TrackUnit> track_units() {
    static constexpr auto units = std::to_array<TrackUnit>({
        {"m", UnitKind::length, 1, " metre metres meter meters "},
        {"cm", UnitKind::length, 0.01, " centimetres centimeters "},
        {"mm", UnitKind::length, 0.001, " millimetres millimeters "},
        {"in", UnitKind::length, 0.0254, " inch inches "},
        {"ft", UnitKind::length, 0.3048, " foot feet "},
        {"pixels", UnitKind::length, 0, " px pixel pix "},
        {"s", UnitKind::time, 1, " sec secs second seconds sek "},
        {"ms", UnitKind::time, 0.001, " msec milliseconds "},
        {"frames", UnitKind::time, 0, " frame "},
        {"rad", UnitKind::angle, 1, " radian radians "},
        {"degrees", UnitKind::angle, std::numbers::pi / 180, " deg degree ° grad "},
    });
    return units;
}

const TrackUnit* find_track_unit(std::string_view name) {
    for (const TrackUnit& unit : track_units()) {
        if (same_word(name, unit.name) || is_among(unit.other_names, name)) return &unit;
    }
    return nullptr;
}

Heading parse_heading(std::string_view text) {
    std::string rest(trim_spaces(text));
    if (const auto dotted = dotted_heading(rest)) return *dotted;
    const std::string run = take_run(rest);
    const std::string unit = take_unit(rest);
    const std::string_view name = trim_spaces(rest);
    Heading heading = dotted_heading(name).value_or(worded_heading(name));
    const bool is_rate = unit.find('/') != std::string::npos || name.find('/') != std::string_view::npos;
    if (is_rate) heading.role = ColumnRole::none;
    heading.run = run;
    heading.unit = unit;
    return heading;
}

}  // namespace carom
