#include "solver/common/body_traits.hpp"

#include "collision/broad_phase.hpp"
#include "solver/common/workable_inertia.hpp"

namespace carom {
namespace {

Vec3 principal_half(const Shape& shape, const InertiaTensor& inertia) {
    if (!inertia.is_skew() && !shape.is_loaded()) return shape.half;
    const Bounds bounds = bounds_of(PlacedShape{shape, Vec3(0), glm::mat3_cast(glm::conjugate(inertia.axes))});
    return glm::max(bounds.upper, -bounds.lower);
}

}  // namespace

ColliderKind collider_kind(const Shape& shape) {
    if (shape.is_ball()) return ColliderKind::sphere;
    // The part of a plane near a body is the face of a box.
    const bool is_box = shape.kind == ShapeKind::box && !shape.is_loaded();
    return is_box || shape.is_plane() ? ColliderKind::box : ColliderKind::general;
}

BodyTraits body_traits(const BodyModel& model, bool exists, ColliderKind collider) {
    const bool has_own_surface = model.surface != BodySurface{};
    if (!model.moves()) return {.has_own_surface = has_own_surface, .collider = collider};
    const Shape& shape = model.shape;
    const InertiaTensor inertia = model.inertia();
    return {
        .mass = model.mass,
        .inertia = inertia,
        .half = to_floats(principal_half(shape, inertia)),
        .outer_radius = static_cast<float>(shape.outer_radius()),
        .inner_radius = static_cast<float>(shape.inner_radius()),
        .inverse_root_inertia = to_floats(1.0 / glm::sqrt(workable_inertia(model, least_bulk_inertia_share).moments)),
        .inverse_mass = static_cast<float>(1 / model.mass),
        .rolling_arm = static_cast<float>(rolling_arm(shape, model.mass, inertia)),
        .moves = exists,
        .turning_moves_surface = shape.turning_moves_surface(),
        .has_own_surface = has_own_surface,
        .collider = collider};
}

}  // namespace carom
