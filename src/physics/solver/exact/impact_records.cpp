#include "solver/exact/impact_records.hpp"

#include <algorithm>

namespace carom {
namespace {

ImpactBody impact_body(const GroupBody& body, const Motion& after) {
    return {body.id, !body.moves, body.mass, body.inertia, body.state(), after.linear, after.angular};
}

double normal_impulse(const ConstraintRow& row) { return glm::dot(row.impulse, row.normal); }

class RoundWriter {
public:
    RoundWriter(Group& group, std::span<const RoundPoint> solved) : group_(group), solved_(solved) {
        for (std::size_t i = 0; i < solved.size(); ++i) {
            negligible_impulse_ = std::max(negligible_impulse_, 1e-12 * normal_impulse(group.rows[i]));
            negligible_speed_ = std::max(negligible_speed_, 1e-7 * glm::length(solved[i].before));
        }
    }

    void write(LawKind law, bool end_chain) {
        std::shared_ptr<const ImpactRound> round;
        for (std::size_t first = 0, last = 0; first < solved_.size(); first = last) {
            bool struck = false;
            for (; last < solved_.size() && &pair_at(last) == &pair_at(first); ++last) {
                struck = struck || (solved_[last].strikes && pushes(last));
            }
            if (!struck) continue;
            ++group_.result.impact_count;
            if (!group_.record_impacts) continue;
            if (!round) round = describe_round();
            ImpactRecord& record = group_.result.impacts.emplace_back(describe_pair(first, last));
            record.ended_chain = end_chain && record.law.e > 0;
            record.exact = !group_.solver.verdict().rough;
            record.law_used = law;
            record.round = round;
        }
    }

private:
    const GroupPair& pair_at(std::size_t i) const { return group_.pairs[group_.points[solved_[i].point].pair]; }
    const Vec3& point_at(std::size_t i) const { return group_.points[solved_[i].point].contact.point; }
    bool pushes(std::size_t i) const { return normal_impulse(group_.rows[i]) > negligible_impulse_; }

    FrictionState state_at(std::size_t i) const {
        const ConstraintRow& row = group_.rows[i];
        if (row.mu == 0) return FrictionState::frictionless;
        const Vec3 missed = group_.row_velocity(row) - row.target;
        return glm::length(across(missed, row.normal)) > negligible_speed_ ? FrictionState::slide : FrictionState::grip;
    }

    std::shared_ptr<const ImpactRound> describe_round() const {
        auto round = std::make_shared<ImpactRound>();
        for (std::size_t i = 0; i < solved_.size(); ++i) {
            if (!pushes(i)) continue;
            const ConstraintRow& row = group_.rows[i];
            round->points.push_back({group_.bodies[row.a].id, group_.bodies[row.b].id, point_at(i), row.normal,
                                     row.impulse, pair_at(i).law, solved_[i].e, state_at(i), !solved_[i].strikes});
            for (const int index : {row.a, row.b}) {
                const GroupBody& body = group_.bodies[index];
                if (std::ranges::find(round->bodies, body.id, &ImpactBody::id) != round->bodies.end()) continue;
                round->bodies.push_back(impact_body(body, group_.motions[index]));
            }
        }
        return round;
    }

    ImpactRecord describe_pair(std::size_t first, std::size_t last) const {
        const GroupPair& pair = pair_at(first);
        ImpactRecord record = start_record(group_, pair, group_.motions[pair.a], group_.motions[pair.b]);
        double total = 0;
        Vec3 offset(0);
        Vec3 impulse(0);
        Vec3 aim(0);
        double e_used = 0;
        FrictionState state = FrictionState::frictionless;
        for (std::size_t i = first; i < last; ++i) {
            if (!pushes(i)) continue;
            const ConstraintRow& row = group_.rows[i];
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
        record.solution =
            impact_geometry(group_.side_of(pair.a, record.point), group_.side_of(pair.b, record.point), record.normal);
        record.solution.slip_aimed_at = aim / total;
        record.solution.impulse = record.solution.grip_impulse = impulse;
        record.solution.e_used = e_used;
        record.solution.state = state;
        return record;
    }

    Group& group_;
    std::span<const RoundPoint> solved_;
    double negligible_impulse_ = 0;
    double negligible_speed_ = 0;
};

}  // namespace

ImpactRecord start_record(const Group& group, const GroupPair& pair, const Motion& a_after, const Motion& b_after) {
    return {.time = group.start_time + group.elapsed,
            .law = pair.law,
            .rotation = group.settings->rotation,
            .a = impact_body(group.bodies[pair.a], a_after),
            .b = impact_body(group.bodies[pair.b], b_after)};
}

void record_round(Group& group, std::span<const RoundPoint> solved, LawKind law, bool end_chain) {
    RoundWriter(group, solved).write(law, end_chain);
}

}  // namespace carom
