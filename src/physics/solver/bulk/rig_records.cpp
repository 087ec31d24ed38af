// Writes down what joints did in a jolt. A record's round holds only the joints on its own two bodies, as a large rig
// may have hundreds of impacts in a step.
#include "solver/bulk/bulk_records.hpp"
#include "solver/bulk/bulk_rigs.hpp"

#include <algorithm>

namespace carom {

ImpactBody BulkRigs::jolted_body(BodyId id) const {
    if (!has(id)) return unmoved_body(*task_, id);
    const RigLayout::Seat seat = layout_.seat_of(id);
    const std::uint32_t index = rigs_[seat.rig].first_node + seat.node;
    RigNode<double> before = nodes_[index];
    before.motion = motions_before_[index];
    return moved_body(*task_, id, state_of(id, before), state_of(id, nodes_[index]));
}

JointImpulse BulkRigs::impulse_of(const BulkRig& rig, std::uint32_t index) const {
    const JointId id = id_of(rig.first_joint + index);
    const JointModel& model = task_->parts.joints[id].model;
    const JointPlace place = place_of(model, task_->parts.joint_states[id].anchors,
                                      {jolted_body(model.a).before, jolted_body(model.b).before});
    return {id, model.a, model.b, place.point_a, place.point_b, load_of(rig, index), model.kind};
}

// Those on a or b whose impulse is more than `least`, and their bodies.
void BulkRigs::add_jolted_joints(const BulkRig& rig, BodyId a, BodyId b, double least, ImpactRound& round) const {
    const auto is_struck = [&](BodyId id) { return (id == a || id == b) && has(id); };
    for (std::uint32_t index = 0; index < rig.shape().joints.count; ++index) {
        const JointTie& tie = events_->ties()[layout_.joints()[rig.first_joint + index].acting];
        if (!is_struck(tie.a) && !is_struck(tie.b)) continue;
        const IndexRange rows = rig.shape().joints.items[index].rows;
        const double* amounts = &row_forces_[rig.first_row];
        if (std::none_of(amounts + rows.first, amounts + rows.end, [&](double one) { return std::abs(one) > least; }))
            continue;
        round.joints.push_back(impulse_of(rig, index));
        for (const BodyId id : {tie.a, tie.b}) {
            if (id != no_body && std::ranges::find(round.bodies, id, &ImpactBody::id) == round.bodies.end())
                round.bodies.push_back(jolted_body(id));
        }
    }
}

// A rope's jerk, or two bodies that stick. It is told from the side of a body that yields.
void BulkRigs::note_jerk(void* rigs, std::uint32_t rig, std::uint32_t joint, double seconds) {
    BulkRigs& self = *static_cast<BulkRigs*>(rigs);
    const BulkTask& task = *self.task_;
    BulkRig& own = self.rigs_[rig];
    ++own.impact_count;
    if (task.most_impact_records == 0) return;

    const JointImpulse given = self.impulse_of(own, joint);
    const JointModel& model = task.parts.joints[given.joint].model;
    const bool from_a = self.has(given.a) &&
                        (given.impulse.force_a != Vec3(0) || model.kind != JointKind::pulley || !self.has(given.b));
    const BodyId a = from_a ? given.a : given.b;
    // Round a pulley the other body does not get the opposite impulse, so the wheel is the partner.
    const BodyId b = model.kind == JointKind::pulley ? no_body : from_a ? given.b : given.a;
    const Vec3 impulse = 0.0 - (from_a ? given.impulse.force_a : given.impulse.force_b);
    if (!std::isfinite(length_squared(impulse))) return;

    ImpactRecord record = describe_impulse(task, self.jolted_body(a), self.jolted_body(b), seconds,
                                           from_a ? given.point_a : given.point_b, impulse, impulse);
    if (b == no_body) record.b.id = a;
    record.joint = given.joint;
    if (model.kind == JointKind::rope || model.kind == JointKind::pulley) {
        record.solution.e_used = record.law.e = model.e;
    } else {
        record.law = {0, 0, unlimited, unlimited};
        record.solution.state = FrictionState::grip;
    }
    ImpactRound round;
    self.add_jolted_joints(own, a, b, unrecorded_share * glm::length(impulse), round);
    record.round = std::make_shared<const ImpactRound>(std::move(round));
    own.impacts.push_back(std::move(record));
}

}  // namespace carom
