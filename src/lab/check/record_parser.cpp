#include "check/record_parser.hpp"

#include "text/numbers.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace carom {
namespace {

// printf's nan and JavaScript's NaN are not JSON, but they are the very numbers that a faulty engine must be able to
// log.
std::string with_nans_quoted(std::string_view text) {
    std::string out;
    out.reserve(text.size());
    while (!text.empty()) {
        std::size_t length = std::max<std::size_t>(1, text.find_first_of(" \t\r\n,:[]{}\"'/"));
        if (text[0] == '"' || text[0] == '\'') {
            while (length < text.size() && text[length] != text[0] && text[length] != '\n')
                length += text[length] == '\\' ? 2 : 1;
            ++length;
        } else if (text.starts_with("//")) {
            length = text.find('\n');
        }
        const std::string_view piece = text.substr(0, length);
        const bool is_odd =
            piece != "null" && piece.find_first_of("nN#") != std::string_view::npos && parse_logged_number(piece);
        out.append(is_odd ? "\"" : "").append(piece).append(is_odd ? "\"" : "");
        text.remove_prefix(piece.size());
    }
    return out;
}

LoggedPoint point_of_json(Json point) {
    const std::optional<Json> e_used = point.expect_object().find("e_used");
    const std::optional<Json> support = point.find("support");
    return {.names = {std::string(point.at("a").text()), std::string(point.at("b").text())},
            .point = point.at("point").vec3(),
            .normal = point.at("normal").unit_vec3(),
            .impulse = point.at("impulse").vec3(),
            .e = (e_used ? *e_used : point.at("e")).number(),
            .mu = point.at("mu").number_or_unlimited(),
            .is_support = support && support->boolean()};
}

// Where spreadsheets write 0,5 for a half. A whole vector in one cell has brackets, spaces or more commas.
std::string with_decimal_point(const std::string& cell) {
    std::string changed = cell;
    std::replace(changed.begin(), changed.end(), ',', '.');
    return parse_number(changed) ? changed : cell;
}

// Nothing if a quote is left open.
std::optional<std::vector<std::string>> csv_cells(std::string_view text, char separator) {
    std::vector<std::string> cells;
    while (true) {
        std::string cell;
        while (text.starts_with(' ')) text.remove_prefix(1);
        for (bool first = true; text.starts_with('"'); first = false) {
            const std::size_t close = text.find('"', 1);
            if (close == std::string_view::npos) return std::nullopt;
            cell.append(first ? "" : "\"").append(text.substr(1, close - 1));
            text.remove_prefix(close + 1);
        }
        const std::size_t end = text.find(separator);
        cells.emplace_back(trim_spaces(cell.append(text.substr(0, end))));
        if (end == std::string_view::npos) return cells;
        text.remove_prefix(end + 1);
    }
}

}  // namespace

bool resembles_record(std::string_view text) {
    const std::string lower = lower_case(text);
    const auto has = [&](const char* word) { return lower.find(word) != std::string::npos; };
    return has("\"point") || has("\"bodies\"") || (has("normal") && has("point")) || (has("after") && has("vel"));
}

LoggedImpact RecordParser::record_of(const LogRow& row) {
    LoggedImpact record = record_of_row(row, has_nan_);
    for (const Vec3& result : record.after) has_nan_ = has_nan_ || !std::isfinite(length_squared(result));
    return record;
}

void RecordParser::flatten(Json value, const std::string& path, int point, LogRow& row) {
    if (value.is_object() || value.is_array()) {
        int index = 0;
        for (const Json member : value) {
            if (path.empty() && (member.key() == "points" || (member.key() == "contacts" && member.is_array()) ||
                                 member.key() == "terms" || member.key() == "joints"))
                continue;
            if (index > 9) value.fail("has too many numbers");
            const std::string name = value.is_array() ? std::to_string(index) : std::string(member.key());
            flatten(member, path.empty() ? name : std::string(path).append(".").append(name), point, row);
            if (value.is_array() && (index < 9 || keys_.find(path).field)) ++index;
        }
        return;
    }
    LogKey key = keys_.find(path);
    if (point >= 0 && key.owner != whole_record) return;
    if (point >= 0) key.owner = first_point + point;
    if (value.is_null()) {
        // JSON.stringify writes null for NaN and for Infinity; anywhere else it stands for nothing.
        const bool is_number = key.part >= 0 || key.field == LogField::mu || key.field == LogField::spin_after;
        row.put(path, key, is_number ? "null" : "", value.line());
    } else {
        row.put(path, key,
                value.kind() != JsonKind::boolean ? value.text()
                : value.boolean()                 ? "true"
                                                  : "false",
                value.line());
    }
}

std::optional<LoggedImpact> RecordParser::from_json(std::string_view text, int line) {
    LogRow row(file_, line);
    std::vector<LoggedPoint> solved_points;
    LawKind law = LawKind::newton;
    bool has_joints = false;
    try {
        if (!is_utf8(text)) row.fail("this record is not UTF-8; save the log as UTF-8");
        const JsonDocument document = JsonDocument::parse(with_nans_quoted(text), file_, line);
        const Json value = document.root();
        if (const std::optional<Json> bodies = value.find("bodies");
            bodies && bodies->is_array() && !value.find("normal") && !value.find("points") && !value.find("contacts"))
            row.fail("this is a scene, not a log of impacts; `carom run SCENE --impacts FILE` writes one");
        flatten(value, "", -1, row);
        if (const std::optional<Json> name = value.find("law"); name && name->kind() == JsonKind::string) {
            for (const LawKind kind : all_laws) law = law_name(kind) == name->text() ? kind : law;
        }
        const std::optional<Json> joints = value.find("joints");
        has_joints = joints && joints->is_array() && joints->size() > 0;
        for (const std::string_view name : {"points", "contacts"}) {
            const std::optional<Json> points = value.find(name);
            if (!points || !points->is_array()) continue;
            int index = 0;
            for (const Json point : *points) {
                // Carom's own points have their impulses, and may belong to other bodies.
                if (point.is_object() && point.find("impulse") && point.find("a") && point.find("mu")) {
                    solved_points.push_back(point_of_json(point));
                    continue;
                }
                if (index == most_step_points) point.fail("a record may have at most 8 points");
                flatten(point, point.is_object() && !point.find("x") ? "" : "point", index++, row);
            }
        }
    } catch (const InputError&) {
        if (resembles_record(text)) throw;
        return std::nullopt;
    }
    const bool has_result = row.has(0, LogField::velocity_after) || row.has(1, LogField::velocity_after);
    const bool has_body =
        row.has(0, LogField::mass) || row.has(1, LogField::mass) || row.has(whole_record, LogField::e);
    if (!has_result && !(has_body && row.has(whole_record, LogField::normal))) return std::nullopt;
    LoggedImpact record = record_of(row);
    record.points = std::move(solved_points);
    record.given.f = impact_f(law, record.given.f);
    if (law == LawKind::elastic) record.is_approximate = true;  // a record does not hold the materials
    record.has_joints = has_joints;
    return record;
}

// Whichever separator the header has most of holds for the rows. numpy.savetxt makes the header a comment.
bool RecordParser::take_as_header(std::string_view text) {
    for (const char other : {',', ';', '\t'}) {
        if (std::count(text.begin(), text.end(), other) > std::count(text.begin(), text.end(), separator_))
            separator_ = other;
    }
    std::vector<std::string> names = csv_cells(text, separator_).value_or(std::vector<std::string>());
    const auto has_number = [](const std::string& name) { return parse_number(name).has_value(); };
    if (names.size() < 3 || std::any_of(names.begin(), names.end(), has_number)) return false;
    const auto has = [&](LogField field) {
        return std::any_of(names.begin(), names.end(),
                           [&](const std::string& name) { return keys_.find(name).field == field; });
    };
    if (has(LogField::normal) && (has(LogField::e) || has(LogField::velocity_after))) header_ = std::move(names);
    if (header_.empty()) keys_ = {};  // so that much other output takes no memory
    return has_header();
}

bool RecordParser::is_header_or_blank(std::string_view text) const {
    return text.find_first_not_of(std::string{separator_, ' ', '"'}) == std::string_view::npos ||
           csv_cells(text, separator_) == header_;
}

bool RecordParser::leaves_quote_open(std::string_view text) const {
    return text.find('"') != std::string_view::npos && !csv_cells(text, separator_);
}

std::optional<LoggedImpact> RecordParser::from_csv(std::string_view text, int line) {
    LogRow row(file_, line);
    std::vector<std::string> cells = csv_cells(text, separator_).value_or(std::vector<std::string>());
    if (cells.empty()) row.fail("a quote is never closed");
    for (std::string& cell : cells) cell = with_decimal_point(cell);
    while (cells.size() > header_.size() && cells.back().empty()) cells.pop_back();
    if (cells.size() > header_.size() || cells.size() + (header_.back().empty() ? 1 : 0) < header_.size()) {
        const auto numbers = std::count_if(cells.begin(), cells.end(),
                                           [](const std::string& cell) { return parse_number(cell).has_value(); });
        if (2 * cells.size() < header_.size() ? static_cast<std::size_t>(numbers) < cells.size() : numbers == 0)
            return std::nullopt;
        row.fail("has " + std::to_string(cells.size()) + " cells, but the header names " +
                 std::to_string(header_.size()) + " columns");
    }
    if (!is_utf8(text)) row.fail("this record is not UTF-8; save the log as UTF-8");
    for (std::size_t i = 0; i < cells.size(); ++i) row.put(header_[i], keys_.find(header_[i]), cells[i], line);
    return record_of(row);
}

}  // namespace carom
