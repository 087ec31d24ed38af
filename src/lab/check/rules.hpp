// The physical rules that any impact must keep, whatever method made it.
#pragma once

#include "check/comparison.hpp"

namespace carom {

struct BrokenRule {
    std::string_view rule;  // finite, momentum, angular-momentum, energy, cone, restitution or friction
    std::string how;
};

// Of a record at one point, whose rebound and slip should be those of `right`.
// A whole step has other forces in it, and need only be finite.
std::vector<BrokenRule> broken_rules(const Comparison& comparison, const Velocities& right);

// Of a record that lists its `points`. `expected` gets the motion that their impulses give.
std::vector<BrokenRule> broken_rules_of_round(const Comparison& comparison, Velocities& expected);

double energy_of(const GivenImpact& given, const Velocities& motion);  // kinetic
double energy_gained(const GivenImpact& given, const Velocities& after);

}  // namespace carom
