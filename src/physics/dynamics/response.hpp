// How two bodies answer an impulse at the point where they touch. Every impact law starts from this.
//
// An impulse J on b, and −J on a, changes the relative velocity v_ab of the two surfaces by −K J. With m for mass,
// I for the inertia tensor and r for the arm from the centre of mass to the point,
//
//     K x = (1/m_a + 1/m_b) x + (I_a⁻¹ (r_a × x)) × r_a + (I_b⁻¹ (r_b × x)) × r_b.
//
// K is symmetric and positive definite. It is the "collision matrix" of Mirtich, Impulse-based Dynamic Simulation of
// Rigid Body Systems (1996), and the inverse of what game engines call the effective mass.
#pragma once

#include "dynamics/body.hpp"

namespace carom {

// One body as an impact law sees it. A static body is the default: nothing can move it.
struct ImpactSide {
    double inverse_mass = 0;
    Mat3 inverse_inertia{0};  // world axes; zero with rotation off
    Vec3 arm{0};              // r, from the centre of mass to the contact point
    Vec3 velocity{0};
    Vec3 angular_velocity{0};

    Vec3 point_velocity() const { return velocity + glm::cross(angular_velocity, arm); }
};

ImpactSide impact_side(double mass, const InertiaTensor& inertia, const BodyState& state, const Vec3& point,
                       bool rotation);

// K. It is zero if both bodies are static.
Mat3 response_matrix(const ImpactSide& a, const ImpactSide& b);

// The inverse of a symmetric, positive definite matrix, such as K or an inertia tensor. It stays accurate when the
// matrix is many orders of magnitude larger in one direction than in another, as it is for a needle.
Mat3 inverse_of_positive(const Mat3& matrix);

// The part of x·K y that comes from the turning of one body.
inline double turning_response(const Mat3& inverse_inertia, const Vec3& arm, const Vec3& x, const Vec3& y) {
    return glm::dot(glm::cross(arm, x), inverse_inertia * glm::cross(arm, y));
}

// The side after taking `impulse`: J for b, −J for a.
ImpactSide after_impulse(ImpactSide side, const Vec3& impulse);

}  // namespace carom
