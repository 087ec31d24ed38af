#pragma once

#include "ui/feature.hpp"

namespace carom {

// The transport controls, the timeline with its plots, and the what-if panel.
std::unique_ptr<Feature> make_timeline(Workspace& workspace);

}  // namespace carom
