#pragma once

#include "dynamics/body.hpp"

#include <algorithm>

namespace carom {

// The exact solver works in doubles, and bulk in floats.
inline constexpr double least_exact_inertia_share = 1e-6;
inline constexpr double least_bulk_inertia_share = 1e-3;

// A moment far below the solid shape's lets a contact spin the body so easily that its mass is lost in rounding. So a
// solver raises each moment to `least_share` of the solid shape's, which changes the motion by about that share.
// Moments that are all tiny keep their ratios as far as they can, so that the body still wobbles as it should.
inline InertiaTensor workable_inertia(const BodyModel& model, double least_share) {
    constexpr double widest_kept_ratio = 100;
    if (!model.own_inertia) return model.inertia();
    const Vec3 least = least_share * solid_inertia(model.shape, model.mass).own_moments();
    const Vec3 lack = least / *model.own_inertia;
    const double least_lack = std::min({lack.x, lack.y, lack.z});
    const double greatest_lack = std::max({lack.x, lack.y, lack.z});
    const double scale = least_lack > 1 ? std::min(greatest_lack, widest_kept_ratio * least_lack) : 1;
    const Vec3 raised = glm::max(*model.own_inertia * scale, least);

    // A huge moment locks an axis. Past this ratio, the rounding of the spin would hold energy enough to be seen.
    return glm::min(raised, std::min({raised.x, raised.y, raised.z}) / (least_share * square(least_share)));
}

}  // namespace carom
