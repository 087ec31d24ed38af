// What each plot shows.
#pragma once

#include "session/views.hpp"
#include "view/palette.hpp"

#include <array>

namespace carom {

enum class TimelinePlot : std::uint8_t { energy, energy_error, momentum, angular_momentum, position, velocity, spin };

inline constexpr std::array<std::string_view, 7> plot_names{
    "Energy", "Numerical error", "Momentum", "Angular momentum", "Position", "Velocity", "Spin"};

inline bool plots_a_body(TimelinePlot kind) { return kind >= TimelinePlot::position; }

std::string_view plot_unit(TimelinePlot kind);
std::string_view plot_summary(TimelinePlot kind);

enum class SeriesStyle : std::uint8_t { band, line, dashed };

struct PlotSeries {
    std::string_view name;
    Color color;
    SeriesStyle style = SeriesStyle::line;
};

// Bands stack in their order.
std::vector<PlotSeries> plot_series(TimelinePlot kind, Theme theme);

// One for each series.
using PlotValues = std::array<double, 6>;

// Nothing if the body was not recorded in this sample.
std::optional<PlotValues> plot_values(TimelinePlot kind, const Sample& sample, BodyId body);

// Where the series are drawn: bands at their tops, and the user's energy on top of the initial energy.
std::optional<PlotValues> plot_heights(TimelinePlot kind, const Sample& sample, BodyId body);

}  // namespace carom
