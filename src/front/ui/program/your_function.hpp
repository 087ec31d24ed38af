// The user's own function in the window: the menu item, its dialog, and the card that shows while it is in use.
#pragma once

#include "ui/feature.hpp"

namespace carom {

struct ProgramOptions;

std::unique_ptr<Feature> make_your_function(Workspace& workspace);

// For the command line. Nothing else but the dialog and "Try again" starts a program.
void start_your_function(Workspace& workspace, const ProgramOptions& options);

}  // namespace carom
