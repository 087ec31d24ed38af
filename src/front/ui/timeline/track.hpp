// The strip above the plot: how far the run is recorded, a tick for each impact, and marks for what the user did.
#pragma once

#include "session/session.hpp"
#include "ui/workspace.hpp"
#include "view/plot_axis.hpp"

namespace carom {

struct TrackView {
    PlotAxis time;
    float top = 0;
    float bottom = 0;
};

void draw_track(const Workspace& workspace, const TrackView& view, std::span<const ActionMark> marks);

// The impacts that share the tick nearest to a pixel, if one is near.
std::span<const NumberedImpact> impacts_near(const Session& session, const TrackView& view, float x);

std::string describe_impacts(const Session& session, std::span<const NumberedImpact> impacts);
std::string describe_mark_near(const TrackView& view, std::span<const ActionMark> marks, float x);  // or empty

}  // namespace carom
