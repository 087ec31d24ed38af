// How the work of contact impulses enters the ledger.
#pragma once

#include "dynamics/records.hpp"

#include <algorithm>

namespace carom {

// The energy that impulses which act together take from the motion.
struct Losses {
    double restitution = 0;
    double friction = 0;

    // An impulse J on b takes J·(v_ab + v_ab′)/2. Its normal part counts as restitution, and the rest as friction.
    void add(const Vec3& impulse, const Vec3& normal, const Vec3& before, const Vec3& after) {
        const Vec3 mean = (before + after) / 2.0;
        restitution += glm::dot(impulse, normal) * glm::dot(mean, normal);
        friction += glm::dot(across(impulse, normal), across(mean, normal));
    }

    // Off-centre one part can be negative. The sum then goes to the other, so that neither loss ever falls. A negative
    // sum can only be error, and is left for the ledger to show.
    void book(EnergyFlow& flow) const {
        const double sum = std::max(restitution + friction, 0.0);
        const double to_friction = std::clamp(friction, 0.0, sum);
        flow.lost_to_friction += to_friction;
        flow.lost_to_restitution += sum - to_friction;
    }
};

}  // namespace carom
