// The panels of the contact law, of what is shown, and of where the time goes.
#pragma once

#include "ui/feature.hpp"

namespace carom {

std::unique_ptr<Feature> make_physics_panel(Workspace& workspace);
std::unique_ptr<Feature> make_speed_panel(Workspace& workspace);

// Keeps the free-body diagram and the frame of reference on their bodies, and reports what the picture says.
std::unique_ptr<Feature> make_scene_aids(Workspace& workspace);

// Sections of the physics panel.
void draw_switches(Workspace& workspace);
void draw_arrow_scales(Workspace& workspace);

}  // namespace carom
