// The one interface to the impact laws. Each law is defined in laws/, and docs/law.md derives Newton's.
//
// A rigid law can solve one point. It may also have a form for several points at once, and one for the bulk solver.
// The elastic law needs the bodies' shapes and materials, so it has an entry of its own, in laws/elastic.hpp.
// Where a law lacks the form that is needed its fallback runs, and the impact's record names the law that did.
#pragma once

#include "dynamics/response.hpp"
#include "dynamics/settings.hpp"

#include <cstdint>
#include <string_view>

namespace carom {

class RoundProblem;

enum class FrictionState : std::uint8_t { frictionless, grip, slide };

// The answer at one point, with the terms that led to it.
struct ImpactSolution {
    Vec3 relative_velocity{0};  // v_ab before
    Mat3 response{0};           // K: an impulse J changes v_ab by −K J
    Vec3 tangent{0};            // t
    Vec3 slip_aimed_at{0};
    Vec3 grip_impulse{0};  // the whole J that would reach the slip aimed at, allowed or not
    Vec3 impulse{0};       // J, which acts on b
    double e_used = 0;     // below e where e would have added energy
    FrictionState state = FrictionState::frictionless;
    std::uint16_t work = 0;  // of following the slip, in the exact solver's units
};

struct ImpactLaw {
    LawKind kind = LawKind::newton;
    std::string_view name;  // as it is written in records

    // Completes `impact`, which comes with v_ab, K and t, and with e as e_used. The point is closing.
    void (*solve_point)(ImpactSolution& impact, const Vec3& normal, const Coefficients& pair) = nullptr;

    // Optional: solves the points of one instant together. See round_problem.hpp.
    void (*solve_round)(RoundProblem& round) = nullptr;

    // Optional: the velocity with which a body in bulk leaves a wall that it was about to pass through. `outward` is
    // the wall's unit normal. A law that has this must also have a SIMD kernel, which the bulk solver picks by `kind`.
    Vec3 (*bounce_in_bulk)(const Vec3& velocity, const Vec3& outward, const Coefficients& pair) = nullptr;

    LawKind fallback = LawKind::newton;  // runs in place of a form that is missing, so it must have them all
};

enum class LawForm : std::uint8_t { one_point, many_points, bulk };

// The law that runs when `chosen` is wanted in this form: that law itself, or else its fallback.
const ImpactLaw& impact_law(LawKind chosen, LawForm form = LawForm::one_point);

std::string_view law_name(LawKind kind);

// The terms that do not depend on the law: v_ab, K and t. `normal` is the unit vector from a to b.
ImpactSolution impact_geometry(const ImpactSide& a, const ImpactSide& b, const Vec3& normal);

// One rigid impact at one point, as a pure function. Bodies that are not closing get no impulse.
ImpactSolution solve_impact(const ImpactSide& a, const ImpactSide& b, const Vec3& normal, const Coefficients& pair,
                            LawKind law = LawKind::newton);

}  // namespace carom
