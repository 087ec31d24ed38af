// Plays a scene as it asks to be played: paused at first, up to a time, or round and round.
#pragma once

#include "ui/workspace.hpp"

namespace carom {

// When the run pauses or starts again, if it ever does.
std::optional<double> planned_end(const Workspace& workspace);

// Updates the session by this much wall time, but not past the planned end.
void play_as_planned(Workspace& workspace, double seconds);

// Call when the run is back at its start. It pauses if the scene asks for that, and else ends a pause of the scene's.
void start_as_planned(Workspace& workspace);
void restart_as_planned(Workspace& workspace);

void draw_run_plan(Workspace& workspace);  // its controls

}  // namespace carom
