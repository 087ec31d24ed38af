// A small chart of what happens within an impact, with a cursor that is dragged through it.
#pragma once

#include "ui/theme.hpp"

#include <string>
#include <vector>

namespace carom {

struct ChartLine {
    std::string label;                    // in the key above the chart; a line without one is drawn thin
    Quantity quantity = Quantity::force;  // for its colour
    std::vector<double> values;
    bool is_shaded = false;  // its area is filled, strongly up to the cursor
};

struct MomentChart {
    std::string title;  // also its name in tests
    std::string_view unit;
    std::string_view along;  // what the places are
    std::string_view along_unit;
    std::vector<double> places;  // never falling, from 0
    double end = 0;              // the last place that is shown
    std::vector<ChartLine> lines;
    std::vector<double> marks;  // places that get a line and their number
};

// Returns whether the user is holding the cursor.
bool draw_moment_chart(const MomentChart& chart, float height, double& cursor);

// The number of a mark in a ring, as the chart draws it.
void draw_mark_number(ImDrawList& list, ImVec2 centre, std::size_t number, bool is_passed);

}  // namespace carom
