// Lines, cells and numbers of a table in text, however they are separated and spelt.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace carom {

using Cells = std::vector<std::string_view>;

// Takes the next line off the front, whichever way it ends.
std::string_view take_line(std::string_view& text);

// Without quotes and spaces around each, and without empty ones at the end. A space stands for any run of blanks.
void split_cells(std::string_view line, char delimiter, Cells& cells);

// The one that makes numbers of these lines.
char find_delimiter(std::span<const std::string_view> lines);

// Where the comma is both the delimiter and the decimal mark, each number is two cells. This makes them one again, or
// returns false if they do not pair up.
bool join_halves(Cells& cells);

struct CellNumber {
    double value = 0;
    char mark = 0;  // the decimal point or comma, if it has one
};

std::optional<CellNumber> cell_number(std::string_view cell);  // finite
bool means_missing(std::string_view cell);                     // empty, "NaN", "#N/A" and the like

}  // namespace carom
