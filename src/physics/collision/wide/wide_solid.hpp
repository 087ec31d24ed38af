// One convex solid to a lane: how far it reaches, and which face it turns towards a direction.
#pragma once

#include "collision/wide/convex_kernels.hpp"
#include "collision/wide/wide_box_box.hpp"

namespace carom::CAROM_WIDE {

// A cylinder turns its end towards a direction that is within about 45° of its axis, and otherwise its side.
inline constexpr float end_on_cosine = 0.7F;

struct WideSolid {
    WideAxes axes;
    WideVec centre;  // from the centre of mass of the pair's a
    WideVec half;
    Wide disc;
    Wide rounding;
    Wide outer_radius;
    std::uint32_t corner_rows;  // the most in any lane
    const HullRows* hulls[lanes];
    HullRow<Wide> corners[most_corner_rows];

    // Lanes with fewer corners repeat their last.
    CAROM_INLINE void gather_corners() {
        corner_rows = 0;
        for (const HullRows* hull : hulls)
            corner_rows = hull->corner_rows > corner_rows ? hull->corner_rows : corner_rows;
        for (std::uint32_t row = 0; row < corner_rows; ++row) {
            corners[row] = gather<HullRow>([&](std::uint32_t lane) {
                const HullRows& hull = *hulls[lane];
                return hull.corners + (row < hull.corner_rows ? row : hull.corner_rows - 1);
            });
        }
    }

    // Calls take(leads, corner, index) for each corner of the hull. It leads if it is the farthest so far along `own`.
    template <class Take>
    CAROM_INLINE void scan_corners(const WideVec& own, const Take& take) const {
        Wide farthest = wide(-huge);
        const auto consider = [&](const WideVec& corner, Wide index) {
            const Wide along = dot(corner, own);
            take(along > farthest, corner, index);
            farthest = max(along, farthest);
        };
        for (std::uint32_t row = 0; row < corner_rows; ++row) {
            consider(corners[row].first, corners[row].first_number);
            consider(corners[row].second, corners[row].second_number);
        }
    }

    // The point of the core that lies farthest along a direction.
    CAROM_INLINE WideVec support(const WideVec& direction) const {
        const WideVec own = to_own(axes, direction);
        WideVec point{};
        if (corner_rows > 0) {
            scan_corners(own, [&](Mask leads, const WideVec& corner, Wide) { point = select(leads, corner, point); });
        } else {
            const Wide out = disc / sqrt(own.x * own.x + own.z * own.z + tiny);
            point = sign(own) * half + WideVec{own.x * out, Wide{}, own.z * out};
        }
        return centre + from_own(axes, point);
    }
};

// What a solid turns towards a direction: a flat face, or else the line inside a round side.
struct FacingPart {
    WideVec normal;  // of the face, in the solid's own axes; zero for a line
    Mask is_flat;
    Mask lacks_corners;  // see most_outline_corners
    const HullFaceRows* faces[lanes];
};

// Of the two faces along the most level edge at the leading corner, the more level. So it holds the part that leads, be
// that a corner, an edge or a face.
CAROM_INLINE FacingPart facing_hull_face(const WideSolid& solid, const WideVec& own) {
    Wide leader{};
    solid.scan_corners(own, [&](Mask leads, const WideVec&, Wide index) { leader = select(leads, index, leader); });
    const HullRow<float>* fans[lanes];
    std::uint32_t counts[lanes];
    std::uint32_t most = 0;
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
        const std::uint16_t* first = solid.hulls[lane]->first_fan + static_cast<int>(leader[lane]);
        fans[lane] = solid.hulls[lane]->fans + first[0];
        counts[lane] = first[1] - first[0];
        most = counts[lane] > most ? counts[lane] : most;
    }
    Wide least = wide(huge);
    Wide face{};
    for (std::uint32_t i = 0; i < most; ++i) {
        const auto fan = gather<HullRow>([&](std::uint32_t lane) { return fans[lane] + (i < counts[lane] ? i : 0); });
        const Wide steepness = abs(dot(fan.first, own));
        face = select(steepness < least, select(dot(fan.second, own) < 0, fan.second_number, fan.first_number), face);
        least = min(steepness, least);
    }
    FacingPart part;
    for (std::uint32_t lane = 0; lane < lanes; ++lane)
        part.faces[lane] = solid.hulls[lane]->faces + static_cast<int>(face[lane]);
    const auto head = gather<HullRow>([&](std::uint32_t lane) { return &part.faces[lane]->head; });
    part.normal = head.first;
    part.lacks_corners = head.second_number > head.first_number;
    part.is_flat = ~Mask{};
    return part;
}

CAROM_INLINE LanePick largest_of(const WideVec& v) { return {v.x > max(v.y, v.z), v.y >= v.z}; }

inline FacingPart facing_part(const WideSolid& solid, const WideVec& direction) {
    const WideVec own = to_own(solid.axes, direction);
    if (solid.corner_rows > 0) return facing_hull_face(solid, own);
    const Mask is_box = solid.half.x > 0;
    const Mask is_end = (solid.disc > 0) & (abs(own.y) > end_on_cosine);
    const WideVec axis = select(is_box, largest_of(abs(own))(unit_axes()), only_if(is_end, unit_axes().y));
    return {axis * sign(own), is_box | is_end, Mask{}, {}};
}

// Two solids, as the step begins.
struct WideSolids {
    WideSolid a;
    WideSolid b;
    WideVec offset;  // between the centres of mass
    WideVec travel;  // of a, as b sees it, over the step
    WideVec last_load;
    Wide slack;
    Wide size;

    // Along a unit direction, once a has gone that share of its travel.
    Wide gap_along(const WideVec& normal, Wide time) const {
        return dot(b.support(-normal) - a.support(normal) - travel * time, normal) - (a.rounding + b.rounding);
    }
};

}  // namespace carom::CAROM_WIDE
