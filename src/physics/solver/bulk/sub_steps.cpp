#include "solver/bulk/sub_steps.hpp"

#include "collision/broad_phase.hpp"
#include "core/assert.hpp"
#include "core/tolerances.hpp"

namespace carom {
namespace {

// With fewer, piles are springy. The upper limit bounds the cost of a step.
constexpr double least_sub_steps = 4;
constexpr double most_sub_steps = 48;

// A contact sags under load by a multiple of g h², so small bodies need short sub-steps: g h² is at most this share of
// their radius.
constexpr double fall_per_radius = 1e-3;

// Few bodies can afford more sub-steps, which is what carries heavy bodies on light ones.
constexpr double spare_body_steps = 3000;
constexpr double most_spare_sub_steps = 24;

// The shares of its impulse by which a contact yields, and of its overlap that it pushes out, in a sub-step.
constexpr double contact_softness = 0.1;
constexpr double overlap_recovered = 0.1;

// Floats are coarser than the exact solver's doubles, so its least speeds are raised by these factors.
constexpr double impact_speed_factor = 10;
constexpr double holding_speed_factor = 100;

// These two are in units of the speed that gravity adds in a sub-step. A contact under load trembles at a few of them,
// which must not count as impacts. One that holds is left with a little slip, which must not count as sliding.
constexpr double rattling_share = 8;
constexpr double holding_share = 0.1;

}  // namespace

std::uint32_t sub_step_count(const Settings& settings, std::size_t body_count, double typical_radius) {
    const double for_size =
        settings.time_step * std::sqrt(glm::length(settings.gravity) / (fall_per_radius * typical_radius));
    const double spare = std::min(spare_body_steps / static_cast<double>(body_count), most_spare_sub_steps);
    return static_cast<std::uint32_t>(
        std::min(std::ceil(std::max({for_size, spare, least_sub_steps})), most_sub_steps));
}

SubStep first_sub_step(const Settings& settings, std::uint32_t count) {
    CAROM_ASSERT(count >= least_sub_steps && count <= most_sub_steps);
    const double h = settings.time_step / count;
    const double gravity_speed = glm::length(settings.gravity) * h;

    // Slower than gravity closes a contact in a sub-step or two, an impact cannot be told from resting.
    const double impact_speed =
        std::max({settings.rest_speed, gravity_speed, impact_speed_factor * least_impact_speed});
    return {.index = 0,
            .seconds = static_cast<float>(h),
            .per_second = static_cast<float>(1 / h),
            .gravity = to_floats(settings.gravity),
            .softness = static_cast<float>(contact_softness),
            .recovery = static_cast<float>(overlap_recovered / h),
            .parting_speed = static_cast<float>(parting_speed),
            .impact_speed = static_cast<float>(impact_speed),
            .rattling_speed = static_cast<float>(std::max(impact_speed, rattling_share * gravity_speed)),
            .holding_speed =
                static_cast<float>(std::max(holding_share * gravity_speed, holding_speed_factor * holding_speed)),
            .gravity_speed = static_cast<float>(gravity_speed)};
}

void set_lane(BatchLaw& law, std::uint32_t lane, const Coefficients& coefficients, const SubStep& step) {
    const auto limit = [&](double mu) {
        return coefficients.f >= 1 ? 0 : static_cast<float>(std::min<double>(mu, unlimited_in_bulk));
    };
    law.e.lane[lane] = static_cast<float>(coefficients.e);
    law.f.lane[lane] = static_cast<float>(coefficients.f);
    law.mu.lane[lane] = limit(coefficients.mu);
    law.mu_static.lane[lane] = limit(coefficients.mu_static);
    law.rolling.lane[lane] = static_cast<float>(coefficients.rolling);
    law.slip_kept.lane[lane] = coefficients.f > 0 ? static_cast<float>(std::pow(coefficients.f, step.seconds)) : 0;
}

}  // namespace carom
