#include "collision/parts.hpp"

#include <algorithm>

namespace carom {
namespace {

// Newton's method doubles its digits each time, so after a step of this share of a radius it is at rounding.
constexpr double settled_step = 1e-6;
constexpr int most_newton_steps = 16;
constexpr double longest_newton_step = 0.5;  // rad round a circle

// Lines whose angle has a smaller squared sine than this have no crossing to speak of, and a distance whose curvature
// is as slight has no single least value.
constexpr double least_determinant = 1e-12;

// A crossing of sharp edges with a smaller squared sine has a normal that is mostly rounding.
constexpr double least_steady_sine_squared = 1e-6;

// Of the smaller body's outer radius: no contact is followed farther than this along a part.
constexpr double longest_slide = 0.15;

// A dome whose normal leans further than this towards the middle of its capsule is not where it touches.
constexpr double dome_overrun = 1e-3;

Vec3 bend_of(const SurfacePart& part) {
    return part.kind == ShapePart::rim ? (part.middle - part.at) / square(part.radius) : Vec3(0);
}

// Newton's method on half the squared distance, over the places along both curves. Returns whether it settled.
bool slide_together(SurfacePart& a, SurfacePart& b) {
    const double radius =
        std::min(a.kind == ShapePart::rim ? a.radius : infinity, b.kind == ShapePart::rim ? b.radius : infinity);
    for (int step = 0; step < most_newton_steps; ++step) {
        const Vec3 apart = b.at - a.at;
        const Vec3 way_a = a.tangent();
        const Vec3 way_b = b.tangent();
        const double stiff_a = -glm::dot(apart, bend_of(a));
        const double stiff_b = glm::dot(apart, bend_of(b));
        const Vec3 both = glm::cross(way_a, way_b);
        const double determinant = length_squared(both) + stiff_a + stiff_b + stiff_a * stiff_b;
        if (!(determinant > least_determinant) || stiff_a <= -1) return false;
        // Cross products keep their digits where the curves are nearly parallel.
        double along_a = (glm::dot(glm::cross(apart, way_b), both) + stiff_b * glm::dot(apart, way_a)) / determinant;
        double along_b = (glm::dot(glm::cross(apart, way_a), both) - stiff_a * glm::dot(apart, way_b)) / determinant;
        const double turn = std::max(a.kind == ShapePart::rim ? std::abs(along_a) / a.radius : 0,
                                     b.kind == ShapePart::rim ? std::abs(along_b) / b.radius : 0);
        if (turn > longest_newton_step) {
            along_a *= longest_newton_step / turn;
            along_b *= longest_newton_step / turn;
        }
        a.slide_towards(a.at + along_a * way_a);
        b.slide_towards(b.at + along_b * way_b);
        if (radius == infinity || turn < settled_step) return true;
    }
    return false;
}

ContactPoint contact_along(const SurfacePart& a, const SurfacePart& b, const Vec3& normal) {
    const bool is_straight = a.kind == ShapePart::edge && b.kind == ShapePart::edge;
    ContactPoint contact{.point = a.at + a.rounding() * normal,
                         .normal = normal,
                         .gap = glm::dot(b.at - a.at, normal) - a.rounding() - b.rounding(),
                         .feature = is_straight ? ContactFeature::edges : ContactFeature::curved,
                         .part_a = a.kind,
                         .part_b = b.kind,
                         .edge_a = a.kind == ShapePart::edge ? a.along : Vec3(0),
                         .edge_b = b.kind == ShapePart::edge ? b.along : Vec3(0)};
    if (!(a.is_line() && b.is_line())) contact.curve_radius = a.radius + b.radius;
    return contact;
}

std::optional<ContactPoint> rounded_contact(const SurfacePart& a, const SurfacePart& b, const Vec3& towards_b) {
    const Vec3 apart = b.at - a.at;
    if (!(glm::dot(apart, towards_b) > 0)) return std::nullopt;
    return contact_along(a, b, glm::normalize(apart));
}

double end_at(const PlacedShape& round, const Vec3& point) {
    return glm::dot(point - round.centre(), round.axes[1]) < 0 ? -1 : 1;
}

// The part that touched at `point`, where it is now. A round part's place is not carried along by its spin.
SurfacePart part_after(ShapePart kind, const Vec3& point, const Vec3& along, const PlacedShape& before,
                       const PlacedShape& after) {
    if (kind == ShapePart::dome) return dome_part(after, end_at(before, point));
    if (kind == ShapePart::rim)
        return rim_part(after, end_at(before, point), across(point - before.centre(), before.axes[1]));
    const Vec3 at = carry_point(point, before, after);
    if (kind != ShapePart::side) return {kind, at, carry_direction(along, before, after), at};
    SurfacePart side = side_part(after);
    side.slide_towards(at);
    return side;
}

// A rim is followed on its own side as it rocks through level. The other side has a point of its own.
ContactPoint follow_on_face(const SurfacePart& face, SurfacePart round) {
    if (round.kind == ShapePart::rim) {
        const Vec3 down = across(-face.along, round.along);
        round.slide_towards(round.middle + down * std::copysign(round.radius, glm::dot(down, round.at - round.middle)));
    }
    return round_on_face(face, round);
}

// The crossing of two rounded lines races along them as they turn parallel. It is followed only so far, and is then a
// fixed point of a's line.
std::optional<ContactPoint> follow_meeting(SurfacePart& a, SurfacePart& b, const Vec3& normal, double farthest) {
    SurfacePart met_a = a;
    SurfacePart met_b = b;
    const std::optional<ContactPoint> met = meet_parts(met_a, met_b, normal);
    const double slide = glm::distance(met_a.at, a.at);
    if (a.tangent() == Vec3(0) || b.tangent() == Vec3(0)) return met;
    if (!a.is_line() || !b.is_line())
        return slide <= farthest && glm::distance(met_b.at, b.at) <= farthest ? met : std::nullopt;
    if (length_squared(glm::cross(a.along, b.along)) > least_steady_sine_squared) {
        if (slide <= farthest) return met;
        a.at += (met_a.at - a.at) * (farthest / slide);
    }
    b.slide_towards(a.at);
    return rounded_contact(a, b, normal);
}

}  // namespace

void SurfacePart::slide_towards(const Vec3& point) {
    if (is_line()) at = middle + along * glm::dot(point - middle, along);
    if (kind != ShapePart::rim) return;
    Vec3 out = across(point - middle, along);
    if (4 * length_squared(out) < square(radius)) out = across(out, along);  // near the axis, rounding tilts it
    if (const double distance = glm::length(out); distance > 0) at = middle + out * (radius / distance);
}

SurfacePart side_part(const PlacedShape& round) {
    const Vec3 centre = round.centre();
    return {ShapePart::side, centre, round.axes[1], centre, round.shape.radius(), round.shape.length / 2};
}

SurfacePart dome_part(const PlacedShape& capsule, double end) {
    const Vec3 centre = capsule.centre() + capsule.axes[1] * (end * capsule.shape.length / 2);
    return {.kind = ShapePart::dome, .at = centre, .middle = centre, .radius = capsule.shape.radius()};
}

SurfacePart rim_part(const PlacedShape& cylinder, double end, const Vec3& towards) {
    const double radius = cylinder.shape.radius();
    const Vec3 middle = cylinder.centre() + cylinder.axes[1] * (end * cylinder.shape.half.y);
    const double x = glm::dot(towards, cylinder.axes[0]);
    const double z = glm::dot(towards, cylinder.axes[2]);
    const double reach = std::sqrt(square(x) + square(z));
    const Vec3 out = reach > 0 ? cylinder.axes[0] * (x / reach) + cylinder.axes[2] * (z / reach) : cylinder.axes[0];
    return {ShapePart::rim, middle + radius * out, cylinder.axes[1], middle, radius};
}

ContactPoint round_on_face(const SurfacePart& face, const SurfacePart& round) {
    return {.point = round.at - round.rounding() * face.along,
            .normal = face.along,
            .gap = glm::dot(round.at - face.at, face.along) - round.rounding(),
            .feature = ContactFeature::curved,
            .part_a = ShapePart::face,
            .part_b = round.kind};
}

std::optional<ContactPoint> meet_parts(SurfacePart& a, SurfacePart& b, const Vec3& towards_b) {
    const bool are_curves = a.tangent() != Vec3(0) && b.tangent() != Vec3(0);
    const bool is_rounded = a.rounding() + b.rounding() > 0;
    const bool has_settled = are_curves && slide_together(a, b);
    if (has_settled && (!is_rounded || (a.is_line() && b.is_line()))) {
        const Vec3 both = glm::cross(a.tangent(), b.tangent());
        if (length_squared(both) > least_steady_sine_squared)
            return contact_along(a, b, glm::normalize(glm::dot(both, towards_b) < 0 ? -both : both));
    }
    if (!is_rounded || (are_curves && !has_settled && !(a.is_line() && b.is_line()))) return std::nullopt;
    if (!has_settled) {
        b.slide_towards(a.at);
        a.slide_towards(b.at);
    }
    return rounded_contact(a, b, towards_b);
}

ContactPoint follow_curved_contact(const ContactPoint& contact, const PlacedShape& a_before,
                                   const PlacedShape& b_before, const PlacedShape& a, const PlacedShape& b) {
    const Vec3& normal = contact.normal;
    // A dome is known by its centre, as the surface of a short capsule's may reach past the middle.
    const Vec3 on_a = contact.on_a() - normal * (contact.part_a == ShapePart::dome ? a.shape.radius() : 0);
    const Vec3 on_b = contact.on_b() + normal * (contact.part_b == ShapePart::dome ? b.shape.radius() : 0);
    SurfacePart of_a =
        part_after(contact.part_a, on_a, contact.part_a == ShapePart::face ? normal : contact.edge_a, a_before, a);
    SurfacePart of_b =
        part_after(contact.part_b, on_b, contact.part_b == ShapePart::face ? -normal : contact.edge_b, b_before, b);
    std::optional<ContactPoint> moved;
    if (of_a.kind == ShapePart::face) {
        moved = follow_on_face(of_a, of_b);
    } else if (of_b.kind == ShapePart::face) {
        moved = reversed(follow_on_face(of_b, of_a));
    } else {
        const double farthest = longest_slide * std::min(a.shape.outer_radius(), b.shape.outer_radius());
        moved = follow_meeting(of_a, of_b, normal, farthest);
        // A contact that slides off a dome goes on along the side.
        const auto runs_off = [&](SurfacePart& part, const Vec3& point, double way, const PlacedShape& before,
                                  const PlacedShape& after) {
            const double end = way * end_at(before, point);
            if (!moved || part.kind != ShapePart::dome || end * glm::dot(normal, before.axes[1]) < dome_overrun ||
                end * glm::dot(moved->normal, after.axes[1]) >= 0)
                return;
            part = part_after(ShapePart::side, point, Vec3(0), before, after);
            moved = follow_meeting(of_a, of_b, normal, farthest);
        };
        runs_off(of_a, on_a, 1, a_before, a);
        runs_off(of_b, on_b, -1, b_before, b);
    }
    if (moved) {
        moved->room = contact.room;
        return *moved;
    }
    // The parts have no such meeting any more. For the moment, their two points stand in for them.
    ContactPoint carried = contact;
    carried.point = of_a.at + of_a.rounding() * normal;
    carried.gap = glm::dot(of_b.at - of_a.at, normal) - of_a.rounding() - of_b.rounding();
    return carried;
}

}  // namespace carom
