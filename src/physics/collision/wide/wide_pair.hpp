// Two bodies to a lane, as the contact tests see them, and the contacts of spheres.
#pragma once

#include "collision/wide/contact_kernels.hpp"
#include "core/wide_math.hpp"

namespace carom::CAROM_WIDE {

// Below this distance, in metres, the direction between two points is only rounding.
inline constexpr float least_distance = 1e-12F;

// Spheres with one centre part along this unit vector. It is askew, so that they do not end balanced on each other.
inline constexpr Float3 parting_direction{0.8F, 0.36F, 0.48F};

// Each is a step of Newton's method, so a few find the meeting to well within the tolerance.
inline constexpr int sphere_advances = 3;

struct WideShape {
    WideVec half;
    Wide radius;
    WideAxes axes;  // of a box
};

struct WidePair {
    WideShape a;
    WideShape b;
    WideVec offset;  // from a's centre to b's
    WideVec travel;  // of a, as b sees it, over the step
    Wide slack;
    Wide size;
};

struct WidePoint {
    WideVec arm;
    Wide gap;
};

struct WideManifold {
    WideVec normal;
    Wide point_count;
    WideVec offset;
    WidePoint points[most_points];
};

// How two shapes lie when b's centre is at some offset from a's.
struct Nearest {
    WideVec normal;
    Wide gap;
};

CAROM_INLINE Wide gap_at_end(const Nearest& nearest, const WideVec& travel) {
    return nearest.gap - positive_part(dot(travel, nearest.normal));
}

CAROM_INLINE Nearest sphere_to_sphere(const WidePair& pair, const WideVec& offset) {
    const Wide distance = length(offset);
    const WideVec normal = select(distance > least_distance, offset * (1 / (distance + tiny)), wide(parting_direction));
    return {normal, distance - pair.a.radius - pair.b.radius};
}

// From the sphere a to the box b.
CAROM_INLINE Nearest sphere_to_box(const WidePair& pair, const WideVec& offset) {
    const WideVec centre = to_own(pair.b.axes, -offset);
    const WideVec outside = clamp_within(centre, pair.b.half) - centre;
    const Wide distance = length(outside);

    // A centre inside the box leaves by the nearest face.
    const WideVec depth = pair.b.half - abs(centre);
    const Wide least = min(depth.x, min(depth.y, depth.z));
    const Mask by_y = depth.y <= least;
    const Mask by_x = (depth.x <= least) & ~by_y;
    const WideVec way = -sign(centre);
    const WideVec inward{only_if(by_x, way.x), only_if(by_y, way.y), only_if(~(by_x | by_y), way.z)};

    const Mask apart = distance > least_distance;
    return {from_own(pair.b.axes, select(apart, outside * (1 / (distance + tiny)), inward)),
            select(apart, distance, -least) - pair.a.radius};
}

// Whether the sphere a comes in over an edge of the box b, and stays level with the face behind that edge. It is then
// crossing a join from one tile to the next, and the edge is not in its way.
CAROM_INLINE Mask skims_box(const WidePair& pair) {
    const WideVec start = to_own(pair.b.axes, -pair.offset);
    const WideVec travel = to_own(pair.b.axes, pair.travel);
    const WideVec outside = start - clamp_within(start, pair.b.half);
    const WideVec clearance = abs(outside) - WideVec{pair.a.radius, pair.a.radius, pair.a.radius};
    const WideVec closing = -sign(start) * travel;
    const Wide tolerance = pair.size * contact_tolerance;
    const Wide inward = -dot(outside, travel);
    const auto skims = [&](Wide out, Wide gap, Wide closes) {
        const Wide aside_squared = dot(outside, outside) - out * out;
        const Wide along_face = inward - abs(out) * closes;
        return (gap - positive_part(closes) > -tolerance) & (along_face > 0) & (aside_squared > 0) &
               (along_face * along_face > aside_squared * tolerance * tolerance);
    };
    return skims(outside.x, clearance.x, closing.x) | skims(outside.y, clearance.y, closing.y) |
           skims(outside.z, clearance.z, closing.z);
}

// The one point of the sphere a. Its normal is taken where the two will meet, not where they are now, or a body would
// bounce off one that it is only going to pass.
template <class Probe>
CAROM_INLINE WideManifold sphere_manifold(const WidePair& pair, const Probe& probe) {
    Nearest nearest = probe(pair, pair.offset);
    const Wide tolerance = pair.size * contact_tolerance;
    Wide closing = dot(pair.travel, nearest.normal);
    const Mask advances = (nearest.gap > 0) & (closing > nearest.gap + tolerance);
    Wide time{};
    if (any(advances)) {
        for (int round = 0; round < sphere_advances; ++round) {
            const Wide more = positive_part(nearest.gap + tolerance) / max(closing, wide(tiny));
            time = select(advances & (closing > 0), min(time + more, wide(1)), time);
            const Nearest later = probe(pair, pair.offset - pair.travel * time);
            nearest = {select(advances, later.normal, nearest.normal), select(advances, later.gap, nearest.gap)};
            closing = dot(pair.travel, nearest.normal);
        }
    }
    const WideVec arm = nearest.normal * pair.a.radius;
    const Wide gap = select(advances, positive_part(nearest.gap + closing * time), nearest.gap);

    // b's arm ends on b's own surface.
    const WideVec offset = pair.offset - only_if(advances, pair.travel * time) - nearest.normal * nearest.gap;
    return {nearest.normal, only_if(gap - positive_part(closing) < pair.slack, wide(1)), offset, {{arm, gap}}};
}

}  // namespace carom::CAROM_WIDE
