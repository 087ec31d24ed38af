// What happens in bulk at set times or on touch: joints begin and are cut, and bursts go off. It is all settled as the
// step begins, on the guess that bodies keep their velocities until then.
#pragma once

#include "collision/contact_points.hpp"
#include "solver/bulk/bulk_solver.hpp"

namespace carom {

// What decides a joint's place in a rig, and the pairs that it keeps from colliding.
struct JointTie {
    JointId id = no_joint;
    BodyId a = no_body;
    BodyId b = no_body;
    JointKind kind = JointKind::rod;
    bool is_variant = false;  // a wound rope, a spring that only pushes, or a pulley with a wheel
    bool a_yields = false;
    bool b_yields = false;
    bool collides = false;

    friend bool operator==(const JointTie&, const JointTie&) = default;
};

// In seconds since the step began.
struct JointTimes {
    double from = -infinity;  // unless it begins in this step
    double until = infinity;
    double approach = 0;  // m/s, of bodies that it joins on touch
};

class BulkEvents {
public:
    // Changes the states of the joints, and the velocities of free bodies that burst apart.
    void take(const BulkTask& task);

    // Of the joints that hold for some of the step. The version changes whenever the ties do.
    std::span<const JointTie> ties() const { return ties_; }
    std::span<const JointTimes> times() const { return times_; }
    std::uint64_t ties_version() const { return ties_version_; }

    // The bursts on bodies with rigid joints, which are left to their rigs.
    std::span<const Burst* const> held_bursts() const { return held_bursts_; }

    const EnergyFlow& energy() const { return energy_; }
    std::uint64_t impact_count() const { return impact_count_; }
    std::span<const ImpactRecord> impacts() const { return impacts_; }

    // Whether a joint keeps any two bodies from colliding, and whether it keeps these.
    bool has_joined_pairs() const { return !partners_.empty(); }
    bool are_joined(BodyId a, BodyId b) const;

private:
    static constexpr std::uint32_t no_partner = 0xffffffff;

    struct Partner {
        BodyId id;
        std::uint32_t next;
    };

    void take_joints(const BulkTask& task);
    bool begin(const BulkTask& task, JointId id, JointTimes& times);
    void list_partners(std::size_t body_count);
    void set_off(const BulkTask& task, const Burst& burst);

    std::vector<JointTie> ties_;
    std::vector<JointTimes> times_;
    std::uint64_t ties_version_ = 0;
    std::vector<const Burst*> held_bursts_;
    std::vector<std::uint8_t> is_held_;          // by id
    std::vector<std::uint32_t> first_partners_;  // by id
    std::vector<Partner> partners_;
    EnergyFlow energy_;
    std::uint64_t impact_count_ = 0;
    std::vector<ImpactRecord> impacts_;
};

inline MovingShape moving_shape(const BulkTask& task, BodyId id) {
    const BodyState& state = task.states[id];
    return {place(task.models[id].shape, state), state.velocity, state.angular_velocity};
}

// Whether impulses change the body's motion.
inline bool yields(const BulkTask& task, BodyId id) {
    return id != no_body && task.traits[id].moves && !(task.parts.has_drives && task.models[id].driven);
}

}  // namespace carom
