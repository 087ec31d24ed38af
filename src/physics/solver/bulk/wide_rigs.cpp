// A rig's sub-step. This file is compiled once for each width of vector.
//
// The method is RATTLE (H. C. Andersen, 1983), which neither stretches a joint nor drains the motion. Half the forces
// act, the joints give the impulses with which the bodies will arrive with no gap, the bodies move, the other half
// acts, and the joints stop their gaps from opening. Where contacts bear on the rig, all the forces act first, as they
// do on other bodies. Sudden changes are passed through the joints beforehand, as a jolt that stays out of the loads.
#include "solver/bulk/wide_rig_jolts.hpp"

namespace carom::CAROM_WIDE {
namespace {

// An error beyond this share of a joint's size is closed over several sub-steps.
constexpr double most_correction = 0.02;

// A rig with an error beyond this share of a joint's size may not gain energy from its joints.
constexpr double suspect_strain = 2e-3;

// A row that gives counts as strained beyond this share.
constexpr double strained_give = 1e-4;

// Room for rounding and curvature in the energy that joints may give: of the motion, and of drives and corrections.
constexpr double motion_leeway = 1.02;
constexpr double most_gain = 4;

// The most (ω h)² and damping in a sub-step that springs are given, as more would be unstable.
constexpr double most_ringing = 2;
constexpr double most_fading = 1;

// Contacts whose impulses have less than this share of the energy of the motion have left only rounding.
constexpr double least_touch = 1e-12;

constexpr double most_turn_squared = 10;  // keeps the series for a turn from overflowing
constexpr double event_rounding = 1e-6;   // of a sub-step

CAROM_INLINE void limit_energy(const Rig& rig, Flags where, Real twice_now, Real twice_most) {
    const Real share = select(where, sqrt(twice_most / twice_now), real(1));
    rig.for_yielding_nodes([&](NodeLanes& node) { node.now.motion = node.now.motion * share; });
}

// Joints only take from the motion that forces and contacts would give, unless a driven body works through them. Those
// that pull almost in line would give far more, and contacts would pass it on.
CAROM_INLINE Real most_twice_energy(const Rig& rig, Real share, Real RowLanes::*impulse) {
    Real driven{};
    rig.for_rigid_rows([&](std::uint32_t index, const RowLanes& row, bool) {
        for (std::uint32_t side = 0; side < 2; ++side) {
            const std::uint32_t node = rig.shape.rows.items[index].nodes[side];
            if (!rig.yields(node)) driven += row.*impulse * dot(row.sides[side], rig.nodes[node].now.motion);
        }
    });
    Real most = most_gain * abs(driven);
    rig.for_yielding_nodes([&](const NodeLanes& node) {
        const RealSextet free = node.start + node.kick * share + node.pushed;
        most += motion_leeway * dot(free, free) + dot(node.kick, node.kick);
    });
    return most;
}

CAROM_INLINE void renew_rows(const Rig& rig) {
    find_rows<false>(rig);
    find_give(rig);
    if (keeps_factor(rig)) factor(rig);
}

CAROM_INLINE void kick_by_springs(const Rig& rig, bool is_first, Real share) {
    const double h = rig.pack.seconds;
    for (std::uint32_t index = 0; index < rig.shape.rows.count; ++index) {
        const RowShape& shape = rig.shape.rows.items[index];
        if (shape.sort < RowSort::spring) continue;
        RowLanes& row = rig.rows[index];
        const JointLanes& joint = rig.joint_of(index);
        const RigJoint<Real>& given = joint.given;
        const Flags acts = shape.sort == RowSort::bumper ? joint.acts & (row.gap <= 0) : joint.acts;
        // The last half of the kick is given at the middle's speed, and the damper must see that of the end.
        Real closing = rig.closing(index);
        if (!is_first) closing += (closing - row.first_closing) * (2 * share);
        const Real elastic = -given.stiffness * h * row.gap / max(given.ringing * (h * h / most_ringing), real(1));
        const Real damped = given.damping * h * closing / max(given.fading * (h / most_fading), real(1));
        row.load = only_if(acts, shape.sort == RowSort::bumper ? max(elastic + damped, Real{}) : elastic + damped);
        for (std::uint32_t side = 0; side < 2; ++side) {
            NodeLanes& node = rig.nodes[shape.nodes[side]];
            node.kick = node.kick - row.sides[side] * row.load;
        }
        const Real part = only_if(acts, row.load - elastic);
        if (is_first) row.first_closing = closing;
        row.damped = is_first ? part : row.damped + (part - row.damped) * share;
        if (!is_first) rig.note(index, row.load * share);
    }
}

CAROM_INLINE RealSextet kick_by_force(const Rig& rig, std::uint32_t index, std::uint32_t sub_step) {
    const ForceShape& shape = rig.shape.forces.items[index];
    const RigForce<Real>& given = rig.forces[index].given;
    const NodeLanes& node = rig.nodes[shape.node];
    const RealTurn& turn = node.now.pose.turn;
    const double h = rig.pack.seconds;
    const Real seconds = max(min(given.until, real((sub_step + 1) * h)) - max(given.from, real(sub_step * h)), Real{});
    if (shape.turns) return node.side(rotate(turn, given.force), given.torque + cross(given.at, given.force)) * seconds;
    const RealTurn back = inverse(turn);
    return node.side(given.force, rotate(back, given.torque) + cross(given.at, rotate(back, given.force))) * seconds;
}

// At the start of a sub-step, or at its end, where only `share` of the kicks will be given.
CAROM_INLINE void find_kicks(const Rig& rig, std::uint32_t sub_step, bool is_first, Real share) {
    const Triple<double>& g = rig.pack.gravity;
    const RealVec fall = RealVec{real(g.x), real(g.y), real(g.z)} * real(rig.pack.seconds);
    const bool is_steady = !rig.shape.has_springs && rig.shape.forces.count == 0;
    if (is_steady && !(is_first && sub_step == 0)) return;
    for (std::uint32_t index = 0; index < rig.shape.nodes.count; ++index) {
        NodeLanes& node = rig.nodes[index];
        node.kick = RealSextet{};
        if (rig.shape.nodes.items[index] == NodeSort::body) node.kick.linear = fall * (1 / node.now.linear_scale);
    }
    for (std::uint32_t index = 0; index < rig.shape.forces.count; ++index) {
        NodeLanes& node = rig.nodes[rig.shape.forces.items[index].node];
        const RealSextet kick = kick_by_force(rig, index, sub_step);
        node.kick = node.kick + kick;
        if (is_first) rig.forces[index].first_work = dot(kick, node.now.motion);
    }
    if (rig.shape.has_springs) kick_by_springs(rig, is_first, share);
}

[[gnu::flatten]] void load_rigs(const RigPack& pack, const BulkBodies& bodies) {
    const Rig rig(pack);
    const RigShape& shape = rig.shape;
    *rig.whole = PackLanes{};
    for (std::uint32_t index = 0; index < shape.nodes.count; ++index) {
        NodeLanes& node = rig.nodes[index];
        set_lanes(node.now, [&](std::uint32_t lane) { return pack.rigs[lane].nodes + index; });
        const RealVec& scale = node.now.angular_scale;
        node.root_inertia = {inverse_or_zero(scale.x), inverse_or_zero(scale.y), inverse_or_zero(scale.z)};
        node.pushed = RealSextet{};
    }
    for (std::uint32_t index = 0; index < shape.joints.count; ++index) {
        JointLanes& joint = rig.joints[index];
        set_lanes(joint.given, [&](std::uint32_t lane) { return pack.rigs[lane].joints + index; });
        if (shape.joints.items[index].form == JointForm::point) begin_point_rows(rig, shape.joints.items[index]);
        joint.result = RigJointResult<Real>{};
        joint.acts = joint.given.from < 0;
        joint.begins = Flags{};
    }
    for (std::uint32_t index = 0; index < shape.rows.count; ++index) {
        RowLanes& row = rig.rows[index];
        for (std::uint32_t lane = 0; lane < real_lanes; ++lane) row.load[lane] = pack.rigs[lane].row_forces[index];
        row.load *= pack.seconds;
        row.holds = ~Flags{};
    }
    for (std::uint32_t index = 0; index < shape.forces.count; ++index)
        set_lanes(rig.forces[index].given, [&](std::uint32_t lane) { return pack.rigs[lane].forces + index; });
    Real mass{};
    rig.for_yielding_nodes([&](const NodeLanes& node) { mass += 1 / (node.now.linear_scale * node.now.linear_scale); });
    rig.whole->firm_pivot = shape.has_loop ? 1 / (most_leverage * mass) : Real{};
    take_over(rig, bodies);
    renew_rows(rig);
}

CAROM_INLINE void drop_warm_start(const Rig& rig, Flags where) {
    rig.for_rigid_rows([&](std::uint32_t index, RowLanes& row, bool) {
        rig.apply(index, only_if(where, -row.load));
        row.load = only_if(~where, row.load);
    });
    rig.for_yielding_nodes([&](NodeLanes& node) {
        node.change = node.change * only_if(~where, real(1)) + node.yielded(node.kick) * only_if(where, real(1));
    });
}

[[gnu::flatten]] void begin_rigs(const RigPack& pack, const BulkBodies& bodies, std::uint32_t sub_step) {
    const Rig rig(pack);
    Flags jolted = sub_step == 0 ? is_unsettled(rig) : Flags{};
    for_touching_nodes(rig, [&](NodeLanes& node, const std::uint32_t* slots) {
        const RealSextet impulse = take_contact_impulse(bodies, node, slots);
        jolted |= dot(impulse, impulse) > 0;
    });
    const double end = (sub_step + 1 - event_rounding) * pack.seconds;
    for (std::uint32_t index = 0; index < rig.shape.joints.count && pack.has_events; ++index) {
        JointLanes& joint = rig.joints[index];
        const Flags acts = (joint.given.from < end) & (joint.given.until >= end);
        jolted |= joint.begins = acts & ~joint.acts;
        joint.acts = acts;
        const IndexRange rows = rig.shape.joints.items[index].rows;
        for (std::uint32_t row = rows.first; row < rows.end; ++row)
            rig.rows[row].load = only_if(acts, rig.rows[row].load);
    }
    jolt(rig, jolted, sub_step);

    find_kicks(rig, sub_step, true, Real{});
    for_touching_nodes(rig, [](NodeLanes& node, const std::uint32_t*) { node.written_at_start = in_first_axes(node); });
    rig.for_rigid_rows([&](std::uint32_t index, RowLanes& row, bool is_limit) {
        if (is_limit) row.first_closing = rig.closing(index);
        row.first_gap = row.gap;
    });
    rig.for_yielding_nodes([](NodeLanes& node) {
        node.start = node.now.motion;
        node.now.motion = node.start + node.yielded(node.kick);
    });
    rig.apply_all([&](std::uint32_t row) { return rig.rows[row].load; });
    rig.for_yielding_nodes([](NodeLanes& node) { node.change = node.now.motion - node.start; });
    if (!pack.touches) return;
    for_touching_nodes(rig, [](NodeLanes& node, const std::uint32_t*) { add_contact_impulse(node, node.pushed); });
    const Flags is_stale = twice_energy(rig) > most_twice_energy(rig, real(1), &RowLanes::load);
    if (any(is_stale)) drop_warm_start(rig, is_stale);
    for_touching_nodes(rig, [&](NodeLanes& node, const std::uint32_t* slots) { write_motion(bodies, node, slots); });
}

// Sets where the node is heading, and returns its turn in its own axes. That is taken at the spin of the sub-step's
// middle, with the series of turn_by() in wide_bodies.hpp.
CAROM_INLINE RealTurn head_on(NodeLanes& node, double seconds) {
    const RigNode<Real>& now = node.now;
    const RealVec spin = now.motion.angular * now.angular_scale;
    const RealVec wobble = cross(now.motion.angular * node.root_inertia, spin) * now.angular_scale * now.angular_scale;
    const RealVec rotation = (spin + wobble * real(seconds / 2)) * real(seconds);
    const Real squared = min(dot(rotation, rotation), real(most_turn_squared));
    const RealVec axis = rotation * (0.5 + squared * (1.0 / 24 + squared * (1.0 / 240 + squared * (17.0 / 40320))));
    const Real scale = 1 / sqrt(1 + dot(axis, axis));
    const RealTurn turn{scale, axis * scale};
    node.ahead = {now.pose.position + now.motion.linear * (now.linear_scale * seconds), now.pose.turn * turn};
    return turn;
}

// Angular momentum stays fixed in the world while the body turns under it, and the energy is kept.
CAROM_INLINE void drift(NodeLanes& node, double seconds) {
    const RealTurn turn = head_on(node, seconds);
    node.now.pose = node.ahead;
    RealVec& spin = node.now.motion.angular;
    const RealVec after = rotate(inverse(turn), spin * node.root_inertia) * node.now.angular_scale;
    spin = after * sqrt(dot(spin, spin) * inverse_or_zero(dot(after, after)));
}

// The impulses with which the bodies will arrive with no gaps: one step of Newton's method from the warm start.
CAROM_INLINE void aim(const Rig& rig) {
    const double h = rig.pack.seconds;
    for (std::uint32_t index = 0; index < rig.shape.nodes.count; ++index) head_on(rig.nodes[index], h);
    find_rows<true>(rig);
    const bool is_plain = keeps_factor(rig) && !rig.shape.has_loop;
    Real haste{};
    rig.for_rigid_rows([&](std::uint32_t index, RowLanes& row, bool is_limit) {
        const JointLanes& joint = rig.joint_of(index);
        const Real most = joint.given.most_haste * h;
        const Real limit = select(joint.given.from > 0, most, min(most, most_correction * joint.given.size));
        const Real error = is_limit ? min(row.gap, Real{}) : row.gap;
        const Real correction = clamp(error, limit);
        haste = max(haste, abs(correction));
        const Real more_closing = (row.gap_ahead - (error - correction)) * (1 / h);
        if (is_plain) {
            rig.column_of(index).value = -more_closing;
            return;
        }
        row.mending = correction * (1 / h);
        row.error = clamp(error, most_correction * joint.given.size) * (1 / h);
        row.target = rig.closing(index) + more_closing;
        row.may_hold = joint.acts;
        row.holds = is_limit ? row.impulse > 0 : joint.acts;
    });
    is_plain ? take_off_speeds(rig) : solve_rows(rig, ~Flags{});

    Real most = most_twice_energy(rig, rig.whole->first_share, &RowLanes::impulse);
    rig.for_yielding_nodes([&](const NodeLanes& node) {
        const Real hasty = haste / (node.now.linear_scale * h);
        most += most_gain * hasty * hasty;
    });
    const Real twice = twice_energy(rig);
    rig.whole->was_checked = twice > most;
    if (any(rig.whole->was_checked)) limit_energy(rig, rig.whole->was_checked, twice, most);
}

[[gnu::flatten]] void move_rigs(const RigPack& pack, const BulkBodies& bodies) {
    const Rig rig(pack);
    Real touch{};
    Real motion{};
    for_touching_nodes(rig, [&](NodeLanes& node, const std::uint32_t* slots) {
        node.pushed = node.pushed + take_contact_impulse(bodies, node, slots);
        touch += dot(node.pushed, node.pushed);
        motion += dot(node.written, node.written) + dot(node.kick, node.kick);
    });
    const Real share = rig.whole->first_share = select(touch > least_touch * motion, real(1), real(0.5));
    rig.for_yielding_nodes([&](NodeLanes& node) { node.now.motion = node.now.motion - node.change * (1 - share); });
    for (std::uint32_t index = 0; index < rig.shape.rows.count; ++index) {
        RowLanes& row = rig.rows[index];
        row.impulse = row.load * share;
        row.noted = Real{};
        if (rig.shape.rows.items[index].sort >= RowSort::spring) rig.note(index, row.impulse);
    }
    if (rig.shape.columns.count > 0) aim(rig);
    note_impulses(rig);
    write_courses(rig, bodies);
    for (std::uint32_t index = 0; index < rig.shape.nodes.count; ++index) drift(rig.nodes[index], pack.seconds);
    renew_rows(rig);
}

// Work is each impulse times the mean of the speeds before and after.
CAROM_INLINE void book_work(const Rig& rig, std::uint32_t sub_step) {
    RigSums<Real>& sums = rig.whole->sums;
    for (std::uint32_t index = 0; index < rig.shape.forces.count; ++index) {
        const ForceShape& shape = rig.shape.forces.items[index];
        const Real last_work = dot(kick_by_force(rig, index, sub_step), rig.nodes[shape.node].now.motion);
        (shape.is_hand ? sums.hand_work : sums.force_work) += (rig.forces[index].first_work + last_work) * 0.5;
    }
    for (std::uint32_t index = 0; index < rig.shape.rows.count; ++index) {
        const RowSort sort = rig.shape.rows.items[index].sort;
        const RowLanes& row = rig.rows[index];
        if (sort == RowSort::equality) continue;
        const Real closing = (row.first_closing + rig.closing(index)) * 0.5;
        if (sort == RowSort::limit) {
            sums.jolt_loss += only_if(rig.column_of(index).softness == 0, row.load * closing);
        } else {
            sums.damping_loss += row.damped * closing;
        }
    }
}

// Measures each joint's error. Joints that cannot hold, or are close to locking or too taut, would pump the rig up. It
// then keeps only the energy that forces, contacts and drives account for.
CAROM_INLINE void check_strain(const Rig& rig, Real driven_work) {
    for (std::uint32_t index = 0; index < rig.shape.joints.count; ++index) rig.joints[index].result.strain = Real{};
    Flags is_suspect{};
    Flags any_gives{};
    Flags is_torn{};  // its loads then mean little, and nor would their work
    Real stretching{};
    rig.for_rigid_rows([&](std::uint32_t index, const RowLanes& row, bool is_limit) {
        JointLanes& joint = rig.joint_of(index);
        const Real& size = joint.given.size;
        const Real error = only_if(joint.acts, is_limit ? -row.gap : abs(row.gap));
        Flags counts = error > suspect_strain * size;
        joint.result.strain = max(joint.result.strain, error);
        if (rig.shape.has_loop) {
            const ColumnLanes& column = rig.column_of(index);
            const Flags gives = column.softness > 0;
            const Flags cannot_hold =
                (gives & (error > strained_give * size)) | (counts & row.holds & (column.pivot == 0));
            joint.result.strain = select(cannot_hold, size, joint.result.strain);
            any_gives |= gives;
            counts |= gives;
        }
        is_suspect |= counts;
        is_torn |= error > most_correction * size;
        stretching += only_if(counts & (joint.given.from < 0), row.load * (row.first_gap - row.gap));
    });
    stretching = only_if(~is_torn, stretching * (1 / rig.pack.seconds));
    rig.whole->stretching += stretching;
    rig.for_yielding_nodes([&](const NodeLanes& node) { is_suspect |= min(node.linear_give, node.angular_give) < 1; });
    if (!any(is_suspect)) return;
    Real most = 2 * (max(driven_work, Real{}) + only_if(any_gives, max(-stretching, Real{})));
    rig.for_yielding_nodes([&](const NodeLanes& node) {
        most += dot(node.start, node.start) + dot(node.kick + node.pushed, node.start + node.now.motion);
    });
    const Real twice = twice_energy(rig);
    most = max(most, Real{});
    limit_energy(rig, is_suspect & (twice > most), twice, most);
}

[[gnu::flatten]] void end_rigs(const RigPack& pack, const BulkBodies& bodies, std::uint32_t sub_step) {
    const Rig rig(pack);
    for_touching_nodes(rig, [&](NodeLanes& node, const std::uint32_t* slots) {
        node.pushed = node.pushed + take_contact_impulse(bodies, node, slots);
    });
    const Real share = 1 - rig.whole->first_share;
    find_kicks(rig, sub_step, false, share);
    rig.for_yielding_nodes(
        [&](NodeLanes& node) { node.now.motion = node.now.motion + node.yielded(node.kick) * share; });
    rig.for_rigid_rows([&](std::uint32_t index, RowLanes& row, bool is_limit) {
        const Flags acts = rig.joint_of(index).acts;
        row.target = row.mending = Real{};
        row.holds = is_limit ? row.impulse > 0 : acts;
        if (is_limit) row.may_hold = row.holds | (acts & is_taut(rig, index));
    });
    solve_rows(rig, ~Flags{});
    const Real work = rig.whole->sums.force_work;
    note_impulses(rig);

    // A row that takes no part would keep its load for ever, and a pass that was checked may only lower it.
    for (std::uint32_t index = 0; index < rig.shape.columns.count; ++index) {
        RowLanes& row = rig.rows[rig.shape.columns.items[index].row];
        const Flags keeps_last = rig.whole->was_checked & (abs(row.impulse) > abs(row.load));
        row.load = only_if(rig.columns[index].pivot > 0, select(keeps_last, row.load, row.impulse));
    }
    check_strain(rig, 2 * (rig.whole->sums.force_work - work));
    book_work(rig, sub_step);
    write_ends(rig, bodies);
}

[[gnu::flatten]] void save_rigs(const RigPack& pack) {
    const Rig rig(pack);
    const RigShape& shape = rig.shape;
    const double h = pack.seconds;
    for (std::uint32_t index = 0; index < shape.joints.count; ++index) {
        const JointShape& of = shape.joints.items[index];
        const RigJoint<Real>& given = rig.joints[index].given;
        RigJointResult<Real>& result = rig.joints[index].result;
        for (std::uint32_t row = of.rows.first; row < of.rows.end; ++row) {
            const Real force = rig.rows[row].load * (1 / h);
            if (shape.rows.items[row].acts_on_a) result.force = result.force - rig.rows[row].sides[0].linear * force;
            for (std::uint32_t lane = 0; lane < pack.count; ++lane) pack.rigs[lane].row_forces[row] = force[lane] + 0.0;
        }
        const Real root_mass = 1 / rig.nodes[of.nodes[0]].now.linear_scale;
        const Flags was_softened = (given.ringing * (h * h) > most_ringing) | (given.fading * h > most_fading);
        result = {result.force * root_mass, result.impulse * root_mass,
                  select(was_softened, real(1), result.strain / given.size)};
        for (std::uint32_t lane = 0; lane < pack.count; ++lane) get_lane(result, lane, pack.rigs[lane].results[index]);
    }
    // A joint that creeps back, or was not met at the start, hauls its bodies.
    rig.whole->sums.jolt_loss += max(rig.whole->stretching, Real{});
    rig.whole->sums.force_work += max(-rig.whole->stretching, Real{});
    for (std::uint32_t lane = 0; lane < pack.count; ++lane) {
        for (std::uint32_t index = 0; index < shape.nodes.count; ++index) {
            get_lane(rig.nodes[index].now.pose, lane, pack.rigs[lane].nodes[index].pose);
            get_lane(rig.nodes[index].now.motion, lane, pack.rigs[lane].nodes[index].motion);
        }
        get_lane(rig.whole->sums, lane, *pack.rigs[lane].sums);
    }
}

constexpr RigKernels rig_kernels{real_lanes, rig_memory_packs, load_rigs, respond_to_hit, strike_rig,
                                 begin_rigs, move_rigs,        end_rigs,  save_rigs};

}  // namespace
}  // namespace carom::CAROM_WIDE

template <>
const carom::RigKernels& carom::RigKernels::with_lanes<CAROM_LANES>() {
    return CAROM_WIDE::rig_kernels;
}
