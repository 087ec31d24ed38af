// The arrows of recent impacts, and of the selected one.
#include "view/arrow_pen.hpp"

#include "core/tolerances.hpp"
#include "view/label_text.hpp"

namespace carom {
namespace {

constexpr std::size_t most_impacts_in_detail = 2;
constexpr double room_for_detail = 120;  // points

// An impact as one of its two bodies feels it.
struct FeltImpact {
    BodyId body = no_body;
    BodyId other = no_body;
    Vec3 normal{0};  // into `body`
    Vec3 impulse{0};
};

FeltImpact felt_impact(const FrameInProgress& work, const ImpactRecord& impact) {
    if (impact.b.is_static || work.looks_at_a({impact.a.id, impact.b.id}, false))
        return {impact.a.id, impact.b.id, -impact.normal, -impact.solution.impulse};
    return {impact.b.id, impact.a.id, impact.normal, impact.solution.impulse};
}

// Between two bodies that move, both impulses are drawn, and each says which body it acts on.
void draw_total_impulse(FrameInProgress& work, const ImpactRecord& impact, const FeltImpact& felt, Pen pen) {
    const auto name_on = [&](BodyId id) { return "J on " + label_name(work.name_of(id)); };
    if (pen.words != Words::none && work.moves(felt.body) && work.moves(felt.other) && felt.other != felt.body) {
        Pen reaction = pen;
        reaction.name = name_on(felt.other);
        reaction.words = Words::symbol;
        reaction.weight *= 0.55;
        reaction.opacity *= 0.85;
        draw_vector(work, reaction, Quantity::total_impulse, impact.point, -felt.impulse);
        pen.name = name_on(felt.body);
    }
    draw_vector(work, pen, Quantity::total_impulse, impact.point, felt.impulse);
}

// What the joints that took part did, each to the body that it holds.
void draw_joint_impulses(FrameInProgress& work, const ImpactRecord& impact, Pen pen) {
    constexpr std::size_t most_drawn = 4;
    if (!impact.round || work.sight.parts.mechanism == nullptr) return;
    const std::vector<Joint>& joints = work.sight.parts.mechanism->joints;
    std::size_t drawn = 0;
    pen.weight *= 0.7;
    for (const JointImpulse& joint : impact.round->joints) {
        if (joint.joint == impact.joint || joint.joint >= joints.size() || drawn == most_drawn) continue;
        const bool on_a = work.moves(joint.a);
        pen.name = "J from " + label_name(joints[joint.joint].name);
        drawn += draw_vector(work, pen, Quantity::total_impulse, on_a ? joint.point_a : joint.point_b,
                             on_a ? joint.impulse.force_a : joint.impulse.force_b);
    }
}

// Without words, only the impulse is drawn, in one arrow if the switches allow.
void draw_impact(FrameInProgress& work, const ImpactRecord& impact, Pen pen) {
    const Shown& shown = work.look.shown;
    const Vec3& at = impact.point;
    const BodyPair pair{impact.a.id, impact.b.id};
    const FeltImpact felt = felt_impact(work, impact);
    const Vec3 tangential = across(felt.impulse, impact.normal);
    const bool in_detail = pen.words != Words::none;
    const bool in_parts = in_detail || !shown.total_impulse;
    pen.approximate = !impact.exact;

    if (shown.total_impulse) {
        if (in_detail) draw_joint_impulses(work, impact, pen);
        draw_total_impulse(work, impact, felt, pen);
        if (pen.kind != ArrowSource::Kind::selected_impact) pen.words = std::min(pen.words, Words::symbol);
    }
    if (in_parts && shown.normal_impulse)
        draw_vector(work, pen, Quantity::normal_impulse, at, felt.impulse - tangential);
    if (in_parts && shown.tangential_impulse) draw_vector(work, pen, Quantity::tangential_impulse, at, tangential);
    const bool with_directions =
        in_detail || !(shown.total_impulse || shown.normal_impulse || shown.tangential_impulse);
    // A slip that is only rounding has no direction worth showing.
    const bool slips = glm::length(across(impact.solution.relative_velocity, impact.normal)) > holding_speed;
    if (with_directions && shown.normals) draw_vector(work, pen, Quantity::normal, at, felt.normal);
    if (with_directions && shown.tangents && slips)
        draw_vector(work, pen, Quantity::tangent, at, impact.solution.tangent);

    if (in_detail && impact.round) {
        const Pen plain{pen.kind, pen.index, pen.opacity};
        for (const ImpactPoint& point : impact.round->points) {
            const bool of_this_pair = std::minmax(point.a, point.b) == std::minmax(pair.a, pair.b);
            if (of_this_pair) draw_point(work, plain, pair, point.point, 2.5);
        }
    }
    draw_point(work, pen, pair, at, in_detail ? 4 : 2.5);
}

// Faint lines that close the rectangle of jₙ and jₜ, whose diagonal is J.
void draw_parallelogram(FrameInProgress& work, const ImpactRecord& impact, double opacity) {
    const Shown& shown = work.look.shown;
    const Vec3 impulse = felt_impact(work, impact).impulse;
    const Vec3 tangential = across(impulse, impact.normal);
    const auto total = arrow_for(work, Quantity::total_impulse, impact.point, impulse, true);
    if (!shown.total_impulse || !shown.normal_impulse || !shown.tangential_impulse || !total || total->is_cut) return;
    if (!arrow_for(work, Quantity::tangential_impulse, impact.point, tangential, true)) return;
    const Color color = faded(work.out.frame.backdrop.ink, 0.35 * opacity * dimming(work));
    for (const Vec3& part : {tangential, impulse - tangential}) {
        work.out.frame.lines.push_back({impact.point + part * work.scales.impulse, total->to, color, 1, true});
    }
}

struct RankedImpact {
    std::size_t index = 0;
    double opacity = 0;
    double strength = 0;
    bool of_selection = false;
};

std::vector<RankedImpact> lingering_impacts(const FrameInProgress& work) {
    const Sight& sight = work.sight;
    const ImpactRecord* chosen = sight.selected_impact;
    std::vector<RankedImpact> found;
    for (std::size_t index = 0; index < sight.impacts.size(); ++index) {
        const ImpactRecord& impact = sight.impacts[index];
        const double age = (sight.time - impact.time) / sight.linger;
        if (!(age > -1e-9 && age < 1) || !work.in_view(impact.point)) continue;
        if (chosen && chosen->time == impact.time && chosen->a.id == impact.a.id && chosen->b.id == impact.b.id &&
            chosen->solution.impulse == impact.solution.impulse)
            continue;
        const double opacity = std::min(2 * (1 - age), 1.0);
        found.push_back({index, opacity, glm::length(impact.solution.impulse) * square(1 - age),
                         work.selected(impact.a.id) || work.selected(impact.b.id)});
    }
    return found;
}

}  // namespace

void add_impacts(FrameInProgress& work) {
    const Sight& sight = work.sight;
    std::vector<RankedImpact> ranked = lingering_impacts(work);
    const bool crowded = ranked.size() > 3 * most_impacts_drawn;
    keep_highest(ranked, most_impacts_drawn,
                 [](const RankedImpact& r) { return std::pair(r.of_selection, r.strength); });

    std::vector<Pen> pens;
    std::vector<Vec2> detailed;
    for (const RankedImpact& rank : ranked) {
        const ImpactRecord& impact = sight.impacts[rank.index];
        const Vec2 place = project(work.lens(), impact.point).value_or(Vec2(0));
        const bool has_room = !sight.selected_impact && detailed.size() < (crowded ? 1 : most_impacts_in_detail) &&
                              std::none_of(detailed.begin(), detailed.end(), [&](const Vec2& other) {
                                  return glm::distance(other, place) < room_for_detail;
                              });
        if (has_room) detailed.push_back(place);
        const double emphasis = sight.selected_impact ? 0.25 : has_room || rank.of_selection ? 1 : 0.7;
        pens.push_back({ArrowSource::Kind::impact, rank.index, rank.opacity * emphasis, has_room ? 1 : 0.45,
                        !has_room              ? Words::none
                        : detailed.size() == 1 ? Words::value
                                               : Words::symbol});
    }
    std::stable_partition(pens.begin(), pens.end(), [](const Pen& pen) { return pen.words != Words::none; });
    std::reverse(pens.begin(), pens.end());  // the strongest goes on top
    for (const Pen& pen : pens) {
        if (pen.words != Words::none) draw_parallelogram(work, sight.impacts[pen.index], pen.opacity);
        draw_impact(work, sight.impacts[pen.index], pen);
    }
    if (sight.selected_impact) {
        draw_parallelogram(work, *sight.selected_impact, 1);
        draw_impact(work, *sight.selected_impact, {.kind = ArrowSource::Kind::selected_impact, .words = Words::value});
    }
}

}  // namespace carom
