// What the files that make a plot share.
#pragma once

#include "view/plot.hpp"

namespace carom {

// The parts of the energy plot, as PlotSeries::part.
enum class EnergyPart : std::uint8_t {
    kinetic,
    potential,
    elastic,
    lost_in_bounces,
    lost_to_friction,
    lost_to_damping,
    added_by_forces,
    total,
    error
};

// A look at every so many samples is enough to tell the size of things.
inline std::size_t survey_stride(std::span<const Sample> samples) {
    constexpr std::size_t most_surveyed = 64;
    return samples.size() / most_surveyed + 1;
}

// How large the numbers of a run are, and so what is too small in it to be physics.
class RunSizes {
public:
    explicit RunSizes(const Session& session);
    double resolution(PlotKind kind, BodyId body) const;

private:
    const Session& session_;
    double speed_ = 0;
    double reach_ = 0;
    double mass_ = 0;
    double energy_ = 0;
};

}  // namespace carom
