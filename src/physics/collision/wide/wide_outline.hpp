// The outline that a solid turns towards another, and where two such outlines lie over each other.
//
// Points have x and y across the normal, and z along it. A line is an outline with two corners. A rim is eight of its
// points, of which the first is the one that leads, so a coin still rolls on its true circle.
#pragma once

#include "collision/wide/wide_solid.hpp"

namespace carom::CAROM_WIDE {

// A face that is steeper than this cosine has no height to speak of.
inline constexpr float least_facing = 0.05F;

// An edge lies along a round side if the sine of their angle is below the first, for as far as it strays from it by
// less than the second, as a share of the pair's size. That opens a gap of far less than the tolerance.
inline constexpr float alongside_sine = 0.1F;
inline constexpr float alongside_share = 0.05F;
inline constexpr float steepest_alongside = 0.8F;  // the first grows up to this under a load

// As a share of the pair's size: a tilt that dips a rim by this much counts as much as a load at its edge.
inline constexpr float level_rim_dip = contact_tolerance;

// As a share of its breadth: a load that is nearer than this to the middle of a face leans no way.
inline constexpr float least_lean = 0.05F;

// Those two limits, for one pair.
struct Alongside {
    Wide sine;
    Wide stray;
};

// Where nearly parallel lines cross, their one point races along them as they tilt, a step too late, and they would
// rattle. If they overlap by d, two points that stray by √(d R) resist tilting just as that one should. R is the sum of
// the round sides' radii.
CAROM_INLINE Alongside alongside_limits(Wide radii, Wide gap, Wide size) {
    const Wide stray = sqrt(radii * positive_part(-gap));
    return {clamp(2 * stray / size, wide(alongside_sine), wide(steepest_alongside)),
            max(stray, alongside_share * size)};
}

struct Outline {
    WideVec corners[most_outline_corners + 1];  // after its own, a lane repeats its first
    Wide count;                                 // 1 for a dome
    std::uint32_t most;                         // in any lane
    Wide slope_x;                               // of its plane
    Wide slope_y;
    Mask is_flat;
    Mask is_line;
};

CAROM_INLINE void set_hull_corners(const FacingPart& part, const WideAxes& axes, const WideVec& centre, Outline& out) {
    out.count = gather<HullRow>([&](std::uint32_t lane) { return &part.faces[lane]->head; }).first_number;
    for (std::uint32_t i = 0; i < most_outline_corners && any(out.count > static_cast<float>(i)); i += 2) {
        const auto two = gather<HullRow>([&](std::uint32_t lane) { return &part.faces[lane]->corners[i / 2]; });
        out.corners[i] = centre + from_own(axes, two.first);
        out.corners[i + 1] = centre + from_own(axes, two.second);
    }
}

// The ball around the other solid and where it last pressed, in a solid's own axes.
struct Partner {
    WideVec centre;
    Wide radius;
    WideVec load;
};

// From a cylinder's axis to its point that leads. Where a rim is all but level, or leads far from its partner, it
// points to the load instead, which can then lie at the very edge.
CAROM_INLINE WideVec first_spoke(Wide disc, Mask is_rim, const WideVec& own, const Partner& partner, Wide size) {
    const auto flat = [](const WideVec& v) { return WideVec{v.x, Wide{}, v.z}; };
    const auto to_rim = [&](const WideVec& way) { return way * (disc / sqrt(dot(way, way) + tiny)); };
    const WideVec leading = to_rim(flat(own));
    if (!any(is_rim)) return leading;
    const WideVec to_partner = flat(partner.centre) - leading;
    const Mask may_touch = dot(to_partner, to_partner) < partner.radius * partner.radius;
    const WideVec dip = only_if(may_touch, flat(own) * (disc / (level_rim_dip * size)));
    const WideVec way = dip + flat(partner.load) * (1 / (disc + tiny));
    return select(is_rim, to_rim(select(dot(way, way) > least_lean * least_lean, way, unit_axes().x)), leading);
}

// `axes` and `centre` are in the outline's axes, and `own` is the direction in the solid's.
CAROM_INLINE void set_core_corners(const WideSolid& solid, const FacingPart& part, const WideAxes& axes,
                                   const WideVec& centre, const WideVec& own, const Partner& partner, Wide size,
                                   Outline& out) {
    const Mask is_box = solid.half.x > 0;
    const Mask is_rim = part.is_flat & ~is_box;
    const Mask is_dome = ~part.is_flat & ((abs(own.y) > end_on_cosine) | (solid.half.y == 0));
    const WideVec radius = first_spoke(solid.disc, is_rim, own, partner, size);

    // Each outline is a middle, and two spokes that its corners are made of.
    const LanePick face = largest_of(abs(part.normal));
    const WideVec along = face(unit_axes(), 1) * solid.half;
    const WideVec aside = face(unit_axes(), 2) * solid.half * face(part.normal);
    const WideVec axis = unit_axes().y * solid.half.y;
    const WideVec of_round = radius + own * solid.rounding + only_if(is_dome, axis * sign(own.y));
    const WideVec middle = centre + from_own(axes, select(part.is_flat, part.normal * solid.half, of_round));
    const WideVec first =
        from_own(axes, select(is_box, along + aside, select(is_rim, radius, only_if(~is_dome, axis))));
    const WideVec second = from_own(axes, select(is_box, aside - along, cross(part.normal, radius)));

    constexpr float root = 0.70710678F;
    constexpr float of_rim[10] = {0, -root, -1, -root, 0, root, 1, root, 0, -root};
    constexpr float of_box[8] = {1, 0, -1, 0, 1, 1, 1, 1};
    out.count = select(is_rim, wide(8), select(is_box, wide(4), select(is_dome, wide(1), wide(2))));
#pragma GCC unroll 8
    for (std::uint32_t i = 0; i < most_outline_corners; ++i) {
        const Wide cosine =
            select(is_rim, wide(-of_rim[i + 2]), select(is_box, wide(of_box[i]), wide(i == 1 ? -1 : 1)));
        const Wide sine = select(is_rim, wide(-of_rim[i]),
                                 only_if(is_box, wide(i == 1   ? 1.0F
                                                      : i == 3 ? -1.0F
                                                               : 0.0F)));
        out.corners[i] = middle + first * cosine + second * sine;
    }
}

// `way` is 1 for a, which faces along z, and −1 for b. `advance` is how far a has travelled, and b is moved back by it.
inline void set_outline(const WideSolids& pair, const FacingPart& part, const WideAxes& frame, float way,
                        const WideVec& advance, Outline& out) {
    const WideSolid& solid = way > 0 ? pair.a : pair.b;
    const WideAxes axes{to_own(frame, solid.axes.x), to_own(frame, solid.axes.y), to_own(frame, solid.axes.z)};
    const WideVec centre = to_own(frame, way > 0 ? solid.centre : solid.centre - advance);
    if (solid.corner_rows > 0) {
        set_hull_corners(part, axes, centre, out);
    } else {
        const Partner partner{to_own(solid.axes, pair.b.centre - advance - pair.a.centre) * way,
                              way > 0 ? pair.b.outer_radius : pair.a.outer_radius,
                              to_own(solid.axes, pair.last_load - solid.centre)};
        set_core_corners(solid, part, axes, centre, WideVec{axes.x.z, axes.y.z, axes.z.z} * way, partner, pair.size,
                         out);
    }
    out.most = 2;
    while (any(out.count > static_cast<float>(out.most))) ++out.most;
    out.corners[out.most] = out.corners[0];

    const WideVec normal = from_own(axes, part.normal);
    const Wide rise = -way / max(normal.z * way, wide(least_facing));
    out.slope_x = normal.x * rise;
    out.slope_y = normal.y * rise;
    out.is_flat = part.is_flat & (normal.z * way > least_facing);
    out.is_line = out.count == 2;
}

// The point of a line or a dome that lies over or nearest to another.
CAROM_INLINE WideVec nearest_on_line(const Outline& line, const WideVec& point) {
    const WideVec along = line.corners[1] - line.corners[0];
    const WideVec out = point - line.corners[0];
    const Wide share = (out.x * along.x + out.y * along.y) / (along.x * along.x + along.y * along.y + tiny);
    return line.corners[0] + along * clamp(share, Wide{}, wide(1));
}

// The half-planes within an outline, or within a narrow strip along a line. Each is where x X + y Y + z ≥ 0.
struct Region {
    WideVec sides[most_outline_corners];
    std::uint32_t count;
};

CAROM_INLINE void set_region(const Outline& outline, float way, Wide size, Wide stray, Region& region) {
    const Wide wider = select(outline.is_line, stray, clip_allowance * contact_tolerance * size);
    region.count = outline.most < 4 && any(outline.is_line) ? 4 : outline.most;
    for (std::uint32_t i = 0; i < region.count; ++i) {
        WideVec& side = region.sides[i];
        side = {Wide{}, Wide{}, wider};
        if (i < outline.most) {
            const WideVec& start = outline.corners[i];
            const WideVec edge = outline.corners[i + 1] - start;
            const Wide scale = way / sqrt(edge.x * edge.x + edge.y * edge.y + tiny);
            side = {-edge.y * scale, edge.x * scale, (edge.y * start.x - edge.x * start.y) * scale + wider};
        }
        if (i != 2 && i != 3) continue;
        const WideVec& end = outline.corners[i - 2];
        const Wide x = region.sides[i - 2].y * way;
        const Wide y = region.sides[i - 2].x * -way;
        side = select(outline.is_line, WideVec{x, y, -(x * end.x + y * end.y)}, side);
    }
}

// Adds points with their gaps as z, and returns the next free place. One that is not there is hugely high.
//
// Each corner of the overlap of two outlines begins a piece of an edge of one of them. They run opposite ways round, so
// it is enough to take the starts of a's pieces and the ends of b's. `way` is 1 if `own` is a's.
inline WideVec* clip_edges(const Outline& own, const Outline& other, float way, Wide size, const Alongside& alongside,
                           WideVec* found) {
    const Mask has_edges = own.count > 1;
    const Mask on_face = has_edges & other.is_flat;
    const Mask on_line = has_edges & other.is_line & (way > 0 ? ~Mask{} : ~own.is_line);
    if (!any(on_face | on_line)) return found;
    Region region;
    set_region(other, -way, size, alongside.stray, region);
    const auto with_gap = [&](const WideVec& point, Mask counts) {
        const WideVec out = point - other.corners[0];
        const Wide gap = (out.x * other.slope_x + out.y * other.slope_y - out.z) * way;
        return WideVec{point.x, point.y, select(counts, gap, wide(huge))};
    };
    const auto depth_in = [&](std::uint32_t side, const WideVec& point) {
        return region.sides[side].x * point.x + region.sides[side].y * point.y + region.sides[side].z;
    };
    Wide depths[most_outline_corners];
    for (std::uint32_t side = 0; side < region.count; ++side) depths[side] = depth_in(side, own.corners[0]);
    WideVec& other_end = *found++;  // of an edge that lies along a line, which has no piece to give it
    other_end = {Wide{}, Wide{}, wide(huge)};
    for (std::uint32_t i = 0; i < own.most; ++i) {
        Wide from{};
        Wide to = wide(1);
        for (std::uint32_t side = 0; side < region.count; ++side) {
            const Wide first = depths[side];
            const Wide last = depths[side] = depth_in(side, own.corners[i + 1]);
            const Wide crossing = first / (first - last);
            from = select((first < 0) & (crossing > from), crossing, from);
            to = select((last < 0) & (crossing < to), crossing, to);
        }
        const WideVec edge = own.corners[i + 1] - own.corners[i];
        const Mask is_over = (own.count > static_cast<float>(i)) & (from <= to);
        WideVec& point = *found++;
        point = with_gap(own.corners[i] + edge * (way > 0 ? from : to), is_over & on_face);

        const Wide astray = edge.x * region.sides[0].x + edge.y * region.sides[0].y;
        const Mask is_alongside =
            is_over & on_line & (astray * astray < alongside.sine * alongside.sine * dot(edge, edge));
        if (!any(is_alongside)) continue;
        const auto put_on_line = [&](Wide share, WideVec& out) {
            const WideVec on_edge = own.corners[i] + edge * share;
            const WideVec near = nearest_on_line(other, on_edge);
            out = select(is_alongside, WideVec{near.x, near.y, (near.z - on_edge.z) * way}, out);
        };
        put_on_line(from, point);
        put_on_line(to, other_end);
    }
    return found;
}

}  // namespace carom::CAROM_WIDE
