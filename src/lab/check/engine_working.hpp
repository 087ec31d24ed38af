// A logged impact worked out in the order of the engine that logged it.
#pragma once

#include "check/verdict.hpp"
#include "explain/working.hpp"

namespace carom {

// The normal and then friction, beside the logged impulse. Nothing unless the engine solves one point in that way.
std::optional<Working> work_out_in_turn(const LoggedImpact& record, const Verdict& verdict);

}  // namespace carom
