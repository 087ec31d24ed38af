#include "solver/exact/impact_records.hpp"

#include "core/assert.hpp"
#include "dynamics/sliding.hpp"

#include <algorithm>
#include <optional>

namespace carom {
namespace {

// Shares of the round's largest impulse and speed, below which they are the solver's error. A point with less impulse
// is left out of the records, and one that misses its slip by less is said to grip.
constexpr double unrecorded_impulse_share = 1e-12;
constexpr double gripping_speed_share = 1e-7;

ImpactBody impact_body(const IslandBody& body, const Motion& after) {
    return {body.id, !body.moves, body.mass, body.inertia, body.state(), after.linear, after.angular};
}

double normal_impulse(const ConstraintRow& row) { return glm::dot(row.impulse, row.normal); }

// Subtracting from zero never gives −0, which would be printed.
void turn_round(std::initializer_list<Vec3*> vectors) {
    for (Vec3* vector : vectors) *vector = 0.0 - *vector;
}

class RoundWriter {
public:
    RoundWriter(ExactIsland& island, std::span<const RoundPoint> solved) : island_(island), solved_(solved) {
        while (!solved_.empty() && island.link_at(solved_.back().point) != nullptr)
            solved_ = solved_.first(solved_.size() - 1);
        links_ = solved.subspan(solved_.size());
        for (std::size_t i = 0; i < solved.size(); ++i) {
            negligible_impulse_ =
                std::max(negligible_impulse_, unrecorded_impulse_share * std::abs(normal_impulse(island.rows[i])));
            negligible_speed_ = std::max(negligible_speed_, gripping_speed_share * glm::length(solved[i].before));
        }
    }

    void write(LawKind law, bool end_chain) {
        const bool rough = law != LawKind::elastic && island_.solver.verdict().rough;
        std::shared_ptr<const ImpactRound> round;
        for (std::size_t first = 0, last = 0; first < solved_.size(); first = last) {
            bool struck = false;
            for (; last < solved_.size() && &pair_at(last) == &pair_at(first); ++last) {
                struck = struck || (solved_[last].strikes && pushes(last));
            }
            if (!struck) continue;
            ++island_.result.impact_count;
            if (rough) ++island_.result.rough_impact_count;
            if (!island_.record_impacts) continue;
            if (!round) round = describe_round();
            ImpactRecord& record = island_.result.impacts.emplace_back(describe_pair(first, last));
            record.ended_chain = (end_chain || pair_at(first).rattle.collapsed) && record.law.e > 0;
            record.exact = !rough;
            record.law.f = solved_[first].f;
            record.law_used = law;
            record.round = round;
            order_by_id(record);
        }
        for (std::size_t first = 0, last = 0; first < links_.size(); first = last) {
            std::optional<std::size_t> struck;
            for (; last < links_.size() && link_at(last).joint == link_at(first).joint; ++last) {
                if (!struck && links_[last].strikes && std::abs(link_impulse(last)) > negligible_impulse_)
                    struck = last;
            }
            if (!struck) continue;
            ++island_.result.impact_count;
            if (island_.solver.verdict().rough) ++island_.result.rough_impact_count;
            if (!island_.record_impacts) continue;
            if (!round) round = describe_round();
            ImpactRecord& record = island_.result.impacts.emplace_back(describe_jerk(*struck, *round));
            record.exact = !island_.solver.verdict().rough;
            record.law_used = law;
            record.round = round;
            order_by_id(record);
        }
    }

private:
    const Link& link_at(std::size_t i) const { return *island_.link_at(links_[i].point); }
    double link_impulse(std::size_t i) const { return normal_impulse(island_.rows[solved_.size() + i]); }

    void add_body(ImpactRound& round, int index) const {
        const IslandBody& body = island_.bodies[index];
        if (body.id != no_body && std::ranges::find(round.bodies, body.id, &ImpactBody::id) == round.bodies.end())
            round.bodies.push_back(impact_body(body, island_.motions[index]));
    }

    void describe_joints(ImpactRound& round) const {
        const Rigging& rigging = island_.rigging;
        for (std::size_t first = 0, last = 0; first < links_.size(); first = last) {
            JointLoad impulse;
            bool acts = false;
            for (; last < links_.size() && link_at(last).joint == link_at(first).joint; ++last) {
                rigging.add_load(impulse, link_at(last), link_impulse(last));
                acts = acts || std::abs(link_impulse(last)) > negligible_impulse_;
            }
            if (!acts) continue;
            const IslandJoint& joint = rigging.joint_of(link_at(first));
            const JointPlace place = rigging.move_to_points(impulse, island_, joint);
            round.joints.push_back({joint.id, joint.model().a, joint.model().b, place.point_a, place.point_b, impulse,
                                    joint.model().kind});
            add_body(round, joint.body(JointSide::a));
            add_body(round, joint.body(JointSide::b));
        }
    }

    // A rope's jerk, or two bodies that stick. It is told from the side of a body that moves.
    ImpactRecord describe_jerk(std::size_t struck, const ImpactRound& round) const {
        const Link& link = link_at(struck);
        const IslandJoint& joint = island_.rigging.joint_of(link);
        const JointRow& source = island_.rigging.source_of(link);
        const JointImpulse& given = *std::ranges::find(round.joints, joint.id, &JointImpulse::joint);
        const bool from_a = island_.bodies[joint.body(JointSide::a)].moves &&
                            (source.first == JointSide::a || !island_.bodies[joint.body(JointSide::b)].moves);
        const int a = joint.body(from_a ? JointSide::a : JointSide::b);
        // Round a pulley the other body does not get the opposite impulse, so the wheel is the partner.
        const int b =
            joint.model().kind == JointKind::pulley ? island_.ground : joint.body(from_a ? JointSide::b : JointSide::a);
        const Vec3 impulse = 0.0 - (from_a ? given.impulse.force_a : given.impulse.force_b);
        const double grip = joint.sticks ? unlimited : 0;
        const IslandPair pair{a, b, {joint.model().e, joint.sticks ? 0.0 : 1.0, grip, grip}};
        ImpactRecord record = start_record(island_, pair, island_.motions[a], island_.motions[b]);
        if (b == island_.ground) record.b.id = record.a.id;
        record.joint = joint.id;
        record.point = joint.sticks ? joint.touch.point : from_a ? given.point_a : given.point_b;
        record.normal = joint.sticks ? (from_a ? 1.0 : -1.0) * joint.touch.normal
                                     : (impulse == Vec3(0) ? link.row.normal : glm::normalize(impulse));
        record.solution =
            impact_geometry(island_.side_of(a, record.point), island_.side_of(b, record.point), record.normal);
        record.solution.impulse = record.solution.grip_impulse = impulse;
        record.solution.e_used = links_[struck].e;
        record.solution.state = joint.sticks ? FrictionState::grip : FrictionState::frictionless;
        return record;
    }

    const IslandPair& pair_at(std::size_t i) const { return island_.pairs[island_.points[solved_[i].point].pair]; }
    const Vec3& point_at(std::size_t i) const { return island_.points[solved_[i].point].contact.point; }
    bool pushes(std::size_t i) const { return normal_impulse(island_.rows[i]) > negligible_impulse_; }

    FrictionState state_at(std::size_t i) const {
        const ConstraintRow& row = island_.rows[i];
        if (row.mu == 0) return FrictionState::frictionless;
        const Vec3 missed = island_.row_velocity(row) - row.target;
        return glm::length(across(missed, row.normal)) > negligible_speed_ ? FrictionState::slide : FrictionState::grip;
    }

    std::shared_ptr<const ImpactRound> describe_round() const {
        auto round = std::make_shared<ImpactRound>();
        for (std::size_t i = 0; i < solved_.size(); ++i) {
            if (!pushes(i)) continue;
            const ConstraintRow& row = island_.rows[i];
            ImpactPoint& point = round->points.emplace_back(
                ImpactPoint{island_.bodies[row.a].id, island_.bodies[row.b].id, point_at(i), row.normal, row.impulse,
                            pair_at(i).law, solved_[i].e, state_at(i), !solved_[i].strikes});
            point.law.f = solved_[i].f;
            const bool swaps = island_.bodies[row.b].moves && point.b < point.a;
            if (swaps) {
                std::swap(point.a, point.b);
                turn_round({&point.normal, &point.impulse});
            }
            add_body(*round, swaps ? row.b : row.a);
            add_body(*round, swaps ? row.a : row.b);
        }
        describe_joints(*round);
        return round;
    }

    ImpactRecord describe_pair(std::size_t first, std::size_t last) const {
        const IslandPair& pair = pair_at(first);
        ImpactRecord record = start_record(island_, pair, island_.motions[pair.a], island_.motions[pair.b]);
        double total = 0;
        Vec3 offset(0);
        Vec3 impulse(0);
        Vec3 aim(0);
        double e_used = 0;
        FrictionState state = FrictionState::frictionless;
        for (std::size_t i = first; i < last; ++i) {
            if (!pushes(i)) continue;
            const ConstraintRow& row = island_.rows[i];
            const double weight = normal_impulse(row);
            total += weight;
            offset += weight * (point_at(i) - point_at(first));
            record.normal += weight * row.normal;
            aim += weight * across(row.target, row.normal);
            impulse += row.impulse;
            e_used = std::max(e_used, solved_[i].e);
            state = std::max(state, state_at(i));
        }
        record.point = point_at(first) + offset / total;
        record.normal = glm::normalize(record.normal);
        record.solution = impact_geometry(island_.side_of(pair.a, record.point), island_.side_of(pair.b, record.point),
                                          record.normal);
        record.solution.slip_aimed_at = aim / total;
        record.solution.impulse = record.solution.grip_impulse = impulse;
        record.solution.e_used = e_used;
        record.solution.state = state;
        return record;
    }

    ExactIsland& island_;
    std::span<const RoundPoint> solved_;  // the points
    std::span<const RoundPoint> links_;   // whose rows follow theirs
    double negligible_impulse_ = 0;
    double negligible_speed_ = 0;
};

}  // namespace

ImpactRecord start_record(const ExactIsland& island, const IslandPair& pair, const Motion& a_after,
                          const Motion& b_after) {
    return {.time = island.start_time + island.elapsed,
            .law = pair.law,
            .rotation = island.settings->rotation,
            .a = impact_body(island.bodies[pair.a], a_after),
            .b = impact_body(island.bodies[pair.b], b_after),
            .law_chosen = island.settings->law,
            .has_outside_law = island.outside_law != nullptr};
}

void record_round(ExactIsland& island, std::span<const RoundPoint> solved, LawKind law, bool end_chain) {
    CAROM_ASSERT(solved.size() <= island.rows.size());
    RoundWriter(island, solved).write(law, end_chain);
}

void record_burst(ExactIsland& island, int a, int b, const Vec3& impulse, std::vector<JointImpulse> joints) {
    ++island.result.impact_count;
    if (!island.record_impacts) return;
    const Vec3 middle = (island.bodies[a].now.position + island.bodies[b].now.position) / 2.0;
    const bool turns_round = !island.bodies[a].moves;
    if (turns_round) std::swap(a, b);
    ImpactRecord& record = island.result.impacts.emplace_back(
        start_record(island, {a, b, {0, 1, 0, 0}}, island.motions[a], island.motions[b]));
    record.is_burst = true;
    record.law_chosen = record.law_used;
    record.point = record.b.is_static ? record.a.before.position : middle;
    record.normal = glm::normalize(turns_round ? 0.0 - impulse : impulse);
    record.solution = impact_geometry(island.side_of(a, record.point), island.side_of(b, record.point), record.normal);
    record.solution.impulse = record.solution.grip_impulse = turns_round ? 0.0 - impulse : impulse;
    ImpactRound round{.bodies = {record.a, record.b}, .joints = std::move(joints)};
    for (const JointImpulse& joint : round.joints) {
        for (const BodyId id : {joint.a, joint.b}) {
            if (id == no_body || std::ranges::find(round.bodies, id, &ImpactBody::id) != round.bodies.end()) continue;
            round.bodies.push_back(
                impact_body(island.bodies[island.index_of(id)], island.motions[island.index_of(id)]));
        }
    }
    record.round = std::make_shared<const ImpactRound>(std::move(round));
    order_by_id(record);
}

bool order_by_id(ImpactRecord& record) {
    if (record.b.is_static || record.a.id < record.b.id) return false;
    std::swap(record.a, record.b);
    ImpactSolution& terms = record.solution;
    turn_round({&record.normal, &terms.relative_velocity, &terms.slip_aimed_at, &terms.grip_impulse, &terms.impulse});
    const bool slips = has_slip(terms.relative_velocity, record.normal);
    terms.tangent = slip_direction(slips || record.round ? terms.relative_velocity : terms.impulse, record.normal);
    return true;
}

void order_contacts_by_id(ExactIsland& island) {
    std::vector<ContactRecord>& contacts = island.result.contacts;
    for (ContactRecord& contact : contacts) {
        if (contact.a < contact.b || island.index_of(contact.b) >= island.member_count) continue;
        std::swap(contact.a, contact.b);
        turn_round({&contact.normal, &contact.force, &contact.slip});
    }
    const auto ids_of = [](const ContactRecord& contact) { return BodyPair{contact.a, contact.b}; };
    if (!std::ranges::is_sorted(contacts, {}, ids_of)) std::ranges::stable_sort(contacts, {}, ids_of);
}

}  // namespace carom
