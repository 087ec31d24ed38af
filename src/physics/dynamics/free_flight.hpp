#pragma once

#include "dynamics/body.hpp"

namespace carom {

// Such a body spins steadily, and its inertia tensor does not turn with it.
inline bool same_all_round(const InertiaTensor& inertia) {
    return inertia.moments.x == inertia.moments.y && inertia.moments.y == inertia.moments.z;
}

// Turns a body on which no torque acts, keeping its angular momentum and its energy.
void tumble(BodyState& state, const InertiaTensor& inertia, double seconds);

// A true parabola, and a tumble.
inline void fly(BodyState& state, const InertiaTensor& inertia, const Vec3& acceleration, double seconds) {
    state.position += (state.velocity + acceleration * (seconds / 2)) * seconds;
    state.velocity += acceleration * seconds;
    if (state.angular_velocity != Vec3(0)) tumble(state, inertia, seconds);
}

}  // namespace carom
