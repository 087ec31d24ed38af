// The 6×6 derivative of a force and a torque by a velocity and a spin, as four 3×3 quarters.
//
// A point at the arm r moves at v + ω × r, and a force F there has the torque r × F. So the slope D of a force by the
// point's velocity gives all four quarters by cross products with r. Featherstone (Rigid Body Dynamics Algorithms,
// 2008) calls such pairs spatial vectors.
#pragma once

#include "solver/exact/block_matrix.hpp"

namespace carom {

// Turns a slope by the velocity of the point at `arm` into the slope by the body's spin.
inline Mat3 times_spin(const Mat3& slope, const Vec3& arm) {
    return {slope[2] * arm.y - slope[1] * arm.z, slope[0] * arm.z - slope[2] * arm.x,
            slope[1] * arm.x - slope[0] * arm.y};
}

// Turns the slope of a force at `arm` into the slope of its torque.
inline Mat3 moment_of(const Vec3& arm, const Mat3& slope) {
    return {glm::cross(arm, slope[0]), glm::cross(arm, slope[1]), glm::cross(arm, slope[2])};
}

// How a force and a torque, about some centre, change with the velocity of that centre and the spin.
struct SpatialSlope {
    Mat3 force_by_velocity{0};
    Mat3 force_by_spin{0};
    Mat3 torque_by_velocity{0};
    Mat3 torque_by_spin{0};

    // The same, by the motion of a body from whose centre this one lies at `arm`.
    SpatialSlope moved_by(const Vec3& arm) const {
        return {force_by_velocity, force_by_spin + times_spin(force_by_velocity, arm), torque_by_velocity,
                torque_by_spin + times_spin(torque_by_velocity, arm)};
    }

    // The same, with the torque taken about such a body's centre.
    SpatialSlope acting_on(const Vec3& arm) const {
        return {force_by_velocity, force_by_spin, torque_by_velocity + moment_of(arm, force_by_velocity),
                torque_by_spin + moment_of(arm, force_by_spin)};
    }
};

inline void add_spatial(BlockMatrix::Block& block, const SpatialSlope& slope, double sign, bool turns) {
    add_quarter(block, 0, 0, slope.force_by_velocity, sign);
    if (!turns) return;
    add_quarter(block, 0, 3, slope.force_by_spin, sign);
    add_quarter(block, 3, 0, slope.torque_by_velocity, sign);
    add_quarter(block, 3, 3, slope.torque_by_spin, sign);
}

}  // namespace carom
