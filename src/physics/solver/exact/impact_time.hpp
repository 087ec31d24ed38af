// When the next contact begins.
#pragma once

#include "solver/exact/group.hpp"

namespace carom {

// The time from now at which a point that is not yet a lasting contact first touches, or `horizon` if none does.
double time_to_next_contact(Group& group, double horizon);

}  // namespace carom
