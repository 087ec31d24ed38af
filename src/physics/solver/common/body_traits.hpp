// What each step needs of a body's model, worked out once.
#pragma once

#include "collision/wide/contact_kernels.hpp"
#include "dynamics/body.hpp"

#include <bit>

namespace carom {

// A shape that has no vector kernel is general, so a new one needs no line here.
ColliderKind collider_kind(const Shape& shape);

// Of a static body, only `collider` and `has_own_surface` are set.
struct BodyTraits {
    double mass = 0;
    InertiaTensor inertia;
    Float3 half{};  // of a box about the centre of mass that holds it, along the principal axes
    float outer_radius = 0;
    float inner_radius = 0;
    Float3 inverse_root_inertia{};  // 1 / √(principal moment)
    float inverse_mass = 0;
    float rolling_arm = 0;  // see SpinRow
    bool moves = false;     // and exists
    bool turning_moves_surface = false;
    bool has_own_surface = false;
    ColliderKind collider = ColliderKind::general;
};

BodyTraits body_traits(const BodyModel& model, bool exists, ColliderKind collider);

// Of two moving bodies, the one of lower rank is their contact's a. That is the smaller, or of equals the earlier.
// From the top, a rank holds 31 bits of outer radius (positive floats sort as integers), 31 of id and 2 of kind.
inline std::uint64_t contact_rank(const BodyTraits& traits, std::uint32_t id) {
    return std::uint64_t{std::bit_cast<std::uint32_t>(traits.outer_radius)} << 33 | std::uint64_t{id} << 2 |
           static_cast<std::uint64_t>(traits.collider);
}

inline float radius_in_rank(std::uint64_t rank) { return std::bit_cast<float>(static_cast<std::uint32_t>(rank >> 33)); }
inline ColliderKind kind_in_rank(std::uint64_t rank) { return static_cast<ColliderKind>(rank & 3); }

}  // namespace carom
