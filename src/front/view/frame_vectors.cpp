// The arrows of a frame: impacts, lasting contacts, velocity, spin, and the terms that are lit.
#include "view/frame_parts.hpp"

#include "text/numbers.hpp"

#include <fmt/format.h>

#include <numbers>

namespace carom {
namespace {

constexpr double direction_length = 52;  // points, for n and t
constexpr double shortest_arrow = 3;
constexpr double longest_arrow = 0.62;  // of the view's smaller side
constexpr std::size_t most_impacts_in_detail = 2;
constexpr double room_for_detail = 120;  // points
constexpr std::size_t most_motion_arrows = 40;
constexpr std::size_t most_labelled = 4;

enum class Words : std::uint8_t { none, symbol, value };

// How the arrows of one impact, contact or body are drawn.
struct Pen {
    ArrowSource::Kind kind = ArrowSource::Kind::impact;
    std::size_t index = 0;
    double opacity = 1;
    double weight = 1;
    Words words = Words::none;
    bool approximate = false;
    std::string_view sign;  // put before the symbol
};

// Arrows along one line stay apart because each is narrower than the one beneath it.
double width_of(Quantity quantity) {
    switch (quantity) {
        case Quantity::total_impulse: return 7.5;
        case Quantity::normal_impulse:
        case Quantity::tangential_impulse: return 4.2;
        case Quantity::normal:
        case Quantity::tangent: return 2.2;
        case Quantity::force:
        case Quantity::lever_arm: return 3;
        default: return 4;
    }
}

bool is_direction(Quantity quantity) { return quantity == Quantity::normal || quantity == Quantity::tangent; }

double scale_of(const FrameInProgress& work, Quantity quantity, const Vec3& at) {
    if (is_direction(quantity))
        return work.look.shown.direction_scale.value_or(1) * direction_length * metres_per_point(work.lens(), at);
    switch (quantity) {
        case Quantity::force: return work.scales.force;
        case Quantity::velocity: return work.scales.velocity;
        case Quantity::spin: return work.scales.spin;
        case Quantity::lever_arm: return 1;
        default: return work.scales.impulse;
    }
}

// Nothing if it would be too short to see. With `may_cut`, one that would run far out of the view is broken off.
std::optional<Arrow> arrow_for(const FrameInProgress& work, Quantity quantity, const Vec3& at, const Vec3& value,
                               bool may_cut) {
    Vec3 run = value * scale_of(work, quantity, at);
    const double points = glm::length(run) / metres_per_point(work.lens(), at);
    if (!(points >= shortest_arrow) || !std::isfinite(points)) return std::nullopt;
    const double longest = longest_arrow * std::min(work.lens().size.x, work.lens().size.y);
    const bool is_cut = may_cut && points > longest && !is_direction(quantity) && quantity != Quantity::lever_arm;
    if (is_cut) run *= longest / points;
    return Arrow{
        .from = at, .to = at + run, .color = work.color_of(quantity), .width = width_of(quantity), .is_cut = is_cut};
}

std::string with_value(Quantity quantity, const Vec3& value, bool approximate) {
    return fmt::format("{} {} {} {}", quantity_symbol(quantity), approximate ? "≈" : "=",
                       rounded_text(glm::length(value), 3), quantity_unit(quantity));
}

double dimming(const FrameInProgress& work) { return work.sight.lit.empty() ? 1 : 0.25; }

void draw_vector(FrameInProgress& work, const Pen& pen, Quantity quantity, const Vec3& at, const Vec3& value) {
    const bool is_handle =
        quantity == Quantity::velocity && work.sight.aiming && work.selected(static_cast<BodyId>(pen.index));
    std::optional<Arrow> arrow = arrow_for(work, quantity, at, value, !is_handle);
    if (!arrow) return;
    arrow->color = faded(arrow->color, pen.opacity * dimming(work));
    arrow->width *= pen.weight;
    if (pen.words != Words::none) {
        arrow->label = std::string(pen.sign) + std::string(quantity_symbol(quantity));
        const bool with_size = pen.words == Words::value || arrow->is_cut;
        if (with_size && !pen.sign.empty()) {
            arrow->label += fmt::format(" ({}{} {})", pen.approximate ? "≈ " : "", rounded_text(glm::length(value), 3),
                                        quantity_unit(quantity));
        } else if (with_size && !is_direction(quantity)) {
            arrow->label = with_value(quantity, value, pen.approximate);
        }
    }
    work.out.sources.push_back({pen.kind, pen.index, quantity, arrow->from, arrow->to});
    work.out.frame.arrows.push_back(std::move(*arrow));
}

void draw_point(FrameInProgress& work, const Pen& pen, const Vec3& at, double radius) {
    if (!work.look.shown.contact_points) return;
    work.out.frame.dots.push_back(
        {at, faded(work.color_of(Quantity::contact_point), pen.opacity * dimming(work)), radius});
    work.out.sources.push_back({pen.kind, pen.index, Quantity::contact_point, at, at});
}

// The impulse on b. Against a floor or a wall it is the one on the body that moves, which is what anyone asks about.
Vec3 leading_impulse(const ImpactRecord& impact) {
    return impact.b.is_static ? -impact.solution.impulse : impact.solution.impulse;
}

// Without words, only the impulse is drawn, in one arrow if the switches allow.
void draw_impact(FrameInProgress& work, const ImpactRecord& impact, Pen pen) {
    const Shown& shown = work.look.shown;
    const Vec3& at = impact.point;
    const Vec3 impulse = leading_impulse(impact);
    const Vec3 tangential = across(impulse, impact.normal);
    const bool in_detail = pen.words != Words::none;
    const bool in_parts = in_detail || !shown.total_impulse;
    const bool is_selected = pen.kind == ArrowSource::Kind::selected_impact;
    pen.approximate = !impact.exact;

    if (shown.total_impulse) {
        Pen leading = pen;
        Pen reaction = pen;
        (impact.b.is_static ? leading : reaction).sign = "−";
        reaction.words = Words::symbol;
        reaction.weight *= 0.55;
        reaction.opacity *= 0.6;
        if (impact.b.is_static ? is_selected : in_detail)
            draw_vector(work, reaction, Quantity::total_impulse, at, -impulse);
        draw_vector(work, leading, Quantity::total_impulse, at, impulse);
        if (!is_selected) pen.words = std::min(pen.words, Words::symbol);
    }
    if (in_parts && shown.normal_impulse) draw_vector(work, pen, Quantity::normal_impulse, at, impulse - tangential);
    if (in_parts && shown.tangential_impulse) draw_vector(work, pen, Quantity::tangential_impulse, at, tangential);
    const bool with_directions =
        in_detail || !(shown.total_impulse || shown.normal_impulse || shown.tangential_impulse);
    if (with_directions && shown.normals) draw_vector(work, pen, Quantity::normal, at, impact.normal);
    if (with_directions && shown.tangents) draw_vector(work, pen, Quantity::tangent, at, impact.solution.tangent);

    if (in_detail && impact.round) {
        for (const ImpactPoint& point : impact.round->points) {
            const bool of_this_pair = std::minmax(point.a, point.b) == std::minmax(impact.a.id, impact.b.id);
            if (of_this_pair) draw_point(work, pen, point.point, 2.5);
        }
    }
    draw_point(work, pen, at, in_detail ? 4 : 2.5);
}

// Faint lines that close the rectangle of jₙ and jₜ, whose diagonal is J.
void draw_parallelogram(FrameInProgress& work, const ImpactRecord& impact, double opacity) {
    const Shown& shown = work.look.shown;
    const Vec3 impulse = leading_impulse(impact);
    const Vec3 tangential = across(impulse, impact.normal);
    const auto total = arrow_for(work, Quantity::total_impulse, impact.point, impulse, true);
    if (!shown.total_impulse || !shown.normal_impulse || !shown.tangential_impulse || !total || total->is_cut) return;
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
        if (chosen && chosen->time == impact.time && chosen->point == impact.point &&
            chosen->solution.impulse == impact.solution.impulse)
            continue;
        const double opacity = std::min(2 * (1 - age), 1.0);
        found.push_back({index, opacity, glm::length(impact.solution.impulse) * square(1 - age),
                         work.selected(impact.a.id) || work.selected(impact.b.id)});
    }
    return found;
}

void add_impacts(FrameInProgress& work) {
    const Sight& sight = work.sight;
    std::vector<RankedImpact> ranked = lingering_impacts(work);
    const bool crowded = ranked.size() > 3 * most_impacts_drawn;
    keep_highest(ranked, most_impacts_drawn,
                 [](const RankedImpact& r) { return std::pair(r.of_selection, r.strength); });

    std::vector<Pen> pens;
    std::vector<Vec2> detailed;
    bool approximate = false;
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
        approximate = approximate || !impact.exact;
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
    if (approximate) work.out.frame.legend.note = " · ≈ approximate";
}

void add_contacts(FrameInProgress& work) {
    const std::span<const ContactRecord> contacts = work.sight.contacts;
    const Shown& shown = work.look.shown;
    const auto of_selection = [&](const ContactRecord& contact) {
        return work.selected(contact.a) || work.selected(contact.b);
    };
    // In a pile, points without their forces would be no more than noise.
    const bool only_selection = contacts.size() >= most_contacts_drawn && !shown.forces;
    std::vector<std::size_t> kept;
    for (std::size_t index = 0; index < contacts.size(); ++index) {
        if ((!only_selection || of_selection(contacts[index])) && work.in_view(contacts[index].point))
            kept.push_back(index);
    }
    keep_highest(kept, most_contacts_drawn, [&](std::size_t index) {
        return std::pair(of_selection(contacts[index]), length_squared(contacts[index].force));
    });

    for (std::size_t rank = 0; rank < kept.size(); ++rank) {
        const ContactRecord& contact = contacts[kept[rank]];
        const auto repeats = [&](std::size_t i) {
            return contacts[i].point == contact.point && contacts[i].a == contact.a && contacts[i].b == contact.b;
        };
        if (std::any_of(kept.begin(), kept.begin() + static_cast<std::ptrdiff_t>(rank), repeats)) continue;
        const bool labelled = kept.size() <= most_labelled || (rank < most_labelled && of_selection(contact));
        Pen pen{ArrowSource::Kind::contact, kept[rank], 0.85, 1, labelled ? Words::value : Words::none, !contact.exact};
        // The force that holds a body up says more than the one on the floor.
        const bool on_b = work.exists(contact.b) && work.sight.models[contact.b].moves() &&
                          (!work.exists(contact.a) || !work.sight.models[contact.a].moves() ||
                           glm::dot(contact.normal, work.lens().zenith) >= 0);
        if (shown.forces) draw_vector(work, pen, Quantity::force, contact.point, on_b ? contact.force : -contact.force);
        pen.opacity = 0.55;
        pen.words = Words::none;
        if (of_selection(contact) && shown.normals)
            draw_vector(work, pen, Quantity::normal, contact.point, 0.55 * contact.normal);
        if (of_selection(contact) && shown.tangents && contact.state != FrictionState::grip &&
            contact.slip != Vec3(0)) {
            draw_vector(work, pen, Quantity::tangent, contact.point, 0.55 * glm::normalize(contact.slip));
        }
        draw_point(work, pen, contact.point, 2);
    }
}

// An arc around the spin's axis, as long as its arrow, which tells the sense and the size when the axis is seen end on.
bool draw_spin_arc(FrameInProgress& work, BodyId id) {
    constexpr int pieces = 24;
    const BodyState& state = work.sight.states[id];
    const double point = metres_per_point(work.lens(), state.position);
    const double radius = std::min(work.sight.models[id].shape.outer_radius() + 9 * point, 64 * point);
    const double sweep =
        std::min(glm::length(state.angular_velocity) * work.scales.spin / radius, 1.6 * std::numbers::pi);
    const double head = 12 * point / radius;
    if (sweep < head) return false;
    const Vec3 axis = glm::normalize(state.angular_velocity);
    const Vec3 top = std::abs(glm::dot(axis, work.lens().up)) < 0.99 ? glm::normalize(across(work.lens().up, axis))
                                                                     : any_perpendicular(axis);
    const auto at = [&](double angle) {
        return state.position +
               radius * (top * std::cos(angle - sweep / 2) + glm::cross(axis, top) * std::sin(angle - sweep / 2));
    };
    const Color color = faded(work.color_of(Quantity::spin), dimming(work));
    for (int piece = 0; piece < pieces; ++piece) {
        const double step = (sweep - 0.8 * head) / pieces;
        work.out.frame.lines.push_back({at(step * piece), at(step * (piece + 1.1)), color, 2.2, true});
    }
    work.out.frame.arrows.push_back(
        {at(sweep - 1.5 * head), at(sweep), color, 2.2, with_value(Quantity::spin, state.angular_velocity, false)});
    return true;
}

void add_motion(FrameInProgress& work, Quantity quantity, bool for_all) {
    const Sight& sight = work.sight;
    const bool is_spin = quantity == Quantity::spin;
    const auto value = [&](BodyId id) {
        return is_spin ? sight.states[id].angular_velocity : sight.states[id].velocity;
    };
    const auto rank = [&](BodyId id) { return std::pair(work.selected(id), length_squared(value(id))); };
    double least = square(shortest_arrow / work.lens().zoom / scale_of(work, quantity, work.lens().target));
    std::vector<BodyId> ids;
    for (BodyId id = 0; id < sight.states.size(); ++id) {
        const bool wanted = work.selected(id) || (for_all && length_squared(value(id)) > least);
        if (!wanted || !work.exists(id) || !sight.models[id].moves() || !work.in_view(sight.states[id].position))
            continue;
        ids.push_back(id);
        if (ids.size() < 4 * most_motion_arrows) continue;
        keep_highest(ids, most_motion_arrows, rank);
        least = std::max(least, length_squared(value(ids.back())));
    }
    keep_highest(ids, most_motion_arrows, rank);

    const bool few = ids.size() <= most_labelled;
    for (const BodyId id : ids) {
        const bool labelled = few || (work.selected(id) && id == ids.front());
        Pen pen{is_spin ? ArrowSource::Kind::spin : ArrowSource::Kind::velocity, id, 1, labelled ? 1 : 0.7,
                labelled ? Words::value : Words::none};
        if (is_spin && labelled && draw_spin_arc(work, id)) pen.words = Words::none;
        draw_vector(work, pen, quantity, sight.states[id].position, value(id));
    }
}

void add_lit_terms(FrameInProgress& work) {
    for (const LitTerm& term : work.sight.lit) {
        const std::string label = term.label.empty() ? std::string(quantity_symbol(term.quantity)) : term.label;
        // A part of the impulse lights up where it is drawn.
        const ImpactRecord* impact = work.sight.selected_impact;
        const bool is_part = term.quantity == Quantity::normal_impulse || term.quantity == Quantity::tangential_impulse;
        const Vec3 value = is_part && impact && impact->b.is_static ? -term.value : term.value;
        std::optional<Arrow> arrow = arrow_for(work, term.quantity, term.at, value, true);
        if (!arrow) {
            work.out.frame.dots.push_back({term.at, work.color_of(term.quantity), 5, label});
            continue;
        }
        arrow->width = std::max(arrow->width, 4.0);
        arrow->label = label;
        arrow->glows = true;
        work.out.frame.arrows.push_back(std::move(*arrow));
    }
}

}  // namespace

void add_vectors(FrameInProgress& work) {
    const Shown& shown = work.look.shown;
    add_contacts(work);
    if (shown.spin) add_motion(work, Quantity::spin, true);
    if (shown.velocity || (work.sight.aiming && !work.sight.selected.empty()))
        add_motion(work, Quantity::velocity, shown.velocity);
    add_impacts(work);
    add_lit_terms(work);
}

}  // namespace carom
