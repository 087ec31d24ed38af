// Sudden changes in a rig's motion, which are passed through its joints at once and stay out of their loads.
#pragma once

#include "solver/bulk/wide_rig_contacts.hpp"
#include "solver/bulk/wide_rig_solve.hpp"

namespace carom::CAROM_WIDE {

// A limit within this share of its joint's size is taut.
inline constexpr double taut_share = 1e-6;

CAROM_INLINE Flags is_taut(const Rig& rig, std::uint32_t row) {
    return rig.rows[row].gap <= taut_share * rig.joint_of(row).given.size;
}

CAROM_INLINE Real twice_energy(const Rig& rig) {
    Real sum{};
    rig.for_yielding_nodes([&](const NodeLanes& node) { sum += dot(node.now.motion, node.now.motion); });
    return sum;
}

CAROM_INLINE void note_impulses(const Rig& rig) {
    const auto news = [&](std::uint32_t index) {
        RowLanes& row = rig.rows[index];
        const Real impulse = row.impulse - row.noted;
        row.noted = row.impulse;
        return impulse;
    };
    rig.for_rigid_joints(
        [&](std::uint32_t first, const JointShape& joint) {
            if (!rig.yields(joint.nodes[0]) || !rig.yields(joint.nodes[1])) {
                for (std::uint32_t row = first; row < joint.rows.end; ++row) rig.note(row, news(row));
                return;
            }
            RealVec& total = rig.joint_of(first).result.impulse;
            total = total -
                    RealVec{news(first), news(first + 1), news(first + 2)} * rig.nodes[joint.nodes[0]].now.linear_scale;
        },
        [&](std::uint32_t row) { rig.note(row, news(row)); });
}

CAROM_INLINE void keep_motions(const Rig& rig) {
    for (std::uint32_t index = 0; index < rig.shape.nodes.count; ++index)
        rig.nodes[index].start = rig.nodes[index].now.motion;
}

// Writes a jolt into the rig's data. The motions before it must have been kept.
[[gnu::noinline]] inline void show_jolt(const Rig& rig, std::uint32_t lane) {
    const RigData& data = rig.pack.rigs[lane];
    for (std::uint32_t index = 0; index < rig.shape.nodes.count; ++index) {
        get_lane(rig.nodes[index].now, lane, data.nodes[index]);
        get_lane(rig.nodes[index].start, lane, data.motions_before[index]);
    }
    for (std::uint32_t index = 0; index < rig.shape.joints.count; ++index) {
        const JointShape& joint = rig.shape.joints.items[index];
        RealVec on_a{};
        for (std::uint32_t row = joint.rows.first; row < joint.rows.end; ++row) {
            const RowShape& of = rig.shape.rows.items[row];
            const Real impulse = of.sort < RowSort::spring ? rig.rows[row].impulse : Real{};
            if (of.acts_on_a) on_a = on_a - rig.rows[row].sides[0].linear * impulse;
            data.row_forces[row] = impulse[lane] + 0.0;
        }
        get_lane(on_a * (1 / rig.nodes[joint.nodes[0]].now.linear_scale), lane, data.results[index].force);
    }
}

// Of the joints that were to strike, those that did give an impulse.
[[gnu::noinline]] inline void note_jerks(const Rig& rig, std::uint32_t sub_step) {
    const RigPack& pack = rig.pack;
    Flags is_shown{};
    for (std::uint32_t index = 0; index < rig.shape.joints.count; ++index) {
        const IndexRange rows = rig.shape.joints.items[index].rows;
        if (!any(rig.joints[index].strikes)) continue;
        Flags gave{};
        for (std::uint32_t row = rows.first; row < rows.end; ++row) gave |= rig.rows[row].impulse != 0;
        for (std::uint32_t lane = 0; lane < pack.count; ++lane) {
            if ((gave & rig.joints[index].strikes)[lane] == 0) continue;
            if (pack.is_recorded && is_shown[lane] == 0) show_jolt(rig, lane);
            is_shown[lane] = -1;
            pack.note_jerk(pack.context, pack.rigs[lane].number, index, sub_step * pack.seconds);
        }
    }
}

// Whether any row closes by more than rounding, as after an edit or an impact in the exact solver.
CAROM_INLINE Flags is_unsettled(const Rig& rig) {
    Real fastest{};
    rig.for_closings([&](std::uint32_t, Real closing) { fastest = max(fastest, abs(closing)); });
    return fastest > limit_leeway;
}

// Takes away the motion that the joints forbid, and jerks each rope that would go taut within the sub-step.
CAROM_INLINE void jolt(const Rig& rig, Flags where, std::uint32_t sub_step) {
    if (!any(where) && !rig.shape.has_limits) return;
    for (std::uint32_t index = 0; index < rig.shape.joints.count; ++index) rig.joints[index].strikes = Flags{};
    Flags strikes{};
    rig.for_rigid_rows([&](std::uint32_t index, RowLanes& row, bool is_limit) {
        JointLanes& joint = rig.joint_of(index);
        row.impulse = row.noted = row.target = row.mending = row.error = Real{};
        row.holds = joint.acts;
        if (!is_limit) {
            if (rig.pack.has_events)
                strikes |= joint.strikes |= joint.begins & (abs(rig.closing(index)) > rig.pack.grip_speed);
            return;
        }
        const Real closing = rig.closing(index);
        // The least speed of an impact is at least what gravity adds in a sub-step.
        const double least = rig.pack.impact_speed;
        const Flags jerks = joint.acts & (closing > least) & (row.gap < (closing + least) * rig.pack.seconds);
        row.target = only_if(jerks, -joint.given.e * closing);
        row.holds = jerks | (row.load > 0);
        row.may_hold = row.holds | (joint.acts & is_taut(rig, index));
        strikes |= joint.strikes |= jerks;
    });
    where |= strikes;
    if (!any(where)) return;
    RigSums<Real>& sums = rig.whole->sums;
    const Real before = twice_energy(rig);
    const Real work = sums.force_work;
    if (any(strikes)) keep_motions(rig);
    solve_rows(rig, where);
    note_impulses(rig);
    sums.jolt_loss += (before - twice_energy(rig)) * 0.5 + (sums.force_work - work);
    if (any(strikes)) note_jerks(rig, sub_step);
}

// The hit's lane, and those that repeat it.
CAROM_INLINE Flags lanes_of(const RigPack& pack, const RigHit& hit) {
    Flags own{};
    for (std::uint32_t lane = 0; lane < real_lanes; ++lane)
        own[lane] = pack.rigs[lane].number == pack.rigs[hit.lane].number ? -1 : 0;
    return own;
}

// What the impulse would add to the motion of the hit's first or second body, were that free.
CAROM_INLINE RealSextet free_change(const Rig& rig, const RigHit& hit, std::uint32_t body,
                                    const Triple<double>& impulse, Flags where) {
    const auto sum = [&](Triple<double> Sextet<double>::*part) {
        const auto along = [&](std::uint32_t axis, double amount) {
            const Triple<double>& unit = hit.sides[body][axis].*part;
            return RealVec{real(unit.x), real(unit.y), real(unit.z)} * only_if(where, real(amount));
        };
        return along(0, impulse.x) + along(1, impulse.y) + along(2, impulse.z);
    };
    return {sum(&Sextet<double>::linear),
            rotate(inverse(turn_so_far(rig.nodes[hit.nodes[body]])), sum(&Sextet<double>::angular))};
}

CAROM_INLINE void add_hit(const Rig& rig, const RigHit& hit, const Triple<double>& impulse, Flags where) {
    for (std::uint32_t body = 0; body < hit.count; ++body) {
        NodeLanes& node = rig.nodes[hit.nodes[body]];
        node.now.motion = node.now.motion + node.yielded(free_change(rig, hit, body, impulse, where));
    }
}

// A rope takes part only if it bears a load. Any other has a jerk of its own afterwards.
CAROM_INLINE void make_supports(const Rig& rig) {
    rig.for_rigid_rows([&](std::uint32_t index, RowLanes& row, bool is_limit) {
        row.impulse = row.noted = row.target = row.mending = row.error = Real{};
        row.holds = row.may_hold = is_limit ? row.load > 0 : rig.joint_of(index).acts;
    });
}

[[gnu::flatten]] inline void respond_to_hit(const RigPack& pack, const RigHit& hit, Triple<double>* response) {
    constexpr Triple<double> units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const Rig rig(pack);
    const Flags where = lanes_of(pack, hit);
    const auto hit_at_rest = [&](const Triple<double>& impulse) {
        for (std::uint32_t index = 0; index < rig.shape.nodes.count; ++index)
            rig.nodes[index].now.motion = RealSextet{};
        add_hit(rig, hit, impulse, where);
    };
    keep_motions(rig);
    make_supports(rig);
    if (rig.shape.has_limits) {
        hit_at_rest(hit.impulse);
        solve_rows(rig, where);
    }
    if (!keeps_factor(rig)) factor(rig);
    for (std::uint32_t column = 0; column < 3; ++column) {
        rig.for_rigid_rows([](std::uint32_t, RowLanes& row, bool) { row.impulse = Real{}; });
        hit_at_rest(units[column]);
        substitute(rig, where);
        Real speeds[3] = {};
        for (std::uint32_t body = 0; body < hit.count; ++body) {
            for (std::uint32_t axis = 0; axis < 3; ++axis) {
                speeds[axis] +=
                    dot(free_change(rig, hit, body, units[axis], where), rig.nodes[hit.nodes[body]].now.motion);
            }
        }
        get_lane(RealVec{speeds[0], speeds[1], speeds[2]}, hit.lane, response[column]);
    }
    for (std::uint32_t index = 0; index < rig.shape.nodes.count; ++index)
        rig.nodes[index].now.motion = rig.nodes[index].start;
}

// The hit's own work is booked with its impact, so only what the joints took besides is booked here.
[[gnu::flatten]] inline void strike_rig(const RigPack& pack, const BulkBodies& bodies, const RigHit& hit) {
    const Rig rig(pack);
    const Flags where = lanes_of(pack, hit);
    RigSums<Real>& sums = rig.whole->sums;
    const Real before = twice_energy(rig);
    const Real driven_work = sums.force_work;
    keep_motions(rig);
    make_supports(rig);
    add_hit(rig, hit, hit.impulse, where);
    solve_rows(rig, where);
    note_impulses(rig);
    Real twice_work{};
    for (std::uint32_t body = 0; body < hit.count; ++body) {
        const NodeLanes& node = rig.nodes[hit.nodes[body]];
        twice_work += dot(free_change(rig, hit, body, hit.impulse, where), node.start + node.now.motion);
    }
    sums.jolt_loss += (before + twice_work - twice_energy(rig)) * 0.5 + (sums.force_work - driven_work);
    for_touching_nodes(rig,
                       [&](NodeLanes& node, const std::uint32_t* slots) { write_motion(bodies, node, slots, where); });
    if (pack.is_recorded) show_jolt(rig, hit.lane);
}

}  // namespace carom::CAROM_WIDE
