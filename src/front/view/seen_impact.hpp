// An impact as the scene's frame of reference sees it, so that a working has the numbers of the picture beside it.
#pragma once

#include "session/session.hpp"

#include <string>

namespace carom {

struct SeenImpact {
    ImpactRecord record;
    std::string frame;  // its title; empty while the scene is seen from the ground
};

// The full working stays in the ground's frame. So does a school one that would not keep its momentum in the chosen
// frame, as when the hit jolts that frame.
SeenImpact impact_as_seen(const Session& session, const Shown& shown, const NumberedImpact& impact,
                          bool is_school_level);

}  // namespace carom
