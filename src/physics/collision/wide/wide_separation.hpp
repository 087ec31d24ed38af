// Two convex solids to a lane: the direction in which they lie farthest apart, or overlap least, where they meet.
//
// This is GJK (see collision/separation.cpp). It finds the point of b − a, the set of all differences of their points,
// that is nearest to a target. Here the target moves as the search goes on. It follows a along its travel for as long
// as the best direction so far shows a gap, so fast bodies get the normal of their meeting. And where the cores touch,
// it stands back along that direction, as GJK needs it to be outside.
#pragma once

#include "collision/wide/wide_solid.hpp"

namespace carom::CAROM_WIDE {

inline constexpr int most_wide_supports = 24;

// How far apart the cores are held, as a share of the pair's size.
inline constexpr float held_apart = 0.1F;

// A gap that is still open may also be out by this share of itself.
inline constexpr float open_gap_error = 0.01F;

struct WideSeparation {
    WideVec normal;
    Wide gap;
    Wide time;       // the share of its travel that a has gone
    WideVec on_a;    // where its core is nearest
    Mask is_near;    // otherwise they cannot touch in this step
    Mask is_unsure;  // the overlap is deep, or the search did not end
};

CAROM_INLINE WideVec unit_or(const WideVec& way, const WideVec& otherwise) {
    const Wide squared = dot(way, way);
    return select(squared > tiny, way * (1 / sqrt(squared + tiny)), otherwise);
}

// The last three points of b − a that were of use, newest first, and the points of a that they came from.
class WideSimplex {
public:
    CAROM_INLINE WideSimplex(const WideVec& point, const WideVec& on_a)
        : points_{point, point, point}, on_a_{on_a, on_a, on_a} {}

    // Takes in a point, and finds the nearest to the target on the edges and triangles that meet at it.
    CAROM_INLINE void add(const WideVec& point, const WideVec& on_a, const WideVec& target) {
        const WideVec from = point - target;
        const WideVec edges[3] = {points_[0] - point, points_[1] - point, points_[2] - point};
        Wide least = wide(huge);
        Wide dropped{};
        const auto consider = [&](Mask counts, const WideVec& nearest, float drops, Wide first, Wide second) {
            const Wide distance = dot(nearest, nearest);
            const Mask is_nearer = counts & (distance < least);
            least = select(is_nearer, distance, least);
            dropped = select(is_nearer, wide(drops), dropped);
            first_ = select(is_nearer, first, first_);
            second_ = select(is_nearer, second, second_);
        };
#pragma GCC unroll 3
        for (int i = 0; i < 3; ++i) {
            const Wide share = clamp(-dot(from, edges[i]) / (dot(edges[i], edges[i]) + tiny), Wide{}, wide(1));
            consider(~Mask{}, from + edges[i] * share, i == 2 ? 1 : 2, i == 0 ? share : Wide{},
                     i == 0 ? Wide{} : share);
        }
#pragma GCC unroll 3
        for (int left_out = 0; left_out < 3; ++left_out) {
            const WideVec& u = edges[left_out == 0 ? 1 : 0];
            const WideVec& v = edges[left_out == 2 ? 1 : 2];
            const WideVec normal = cross(u, v);
            const WideVec lever = cross(from, normal * (1 / (dot(normal, normal) + tiny)));
            const Wide of_u = dot(lever, v);
            const Wide of_v = -dot(lever, u);
            consider((of_u > 0) & (of_v > 0) & (of_u + of_v < 1), from + u * of_u + v * of_v,
                     static_cast<float>(left_out), of_u, of_v);
        }
        const auto shift = [&](WideVec* three, const WideVec& newest) {
            three[2] = select(dropped == 2, three[1], three[2]);
            three[1] = select(dropped == 0, three[1], three[0]);
            three[0] = newest;
        };
        shift(points_, point);
        shift(on_a_, on_a);
        distance_ = sqrt(least);
    }

    CAROM_INLINE Wide distance() const { return distance_; }
    CAROM_INLINE WideVec nearest_on_a() const {
        return on_a_[0] + (on_a_[1] - on_a_[0]) * first_ + (on_a_[2] - on_a_[0]) * second_;
    }

    // From the target to the nearest point. It is made square to its edge or triangle, or rounding would tilt it.
    CAROM_INLINE WideVec direction(const WideVec& target) const {
        const WideVec u = points_[1] - points_[0];
        const WideVec v = points_[2] - points_[0];
        const WideVec nearest = points_[0] - target + u * first_ + v * second_;
        const WideVec edge = only_if(first_ + second_ < 1, only_if(first_ > 0, u) + only_if(second_ > 0, v));
        const WideVec normal = cross(u, v);
        const WideVec way = select((first_ > 0) & (second_ > 0), normal * sign(dot(normal, nearest)),
                                   nearest - edge * (dot(nearest, edge) / (dot(edge, edge) + tiny)));
        return unit_or(way, wide(parting_direction));
    }

private:
    WideVec points_[3];
    WideVec on_a_[3];
    Wide first_{};  // the shares of the second and third points in the nearest one
    Wide second_{};
    Wide distance_{};
};

// Between the nearest points of the two solids' y axes. It is the true normal where round sides and domes meet.
inline WideVec normal_of_axes(const WideSolids& pair, Wide time) {
    const WideVec offset = pair.b.centre - pair.a.centre - pair.travel * time;
    const WideVec& way_a = pair.a.axes.y;
    const WideVec& way_b = pair.b.axes.y;
    const Wide half_a = pair.a.half.y;
    const Wide half_b = pair.b.half.y;
    const Wide cosine = dot(way_a, way_b);
    const Wide on_a = dot(offset, way_a);
    const Wide on_b = dot(offset, way_b);
    const Wide crossing = (on_a - cosine * on_b) / max(1 - cosine * cosine, wide(parallel_sine_squared));
    const Wide along_b = clamp(cosine * clamp(crossing, -half_a, half_a) - on_b, -half_b, half_b);
    const Wide along_a = clamp(cosine * along_b + on_a, -half_a, half_a);
    return unit_or(offset + way_b * along_b - way_a * along_a, wide(parting_direction));
}

// `last_normal` is zero where there is none.
inline WideSeparation separation_of(const WideSolids& pair, const WideVec& last_normal) {
    const Wide rounding = pair.a.rounding + pair.b.rounding;
    const Wide tolerance = contact_tolerance * pair.size;
    const Wide deep = deep_overlap_share * pair.size;
    const WideVec outward = unit_or(pair.b.centre - pair.a.centre, wide(parting_direction));
    WideVec direction = unit_or(last_normal, normal_of_axes(pair, Wide{}));
    WideSeparation best{direction, wide(-huge), Wide{}, WideVec{}, ~Mask{}, Mask{}};
    WideVec on_a = pair.a.support(direction);
    WideVec point = pair.b.support(-direction) - on_a;
    WideSimplex simplex(point, on_a);
    Mask goes_on = ~Mask{};
    Mask looks = goes_on;  // once more when the gap is known, or a round part would keep a stale normal
    for (int step = 1;; ++step) {
        const Wide gap = dot(point - pair.travel * best.time, direction) - rounding;
        const Mask is_better = looks & (gap > best.gap);
        best.normal = select(is_better, direction, best.normal);
        best.gap = select(is_better, gap, best.gap);

        const Wide closing = positive_part(dot(pair.travel, best.normal));
        const Wide last_gap = best.gap - closing * (look_ahead - best.time);
        best.is_near &= ~goes_on | (last_gap < pair.slack);
        goes_on &= best.is_near;
        if (!any(goes_on)) return best;
        const Mask advances = goes_on & (best.gap > tolerance) & (last_gap < 0);
        best.time = select(advances, best.time + best.gap / (closing + tiny), best.time);
        best.gap = only_if(~advances, best.gap);

        // Standing back along a poor direction could lead to the far side of something thin.
        const Mask is_trusted = best.gap > -max(deep, rounding);
        const Wide back = select(is_trusted, positive_part(held_apart * pair.size - rounding - best.gap), deep);
        const WideVec target = pair.travel * best.time - select(is_trusted, best.normal, outward) * back;
        simplex.add(point, on_a, target);
        best.on_a = select(goes_on, simplex.nearest_on_a(), best.on_a);
        const Wide error = simplex.distance() - (best.gap + rounding + back);
        looks = goes_on;
        goes_on &= ~(is_trusted & (error < gap_error * pair.size + open_gap_error * positive_part(best.gap)));
        if (step == most_wide_supports) {
            best.is_unsure = goes_on & ~(is_trusted & (error < tolerance));
            goes_on = Mask{};
        }
        direction = simplex.direction(target);
        on_a = pair.a.support(direction);
        point = pair.b.support(-direction) - on_a;
    }
}

}  // namespace carom::CAROM_WIDE
