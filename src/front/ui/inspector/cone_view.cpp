#include "ui/inspector/cone_view.hpp"

#include "explain/expression.hpp"
#include "ui/inspector/math_layout.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace carom {
namespace {

ImVec2 towards(ImVec2 from, ImVec2 to, float distance) {
    const float length = std::max(1e-6F, std::hypot(to.x - from.x, to.y - from.y));
    return {from.x + (to.x - from.x) * distance / length, from.y + (to.y - from.y) * distance / length};
}

void cone_arrow(ImDrawList& list, ImVec2 from, ImVec2 to, ImU32 color, float width) {
    const float length = std::hypot(to.x - from.x, to.y - from.y);
    if (length < px(3)) return;
    const ImVec2 neck = towards(to, from, std::min(length, px(4) + 2 * width));
    const ImVec2 wing((to.y - neck.y) * 0.45F, (neck.x - to.x) * 0.45F);
    list.AddLine(from, neck, color, width);
    list.AddTriangleFilled(to, {neck.x - wing.x, neck.y - wing.y}, {neck.x + wing.x, neck.y + wing.y}, color);
}

void cone_dashes(ImDrawList& list, ImVec2 from, ImVec2 to, ImU32 color) {
    const float length = std::hypot(to.x - from.x, to.y - from.y);
    for (int dash = 0; static_cast<float>(dash) * px(7) < length; ++dash) {
        const float start = static_cast<float>(dash) * px(7);
        list.AddLine(towards(from, to, start), towards(from, to, std::min(length, start + px(4))), color, px(1.3F));
    }
}

struct ConeTerms {
    Term normal;
    Term tangential;
    Term total;
};

ConeTerms terms_of(const FrictionCone& cone) {
    return cone.of_forces ? ConeTerms{Term::normal_force, Term::friction_force, Term::force}
                          : ConeTerms{Term::normal_impulse, Term::tangential_impulse, Term::total_impulse};
}

// Both axes have one scale, so that the cone has its true angle.
void draw_cone_picture(ImDrawList& list, const FrictionCone& cone, ImVec2 from, ImVec2 to, Term lit) {
    const ImVec2 tip(std::round(from.x + (to.x - from.x) * 0.36F), std::round(to.y - px(14)));
    const double up = tip.y - from.y - px(22);
    const double right = to.x - tip.x - px(12);
    const auto scale_for = [&](const ConePoint& p) {
        return 1 / std::max({p.normal / up, p.tangential / right, 1e-300});
    };
    const double own_scale = scale_for(cone.applied);
    const double scale = cone.wanted ? std::clamp(scale_for(*cone.wanted), own_scale / 1.8, own_scale) : own_scale;
    const auto at = [&](double tangential, double normal) {
        return ImVec2(tip.x + static_cast<float>(tangential * scale), tip.y - static_cast<float>(normal * scale));
    };

    list.PushClipRect(from, to, true);
    draw_cone_wedge(list, cone.mu, tip, from, to);

    const ConeTerms terms = terms_of(cone);
    const auto width = [&](Term term, float points) { return px(lit == term ? points + 1.5F : points); };
    if (cone.wanted && cone.state == FrictionState::slide) {
        const double shrink = std::min(1.0, scale_for(*cone.wanted) / scale);
        const ImVec2 want =
            at(cone.wanted->tangential * shrink, std::max(cone.wanted->normal * shrink, -px(8) / scale));
        cone_dashes(list, tip, towards(want, tip, px(4)), term_color(Term::wanted_impulse));
        if (shrink < 1) {
            cone_arrow(list, towards(want, tip, px(8)), want, term_color(Term::wanted_impulse), px(1.3F));
        } else {
            list.AddCircle(want, px(4), term_color(Term::wanted_impulse), 16, width(Term::wanted_impulse, 1.5F));
        }
    }
    const ImVec2 knee = at(0, cone.applied.normal);
    const ImVec2 head = at(cone.applied.tangential, cone.applied.normal);
    const bool leans = head.x - knee.x > px(5);
    if (leans)
        cone_arrow(list, tip, knee, with_opacity(term_color(terms.normal), cone.of_forces ? 0.6F : 1),
                   width(terms.normal, 2));
    if (leans)
        cone_arrow(list, knee, head, with_opacity(term_color(terms.tangential), cone.of_forces ? 0.6F : 1),
                   width(terms.tangential, 2));
    cone_arrow(list, tip, head, term_color(terms.total), width(terms.total, 3));
    if (cone.wanted && cone.state == FrictionState::grip)
        list.AddCircle(head, px(5), term_color(Term::wanted_impulse), 16, px(1.5F));
    draw_text(list, {head.x + px(5), head.y - px(18)}, term_color(terms.total), cone.of_forces ? "F" : "J", Font::bold);
    list.PopClipRect();
}

struct ConeFigure {
    std::string_view symbol;
    std::string_view caption;
    std::string value;
    Term term;
};

std::vector<ConeFigure> cone_figures(const FrictionCone& cone) {
    const ConeTerms terms = terms_of(cone);
    const auto amount = [](double x) { return value_text(x); };
    std::vector<ConeFigure> figures{
        {cone.of_forces ? "F_n" : "j_n", "normal", amount(cone.applied.normal), terms.normal},
        {cone.of_forces ? "F_t" : "j_t", "friction", amount(cone.applied.tangential), terms.tangential}};
    if (cone.wanted) figures.push_back({"", "wanted", amount(cone.wanted->tangential), Term::wanted_impulse});
    figures.push_back({"", "limit", std::isinf(cone.mu) ? "none" : amount(cone.mu * cone.applied.normal), Term::none});
    return figures;
}

// How much of the limit is in use.
void draw_grip_meter(ImDrawList& list, const FrictionCone& cone, float left, float right, float y) {
    const double limit = cone.mu * cone.applied.normal;
    if (!(limit > 0) || std::isinf(limit)) return;
    const UiColors& colors = ui_colors();
    const double share = std::min(1.0, cone.applied.tangential / limit);
    list.AddRectFilled({left, y}, {right, y + px(4)}, colors.line, px(2));
    list.AddRectFilled({left, y}, {left + (right - left) * static_cast<float>(share), y + px(4)},
                       share > 0.9 ? colors.warning : colors.good, px(2));
    draw_text(list, {left, y + px(6)}, colors.muted, std::to_string(std::lround(100 * share)) + "% of the limit",
              Font::small);
}

}  // namespace

void draw_cone_wedge(ImDrawList& list, double mu, ImVec2 tip, ImVec2 from, ImVec2 to) {
    const UiColors& colors = ui_colors();
    const double angle = std::atan(mu);
    const float far = 2 * (to.x - from.x + to.y - from.y);
    const ImVec2 edge(far * static_cast<float>(std::sin(angle)), far * static_cast<float>(std::cos(angle)));
    const std::array<ImVec2, 4> wedge{
        {tip, {tip.x - edge.x, tip.y - edge.y}, {tip.x, tip.y - far}, {tip.x + edge.x, tip.y - edge.y}}};
    if (mu > 0) list.AddConvexPolyFilled(wedge.data(), 4, with_opacity(colors.muted, 0.17F));
    for (const ImVec2 end : {wedge[1], wedge[3]}) list.AddLine(tip, end, with_opacity(colors.muted, 0.8F), px(1));
    list.AddLine({from.x, tip.y}, {to.x, tip.y}, colors.line, px(1));
}

Term draw_friction_cone(const FrictionCone& cone, Term lit) {
    const UiColors& colors = ui_colors();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(136)});
    name_control("friction cone");
    const ImVec2 from = ImGui::GetItemRectMin();
    const ImVec2 to = ImGui::GetItemRectMax();
    const bool is_hovered = ImGui::IsItemHovered();
    const float left = to.x - px(146);
    const float right = to.x - px(10);
    list.AddRectFilled(from, to, colors.card, px(6));
    draw_cone_picture(list, cone, {from.x + px(6), from.y + px(6)}, {left - px(10), to.y}, lit);

    Term hovered = is_hovered && ImGui::GetMousePos().x < left ? terms_of(cone).total : Term::none;
    draw_text(list, {left, from.y + px(7)}, colors.muted,
              cone.of_forces ? "Friction cone, in N" : "Friction cone, in N·s", Font::small);
    float y = from.y + px(26);
    for (const ConeFigure& figure : cone_figures(cone)) {
        const ImU32 color = term_color(figure.term);
        if (is_hovered && ImGui::IsMouseHoveringRect({left, y}, {right, y + px(19)})) hovered = figure.term;
        if (lit != Term::none && lit == figure.term)
            list.AddRectFilled({left - px(3), y - px(1)}, {right + px(3), y + px(18)}, with_opacity(color, 0.2F),
                               px(3));
        draw_symbol(list, {left, y}, color, figure.symbol, Font::italic);
        if (figure.term == Term::wanted_impulse)
            list.AddCircle({left + px(5), y + px(8.5F)}, px(4), color, 16, px(1.5F));
        if (figure.term == Term::none)
            list.AddTriangleFilled({left, y + px(4)}, {left + px(11), y + px(4)}, {left + px(5.5F), y + px(13)},
                                   with_opacity(colors.muted, 0.6F));
        draw_text(list, {left + px(20), y + px(1)}, colors.muted, figure.caption, Font::small);
        draw_text(list, {right - text_size(figure.value).x, y}, color, figure.value);
        y += px(19);
    }
    draw_grip_meter(list, cone, left, right, to.y - px(29));
    return hovered;
}

}  // namespace carom
