#include "study/worked_lesson.hpp"
#include "ui/lesson/cards.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

// What rounding leaves of a zero is shown as 0, as is anything under a thousandth of the stated tolerance.
double shown_value(double value, const Readout& readout) {
    return std::abs(value) < readout.tolerance.value_or(1e-6) / 1000 ? 0 : value;
}

std::string readout_text(double value, const Readout& readout) {
    const bool is_close = readout.unit.empty() || readout.unit == "°";
    return lesson_number(shown_value(value, readout), 5) + (is_close ? "" : " ") + readout.unit;
}

// The caption gives way to a long value.
void draw_readout_value(std::string_view caption, const std::string& text, ImU32 color, ImVec2 corner, float width) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float for_text = text_size(text, Font::bold).x + px(5);
    std::string shown(caption);
    if (text_size(shown, Font::small).x + for_text > width) shown = shown == "so far" ? "" : shown.substr(0, 4) + ".";
    const float indent = text_size(shown, Font::small).x + px(5);
    draw_text(list, {corner.x, corner.y + px(2)}, ui_colors().muted, shown, Font::small);
    draw_text(list, {corner.x + std::floor(indent), corner.y}, color, elide(text, width - indent, Font::bold),
              Font::bold);
}

void draw_readout_values(const Readout& readout, const ReadoutValue& value, bool is_early, float width) {
    const UiColors& colors = ui_colors();
    const ImVec2 from = ImGui::GetCursorScreenPos();
    // In a narrow panel the two stand one above the other.
    const bool is_narrow = width < px(270);
    const float column = is_narrow ? width - px(16) : std::floor((width - px(26)) / 2);
    ImVec2 corner = from;
    if (!readout.formula.empty()) {
        draw_readout_value("formula", value.formula ? readout_text(*value.formula, readout) : "none here",
                           value.formula ? colors.text : colors.muted, from, column - px(4));
        corner = is_narrow ? ImVec2(from.x, from.y + font_size(Font::bold)) : ImVec2(from.x + column, from.y);
    }
    if (!readout.measured.empty()) {
        const ImU32 color = value.agrees ? colors.good : colors.text;
        draw_readout_value(is_early && value.measured && !value.agrees ? "so far" : "measured",
                           value.measured ? readout_text(*value.measured, readout) : "not yet",
                           value.measured ? color : colors.muted, corner, column + px(10));
    }
    ImGui::Dummy({width, corner.y + font_size(Font::bold) - from.y});
    if (value.agrees)
        draw_icon(*ImGui::GetWindowDrawList(), Icon::check, {from.x + width - px(6), corner.y + px(8)}, px(16),
                  colors.good);
    if (value.formula && value.measured) {
        tooltip("Formula " + lesson_number(shown_value(*value.formula, readout), 10) + "\nMeasured " +
                lesson_number(shown_value(*value.measured, readout), 10));
    }
}

// False if there is no room for that.
bool draw_on_one_line(const Readout& readout, const ReadoutValue& value) {
    const float width = ImGui::GetContentRegionAvail().x;
    const float for_value =
        px(90) + text_size(readout.unit, Font::bold).x;  // the same whatever the value, so nothing jumps
    if (text_size(readout.label).x + for_value > width) return false;
    const std::string text = value.measured ? readout_text(*value.measured, readout) : "not yet";
    const ImVec2 from = ImGui::GetCursorScreenPos();
    label(readout.label);
    draw_text(*ImGui::GetWindowDrawList(), {std::floor(from.x + width - text_size(text, Font::bold).x), from.y},
              value.measured ? ui_colors().text : ui_colors().muted, text, Font::bold);
    return true;
}

}  // namespace

void draw_card(const std::function<void()>& contents) {
    const float margin = px(7);
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    // The card's height is known only once its text has wrapped, so its ground is drawn last, in a layer below. It
    // reaches out into the panel's padding, which leaves the text its whole width.
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.ChannelsSplit(2);
    list.ChannelsSetCurrent(1);
    ImGui::SetCursorScreenPos({from.x, from.y + margin});
    ImGui::BeginGroup();
    contents();
    ImGui::EndGroup();
    const float bottom = ImGui::GetItemRectMax().y + margin;
    list.ChannelsSetCurrent(0);
    list.PushClipRect({from.x - margin, list.GetClipRectMin().y}, {from.x + width + margin, list.GetClipRectMax().y});
    list.AddRectFilled({from.x - margin, from.y}, {from.x + width + margin, bottom}, ui_colors().card, px(6));
    list.PopClipRect();
    list.ChannelsMerge();
    ImGui::SetCursorScreenPos(from);
    ImGui::Dummy({width, bottom - from.y});
}

void draw_readout(const Readout& readout, ReadoutValue value, bool is_early) {
    // A measurement that agrees with a formula's zero is no more than rounding, unless the lesson allows it more.
    if (value.agrees && !readout.tolerance && value.formula && shown_value(*value.formula, readout) == 0)
        value.measured = 0;
    draw_card([&] {
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(3)});
        const bool is_bare = readout.formula.empty() && readout.equation.empty() && value.problem.empty();
        if (is_bare && draw_on_one_line(readout, value)) return ImGui::PopStyleVar();
        paragraph(readout.label);
        if (!readout.equation.empty()) paragraph(readout.equation, ui_colors().accent);
        if (!value.problem.empty()) paragraph(value.problem, ui_colors().error, Font::small);
        draw_readout_values(readout, value, is_early, ImGui::GetContentRegionAvail().x);
        ImGui::PopStyleVar();
    });
}

}  // namespace carom
