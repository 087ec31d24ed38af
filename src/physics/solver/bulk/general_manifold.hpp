// The manifold of any two shapes, from the same routines that the exact solver uses. It is slower
// than a vector kernel, but knows seams and deep overlaps, and is all that a new shape needs to go in bulk.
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

struct GeneralPair {
    double seconds = 0;
    double slack = 0;              // the sum of both bodies'; see PlaceRow
    double size = 0;               // the smaller one's inner radius
    bool is_among_equals = false;  // both move, and neither is large enough to be a floor to the other
};

Manifold general_manifold(const MovingShape& a, const MovingShape& b, const GeneralPair& pair);

}  // namespace carom
