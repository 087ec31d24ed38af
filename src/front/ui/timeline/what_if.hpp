// Controls for the predicted paths and the ghost.
#pragma once

#include "ui/workspace.hpp"

namespace carom {

void draw_what_if_panel(Workspace& workspace);
void draw_ghost_buttons(Workspace& workspace);  // for the transport's row
void draw_ghost_caption(Workspace& workspace);  // over the view: what the ghost is, and how it differs

void toggle_ghost(Workspace& workspace);
void replay_beside_ghost(Workspace& workspace);

// Gives the session the length of prediction that the user last chose.
void restore_prediction_choice(Workspace& workspace);

}  // namespace carom
