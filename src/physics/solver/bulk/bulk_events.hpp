// What happens in bulk at set times or on touch: joints begin and are cut, and bursts go off. It is all settled as the
// step begins, on the guess that bodies keep their velocities until then.
#pragma once

#include "collision/contact_points.hpp"
#include "solver/bulk/bulk_solver.hpp"

namespace carom {

// A joint that holds for some of the step.
struct ActingJoint {
    JointId id = no_joint;
    double from = 0;  // s, since the step began
    double until = infinity;
    double approach = 0;  // m/s, of bodies that it joins on touch
};

class BulkEvents {
public:
    // Changes the states of the joints, and the velocities of the bodies that burst apart.
    void take(const BulkTask& task);

    std::span<const ActingJoint> acting() const { return acting_; }
    const EnergyFlow& energy() const { return energy_; }

    // Whether a joint keeps these two, or this one and any static body, from colliding.
    bool has_joined_pairs() const { return !partners_.empty(); }
    bool are_joined(BodyId a, BodyId b) const;
    bool is_joined_to_wall(const BulkTask& task, BodyId id) const;

private:
    static constexpr std::uint32_t no_partner = 0xffffffff;

    struct Partner {
        BodyId id;
        std::uint32_t next;
    };

    bool begin(const BulkTask& task, ActingJoint& acting);
    void join(const BulkTask& task, BodyId id, BodyId other);
    void set_off(const BulkTask& task, const Burst& burst);

    std::vector<ActingJoint> acting_;
    std::vector<std::uint32_t> first_partners_;  // by id
    std::vector<Partner> partners_;
    EnergyFlow energy_;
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
