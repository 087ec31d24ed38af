#pragma once

#include "explain/working.hpp"

#include <imgui.h>

namespace carom {

// A card with the friction cone from the side, what was wanted and what was applied, and their numbers. Gives the
// term under the mouse.
Term draw_friction_cone(const FrictionCone& cone, Term lit);

// The cone alone, standing on its tip. It reaches beyond `from` and `to`, so clip it to them.
void draw_cone_wedge(ImDrawList& list, double mu, ImVec2 tip, ImVec2 from, ImVec2 to);

}  // namespace carom
