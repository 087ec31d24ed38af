// Draws one plot over time, and its legend with the values at one instant.
#pragma once

#include "ui/timeline/axis.hpp"
#include "ui/timeline/series.hpp"

#include <imgui.h>

namespace carom {

struct PlotView {
    TimelinePlot kind = TimelinePlot::energy;
    Theme theme = Theme::dark;
    BodyId body = no_body;
    std::span<const Sample> samples;
    std::span<const Sample> ghost_samples;
    BodyId ghost_body = no_body;  // `body`, among the ghost's ids
    PlotAxis time;
    float top = 0;
    float bottom = 0;
};

// The labels go to the left of the plot and below it. Dots mark the values of `marked`, which may be null.
void draw_plot(const PlotView& view, const Sample* marked);

void draw_plot_legend(const PlotView& view, const Sample* shown, ImVec2 corner, ImVec2 size);

const Sample* nearest_sample(std::span<const Sample> samples, double time);

}  // namespace carom
