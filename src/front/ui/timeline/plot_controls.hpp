// The choices beside the plot, its exports, and its drawing in the window.
#pragma once

#include "ui/workspace.hpp"
#include "view/plot.hpp"

#include <imgui.h>

namespace carom {

// A column, which begins beside the item just drawn.
void draw_plot_choices(Workspace& workspace, const Plot& plot, float width);

void export_plot_csv(Workspace& workspace);
void export_plot_picture(Workspace& workspace, std::optional<TimeRange> zoomed);

void draw_plot(const Workspace& workspace, const Plot& plot, ImVec2 corner, ImVec2 size);

}  // namespace carom
