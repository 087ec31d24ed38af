// From bodies, in doubles, to the floats of the vector loops, and back.
#pragma once

#include "collision/broad_phase.hpp"
#include "solver/common/body_traits.hpp"

#include <optional>

namespace carom {

// Which of PairsByKind's lists a pair belongs in.
inline std::size_t pair_list(ColliderKind a, ColliderKind b) {
    using enum PairKind;
    static constexpr PairKind kinds[3][3] = {
        {sphere_sphere, sphere_box, general}, {box_sphere, box_box, general}, {general, general, general}};
    return static_cast<std::size_t>(kinds[static_cast<std::size_t>(a)][static_cast<std::size_t>(b)]);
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
    const Quat q = traits.inertia.frame(state.orientation);
    collider.place = place_row(state.position, traits.outer_radius, slack);
    collider.extent = {to_floats(state.velocity), traits.inner_radius, traits.half,
                       traits.turning_moves_surface ? traits.outer_radius : 0};
    collider.turn = {to_floats({q.x, q.y, q.z}), static_cast<float>(q.w),
                     rotation ? traits.inverse_root_inertia : Float3{}, traits.inverse_mass};
    collider.spin = {to_floats(state.angular_velocity), traits.rolling_arm, {}, traits.inertia.is_skew() ? 1.0F : 0.0F};
}

inline Quat orientation_of(const Collider& collider) { return {collider.turn.w, to_doubles(collider.turn.axis)}; }

struct ManifoldPoint {
    Vec3 arm;
    double gap;
};

inline ManifoldPoint point_of(const Manifold& manifold, std::uint32_t index) {
    const PointRow<float>& two = manifold.points[index / 2];
    if (index % 2 == 0) return {to_doubles(two.first_arm), two.first_value};
    return {to_doubles(two.second_arm), two.second_value};
}

// The part of a static shape within `reach` of a point, if any. It is small enough for floats, however large the whole.
// Of a general shape, it is the part of its bounding box.
std::optional<Collider> clipped_collider(const PlacedShape& fixed, const Quat& orientation, const Vec3& point,
                                         double reach);

// The orientation that clipped_collider wants for a static body.
Quat static_orientation(const Shape& shape, const Quat& orientation);

}  // namespace carom
