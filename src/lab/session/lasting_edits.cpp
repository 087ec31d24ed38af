#include "session/lasting_edits.hpp"

#include "collision/contact_points.hpp"

#include <algorithm>

namespace carom {

BodyDef with_make_of(BodyDef body, const BodyModel& model, const BodyLabel& label) {
    BodyModel kept = model;
    kept.is_static = body.model.is_static;
    if (body.model.shape.is_plane()) kept.shape = body.model.shape;  // which holds only the way that it faces
    body.model = kept;
    body.label.color = label.color;
    return body;
}

void keep_lying(BodyDef& body, const Shape& old_shape, std::span<const PlacedShape> supports) {
    constexpr double lying_gap = 0.01;  // of its inner radius
    const PlacedShape old = place(old_shape, body.state);
    const PlacedShape resized = place(body.model.shape, body.state);
    for (const PlacedShape& support : supports) {
        ContactPoints points;
        const double reach = resized.shape.outer_radius();
        if (find_contact_points({support}, {old}, reach, points) > reach) continue;
        const auto nearest = std::ranges::min_element(points, {}, &ContactPoint::gap);
        if (nearest == points.end()) continue;
        const Vec3& normal = nearest->normal;
        const double growth = extent_along(resized, normal) - extent_along(old, normal);
        const bool was_lying = nearest->gap < lying_gap * old_shape.inner_radius();
        body.state.position += normal * (was_lying ? growth : std::max(0.0, growth - nearest->gap));
    }
}

}  // namespace carom
