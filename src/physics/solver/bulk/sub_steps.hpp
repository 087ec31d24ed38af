// How a step is divided in bulk, and how stiff its contacts are.
//
// In a sub-step of length h, a body's weight is the impulse m g h. By the formula in wide_lasting.hpp, with a recovery
// rate that is a fixed share of 1 / h, its contact then sinks by about g h². So h follows from the sinking allowed.
// More passes would do less: stiffness grows with the square of the number of sub-steps.
#pragma once

#include "dynamics/settings.hpp"
#include "solver/bulk/island_survey.hpp"
#include "solver/bulk/solver_kernels.hpp"

#include <array>

namespace carom {

// With fewer than four, piles are springy. There are few classes, so that small islands can share batches.
inline constexpr std::array<std::uint32_t, 18> sub_step_classes{4,  5,  6,   8,   12,  16,  24,  32,  48,
                                                                64, 96, 128, 192, 256, 384, 512, 768, 1024};

// An index into sub_step_classes. It depends on the island alone.
std::uint32_t sub_step_class(const Settings& settings, const IslandMeasures& island);

// Whether it is a stack that sinks by more than a stack may, with all the sub-steps that it can afford.
bool is_too_soft(const Settings& settings, const IslandMeasures& island);

SubStep first_sub_step(const Settings& settings, std::uint32_t count);

void set_lane(BatchLaw& law, std::uint32_t lane, const Coefficients& coefficients, LawKind chosen, const SubStep& step);

}  // namespace carom
