#pragma once

#include "dynamics/surface.hpp"

#include <array>
#include <cstdint>

namespace carom {

// The impact laws. impact_law.hpp gives the law of each kind.
enum class LawKind : std::uint8_t { newton, poisson, stronge, elastic };
inline constexpr std::array all_laws{LawKind::newton, LawKind::poisson, LawKind::stronge, LawKind::elastic};

// The f of an impact. Only Newton's law has a use for one other than 0 and 1, so its fallback does not bring it back.
inline double impact_f(LawKind chosen, double f) { return chosen == LawKind::newton || f >= 1 ? f : 0; }

struct Settings {
    Vec3 gravity{0, -9.81, 0};  // m/s²
    bool rotation = true;       // off treats every inverse inertia and angular velocity as zero
    SceneSurface contact;
    double time_step = 1.0 / 60;    // s
    double rest_speed = 0.1;        // m/s; closing more slowly is lasting contact, not an impact
    bool sleep = true;              // whether bodies at rest may be skipped
    LawKind law = LawKind::newton;  // for impacts; lasting contact is the same under every law

    friend bool operator==(const Settings&, const Settings&) = default;
};

}  // namespace carom
