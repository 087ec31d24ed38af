// What the solvers did. Everything shown or exported comes from these, never from a second calculation.
#pragma once

#include "core/ids.hpp"
#include "dynamics/impact_law.hpp"
#include "dynamics/joint.hpp"

#include <memory>
#include <vector>

namespace carom {

struct Squeeze;

struct ImpactBody {
    BodyId id = no_body;
    bool is_static = false;
    double mass = 0;
    InertiaTensor inertia;
    BodyState before;
    Vec3 velocity_after{0};
    Vec3 angular_velocity_after{0};
};

// One of the points that were solved together.
struct ImpactPoint {
    BodyId a = no_body;
    BodyId b = no_body;
    Vec3 point{0};
    Vec3 normal{0};   // from a to b
    Vec3 impulse{0};  // on b
    Coefficients law;
    double e_used = 0;
    FrictionState state = FrictionState::frictionless;
    bool is_support = false;  // a lasting contact that took part with e = 0
};

// The impulse that a joint gave in a round, as a support or by its own jerk.
struct JointImpulse {
    JointId joint = no_joint;
    BodyId a = no_body;
    BodyId b = no_body;  // no_body is the world
    Vec3 point_a{0};
    Vec3 point_b{0};
    JointLoad impulse;
    JointKind kind = JointKind::rod;
};

// Everything solved together at one instant.
struct ImpactRound {
    std::vector<ImpactPoint> points;
    std::vector<ImpactBody> bodies;  // every body named in `points` or `joints`
    std::vector<JointImpulse> joints;
};

// An impact between two bodies. If only one of them moves, it is a.
struct ImpactRecord {
    double time = 0;
    Vec3 point{0};   // of several points, their centre weighted by normal impulse
    Vec3 normal{0};  // from a to b
    Coefficients law;
    bool rotation = true;
    ImpactBody a;
    ImpactBody b;

    // With one point and `exact`, this is just what solve_impact returned. Otherwise its impulse is the sum over the
    // pair's points, its other terms are taken at `point`, and grip_impulse repeats the impulse.
    ImpactSolution solution;
    LawKind law_used = LawKind::newton;  // the law that really ran: the chosen one, or its fallback
    LawKind law_chosen = LawKind::newton;

    bool exact = true;         // false: its island was too large, and went in bulk
    bool ended_chain = false;  // e was set to 0 to end an endless chain

    bool has_outside_law = false;      // one was in use, whether or not it was asked about this impact
    bool overruled = false;            // an OutsideLaw set the velocities after and the impulse
    std::uint32_t outside_answer = 0;  // that law's own number for its answer; 0 if it was not asked

    // Set for a rope's jerk, and for bodies that a joint makes stick. A jerk's normal runs along the rope the way that
    // a was moving. A rope that ends in the world has a static b, which repeats a's id.
    JointId joint = no_joint;
    bool is_burst = false;  // it has a round with no points, and its normal runs from centre to centre

    // Null for a lone point. Records of one round share it and stand next to each other; their states before and
    // after are those of the whole round.
    std::shared_ptr<const ImpactRound> round;

    // Set if the elastic law ran, and shared by the records of one cluster. See laws/elastic.hpp.
    std::shared_ptr<const Squeeze> squeeze;
};

// A point of lasting contact at the end of a step.
struct ContactRecord {
    BodyId a = no_body;
    BodyId b = no_body;
    Vec3 point{0};
    Vec3 normal{0};    // from a to b
    Vec3 force{0};     // N, on b
    Vec3 slip{0};      // the part of v_ab across the normal
    double limit = 0;  // the μ in force: mu_static while it holds; may be unlimited
    FrictionState state = FrictionState::frictionless;
    bool exact = true;
};

// Joules that left or entered the motion, each summed from the impulses and forces that were applied.
struct EnergyFlow {
    double lost_to_restitution = 0;
    double lost_to_friction = 0;
    double added_by_user = 0;
    double lost_to_damping = 0;
    double added_by_forces = 0;

    EnergyFlow& operator+=(const EnergyFlow& more) {
        lost_to_restitution += more.lost_to_restitution;
        lost_to_friction += more.lost_to_friction;
        added_by_user += more.added_by_user;
        lost_to_damping += more.lost_to_damping;
        added_by_forces += more.added_by_forces;
        return *this;
    }
};

}  // namespace carom
