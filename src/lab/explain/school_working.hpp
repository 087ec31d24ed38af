// An impact as a school textbook works it: along one line, by conservation of momentum and the restitution rule.
#pragma once

#include "explain/working.hpp"

namespace carom {

// What a lab keeps from its students. The working then gives the rule without the numbers that would tell.
struct Withheld {
    bool mass = false;
    bool e = false;
    bool friction = false;

    bool any() const { return mass || e || friction; }
};

// Whether the two rules tell the whole story: nothing is set spinning, friction gives no impulse, and no third body
// takes momentum.
bool school_level_suffices(const ImpactRecord& impact);

// Where the rules do not suffice, it shows those that hold and says what is left out.
Working school_working(const ImpactRecord& impact, std::span<const BodyLabel> labels, const Withheld& withheld = {});

// The one equation that sums an impact up, for a projector: a line of symbols, and then lines of numbers.
std::vector<Math> headline_of(const ImpactRecord& impact, std::span<const BodyLabel> labels,
                              const Withheld& withheld = {});

}  // namespace carom
