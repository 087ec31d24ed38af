#pragma once

#include "ui/feature.hpp"

namespace carom {

// The Track panel, and the opening of tracks. It must come before the feature that asks to save the open scene.
std::unique_ptr<Feature> make_track_panel(Workspace& workspace);

}  // namespace carom
