// Two boxes to a lane: the fifteen separating axes, and up to four contact points, without a branch on any one lane.
//
// By the separating axis theorem, two boxes are apart if and only if there is a gap between them along a face normal of
// either, or along the cross product of an edge of each (S. Gottschalk, M. Lin and D. Manocha, "OBBTree", 1996). Along
// a unit axis n, with centres d apart, the gap is |d·n| less the sum of half_i |axis_i·n| over both boxes' axes. The
// widest gap gives the normal. The box that owns that face is the reference; the other's nearest face, the incident
// one, is clipped to it. collision/box_box.cpp does the same in doubles, and a test holds the two against each other.
#pragma once

#include "collision/wide/wide_pair.hpp"

namespace carom::CAROM_WIDE {

// Edges within about 0.2° of parallel have a cross product that is mostly rounding.
inline constexpr float parallel_sine_squared = 1e-5F;

// As a share of the tolerance: boxes are aligned if two edges part by no more than this over both bodies' radii.
inline constexpr float parallel_share = 0.2F;

// As a share of the tolerance: how much wider its gap must be for a later axis to be chosen.
inline constexpr float axis_preference = 0.1F;

// As a share of the tolerance: a face is widened by this, so that rounding cannot clip away an edge flush with its own.
inline constexpr float clip_allowance = 0.05F;

// Crossing edges belong to a face's patch if their gaps agree to within this share, besides the tolerance.
inline constexpr float flat_gap_share = 0.3F;

// Keeps the time at which a gap closes finite.
inline constexpr float least_closing = 1e-20F;

// Keeps the clipping of an edge that is parallel to a face's side finite.
inline constexpr float least_clip_divisor = 1e-15F;

// Everything in a's own axes.
struct BoxPair {
    WideVec half_a;
    WideVec half_b;
    WideAxes b;
    WideVec offset;
    WideVec travel;
    Mask askew;  // otherwise an edge of each is parallel, and every cross product of edges is some face's normal
};

CAROM_INLINE Wide least_sine_squared(const WideVec& axis) {
    const WideVec squares = axis * axis;
    return min(squares.x + squares.y, min(squares.y + squares.z, squares.z + squares.x));
}

CAROM_INLINE BoxPair in_axes_of_a(const WidePair& pair) {
    const WideAxes& a = pair.a.axes;
    const WideAxes& b = pair.b.axes;
    const WideAxes turned{to_own(a, b.x), to_own(a, b.y), to_own(a, b.z)};
    const Wide sine_squared =
        min(least_sine_squared(turned.x), min(least_sine_squared(turned.y), least_sine_squared(turned.z)));
    const Wide most_sine = parallel_share * contact_tolerance * pair.size / (pair.a.radius + pair.b.radius);
    return {pair.a.half,
            pair.b.half,
            turned,
            to_own(a, pair.offset),
            to_own(a, pair.travel),
            sine_squared > most_sine * most_sine};
}

// Component or axis `index`, counted round.
template <class Three>
CAROM_INLINE const auto& nth(const Three& three, int index) {
    return index % 3 == 0 ? three.x : index % 3 == 1 ? three.y : three.z;
}

// Axes 0 to 2 are a's faces, 3 to 5 are b's, and 6 + 3 i + j crosses a's edge i with b's edge j.
inline constexpr int first_edge_axis = 6;

// Calls visit(axis, gap, closing) for each axis; closing is how much of the gap the step's travel takes.
template <class Visit>
CAROM_INLINE void for_each_axis(const BoxPair& boxes, const Visit& visit) {
    const auto& [half_a, half_b, b, offset, travel, askew] = boxes;
    const WideAxes size{abs(b.x), abs(b.y), abs(b.z)};
    const WideVec reach = from_own(size, half_b) + half_a;
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
        visit(i, abs(nth(offset, i)) - nth(reach, i), select(nth(offset, i) < 0, -nth(travel, i), nth(travel, i)));
    }
#pragma GCC unroll 3
    for (int j = 0; j < 3; ++j) {
        const Wide distance = dot(nth(b, j), offset);
        const Wide closing = dot(nth(b, j), travel);
        visit(3 + j, abs(distance) - dot(nth(size, j), half_a) - nth(half_b, j),
              select(distance < 0, -closing, closing));
    }
    if (!any(askew)) return;
#pragma GCC unroll 9
    for (int edges = 0; edges < 9; ++edges) {
        const int i = edges / 3;
        const int j = edges % 3;
        const Wide u = nth(nth(b, j), i + 1);
        const Wide v = nth(nth(b, j), i + 2);
        const Wide squared = u * u + v * v;
        const Wide scale = 1 / sqrt(squared + tiny);
        const Wide distance = nth(offset, i + 2) * u - nth(offset, i + 1) * v;
        const Wide closing = (nth(travel, i + 2) * u - nth(travel, i + 1) * v) * scale;
        const Wide extent = nth(half_a, i + 1) * abs(v) + nth(half_a, i + 2) * abs(u) +
                            nth(half_b, j + 1) * nth(nth(size, j + 2), i) +
                            nth(half_b, j + 2) * nth(nth(size, j + 1), i);
        const Mask crossed = askew & (squared > parallel_sine_squared);  // the faces do for edges that are parallel
        visit(first_edge_axis + edges, select(crossed, (abs(distance) - extent) * scale, wide(-huge)),
              select(distance < 0, -closing, closing));
    }
}

CAROM_INLINE Wide box_gap_at_end(const WidePair& pair) {
    Wide widest = wide(-huge);
    for_each_axis(in_axes_of_a(pair),
                  [&](int, Wide gap, Wide closing) { widest = max(widest, gap - positive_part(closing)); });
    return widest;
}

// The share of the step after which the boxes, if they did not turn, would overlap by the tolerance. It is zero for
// boxes that touch already or are not closing.
CAROM_INLINE Wide time_of_meeting(const BoxPair& boxes, Wide tolerance) {
    Wide latest{};
    Wide nearest_end = wide(huge);
    for_each_axis(boxes, [&](int, Wide gap, Wide closing) {
        latest = max(latest, min(positive_part(gap + tolerance) / max(closing, wide(least_closing)), wide(look_ahead)));
        nearest_end = min(nearest_end, select(gap > tolerance, gap - closing * look_ahead, wide(huge)));
    });
    return only_if(nearest_end < 0, latest);
}

struct ChosenAxis {
    Wide index;
    Wide gap;
};

struct ChosenAxes {
    ChosenAxis face;
    ChosenAxis edges;
    Mask by_edges;
};

// The widest gap, but near a tie a's face before b's, a face before an edge, and an axis that is not closing before one
// that is. The last keeps a sliding box from tripping on the side of the next tile.
CAROM_INLINE ChosenAxes choose_axes(const BoxPair& boxes, Wide tolerance) {
    ChosenAxis chosen[2] = {};
    Wide best[2] = {wide(-huge), wide(-huge)};
    const Wide most_for_closing = 2 * tolerance;
    for_each_axis(boxes, [&](int axis, Wide gap, Wide closing) {
        const int kind = axis < first_edge_axis ? 0 : 1;
        const Wide score =
            gap - clamp(closing, Wide{}, most_for_closing) - (axis < 3 ? Wide{} : axis_preference * tolerance);
        const Mask better = score > best[kind];
        best[kind] = max(best[kind], score);
        chosen[kind] = {select(better, wide(static_cast<float>(axis)), chosen[kind].index),
                        select(better, gap, chosen[kind].gap)};
    });
    return {chosen[0], chosen[1], best[1] > best[0] + axis_preference * tolerance};
}

// Component or axis `index` + `shift`, where each lane has its own index from 0 to 2.
struct LanePick {
    Mask first;
    Mask second;

    template <class Three>
    CAROM_INLINE auto operator()(const Three& three, int shift = 0) const {
        return select(first, nth(three, shift), select(second, nth(three, shift + 1), nth(three, shift + 2)));
    }
};

CAROM_INLINE LanePick lane_pick(Wide index) { return {index < 0.5F, index < 1.5F}; }

CAROM_INLINE WideAxes unit_axes() { return {wide(Float3{1, 0, 0}), wide(Float3{0, 1, 0}), wide(Float3{0, 0, 1})}; }

// A point has x and y along the reference face, and z for its height above it. One that is not there is hugely high.
inline constexpr int clip_candidates = 12;

// Where the incident face lies over the reference face: the ends of its four edges once clipped, and the reference
// face's four corners.
CAROM_INLINE void clip_face(const WideVec& centre, const WideVec& u, const WideVec& v, Wide half_x, Wide half_y,
                            Wide tolerance, WideVec* found) {
    const auto inverse = [](Wide x) { return 1 / select(abs(x) < least_clip_divisor, wide(least_clip_divisor), x); };
    const Wide wider_x = half_x + clip_allowance * tolerance;
    const Wide wider_y = half_y + clip_allowance * tolerance;
#pragma GCC unroll 2
    for (int way = 0; way < 2; ++way) {
        const WideVec& along = way == 0 ? u : v;
        const WideVec& aside = way == 0 ? v : u;
        const Wide per_x = inverse(along.x);
        const Wide per_y = inverse(along.y);
        const Wide span_x = wider_x * abs(per_x);
        const Wide span_y = wider_y * abs(per_y);
#pragma GCC unroll 2
        for (int side = 0; side < 2; ++side) {
            const WideVec middle = side == 0 ? centre + aside : centre - aside;
            const Wide at_x = -middle.x * per_x;
            const Wide at_y = -middle.y * per_y;
            const Wide from = max(max(at_x - span_x, at_y - span_y), wide(-1));
            const Wide to = min(min(at_x + span_x, at_y + span_y), wide(1));
            const int first = 4 * way + 2 * side;
            WideVec* ends = found + first;
            ends[0] = middle + along * from;
            ends[1] = middle + along * to;
            ends[0].z = select(from <= to, ends[0].z, wide(huge));
            ends[1].z = select(from <= to, ends[1].z, wide(huge));
        }
    }
    const Wide per_area = inverse(u.x * v.y - u.y * v.x);
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; ++corner) {
        const Wide x = (corner & 1) != 0 ? half_x : -half_x;
        const Wide y = (corner & 2) != 0 ? half_y : -half_y;
        const Wide along_u = ((x - centre.x) * v.y - (y - centre.y) * v.x) * per_area;
        const Wide along_v = ((y - centre.y) * u.x - (x - centre.x) * u.y) * per_area;
        const Mask inside = max(abs(along_u), abs(along_v)) <= 1;
        found[8 + corner] = {x, y, select(inside, centre.z + along_u * u.z + along_v * v.z, wide(huge))};
    }
}

struct BestPoint {
    WideVec point;
    Wide score;

    CAROM_INLINE void consider(const WideVec& other, Wide other_score) {
        point = select(other_score > score, other, point);
        score = max(score, other_score);
    }
};

// Of the points lower than `margin`: the deepest, the farthest from it, and the farthest to each side of those two.
CAROM_INLINE Wide keep_four(const WideVec* found, int count, Wide margin, Wide tolerance, Wide slant_x, Wide slant_y,
                            WideVec* kept) {
    BestPoint deepest{found[0], wide(-huge)};
    for (int i = 0; i < count; ++i) {
        const WideVec& p = found[i];
        deepest.consider(p, select(p.z < margin, slant_x * p.x + slant_y * p.y - p.z, wide(-huge)));
    }
    const WideVec& start = deepest.point;
    BestPoint farthest{start, Wide{}};
    for (int i = 0; i < count; ++i) {
        const WideVec to = found[i] - start;
        farthest.consider(found[i], only_if(found[i].z < margin, to.x * to.x + to.y * to.y));
    }
    const WideVec line = farthest.point - start;
    BestPoint left{start, Wide{}};
    BestPoint right{start, Wide{}};
    for (int i = 0; i < count; ++i) {
        const WideVec to = found[i] - start;
        const Wide area = only_if(found[i].z < margin, line.x * to.y - line.y * to.x);
        left.consider(found[i], area);
        right.consider(found[i], -area);
    }
    const Wide distinct = 2 * tolerance;
    const Wide span = sqrt(farthest.score);
    const Mask has_first = deepest.score > -huge;
    const Mask has_second = has_first & (span > distinct);
    const Mask has_left = has_second & (left.score > distinct * span);
    const Mask has_right = has_second & (right.score > distinct * span);
    kept[0] = start;
    kept[1] = farthest.point;
    kept[2] = select(has_left, left.point, right.point);
    kept[3] = right.point;
    const Wide one = wide(1);
    return only_if(has_first, one) + only_if(has_second, one) + only_if(has_left, one) + only_if(has_right, one);
}

CAROM_INLINE Wide largest(const WideVec& v) { return max(v.x, max(v.y, v.z)); }

CAROM_INLINE WideManifold face_manifold(const BoxPair& boxes, const ChosenAxis& axis, Wide slack, Wide tolerance) {
    const Mask on_b = axis.index > 2.5F;
    const LanePick pick = lane_pick(axis.index - only_if(on_b, wide(3)));
    const WideAxes unit = unit_axes();
    const auto axes_if = [&](Mask is_b) {
        return WideAxes{select(is_b, boxes.b.x, unit.x), select(is_b, boxes.b.y, unit.y),
                        select(is_b, boxes.b.z, unit.z)};
    };
    const WideAxes reference = axes_if(on_b);
    const WideAxes incident = axes_if(~on_b);
    const WideVec half = select(on_b, boxes.half_b, boxes.half_a);
    const WideVec incident_half = select(on_b, boxes.half_a, boxes.half_b);
    const WideVec to_incident = select(on_b, -boxes.offset, boxes.offset);
    const WideVec outward = pick(reference) * sign(dot(pick(reference), to_incident));
    const WideAxes face{pick(reference, 1), pick(reference, 2), outward};

    // The incident face is the one that looks most squarely back.
    const WideAxes turned{to_own(face, incident.x), to_own(face, incident.y), to_own(face, incident.z)};
    const WideVec facing = abs(WideVec{turned.x.z, turned.y.z, turned.z.z});
    const LanePick squarest{facing.x >= max(facing.y, facing.z), facing.y >= facing.z};
    const WideAxes edges{turned.x * incident_half.x, turned.y * incident_half.y, turned.z * incident_half.z};
    const WideVec depth = squarest(edges);
    WideVec centre = to_own(face, to_incident) - depth * sign(depth.z);
    centre.z -= pick(half);

    WideVec found[clip_candidates];
    clip_face(centre, squarest(edges, 1), squarest(edges, 2), pick(half, 1), pick(half, 2), tolerance, found);
    WideManifold manifold{select(on_b, -outward, outward), Wide{}, boxes.offset, {}};
    WideVec kept[most_points];
    const Wide thinness = tolerance / (contact_tolerance * min(largest(half), largest(incident_half)));
    manifold.point_count = keep_four(found, clip_candidates, slack + positive_part(dot(boxes.travel, manifold.normal)),
                                     tolerance, tie_slant_x * thinness, tie_slant_y * thinness, kept);

    // Boxes deep inside each other may have no face over a face, and must still part.
    const Mask lost = (manifold.point_count == 0) & (axis.gap < -2 * tolerance);
    const WideVec within = clamp_within(centre, {pick(half, 1), pick(half, 2), Wide{}});
    kept[0] = select(lost, WideVec{within.x, within.y, axis.gap}, kept[0]);
    manifold.point_count = select(lost, wide(1), manifold.point_count);

    const WideVec face_centre = only_if(on_b, boxes.offset) + outward * pick(half);
    for (std::uint32_t i = 0; i < most_points; ++i) {
        manifold.points[i] = {face_centre + from_own(face, {kept[i].x, kept[i].y, 0.5F * kept[i].z}), kept[i].z};
    }
    return manifold;
}

struct EdgeContact {
    WideVec normal;
    WideVec arm;
};

CAROM_INLINE EdgeContact edge_contact(const BoxPair& boxes, Wide axis) {
    const Wide edges = axis - static_cast<float>(first_edge_axis);
    const Wide i = only_if(edges > 2.5F, wide(1)) + only_if(edges > 5.5F, wide(1));
    const LanePick of_a = lane_pick(i);
    const LanePick of_b = lane_pick(edges - 3 * i);
    const WideVec along_a = of_a(unit_axes());
    const WideVec along_b = of_b(boxes.b);
    const WideVec crossed = cross(along_a, along_b);
    const Wide squared = dot(crossed, crossed) + tiny;
    const WideVec normal = crossed * (sign(dot(crossed, boxes.offset)) / sqrt(squared));

    const WideVec corner_a = sign(normal) * boxes.half_a;
    const WideVec middle_a = corner_a - corner_a * along_a;
    const WideVec corner_b = from_own(boxes.b, sign(to_own(boxes.b, normal)) * boxes.half_b);
    const WideVec between = boxes.offset - corner_b - middle_a;
    const Wide place = (dot(between, along_a) - dot(between, along_b) * dot(along_a, along_b)) / squared;
    const Wide limit = of_a(boxes.half_a);
    return {normal, middle_a + along_a * clamp(place, -limit, limit)};
}

// Edges that cross where two faces are nearly flat on each other keep the faces' points, or the boxes would rock.
CAROM_INLINE void use_edges(const BoxPair& boxes, const ChosenAxes& axes, Wide tolerance, WideManifold& manifold) {
    const EdgeContact edge = edge_contact(boxes, axes.edges.index);
    const Wide gap = axes.edges.gap;
    const Wide cosine = dot(edge.normal, manifold.normal);
    const Wide first_gap = manifold.points[0].gap;
    const Mask flat = axes.by_edges & (cosine > same_face_cosine) & (manifold.point_count > 0) &
                      (abs(first_gap * cosine - gap) < 2 * tolerance + flat_gap_share * abs(gap));
    const Mask lone = axes.by_edges & ~flat;
    for (WidePoint& point : manifold.points)
        point.gap = select(flat, gap + (point.gap - first_gap) * cosine, point.gap);
    WidePoint& first = manifold.points[0];
    first = {select(lone, edge.arm + edge.normal * (0.5F * gap), first.arm), select(lone, gap, first.gap)};
    manifold.normal = select(axes.by_edges, edge.normal, manifold.normal);
    manifold.point_count = select(lone, wide(1), manifold.point_count);
}

CAROM_INLINE WideManifold box_manifold(const WidePair& pair) {
    BoxPair boxes = in_axes_of_a(pair);
    const Wide tolerance = pair.size * contact_tolerance;
    const Mask moving = dot(boxes.travel, boxes.travel) > tolerance * tolerance;
    const Wide time = any(moving) ? only_if(moving, time_of_meeting(boxes, tolerance)) : Wide{};
    const WideVec advance = only_if(time > 0, boxes.travel * time);
    boxes.offset -= advance;

    const ChosenAxes axes = choose_axes(boxes, tolerance);
    WideManifold manifold = face_manifold(boxes, axes.face, pair.slack, tolerance);
    if (any(axes.by_edges)) use_edges(boxes, axes, tolerance, manifold);
    const Wide closed = dot(advance, manifold.normal);
    for (WidePoint& point : manifold.points) {
        point = {from_own(pair.a.axes, point.arm), select(time > 0, positive_part(point.gap + closed), point.gap)};
    }
    manifold.normal = from_own(pair.a.axes, manifold.normal);
    manifold.offset = from_own(pair.a.axes, boxes.offset);
    return manifold;
}

}  // namespace carom::CAROM_WIDE
