// One condition on the velocities of two bodies, among several that are solved together.
//
// A row's Jacobian G turns the bodies' motions u into the row's velocity, G u. Its transpose turns the row's impulse
// back into momentum, so a row does work only through its own velocity. Its kind says which impulses it may use.
#pragma once

#include "core/math.hpp"

#include <cstdint>

namespace carom {

// A body's inverse mass and inertia. A static body has zeros throughout.
struct Mobility {
    double inverse_mass = 0;
    Mat3 inverse_inertia{0};  // world axes; zero with rotation off
};

// A velocity and an angular velocity, or a momentum and an angular momentum.
struct Motion {
    Vec3 linear{0};
    Vec3 angular{0};
};

enum class RowKind : std::uint8_t {
    // A contact point. It may only push, and does so until velocity·normal is no more than target·normal. Across the
    // normal it brings the velocity to the target if the friction cone allows, and otherwise it lies on the cone.
    cone,
    // Resistance to rolling and twisting, whose angular impulse is at most mu times its parent's normal impulse.
    rolling,
    // A joint's row that pushes or pulls along its normal until the velocity is the target: a rod, a hinge.
    equality,
    // A joint's row that acts one way only, until velocity·normal is no more than target·normal: a rope, an end stop.
    limit,
};

// What a row measures: the velocity of a point of a less that of a point of b, or ω_a − ω_b if it is angular.
// A contact's rows take the whole vector. A joint's row takes one number: a's part along the row's normal, less b's
// part along `normal_b`.
struct Jacobian {
    Vec3 arm_a{0};  // from each centre of mass to the point
    Vec3 arm_b{0};
    Vec3 normal_b{0};  // the normal again, unless a pulley turns it or a gear scales it
    bool angular = false;
};

inline constexpr int no_parent = -1;

struct ConstraintRow {
    RowKind kind = RowKind::cone;
    int parent = no_parent;  // of a rolling row: the index of its contact's row, which comes before it
    int a = 0;               // body a always moves
    int b = 0;
    Jacobian jacobian;
    Vec3 normal{0};  // a unit vector; a contact's points from a to b
    Vec3 target{0};  // the velocity wanted; a joint's lies along its normal
    double mu = 0;   // a cone's friction limit; for a rolling row, a length

    // The impulse for each m/s that it misses the target by: a cone's across its normal, or a spring's. Infinite holds.
    double drag = infinity;

    Vec3 impulse{0};  // on b: a first guess (the warm start), and then the answer

    bool is_joint() const { return kind == RowKind::equality || kind == RowKind::limit; }

    // G u. A joint's one number comes as that multiple of its normal.
    Vec3 relative_velocity(const Motion& of_a, const Motion& of_b) const;

    // The momentum and angular momentum that an impulse of this row gives to each body.
    Motion momentum_of_a(const Vec3& amount) const;
    Motion momentum_of_b(const Vec3& amount) const;
};

// The row that resists rolling at a contact whose own row has the index `parent`.
ConstraintRow rolling_row(const ConstraintRow& contact, int parent, double lever);

// G M⁻¹ Gᵀ: how much the row's velocity falls for each unit of its impulse. For a cone it is the response matrix K.
Mat3 row_response(const ConstraintRow& row, const Mobility& a, const Mobility& b);

// G u for a joint's row. It is kept out of line so that contacts, which are far more common, stay quick.
Vec3 joint_velocity(const ConstraintRow& row, const Motion& of_a, const Motion& of_b);

inline Vec3 ConstraintRow::relative_velocity(const Motion& of_a, const Motion& of_b) const {
    if (kind != RowKind::cone) return is_joint() ? joint_velocity(*this, of_a, of_b) : of_a.angular - of_b.angular;
    return of_a.linear + glm::cross(of_a.angular, jacobian.arm_a) - of_b.linear -
           glm::cross(of_b.angular, jacobian.arm_b);
}

inline Motion ConstraintRow::momentum_of_a(const Vec3& amount) const {
    if (jacobian.angular) return {Vec3(0), -amount};
    return {-amount, glm::cross(jacobian.arm_a, -amount)};
}

inline Motion ConstraintRow::momentum_of_b(const Vec3& amount) const {
    const Vec3 on_b = is_joint() ? glm::dot(amount, normal) * jacobian.normal_b : amount;
    if (jacobian.angular) return {Vec3(0), on_b};
    return {on_b, glm::cross(jacobian.arm_b, on_b)};
}

inline void add_to(Motion& sum, const Motion& more) {
    sum.linear += more.linear;
    sum.angular += more.angular;
}

inline Motion velocity_change(const Mobility& body, const Motion& momentum) {
    return {body.inverse_mass * momentum.linear, body.inverse_inertia * momentum.angular};
}

}  // namespace carom
