// One condition of the contact law, among several that are solved together.
#pragma once

#include "core/math.hpp"

namespace carom {

// A static body has zeros throughout.
struct Mobility {
    double inverse_mass = 0;
    Mat3 inverse_inertia{0};  // world axes; zero with rotation off
};

struct Motion {
    Vec3 linear{0};
    Vec3 angular{0};
};

// The impulse may only push, and does so until v_ab·normal is no more than target·normal. Across the normal it brings
// v_ab to the target if the cone allows, and otherwise lies on the cone, along what is missed.
struct ConstraintRow {
    int a = 0;
    int b = 0;
    Vec3 arm_a{0};
    Vec3 arm_b{0};
    Vec3 normal{0};
    Vec3 target{0};
    double mu = 0;
    double drag = infinity;  // tangential impulse for each m/s missed; infinite grips

    // A row that resists rolling stands right after its contact's row. It acts on ω_a − ω_b, its impulse is angular,
    // and its mu is a length: the most it gives for each unit of the contact's normal impulse.
    bool resists_rolling = false;

    Vec3 impulse{0};  // on b: a first guess, and then the answer

    Vec3 relative_velocity(const Motion& of_a, const Motion& of_b) const {
        if (resists_rolling) return of_a.angular - of_b.angular;
        return of_a.linear + glm::cross(of_a.angular, arm_a) - of_b.linear - glm::cross(of_b.angular, arm_b);
    }

    // The momentum and angular momentum that `amount` gives to a body with this arm.
    Motion momentum(const Vec3& amount, const Vec3& arm) const {
        if (resists_rolling) return {Vec3(0), amount};
        return {amount, glm::cross(arm, amount)};
    }
};

inline void add_to(Motion& sum, const Motion& more) {
    sum.linear += more.linear;
    sum.angular += more.angular;
}

inline Motion velocity_change(const Mobility& body, const Motion& momentum) {
    return {body.inverse_mass * momentum.linear, body.inverse_inertia * momentum.angular};
}

}  // namespace carom
