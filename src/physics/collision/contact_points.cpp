#include "collision/contact_points.hpp"

#include "collision/parts.hpp"
#include "core/assert.hpp"

#include <utility>

namespace carom {
namespace {

// Two edges whose angle has a squared sine below this are too near parallel to have a steady crossing.
constexpr double least_crossing_sine_squared = 1e-6;

}  // namespace

ContactPoint follow_contact_point(const ContactPoint& contact, const PlacedShape& a_before, const PlacedShape& b_before,
                                  const PlacedShape& a, const PlacedShape& b) {
    if (contact.feature == ContactFeature::ball) return ball_contact(a, b);
    if (contact.feature == ContactFeature::curved) return follow_curved_contact(contact, a_before, b_before, a, b);

    const bool lies_on_b = contact.lies_on_b();
    const Vec3 on_a = carry_point(contact.on_a(), a_before, a);
    const Vec3 on_b = carry_point(contact.on_b(), b_before, b);
    if (contact.edge_a != Vec3(0) && contact.edge_b != Vec3(0)) {
        const Vec3 edge_a = carry_direction(contact.edge_a, a_before, a);
        const Vec3 edge_b = carry_direction(contact.edge_b, b_before, b);
        if (length_squared(glm::cross(edge_a, edge_b)) > least_crossing_sine_squared) {
            ContactPoint crossing = cross_edges(on_a, edge_a, on_b, edge_b, contact.normal);
            if (contact.feature == ContactFeature::edges) return crossing;

            // The corner of a patch starts with its face's normal, and that turns as the crossing's does.
            const Vec3 first = cross_edges(on_a, contact.edge_a, on_b, contact.edge_b, contact.normal).normal;
            crossing.normal = glm::normalize(crossing.normal + (contact.normal - first));
            return crossing;
        }
    }
    ContactPoint moved = contact;
    moved.point = lies_on_b ? on_b : on_a;
    moved.normal =
        lies_on_b ? carry_direction(contact.normal, a_before, a) : carry_direction(contact.normal, b_before, b);
    moved.gap = glm::dot(on_b - on_a, moved.normal);
    return moved;
}

void reverse(ContactPoint& contact) {
    const bool has_face = contact.part_a == ShapePart::face || contact.part_b == ShapePart::face;
    if (contact.feature == ContactFeature::edges || (contact.feature == ContactFeature::curved && !has_face))
        contact.point = contact.on_b();  // it lies on whichever is a
    if (contact.feature == ContactFeature::corner_of_a) {
        contact.feature = ContactFeature::corner_of_b;
    } else if (contact.feature == ContactFeature::corner_of_b) {
        contact.feature = ContactFeature::corner_of_a;
    }
    contact.normal = -contact.normal;
    std::swap(contact.edge_a, contact.edge_b);
    std::swap(contact.part_a, contact.part_b);
}

void add_corners(const PlacedShape& box, const Vec3& origin, const Vec3& normal, ContactPoints& points) {
    CAROM_ASSERT(box.shape.kind == ShapeKind::box && points.size() + 8 <= ContactPoints::capacity);
    const Vec3 centre = box.centre();
    const double centre_gap = glm::dot(centre - origin, normal);
    const Vec3 x = box.axes[0] * box.shape.half.x;
    const Vec3 y = box.axes[1] * box.shape.half.y;
    const Vec3 z = box.axes[2] * box.shape.half.z;
    const ContactPoint blank{.normal = normal, .feature = ContactFeature::corner_of_b};
    for (const Vec3& arm : {-x - y - z, x - y - z, y - x - z, x + y - z, -x - y + z, x - y + z, y - x + z, x + y + z}) {
        points.add(blank);
        ContactPoint& corner = points.end()[-1];
        corner.point = centre + arm;
        corner.gap = centre_gap + glm::dot(arm, normal);
    }
}

ContactPoint cross_edges(const Vec3& on_a, const Vec3& edge_a, const Vec3& on_b, const Vec3& edge_b,
                         const Vec3& towards_b) {
    const Vec3 both = glm::cross(edge_a, edge_b);
    const Vec3 normal = glm::normalize(glm::dot(both, towards_b) < 0 ? -both : both);
    const double along_a = glm::dot(glm::cross(on_b - on_a, edge_b), both) / length_squared(both);
    return {.point = on_a + along_a * edge_a,
            .normal = normal,
            .gap = glm::dot(on_b - on_a, normal),
            .feature = ContactFeature::edges,
            .edge_a = edge_a,
            .edge_b = edge_b};
}

}  // namespace carom
