#include "scene/presets.hpp"

#include "scene/limits.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

constexpr std::array<PresetInfo, 4> preset_table{{
    {Preset::no_rotation, "no_rotation", "No rotation",
     "Bodies never turn. e scales the closing speed and f the slip, with no limit on friction."},
    {Preset::spin_no_friction, "spin_no_friction", "Spin, no friction",
     "The impulse acts along the normal alone, so only an off-centre hit makes a body spin."},
    {Preset::coulomb, "coulomb", "Coulomb friction",
     "The contact grips if that takes at most μ times the normal impulse, and slides otherwise."},
    {Preset::superball, "superball", "Superball",
     "The slip springs back (f below 0), as far as μ allows, so spin and travel trade places."},
}};

// What a preset sets where the present value does not suit it.
constexpr double gentle_f = 0.7;      // a body visibly slows at each touch, and yet goes on
constexpr double superball_f = -0.8;  // most of the slip springs back
constexpr double superball_mu = 1;    // rubber, which grips in all but glancing hits

constexpr BodySurface material_surface(double e, double f, double mu, double mu_static, double rolling) {
    return {e, f, mu, mu_static, rolling};
}

constexpr std::array<Material, 6> material_table{{
    {"rubber", "Rubber", 1100, material_surface(0.8, 0, 0.9, 1.0, 0.015), {5e6, 0.49}, 0xc8453c},
    {"steel", "Steel", 7850, material_surface(0.9, 0, 0.4, 0.6, 0.001), {210e9, 0.3}, 0x9aa5b1},
    {"wood", "Wood", 600, material_surface(0.5, 0, 0.35, 0.45, 0.005), {10e9, 0.35}, 0xc49a5e},
    {"ice", "Ice", 917, material_surface(0.3, 0, 0.03, 0.1, 0.001), {9e9, 0.33}, 0xbfe3f2},
    {"clay", "Clay", 1800, material_surface(0, 0, 0.8, 0.9, 0.1), {3e6, 0.4}, 0x9c6b52},
    {"superball", "Superball", 1000, material_surface(0.92, -0.8, 1.2, 1.2, 0.005), {8e6, 0.49}, 0xd957b4},
}};

}  // namespace

std::span<const PresetInfo> presets() { return preset_table; }

const PresetInfo& preset_info(Preset preset) { return preset_table[static_cast<std::size_t>(preset)]; }

Settings with_preset(Settings settings, Preset preset) {
    if (preset_of(settings) == preset) return settings;
    SceneSurface& contact = settings.contact;
    const bool has_friction_limit = contact.mu > 0 && contact.mu != unlimited;
    settings.rotation = preset != Preset::no_rotation;
    switch (preset) {
        case Preset::no_rotation:
            // With no limit on friction, f = 0 would stop every body dead at its first touch.
            if (contact.f <= 0 || contact.f >= 1) contact.f = gentle_f;
            contact.mu = unlimited;
            break;
        case Preset::spin_no_friction: contact.f = 1; break;
        case Preset::coulomb:
            contact.f = 0;
            if (!has_friction_limit) contact.mu = SceneSurface().mu;
            break;
        case Preset::superball:
            if (contact.f >= 0) contact.f = superball_f;
            if (!has_friction_limit) contact.mu = superball_mu;
            break;
    }
    return settings;
}

std::optional<Preset> preset_of(const Settings& settings) {
    const SceneSurface& contact = settings.contact;
    if (!settings.rotation) return contact.mu == unlimited ? std::optional(Preset::no_rotation) : std::nullopt;
    if (contact.f == 1) return Preset::spin_no_friction;
    if (contact.f == 0) return Preset::coulomb;
    return contact.f < 0 ? std::optional(Preset::superball) : std::nullopt;
}

std::span<const Material> materials() { return material_table; }

BodyDef with_material(BodyDef body, const Material& material, bool set_mass) {
    BodyModel& model = body.model;
    model.surface = material.surface;
    model.elasticity = material.elasticity;
    body.label.color = material.color;
    if (!set_mass || model.shape.is_plane()) return body;
    const double mass = std::clamp(material.density * model.shape.volume(), limits::mass.least, limits::mass.most);
    if (model.own_inertia) *model.own_inertia *= mass / model.mass;
    model.mass = mass;
    return body;
}

const Material* material_of(const BodySurface& surface) {
    for (const Material& material : material_table) {
        if (material.surface == surface) return &material;
    }
    return nullptr;
}

Elasticity implied_elasticity(const BodySurface& surface) {
    const Material* material = material_of(surface);
    return material != nullptr ? material->elasticity : Elasticity();
}

}  // namespace carom
