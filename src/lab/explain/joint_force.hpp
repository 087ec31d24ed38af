// The steady force of a joint, worked out: Hooke's law for a spring, and Newton's second law for the rest.
#pragma once

#include "explain/working.hpp"

namespace carom {

class World;

// At the end of the world's last step. A textbook's formula is used wherever it gives what the solver recorded.
Working work_out(const World& world, JointId joint);

}  // namespace carom
