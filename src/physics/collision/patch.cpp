#include "collision/patch.hpp"

#include "collision/ball_contacts.hpp"
#include "collision/hull.hpp"
#include "core/tolerances.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

// A point that is off the end of a part by no more than this is on it, but for rounding.
constexpr double part_overhang = 2 * touching_distance;

// A cylinder turns its end towards a direction that is within about 45° of its axis, and otherwise its side.
constexpr double end_on_cosine = 0.7;

// Curves that cross with a smaller sine than this have a racing crossing.
constexpr double racing_sine = 0.1;

// Rims that are tilted by more than this sine no longer look like circles from along the normal.
constexpr double round_looking_tilt = 0.05;

// In radii: a first guess at a point of a rim is no farther than this from the true one.
constexpr double rim_guess_error = 0.15;

class FacingPatch {
public:
    FacingPatch(const PlacedShape& placed, const Vec3& outward) : solid(placed), towards(outward) {
        if (solid.shape.kind == ShapeKind::cylinder) {
            take_cylinder();
        } else if (solid.shape.kind == ShapeKind::capsule) {
            rounds_[round_count_++] = side_part(solid);
        } else if (solid.shape.hull) {
            take_hull(*solid.shape.hull);
        } else {
            take_box();
        }
        for (const SurfacePart& round : rounds()) front = std::max(front, front_of(round));
        for (const Vec3& corner : corners()) front = std::max(front, glm::dot(corner, towards));
    }

    const PlacedShape& solid;
    const Vec3 towards;
    std::optional<SurfacePart> face;
    double front = -infinity;  // how far it reaches towards the other

    double front_of(const SurfacePart& part) const {
        const double lead = part.is_line() ? part.half_length * std::abs(glm::dot(part.along, towards)) : 0;
        return glm::dot(part.at, towards) + lead + part.rounding();
    }

    std::span<const Vec3> corners() const { return {corners_.data(), corner_count_}; }
    std::span<const SurfacePart> rounds() const { return {rounds_.data(), round_count_}; }

    SurfacePart edge_from(std::size_t corner) const {
        const double half = half_lengths_[corner];
        const Vec3 middle = corners_[corner] + ways_[corner] * half;
        return {ShapePart::edge, middle, ways_[corner], middle, 0, half};
    }

    // How far inside the face's rim a point stands.
    double room_at(const Vec3& point) const {
        if (corner_count_ == 0) return solid.shape.radius() - glm::length(across(point - face->at, face->along));
        double room = infinity;
        for (std::size_t i = 0; i < corner_count_; ++i)
            room = std::min(room, glm::dot(glm::cross(face->along, ways_[i]), point - corners_[i]));
        return room;
    }

private:
    void take_cylinder() {
        const double cosine = glm::dot(solid.axes[1], towards);
        const double end = cosine < 0 ? -1 : 1;
        rounds_[round_count_++] = rim_part(solid, end, towards);
        if (std::abs(cosine) > end_on_cosine) {
            face = SurfacePart{ShapePart::face, rounds_[0].middle, end * solid.axes[1]};
            return;
        }
        rounds_[round_count_++] = rim_part(solid, -end, towards);
        rounds_[round_count_++] = side_part(solid);
    }

    // Of the two faces along the most level edge at the leading corner, the more level. So the patch holds the part
    // that leads, be that a corner, an edge or a face.
    void take_hull(const Hull& hull) {
        const Vec3 own = towards * solid.axes;
        const std::size_t leader = hull.leading_corner(own);
        const std::span<const Hull::Fan> fans = hull.fans_at(leader);
        const auto steepness = [&](const Hull::Fan& fan) { return std::abs(glm::dot(hull.edges[fan.edge].way, own)); };
        const Hull::Fan& level = *std::ranges::min_element(fans, {}, steepness);
        const Hull::Face* best = &hull.faces[level.face];
        const Hull::Face& other = hull.faces[hull.face_beside(leader, level)];
        if (glm::dot(other.normal - best->normal, own) > 0) best = &other;
        const Vec3 centre = solid.centre();
        for (int i = best->first; i < best->first + best->count; ++i)
            add_corner(centre + solid.axes * hull.corners[hull.outlines[i]], solid.axes * hull.edges[i].way,
                       hull.edges[i].length / 2);
        const Vec3 outward = solid.axes * best->normal;
        face = SurfacePart{ShapePart::face, centre + outward * best->height, outward};
    }

    void take_box() {
        const Vec3 own = towards * solid.axes;
        const Vec3 reach = glm::abs(own);
        const int axis = reach.x > std::max(reach.y, reach.z) ? 0 : reach.y >= reach.z ? 1 : 2;
        const double way = own[axis] < 0 ? -1 : 1;
        const Vec3& half = solid.shape.half;
        const Vec3 middle = solid.centre() + solid.axes[axis] * (way * half[axis]);
        const Vec3 u = solid.axes[(axis + 1) % 3];
        const Vec3 v = way * solid.axes[(axis + 2) % 3];
        const double half_u = half[(axis + 1) % 3];
        const double half_v = half[(axis + 2) % 3];
        for (const double side : {1, -1}) {
            add_corner(middle + side * (u * half_u + v * half_v), -side * u, half_u);
            add_corner(middle + side * (v * half_v - u * half_u), -side * v, half_v);
        }
        face = SurfacePart{ShapePart::face, middle, way * solid.axes[axis]};
    }

    void add_corner(const Vec3& corner, const Vec3& way, double half_length) {
        corners_[corner_count_] = corner;
        ways_[corner_count_] = way;
        half_lengths_[corner_count_++] = half_length;
    }

    // Only the first few of each are set, and clearing them would cost more than the rest.
    std::array<Vec3, most_hull_points> corners_;
    std::array<Vec3, most_hull_points> ways_;
    std::array<double, most_hull_points> half_lengths_;
    std::size_t corner_count_ = 0;
    std::array<SurfacePart, 3> rounds_;
    std::size_t round_count_ = 0;
};

bool is_within(const SurfacePart& part, double beyond) {
    return !part.is_line() || std::abs(glm::dot(part.at - part.middle, part.along)) <= part.half_length + beyond;
}

// The points of one patch, `own`, with the other. They are written as if `own` were a, and reversed if it is not.
class PatchMeeting {
public:
    PatchMeeting(const FacingPatch& own, const FacingPatch& other, bool is_reversed, double ceiling, PatchPoints& out)
        : own_(own), other_(other), is_reversed_(is_reversed), ceiling_(ceiling), out_(out) {}

    // The other's corners, domes and lowest points of rims.
    void add_points(const Vec3& spin) {
        if (other_.solid.shape.kind == ShapeKind::capsule) {
            for (const double end : {-1, 1}) {
                const SurfacePart dome = dome_part(other_.solid, end);
                if (!is_near(other_, dome)) continue;
                ContactPoint contact = ball_on_solid(dome.at, dome.radius, own_.solid);
                contact.feature = ContactFeature::curved;
                if (contact.part_b != ShapePart::face || glm::dot(contact.normal, other_.towards) > 0)
                    add(reversed(contact));
            }
        } else if (own_.face) {
            ManyPoints low;
            add_low_points(*own_.face, other_.solid, spin, ceiling_, low);
            for (ContactPoint& contact : low) {
                const double room = own_.room_at(contact.point);
                contact.room = std::max(room, 0.0);
                if (room >= -part_overhang) add(contact);
            }
        }
        if (own_.rounds().empty() || own_.rounds().back().kind != ShapePart::side) return;
        for (const Vec3& point : other_.corners()) {
            const SurfacePart corner{ShapePart::corner, point};
            if (is_near(other_, corner)) cross(own_.rounds().back(), corner);
        }
    }

    // Its round parts with the other's edges.
    void add_rounds_on_edges() {
        for (std::size_t i = 0; i < other_.corners().size() && !own_.rounds().empty(); ++i) {
            const SurfacePart edge = other_.edge_from(i);
            if (!is_near(other_, edge)) continue;
            for (const SurfacePart& round : own_.rounds()) {
                if (is_near(own_, round)) cross_line(round, edge);
            }
        }
    }

    // Its rims with the other's side.
    void add_rims_on_side() {
        if (other_.rounds().empty() || other_.rounds().back().kind != ShapePart::side) return;
        for (const SurfacePart& round : own_.rounds()) {
            if (round.kind == ShapePart::rim && is_near(own_, round)) cross_line(round, other_.rounds().back());
        }
    }

    // Edges with edges, sides with sides and rims with rims, which are the same from either patch.
    void add_like_parts() {
        for (std::size_t i = 0; i < own_.corners().size(); ++i) {
            const SurfacePart edge = own_.edge_from(i);
            if (!is_near(own_, edge)) continue;
            for (std::size_t k = 0; k < other_.corners().size(); ++k) cross_line(edge, other_.edge_from(k));
        }
        for (const SurfacePart& mine : own_.rounds()) {
            for (const SurfacePart& theirs : other_.rounds()) {
                if (mine.kind != theirs.kind || !is_near(own_, mine) || !is_near(other_, theirs)) continue;
                mine.kind == ShapePart::rim ? cross_rims(mine, theirs) : cross_line(mine, theirs);
            }
        }
    }

private:
    // A part is at least as far from the other patch as it is along the normal.
    bool is_near(const FacingPatch& patch, const SurfacePart& part, double error = 0) const {
        return -patch.front_of(part) - (&patch == &own_ ? other_ : own_).front <= std::max(ceiling_, 0.0) + error;
    }

    void add(const ContactPoint& contact) {
        if (contact.gap <= ceiling_) out_.steady.add(is_reversed_ ? reversed(contact) : contact);
    }

    void cross(SurfacePart mine, SurfacePart theirs) {
        const std::optional<ContactPoint> contact = meet_parts(mine, theirs, own_.towards);
        if (!contact || !is_within(mine, part_overhang) || !is_within(theirs, part_overhang)) return;
        const bool may_race = (mine.is_line() && theirs.is_line()) || mine.rounding() + theirs.rounding() == 0;
        if (!may_race || length_squared(glm::cross(mine.tangent(), theirs.tangent())) > square(racing_sine))
            return add(*contact);
        if (contact->gap <= (out_.racing ? out_.racing->gap : ceiling_))
            out_.racing = is_reversed_ ? reversed(*contact) : *contact;
    }

    // From a guess at the point of a rim.
    void cross_near(const SurfacePart& rim, SurfacePart theirs) {
        theirs.slide_towards(rim.at);
        const double error = rim_guess_error * rim.radius;
        const double reach = std::max(ceiling_, 0.0) + theirs.rounding() + error;
        if (is_within(theirs, error) && length_squared(theirs.at - rim.at) <= square(reach) &&
            is_near(own_, rim, error))
            cross(rim, theirs);
    }

    void cross_line(SurfacePart mine, const SurfacePart& line) {
        if (mine.is_line()) {
            // Most pairs of lines miss each other, which is quick to see.
            const Vec3 both = glm::cross(mine.along, line.along);
            const Vec3 lever = glm::cross(both, line.middle - mine.middle);
            const double scale = length_squared(both);
            if (std::abs(glm::dot(lever, line.along)) < (mine.half_length + part_overhang) * scale &&
                std::abs(glm::dot(lever, mine.along)) < (line.half_length + part_overhang) * scale)
                cross(mine, line);
            return;
        }
        if (!own_.face) return cross_near(mine, line);

        // Seen along the normal, the line passes over a rim that is turned to it at two points, or comes near at one.
        const Vec3& normal = own_.towards;
        const auto flattened = [&](const Vec3& v) {
            return v - normal * (glm::dot(v, mine.along) / glm::dot(normal, mine.along));
        };
        const Vec3 way = glm::normalize(flattened(line.along));
        const Vec3 foot = across(flattened(line.middle - mine.middle), way);
        const double half_chord_squared = square(mine.radius) - length_squared(foot);
        for (const double side : {1, -1}) {
            mine.slide_towards(mine.middle + foot + way * (side * std::sqrt(std::max(half_chord_squared, 0.0))));
            cross_near(mine, line);
            if (!(half_chord_squared > 0)) break;
        }
    }

    void cross_rims(SurfacePart mine, SurfacePart theirs) {
        const Vec3& normal = own_.towards;
        const double my_tilt = length_squared(across(mine.along, normal));
        const double their_tilt = length_squared(across(theirs.along, normal));
        if (std::max(my_tilt, their_tilt) > square(round_looking_tilt)) {
            if (their_tilt > my_tilt) mine.slide_towards(theirs.at);
            cross_near(mine, theirs);
        }
        if (!own_.face || !other_.face) return;

        // Where two circles in one plane meet.
        const Vec3 apart = across(theirs.middle - mine.middle, mine.along);
        const double distance_squared = length_squared(apart);
        const double share = (1 + (square(mine.radius) - square(theirs.radius)) / distance_squared) / 2;
        const double aside_squared = square(mine.radius) / distance_squared - square(share);
        if (!(aside_squared > 0 && aside_squared < infinity)) return;
        for (const double side : {1, -1}) {
            mine.slide_towards(mine.middle + share * apart +
                               side * std::sqrt(aside_squared) * glm::cross(mine.along, apart));
            cross_near(mine, theirs);
        }
    }

    const FacingPatch& own_;
    const FacingPatch& other_;
    bool is_reversed_;
    double ceiling_;
    PatchPoints& out_;
};

}  // namespace

double add_patch_points(const MovingShape& a, const MovingShape& b, const Vec3& normal, double ceiling,
                        PatchPoints& points) {
    const FacingPatch of_a(a, normal);
    const FacingPatch of_b(b, -normal);
    PatchMeeting forward(of_a, of_b, false, ceiling, points);
    PatchMeeting backward(of_b, of_a, true, ceiling, points);
    forward.add_points(b.angular_velocity - a.angular_velocity);
    backward.add_points(a.angular_velocity - b.angular_velocity);
    for (PatchMeeting* meeting : {&forward, &backward}) {
        meeting->add_rims_on_side();
        meeting->add_rounds_on_edges();
    }
    forward.add_like_parts();
    return -of_a.front - of_b.front;
}

}  // namespace carom
