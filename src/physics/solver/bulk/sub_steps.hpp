// How a step is divided in bulk, and how stiff its contacts are.
//
// In a sub-step of length h, a body's weight is the impulse m g h. By the formula in wide_lasting.hpp, with a recovery
// rate that is a fixed share of 1 / h, its contact then sinks by about g h². So h follows from the sinking allowed.
#pragma once

#include "dynamics/settings.hpp"
#include "solver/bulk/solver_kernels.hpp"

#include <cstddef>

namespace carom {

// `typical_radius` is the inner radius of the bodies, of which there are `body_count`.
std::uint32_t sub_step_count(const Settings& settings, std::size_t body_count, double typical_radius);

SubStep first_sub_step(const Settings& settings, std::uint32_t count);

void set_lane(BatchLaw& law, std::uint32_t lane, const Coefficients& coefficients, const SubStep& step);

}  // namespace carom
