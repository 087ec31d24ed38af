#include "solver/common/body_traits.hpp"

#include "collision/broad_phase.hpp"
#include "solver/common/workable_inertia.hpp"

namespace carom {
namespace {

// A torque of rolling × load × (r + I / (m r)) slows a rolling ball by exactly rolling × g.
double rolling_arm_of(const BodyModel& model, const Vec3& inertia) {
    if (!model.shape.is_ball()) return 0;
    const double mean_inertia = (inertia.x + inertia.y + inertia.z) / 3;
    return model.shape.radius() + mean_inertia / (model.mass * model.shape.radius());
}

}  // namespace

ColliderKind collider_kind(const Shape& shape) {
    if (shape.is_ball()) return ColliderKind::sphere;
    // The part of a plane near a body is the face of a box.
    return shape.kind == ShapeKind::box || shape.is_plane() ? ColliderKind::box : ColliderKind::general;
}

BodyTraits body_traits(const BodyModel& model, bool exists, ColliderKind collider) {
    const bool has_own_surface = model.surface != BodySurface{};
    if (!model.moves()) return {.has_own_surface = has_own_surface, .collider = collider};
    const Shape& shape = model.shape;
    const Vec3 inertia = model.inertia();
    return {.mass = model.mass,
            .inertia = inertia,
            .half = to_floats(shape.half),
            .outer_radius = static_cast<float>(shape.outer_radius()),
            .inner_radius = static_cast<float>(shape.inner_radius()),
            .inverse_root_inertia = to_floats(1.0 / glm::sqrt(workable_inertia(model, least_bulk_inertia_share))),
            .inverse_mass = static_cast<float>(1 / model.mass),
            .rolling_arm = static_cast<float>(rolling_arm_of(model, inertia)),
            .moves = exists,
            .turning_moves_surface = shape.turning_moves_surface(),
            .has_own_surface = has_own_surface,
            .collider = collider};
}

}  // namespace carom
