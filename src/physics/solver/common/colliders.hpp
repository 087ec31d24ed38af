// From bodies, in doubles, to the floats of the vector loops.
#pragma once

#include "collision/broad_phase.hpp"
#include "collision/wide/contact_kernels.hpp"
#include "dynamics/body.hpp"

#include <bit>
#include <optional>

namespace carom {

// What each step needs of a moving body's model, worked out once.
struct BodyTraits {
    double mass = 0;
    Vec3 inertia{0};
    Float3 half{};
    float outer_radius = 0;
    float inner_radius = 0;
    Float3 inverse_root_inertia{};
    float inverse_mass = 0;
    float rolling_arm = 0;
    bool moves = false;  // and exists
    bool is_box = false;
    bool has_own_surface = false;
};

BodyTraits body_traits(const BodyModel& model, bool exists);

// Of two moving bodies, the one of lower rank, which is the smaller, is their contact's a.
inline std::uint64_t contact_rank(const BodyTraits& traits, std::uint32_t id) {
    return std::uint64_t{std::bit_cast<std::uint32_t>(traits.outer_radius)} << 33 | std::uint64_t{id} << 1 |
           (traits.is_box ? 1 : 0);
}

inline PlaceRow<float> place_row(const Vec3& position, float outer_radius, float slack) {
    // The rounded value is kept from the optimiser: GCC 12 can drop a vectorised trip from double to float and back.
    const volatile float x = static_cast<float>(position.x);
    const volatile float y = static_cast<float>(position.y);
    const volatile float z = static_cast<float>(position.z);
    const Float3 rounded{x, y, z};
    return {rounded, outer_radius, to_floats(position - to_doubles(rounded)), slack};
}

inline void set_collider(Collider& collider, const BodyTraits& traits, const BodyState& state, bool rotation,
                         float slack) {
    const Quat& q = state.orientation;
    collider.place = place_row(state.position, traits.outer_radius, slack);
    collider.extent = {to_floats(state.velocity), traits.inner_radius, traits.half,
                       traits.is_box ? traits.outer_radius : 0};
    collider.turn = {to_floats({q.x, q.y, q.z}), static_cast<float>(q.w),
                     rotation ? traits.inverse_root_inertia : Float3{}, traits.inverse_mass};
    collider.spin = {to_floats(state.angular_velocity), traits.rolling_arm, {}, 0};
}

// The part of a static shape within `reach` of a point, if any. It is small enough for floats, however large the whole.
std::optional<Collider> clipped_collider(const PlacedShape& fixed, const Quat& orientation, const Vec3& point,
                                         double reach);

// The orientation that clipped_collider wants for a static body.
Quat static_orientation(const Shape& shape, const Quat& orientation);

}  // namespace carom
