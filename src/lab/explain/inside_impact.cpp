#include "explain/inside_impact.hpp"

#include "core/assert.hpp"
#include "explain/record_json.hpp"
#include "text/csv.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double least_drawn_share = 1e-3;  // a smaller force, beside the greatest, or slip, beside v_ab, is left out

// In 3D a slip seldom passes exactly through zero. It swings round instead, and turns back where it is across t.
void mark_swing(std::vector<ImpactMoment>& moments) {
    const double least = least_drawn_share * glm::length(moments.front().velocity);
    const auto last = std::ranges::adjacent_find(moments, [&](const ImpactMoment& now, const ImpactMoment& next) {
        return now.velocity.y > 0 && next.velocity.y < 0;
    });
    const auto is_at_zero = [](const ImpactMoment& at) {
        return at.event == PathEvent::slip_stops || at.event == PathEvent::slip_turns;
    };
    if (last == moments.end() || moments.front().velocity.y < least || std::ranges::any_of(moments, is_at_zero)) return;
    const double share = last->velocity.y / (last->velocity.y - last[1].velocity.y);
    moments.insert(last + 1, {glm::mix(last->impulse, last[1].impulse, share),
                              glm::mix(last->velocity, last[1].velocity, share), PathEvent::slip_turns});
}

void follow_slip(InsideImpact& inside, const ImpactRecord& impact) {
    const ImpactSolution& terms = impact.solution;
    Coefficients law = impact.law;
    if (impact.ended_chain || terms.e_used == 0) law.e = 0;
    inside.path = trace_slip_path(terms, impact.normal, law, impact.law_used);
    for (const PathPoint& point : inside.path.points) {
        // An event comes at the point that the last step reached, so one row serves for both.
        const bool repeats = inside.moments.size() > 1 && inside.moments.back().event == PathEvent::none &&
                             inside.moments.back().impulse == point.impulse * inside.axes;
        if (repeats) inside.moments.pop_back();
        inside.moments.push_back({point.impulse * inside.axes,
                                  (terms.relative_velocity - terms.response * point.impulse) * inside.axes,
                                  point.event});
    }
    if (!law.frictionless()) mark_swing(inside.moments);
}

PairCurves pair_curves(const Squeeze& squeeze, const SqueezedPair& pair, const SqueezeTrace& trace) {
    const auto points = std::span(squeeze.points).subspan(pair.first_point, pair.point_count);
    const SqueezeBody& a = squeeze.bodies[points[0].a];
    PairCurves curves{{a.id, squeeze.bodies[points[0].b].id}, a.position, points[0].normal};
    for (const SqueezePoint& point : points) curves.point += point.arm_a / static_cast<double>(points.size());
    for (std::size_t row = 0; row < trace.samples.size(); row += squeeze.points.size()) {
        Vec3 force(0);
        double depth = -infinity;
        for (const SqueezeSample& sample : std::span(trace.samples).subspan(row + pair.first_point, points.size())) {
            force += sample.force;
            depth = std::max(depth, sample.depth);
        }
        curves.forces.push_back(force);
        curves.depths.push_back(depth);
    }
    return curves;
}

// As in a record, a is the moving body with the lower id.
void order_by_id(PairCurves& curves, bool b_moves) {
    if (!b_moves || curves.bodies.a < curves.bodies.b) return;
    std::swap(curves.bodies.a, curves.bodies.b);
    curves.normal = -curves.normal;
    for (Vec3& force : curves.forces) force = -force;
}

void list_pairs(InsideImpact& inside, const Squeeze& squeeze, const SqueezeTrace& trace) {
    std::vector<SqueezedPair> pairs = squeeze.pairs;
    std::ranges::stable_sort(pairs, {}, &SqueezedPair::start);
    const double greatest = std::ranges::max(pairs, {}, &SqueezedPair::peak_force).peak_force;
    for (const SqueezedPair& pair : pairs) {
        const bool is_own = pair.first_point == inside.figures.first_point;
        if (!is_own && pair.peak_force < least_drawn_share * greatest) continue;
        if (is_own) inside.own_pair = inside.pairs.size();
        order_by_id(inside.pairs.emplace_back(pair_curves(squeeze, pair, trace)),
                    squeeze.bodies[squeeze.points[pair.first_point].b].mobility.inverse_mass > 0);
    }
}

void follow_squeeze_again(InsideImpact& inside, const ImpactRecord& impact) {
    Squeeze& squeeze = inside.squeeze = *impact.squeeze;
    SqueezeTrace& trace = inside.trace;
    std::int64_t work = 0;
    [[maybe_unused]] const bool followed = follow_squeeze(squeeze, most_squeeze_work, work, &trace);
    CAROM_ASSERT(followed);
    inside.figures = squeeze.pair_of(impact.a.id, impact.b.id);
    list_pairs(inside, squeeze, trace);

    const auto points = std::span(squeeze.points).subspan(inside.figures.first_point, inside.figures.point_count);
    const auto main = std::ranges::max_element(
        points, {}, [](const SqueezePoint& point) { return glm::dot(point.impulse, point.normal); });
    inside.point = *main;
    const Mat3 axes = squeeze.bodies[main->a].id == impact.a.id ? inside.axes : -inside.axes;
    for (std::size_t i = 0; i < trace.times.size(); ++i) {
        const auto samples =
            std::span(trace.samples).subspan(i * squeeze.points.size() + inside.figures.first_point, points.size());
        const SqueezeSample& at_main = samples[main - points.begin()];
        const double depth = std::max(at_main.depth, 0.0);
        ImpactMoment moment{.velocity = at_main.velocity * axes,
                            .time = trace.times[i],
                            .depth = depth,
                            .patch_radius = std::sqrt(main->spring.radius * depth),
                            .stuck_radius = at_main.stuck_radius};
        for (const SqueezeSample& sample : samples) {
            moment.impulse += sample.impulse * axes;
            moment.force += sample.force * axes;
        }
        inside.moments.push_back(moment);
    }
    std::ranges::max_element(inside.moments, {}, &ImpactMoment::depth)->event = PathEvent::compression_ends;
    inside.moments.back().event = PathEvent::impact_ends;
}

}  // namespace

std::size_t InsideImpact::index_at(double reached) const {
    const auto after =
        std::ranges::upper_bound(moments, reached, {}, [&](const ImpactMoment& at) { return progress(at); });
    return after == moments.begin() ? 0 : after - moments.begin() - 1;
}

ImpactMoment InsideImpact::at(double reached) const {
    const std::size_t index = index_at(reached);
    ImpactMoment now = moments[index];
    if (index + 1 == moments.size() || reached <= progress(now)) return now;
    const ImpactMoment& next = moments[index + 1];
    const double share = (reached - progress(now)) / (progress(next) - progress(now));
    for (const auto part : {&ImpactMoment::impulse, &ImpactMoment::velocity, &ImpactMoment::force})
        now.*part += share * (next.*part - now.*part);
    for (const auto part :
         {&ImpactMoment::time, &ImpactMoment::depth, &ImpactMoment::patch_radius, &ImpactMoment::stuck_radius})
        now.*part += share * (next.*part - now.*part);
    now.event = PathEvent::none;
    return now;
}

std::vector<Motion> InsideImpact::motions_at(std::size_t index) const {
    Squeeze so_far = squeeze;
    for (std::size_t i = 0; i < so_far.points.size(); ++i)
        so_far.points[i].impulse = trace.samples[index * so_far.points.size() + i].impulse;
    return so_far.motions_after();
}

InsideImpact look_inside(const ImpactRecord& impact) {
    CAROM_ASSERT(has_inside(impact));
    const Vec3& t = impact.solution.tangent;
    InsideImpact inside{impact.law_used, Mat3(impact.normal, t, glm::cross(impact.normal, t))};
    (impact.squeeze ? follow_squeeze_again : follow_slip)(inside, impact);
    return inside;
}

std::string_view event_name(PathEvent event) {
    switch (event) {
        case PathEvent::none: return "";
        case PathEvent::slip_stops: return "slip stops";
        case PathEvent::slip_turns: return "slip turns";
        case PathEvent::compression_ends: return "compression ends";
        case PathEvent::compression_resumes: return "compression resumes";
        case PathEvent::impact_ends: return "impact ends";
    }
    return "";
}

std::string curves_csv(const InsideImpact& inside, std::span<const BodyLabel> labels) {
    const bool is_elastic = inside.law == LawKind::elastic;
    const std::span<const PairCurves> pairs(inside.pairs.data(), inside.pairs.size() > 1 ? inside.pairs.size() : 0);
    CsvWriter csv;
    const auto head = [&](std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names) csv.text(name);
    };
    if (is_elastic) head({"t", "force_n", "force_t", "force_s", "squeeze", "patch_radius", "stuck_radius"});
    head({"j_n", "j_t", "j_s", "v_n", "v_t", "v_s", "event"});
    for (const PairCurves& pair : pairs)
        csv.text("force_n " + body_name(labels, pair.bodies.a) + " / " + body_name(labels, pair.bodies.b));
    csv.end_row();
    for (std::size_t i = 0; i < inside.moments.size(); ++i) {
        const ImpactMoment& moment = inside.moments[i];
        if (is_elastic) {
            csv.number(moment.time).vec3(moment.force + 0.0).number(moment.depth);
            csv.number(moment.patch_radius).number(moment.stuck_radius);
        }
        csv.vec3(moment.impulse + 0.0).vec3(moment.velocity + 0.0).text(event_name(moment.event));
        for (const PairCurves& pair : pairs) csv.number(glm::dot(pair.forces[i], pair.normal) + 0.0);
        csv.end_row();
    }
    return csv.take();
}

}  // namespace carom
