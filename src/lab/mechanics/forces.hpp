// Forces as a textbook draws them. The solver records one for each point of contact; these are their sums.
#pragma once

#include "dynamics/records.hpp"

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace carom {

class World;

// All that one body does to another that it rests on or slides along.
struct PairForce {
    BodyId by = no_body;
    BodyId on = no_body;
    Vec3 point{0};     // the centre of pressure
    Vec3 normal{0};    // the unit normal, into `on`
    Vec3 pressing{0};  // the normal force, in N
    Vec3 friction{0};
    bool exact = true;
    std::size_t record = 0;  // the place of its first point among the records that it was summed from

    Vec3 total() const { return pressing + friction; }
    PairForce reaction() const { return {on, by, point, -normal, -pressing, -friction, exact, record}; }
};

// One force for each pair of bodies, acting on the records' b. A record that is given twice counts once.
std::vector<PairForce> pair_forces(std::span<const ContactRecord> contacts);

struct JointForce {
    JointId joint = no_joint;
    bool on_a = true;  // which of the joint's ends the body is
    Vec3 force{0};
};

// Every force on one body, in N. Impacts are not among them, since they last no time.
struct FreeBody {
    BodyId body = no_body;
    Vec3 weight{0};
    std::vector<PairForce> contacts;  // one for each neighbour, acting on the body
    std::optional<Vec3> hand;         // while the user holds it
    Vec3 hand_point{0};               // in the body's own axes
    std::vector<JointForce> joints;
    Vec3 applied{0};            // the sum of the scene's forces on it
    std::optional<Vec3> drive;  // whatever it takes to keep a driven body's velocity
    Vec3 net{0};                // exactly zero where the forces balance but for rounding
};

// At the end of the world's last step. A body that is fixed or removed has no forces.
FreeBody free_body(const World& world, BodyId id);

// The last step's forces are missing at the start, and out of date after an edit. This gives a copy of a small world
// that has taken a very short step, and null for a large one.
std::unique_ptr<World> an_instant_later(const World& world);

// The forces of that copy, where there is one.
FreeBody free_body_from_now(const World& world, BodyId id);

}  // namespace carom
