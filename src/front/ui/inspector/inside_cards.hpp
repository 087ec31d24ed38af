// The pictures of one moment within an impact.
#pragma once

#include "explain/inside_impact.hpp"

namespace carom {

// The impulse growing inside the friction cone, from the side, and from above if it leaves its plane.
void draw_impulse_path(const InsideImpact& inside, double mu, const ImpactMoment& now);

// The contact patch of an elastic impact, with its sticking centre and its slipping rim.
void draw_contact_patch(const InsideImpact& inside, const ImpactMoment& now);

}  // namespace carom
