#include "ui/timeline/track.hpp"

#include "ui/widgets.hpp"
#include "view/label_text.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr float tick_reach = 4;  // points

double impact_time(const NumberedImpact& impact) { return impact.record.time; }

std::span<const NumberedImpact> impacts_from(std::span<const NumberedImpact> impacts, double from) {
    return {std::ranges::lower_bound(impacts, from, {}, impact_time), impacts.end()};
}

std::span<const NumberedImpact> impacts_between(std::span<const NumberedImpact> impacts, double from, double to) {
    impacts = impacts_from(impacts, from);
    return {impacts.begin(), std::ranges::upper_bound(impacts, to, {}, impact_time)};
}

std::string_view mark_name(ActionKind kind) {
    if (kind == ActionKind::hand) return "You held a body";
    return kind == ActionKind::settings ? "You changed a setting" : "You changed a body";
}

}  // namespace

void draw_track(const Workspace& workspace, const TrackView& view, std::span<const ActionMark> marks) {
    const Session& session = workspace.session;
    const UiColors& colors = ui_colors();
    const PlotAxis& time = view.time;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({time.low_pixel, view.top}, {time.high_pixel, view.bottom}, with_opacity(colors.field, 0.35F),
                       px(3));
    list.PushClipRect({time.low_pixel - 1, view.top - px(2)}, {time.high_pixel + 1, view.bottom + px(2)}, true);
    const float begin = time.pixel(session.transport().begin_time());
    list.AddRectFilled({begin, view.top}, {time.pixel(session.transport().end_time()), view.bottom}, colors.field,
                       px(3));
    list.AddRectFilled({begin, view.top}, {time.pixel(session.time()), view.bottom}, with_opacity(colors.accent, 0.08F),
                       px(3));

    // However many impacts there are, each column of pixels is looked at once.
    const ImU32 tick = ui_color(Quantity::total_impulse);
    const float width = std::max(1.0F, std::floor(px(1.5F)));
    std::span<const NumberedImpact> rest = impacts_between(session.record().impacts(), time.low, time.high);
    while (!rest.empty()) {
        const ImpactRecord& record = rest.front().record;
        const float x = std::floor(time.pixel(record.time));
        list.AddRectFilled({x, view.top + px(record.exact ? 3.0F : 7.0F)}, {x + width, view.bottom - px(6)},
                           record.exact ? tick : with_opacity(tick, 0.55F));
        rest = impacts_from(rest.subspan(1), time.value(x + 2 * width));
    }
    for (const ActionMark& mark : marks) {
        if (mark.end < time.low || mark.begin > time.high) continue;
        const ImU32 color = mark.kind == ActionKind::hand ? colors.accent : colors.text;
        list.AddRectFilled({time.pixel(mark.begin) - px(2), view.bottom - px(4)},
                           {time.pixel(mark.end) + px(2), view.bottom}, color, px(2));
    }
    if (const NumberedImpact* chosen =
            workspace.selected_impact ? session.record().impact(*workspace.selected_impact) : nullptr) {
        const float x = std::floor(time.pixel(chosen->record.time));
        list.AddRectFilled({x - px(2), view.top + px(1)}, {x + px(3), view.bottom - px(4)}, tick, px(2));
    }
    if (const NumberedImpact* flagged =
            workspace.flagged_impact ? session.record().impact(*workspace.flagged_impact) : nullptr) {
        const float x = std::floor(time.pixel(flagged->record.time));
        list.AddRectFilled({x - px(1), view.top}, {x + px(2), view.bottom}, colors.error);
        list.AddTriangleFilled({x, view.top}, {x + px(13), view.top + px(5)}, {x, view.top + px(10)}, colors.error);
    }
    list.PopClipRect();
}

std::span<const NumberedImpact> impacts_near(const Session& session, const TrackView& view, float x) {
    const double here = view.time.value(x);
    const auto near = impacts_between(session.record().impacts(), view.time.value(x - px(tick_reach)),
                                      view.time.value(x + px(tick_reach)));
    if (near.empty()) return {};
    const auto distance = [&](const NumberedImpact& impact) { return std::abs(impact.record.time - here); };
    const float tick = view.time.pixel(std::ranges::min_element(near, {}, distance)->record.time);
    return impacts_between(near, view.time.value(tick - 0.5F), view.time.value(tick + 0.5F));
}

std::string describe_impacts(const Session& session, std::span<const NumberedImpact> impacts) {
    const ImpactRecord& record = impacts.front().record;
    const std::span<const BodyLabel> labels = session.world().labels();
    const auto name = [&](BodyId id) { return id < labels.size() ? labels[id].name : "a body added later"; };
    std::string text = impacts.size() == 1 ? "Impact " : "Impacts ";
    text += std::to_string(impacts.front().number);
    if (impacts.size() > 1) text += " to " + std::to_string(impacts.back().number);
    text += " at " + label_number(record.time, 5) + " s\n" + name(record.a.id) +
            (record.b.id == record.a.id ? " and its joint" : " → " + name(record.b.id));
    if (!record.exact) text += " (approximate)";
    return text + (impacts.size() == 1 ? "\nClick to work it out" : ", and more\nClick again for the next");
}

std::string describe_mark_near(const TrackView& view, std::span<const ActionMark> marks, float x) {
    for (const ActionMark& mark : marks) {
        if (x >= view.time.pixel(mark.begin) - px(tick_reach) && x <= view.time.pixel(mark.end) + px(tick_reach))
            return std::string(mark_name(mark.kind)) + " at " + label_number(mark.begin, 4) + " s";
    }
    return {};
}

}  // namespace carom
