// What joints and bursts add to the working of an impact.
#pragma once

#include "explain/board_writer.hpp"

namespace carom {

bool is_jerk(const ImpactRecord& impact);
bool is_sticking(const ImpactRecord& impact);
bool is_clutch(const ImpactRecord& impact);  // a sticking that changes only the spins

// It is a jerk, a sticking or a burst, or a joint gave an impulse in it.
bool involves_joints(const ImpactRecord& impact);

// The name of b. A rope or a pulley that ends in the world stands in for it.
std::string partner_name(const ImpactRecord& impact, std::span<const BodyLabel> labels);

// The textbook's own way through a burst, a clutch, a hit on a pivoted body, or the jerk of a pulley's rope. It writes
// nothing and is false where that would not give what the solver recorded.
bool write_joint_rules(BoardWriter& board, const ImpactRecord& impact, std::span<const BodyLabel> labels);
bool has_joint_rules(const ImpactRecord& impact);

// A list of what each joint of the round gave.
void write_joint_impulses(BoardWriter& board, const ImpactRecord& impact, std::span<const BodyLabel> labels);

// What all the round's points and joints, and any burst, gave to one body. The torque is about its centre.
struct RoundImpulse {
    Vec3 sum{0};
    Vec3 torque{0};
};

RoundImpulse round_impulse_on(const ImpactRecord& impact, const ImpactBody& body);

}  // namespace carom
