// Draws a plot as a flat sketch, which the window and pictures both show. Places are in points.
#pragma once

#include "render/frame.hpp"
#include "view/plot.hpp"
#include "view/plot_axis.hpp"

namespace carom {

// Where time runs in a sketch of this width. The numbers are to its left, and the legend to its right.
PlotAxis plot_time_axis(const TimeRange& range, double width);

// From the least to the greatest value in the plot's range of time, and always through zero.
PlotAxis plot_value_axis(const Plot& plot, const Vec2& size);

Sketch plot_sketch(const Plot& plot, const Vec2& size, Theme theme);
Card plot_card(const Plot& plot, const Vec2& size, Theme theme);  // with a margin

// A picture of nothing but the plot.
Frame plot_frame(const Plot& plot, const Vec2& size, Theme theme);

}  // namespace carom
