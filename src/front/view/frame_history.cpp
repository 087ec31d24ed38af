#include "view/frame_history.hpp"

#include "session/step_motion.hpp"
#include "view/camera.hpp"

#include <algorithm>

namespace carom {
namespace {

std::optional<FrameMotion> sampled_motion(const Sample& sample, const ReferenceFrame& frame) {
    if (frame.kind == ReferenceFrame::Kind::centre_of_mass && sample.mass > 0)
        return FrameMotion{sample.centre_of_mass, sample.totals.momentum / sample.mass};
    const BodyMotion* body = sample.find(frame.body);
    return body ? std::optional(FrameMotion{body->position, body->velocity}) : std::nullopt;
}

// The frame at the samples on either side of a time.
struct Straddle {
    FrameMotion before;
    FrameMotion after;
    double begin = 0;
    double end = 0;
    double mass = 0;  // of all that moves

    double share_at(double time) const { return end > begin ? (time - begin) / (end - begin) : 0; }
};

std::optional<Straddle> straddle(const Session& session, const ReferenceFrame& frame, double time) {
    const std::span<const Sample> samples = session.record().samples();
    auto after = std::ranges::lower_bound(samples, time, {}, &Sample::time);
    if (after == samples.begin() && samples.size() > 1) ++after;
    if (after == samples.end()) return std::nullopt;
    const Sample& before = after == samples.begin() ? *after : *(after - 1);
    const auto first = sampled_motion(before, frame);
    const auto second = sampled_motion(*after, frame);
    if (!first || !second) return std::nullopt;
    return Straddle{*first, *second, before.time, after->time, after->mass};
}

// By how much an impact changes the frame's velocity.
Vec3 jolt_of(const ImpactRecord& impact, const ReferenceFrame& frame, double whole_mass) {
    Vec3 jolt(0);
    for_each_impact_body(impact, [&](const ImpactBody& body) {
        const double share =
            frame.kind == ReferenceFrame::Kind::body ? (body.id == frame.body ? 1 : 0) : body.mass / whole_mass;
        jolt += share * (body.velocity_after - body.before.velocity);
    });
    return jolt;
}

}  // namespace

ReferenceFrame frame_in_use(const Session& session, const Shown& shown) {
    return unless_hidden(frame_named(shown.frame, session.world()), Secrets(session.scene()));
}

FrameMotion frame_motion_now(const Session& session, const Shown& shown) {
    return frame_in_use(session, shown).motion(session.world(), session.states());
}

std::optional<Vec3> origin_at(const Session& session, const ReferenceFrame& frame, double time) {
    const std::optional<Straddle> around = straddle(session, frame, time);
    if (!around) return std::nullopt;
    return glm::mix(around->before.position, around->after.position, around->share_at(time));
}

std::vector<BodyPath> trails_in(const Session& session, const ReferenceFrame& frame, const Vec3& origin_now,
                                double seconds) {
    constexpr std::ptrdiff_t most_points = 600;  // of one path
    const std::span<const Sample> samples = session.record().samples();
    const auto first = std::ranges::lower_bound(samples, session.time() - seconds, {}, &Sample::time);
    const auto last = std::ranges::upper_bound(samples, session.time(), {}, &Sample::time);
    if (first >= last) return {};
    std::vector<BodyPath> paths;
    for (const BodyMotion& body : (last - 1)->bodies) {
        if (session.exists(body.body)) paths.push_back({body.body});
    }
    for (std::ptrdiff_t i = 0; i < last - first; i += 1 + (last - first) / most_points) {
        const std::optional<FrameMotion> then = sampled_motion(first[i], frame);
        for (BodyPath& path : paths) {
            const BodyMotion* body = first[i].find(path.body);
            if (then && body) path.points.push_back(body->position - then->position + origin_now);
        }
    }
    for (BodyPath& path : paths) path.points.push_back(session.states()[path.body].position);
    return paths;
}

ComparedImpact compared_in(const Session& session, const ReferenceFrame& frame, const NumberedImpact& impact) {
    ComparedImpact compared{&impact.record, impact.number};
    if (frame.is_ground()) return compared;
    const std::optional<Straddle> around = straddle(session, frame, impact.record.time);
    MassSum before;
    MassSum after;
    for_each_impact_body(impact.record, [&](const ImpactBody& body) {
        if (frame.kind == ReferenceFrame::Kind::body && body.id != frame.body) return;
        before.add(body.mass, Vec3(0), body.before.velocity);
        after.add(body.mass, Vec3(0), body.velocity_after);
    });
    // The record tells all if it holds every body that the frame rides on.
    const bool is_told = frame.kind == ReferenceFrame::Kind::body
                             ? before.mass() > 0
                             : around && before.mass() >= around->mass * (1 - 1e-12);
    if (is_told || !around)
        return {compared.record, compared.number, before.centre().velocity, after.centre().velocity};

    // Otherwise the velocity changes smoothly between two samples, but for the jolts of the impacts between them.
    Vec3 smooth = around->after.velocity - around->before.velocity;
    Vec3 earlier(0);
    const std::span<const NumberedImpact> all = session.record().impacts();
    const ImpactRound* counted = nullptr;
    auto other =
        std::ranges::lower_bound(all, around->begin, {}, [](const NumberedImpact& one) { return one.record.time; });
    for (; other != all.end() && other->record.time <= around->end; ++other) {
        const ImpactRound* round = other->record.round.get();
        if (round != nullptr && round == counted) continue;
        counted = round;
        const Vec3 jolt = jolt_of(other->record, frame, around->mass);
        smooth -= jolt;
        if (other->number < impact.number && (round == nullptr || round != impact.record.round.get())) earlier += jolt;
    }
    compared.frame_before = around->before.velocity + earlier + smooth * around->share_at(impact.record.time);
    compared.frame_after = compared.frame_before + jolt_of(impact.record, frame, around->mass);
    return compared;
}

}  // namespace carom
