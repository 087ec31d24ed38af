#include "solver/bulk/general_manifold.hpp"

#include "collision/broad_phase.hpp"

#include <algorithm>

namespace carom {
namespace {

// Flat faces need one and a glancing pass a few. Stopping early only gives the normal of an earlier moment.
constexpr int most_conservative_advances = 8;

const ContactPoint& deepest_of(const ContactPoints& points) {
    return *std::ranges::min_element(points, {}, &ContactPoint::gap);
}

struct Approach {
    double first_gap = 0;  // at the start of the step
    double to_close = 0;   // how much nearer the rest of the travel would bring them
};

// Moves a along its travel until the shapes overlap by about the tolerance, if they ever do. That overlap lets a box
// that slides on to the next tile find the tile's top, and not its side.
Approach advance_to_meeting(MovingShape& a, const MovingShape& b, const Vec3& travel, double tolerance) {
    Approach approach;
    ContactPoints points;
    double share_left = look_ahead;
    for (int advance = 0;; ++advance) {
        const double gap = find_contact_points(a, b, 0, points);
        if (advance == 0) approach.first_gap = gap;
        if (points.empty()) return approach;
        const double closing = glm::dot(travel, deepest_of(points).normal);
        approach.to_close = std::max(closing * share_left, 0.0);
        const bool has_met = gap < -tolerance / 2;
        // Shapes that touch already and barely close are in lasting contact, and are taken as they lie.
        const bool is_lasting = advance == 0 && gap <= tolerance && approach.to_close <= gap + tolerance;
        const bool stays_apart = approach.to_close <= std::max(gap, 0.0);
        if (has_met || is_lasting || stays_apart || advance == most_conservative_advances) return approach;
        const double share = std::min((gap + tolerance) / closing, share_left);
        a.position += travel * share;
        share_left -= share;
    }
}

// The deepest point, the farthest from it, and the farthest to each side of those two: about the widest footing that
// four points can give. Points within `distinct` of those already chosen add nothing.
ContactPoints widest_four(const ContactPoints& points, const Vec3& normal, double distinct, double thinness) {
    const auto best_by = [&](const auto& score) -> const ContactPoint& {
        return *std::ranges::max_element(points, {}, score);
    };
    const Vec3 x = any_perpendicular(normal);
    const Vec3 slant = (x * double{tie_slant_x} + glm::cross(normal, x) * double{tie_slant_y}) * thinness;
    const ContactPoint& first = best_by([&](const ContactPoint& p) { return glm::dot(slant, p.point) - p.gap; });
    const auto from_first = [&](const ContactPoint& p) { return across(p.point - first.point, normal); };
    ContactPoints kept;
    kept.add(first);

    const ContactPoint& second = best_by([&](const ContactPoint& p) { return length_squared(from_first(p)); });
    if (glm::length(from_first(second)) <= distinct) return kept;
    kept.add(second);

    const Vec3 left = glm::normalize(glm::cross(normal, from_first(second)));
    for (const Vec3& side : {left, -left}) {
        const auto aside = [&](const ContactPoint& p) { return glm::dot(side, from_first(p)); };
        if (const ContactPoint& farthest = best_by(aside); aside(farthest) > distinct) kept.add(farthest);
    }
    return kept;
}

}  // namespace

Manifold general_manifold(MovingShape a, const MovingShape& b, double seconds, double slack, double size) {
    const double tolerance = size * contact_tolerance;
    const Vec3 start = a.position;
    const Approach approach = advance_to_meeting(a, b, (a.velocity - b.velocity) * seconds, tolerance);

    const double reach = slack + approach.to_close;
    ContactPoints found;
    find_contact_points(a, b, reach, found);
    if (found.empty()) return {};
    const Vec3 normal = deepest_of(found).normal;
    ContactPoints near;
    for (const ContactPoint& point : found) {
        if (point.gap <= reach && glm::dot(point.normal, normal) > same_face_cosine) near.add(point);
    }
    if (near.empty()) return {};

    // Arms are those of the meeting, and gaps those of the step's start. On a curved surface the gap that is traced
    // back along the normal comes out too small, and must not turn into an overlap that is not there.
    const double closed = glm::dot(a.position - start, normal);
    const double least_gap = a.position == start ? -infinity : std::min(approach.first_gap, 0.0);
    const double thinness = size / std::min(a.shape.outer_radius(), b.shape.outer_radius());
    Manifold manifold{};
    std::uint32_t count = 0;
    for (const ContactPoint& point : widest_four(near, normal, 2 * tolerance, thinness)) {
        PointRow<float>& two = manifold.points[count / 2];
        (count % 2 == 0 ? two.first_arm : two.second_arm) = to_floats(point.point - a.position);
        (count % 2 == 0 ? two.first_value : two.second_value) =
            static_cast<float>(std::max(point.gap + closed, least_gap));
        ++count;
    }
    manifold.head = {to_floats(normal), static_cast<float>(count), to_floats(b.position - a.position),
                     static_cast<float>(size)};
    return manifold;
}

}  // namespace carom
