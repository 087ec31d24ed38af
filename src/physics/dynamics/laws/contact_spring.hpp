// How stiff two bodies are where they touch, from their materials and their curvature (Hertz, 1882).
#pragma once

#include "dynamics/body.hpp"

namespace carom {

struct ContactSpring {
    double modulus = 0;        // E*, with 1/E* = Σ (1 − ν²)/E
    double shear_modulus = 0;  // G*, with 1/G* = Σ (2 − ν)/G
    double radius = 0;         // R, with 1/R = Σ 1/radius

    // Hertz's theory needs surfaces that are round or flat. A corner, an edge or a rim is taken as rounded, and a
    // surface that curves more one way than another as a ball of its mean curvature.
    bool is_stand_in = false;

    // k, in F = k δ^1.5.
    double stiffness() const { return 4.0 / 3 * modulus * std::sqrt(radius); }
};

// The radius to which a corner is taken as rounded, as a share of the largest ball that its body holds.
inline constexpr double corner_radius_share = 0.1;

// `normal` points from a to b.
ContactSpring contact_spring(const PlacedShape& a, const Elasticity& of_a, const PlacedShape& b, const Elasticity& of_b,
                             const Vec3& point, const Vec3& normal);

}  // namespace carom
