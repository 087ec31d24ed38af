// One colour for each quantity, the same in arrows, equations, plots and the legend.
#pragma once

#include "core/ids.hpp"
#include "render/frame.hpp"
#include "world/body_def.hpp"

#include <string_view>

namespace carom {

// White is the light theme on a pure white ground, for slides.
enum class Theme : std::uint8_t { dark, light, white };

enum class Quantity : std::uint8_t {
    contact_point,
    normal,
    tangent,
    normal_impulse,
    tangential_impulse,
    total_impulse,
    force,
    velocity,
    spin,
    lever_arm,
    momentum,
    weight,
    normal_force,
    friction,
    hand,
    net_force,
    joint_force,
    applied_force,
};

// They stay apart for the common kinds of colour blindness, and can be read as text on the theme's panels.
Color quantity_color(Quantity quantity, Theme theme);

// For arrows and other filled shapes. On a light ground it is brighter than text may be, since dark colours look alike.
Color quantity_fill(Quantity quantity, Theme theme);

std::string_view quantity_symbol(Quantity quantity);  // "j_n", where _ starts a subscript
std::string_view quantity_name(Quantity quantity);    // "normal impulse"
std::string_view quantity_unit(Quantity quantity);    // "N·s"; empty for a direction

// The body's own colour, or else a quiet one that leaves the strong colours to the arrows.
Color body_color(BodyId id, const BodyLabel& label, const BodyModel& model, Theme theme);

// Of a plane that has no colour of its own, by how far it leans from the level: a floor, a ramp or a wall.
Color plane_color(const Vec3& normal, const Vec3& zenith, Theme theme);

Color selection_color(Theme theme);  // of a chosen joint, force or burst
Color trouble_color(Theme theme);    // of a joint that cannot hold

Backdrop backdrop_of(Theme theme);

}  // namespace carom
