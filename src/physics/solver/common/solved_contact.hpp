// The forces at one manifold, as the contact cache keeps them. Each row is eight floats, for gather() and scatter().
#pragma once

#include "collision/wide/contact_kernels.hpp"

namespace carom {

// Represents any larger μ. Infinity itself would give NaN when multiplied by a load of zero.
inline constexpr float unlimited_in_bulk = 1e6F;

template <class Number>
struct SolvedRow {
    Triple<Number> normal;
    Number holds;           // 1 or 0
    Triple<Number> spring;  // the part of the friction that comes from how far it has given way
    Number firmness;        // the count of sub-steps whose stiffness its overlap has; zero if that is not known
};

template <class Number>
struct FrictionRow {
    Triple<Number> force;
    Number twist;  // torque about the normal
    Triple<Number> rolling_torque;
    Number load;  // the sum of the normal forces
};

// Only for showing.
template <class Number>
struct SlipRow {
    Triple<Number> slip;
    Number limit;  // the μ in force
    Triple<Number> unused;
    Number grips;  // 1 or 0
};

// A contact as the last sub-step left it. Forces act on b.
struct alignas(32) SolvedContact {
    SolvedRow<float> head;
    FrictionRow<float> friction;
    PointRow<float> points[most_points / 2];
    SlipRow<float> shown;
};

}  // namespace carom
