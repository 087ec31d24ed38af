// The impulse of a burst.
#pragma once

#include "dynamics/applied_force.hpp"

namespace carom {

// From a to b, whose centre lies at `offset` from a's. A plane has no centre, and pushes along its normal.
inline Vec3 burst_direction(const Shape& a, const Shape& b, const Vec3& offset) {
    if (a.is_plane() || b.is_plane()) return a.is_plane() ? a.normal : -b.normal;
    return offset == Vec3(0) ? Vec3(1, 0, 0) : glm::normalize(offset);
}

// An impulse J adds J u + K J²/2, where u is the speed at which the two already part and K is their response.
inline double burst_impulse(const Burst& burst, double parting, double response) {
    if (burst.energy == 0) return 0;
    const double root = std::sqrt(square(parting) + 2 * response * burst.energy);
    return parting > 0 ? 2 * burst.energy / (root + parting) : (root - parting) / response;
}

}  // namespace carom
