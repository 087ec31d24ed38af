// The parts of a scene that are not bodies: its joints, forces and bursts.
#pragma once

#include "dynamics/applied_force.hpp"

#include <variant>
#include <vector>

namespace carom {

// In world axes, as the bodies stand.
struct MechanismDef {
    std::vector<JointDef> joints;
    std::vector<ForceDef> forces;
    std::vector<Burst> bursts;

    bool empty() const { return joints.empty() && forces.empty() && bursts.empty(); }

    friend bool operator==(const MechanismDef&, const MechanismDef&) = default;
};

// Fixed to the bodies. A part keeps its place in its list when it is removed, with `exists` false.
struct Mechanism {
    std::vector<Joint> joints;
    std::vector<AppliedForce> forces;
    std::vector<Burst> bursts;

    bool empty() const { return joints.empty() && forces.empty() && bursts.empty(); }

    friend bool operator==(const Mechanism&, const Mechanism&) = default;
};

using PartDef = std::variant<JointDef, ForceDef, Burst>;
using Part = std::variant<Joint, AppliedForce, Burst>;

}  // namespace carom
