// How a step is divided in bulk, and how stiff its contacts are.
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
