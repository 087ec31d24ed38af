// The contact manifold of two boxes, by the separating axis test (SAT) and clipping.
//
// Two boxes are apart if and only if there is a gap along one of 15 axes: the three face normals of each, and the nine
// cross products of their edges (Gottschalk, Lin and Manocha, "OBBTree", 1996). The axis with the largest gap gives the
// normal. If it is a face's, that is the reference face; the other box's nearest face, the incident face, is clipped to
// its sides (Sutherland and Hodgman, "Reentrant Polygon Clipping", 1974), and the corners that remain are the contact
// points. If it belongs to two edges, the point is where they cross.
#include "collision/box_box.hpp"

#include "core/assert.hpp"
#include "core/tolerances.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace carom {
namespace {

// Axes whose gaps differ by less than this are equally good.
constexpr double axis_tie = 2 * touching_distance;

// A later face must beat an earlier one by this much, so that rounding does not choose between equal faces.
constexpr double face_bias = 1e-3 * axis_tie;

// Edges whose angle has a sine below this are parallel: their cross product is mostly rounding.
constexpr double parallel_sine = 1e-5;

// Unit normals whose dot product is above this, within about 2.6°, point the same way.
constexpr double aligned_cosine = 0.999;

// A corner within this share of the smaller box's outer radius of two edges' crossing is the same point.
constexpr double same_point_share = 1e-4;

// Edges farther apart than this share of the smaller box's inner radius may never cross. Until they are nearer, the
// box's corners against the separating plane tell how soon there can be a contact.
constexpr double near_edges_share = 0.02;

// Faces that are tilted against each other by less than this, in rad, lie flat, and either may be the reference.
constexpr double flat_tilt = 1e-3;

// The crossing of edges whose angle has a smaller sine than this races along them, and is not followed.
constexpr double steady_crossing_sine = 0.1;

// Two faces whose closing speeds differ by less than this share close equally.
constexpr double even_closing_share = 1e-6;

// Clipping a face of four corners by four sides adds at most one corner each time.
constexpr int most_clipped_corners = 8;

struct FaceAxis {
    double gap = -infinity;
    Vec3 normal{0};  // from a to b
    bool of_a = true;
    int index = 0;
};

struct EdgeAxis {
    double gap = -infinity;
    Vec3 normal{0};
    int of_a = 0;
    int of_b = 0;
};

struct BoxAxes {
    std::array<FaceAxis, 6> faces;
    EdgeAxis edges;  // the best of the nine
};

double sign_of(double x) { return x < 0 ? -1 : 1; }

BoxAxes measure_axes(const PlacedShape& a, const PlacedShape& b) {
    const Mat3 turn = glm::transpose(a.axes) * b.axes;  // b's axes, as a sees them
    const Mat3 abs_turn(glm::abs(turn[0]), glm::abs(turn[1]), glm::abs(turn[2]));
    const Vec3 offset = (b.position - a.position) * a.axes;
    const Vec3 offset_in_b = offset * turn;
    const Vec3& half_a = a.shape.half;
    const Vec3& half_b = b.shape.half;
    const Vec3 gaps_a = glm::abs(offset) - half_a - abs_turn * half_b;
    const Vec3 gaps_b = glm::abs(offset_in_b) - half_b - half_a * abs_turn;

    BoxAxes axes;
    for (int i = 0; i < 3; ++i) {
        axes.faces[i] = {gaps_a[i], sign_of(offset[i]) * a.axes[i], true, i};
        axes.faces[3 + i] = {gaps_b[i], sign_of(offset_in_b[i]) * b.axes[i], false, i};
        const int i1 = (i + 1) % 3;
        const int i2 = (i + 2) % 3;
        for (int j = 0; j < 3; ++j) {
            const double sine = std::sqrt(square(turn[j][i1]) + square(turn[j][i2]));
            if (sine < parallel_sine) continue;  // parallel edges add nothing to the faces beside them
            const int j1 = (j + 1) % 3;
            const int j2 = (j + 2) % 3;
            const double apart = offset[i2] * turn[j][i1] - offset[i1] * turn[j][i2];
            const double gap = (std::abs(apart) - half_a[i1] * abs_turn[j][i2] - half_a[i2] * abs_turn[j][i1] -
                                half_b[j1] * abs_turn[j2][i] - half_b[j2] * abs_turn[j1][i]) /
                               sine;
            if (gap > axes.edges.gap)
                axes.edges = {gap, glm::cross(a.axes[i], b.axes[j]) * (sign_of(apart) / sine), i, j};
        }
    }
    return axes;
}

struct Polygon {
    std::array<Vec3, most_clipped_corners> corners;
    int count = 0;

    void add(const Vec3& corner) {
        if (count < most_clipped_corners) corners[count++] = corner;
    }
};

// Keeps the part where side × corner[axis] is at most `limit`. A corner that is out only by rounding stays whole.
Polygon clip_polygon(const Polygon& polygon, int axis, double side, double limit) {
    Polygon kept;
    for (int i = 0; i < polygon.count; ++i) {
        const Vec3& from = polygon.corners[i];
        const Vec3& to = polygon.corners[(i + 1) % polygon.count];
        const double from_out = side * from[axis] - limit;
        const double to_out = side * to[axis] - limit;
        if (from_out <= axis_tie) kept.add(from);
        if ((from_out > axis_tie && to_out < 0) || (to_out > axis_tie && from_out < 0)) {
            kept.add(from + (to - from) * (from_out / (from_out - to_out)));
        }
    }
    return kept;
}

// The incident face: that of `box` which looks most against `outward`, in the axes of `viewer`.
Polygon incident_face(const PlacedShape& box, const Vec3& outward, const PlacedShape& viewer) {
    const Vec3 along = outward * box.axes;
    int axis = 0;
    for (int i = 1; i < 3; ++i) {
        if (std::abs(along[i]) > std::abs(along[axis])) axis = i;
    }
    const auto half_edge = [&](int i) { return (box.axes[i % 3] * box.shape.half[i % 3]) * viewer.axes; };
    const Vec3 centre = (box.position - viewer.position) * viewer.axes - sign_of(along[axis]) * half_edge(axis);
    const Vec3 u = half_edge(axis + 1);
    const Vec3 v = half_edge(axis + 2);
    return {{centre + u + v, centre - u + v, centre - u - v, centre + u - v}, 4};
}

// A corner that clipping made is no point of the incident box. Where the faces lie flat, this says what it is, so that
// it can be followed as they slide: a corner of the reference face, or the crossing of an edge of each.
void name_cut_corner(ContactPoint& contact, const Vec3& corner, const PlacedShape& reference,
                     const PlacedShape& incident, const FaceAxis& face) {
    const Vec3 tilt = glm::abs(face.normal * incident.axes);
    const int flat = tilt.x > tilt.y ? (tilt.x > tilt.z ? 0 : 2) : (tilt.y > tilt.z ? 1 : 2);
    if (square(tilt[flat]) < 1 - square(flat_tilt)) return;

    // The axis along which the point's edge runs, on the face across `normal_axis`, or none at a corner of that face.
    const auto edge_through = [](const Vec3& local, const Vec3& half, int normal_axis) -> std::optional<int> {
        const Vec3 inside = half - glm::abs(local);
        const int u = (normal_axis + 1) % 3;
        const int v = (normal_axis + 2) % 3;
        if (std::max(inside[u], inside[v]) <= 2 * axis_tie) return std::nullopt;
        return inside[u] > inside[v] ? u : v;
    };
    const auto of_incident =
        edge_through((contact.point - incident.position) * incident.axes, incident.shape.half, flat);
    if (!of_incident) return;
    const auto of_reference = edge_through(corner, reference.shape.half, face.index);
    if (!of_reference) {
        contact.feature = face.of_a ? ContactFeature::corner_of_a : ContactFeature::corner_of_b;
        return;
    }
    const Vec3& reference_edge = reference.axes[*of_reference];
    const Vec3& incident_edge = incident.axes[*of_incident];
    if (length_squared(glm::cross(reference_edge, incident_edge)) < square(steady_crossing_sine)) return;
    contact.edge_a = face.of_a ? reference_edge : incident_edge;
    contact.edge_b = face.of_a ? incident_edge : reference_edge;
}

// The corners of the patch where the incident face lies over the reference face, which is this axis's.
void add_patch(const PlacedShape& a, const PlacedShape& b, const FaceAxis& face, ContactPoints& points) {
    const PlacedShape& reference = face.of_a ? a : b;
    const Vec3 outward = face.of_a ? face.normal : -face.normal;
    const Vec3& half = reference.shape.half;
    const int u = (face.index + 1) % 3;
    const int v = (face.index + 2) % 3;
    const PlacedShape& incident = face.of_a ? b : a;
    Polygon patch = incident_face(incident, outward, reference);
    for (const int axis : {u, v}) patch = clip_polygon(clip_polygon(patch, axis, 1, half[axis]), axis, -1, half[axis]);

    const double side = sign_of(glm::dot(outward, reference.axes[face.index]));
    for (int i = 0; i < patch.count; ++i) {
        const Vec3& corner = patch.corners[i];
        const auto coincides = [&](const Vec3& other) { return length_squared(other - corner) < square(4 * axis_tie); };
        if (std::any_of(patch.corners.begin(), patch.corners.begin() + i, coincides)) continue;
        ContactPoint contact{
            .point = reference.position + reference.axes * corner,
            .normal = face.normal,
            .gap = side * corner[face.index] - half[face.index],
            .feature = face.of_a ? ContactFeature::corner_of_b : ContactFeature::corner_of_a,
            .room = std::max(0.0, std::min(half[u] - std::abs(corner[u]), half[v] - std::abs(corner[v])))};
        if (contact.room <= axis_tie) name_cut_corner(contact, corner, reference, incident, face);
        points.add(contact);
    }
}

// The middle of the edge along `axis` that reaches farthest in `direction`.
Vec3 leading_edge(const PlacedShape& box, int axis, const Vec3& direction) {
    Vec3 middle = box.position;
    for (int i = 0; i < 3; ++i) {
        if (i != axis) middle += box.axes[i] * (box.shape.half[i] * sign_of(glm::dot(box.axes[i], direction)));
    }
    return middle;
}

// The crossing of two edges, and the corners that will land if the boxes turn flat against each other.
void add_crossing(const PlacedShape& a, const PlacedShape& b, const BoxAxes& axes, double reach,
                  ContactPoints& points) {
    const EdgeAxis& edges = axes.edges;
    const Vec3 on_a = leading_edge(a, edges.of_a, edges.normal);
    const Vec3& edge_a = a.axes[edges.of_a];
    ContactPoint crossing =
        cross_edges(on_a, edge_a, leading_edge(b, edges.of_b, -edges.normal), b.axes[edges.of_b], edges.normal);
    const double half_length = a.shape.half[edges.of_a];
    crossing.point = on_a + edge_a * std::clamp(glm::dot(crossing.point - on_a, edge_a), -half_length, half_length);
    points.add(crossing);

    const auto alignment = [&](const FaceAxis& face) { return std::abs(glm::dot(face.normal, edges.normal)); };
    FaceAxis face = *std::ranges::max_element(axes.faces, {}, alignment);
    face.normal *= sign_of(glm::dot(face.normal, edges.normal));
    ContactPoints patch;
    add_patch(a, b, face, patch);
    const double same_place = same_point_share * b.shape.outer_radius() + 2 * std::abs(edges.gap);
    for (ContactPoint& corner : patch) {
        if (glm::length(corner.point - crossing.point) < same_place) continue;
        if (corner.gap <= reach && alignment(face) < aligned_cosine) continue;
        corner.gap = std::max(corner.gap, edges.gap);
        points.add(corner);
    }
}

double fastest_closing(const ContactPoints& points, const MovingShape& a, const MovingShape& b, double reach) {
    double fastest = -infinity;
    for (const ContactPoint& contact : points) {
        if (contact.gap <= reach) fastest = std::max(fastest, closing_speed(contact, a, b));
    }
    return fastest;
}

// At a seam two faces touch equally, and staying outside either is enough. Taking the one that closes more slowly
// lets a box slide on to the next tile. If both close equally, the rims push on each other midway between the faces,
// as two cards do that lean together. If neither closes, only a load that they already bear can tell.
void add_slowest_patch(const MovingShape& a, const MovingShape& b, const BoxAxes& axes, const FaceAxis& best,
                       double reach, ContactPoints& points, const Vec3& bearing_normal) {
    add_patch(a, b, best, points);
    if (best.gap < -axis_tie) return;
    const bool bears = bearing_normal != Vec3(0);
    Vec3 normal = best.normal;
    ContactPoints other;
    for (const FaceAxis& face : axes.faces) {
        if (face.gap < std::min(best.gap, 0.0) - axis_tie || glm::dot(face.normal, normal) > aligned_cosine) continue;
        if (!bears && face.gap < best.gap - axis_tie) return points.clear();  // still short of the seam
        other.clear();
        add_patch(a, b, face, other);
        const double closing = fastest_closing(points, a, b, reach + axis_tie);
        const double other_closing = fastest_closing(other, a, b, reach + axis_tie);
        if (other_closing == -infinity) continue;
        const bool still = std::max(std::abs(closing), std::abs(other_closing)) <= least_impact_speed;
        if (still && !bears) return points.clear();

        const Vec3 midway = glm::normalize(normal + face.normal);
        const bool even = still ? glm::dot(midway, bearing_normal) > aligned_cosine
                                : closing > 0 && std::abs(closing - other_closing) <= even_closing_share * closing;
        if (even) {
            for (ContactPoint& contact : points) {
                if (contact.gap <= reach) contact.normal = midway;
            }
            return;
        }
        if (still ? glm::dot(face.normal - normal, bearing_normal) <= 0 : other_closing >= closing) continue;
        points = other;
        normal = face.normal;
    }
}

double larger_on_smaller(const MovingShape& a, const MovingShape& b, double reach, ContactPoints& points,
                         const Vec3& bearing_normal) {
    const BoxAxes axes = measure_axes(a, b);
    const FaceAxis* face = axes.faces.data();
    for (const FaceAxis& other : axes.faces) {
        if (other.gap > face->gap + face_bias) face = &other;
    }
    const EdgeAxis& edges = axes.edges;
    if (edges.gap > face->gap + axis_tie) {
        if (edges.gap > std::max(reach, near_edges_share * b.shape.inner_radius())) {
            add_corners(b, leading_edge(a, edges.of_a, edges.normal), edges.normal, points);
        } else {
            add_crossing(a, b, axes, reach, points);
        }
        return edges.gap;
    }
    if (face->gap <= reach) {
        add_slowest_patch(a, b, axes, *face, reach, points, bearing_normal);
    } else if (face->of_a) {
        add_corners(b, a.position + face->normal * a.shape.half[face->index], face->normal, points);
    } else {
        add_corners(a, b.position - face->normal * b.shape.half[face->index], -face->normal, points);
        for (ContactPoint& corner : points) reverse(corner);
    }
    return std::max(face->gap, edges.gap);
}

}  // namespace

// Working in the larger box's axes keeps a huge floor's size out of the rounding.
double box_on_box(const MovingShape& a, const MovingShape& b, double reach, ContactPoints& points,
                  const Vec3& bearing_normal) {
    CAROM_ASSERT(a.shape.kind == ShapeKind::box && b.shape.kind == ShapeKind::box);
    if (length_squared(a.shape.half) >= length_squared(b.shape.half))
        return larger_on_smaller(a, b, reach, points, bearing_normal);
    const double gap = larger_on_smaller(b, a, reach, points, -bearing_normal);
    for (ContactPoint& contact : points) reverse(contact);
    return gap;
}

}  // namespace carom
