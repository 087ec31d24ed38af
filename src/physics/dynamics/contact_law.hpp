// The contact law for one impact at one point, as a pure function. docs/law.md derives it.
#pragma once

#include "dynamics/body.hpp"

#include <cstdint>

namespace carom {

// One body as the law sees it. A static body is the default: nothing can move it.
struct ImpactSide {
    double inverse_mass = 0;
    Mat3 inverse_inertia{0};  // world axes; zero with rotation off
    Vec3 arm{0};              // r, from the centre of mass to the contact point
    Vec3 velocity{0};
    Vec3 angular_velocity{0};
};

ImpactSide impact_side(double mass, const Vec3& inertia, const BodyState& state, const Vec3& point, bool rotation);

enum class FrictionState : std::uint8_t { frictionless, grip, slide };

// The answer, with the terms that led to it.
struct ImpactSolution {
    Vec3 relative_velocity{0};  // v_ab before
    Mat3 response{0};           // K: an impulse J changes v_ab by −K J
    Vec3 tangent{0};            // t
    Vec3 slip_aimed_at{0};
    Vec3 grip_impulse{0};  // the whole J that would reach the slip aimed at, allowed or not
    Vec3 impulse{0};       // J, which acts on b
    double e_used = 0;     // below e where e would have added energy
    FrictionState state = FrictionState::frictionless;
};

// `normal` is the unit vector from a to b. Bodies that are not closing get no impulse.
ImpactSolution solve_impact(const ImpactSide& a, const ImpactSide& b, const Vec3& normal, const Coefficients& law);

// The side after taking `impulse`: J for b, −J for a.
ImpactSide after_impulse(ImpactSide side, const Vec3& impulse);

}  // namespace carom
