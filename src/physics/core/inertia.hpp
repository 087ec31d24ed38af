// How a body's mass is spread about its centre of mass.
#pragma once

#include "core/math.hpp"

#include <algorithm>

namespace carom {

// An inertia tensor, as its principal moments and their axes. These are the body's own axes, unless it is as lopsided
// as a wedge.
struct InertiaTensor {
    Vec3 moments{0};
    Quat axes{1, 0, 0, 0};  // the turn from the body's own axes

    InertiaTensor() = default;
    InertiaTensor(const Vec3& principal, const Quat& turn = {1, 0, 0, 0}) : moments(principal), axes(turn) {}

    bool is_skew() const { return axes.w != 1; }
    double least() const { return std::min({moments.x, moments.y, moments.z}); }

    // The orientation of the principal axes, given the body's.
    Quat frame(const Quat& orientation) const { return is_skew() ? orientation * axes : orientation; }

    // The diagonal of the tensor in the body's own axes.
    Vec3 own_moments() const {
        if (!is_skew()) return moments;
        const Mat3 tensor = world_tensor(axes, moments);
        return {tensor[0][0], tensor[1][1], tensor[2][2]};
    }

    friend bool operator==(const InertiaTensor&, const InertiaTensor&) = default;
};

// I⁻¹ in world axes.
inline Mat3 inverse_tensor(const InertiaTensor& inertia, const Quat& orientation) {
    return world_tensor(inertia.frame(orientation), 1.0 / inertia.moments);
}

// Of a symmetric tensor. The axes are turned no further than they must be.
InertiaTensor principal_inertia(Mat3 tensor);

}  // namespace carom
