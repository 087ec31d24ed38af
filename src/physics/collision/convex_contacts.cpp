// A rough normal (separation.hpp) picks the patch that each solid turns to the other, and the pairs of their parts give
// points with true gaps (patch.hpp). The lowest point is then proved: if the solids lie as far apart along its normal
// as its gap says, no point can be lower. Where that fails, as between two corners, the normal is refined instead.
#include "collision/convex_contacts.hpp"

#include "collision/ball_contacts.hpp"
#include "collision/hull.hpp"
#include "collision/patch.hpp"
#include "collision/separation.hpp"
#include "core/tolerances.hpp"

#include <algorithm>

namespace carom {
namespace {

// Shares of the thinner solid's inner radius. They are not expected to overlap by more than the first. While they are
// farther apart than the second, the points of one against a plane between them tell how soon they can touch.
constexpr double usual_overlap_share = 0.005;
constexpr double near_solids_share = 0.02;

// Of the smaller solid's outer radius: points this near together are one.
constexpr double one_point_share = 1e-4;

// A proof may be out by this much for rounding, and by this share of the gap. In an overlap, points along other normals
// may lie deeper by the last share.
constexpr double proof_slack = touching_distance / 100;
constexpr double proof_share = 1e-3;
constexpr double deeper_share = 0.1;
constexpr int most_proofs = 6;

// Directions whose gaps differ by less than this are equally good.
constexpr double normal_tie = 2 * touching_distance;

// Unit normals whose dot product is above this, within about 2.6°, point the same way.
constexpr double same_normal_cosine = 0.999;

double warp_of(const Shape& shape) { return shape.hull ? shape.hull->warp : 0; }

// Calls visit(outward, height) for the plane of each face, counted from the shape's centre.
template <class Visit>
void for_each_face(const Shape& shape, const Visit& visit) {
    if (shape.hull) {
        for (const Hull::Face& face : shape.hull->faces) visit(face.normal, face.height);
    } else if (shape.kind != ShapeKind::capsule) {
        for (int axis = 0; axis < 3; ++axis) {
            if (shape.kind == ShapeKind::cylinder && axis != 1) continue;
            for (const double way : {1, -1}) visit(with_component(Vec3(0), axis, way), shape.half[axis]);
        }
    }
}

class SolidPair {
public:
    SolidPair(const MovingShape& a, const MovingShape& b, double reach, ContactPoints& points)
        : a_(a),
          b_(b),
          reach_(reach),
          points_(points),
          one_point_(one_point_share * std::min(a.shape.outer_radius(), b.shape.outer_radius())),
          slack_(proof_slack + warp_of(a.shape) + warp_of(b.shape)) {}

    // a is the larger.
    double find(const Vec3& bearing_normal) {
        // A floor is as good as a plane to what stands well inside its edges.
        const ContactPoint under = ball_on_solid(b_.position, 0, a_);
        if (under.part_b == ShapePart::face && under.room > b_.shape.outer_radius()) {
            return solid_on_face({ShapePart::face, under.on_b(), -under.normal}, a_, b_,
                                 under.room - b_.shape.outer_radius(), points_);
        }

        const double thinnest = std::min(a_.shape.inner_radius(), b_.shape.inner_radius());
        const double far = std::max(reach_, near_solids_share * thinnest);
        const Separation rough = rough_separation(a_, b_, usual_overlap_share * thinnest, -under.normal);
        normal_ = rough.normal;
        gap_ = rough.gap;
        if (gap_ <= far && !gather(lookout_height())) {
            const Separation refined = refined_separation(a_, b_, normal_);
            normal_ = refined.normal;
            if (!gather(lookout_height())) {
                if (gap_ > reach_) return look_ahead();
                points_.add(
                    {.point = refined.on_b, .normal = normal_, .gap = gap_, .feature = ContactFeature::corner_of_b});
            }
        }
        if (gap_ > far) return look_ahead();
        if (gap_ <= reach_) try_other_faces(bearing_normal);
        return points_.empty() ? gap_ : lowest().gap;
    }

private:
    // Points up to this gap may land before the pair is looked at again.
    double lookout_height() const { return std::max(reach_, 0.0) + b_.shape.outer_radius(); }

    const ContactPoint& lowest() const { return *std::ranges::min_element(points_, {}, &ContactPoint::gap); }

    bool is_possible(const ContactPoint& contact) const {
        return contact.gap >= gap_ - deeper_share * std::abs(gap_) - normal_tie - slack_;
    }

    bool is_proved(const ContactPoint& contact) const {
        return contact.gap <= gap_ + proof_share * std::abs(gap_) + slack_ && is_possible(contact) &&
               glm::dot(contact.normal, normal_) > same_normal_cosine;
    }

    double look_ahead() {
        points_.clear();
        return solid_on_face({ShapePart::face, support_point(a_, normal_), normal_}, a_, b_, 0, points_);
    }

    // Takes the normal of each of the lowest points that is better than the one so far, until a point is proved.
    bool prove(ManyPoints& found) {
        double below = -infinity;  // the points up to here have been tried
        Vec3 tried(0);
        for (int proofs = 0; proofs < most_proofs;) {
            double next = infinity;
            for (const ContactPoint& contact : found) {
                if (contact.gap > below && is_possible(contact)) next = std::min(next, contact.gap);
            }
            if (next == infinity) break;
            for (const ContactPoint& contact : found) {
                if (contact.gap != next) continue;
                if (contact.normal != tried) {
                    ++proofs;
                    tried = contact.normal;
                    if (const double gap = separation_along(a_, b_, tried); gap >= gap_ - slack_) {
                        normal_ = tried;
                        gap_ = std::max(gap, gap_);
                    }
                }
                if (is_proved(contact)) return true;
            }
            below = next;
        }
        return std::ranges::any_of(found, [&](const ContactPoint& contact) { return is_proved(contact); });
    }

    // Finds the points across the normal, which it may improve. Returns whether the lowest is among them.
    bool gather(double ceiling) {
        PatchPoints found;
        gap_ = add_patch_points(a_, b_, normal_, ceiling, found);
        bool has_proof = prove(found.steady);
        if (!has_proof && found.racing) {
            found.steady.add(*found.racing);
            has_proof = prove(found.steady);
        }
        keep(found.steady);
        return has_proof;
    }

    // A sharp point that touches must push along the normal. One that does not is at a rim, on a face that does not
    // bear.
    void keep(const ManyPoints& found) {
        ManyPoints kept;
        const double touches = std::max(gap_, 0.0) + std::min(reach_, one_point_) + slack_;
        for (const ContactPoint& contact : found) {
            const double agreement = glm::dot(contact.normal, normal_);
            const bool is_rounded = is_smooth(contact.part_a) || is_smooth(contact.part_b);
            if (!is_possible(contact) || agreement <= (contact.gap <= touches && !is_rounded ? same_normal_cosine : 0))
                continue;
            ContactPoint* twin = std::ranges::find_if(kept, [&](const ContactPoint& other) {
                return length_squared(across(other.point - contact.point, normal_)) < square(one_point_);
            });
            if (twin == kept.end()) {
                kept.add(contact);
            } else if (contact.gap < twin->gap - proof_slack) {
                *twin = contact;
            }
        }
        points_.clear();
        thin_out(kept, points_);
    }

    // At a seam, staying outside either of two faces is enough. Taking the one that closes more slowly lets a puck
    // slide on to the next tile. If neither closes, only a load that they already bear can tell.
    void try_other_faces(const Vec3& bearing_normal) {
        const Vec3 point = lowest().point;
        const Vec3 velocity = a_.velocity_at(point) - b_.velocity_at(point);
        const Vec3 first = normal_;
        bool is_unsure = false;
        const auto consider = [&](const Vec3& normal) {
            if (glm::dot(normal, normal_) > same_normal_cosine) return;
            const double gap = separation_along(a_, b_, normal);
            if (gap < std::min(gap_, 0.0) - normal_tie) return;
            const double closing = glm::dot(velocity, normal_);
            const double other_closing = glm::dot(velocity, normal);
            const bool is_still = std::max(std::abs(closing), std::abs(other_closing)) <= least_impact_speed;
            const bool is_tied = gap <= gap_ + normal_tie;
            is_unsure = is_tied && is_still && bearing_normal == Vec3(0);
            if (is_tied && (is_still ? glm::dot(normal - normal_, bearing_normal) <= 0 : other_closing >= closing))
                return;
            normal_ = normal;
            gap_ = gap;
        };
        const double depth = 2 * std::abs(gap_) + normal_tie + slack_;
        for (const MovingShape* solid : {&a_, &b_}) {
            const Vec3 own = (point - solid->centre()) * solid->axes;
            for_each_face(solid->shape, [&](const Vec3& outward, double height) {
                if (glm::dot(own, outward) >= height - depth)
                    consider(solid->axes * (solid == &a_ ? outward : -outward));
            });
        }
        if (is_unsure) return points_.clear();
        if (normal_ == first) return;
        PatchPoints found;
        add_patch_points(a_, b_, normal_, lookout_height(), found);
        keep(found.steady);
    }

    const MovingShape& a_;
    const MovingShape& b_;
    double reach_;
    ContactPoints& points_;
    double one_point_;
    double slack_;
    Vec3 normal_{0};
    double gap_ = 0;  // along the normal
};

}  // namespace

double solid_on_solid(const MovingShape& a, const MovingShape& b, double reach, ContactPoints& points,
                      const Vec3& bearing_normal) {
    if (a.shape.outer_radius() >= b.shape.outer_radius()) return SolidPair(a, b, reach, points).find(bearing_normal);
    const double gap = SolidPair(b, a, reach, points).find(-bearing_normal);
    for (ContactPoint& contact : points) reverse(contact);
    return gap;
}

}  // namespace carom
