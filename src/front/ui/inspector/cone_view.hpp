#pragma once

#include "explain/working.hpp"

namespace carom {

// A card with the friction cone from the side, what was wanted and what was applied, and their numbers. Gives the
// term under the mouse.
Term draw_friction_cone(const FrictionCone& cone, Term lit);

}  // namespace carom
