#include "ui/timeline/series.hpp"

namespace carom {
namespace {

PlotValues vector_values(const Vec3& v) { return {v.x, v.y, v.z, glm::length(v)}; }

}  // namespace

std::string_view plot_unit(TimelinePlot kind) {
    constexpr std::array<std::string_view, plot_names.size()> units{"J", "J", "kg·m/s", "kg·m²/s", "m", "m/s", "rad/s"};
    return units[static_cast<std::size_t>(kind)];
}

std::string_view plot_summary(TimelinePlot kind) {
    constexpr std::array<std::string_view, plot_names.size()> summaries{
        "Where every joule is. The parts add up to the dashed line: the initial energy plus what you added.",
        "The energy that the ledger cannot account for.",
        "The total of all moving bodies. Gravity, static bodies and your hand change it.",
        "The total of all moving bodies, about the origin.",
        "Of the chosen body's centre, in world axes.",
        "Of the chosen body's centre, in world axes.",
        "The chosen body's angular velocity, in world axes."};
    return summaries[static_cast<std::size_t>(kind)];
}

std::vector<PlotSeries> plot_series(TimelinePlot kind, Theme theme) {
    const bool dark = theme == Theme::dark;
    const Color plain = rgb(dark ? 0xd5dae3 : 0x2b313c);
    const Color error = rgb(dark ? 0xff6b6b : 0xc62828);
    if (kind == TimelinePlot::energy) {
        return {{"Potential", rgb(dark ? 0x7385a6 : 0x8d9cb8), SeriesStyle::band},
                {"Kinetic", quantity_color(Quantity::velocity, theme), SeriesStyle::band},
                {"Lost to restitution", quantity_color(Quantity::normal_impulse, theme), SeriesStyle::band},
                {"Lost to friction", quantity_color(Quantity::tangential_impulse, theme), SeriesStyle::band},
                {"Added by you", plain, SeriesStyle::dashed},
                {"Numerical error", error, SeriesStyle::band}};
    }
    if (kind == TimelinePlot::energy_error) return {{"Numerical error", error}};
    std::vector<PlotSeries> series{{"x", rgb(dark ? 0xf08a4b : 0xc8500a)},
                                   {"y", rgb(dark ? 0x3ecf9e : 0x00855f)},
                                   {"z", rgb(dark ? 0x6aa9ff : 0x1f62c9)}};
    if (kind == TimelinePlot::velocity) series.push_back({"speed", plain, SeriesStyle::dashed});
    if (kind != TimelinePlot::velocity && kind != TimelinePlot::position)
        series.push_back({"size", plain, SeriesStyle::dashed});
    return series;
}

std::optional<PlotValues> plot_values(TimelinePlot kind, const Sample& sample, BodyId body) {
    const EnergyLedger& energy = sample.totals.energy;
    switch (kind) {
        case TimelinePlot::energy:
            return PlotValues{energy.potential,        energy.kinetic,       energy.lost_to_restitution,
                              energy.lost_to_friction, energy.added_by_user, energy.numerical_error()};
        case TimelinePlot::energy_error: return PlotValues{energy.numerical_error()};
        case TimelinePlot::momentum: return vector_values(sample.totals.momentum);
        case TimelinePlot::angular_momentum: return vector_values(sample.totals.angular_momentum);
        default: break;
    }
    const BodyMotion* motion = sample.find(body);
    if (!motion) return {};
    if (kind == TimelinePlot::position) return vector_values(motion->position);
    return vector_values(kind == TimelinePlot::velocity ? motion->velocity : motion->angular_velocity);
}

std::optional<PlotValues> plot_heights(TimelinePlot kind, const Sample& sample, BodyId body) {
    if (kind != TimelinePlot::energy) return plot_values(kind, sample, body);
    const EnergyLedger& energy = sample.totals.energy;
    const double mechanical = energy.potential + energy.kinetic;
    const double supplied = energy.initial + energy.added_by_user;
    return PlotValues{energy.potential,
                      mechanical,
                      mechanical + energy.lost_to_restitution,
                      mechanical + energy.lost_to_restitution + energy.lost_to_friction,
                      supplied,
                      supplied};
}

}  // namespace carom
