#pragma once

#include "ui/feature.hpp"

namespace carom {

// The panel "Impacts": the list, the worked impact or lasting contact, and another engine's log.
std::unique_ptr<Feature> make_inspector(Workspace& workspace);

}  // namespace carom
