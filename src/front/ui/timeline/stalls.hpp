#pragma once

#include "ui/feature.hpp"

namespace carom {

// Says why the run is not moving on: a step is taking long, and can be stopped; or a step has failed.
std::unique_ptr<Feature> make_stall_notices(Workspace& workspace);

}  // namespace carom
