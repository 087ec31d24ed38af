// How the window speaks of each kind of joint, and of forces and bursts.
#pragma once

#include "world/mechanism.hpp"

#include <array>
#include <string_view>

namespace carom {

struct PartWording {
    std::string_view title;
    std::string_view tip;
    std::string_view first_click;
    std::string_view second_click;
};

inline constexpr std::string_view first_end_click = "Click its first end, on a body or in the air";
inline constexpr std::string_view second_end_click = "Click its other end, on a body or in the air";
inline constexpr std::string_view pivot_click = "Click where the pivot is";
inline constexpr std::string_view partner_click = "Click the other body, or the background to fix it to the world";

// The joints in the order of JointKind, and then a force and a burst.
inline constexpr std::array<PartWording, joint_kind_names.size() + 2> part_wordings{{
    {"Rod", "Keeps two points the same distance apart", first_end_click, second_end_click},
    {"Rope", "Pulls when it is taut, and goes slack", first_end_click, second_end_click},
    {"Spring", "Pushes and pulls by Hooke's law", first_end_click, second_end_click},
    {"Pulley", "A rope that runs over a wheel from one body to another", "Click the first body",
     "Click the other body"},
    {"Ball joint", "Holds one point, and lets the body turn any way about it", pivot_click, partner_click},
    {"Hinge", "Lets a body turn about one axis, which is the one that you look along", pivot_click, partner_click},
    {"Slider", "Lets a body move along one line only", "Click the body that slides",
     "Click a second point of its line, in the air or on the body that carries it"},
    {"Weld", "Fixes two bodies together, at once or when they touch", "Click the first body", partner_click},
    {"Force", "A steady push or pull, or a torque", "Click the point of a body that it acts on",
     "Click where its arrow ends"},
    {"Burst", "An explosion that drives two bodies apart", "Click the first body", "Click the other body"},
}};

inline PartDef part_of_kind(std::size_t kind) {
    if (kind < joint_kind_names.size()) return JointDef{.model = {.kind = static_cast<JointKind>(kind)}};
    return kind == joint_kind_names.size() ? PartDef(ForceDef()) : PartDef(Burst());
}

inline std::size_t kind_of(const PartDef& part) {
    const auto* joint = std::get_if<JointDef>(&part);
    return joint ? static_cast<std::size_t>(joint->model.kind) : joint_kind_names.size() + part.index() - 1;
}

inline const PartWording& wording_of(const PartDef& part) { return part_wordings[kind_of(part)]; }

}  // namespace carom
