#include "view/arrow_pen.hpp"

#include "view/label_text.hpp"

#include <fmt/format.h>

namespace carom {
namespace {

constexpr double direction_length = 52;  // points, for n and t
constexpr double longest_arrow = 0.62;   // of the view's smaller side

double width_of(Quantity quantity) {
    switch (quantity) {
        case Quantity::total_impulse: return 6.5;
        case Quantity::momentum:
        case Quantity::net_force: return 5.5;
        case Quantity::normal:
        case Quantity::tangent: return 2.8;
        case Quantity::force:
        case Quantity::lever_arm: return 3;
        default: return 4;
    }
}

bool is_direction(Quantity quantity) { return quantity == Quantity::normal || quantity == Quantity::tangent; }

bool is_force(Quantity quantity) { return quantity_unit(quantity) == quantity_unit(Quantity::force); }
bool is_impulse(Quantity quantity) { return quantity_unit(quantity) == quantity_unit(Quantity::total_impulse); }

bool is_secret(const Secrets& secrets, Quantity quantity) {
    if (is_force(quantity)) return secrets.hides(Derived::force);
    return is_impulse(quantity) && secrets.hides(Derived::impulse);
}

}  // namespace

double arrow_scale(const FrameInProgress& work, Quantity quantity, const Vec3& at) {
    if (is_direction(quantity))
        return work.look.shown.direction_scale.value_or(1) * direction_length * metres_per_point(work.lens(), at);
    switch (quantity) {
        case Quantity::velocity: return work.scales.velocity;
        case Quantity::spin: return work.scales.spin;
        case Quantity::momentum: return work.scales.momentum;
        case Quantity::lever_arm: return 1;
        default: return is_force(quantity) ? work.scales.force : work.scales.impulse;
    }
}

std::optional<Arrow> arrow_for(const FrameInProgress& work, Quantity quantity, const Vec3& at, const Vec3& value,
                               bool may_cut) {
    Vec3 run = value * arrow_scale(work, quantity, at);
    const double points = glm::length(run) / metres_per_point(work.lens(), at);
    if (!(points >= shortest_arrow) || !std::isfinite(points) || is_secret(work.sight.secrets, quantity))
        return std::nullopt;
    const double longest = longest_arrow * std::min(work.lens().size.x, work.lens().size.y);
    const bool is_cut = may_cut && points > longest && !is_direction(quantity) && quantity != Quantity::lever_arm;
    if (is_cut) run *= longest / points;
    return Arrow{.from = at,
                 .to = at + run,
                 .color = work.color_of(quantity),
                 .width = width_of(quantity),
                 .is_cut = is_cut,
                 .label_color = work.text_color(quantity)};
}

std::string label_for(const Pen& pen, Quantity quantity, const Vec3& value) {
    const std::string_view name = pen.name.empty() ? quantity_symbol(quantity) : pen.name;
    if (pen.words != Words::value || is_direction(quantity)) return std::string(name);
    return fmt::format("{} {} {} {}", name, pen.approximate ? "≈" : "=", label_number(glm::length(value)),
                       quantity_unit(quantity));
}

double dimming(const FrameInProgress& work) { return work.sight.lit.empty() ? 1 : 0.25; }

bool draw_vector(FrameInProgress& work, const Pen& pen, Quantity quantity, const Vec3& at, const Vec3& value) {
    const bool is_handle =
        pen.kind == ArrowSource::Kind::velocity && work.sight.aiming && work.selected(static_cast<BodyId>(pen.index));
    std::optional<Arrow> arrow = arrow_for(work, quantity, at, value, !is_handle);
    if (!arrow) return false;
    const double opacity = pen.opacity * dimming(work);
    arrow->color = faded(arrow->color, opacity);
    arrow->label_color = faded(work.text_color(quantity), opacity);
    arrow->width *= pen.weight;
    if (pen.words != Words::none) {
        Pen telling = pen;
        if (arrow->is_cut) telling.words = Words::value;  // its length no longer tells
        arrow->label = label_for(telling, quantity, value);
        work.labelled.emplace_back(work.out.frame.arrows.size(), work.out.sources.size());
    }
    work.has_approximate = work.has_approximate || pen.approximate;
    work.out.sources.push_back({pen.kind, pen.index, quantity, arrow->from, arrow->to, value});
    work.out.frame.arrows.push_back(std::move(*arrow));
    return true;
}

bool draw_arc(FrameInProgress& work, const Arc& arc, Quantity quantity, double opacity, std::string label) {
    constexpr int pieces = 24;
    const double head = 12 * metres_per_point(work.lens(), arc.centre) / arc.radius;
    if (arc.sweep < head) return false;
    const Vec3& up = work.lens().up;
    const Vec3 top =
        std::abs(glm::dot(arc.axis, up)) < 0.99 ? glm::normalize(across(up, arc.axis)) : any_perpendicular(arc.axis);
    const auto at = [&](double angle) {
        angle -= arc.sweep / 2;
        return arc.centre + arc.radius * (top * std::cos(angle) + glm::cross(arc.axis, top) * std::sin(angle));
    };
    const Color color = faded(work.color_of(quantity), opacity * dimming(work));
    for (int piece = 0; piece < pieces; ++piece) {
        const double step = (arc.sweep - 0.8 * head) / pieces;
        work.out.frame.lines.push_back({at(step * piece), at(step * (piece + 1.1)), color, 2.2, true});
    }
    work.out.frame.arrows.push_back({.from = at(arc.sweep - 1.5 * head),
                                     .to = at(arc.sweep),
                                     .color = color,
                                     .width = 2.2,
                                     .label = std::move(label),
                                     .label_color = faded(work.text_color(quantity), opacity * dimming(work))});
    return true;
}

void draw_point(FrameInProgress& work, const Pen& pen, const BodyPair& pair, const Vec3& at, double radius) {
    if (!work.look.shown.contact_points) return;
    const bool is_hidden = work.is_hidden(at, pair);
    if (is_hidden && pen.words == Words::none) return;
    work.out.frame.dots.push_back({.at = at,
                                   .color = faded(work.color_of(Quantity::contact_point), pen.opacity * dimming(work)),
                                   .radius = is_hidden ? radius + 1 : radius,
                                   .style = is_hidden ? DotStyle::ring : DotStyle::solid});
    work.out.sources.push_back({pen.kind, pen.index, Quantity::contact_point, at, at});
}

void add_lit_terms(FrameInProgress& work) {
    const ImpactRecord* impact = work.sight.selected_impact;
    for (const LitTerm& term : work.sight.lit) {
        const std::string label = term.label.empty() ? std::string(quantity_symbol(term.quantity)) : term.label;
        // A term lights up where its arrow is drawn.
        const std::optional<BodyPair> pair = term.pair ? term.pair
                                             : impact  ? BodyPair{impact->a.id, impact->b.id}
                                                       : work.sight.selected_contact;
        const bool acts_on_b =
            term.quantity == Quantity::normal || is_impulse(term.quantity) || is_force(term.quantity);
        const bool at_rest = is_force(term.quantity) || (!term.pair && !impact);
        const bool is_turned = acts_on_b && pair && work.looks_at_a(*pair, at_rest);
        std::optional<Arrow> arrow =
            arrow_for(work, term.quantity, term.at, is_turned ? -term.value : term.value, true);
        if (!arrow) {
            work.out.frame.dots.push_back({term.at, work.text_color(term.quantity), 5, label});
            continue;
        }
        arrow->width = std::max(arrow->width, 4.0);
        arrow->label = label;
        arrow->glows = true;
        work.out.frame.arrows.push_back(std::move(*arrow));
    }
}

}  // namespace carom
