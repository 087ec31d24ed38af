// Splits a log into rows of named cells, whether it is JSON, JSON Lines or CSV.
#include "check/log_record.hpp"
#include "text/json.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <algorithm>

namespace carom {
namespace {

class CsvRows;

class LogBuilder {
public:
    explicit LogBuilder(std::string file) : file_(std::move(file)) {}

    void read_json(std::string_view text);
    void read_csv(std::string_view text);

    std::vector<LoggedImpact> take() {
        if (records_.empty()) throw InputError({file_, 0, ""}, "holds no impact records");
        return std::move(records_);
    }

private:
    void add(const LogRow& row) {
        records_.push_back(record_of_row(row, has_nan_));
        for (const Vec3& result : records_.back().after) has_nan_ = has_nan_ || !std::isfinite(length_squared(result));
    }

    std::vector<std::string> find_header(CsvRows& rows);
    void add_json(Json value);
    void flatten(Json value, const std::string& path, LogRow& row);

    std::string file_;
    LogKeys keys_;
    std::vector<LoggedImpact> records_;
    bool has_nan_ = false;
};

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

void LogBuilder::flatten(Json value, const std::string& path, LogRow& row) {
    if (value.is_object() || value.is_array()) {
        int index = 0;
        for (const Json member : value) {
            if (path.empty() && (member.key() == "points" || member.key() == "terms")) continue;
            if (index > 9) value.fail("has too many numbers");
            const std::string name = value.is_array() ? std::to_string(index) : std::string(member.key());
            flatten(member, path.empty() ? name : std::string(path).append(".").append(name), row);
            if (value.is_array() && (index < 9 || keys_.find(path).field)) ++index;
        }
        return;
    }
    const LogKey& key = keys_.find(path);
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

void LogBuilder::add_json(Json value) {
    if (value.is_array()) {
        for (const Json element : value) add_json(element);
        return;
    }
    if (!value.is_object()) throw InputError({file_, value.line(), ""}, "a record must be an object, in { }");
    for (const std::string_view wrapper : {"impacts", "records", "cases"}) {
        if (const std::optional<Json> list = value.find(wrapper); list && list->is_array()) return add_json(*list);
    }
    if (value.find("bodies") && !value.find("normal")) {
        throw InputError({file_, value.line(), ""},
                         "this is a scene, not a log of impacts; `carom run SCENE --impacts FILE` writes one");
    }
    LogRow row(file_, value.line());
    flatten(value, "", row);
    add(row);
    if (const std::optional<Json> points = value.find("points"); points && points->is_array()) {
        for (const Json point : *points) records_.back().points.push_back(point_of_json(point));
    }
}

void LogBuilder::read_json(std::string_view text) {
    const std::string quoted = with_nans_quoted(text);
    const JsonDocument document = JsonDocument::parse_sequence(quoted, file_);
    add_json(document.root());
}

// A comment, or the fence of a Markdown code block.
bool is_remark(std::string_view line) { return line.starts_with('#') || line.starts_with("```"); }

class CsvRows {
public:
    CsvRows(std::string_view text, const std::string& file) : text_(text), file_(file) {}

    // Whichever separator this row has most of holds for those after it.
    std::vector<std::string> next_as_header() {
        const std::string_view header = text_.substr(0, text_.find_first_of("\r\n"));
        separator_ = ',';
        for (const char other : {';', '\t'}) {
            if (std::count(header.begin(), header.end(), other) > std::count(header.begin(), header.end(), separator_))
                separator_ = other;
        }
        return next();
    }

    bool at_end() const { return text_.empty(); }
    int line() const { return line_; }

    std::vector<std::string> next() {
        std::vector<std::string> cells{next_cell()};
        while (text_.starts_with(separator_)) {
            text_.remove_prefix(1);
            cells.push_back(next_cell());
        }
        take_line_end();
        return cells;
    }

private:
    void take_line_end() {
        text_.remove_prefix(std::min<std::size_t>(text_.size(), text_.starts_with("\r\n") ? 2 : 1));
        ++line_;
    }

    std::string next_cell() {
        std::string cell;
        while (text_.starts_with(' ')) text_.remove_prefix(1);
        for (bool first = true; text_.starts_with('"'); first = false) {
            const std::size_t close = text_.find('"', 1);
            if (close == std::string_view::npos) throw InputError({file_, line_, ""}, "a quote is never closed");
            cell.append(first ? "" : "\"").append(text_.substr(1, close - 1));
            text_.remove_prefix(close + 1);
        }
        line_ += static_cast<int>(std::count(cell.begin(), cell.end(), '\n'));
        const std::string_view rest = text_.substr(0, text_.find_first_of(std::string{separator_, '\r', '\n'}));
        text_.remove_prefix(rest.size());
        return std::string(trim_spaces(cell.append(rest)));
    }

    std::string_view text_;
    const std::string& file_;
    char separator_ = ',';
    int line_ = 1;
};

// Where spreadsheets write 0,5 for a half. A whole vector in one cell has brackets, spaces or more commas.
std::string with_decimal_point(const std::string& cell) {
    std::string changed = cell;
    std::replace(changed.begin(), changed.end(), ',', '.');
    return parse_number(changed) ? changed : cell;
}

// A title, or whatever the engine printed as it started, may stand above it. numpy.savetxt makes it a comment.
std::vector<std::string> LogBuilder::find_header(CsvRows& rows) {
    constexpr int most_lines_above = 100;
    while (!rows.at_end() && rows.line() <= most_lines_above) {
        std::vector<std::string> names = rows.next_as_header();
        const auto has = [&](LogField field) {
            return std::any_of(names.begin(), names.end(),
                               [&](const std::string& name) { return keys_.find(name).field == field; });
        };
        if (has(LogField::normal) && (has(LogField::e) || has(LogField::velocity_after))) return names;
    }
    throw InputError({file_, 1, ""},
                     "expected JSON, or a CSV header with columns such as point_x, normal_x, e, mu, a_mass and "
                     "a_velocity_x; no row names both the normal and e");
}

void LogBuilder::read_csv(std::string_view text) {
    CsvRows rows(text, file_);
    const std::vector<std::string> header = find_header(rows);
    while (!rows.at_end()) {
        LogRow row(file_, rows.line());
        std::vector<std::string> cells = rows.next();
        const bool is_blank =
            std::all_of(cells.begin(), cells.end(), [](const std::string& cell) { return cell.empty(); });
        if (is_blank || cells == header || (is_remark(cells[0]) && cells.size() != header.size())) continue;
        while (cells.size() > header.size() && cells.back().empty()) cells.pop_back();
        if (cells.size() > header.size() || cells.size() + (header.back().empty() ? 1 : 0) < header.size()) {
            row.fail("has " + std::to_string(cells.size()) + " cells, but the header names " +
                     std::to_string(header.size()) + " columns");
        }
        for (std::size_t i = 0; i < cells.size(); ++i)
            row.put(header[i], keys_.find(header[i]), with_decimal_point(cells[i]), row.line());
        add(row);
    }
}

bool starts_as_json(std::string_view text) {
    while (is_remark(text)) text = trim_spaces(text.substr(std::min(text.size(), text.find_first_of("\r\n"))));
    return text.starts_with('{') || text.starts_with('[') || text.starts_with('/');
}

}  // namespace

std::vector<LoggedImpact> read_impact_log(std::string_view text, const std::string& file) {
    LogBuilder builder(file);
    if (const std::string_view content = trim_spaces(text); starts_as_json(content)) {
        builder.read_json(text);
    } else if (!content.empty()) {
        builder.read_csv(text);
    }
    return builder.take();
}

bool looks_like_impact_log(std::string_view text) {
    text = trim_spaces(text);
    const std::string start = lower_case(text.substr(0, 1 << 14));
    if (starts_as_json(text))
        return start.find("after") != std::string::npos && start.find("bodies") == std::string::npos;
    return start.find("after") != std::string::npos && start.find_first_of(",;\t") != std::string::npos &&
           start.find('{') == std::string::npos;
}

}  // namespace carom
