#include "solver/bulk/bulk_records.hpp"

#include "solver/bulk/bulk_events.hpp"

#include <tuple>

namespace carom {
namespace {

struct RecordedSide {
    ImpactBody body;
    ImpactSide side;
};

RecordedSide moving_side(const BulkTask& task, BodyId id, const BulkImpact::Side& struck, const Vec3& impulse) {
    const BodyTraits& traits = task.traits[id];
    BodyState before = task.states[id];
    before.position += to_doubles(struck.shift);
    before.velocity = to_doubles(struck.velocity);
    before.angular_velocity =
        traits.inertia.frame(before.orientation) * (to_doubles(struck.spin) * to_doubles(traits.inverse_root_inertia));
    const ImpactSide side = impact_side(traits.mass, traits.inertia, before, before.position + to_doubles(struck.arm),
                                        task.settings->rotation);
    const ImpactSide after = after_impulse(side, impulse);
    return {{id, false, traits.mass, traits.inertia, before, after.velocity, after.angular_velocity}, side};
}

ImpactRecord describe_impact(const BulkTask& task, std::span<const BodyId> ids, const BulkImpact& impact) {
    // Adding zero turns −0 into 0, whose sign could otherwise depend on the width of the vectors.
    const Vec3 impulse = to_doubles(impact.impulse) + 0.0;
    const RecordedSide a = moving_side(task, ids[impact.a.slot], impact.a, -impulse);
    RecordedSide b;
    if (impact.against_static) {
        b.body = {.id = impact.b.slot, .is_static = true, .before = task.states[impact.b.slot]};
    } else if (const BodyId id = ids[impact.b.slot]; !yields(task, id)) {
        BodyState before = task.states[id];
        before.velocity = to_doubles(impact.b.velocity);
        b = {{.id = id,
              .is_static = true,
              .before = before,
              .velocity_after = before.velocity,
              .angular_velocity_after = before.angular_velocity},
             {.arm = to_doubles(impact.b.arm),
              .velocity = before.velocity,
              .angular_velocity = before.angular_velocity}};
    } else {
        b = moving_side(task, ids[impact.b.slot], impact.b, impulse);
    }
    ImpactRecord record{.time = task.start_time + impact.seconds,
                        .point = a.body.before.position + a.side.arm,
                        .normal = glm::normalize(to_doubles(impact.normal)) + 0.0,
                        .law = pair_coefficients(task.settings->contact, task.models[a.body.id].surface,
                                                 task.models[b.body.id].surface),
                        .rotation = task.settings->rotation,
                        .a = a.body,
                        .b = b.body,
                        .exact = false};
    record.law_used = impact_law(task.settings->law, LawForm::bulk).kind;
    record.law_chosen = task.settings->law;
    record.law.f = impact_f(record.law_chosen, record.law.f);
    ImpactSolution& solution = record.solution;
    solution = impact_geometry(a.side, b.side, record.normal);
    solution.slip_aimed_at = record.law.f * across(solution.relative_velocity, record.normal);
    solution.impulse = solution.grip_impulse = impulse;
    solution.e_used = record.law.e;
    if (!record.law.frictionless()) solution.state = impact.slid ? FrictionState::slide : FrictionState::grip;
    return record;
}

}  // namespace

ImpactBody moved_body(const BulkTask& task, BodyId id, const BodyState& before, const BodyState& after) {
    return {id, false, task.traits[id].mass, task.traits[id].inertia, before, after.velocity, after.angular_velocity};
}

ImpactBody unmoved_body(const BulkTask& task, BodyId id) {
    const BodyState state = id == no_body ? BodyState() : task.states[id];
    return {id, true, 0, {}, state, state.velocity, state.angular_velocity};
}

ImpactRecord describe_impulse(const BulkTask& task, const ImpactBody& a, const ImpactBody& b, double seconds,
                              const Vec3& point, const Vec3& way, const Vec3& impulse) {
    const auto side = [&](const ImpactBody& body) -> ImpactSide {
        const BodyState& state = body.before;
        if (!body.is_static) return impact_side(body.mass, body.inertia, state, point, task.settings->rotation);
        return {.arm = point - state.position, .velocity = state.velocity, .angular_velocity = state.angular_velocity};
    };
    ImpactRecord record{.time = task.start_time + seconds,
                        .point = point,
                        .normal = length_squared(way) > 0 ? glm::normalize(way) + 0.0 : Vec3(1, 0, 0),
                        .law = {0, 1, 0, 0},
                        .rotation = task.settings->rotation,
                        .a = a,
                        .b = b,
                        .law_used = impact_law(task.settings->law, LawForm::bulk).kind,
                        .law_chosen = task.settings->law,
                        .exact = false};
    record.solution = impact_geometry(side(a), side(b), record.normal);
    record.solution.impulse = record.solution.grip_impulse = impulse + 0.0;
    return record;
}

ImpactRecord describe_burst(const BulkTask& task, ImpactBody a, ImpactBody b, Vec3 impulse, ImpactRound round) {
    if (a.is_static) {
        std::swap(a, b);
        impulse = -impulse;
    }
    const Vec3 point = b.is_static ? a.before.position : (a.before.position + b.before.position) / 2.0;
    ImpactRecord record = describe_impulse(task, a, b, 0, point, impulse, impulse);
    record.is_burst = true;
    record.law_chosen = record.law_used;
    record.round = std::make_shared<const ImpactRound>(std::move(round));
    return record;
}

void BulkRecorder::offer(std::span<const BulkImpact> impacts) {
    for (const BulkImpact& impact : impacts) {
        const double strength = length_squared(to_doubles(impact.impulse));
        if (std::isfinite(strength)) chosen_.push_back({strength, chosen_.size(), &impact});
    }
}

void BulkRecorder::keep_strongest(std::size_t most) {
    if (chosen_.size() > most) {
        const auto end = chosen_.begin() + static_cast<std::ptrdiff_t>(most);
        std::nth_element(chosen_.begin(), end, chosen_.end(), [](const Offer& a, const Offer& b) {
            return std::tie(b.strength, a.order) < std::tie(a.strength, b.order);
        });
        chosen_.erase(end, chosen_.end());
    }
}

void BulkRecorder::write(const BulkTask& task, std::span<const BodyId> ids, std::vector<ImpactRecord>& records) {
    keep_strongest(task.most_impact_records);
    std::ranges::sort(chosen_, {}, [](const Offer& offer) { return std::pair(offer.impact->seconds, offer.order); });
    for (const Offer& offer : chosen_) records.push_back(describe_impact(task, ids, *offer.impact));
}

void BulkRecorder::merge(const BulkTask& task, std::size_t written, std::vector<ImpactRecord>& records) {
    if (records.size() == written) return;
    chosen_.clear();
    for (const ImpactRecord& record : records)
        chosen_.push_back({length_squared(record.solution.impulse), chosen_.size(), nullptr});
    keep_strongest(task.most_impact_records);
    std::ranges::sort(chosen_, {},
                      [&](const Offer& offer) { return std::pair(records[offer.order].time, offer.order); });
    merged_.assign(records.begin(), records.end());
    records.clear();
    for (const Offer& offer : chosen_) records.push_back(merged_[offer.order]);
}

}  // namespace carom
