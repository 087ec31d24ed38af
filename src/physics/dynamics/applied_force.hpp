// Forces and bursts that a scene applies to its bodies. Their work is booked as added by forces.
#pragma once

#include "dynamics/joint.hpp"

#include <optional>
#include <string>
#include <utility>

namespace carom {

// In world axes, as the body stands.
struct ForceDef {
    std::string name;
    BodyId body = no_body;
    Vec3 force{0};           // N
    Vec3 torque{0};          // N·m
    std::optional<Vec3> at;  // a point of the body; its centre unless given
    bool turns = false;      // the force and the torque turn with the body, as a rocket's do
    double from = 0;         // s
    std::optional<double> until;

    friend bool operator==(const ForceDef&, const ForceDef&) = default;
};

// The same, with `at` in the body's own axes, and the force and the torque too if they turn with it.
struct AppliedForce {
    ForceDef own;
    bool exists = true;

    bool acts_at(double time) const { return exists && own.from <= time && time < own.until.value_or(infinity); }

    friend bool operator==(const AppliedForce&, const AppliedForce&) = default;
};

inline AppliedForce fixed_to_body(ForceDef def, const BodyState& body) {
    if (def.at) def.at = point_in_body(body, *def.at);
    if (def.turns) {
        def.force = glm::conjugate(body.orientation) * def.force;
        def.torque = glm::conjugate(body.orientation) * def.torque;
    }
    return {std::move(def)};
}

inline ForceDef as_it_stands(const AppliedForce& applied, const BodyState& body) {
    ForceDef def = applied.own;
    if (def.at) def.at = point_in_world(body, *def.at);
    if (def.turns) {
        def.force = body.orientation * def.force;
        def.torque = body.orientation * def.torque;
    }
    return def;
}

// Equal and opposite impulses along the line of two bodies' centres, which add this much energy.
struct Burst {
    std::string name;
    BodyId a = no_body;
    BodyId b = no_body;
    double time = 0;    // s
    double energy = 0;  // J
    bool exists = true;

    friend bool operator==(const Burst&, const Burst&) = default;
};

}  // namespace carom
