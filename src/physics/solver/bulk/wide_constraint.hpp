// How a batch's constraints lie in memory, and the steps that all passes over them share.
//
// A constraint limits the relative speed along a direction d at a point with arms r_a and r_b. Each body's spin is kept
// as w = √I ω in its own axes, so with the angular Jacobian u = (r × d) / √I in those axes the speed is
//
//     (v_a − v_b)·d + u_a·w_a − u_b·w_b.
//
// An impulse λ d on b adds λ d / m_b to v_b and λ u_b to w_b, and the opposite for a. It lowers the speed by k λ, where
// k = 1/m_a + 1/m_b + u_a·u_a + u_b·u_b is d·K d for the K of dynamics/response.hpp. The effective mass is 1 / k.
#pragma once

#include "core/wide_math.hpp"
#include "solver/bulk/solver_kernels.hpp"

namespace carom::CAROM_WIDE {

// Near the smallest normal float. The inverse of much less would overflow.
inline constexpr float least_divisor = 1e-37F;

// Of a 2 × 2 response scaled to unit trace. Below this it is only rounding.
inline constexpr float least_determinant = 1e-6F;

// How the spins of a and b enter one relative speed.
struct AngularJacobian {
    WideVec a;
    WideVec b;
};

struct PlaneValues {
    Wide first;
    Wide second;
};

// Two directions across the normal that are solved together.
struct PlaneConstraint {
    AngularJacobian first;
    AngularJacobian second;
    Wide mass_first;  // the inverse of their response, a symmetric matrix
    Wide mass_mixed;
    Wide mass_second;
    Wide impulse_first;
    Wide impulse_second;
};

// Friction acts once, at the middle of the patch of points.
struct PatchConstraint {
    WideVec tangent;
    PlaneConstraint friction;
    Wide mu;
    Wide slip_kept;
    PlaneValues slid;    // how far, in this step
    PlaneValues spring;  // the impulse of the spring across the normal
    Wide firmness;       // as in SolvedRow
};

struct PointConstraint {
    AngularJacobian jacobian;
    Wide mass;  // effective; zero where the lane has no such point
    Wide first_gap;
    Wide gap;
    Wide impulse;
};

struct TwistConstraint {
    AngularJacobian jacobian;
    Wide mass;
    Wide radius;
    Wide impulse;
};

struct RollingConstraint {
    PlaneConstraint plane;
    Wide arm;
};

static_assert(sizeof(PatchConstraint) == patch_packs * sizeof(Wide) &&
              sizeof(PointConstraint) == point_packs * sizeof(Wide));
static_assert(sizeof(TwistConstraint) == twist_packs * sizeof(Wide) &&
              sizeof(RollingConstraint) == rolling_packs * sizeof(Wide));

// As many of a batch's contacts as fit in a vector.
struct Slice {
    const Batch& batch;
    std::uint32_t first_lane;
    WideVec& normal;
    PointConstraint* points;
    PatchConstraint& patch;
    TwistConstraint* twist;      // only with several points
    RollingConstraint* rolling;  // only if the batch rolls

    CAROM_INLINE std::uint32_t slot_a(std::uint32_t lane) const { return batch.a[first_lane + lane]; }
    CAROM_INLINE std::uint32_t slot_b(std::uint32_t lane) const { return batch.b[first_lane + lane]; }
    CAROM_INLINE const Manifold& manifold(std::uint32_t lane) const { return *batch.manifolds[first_lane + lane]; }
    CAROM_INLINE Wide of(const Pack& pack) const { return load(pack.lane + first_lane); }
    CAROM_INLINE Mask in_use() const { return lane_numbers() < static_cast<std::int32_t>(batch.count - first_lane); }

    CAROM_INLINE float softness(const SubStep& step) const {
        return batch.against_static ? step.wall_softness : step.softness;
    }

    CAROM_INLINE void add(Pack& sums, Mask where, Wide values) const {
        store(sums.lane + first_lane, of(sums) + only_if(where & in_use(), values));
    }
};

CAROM_INLINE Slice slice_of(const Batch& batch, std::uint32_t first_lane) {
    const std::uintptr_t before = first_lane / lanes;
    Wide* along = reinterpret_cast<Wide*>(batch.normal_rows) + before * batch.normal_row_count;
    Wide* across = reinterpret_cast<Wide*>(batch.friction_rows) + before * batch.friction_row_count;
    return {batch,
            first_lane,
            *reinterpret_cast<WideVec*>(along),
            reinterpret_cast<PointConstraint*>(along + normal_packs),
            *reinterpret_cast<PatchConstraint*>(across),
            reinterpret_cast<TwistConstraint*>(across + patch_packs),
            reinterpret_cast<RollingConstraint*>(across + patch_packs + (batch.point_count > 1 ? twist_packs : 0))};
}

template <class Visit>
CAROM_INLINE void for_each_slice(const Batch& batch, const Visit& visit) {
    for (std::uint32_t first = 0; first < pack_size && first < batch.count; first += lanes)
        visit(slice_of(batch, first));
}

// Calls visit with arrays of two slices, or of one if it is the last.
template <class Visit>
CAROM_INLINE void for_slices_in_twos(const Batch& batch, const Visit& visit) {
    for (std::uint32_t first = 0; first < pack_size && first < batch.count; first += 2 * lanes) {
        if (lanes < pack_size && first + lanes < batch.count) {
            const Slice two[] = {slice_of(batch, first), slice_of(batch, first + lanes)};
            visit(two);
        } else {
            const Slice one[] = {slice_of(batch, first)};
            visit(one);
        }
    }
}

// The velocities of a slice's bodies, or their displacements. Speeds are a's less b's, and impulses act on b.
struct MotionPair {
    MotionRow<Wide> a;
    MotionRow<Wide> b;

    CAROM_INLINE WideVec linear() const { return a.linear - b.linear; }
    CAROM_INLINE Wide angular(const AngularJacobian& jacobian) const {
        return dot(jacobian.a, a.angular) - dot(jacobian.b, b.angular);
    }
    CAROM_INLINE Wide inverse_mass() const { return a.inverse_mass + b.inverse_mass; }

    CAROM_INLINE void apply_linear(const WideVec& impulse) {
        a.linear -= impulse * a.inverse_mass;
        b.linear += impulse * b.inverse_mass;
    }

    CAROM_INLINE void apply_angular(const AngularJacobian& jacobian, Wide impulse) {
        a.angular -= jacobian.a * impulse;
        b.angular += jacobian.b * impulse;
    }
};

CAROM_INLINE PlaneValues slip_of(const MotionPair& pair, const PlaneConstraint& plane, const WideVec& first,
                                 const WideVec& second) {
    return {dot(pair.linear(), first) + pair.angular(plane.first),
            dot(pair.linear(), second) + pair.angular(plane.second)};
}

template <template <class> class Row, class RowOfSlot>
CAROM_INLINE Row<Wide> gather_a(const Slice& slice, const RowOfSlot& row_of) {
    return gather<Row>([&](std::uint32_t lane) { return row_of(slice.slot_a(lane)); });
}

// A static body is all zeros.
template <template <class> class Row, class RowOfSlot>
CAROM_INLINE Row<Wide> gather_b(const Slice& slice, const RowOfSlot& row_of) {
    if (slice.batch.against_static) return Row<Wide>{WideVec{}, Wide{}, WideVec{}, Wide{}};
    return gather<Row>([&](std::uint32_t lane) { return row_of(slice.slot_b(lane)); });
}

CAROM_INLINE MotionPair gather_motions(const Slice& slice, const BulkMotion* motions) {
    const auto row_of = [&](std::uint32_t slot) { return motions + slot; };
    return {gather_a<MotionRow>(slice, row_of), gather_b<MotionRow>(slice, row_of)};
}

CAROM_INLINE void scatter_motions(const Slice& slice, const MotionPair& pair, BulkMotion* motions) {
    scatter<MotionRow>(pair.a, [&](std::uint32_t lane) { return motions + slice.slot_a(lane); });
    if (slice.batch.against_static) return;
    scatter<MotionRow>(pair.b, [&](std::uint32_t lane) { return motions + slice.slot_b(lane); });
}

// A slice's manifolds. Points that a lane lacks have no arm.
struct WideContact {
    ManifoldRow<Wide> head;
    WideVec arms[most_points];
    Wide gaps[most_points];

    CAROM_INLINE Mask has(std::uint32_t point) const { return head.point_count > static_cast<float>(point); }
};

CAROM_INLINE void gather_contact(const Slice& slice, WideContact& contact) {
    contact.head = gather<ManifoldRow>([&](std::uint32_t lane) { return &slice.manifold(lane).head; });
    for (std::uint32_t i = 0; i < slice.batch.point_count; i += 2) {
        const auto two = gather<PointRow>([&](std::uint32_t lane) { return &slice.manifold(lane).points[i / 2]; });
        contact.arms[i] = only_if(contact.has(i), two.first_arm);
        contact.gaps[i] = select(contact.has(i), two.first_value, wide(huge));
        contact.arms[i + 1] = only_if(contact.has(i + 1), two.second_arm);
        contact.gaps[i + 1] = select(contact.has(i + 1), two.second_value, wide(huge));
    }
}

// Each body's own axes over the roots of its moments. They turn a torque in world axes into an angular Jacobian.
struct InverseMasses {
    WideAxes a;
    WideAxes b;
    Wide inverse_mass;  // of both

    CAROM_INLINE AngularJacobian about(const WideVec& axis) const { return {to_own(a, axis), to_own(b, axis)}; }

    CAROM_INLINE AngularJacobian at(const WideVec& arm, const WideVec& offset, const WideVec& direction) const {
        return {to_own(a, cross(arm, direction)), to_own(b, cross(arm - offset, direction))};
    }
};

CAROM_INLINE WideAxes scaled_axes(const TurnRow<Wide>& turn) {
    const WideAxes axes = axes_of(turn.w, turn.axis);
    return {axes.x * turn.inverse_root_inertia.x, axes.y * turn.inverse_root_inertia.y,
            axes.z * turn.inverse_root_inertia.z};
}

CAROM_INLINE InverseMasses gather_inverse_masses(const Slice& slice, const Collider* const* colliders) {
    const auto row_of = [&](std::uint32_t slot) { return &colliders[slot]->turn; };
    const TurnRow<Wide> a = gather_a<TurnRow>(slice, row_of);
    const TurnRow<Wide> b = gather_b<TurnRow>(slice, row_of);
    return {scaled_axes(a), scaled_axes(b), a.inverse_mass + b.inverse_mass};
}

CAROM_INLINE Wide response(const AngularJacobian& u, const AngularJacobian& v) { return dot(u.a, v.a) + dot(u.b, v.b); }

CAROM_INLINE Wide inverse_or_zero(Wide x) { return only_if(x > least_divisor, 1 / x); }

CAROM_INLINE PlaneConstraint plane_constraint(const AngularJacobian& first, const AngularJacobian& second,
                                              Wide inverse_mass) {
    const Wide along_first = inverse_mass + response(first, first);
    const Wide along_second = inverse_mass + response(second, second);

    // Scaled, as the square of a mass may not fit in a float.
    const Wide scale = inverse_or_zero(along_first + along_second);
    const Wide p = along_first * scale;
    const Wide q = response(first, second) * scale;
    const Wide r = along_second * scale;
    const Wide factor = scale / max(p * r - q * q, wide(least_determinant));
    return {first, second, r * factor, -q * factor, p * factor, Wide{}, Wide{}};
}

// The factor that brings an impulse across the normal within a round limit. `unit` keeps its square within a float.
CAROM_INLINE Wide within_limit(Wide first, Wide second, Wide limit, Wide unit) {
    const Wide x = first * unit;
    const Wide y = second * unit;
    return min(limit * unit / sqrt(x * x + y * y + tiny), wide(1));
}

}  // namespace carom::CAROM_WIDE
