// How a scene is put before an audience: how it plays, what is plotted, and which sliders it offers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace carom {

enum class PlotKind : std::uint8_t {
    energy,
    kinetic_energy,
    momentum,
    position,
    velocity,
    acceleration,
    force,
    spin,
    angular_momentum,
    energy_error,
    tension,
};

// The part of a vector that is plotted. `all` is x, y, z and size for one body, and the liveliest axis for several.
enum class PlotPart : std::uint8_t { all, x, y, z, size };

inline constexpr std::size_t most_plotted_bodies = 8;  // more lines could not be told apart
inline constexpr std::size_t most_chosen_sliders = 8;  // two rows on a projector

struct PlotChoice {
    PlotKind kind = PlotKind::energy;
    PlotPart part = PlotPart::all;
    std::vector<std::string> bodies;  // by name; with none, the selection or else the first few that move
    bool in_view = false;             // drawn over the scene, and so in pictures

    friend bool operator==(const PlotChoice&, const PlotChoice&) = default;
};

struct ChosenSlider {
    std::string key;             // see scene/tunable.hpp
    std::optional<double> from;  // the ends of its track; they suit the value unless given
    std::optional<double> to;

    friend bool operator==(const ChosenSlider&, const ChosenSlider&) = default;
};

// It concerns the window alone: commands run for as long as they are told to.
struct Staging {
    bool start_paused = false;
    std::optional<double> stop_at;  // s
    bool loop = false;
    std::vector<ChosenSlider> sliders;

    friend bool operator==(const Staging&, const Staging&) = default;
};

}  // namespace carom
