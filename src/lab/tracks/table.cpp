// Rows of cells, under whatever titles, names and units stand above them.
#include "core/portable.hpp"
#include "text/errors.hpp"
#include "text/words.hpp"
#include "tracks/cells.hpp"
#include "tracks/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

namespace carom {
namespace {

constexpr std::size_t lines_surveyed = 300;          // titles and headings must lie within these
constexpr std::size_t longest_track_line = 100'000;  // bytes; a hundred for each column

bool is_number_cell(std::string_view cell) { return cell_number(cell).has_value(); }
bool is_data_row(const Cells& cells) { return std::ranges::count_if(cells, is_number_cell) >= 2; }

bool is_heading_row(const Cells& cells) {
    bool has_clock = false;
    bool has_measure = false;
    for (const std::string_view cell : cells) {
        const ColumnRole role = parse_heading(cell).role;
        has_clock = has_clock || is_clock(role);
        has_measure = has_measure || is_measured(role);
    }
    return has_clock && has_measure && std::ranges::none_of(cells, is_number_cell);
}

std::string_view without_brackets(std::string_view cell) {
    return cell.size() > 2 && (cell.front() == '(' || cell.front() == '[') ? cell.substr(1, cell.size() - 2) : cell;
}

template <std::size_t count>
bool is_one_of(std::string_view title, const std::array<std::string_view, count>& words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return same_word(title, word); });
}

// The top of a table.
struct TableHead {
    char delimiter = ',';
    bool has_halves = false;    // see join_halves
    std::size_t first_row = 0;  // among the lines, from 0
    std::size_t width = 0;
    Cells names;  // above the headings
    Cells headings;
    Cells units;  // below them
};

// "0,033,1,250" under "t,x" is two numbers. With no headings to count, a part such as "033" gives it away.
bool has_split_numbers(std::span<const Cells> rows, std::size_t headings) {
    std::size_t data_rows = 0;
    std::size_t wide_rows = 0;
    bool has_padded_part = false;
    for (const Cells& row : rows) {
        if (!is_data_row(row)) continue;
        ++data_rows;
        wide_rows += headings > 0 && row.size() > headings ? 1 : 0;
        bool is_second = false;
        for (const std::string_view cell : row) {
            const auto number = cell_number(cell);
            if (!number) continue;
            if (number->mark != 0) return false;
            has_padded_part = has_padded_part || (is_second && cell.size() > 1 && cell.front() == '0');
            is_second = !is_second;
        }
    }
    return 2 * wide_rows > data_rows || (has_padded_part && (headings == 0 || wide_rows > 0));
}

TableHead find_head(std::string_view text, const std::string& file) {
    std::vector<std::string_view> lines;
    while (!text.empty() && lines.size() < lines_surveyed)
        lines.push_back(take_line(text).substr(0, longest_track_line));
    TableHead head{.delimiter = find_delimiter(lines)};
    std::vector<Cells> rows(lines.size());
    std::vector<bool> is_comment;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        is_comment.push_back(lines[i].starts_with('#') || lines[i].starts_with('%'));
        split_cells(lines[i].substr(is_comment[i] ? 1 : 0), head.delimiter, rows[i]);
    }
    auto headings = static_cast<std::size_t>(std::ranges::find_if(rows, is_heading_row) - rows.begin());
    std::size_t& first = head.first_row;
    first = headings == rows.size() ? 0 : headings + 1;
    const auto starts_data = [&](const Cells& row) {
        return is_data_row(row) || (headings < rows.size() && !row.empty() && is_number_cell(row.front()));
    };
    while (first < rows.size() && (is_comment[first] || !starts_data(rows[first]))) ++first;
    if (first == rows.size()) throw InputError({file}, "it has no rows of numbers, such as a time and a position");

    // Headings in words that are not known are the last row of several cells.
    for (std::size_t i = first; headings == rows.size() && i-- > 0;) {
        if (rows[i].size() >= 2) headings = i;
    }
    if (headings < rows.size()) {
        head.headings = rows[headings];
        if (headings > 0) head.names = rows[headings - 1];
        for (std::size_t i = headings + 1; i < first; ++i) {
            const auto is_unit = [](std::string_view cell) { return !!find_track_unit(without_brackets(cell)); };
            if (std::ranges::any_of(rows[i], is_unit)) head.units = rows[i];
        }
    }
    head.has_halves = head.delimiter == ',' && has_split_numbers(std::span(rows).subspan(first), head.headings.size());
    head.width = head.headings.size();
    for (std::size_t i = first; head.headings.empty() && i < rows.size(); ++i) {
        if (is_data_row(rows[i]) && (!head.has_halves || join_halves(rows[i])))
            head.width = std::max(head.width, rows[i].size());
    }
    if (head.width > most_track_columns)
        throw InputError({file}, fmt::format("it has more than the limit of {} columns", most_track_columns));
    return head;
}

// Some headings mean one thing alone and another beside their neighbours.
void settle_by_neighbours(std::vector<SheetColumn>& columns) {
    const auto any = [&](const auto& is_such) { return std::ranges::any_of(columns, is_such); };
    const bool has_x = any([](const SheetColumn& column) { return column.heading.role == ColumnRole::x; });
    const bool has_bare_axis = any([](const SheetColumn& column) {
        return column.heading.role <= ColumnRole::z && column.heading.object.empty();
    });
    for (SheetColumn& column : columns) {
        Heading& heading = column.heading;
        // Beside x, a_x is an acceleration and p_x a momentum.
        const bool is_letter_first = heading.object.size() == 1 && column.title.starts_with(heading.object + '_');
        if (has_bare_axis && is_letter_first) heading.role = ColumnRole::none;
        // Vernier's carts are yellow and green.
        if (!has_x && !heading.run.empty() && column.title.find(":Position Y") != std::string::npos) {
            heading.role = ColumnRole::position;
            heading.object = trim_spaces("Y " + heading.object);
        }
    }
}

// Columns that name no object belong to one until an axis comes again. Its name may stand in the row above.
void name_objects(std::vector<SheetColumn>& columns, const Cells& names) {
    std::vector<std::vector<std::size_t>> groups;
    std::set<ColumnRole> seen;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        Heading& heading = columns[i].heading;
        if (i < names.size() && names[i].starts_with("Run ") && heading.run.empty()) heading.run = names[i];
        if (!is_measured(heading.role) || !heading.object.empty()) continue;
        const bool is_new_run = !groups.empty() && columns[groups.back().back()].heading.run != heading.run;
        if (groups.empty() || is_new_run || seen.contains(heading.role)) {
            groups.emplace_back();
            seen.clear();
        }
        seen.insert(heading.role);
        groups.back().push_back(i);
    }
    std::set<std::pair<std::string, std::string>> taken;
    std::size_t next_name = 0;
    for (const std::vector<std::size_t>& group : groups) {
        const std::string& run = columns[group.front()].heading.run;
        std::string name;
        for (; next_name <= group.front() && next_name < names.size(); ++next_name) {
            if (!names[next_name].empty() && names[next_name] != run) name = names[next_name];
        }
        if (!taken.emplace(run, name).second) name = fmt::format("{}#{}", name, taken.size() + group.front());
        for (const std::size_t i : group) columns[i].heading.object = name;
    }
}

std::vector<SheetColumn> headed_columns(const TableHead& head) {
    std::vector<SheetColumn> columns(head.width);
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const bool has_title = i < head.headings.size() && !head.headings[i].empty();
        columns[i].title = has_title ? std::string(head.headings[i]) : std::to_string(i + 1);
        columns[i].heading = parse_heading(columns[i].title);
        if (i < head.units.size() && columns[i].heading.unit.empty())
            columns[i].heading.unit = without_brackets(head.units[i]);
    }
    settle_by_neighbours(columns);
    name_objects(columns, head.names);
    return columns;
}

// Carom's own CSV is in SI units, and gives an orientation as qw, qx, qy and qz. If that stays about z, qz becomes the
// angle.
void complete_own_csv(std::span<SheetColumn> block, const std::string& object) {
    const auto w = std::ranges::find(block, "qw", &SheetColumn::title);
    if (block.end() - w < 4 || w[3].title != "qz") return;
    for (SheetColumn& column : block) {
        if (column.heading.role <= ColumnRole::z && column.heading.unit.empty()) column.heading.unit = "m";
        if (column.heading.role == ColumnRole::time && column.heading.unit.empty()) column.heading.unit = "s";
    }
    constexpr double most_tilt = 1e-3;
    const auto is_tilted = [](double part) { return !(std::abs(part) < most_tilt); };
    if (std::ranges::any_of(w[1].values, is_tilted) || std::ranges::any_of(w[2].values, is_tilted)) return;
    SheetColumn& z = w[3];
    for (std::size_t row = 0; row < z.values.size(); ++row)
        z.values[row] = 2 * portable::atan2(z.values[row], w->values[row]);
    z.heading = {ColumnRole::angle, object, z.heading.run, "rad"};
}

class TableReader {
public:
    TableReader(std::string_view text, const std::string& file)
        : text_(text), head_(find_head(text, file)), pattern_(headed_columns(head_)) {
        constexpr auto object_titles =
            std::to_array<std::string_view>({"body", "object", "name", "particle", "track id"});
        constexpr auto run_titles = std::to_array<std::string_view>({"run", "trial", "collision"});
        sheet_.file = file;
        for (std::size_t i = 0; i < pattern_.size(); ++i) {
            if (is_one_of(pattern_[i].title, object_titles)) object_column_ = i;
            if (is_one_of(pattern_[i].title, run_titles)) run_column_ = i;
        }
    }

    Sheet read() {
        while (!text_.empty()) {
            const std::string_view line = take_line(text_);
            if (static_cast<std::size_t>(line_++) < head_.first_row || line.starts_with('#')) continue;
            if (line.size() > longest_track_line) fail("this line is too long to be a row of a track");
            split_cells(line, head_.delimiter, cells_);
            if (std::ranges::any_of(cells_, is_number_cell)) add_row();
        }
        forgive_last_rows();
        for (const auto& [key, block] : blocks_)
            complete_own_csv(std::span(sheet_.columns).subspan(block * head_.width, head_.width), key.first);
        return std::move(sheet_);
    }

private:
    [[noreturn]] void fail(const std::string& cause) const { throw InputError({sheet_.file, line_}, cause); }

    std::string_view cell(std::size_t column) const { return column < cells_.size() ? cells_[column] : ""; }

    std::size_t block_of_row() {
        std::string_view object = cell(object_column_);
        if (object.starts_with('\'')) object.remove_prefix(1);  // see CsvWriter::text
        const auto [place, is_new] =
            blocks_.try_emplace({std::string(object), std::string(cell(run_column_))}, sheet_.blocks.size());
        if (!is_new) return place->second;
        constexpr std::size_t most_blocks = 200;
        if (blocks_.size() > most_blocks)
            fail(fmt::format("it has more than the limit of {} bodies or runs", most_blocks));
        sheet_.blocks.emplace_back();
        for (SheetColumn column : pattern_) {
            column.block = place->second;
            if (!object.empty()) column.heading.object = object;
            if (!cell(run_column_).empty()) column.heading.run = cell(run_column_);
            sheet_.columns.push_back(std::move(column));
        }
        return place->second;
    }

    void add_row() {
        if (head_.has_halves && (!join_halves(cells_) || cells_.size() > head_.width)) {
            fail(
                "commas both separate the cells and mark the decimals, and here they do not pair up. Export it with "
                "tabs or semicolons between the cells");
        }
        if (cells_.size() > head_.width && std::any_of(&cells_[head_.width], &cells_.back() + 1, is_number_cell))
            fail(fmt::format("this row has {} cells, but the table has {} columns", cells_.size(), head_.width));
        if (++rows_ > most_track_rows) refuse_too_many_rows(sheet_.file);
        if (rows_ * head_.width > most_track_cells)
            fail(fmt::format("it has more than the limit of {} cells", most_track_cells));
        const std::size_t block = block_of_row();
        sheet_.blocks[block].push_back(line_);
        for (std::size_t i = 0; i < head_.width; ++i) {
            SheetColumn& column = sheet_.columns[block * head_.width + i];
            const auto number = cell_number(cell(i));
            column.values.push_back(number ? number->value : NAN);
            if (number && is_measured(column.heading.role)) check_mark(number->mark, cell(i));
            if (number || column.bad_line > 0 || means_missing(cell(i))) continue;
            column.bad_line = line_;
            column.bad_cell = cell(i);
        }
    }

    // Rows such as "Mean" or "Total" may follow the last time.
    void forgive_last_rows() {
        for (SheetColumn& column : sheet_.columns) {
            if (column.bad_line == 0 || !is_clock(column.heading.role)) continue;
            const std::vector<int>& lines = sheet_.blocks[column.block];
            const auto row = std::ranges::lower_bound(lines, column.bad_line) - lines.begin();
            const auto is_empty = [](double value) { return std::isnan(value); };
            if (row > 0 && std::all_of(column.values.begin() + row, column.values.end(), is_empty)) column.bad_line = 0;
        }
    }

    // Beside 0.5, 1,234 may be a thousand and more.
    void check_mark(char mark, std::string_view text) {
        if (mark_ == 0) mark_ = mark;
        if (mark != 0 && mark != mark_)
            fail(fmt::format("{} has another decimal mark than the numbers before it", in_quotes(text)));
    }

    std::string_view text_;
    TableHead head_;
    std::vector<SheetColumn> pattern_;
    std::size_t object_column_ = SIZE_MAX;
    std::size_t run_column_ = SIZE_MAX;
    std::map<std::pair<std::string, std::string>, std::size_t> blocks_;  // by object and run
    Sheet sheet_;
    Cells cells_;
    std::size_t rows_ = 0;
    int line_ = 0;
    char mark_ = 0;
};

}  // namespace

Sheet parse_table(std::string_view utf8, const std::string& file) {
    std::size_t lines = 0;
    for (std::string_view rest = utf8; !rest.empty();) {
        if (!take_line(rest).empty() && ++lines > most_track_rows + lines_surveyed) refuse_too_many_rows(file);
    }
    return TableReader(utf8, file).read();
}

}  // namespace carom
