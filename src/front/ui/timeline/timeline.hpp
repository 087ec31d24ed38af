#pragma once

#include "ui/part.hpp"

namespace carom {

// The transport controls, the timeline with its plots, and the what-if panel.
std::unique_ptr<Part> make_timeline(Workspace& workspace);

}  // namespace carom
