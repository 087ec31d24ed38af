// Finds the impulses of all a rig's rigid rows at once, by factoring their response matrix as L D Lᵀ. In the order of
// rig_pattern.hpp the work grows only with the length of a chain, and no ratio of masses slows it.
//
// Limits are found by an active set: a rope that would push is let go, and one that would stretch is taken in.
#pragma once

#include "solver/bulk/wide_rig_rows.hpp"

namespace carom::CAROM_WIDE {

// A row that earlier ones leave less than this share of its response only repeats them, and takes no part.
inline constexpr double least_pivot_share = 1e-8;

// In a loop, a row that would have to move this many times its rig's mass is close to locking, as in a bridge pulled
// straight. Its tension would have no bound, so it gives as a spring beside a damper does, and takes the second number
// of steps to creep back. Neither depends on the count of sub-steps: if more of them made it stiffer, its tension would
// ask for more again.
inline constexpr double most_leverage = 40;
inline constexpr double creeping_steps = 8;
inline constexpr double plain_sub_steps = 4;  // the count at which its softness is the pivot that it lacks

// Its own stretch lets the loop sag away from locking, where it would snap shut. So for each such share of its size
// that it has stretched, it goes on giving up to one firm pivot more, within a limit.
inline constexpr double giving_stretch = 5e-5;
inline constexpr double most_firm_pivots = 20;

// What is left over after this many changes to the active set waits for the next pass.
inline constexpr int most_limit_rounds = 6;

// In m/s. A limit that closes no faster than this beyond its target is not taken in.
inline constexpr double limit_leeway = 1e-9;

// The rows of two point joints, or of one with itself. Their linear parts meet only along the same axis.
template <bool is_own>
CAROM_INLINE void couple_points(const Rig& rig, const RowCoupling& both) {
    const NodeLanes& node = rig.nodes[both.node];
    const Real linear = node.now.linear_scale * node.now.linear_scale * node.linear_give;
    const Real along = both.sides[0] == both.sides[1] ? linear : -linear;
#pragma GCC unroll 3
    for (std::uint32_t i = 0; i < 3; ++i) {
        const RealVec first = rig.rows[both.rows[0] + i].sides[both.sides[0]].angular * node.angular_give;
        Real* entry = rig.entries + both.entries[i];
#pragma GCC unroll 3
        for (std::uint32_t j = is_own ? i : 0; j < 3; ++j) {
            const Real angular = dot(first, rig.rows[both.rows[1] + j].sides[both.sides[1]].angular);
            (is_own && i == j ? rig.column_of(both.rows[0] + i).response : *entry++) +=
                i == j ? angular + along : angular;
        }
    }
}

[[gnu::flatten]] [[gnu::noinline]] inline void assemble(const Rig& rig) {
    const RigShape& shape = rig.shape;
    for (std::uint32_t index = 0; index < shape.columns.count; ++index) rig.columns[index].response = Real{};
    for (std::uint32_t entry = 0; entry < shape.entries.count; ++entry) rig.entries[entry] = Real{};
    for (std::uint32_t index = 0; index < shape.couplings.count; ++index) {
        const RowCoupling both = shape.couplings.items[index];
        const bool is_own = both.rows[0] == both.rows[1];
        if (both.counts[0] == 3 && both.counts[1] == 3) {
            is_own ? couple_points<true>(rig, both) : couple_points<false>(rig, both);
            continue;
        }
        for (std::uint32_t i = 0; i < both.counts[0]; ++i) {
            const RealSextet first = rig.nodes[both.node].yielded(rig.rows[both.rows[0] + i].sides[both.sides[0]]);
            Real* entry = is_own ? &rig.column_of(both.rows[0]).response : rig.entries + both.entries[i];
            for (std::uint32_t j = 0; j < both.counts[1]; ++j)
                entry[j] += dot(first, rig.rows[both.rows[1] + j].sides[both.sides[1]]);
        }
    }
    for (std::uint32_t index = 0; index < shape.columns.count; ++index)
        rig.columns[index].pivot = rig.columns[index].response;
}

CAROM_INLINE Real softness_of(const Rig& rig, std::uint32_t row, Real pivot) {
    const Real stretch = abs(rig.rows[row].gap) / (giving_stretch * rig.joint_of(row).given.size);
    const Real lack = max(rig.whole->firm_pivot - pivot / min(1 + stretch, real(most_firm_pivots)), Real{});
    return lack * (rig.pack.step_seconds / (plain_sub_steps * rig.pack.seconds));
}

[[gnu::flatten]] [[gnu::noinline]] inline void factor(const Rig& rig) {
    assemble(rig);
    const FactorColumn* columns = rig.shape.columns.items;
    const std::uint32_t* later = rig.shape.entries.items;
    for (std::uint32_t index = 0; index < rig.shape.columns.count; ++index) {
        ColumnLanes& column = rig.columns[index];
        const Flags takes_part =
            rig.rows[columns[index].row].holds & (column.pivot > least_pivot_share * column.response);
        column.softness =
            rig.shape.has_loop ? only_if(takes_part, softness_of(rig, columns[index].row, column.pivot)) : Real{};
        const Real inverse_pivot = column.pivot = only_if(takes_part, 1 / (column.pivot + column.softness));
        const IndexRange own = columns[index].entries;
        for (std::uint32_t entry = own.first; entry < own.end; ++entry) {
            const Real share = rig.entries[entry] * inverse_pivot;
            rig.columns[later[entry]].pivot -= share * rig.entries[entry];
            std::uint32_t place = columns[later[entry]].entries.first;
            for (std::uint32_t other = entry + 1; other < own.end; ++other) {
                while (later[place] != later[other]) ++place;
                rig.entries[place] -= share * rig.entries[other];
            }
            rig.entries[entry] = share;
        }
    }
}

// Each column's value must be the closing speed that its row is to lose.
[[gnu::flatten]] [[gnu::noinline]] inline void take_off_speeds(const Rig& rig) {
    const FactorColumn* columns = rig.shape.columns.items;
    const std::uint32_t* later = rig.shape.entries.items;
    const std::uint32_t count = rig.shape.columns.count;
    for (std::uint32_t index = 0; index < count; ++index) {
        const Real value = rig.columns[index].value;
        for (std::uint32_t entry = columns[index].entries.first; entry < columns[index].entries.end; ++entry)
            rig.columns[later[entry]].value -= rig.entries[entry] * value;
    }
    for (std::uint32_t index = count; index-- > 0;) {
        Real impulse = rig.columns[index].value * rig.columns[index].pivot;
        for (std::uint32_t entry = columns[index].entries.end; entry-- > columns[index].entries.first;)
            impulse -= rig.entries[entry] * rig.columns[later[entry]].value;
        rig.columns[index].value = impulse;
        rig.rows[columns[index].row].impulse += impulse;
    }
    rig.apply_all([&](std::uint32_t row) { return rig.column_of(row).value; });
}

// The closing speed that a row which gives is allowed beyond its target. The pass before the bodies moved saw only
// its own share of the impulse, and this one must agree with it under a steady load.
CAROM_INLINE Real giving_speed(const Rig& rig, const RowLanes& row, const ColumnLanes& column) {
    const PackLanes& whole = *rig.whole;
    const Real creep = 1 / (1 + column.softness * (plain_sub_steps * creeping_steps) / whole.firm_pivot);
    const Real impulse = row.impulse - only_if(whole.first_share < 1, row.noted);
    return only_if(column.softness > 0, column.softness * impulse + row.error * creep - row.mending);
}

// Brings each row that takes part to its target.
[[gnu::flatten]] [[gnu::noinline]] inline void substitute(const Rig& rig, Flags where) {
    rig.for_closings([&](std::uint32_t index, Real closing) {
        const RowLanes& row = rig.rows[index];
        ColumnLanes& column = rig.column_of(index);
        column.value =
            only_if(where, closing - row.target - (rig.shape.has_loop ? giving_speed(rig, row, column) : Real{}));
    });
    take_off_speeds(rig);
}

// Returns the lanes in which the active set changed.
CAROM_INLINE Flags review_limits(const Rig& rig, Flags where, bool may_take_in) {
    Flags changed{};
    rig.for_rigid_rows([&](std::uint32_t index, RowLanes& row, bool is_limit) {
        if (!is_limit) return;
        const Flags pushes = where & (row.impulse < 0);
        const Flags stretches =
            may_take_in ? where & row.may_hold & ~row.holds & (rig.closing(index) > row.target + limit_leeway)
                        : Flags{};
        rig.apply(index, only_if(pushes, -row.impulse));
        row.impulse = only_if(~pushes, row.impulse);
        row.holds = (row.holds & ~pushes) | stretches;
        changed |= pushes | stretches;
    });
    return changed;
}

// Without limits or events the rows that hold never change, and the factor that came with the rows serves every pass.
CAROM_INLINE bool keeps_factor(const Rig& rig) { return !rig.shape.has_limits && !rig.pack.has_events; }

// It changes nothing in the other lanes, so that no rig depends on which others share its vector.
[[gnu::flatten]] [[gnu::noinline]] inline void solve_rows(const Rig& rig, Flags where) {
    if (rig.shape.has_limits) review_limits(rig, where, true);
    for (int round = 1; any(where); ++round) {
        if (!keeps_factor(rig)) factor(rig);
        substitute(rig, where);
        if (!rig.shape.has_limits) return;
        where &= review_limits(rig, where, round < most_limit_rounds);
        if (round == most_limit_rounds) return;
    }
}

}  // namespace carom::CAROM_WIDE
