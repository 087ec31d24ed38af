// Poisson's and Stronge's laws, which follow the slip through an impact at one point (Routh's method).
//
// The normal impulse p grows from zero, and v_ab falls by K dJ. While the contact slips, dJ = (n + μ t) dp, with t the
// present direction of slip, so the path of J can curve. A slip that reaches zero stays there if K⁻¹ n lies inside the
// friction cone, and otherwise sets off along the one direction that keeps itself.
//
// The two laws differ only in where the path ends. Poisson's: when the normal impulse while parting is e times that
// while closing. Stronge's: when the normal force has given back e² of the work that it absorbed.
#pragma once

#include "dynamics/impact_law.hpp"

#include <vector>

namespace carom {

enum class PathEvent : std::uint8_t {
    none,
    slip_stops,  // and the contact grips from here on
    slip_turns,  // it reaches zero, and sets off another way
    compression_ends,
    compression_resumes,  // friction has set the bodies closing again
    impact_ends,
};

struct PathPoint {
    Vec3 impulse{0};  // J so far
    PathEvent event = PathEvent::none;
};

struct SlipPath {
    std::vector<PathPoint> points;  // from J = 0; where the path curves, they are close together
    double closing_impulse = 0;     // normal impulse taken while the bodies close,
    double parting_impulse = 0;     // and while they part
    double work_absorbed = 0;       // by the normal force, likewise
    double work_returned = 0;
};

// The path that the law took, or would take, from the v_ab and K of `impact`. It ends at the law's very impulse.
SlipPath trace_slip_path(const ImpactSolution& impact, const Vec3& normal, const Coefficients& pair, LawKind law);

}  // namespace carom
