// The narrow phase in vectors: the bounds of what each body may reach, the pairs that may touch, and their manifolds.
#include "collision/wide/wide_box_box.hpp"

namespace carom::CAROM_WIDE {
namespace {

constexpr float rounding_allowance = 4e-7F;  // a few times a float's precision

// A body is a sheet if its second thinnest size is this many times its thickness.
constexpr float sheet_breadth = 10;

// Sheets that fall together have no contact unless they are near. Then one that is stopped would let the next pass
// right through it, so each allows for stopping.
CAROM_INLINE Wide room_to_stop(const ExtentRow<Wide>& extent, Wide distance) {
    const WideVec& half = extent.half;
    const Wide middle = max(min(half.x, half.y), min(max(half.x, half.y), half.z));
    return only_if(middle > sheet_breadth * extent.inner_radius, min(distance, middle));
}

void measure(Collider* colliders, std::uint32_t pack_count, const Reach& reach, BoxPack* boxes) {
    const WideVec fall = wide(reach.fall);
    for (std::uint32_t first = 0; first < pack_count * pack_size; first += lanes) {
        Collider* some = colliders + first;
        auto place = gather<PlaceRow>([&](std::uint32_t lane) { return &some[lane].place; });
        const auto extent = gather<ExtentRow>([&](std::uint32_t lane) { return &some[lane].extent; });
        const auto turn = gather<TurnRow>([&](std::uint32_t lane) { return &some[lane].turn; });
        const auto spin = gather<SpinRow>([&](std::uint32_t lane) { return &some[lane].spin; });

        const WideVec travel = extent.velocity * reach.seconds;
        const Wide swing = length(spin.angular_velocity) * reach.seconds * extent.corner_radius;
        const Wide distance = length(travel);
        place.slack += length(fall) + min(swing, 2 * place.outer_radius) +
                       (distance + place.outer_radius) * (8 * rounding_allowance) + room_to_stop(extent, distance);
        scatter<PlaceRow>(place, [&](std::uint32_t lane) { return &some[lane].place; });

        const WideAxes axes = axes_of(turn.w, turn.axis);
        const WideVec corner = from_own({abs(axes.x), abs(axes.y), abs(axes.z)}, extent.half);
        BoxPack& pack = boxes[first / pack_size];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            const Wide centre = nth(place.position, axis);
            const Wide half = select(extent.corner_radius > 0, nth(corner, axis), place.outer_radius) + place.slack +
                              abs(centre) * rounding_allowance;
            store(pack.lower[axis] + first % pack_size, centre - (half + positive_part(-nth(travel, axis))));
            store(pack.upper[axis] + first % pack_size, centre + (half + positive_part(nth(travel, axis))));
        }
    }
}

struct GatheredBody {
    PlaceRow<Wide> place;
    ExtentRow<Wide> extent;
    WideShape shape;
};

template <bool IsBox>
CAROM_INLINE GatheredBody gather_body(const Collider* const* colliders) {
    const auto place = gather<PlaceRow>([&](std::uint32_t lane) { return &colliders[lane]->place; });
    const auto extent = gather<ExtentRow>([&](std::uint32_t lane) { return &colliders[lane]->extent; });
    WideAxes axes{};
    if constexpr (IsBox) {
        const auto turn = gather<TurnRow>([&](std::uint32_t lane) { return &colliders[lane]->turn; });
        axes = axes_of(turn.w, turn.axis);
    }
    return {place, extent, {extent.half, place.outer_radius, axes}};
}

// A box and a sphere come back swapped, with the sphere as a. Lanes past the end repeat the last pair.
template <PairKind Kind>
CAROM_INLINE WidePair gather_pair(const PairSpan& span, std::uint32_t first, float seconds) {
    const Collider* firsts[lanes];
    const Collider* seconds_of_pair[lanes];
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
        const SlotPair& pair = span.pairs[first + lane < span.count ? first + lane : span.count - 1];
        firsts[lane] = span.a + pair.a;
        seconds_of_pair[lane] = span.b + pair.b;
    }
    constexpr bool swapped = Kind == PairKind::box_sphere;
    const GatheredBody a = gather_body<Kind == PairKind::box_box>(swapped ? seconds_of_pair : firsts);
    const GatheredBody b = gather_body<Kind != PairKind::sphere_sphere>(swapped ? firsts : seconds_of_pair);
    return {a.shape,
            b.shape,
            (b.place.position - a.place.position) + (b.place.remainder - a.place.remainder),
            (a.extent.velocity - b.extent.velocity) * seconds,
            a.place.slack + b.place.slack,
            min(a.extent.inner_radius, b.extent.inner_radius)};
}

template <PairKind Kind>
CAROM_INLINE Nearest probe_sphere(const WidePair& pair, const WideVec& offset) {
    if constexpr (Kind == PairKind::sphere_sphere) return sphere_to_sphere(pair, offset);
    return sphere_to_box(pair, offset);
}

template <PairKind Kind>
[[gnu::flatten]] std::uint32_t cull_kind(const PairSpan& span, float seconds) {
    std::uint32_t kept = 0;
    for (std::uint32_t first = 0; first < span.count; first += lanes) {
        const WidePair pair = gather_pair<Kind>(span, first, seconds);
        const Wide gap = Kind == PairKind::box_box ? box_gap_at_end(pair)
                                                   : gap_at_end(probe_sphere<Kind>(pair, pair.offset), pair.travel);
        const std::uint32_t near = bits(gap < pair.slack);
        const std::uint32_t count = span.count - first < lanes ? span.count - first : lanes;
        for (std::uint32_t lane = 0; lane < count; ++lane) {
            span.pairs[kept] = span.pairs[first + lane];
            kept += near >> lane & 1;
        }
    }
    return kept;
}

template <PairKind Kind>
CAROM_INLINE WideManifold manifold_of(const WidePair& pair) {
    if constexpr (Kind == PairKind::box_box) return box_manifold(pair);
    WideManifold manifold = sphere_manifold(
        pair, [](const WidePair& both, const WideVec& offset) { return probe_sphere<Kind>(both, offset); });
    if constexpr (Kind != PairKind::sphere_sphere)
        manifold.point_count = only_if(~skims_box(pair), manifold.point_count);
    if constexpr (Kind == PairKind::box_sphere) {
        manifold.points[0].arm -= manifold.offset;
        manifold.normal = -manifold.normal;
        manifold.offset = -manifold.offset;
    }
    return manifold;
}

template <PairKind Kind>
[[gnu::flatten]] void collide_kind(const PairSpan& span, float seconds, Manifold* manifolds) {
    for (std::uint32_t first = 0; first < span.count; first += lanes) {
        const WidePair pair = gather_pair<Kind>(span, first, seconds);
        const WideManifold found = manifold_of<Kind>(pair);
        Manifold* out = manifolds + first;
        scatter<ManifoldRow>({found.normal, found.point_count, found.offset, pair.size},
                             [&](std::uint32_t lane) { return &out[lane].head; });
        for (std::uint32_t i = 0; i < (Kind == PairKind::box_box ? most_points : 1); i += 2) {
            const WidePoint* two = found.points + i;
            scatter<PointRow>({two[0].arm, two[0].gap, two[1].arm, two[1].gap},
                              [&](std::uint32_t lane) { return &out[lane].points[i / 2]; });
        }
    }
}

std::uint32_t cull(const PairSpan& span, float seconds) {
    switch (span.kind) {
        case PairKind::sphere_sphere: return cull_kind<PairKind::sphere_sphere>(span, seconds);
        case PairKind::sphere_box: return cull_kind<PairKind::sphere_box>(span, seconds);
        case PairKind::box_sphere: return cull_kind<PairKind::box_sphere>(span, seconds);
        case PairKind::box_box:
        case PairKind::general: break;  // judged by their bounding boxes
    }
    return cull_kind<PairKind::box_box>(span, seconds);
}

void collide(const PairSpan& span, float seconds, Manifold* manifolds) {
    switch (span.kind) {
        case PairKind::sphere_sphere: return collide_kind<PairKind::sphere_sphere>(span, seconds, manifolds);
        case PairKind::sphere_box: return collide_kind<PairKind::sphere_box>(span, seconds, manifolds);
        case PairKind::box_sphere: return collide_kind<PairKind::box_sphere>(span, seconds, manifolds);
        case PairKind::box_box: return collide_kind<PairKind::box_box>(span, seconds, manifolds);
        case PairKind::general: __builtin_trap();  // no kernel can know their shapes
    }
}

}  // namespace
}  // namespace carom::CAROM_WIDE

template <>
const carom::ContactKernels& carom::ContactKernels::with_lanes<CAROM_LANES>() {
    static constexpr ContactKernels kernels{CAROM_WIDE::measure, CAROM_WIDE::cull, CAROM_WIDE::collide};
    return kernels;
}
