#include "edit/transforms.hpp"

#include "core/assert.hpp"
#include "edit/rounding.hpp"
#include "scene/limits.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double most_shrinking = 20;     // in one drag, so that a body stays large enough to be grabbed again
constexpr double typed_precision = 1e-6;  // relative; moments that were typed to six figures still count as a shell's

double resized(double before, double distance, double step) {
    const double least = std::max(limits::size.least, std::min(before, step > 0 ? step : before / most_shrinking));
    return std::clamp(snapped_to(before + distance, step), least, limits::size.most);
}

}  // namespace

void move_bodies(std::span<BodyDef> bodies, const Vec3& centre, int axis, double distance, double step) {
    const double shift = snapped_to(centre[axis] + distance, step) - centre[axis];
    for (BodyDef& body : bodies) body.state.position[axis] = tidied(body.state.position[axis] + shift);
}

void turn_bodies(std::span<BodyDef> bodies, const Vec3& centre, const Vec3& unit_axis, double degrees) {
    if (degrees == 0) return;
    const Quat turn = turn_by(unit_axis * glm::radians(degrees));
    for (BodyDef& body : bodies) {
        body.state.position = centre + turn * (body.state.position - centre);
        if (body.model.shape.is_plane()) {
            body.model.shape.normal = glm::normalize(turn * body.model.shape.normal);
        } else {
            body.state.orientation = glm::normalize(turn * body.state.orientation);
        }
    }
}

double resize_body(BodyDef& body, int axis, const Vec3& outward, double distance, double step) {
    Shape& shape = body.model.shape;
    CAROM_ASSERT(!shape.is_plane());
    if (shape.has_radius_along(axis)) {
        shape = shape.stretched(axis, 2 * resized(shape.radius(), distance, step));
        return shape.radius();
    }
    const double behind = extent_along(place(shape, body.state), -outward);
    shape = shape.stretched(axis, resized(shape.size()[axis], distance, step));
    body.state.position =
        tidied(body.state.position + outward * (extent_along(place(shape, body.state), -outward) - behind));
    return shape.size()[axis];
}

void carry_inertia_over(BodyModel& model, const BodyModel& before) {
    if (!before.own_inertia || (model.shape == before.shape && model.mass == before.mass)) return;
    const Vec3 hollow = shell_inertia(before.shape, before.mass);
    if (glm::distance(*before.own_inertia, hollow) <= typed_precision * glm::length(hollow)) {
        model.own_inertia = shell_inertia(model.shape, model.mass);
    } else if (model.shape.kind == before.shape.kind) {
        // One factor for all three keeps them the moments of a real body.
        model.own_inertia = *before.own_inertia * (model.mass / before.mass) *
                            square(model.shape.outer_radius() / before.shape.outer_radius());
    } else {
        model.own_inertia.reset();
    }
}

}  // namespace carom
