// An impact as a school textbook works it: along one line, by conservation of momentum and the restitution rule.
#pragma once

#include "explain/working.hpp"
#include "scene/secrets.hpp"

namespace carom {

// Whether the two rules tell the whole story: nothing is set spinning, friction gives no impulse, and no third body
// takes momentum.
bool school_level_suffices(const ImpactRecord& impact);

// Where the rules do not suffice, it shows those that hold and says what is left out. It is the only level
// for a lab that hides anything, and then gives a rule without its numbers wherever they would tell.
Working school_working(const ImpactRecord& impact, std::span<const BodyLabel> labels, const Secrets& secrets = {});

// The one equation that sums an impact up, for a projector: a line of symbols, and then lines of numbers.
std::vector<Math> headline_of(const ImpactRecord& impact, std::span<const BodyLabel> labels,
                              const Secrets& secrets = {});

}  // namespace carom
