// A track's file as columns of numbers, with what their headings say. It knows nothing of a scene.
#pragma once

#include "tracks/heading.hpp"

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

// Each is far above real use, and keeps a faulty file from taking all the memory.
inline constexpr std::size_t most_track_rows = 1'000'000;
inline constexpr std::size_t most_track_columns = 1000;
inline constexpr std::size_t most_track_cells = 32'000'000;

struct SheetColumn {
    std::string title;  // as written; in a file without headings, the column's number
    Heading heading;
    std::size_t block = 0;
    std::vector<double> values;  // one for each row of its block; NaN for a cell without a number

    // The first cell that holds something other than a number. It matters only if the column is used.
    int bad_line = 0;
    std::string bad_cell;
};

struct Sheet {
    std::string file;
    std::vector<SheetColumn> columns;
    bool has_y_up = false;  // for certain, even if it is in pixels

    // The line of each row. A file that gives each body rows of its own has a block for each body.
    std::vector<std::vector<int>> blocks;
};

// All of these throw InputError.
Sheet read_sheet(const std::filesystem::path& path);
Sheet parse_sheet(std::string_view utf8, const std::string& file);

// The two formats that parse_sheet chooses between: rows of cells, and Tracker's .trk.
Sheet parse_table(std::string_view utf8, const std::string& file);
Sheet parse_tracker_file(std::string_view utf8, const std::string& file);

[[noreturn]] void refuse_too_many_rows(const std::string& file);

}  // namespace carom
