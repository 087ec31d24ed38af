// The named models of the contact law, and materials for bodies.
#pragma once

#include "dynamics/settings.hpp"
#include "world/body_def.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace carom {

enum class Preset : std::uint8_t { no_rotation, spin_no_friction, coulomb, superball };

struct PresetInfo {
    Preset preset;
    std::string_view key;    // in files and --set
    std::string_view title;  // "Coulomb friction"
    std::string_view summary;
};

std::span<const PresetInfo> presets();  // in the order of Preset
const PresetInfo& preset_info(Preset preset);

// Fixes what the preset fixes, and keeps the other values where they suit it. Never changes e.
Settings with_preset(Settings settings, Preset preset);

// None for a mixture, such as 0 < f < 1 with rotation.
std::optional<Preset> preset_of(const Settings& settings);

// Round, typical values, not measurements.
struct Material {
    std::string_view key;    // in files and --set
    std::string_view title;  // "Rubber"
    double density;          // kg/m³
    BodySurface surface;
    Elasticity elasticity;
    std::uint32_t color;
};

std::span<const Material> materials();

// Sets the surface, the stiffness and the colour; with `set_mass`, also the mass that the density gives.
BodyDef with_material(BodyDef body, const Material& material, bool set_mass);

// The material whose surface this is, or null.
const Material* material_of(const BodySurface& surface);

// The stiffness of a body whose file gives none: that of the material whose surface it has, or else the default.
Elasticity implied_elasticity(const BodySurface& surface);

}  // namespace carom
