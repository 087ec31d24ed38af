// An impact seen along its normal, and which of the textbook's rules hold there.
#pragma once

#include "dynamics/records.hpp"

#include <array>

namespace carom {

struct BodyOnLine {
    const ImpactBody* record = nullptr;
    double before = 0;  // u: the velocity of its centre along the line
    double after = 0;   // v
    double across_before = 0;
    double across_after = 0;  // speeds at right angles to the line
    double energy_before = 0;
    double energy_after = 0;
};

// Differences that are only the solver's rounding are given as 0.
struct LineOfImpact {
    explicit LineOfImpact(const ImpactRecord& impact);

    Vec3 direction{0};                 // the normal or its opposite, whichever points more along +x, +y or +z
    std::array<BodyOnLine, 2> bodies;  // 1 and 2. Body 1 runs into body 2, or is the only one that moves.

    bool second_is_fixed = false;  // it is static, or is held still by what it rests on
    bool keeps_momentum = false;   // of these two, along the line
    bool centres_follow_e = false;
    bool has_friction = false;
    bool changes_spin = false;
    bool pushed_across = false;  // by friction or by a third body
};

}  // namespace carom
