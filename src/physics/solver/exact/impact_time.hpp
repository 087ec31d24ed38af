// When the next contact begins, by conservative advancement (Mirtich, Impulse-based Dynamic Simulation of Rigid Body
// Systems, 1996).
//
// A point has the gap d and the closing speed v, and its closing acceleration is at most a. So the gap cannot vanish
// before the first root of d − v t − a t²/2. The search moves the pair on to that time, looks again, and repeats until
// they touch. For a ball in flight over a plane the first root is already the answer.
#pragma once

#include "solver/exact/island.hpp"

namespace carom {

// The time from now at which a point that is not yet a lasting contact first touches, or `horizon` if none does.
double time_to_next_contact(ExactIsland& island, double horizon);

}  // namespace carom
