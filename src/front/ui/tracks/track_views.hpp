// The parts of the Track panel, and the track's points in the scene and in the timeline's plot.
#pragma once

#include "ui/tracks/track_desk.hpp"
#include "view/plot.hpp"

namespace carom {

// How the columns and units were understood, with controls to correct them and to answer the open question.
void draw_track_preview(const Workspace& workspace, TrackDesk& desk);

std::string track_summary(const Workspace& workspace, const TrackDesk& desk);  // the same in a sentence

// The track beside the run, and the residuals under it. A click goes to that time.
void draw_track_plots(Workspace& workspace, const TrackDesk& desk, std::optional<Coordinate>& shown);

void add_track_to_frame(const Workspace& workspace, const Track& track, Frame& frame);
void add_track_to_plot(const Track& track, Plot& plot);

// The axis along which the track moves most.
Coordinate liveliest_coordinate(const Track& track);

}  // namespace carom
