// A law from outside the physics, such as the user's own function, which has the last word on each lone impact.
// Rounds of several points, bulk and lasting contact do not ask it.
#pragma once

#include "core/abandon_flag.hpp"
#include "dynamics/records.hpp"

namespace carom {

class OutsideLaw {
public:
    virtual ~OutsideLaw() = default;

    // `impact` comes as the scene's law solved it. To overrule that, set `overruled`, the velocities after and the
    // solution's impulse; the velocities must be finite, and the bodies must close less than they did.
    // Any thread may call it, and the same impact must always get the same answer, until `abandon` is raised.
    virtual void decide(ImpactRecord& impact, const AbandonFlag* abandon) = 0;
};

}  // namespace carom
