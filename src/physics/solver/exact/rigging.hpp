// An island's joints, forces and bursts during one exact step.
//
// Each row of a joint that holds is a link. Links take part in rounds and in lasting contact just as points do.
#pragma once

#include "collision/contact_points.hpp"
#include "dynamics/joint_rows.hpp"
#include "solver/exact/exact_solver.hpp"

#include <span>
#include <vector>

namespace carom {

struct ExactIsland;

struct IslandJoint {
    JointId id = no_joint;
    std::size_t place = 0;  // among the task's joints
    const Joint* joint = nullptr;
    JointState state;
    std::array<int, 4> bodies{};  // by JointSide, among the island's
    int pair = -1;                // of its two bodies, if they are near
    double size = 0;              // m; the scale of its errors
    bool was_strained = false;
    JointStops stops;
    JointRows rows;       // as the bodies stand
    bool sticks = false;  // it has just begun, and its bodies have yet to take one motion
    ContactPoint touch;   // with its normal from a to b

    const JointModel& model() const { return joint->model; }
    bool is_spring() const { return model().kind == JointKind::spring; }
    int body(JointSide side) const { return bodies[static_cast<std::size_t>(side)]; }
};

struct Link {
    int joint = 0;
    std::size_t index = 0;  // among the joint's rows
    ConstraintRow row;      // between the island's bodies; its body a always moves
    double gap = 0;
    double force = 0;      // steady, in the last interval
    bool lasting = false;  // it takes part in this interval's forces
    bool yields = false;   // a driven body has overpowered it, for the rest of the step
};

class Rigging {
public:
    std::vector<IslandJoint> joints;
    std::vector<Link> links;  // in the joints' order

    // Whether there is anything here at all: a joint, a force, a burst, a driven body or a belt.
    bool any = false;
    bool has_loop = false;  // of rigid joints, which can then be redundant, or lock
    bool jolted = false;    // since the last interval, so that its accelerations are no guide to the next

    // Once the island has its bodies and pairs.
    void begin(ExactIsland& island, const ExactTask& task);
    void finish(ExactIsland& island);

    // Begins and cuts joints, starts and ends forces, and sets off bursts.
    void take_events(ExactIsland& island);
    double time_to_event(const ExactIsland& island) const;

    // After the bodies have moved: makes the links' rows and gaps anew.
    void follow_bodies(ExactIsland& island);

    // Sets each body's outside acceleration and torque from gravity, the hand and the forces, as it now stands.
    void apply_forces(ExactIsland& island) const;
    std::span<const AppliedForce* const> acting_forces() const { return acting_; }

    // The joint's rows after `seconds` on the bodies' paths. Their states then are left in `states`, by JointSide.
    JointRows rows_after(const ExactIsland& island, const IslandJoint& joint, double seconds,
                         std::array<BodyState, 4>& states) const;

    const IslandJoint& joint_of(const Link& link) const { return joints[link.joint]; }
    const JointRow& source_of(const Link& link) const { return joints[link.joint].rows.rows[link.index]; }
    bool is_rigid(const Link& link) const { return !joint_of(link).is_spring() && !link.yields; }

    // A gap as a length, whether the row is linear or angular.
    double length_of(const Link& link, double gap) const {
        return link.row.jacobian.angular ? gap * joint_of(link).size : gap;
    }

    // Curved motion opens a loaded rope by a little, which must not count as going slack.
    double reach(const Link& link) const;
    bool is_tight(const Link& link) const { return link.row.kind == RowKind::equality || link.gap <= reach(link); }

    // Adds what `amount` of the link's force or impulse does to its joint's bodies, with torques about their centres.
    void add_load(JointLoad& load, const Link& link, double amount) const;

    // Takes such a load's torques about the joint's own points, and returns those.
    JointPlace move_to_points(JointLoad& load, const ExactIsland& island, const IslandJoint& joint) const;

    // Adds an impulse of the link to its joint's total.
    void note_impulse(const Link& link, double amount);

private:
    void add_joint(ExactIsland& island, const ExactTask& task, std::size_t place);
    void make_links(ExactIsland& island);
    bool closes_loop(const ExactIsland& island);
    bool take_joint_events(ExactIsland& island, IslandJoint& joint, double now);
    void set_off(ExactIsland& island, const Burst& burst);

    Push push_;
    std::vector<int> groups_;  // by body: a union-find forest
    std::vector<const AppliedForce*> forces_;
    std::vector<const AppliedForce*> acting_;
    std::vector<const Burst*> bursts_;  // those to come, the last first
};

JoinedStates joined_states(const ExactIsland& island, const IslandJoint& joint);

// The members' potential energy, and that of the springs.
double stored_energy(const ExactIsland& island);

// How fast the link's gap closes.
double closing_of(const ExactIsland& island, const Link& link);

inline double spring_energy(const JointModel& model, double gap) {
    return model.push_only && gap > 0 ? 0 : model.stiffness * square(gap) / 2;
}

// The pull of a spring's row at this gap and closing speed.
inline double spring_force(const JointModel& model, double gap, double closing) {
    const double force = model.damping * closing - model.stiffness * gap;
    return model.push_only && (gap > 0 || force < 0) ? 0 : force;
}

}  // namespace carom
