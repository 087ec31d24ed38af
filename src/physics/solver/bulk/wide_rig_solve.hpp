// Finds the impulses of all a rig's rigid rows at once, by factoring their response matrix as L D Lᵀ. In the order of
// rig_pattern.hpp the work grows only with the length of a chain, and no ratio of masses slows it.
//
// Limits are found by an active set: a rope that would push is let go, and one that would stretch is taken in.
#pragma once

#include "solver/bulk/wide_rig_rows.hpp"

namespace carom::CAROM_WIDE {

// A row that earlier ones leave less than this share of its response only repeats them, and takes no part.
inline constexpr double least_pivot_share = 1e-8;

// A row that would have to move this many times its rig's mass is close to locking, as in a bridge pulled straight. Its
// tension would have no bound, so it is let stretch a little.
inline constexpr double most_leverage = 10;

// What is left over after this many changes to the active set waits for the next pass.
inline constexpr int most_limit_rounds = 6;

// In m/s. A limit that closes no faster than this beyond its target is not taken in.
inline constexpr double limit_leeway = 1e-9;

CAROM_INLINE void assemble(const Rig& rig) {
    const RigShape& shape = rig.shape;
    for (std::uint32_t index = 0; index < shape.columns.count; ++index) {
        const std::uint32_t row = shape.columns.items[index].row;
        Real response{};
        for (std::uint32_t side = 0; side < 2; ++side) {
            const std::uint32_t node = shape.rows.items[row].nodes[side];
            const RealSextet& own = rig.rows[row].sides[side];
            if (rig.yields(node)) response += dot(own, rig.nodes[node].yielded(own));
        }
        rig.columns[index].response = rig.columns[index].pivot = response;
    }
    for (std::uint32_t entry = 0; entry < shape.entries.count; ++entry) rig.entries[entry] = Real{};
    for (std::uint32_t index = 0; index < shape.couplings.count; ++index) {
        const RowCoupling& both = shape.couplings.items[index];
        const NodeLanes& node = rig.nodes[shape.rows.items[both.rows[0]].nodes[both.sides[0]]];
        const RealSextet& first = rig.rows[both.rows[0]].sides[both.sides[0]];
        const RealSextet& second = rig.rows[both.rows[1]].sides[both.sides[1]];
        rig.entries[both.entry] += dot(first.linear, second.linear) * node.linear_give +
                                   dot(first.angular, second.angular) * node.angular_give;
    }
}

[[gnu::flatten]] [[gnu::noinline]] inline void factor(const Rig& rig) {
    assemble(rig);
    const FactorColumn* columns = rig.shape.columns.items;
    const std::uint32_t* later = rig.shape.entries.items;
    for (std::uint32_t index = 0; index < rig.shape.columns.count; ++index) {
        ColumnLanes& column = rig.columns[index];
        const Flags takes_part =
            rig.rows[columns[index].row].holds & (column.pivot > least_pivot_share * column.response);
        column.softness = max(rig.whole->firm_pivot - column.pivot, Real{});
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

// Brings each row that takes part to its target.
[[gnu::flatten]] [[gnu::noinline]] inline void substitute(const Rig& rig, Flags where) {
    const FactorColumn* columns = rig.shape.columns.items;
    const std::uint32_t* later = rig.shape.entries.items;
    const std::uint32_t count = rig.shape.columns.count;
    for (std::uint32_t index = 0; index < count; ++index) {
        const std::uint32_t row = columns[index].row;
        const Real allowed = rig.rows[row].target + rig.columns[index].softness * rig.rows[row].impulse;
        rig.columns[index].value = only_if(where, rig.closing(row) - allowed);
    }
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
        rig.apply(columns[index].row, impulse);
    }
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
