#include "ui/inspector/inside_cards.hpp"

#include "explain/expression.hpp"
#include "explain/law_words.hpp"
#include "ui/inspector/cone_view.hpp"
#include "ui/inspector/moment_chart.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

constexpr double least_drawn_share = 2e-3;  // of the whole impulse; a smaller part of it would not fill a pixel

struct CardArea {
    ImVec2 from;
    ImVec2 to;
};

CardArea begin_card(std::string_view name, float height) {
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, height});
    name_control(name);
    const CardArea card{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    ImGui::GetWindowDrawList()->AddRectFilled(card.from, card.to, ui_colors().card, px(6));
    return card;
}

void draw_card_figure(ImVec2 corner, float right, std::string_view caption, const std::string& value, ImU32 color) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    draw_text(list, {corner.x, corner.y + px(1)}, ui_colors().muted, caption, Font::small);
    draw_text(list, {right - text_size(value).x, corner.y}, color, value);
}

// What has been is strong, and what is to come is faint.
template <class Place>
void draw_path_so_far(const InsideImpact& inside, const ImpactMoment& now, const Place& place) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 color = ui_color(Quantity::total_impulse);
    for (const bool is_past : {false, true}) {
        ImVec2 last = place(Vec3(0));
        list.PathLineTo(last);
        const auto go_to = [&](ImVec2 point) {
            if (std::hypot(point.x - last.x, point.y - last.y) > 1) list.PathLineTo(last = point);
        };
        for (const ImpactMoment& moment : inside.moments) {
            if (!is_past || inside.progress(moment) <= inside.progress(now)) go_to(place(moment.impulse));
        }
        if (is_past) go_to(place(now.impulse));
        list.PathStroke(is_past ? color : with_opacity(color, 0.35F), 0, px(is_past ? 3 : 2));
    }
    list.AddCircleFilled(place(now.impulse), px(4.5F), color);
}

// Both axes have one scale, so that the cone has its true angle.
void draw_path_from_side(const InsideImpact& inside, double mu, const ImpactMoment& now, const CardArea& area) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    double left = 0;
    double right = 0;
    for (const ImpactMoment& moment : inside.moments) {
        left = std::min(left, moment.impulse.y);
        right = std::max(right, moment.impulse.y);
    }
    const double scale = std::min((area.to.y - area.from.y - px(22)) / inside.moments.back().impulse.x,
                                  (area.to.x - area.from.x - px(56)) / (right - left));
    const ImVec2 tip(std::round((area.from.x + area.to.x - static_cast<float>((left + right) * scale)) / 2),
                     std::round(area.to.y - px(10)));
    const auto place = [&](const Vec3& j) {
        return ImVec2(tip.x + static_cast<float>(j.y * scale), tip.y - static_cast<float>(j.x * scale));
    };
    list.PushClipRect(area.from, area.to, true);
    draw_cone_wedge(list, mu, tip, area.from, area.to);
    draw_text(list, {area.to.x - text_size("t →", Font::small).x, tip.y - px(15)}, ui_colors().muted, "t →",
              Font::small);
    draw_path_so_far(inside, now, place);
    std::size_t number = 0;
    float free_below = area.to.y;
    for (const ImpactMoment& moment : inside.moments) {
        if (moment.event == PathEvent::none || inside.law == LawKind::elastic) continue;
        const ImVec2 point = place(moment.impulse);
        const ImVec2 centre(point.x + px(16), std::max(std::min(point.y, free_below), area.from.y + px(8)));
        list.AddCircleFilled(point, px(2.5F), ui_colors().text);
        draw_mark_number(list, centre, ++number, inside.progress(moment) <= inside.progress(now));
        free_below = centre.y - px(15);
    }
    list.PopClipRect();
}

// The cone is a circle here, which grows with the normal impulse.
void draw_path_from_above(const InsideImpact& inside, double mu, const ImpactMoment& now, const CardArea& area) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const UiColors& colors = ui_colors();
    double reach = 0;
    for (const ImpactMoment& moment : inside.moments)
        reach = std::max(reach, std::hypot(moment.impulse.y, moment.impulse.z));
    reach = std::clamp(mu * inside.moments.back().impulse.x, reach, 2 * reach);  // the whole circle, if it is not huge
    const ImVec2 centre((area.from.x + area.to.x) / 2, (area.from.y + area.to.y) / 2);
    const double scale = (area.to.y - centre.y - px(2)) / reach;
    const auto radius = static_cast<float>(std::min<double>(mu * now.impulse.x * scale, area.to.x - area.from.x));
    list.PushClipRect(area.from, area.to, true);
    if (radius > 0) {
        list.AddCircleFilled(centre, radius, with_opacity(colors.muted, 0.17F), 64);
        list.AddCircle(centre, radius, with_opacity(colors.muted, 0.8F), 64);
    }
    list.AddLine({area.from.x, centre.y}, {area.to.x, centre.y}, colors.line);
    list.AddLine({centre.x, area.from.y}, {centre.x, area.to.y}, colors.line);
    draw_path_so_far(inside, now, [&](const Vec3& j) {
        return ImVec2(centre.x + static_cast<float>(j.y * scale), centre.y - static_cast<float>(j.z * scale));
    });
    list.PopClipRect();
}

}  // namespace

void draw_impulse_path(const InsideImpact& inside, double mu, const ImpactMoment& now) {
    const double least = least_drawn_share * glm::length(inside.moments.back().impulse);
    const bool leaves_plane =
        std::ranges::any_of(inside.moments, [&](const ImpactMoment& at) { return std::abs(at.impulse.z) > least; });
    const CardArea card = begin_card("impulse path", px(186));
    draw_text(*ImGui::GetWindowDrawList(), {card.from.x + px(10), card.from.y + px(7)}, 0,
              "The impulse in its friction cone, N·s", Font::bold);
    const float left = card.to.x - px(122);
    const float right = card.to.x - px(10);
    draw_path_from_side(inside, mu, now,
                        {{card.from.x + px(8), card.from.y + px(30)}, {left - px(10), card.to.y - px(2)}});
    const auto amount = [&](double value) { return value_text(value > solved_noise_share * least ? value : 0); };
    const float top = card.from.y + px(30);
    draw_card_figure({left, top}, right, "normal", amount(now.impulse.x), ui_color(Quantity::normal_impulse));
    draw_card_figure({left, top + px(19)}, right, "friction", amount(std::hypot(now.impulse.y, now.impulse.z)),
                     ui_color(Quantity::tangential_impulse));
    draw_card_figure({left, top + px(38)}, right, "limit", std::isinf(mu) ? "none" : amount(mu * now.impulse.x), 0);
    if (!leaves_plane) return;
    draw_text(*ImGui::GetWindowDrawList(), {left, top + px(60)}, ui_colors().muted, "seen along n", Font::small);
    draw_path_from_above(inside, mu, now, {{left, top + px(76)}, {right, card.to.y - px(4)}});
}

void draw_contact_patch(const InsideImpact& inside, const ImpactMoment& now) {
    const UiColors& colors = ui_colors();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const CardArea card = begin_card("contact patch", px(104));
    const float largest = px(44);
    const ImVec2 centre(card.from.x + px(10) + largest, (card.from.y + card.to.y) / 2);
    const double widest = std::ranges::max(inside.moments, {}, &ImpactMoment::patch_radius).patch_radius;
    const auto disc = [&](double radius, ImU32 color) {
        const auto drawn = static_cast<float>(radius / widest) * largest;
        if (drawn > 0) list.AddCircleFilled(centre, drawn, color, 64);
    };
    const bool has_friction = inside.point.mu > 0;
    list.AddCircle(centre, largest, with_opacity(colors.muted, 0.6F), 64);
    disc(now.patch_radius, has_friction ? ui_color(quantity_fill(Quantity::friction, Theme::dark)) : colors.muted);
    disc(now.stuck_radius, colors.good);

    const float left = centre.x + largest + px(16);
    const float right = card.to.x - px(10);
    const auto line = [&](float number) { return ImVec2(left, card.from.y + px(8) + number * px(18)); };
    draw_text(list, line(0), 0, "The patch that touches", Font::bold);
    draw_card_figure(line(1), right, "squeezed by", prefixed_text(now.depth, "m"), 0);
    draw_card_figure(line(2), right, "width", prefixed_text(2 * now.patch_radius, "m"), 0);
    if (!has_friction) return draw_text(list, line(3), colors.muted, "It has no friction.", Font::small);
    const long stuck = now.patch_radius > 0 ? std::lround(100 * square(now.stuck_radius / now.patch_radius)) : 0;
    const auto share = [&](long percent) { return now.patch_radius > 0 ? std::to_string(percent) + "% of it" : ""; };
    draw_card_figure(line(3), right, "the centre sticks", share(stuck), colors.good);
    draw_card_figure(line(4), right, "the rim slips", share(100 - stuck), ui_color(Quantity::friction));
}

}  // namespace carom
