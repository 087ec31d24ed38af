// The manifold of any two shapes, from the same table of pairs that the exact solver uses. It is slower
// than a vector kernel, and is all that a new shape needs to go in bulk.
//
// The contacts are speculative: a point that has yet to touch is given with its gap g, and the solver lets it close by
// no more than g. Their normal must be the one where the shapes will meet, or a body would hit what it only passes.
// With d the travel of a relative to b over the step, a gap g along the normal n cannot close before the share
// g / (d·n) of the step. Moving a on by that much and looking again is conservative advancement (B. Mirtich,
// "Impulse-based Dynamic Simulation of Rigid Body Systems", 1996). Turning is left to the slack.
#pragma once

#include "collision/contact_points.hpp"
#include "collision/wide/contact_kernels.hpp"

namespace carom {

// `slack` is the sum of both bodies' (see PlaceRow), and `size` is the smaller one's inner radius.
Manifold general_manifold(MovingShape a, const MovingShape& b, double seconds, double slack, double size);

}  // namespace carom
