#pragma once

#include "ui/workspace.hpp"

namespace carom {

// One row: play, step, jump to an impact, speed and time.
void draw_transport(Workspace& workspace);

}  // namespace carom
