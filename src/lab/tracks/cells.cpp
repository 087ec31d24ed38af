#include "tracks/cells.hpp"

#include "text/numbers.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

namespace carom {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool starts_with_figure(std::string_view text) { return !text.empty() && text.front() >= '0' && text.front() <= '9'; }

// The end of the cell that starts the text. Delimiters inside quotes do not count.
std::size_t cell_end(std::string_view text, char delimiter) {
    std::size_t at = 0;
    while (at < text.size() && text[at] == ' ') ++at;
    if (at < text.size() && text[at] == '"') {
        for (at = text.find('"', at + 1); at != nowhere && text.substr(at).starts_with("\"\"");)
            at = text.find('"', at + 2);
        if (at == nowhere) at = 0;
    }
    if (delimiter != ' ') return text.find(delimiter, at);
    // A unit in brackets belongs to the heading before it.
    for (at = text.find_first_of(" \t", at); at != nowhere; at = text.find_first_of(" \t", at + 1)) {
        if (at + 1 == text.size() || (text[at + 1] != '(' && text[at + 1] != '[')) break;
    }
    return at;
}

// Numbers count for a delimiter, and other cells among them against it.
std::ptrdiff_t delimiter_merit(std::span<const std::string_view> lines, char delimiter) {
    std::ptrdiff_t merit = 0;
    Cells cells;
    for (const std::string_view line : lines) {
        split_cells(line, delimiter, cells);
        const std::ptrdiff_t numbers =
            std::ranges::count_if(cells, [](std::string_view cell) { return !!cell_number(cell); });
        const std::ptrdiff_t words = std::ssize(cells) - numbers - std::ranges::count_if(cells, means_missing);
        if (numbers >= 2) merit += std::max(2 * numbers - words, std::ptrdiff_t{1});
    }
    return merit;
}

}  // namespace

std::string_view take_line(std::string_view& text) {
    const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line = text.substr(0, static_cast<std::size_t>(end - text.begin()));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
    return line;
}

void split_cells(std::string_view line, char delimiter, Cells& cells) {
    cells.clear();
    for (;;) {
        if (delimiter == ' ') line = trim_spaces(line);
        const std::size_t end = cell_end(line, delimiter);
        std::string_view cell = trim_spaces(line.substr(0, end));
        if (cell.size() >= 2 && cell.front() == cell.back() && (cell.front() == '"' || cell.front() == '\''))
            cell = trim_spaces(cell.substr(1, cell.size() - 2));
        cells.push_back(cell);
        if (end == nowhere) break;
        line.remove_prefix(end + 1);
    }
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

char find_delimiter(std::span<const std::string_view> lines) {
    // These are in a row of numbers for no other reason, unlike a comma or a space.
    char best = ',';
    std::ptrdiff_t most = 0;
    for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
        if (delimiter == ',' && most > 0) break;
        const std::ptrdiff_t merit = delimiter_merit(lines, delimiter);
        if (merit <= most) continue;
        best = delimiter;
        most = merit;
    }
    return best;
}

bool join_halves(Cells& cells) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        std::string_view cell = cells[i];
        if (cell_number(cell)) {
            if (++i == cells.size() || !starts_with_figure(cells[i])) return false;
            cell = {cell.data(), cells[i].data() + cells[i].size()};
        }
        cells[kept++] = cell;
    }
    cells.resize(kept);
    return true;
}

std::optional<CellNumber> cell_number(std::string_view cell) {
    const std::size_t comma = cell.rfind(',');
    const std::size_t point = cell.rfind('.');
    std::optional<double> value;
    char mark = point == nowhere ? 0 : '.';
    if (comma == nowhere) {
        value = parse_number(cell);
    } else if (starts_with_figure(cell.substr(comma + 1))) {
        // Where there are both, the earlier one groups thousands.
        constexpr std::size_t group = 4;  // a mark and three figures
        if (point != nowhere && std::max(comma, point) - std::min(comma, point) != group) return std::nullopt;
        mark = point == nowhere || comma > point ? ',' : '.';
        std::string plain(cell);
        std::erase(plain, mark == ',' ? '.' : ',');
        std::ranges::replace(plain, ',', '.');
        value = parse_number(plain);
    }
    if (!value || !std::isfinite(*value)) return std::nullopt;
    return CellNumber{*value, mark};
}

bool means_missing(std::string_view cell) {
    constexpr auto words =
        std::to_array<std::string_view>({"", "nan", "na", "n/a", "#n/a", "#nv", "null", "none", "?", "–", "—"});
    return std::ranges::any_of(words, [&](std::string_view word) { return same_word(cell, word); });
}

}  // namespace carom
