#pragma once

#include "core/math.hpp"

namespace carom {

// The quarter turns that take y to `zenith`, an axis of the world. They keep x where they can.
inline Mat3 upright_axes(const Vec3& zenith) {
    const Vec3 sideways = zenith.x == 0 ? Vec3(1, 0, 0) : Vec3(0, -zenith.x, 0);
    return {sideways, zenith, glm::cross(sideways, zenith)};
}

}  // namespace carom
