#pragma once

#include "dynamics/round_problem.hpp"

namespace carom {

// Newton's law at several points at once.
void solve_newton_round(RoundProblem& round);

}  // namespace carom
