// The manifolds of any two convex solids, in vectors: a normal, then the outlines that face each other across it.
#include "collision/wide/wide_outline.hpp"
#include "collision/wide/wide_separation.hpp"

namespace carom::CAROM_WIDE {
namespace {

// The search leaves the normal within this cosine of the true one.
constexpr float found_normal_cosine = 0.999F;

template <class SolidOf>
CAROM_INLINE void gather_solid(const SolidOf& solid_of, WideSolid& solid) {
    const auto stance = gather<StanceRow>([&](std::uint32_t lane) { return &solid_of(lane)->stance; });
    const auto core = gather<CoreRow>([&](std::uint32_t lane) { return &solid_of(lane)->core; });
    solid.axes = axes_of(stance.w, stance.axis);
    solid.centre = stance.centre;
    solid.half = core.half;
    solid.disc = core.disc;
    solid.rounding = stance.rounding;
    for (std::uint32_t lane = 0; lane < lanes; ++lane) solid.hulls[lane] = &solid_of(lane)->hull;
    solid.gather_corners();
}

void gather_solids(const ConvexPair* const* pairs, float seconds, WideSolids& both) {
    const auto place_a = gather<PlaceRow>([&](std::uint32_t lane) { return &pairs[lane]->a->place; });
    const auto place_b = gather<PlaceRow>([&](std::uint32_t lane) { return &pairs[lane]->b->place; });
    const auto extent_a = gather<ExtentRow>([&](std::uint32_t lane) { return &pairs[lane]->a->extent; });
    const auto extent_b = gather<ExtentRow>([&](std::uint32_t lane) { return &pairs[lane]->b->extent; });
    both.offset = (place_b.position - place_a.position) + (place_b.remainder - place_a.remainder);
    both.travel = (extent_a.velocity - extent_b.velocity) * seconds;
    both.slack = place_a.slack + place_b.slack;
    both.size = min(extent_a.inner_radius, extent_b.inner_radius);
    gather_solid([&](std::uint32_t lane) { return pairs[lane]->solid_a; }, both.a);
    WideSolid& b = both.b;
    if (pairs[0]->solid_b) {
        gather_solid([&](std::uint32_t lane) { return pairs[lane]->solid_b; }, b);
        b.centre += both.offset;
    } else {
        const auto turn = gather<TurnRow>([&](std::uint32_t lane) { return &pairs[lane]->b->turn; });
        b.axes = axes_of(turn.w, turn.axis);
        b.centre = both.offset;
        b.half = extent_b.half;
        b.disc = b.rounding = Wide{};
        b.corner_rows = 0;
    }
    both.a.outer_radius = place_a.outer_radius;
    b.outer_radius = place_b.outer_radius;
}

// A floor is as good as a plane to what stays well inside its edges. Near them there may be a seam.
WideSeparation separation_from_floor(const WideSolids& pair) {
    const WideVec own = to_own(pair.b.axes, pair.offset);
    const WideVec beyond = abs(own) - pair.b.half;
    const LanePick face = largest_of(beyond);
    const WideVec farthest = abs(own - to_own(pair.b.axes, pair.travel)) - pair.b.half;
    const Wide room = -max(max(face(beyond, 1), face(beyond, 2)), max(face(farthest, 1), face(farthest, 2)));
    const WideVec normal = face(pair.b.axes) * sign(face(own));
    const WideVec on_a = pair.a.support(normal);
    const Wide gap = face(beyond) - dot(on_a, normal) - pair.a.rounding;
    const Mask is_near = gap - positive_part(dot(pair.travel, normal)) * look_ahead < pair.slack;
    return {normal, gap, Wide{}, on_a, is_near, room < pair.a.outer_radius};
}

// Where a face or two round parts touch, the normal has a closed form. With it a can rolls on a plank without a tremor.
void take_true_normal(const WideSolids& pair, const FacingPart& of_a, const FacingPart& of_b, WideSeparation& found) {
    WideVec normal = normal_of_axes(pair, found.time);
    const WideVec faces[2] = {from_own(pair.a.axes, of_a.normal), -from_own(pair.b.axes, of_b.normal)};
    for (const WideVec& face : faces)
        normal = select(dot(face, found.normal) > dot(normal, found.normal), face, normal);
    const Mask is_close = dot(normal, found.normal) > found_normal_cosine;
    if (!any(is_close & found.is_near)) return;
    const Wide gap = pair.gap_along(normal, found.time);
    const Mask is_true = is_close & (gap > found.gap - gap_error / 4 * pair.size);
    found.normal = select(is_true, normal, found.normal);
    found.gap = select(is_true, gap, found.gap);
}

// Something small could stand on the part of a face that its outline leaves out.
Mask bears_on_part_of_face(const WideSolid& solid, const FacingPart& part, const WideSolid& other,
                           const WideVec& outward) {
    const WideVec own = to_own(solid.axes, other.centre - solid.centre);
    const Wide room = solid.disc - other.outer_radius;
    const Mask is_at_rim = (room > 0) & (own.x * own.x + own.z * own.z > room * room);
    return (part.lacks_corners | is_at_rim) & (dot(from_own(solid.axes, part.normal), outward) > found_normal_cosine);
}

// Four points cannot cover a round or many-sided patch. So among those that are level, the first is the one that the
// load leans towards.
WideVec tie_slant(const WideSolids& pair, const WideVec* found, int count, const WideVec& load) {
    WideVec sum{};
    Wide points{};
    for (int i = 0; i < count; ++i) {
        const Mask is_there = found[i].z < huge;
        sum += only_if(is_there, WideVec{load.x - found[i].x, load.y - found[i].y, Wide{}});
        points += only_if(is_there, wide(1));
    }
    const Wide breadth = min(pair.a.outer_radius, pair.b.outer_radius);
    const Wide lean = length(sum);
    const Mask leans = (points > static_cast<float>(most_points)) & (lean > least_lean * breadth * points);
    return select(leans, sum * (tie_slant_x / (lean + tiny)), WideVec{wide(tie_slant_x), wide(tie_slant_y), Wide{}}) *
           (pair.size / breadth);
}

WideManifold manifold_across(const WideSolids& pair, const FacingPart& of_a, const FacingPart& of_b,
                             const WideSeparation& apart) {
    const WideVec side = any_perpendicular(apart.normal);
    const WideAxes frame{side, cross(apart.normal, side), apart.normal};
    const WideVec advance = pair.travel * apart.time;
    Outline a;
    Outline b;
    set_outline(pair, of_a, frame, 1, advance, a);
    set_outline(pair, of_b, frame, -1, advance, b);
    WideVec found[2 * most_outline_corners + 3];
    const Wide radii =
        only_if(a.is_line, pair.a.disc + pair.a.rounding) + only_if(b.is_line, pair.b.disc + pair.b.rounding);
    const Alongside alongside = alongside_limits(radii, apart.gap, pair.size);
    WideVec* end = clip_edges(a, b, 1, pair.size, alongside, found + 1);
    end = clip_edges(b, a, -1, pair.size, alongside, end);

    // The nearest point counts where the outlines miss it, as they do where two corners meet.
    const WideVec on_a = to_own(frame, apart.on_a);
    const Mask by_b = (b.count <= 2) & (b.count < a.count);
    const WideVec nearest =
        select(by_b, nearest_on_line(b, on_a), select(a.count <= 2, nearest_on_line(a, on_a), on_a));
    Wide lowest = wide(huge);
    for (const WideVec* point = found + 1; point != end; ++point) lowest = min(point->z, lowest);
    const Wide tolerance = contact_tolerance * pair.size;
    const Mask is_missed = lowest > apart.gap + 2 * gap_error * pair.size;
    found[0] = {nearest.x, nearest.y, select(is_missed, apart.gap, wide(huge))};

    const Wide closing = dot(pair.travel, apart.normal);
    const Wide margin = pair.slack + positive_part(closing) * (look_ahead - apart.time);
    const int count = static_cast<int>(end - found);
    const WideVec slant = tie_slant(pair, found, count, to_own(frame, pair.last_load));
    WideVec kept[most_points];
    WideManifold manifold{
        apart.normal, keep_four(found, count, margin, tolerance, slant.x, slant.y, kept), pair.offset - advance, {}};

    // Arms are those of the meeting, and gaps those of the step's start.
    const Wide height = on_a.z + pair.a.rounding + 0.5F * apart.gap;
    for (std::uint32_t i = 0; i < most_points; ++i) {
        const Wide gap = max(kept[i].z, apart.gap);
        manifold.points[i] = {from_own(frame, {kept[i].x, kept[i].y, height}),
                              select(apart.time > 0, positive_part(gap + closing * apart.time), gap)};
    }
    return manifold;
}

void collide_lanes(const ConvexPair* const* pairs, float seconds) {
    WideSolids both;
    gather_solids(pairs, seconds, both);
    const bool is_on_floor = !pairs[0]->solid_b;
    const auto push = gather<PushRow>([&](std::uint32_t lane) { return &pairs[lane]->last; });
    const WideVec& last = push.normal;
    both.last_load = push.load;
    WideSeparation apart = is_on_floor ? separation_from_floor(both) : separation_of(both, last);
    WideManifold found{};
    if (any(apart.is_near)) {
        const FacingPart of_a = facing_part(both.a, apart.normal);
        const FacingPart of_b = facing_part(both.b, -apart.normal);
        if (!is_on_floor) {
            take_true_normal(both, of_a, of_b, apart);
            apart.is_unsure |= bears_on_part_of_face(both.a, of_a, both.b, apart.normal) |
                               bears_on_part_of_face(both.b, of_b, both.a, -apart.normal);

            // The search finds the least overlap near its first guess, which without a last normal may not be the
            // least.
            apart.is_unsure |= (dot(last, last) == 0) & (apart.gap < -contact_tolerance * both.size);
        }
        found = manifold_across(both, of_a, of_b, apart);
    }
    const Mask is_unsure = apart.is_unsure | (apart.gap < -deep_overlap_share * both.size);
    const Wide count = only_if(apart.is_near, select(is_unsure, wide(unsure_count), found.point_count));
    scatter<ManifoldRow>({found.normal, count, found.offset, both.size},
                         [&](std::uint32_t lane) { return &pairs[lane]->manifold->head; });
    for (std::uint32_t i = 0; i < most_points; i += 2) {
        const WidePoint* two = found.points + i;
        scatter<PointRow>({two[0].arm, two[0].gap, two[1].arm, two[1].gap},
                          [&](std::uint32_t lane) { return &pairs[lane]->manifold->points[i / 2]; });
    }
}

// Lanes past the end repeat the last pair.
void collide_convex(const ConvexPair* pairs, std::uint32_t count, float seconds) {
    for (std::uint32_t first = 0; first < count; first += lanes) {
        const ConvexPair* some[lanes];
        for (std::uint32_t lane = 0; lane < lanes; ++lane)
            some[lane] = pairs + (first + lane < count ? first + lane : count - 1);
        collide_lanes(some, seconds);
    }
}

}  // namespace
}  // namespace carom::CAROM_WIDE

template <>
const carom::ConvexKernels& carom::ConvexKernels::with_lanes<CAROM_LANES>() {
    static constexpr ConvexKernels kernels{CAROM_WIDE::collide_convex};
    return kernels;
}
