#include "solver/bulk/general_manifold.hpp"

#include "collision/ball_contacts.hpp"
#include "collision/broad_phase.hpp"
#include "collision/parts.hpp"
#include "collision/separation.hpp"
#include "collision/wide/convex_kernels.hpp"

#include <algorithm>
#include <optional>

namespace carom {
namespace {

// Flat faces need one and a glancing pass a few. Stopping early only gives the normal of an earlier moment.
constexpr int most_conservative_advances = 8;

// In radians: two normals on a round part that differ by less are the same.
constexpr double same_normal_angle = 1e-3;

// In a step, a spin may seem to close a point by these shares of the tolerance and of its height over the deepest.
constexpr double harmless_sweep = 0.02;
constexpr double harmless_closing = 0.2;

const ContactPoint& deepest_of(const ContactPoints& points) {
    return *std::ranges::min_element(points, {}, &ContactPoint::gap);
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

bool has_own_routine(const Shape& a, const Shape& b) {
    return a.kind == ShapeKind::sphere || b.kind == ShapeKind::sphere ||
           (a.kind == ShapeKind::box && b.kind == ShapeKind::box);
}

// Whether a round part comes in over an edge, and stays level with the surface behind that edge. It is then crossing a
// join from one tile to the next, and the edge is not in its way. `contact` and `travel` have the round one as a.
bool skims(const PlacedShape& round, const PlacedShape& tile, const ContactPoint& contact, const Vec3& travel) {
    if (!contact.rolls(contact.part_a) || contact.part_b == ShapePart::face || is_smooth(contact.part_b)) return false;
    const double tolerance = contact_tolerance * round.shape.radius();
    const double distance = glm::length(travel);
    if (distance <= tolerance || glm::dot(travel, contact.normal) <= 0) return false;
    const Vec3 ahead =
        contact.point + travel * ((tolerance + std::abs(contact.gap)) / distance) - contact.normal * tolerance;
    const ContactPoint behind = ball_on_solid(ahead, 0, tile);
    const double closing = glm::dot(travel, behind.normal);
    return (behind.part_b == ShapePart::face || behind.part_b == ShapePart::side) &&
           glm::dot(travel, contact.normal) - closing > same_normal_angle * distance &&
           separation_along(round, tile, behind.normal) - std::max(closing, 0.0) > -tolerance;
}

// One pair on its way to meeting.
class Meeting {
public:
    Meeting(const MovingShape& a, const MovingShape& b, const GeneralPair& pair)
        : start_(a),
          a_(&a),
          b_(b),
          pair_(pair),
          tolerance_(pair.size * contact_tolerance),
          travel_((a.velocity - b.velocity) * pair.seconds) {}

    void find_points() {
        advance();
        find_contact_points(*a_, b_, reach(), points_);
    }

    // A deep overlap may have only one point, at an end, and the two would see-saw about it instead of parting.
    void push_middle_if_deep() {
        if (points_.empty() || deepest_of(points_).gap > -deep_overlap_share * pair_.size) return;
        const auto nearest_in = [](const MovingShape& shape, const Vec3& point) {
            const SurfaceDistance surface = distance_from(shape, point);
            return point - surface.outward * std::max(surface.distance, 0.0);
        };
        ContactPoint middle = deepest_of(points_);
        middle.point = (nearest_in(*a_, b_.position) + nearest_in(b_, a_->position)) / 2.0;
        points_.clear();
        points_.add(middle);
    }

    Manifold manifold() const {
        if (points_.empty()) return {};
        const ContactPoint& deepest = deepest_of(points_);
        const Vec3& normal = deepest.normal;
        const auto is_near = [&](const ContactPoint& point) {
            return point.gap <= reach() && glm::dot(point.normal, normal) > same_face_cosine;
        };
        if (!is_near(deepest) || crosses_seam()) return {};

        // Arms are those of the meeting, and gaps those of the step's start. On a curved surface the gap that is traced
        // back along the normal comes out too small, and must not turn into an overlap that is not there.
        const double closed = glm::dot(a_->position - start_.position, normal);
        const double least_gap = moved_ ? std::min(first_gap_, 0.0) : -infinity;
        Manifold manifold{};
        std::uint32_t count = 0;
        const auto write = [&](const ContactPoint& point) {
            PointRow<float>& two = manifold.points[count / 2];
            (count % 2 == 0 ? two.first_arm : two.second_arm) = to_floats(point.point - a_->position);
            (count % 2 == 0 ? two.first_value : two.second_value) =
                static_cast<float>(std::max(point.gap + closed, least_gap));
            ++count;
        };
        if (points_.size() == 1) {
            write(*points_.begin());
        } else {
            ContactPoints near;
            for (const ContactPoint& point : points_) {
                if (is_near(point) && !spin_would_close(point, deepest)) near.add(point);
            }
            const double thinness = pair_.size / std::min(start_.shape.outer_radius(), b_.shape.outer_radius());
            for (const ContactPoint& point : widest_four(near, normal, 2 * tolerance_, thinness)) write(point);
        }
        manifold.head = {to_floats(normal), static_cast<float>(count), to_floats(b_.position - a_->position),
                         static_cast<float>(pair_.size)};
        return manifold;
    }

private:
    bool crosses_seam() const {
        ContactPoint contact = deepest_of(points_);
        if (skims(start_, b_, contact, travel_)) return true;
        contact.point -= a_->position - start_.position;
        return skims(b_, start_, reversed(contact), -travel_);
    }

    // A point of a round part that is not under its axis seems to close as it spins, like the corner of a prism.
    bool spin_would_close(const ContactPoint& point, const ContactPoint& deepest) const {
        const auto sweep = [&](const MovingShape& body, ShapePart part) {
            if (!point.rolls(part)) return 0.0;
            const double arm = body.shape.radius() * glm::dot(glm::cross(point.normal, deepest.normal), body.axes[1]);
            return std::abs(arm * glm::dot(body.angular_velocity, body.axes[1])) * pair_.seconds;
        };
        return sweep(*a_, point.part_a) + sweep(b_, point.part_b) >
               harmless_sweep * tolerance_ + harmless_closing * (point.gap - deepest.gap);
    }

    double reach() const { return pair_.slack + to_close_; }

    // Moves a along its travel until the shapes overlap by about the tolerance, if they ever do. That overlap lets a
    // box that slides on to the next tile find the tile's top, and not its side.
    void advance() {
        double share_left = look_ahead;
        for (int advances = 0;; ++advances) {
            const double gap = find_contact_points(*a_, b_, 0, points_);
            if (points_.empty()) return;
            const Vec3 normal = deepest_of(points_).normal;
            if (advances == 0) first_gap_ = gap;
            to_close_ = std::max(glm::dot(travel_, normal) * share_left, 0.0);
            const bool has_met = gap < -tolerance_ / 2;
            // Shapes that touch already and barely close are in lasting contact, and are taken as they lie.
            const bool is_lasting = advances == 0 && gap <= tolerance_ && to_close_ <= gap + tolerance_;
            const bool stays_apart = to_close_ <= std::max(gap, 0.0);
            if (has_met || is_lasting || stays_apart || advances == most_conservative_advances) return;
            const double share = std::min((gap + tolerance_) / glm::dot(travel_, normal), share_left);
            if (!moved_) a_ = &moved_.emplace(start_);
            moved_->position += travel_ * share;
            share_left -= share;
        }
    }

    const MovingShape& start_;
    const MovingShape* a_;  // the start, or where it has been moved to
    std::optional<MovingShape> moved_;
    const MovingShape& b_;
    const GeneralPair& pair_;
    double tolerance_;
    Vec3 travel_;
    double first_gap_ = 0;  // at the start of the step
    double to_close_ = 0;   // how much nearer the rest of the travel would bring them
    ContactPoints points_;
};

}  // namespace

Manifold general_manifold(const MovingShape& a, const MovingShape& b, const GeneralPair& pair) {
    Meeting meeting(a, b, pair);
    meeting.find_points();
    if (pair.is_among_equals && !has_own_routine(a.shape, b.shape)) meeting.push_middle_if_deep();
    return meeting.manifold();
}

}  // namespace carom
