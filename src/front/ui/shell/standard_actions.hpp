#pragma once

#include "ui/feature.hpp"

namespace carom {

// The Run menu, the camera, the theme and the size of the interface.
std::vector<Action> standard_actions(Workspace& workspace);

}  // namespace carom
