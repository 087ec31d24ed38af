#include "ui/status.hpp"
#include "ui/widget_parts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace carom {
namespace {

// True for the spaces in "2 kg" and "e = 0.5".
bool holds_a_quantity_together(std::string_view text, std::size_t space) {
    constexpr std::array<std::string_view, 11> units{"kg", "m",   "s",      "m/s",   "m/s²", "N",
                                                     "J",  "N·s", "kg·m/s", "rad/s", "km/h"};
    const std::string_view rest = text.substr(space + 1);
    const std::string_view next = rest.substr(0, rest.find_first_of(" \n.,:;?)"));
    const char last = text[space - 1];
    return next == "=" || last == '=' || (last >= '0' && last <= '9' && std::ranges::count(units, next) > 0);
}

// The last space up to `fits` at which a line that begins at `start` may end, or else the first beyond.
std::size_t best_space(std::string_view text, std::size_t start, std::size_t fits) {
    const auto is_in_line = [&](std::size_t space) { return space != std::string_view::npos && space > start; };
    const std::size_t last = text.rfind(' ', fits);
    for (std::size_t space = last; is_in_line(space); space = text.rfind(' ', space - 1)) {
        if (!holds_a_quantity_together(text, space)) return space;
    }
    return is_in_line(last) ? last : text.find(' ', fits);
}

}  // namespace

// ImGui also breaks a line after a full stop or a comma, which splits 0.577 and 10,000.
std::string broken_at_spaces(std::string_view text, float width, Font font) {
    need_glyphs(text);
    std::string broken(text);
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t line_end = std::min(text.find('\n', start), text.size());
        const char* cut = nullptr;
        ui_font(font)->CalcTextSizeA(font_size(font), width, 0, text.data() + start, text.data() + line_end, &cut);
        const auto fits = static_cast<std::size_t>(cut - text.data());
        const std::size_t end = fits >= line_end ? line_end : std::min(best_space(text, start, fits), line_end);
        if (end < text.size()) broken[end] = '\n';
        start = end + 1;
    }
    return broken;
}

Control place_control(std::string_view name, ImVec2 size) {
    Control control;
    push_text_id(name);
    control.clicked = ImGui::InvisibleButton("control", {std::max(size.x, 1.0F), std::max(size.y, 1.0F)});
    ImGui::PopID();
    control.from = ImGui::GetItemRectMin();
    control.to = ImGui::GetItemRectMax();
    control.hovered = ImGui::IsItemHovered();
    control.held = ImGui::IsItemActive();
    name_control(name);
    return control;
}

void push_text_id(std::string_view text) { ImGui::PushID(static_cast<int>(std::hash<std::string_view>{}(text))); }

float width_or_rest(float width) { return width < 0 ? std::max(1.0F, ImGui::GetContentRegionAvail().x) : width; }

void draw_text_at(float x, float y, ImU32 color, std::string_view text, Font font) {
    draw_text(*ImGui::GetWindowDrawList(), {std::round(x), std::round(y - font_size(font) / 2)}, styled(color), text,
              font);
}

void draw_outline(ImDrawList& list, ImVec2 from, ImVec2 to, ImU32 color, float rounding) {
    list.AddRect(from, to, color, rounding);
}

void label(std::string_view text, ImU32 color, Font font) {
    need_glyphs(text);
    const UseFont use(font);
    ImGui::PushStyleColor(ImGuiCol_Text, color == 0 ? ui_colors().text : color);
    const char* const first = text.empty() ? "" : text.data();
    ImGui::TextUnformatted(first, first + text.size());
    ImGui::PopStyleColor();
}

void paragraph(std::string_view text, ImU32 color, Font font) {
    // ImGui's own wrapping is left for a word that is longer than a line.
    ImGui::PushTextWrapPos(0);
    label(broken_at_spaces(text, width_or_rest(-1) - 1, font), color, font);
    ImGui::PopTextWrapPos();
}

void note(std::string_view text) { paragraph(text, ui_colors().muted, Font::small); }

void callout(std::string_view text, ImU32 color) {
    if (text.empty()) return;
    const float width = width_or_rest(-1);
    const float wrap = std::max(px(20), width - px(20));
    const std::string lines = broken_at_spaces(text, wrap - 1, Font::small);
    const char* const end = lines.data() + lines.size();
    const float size = font_size(Font::small);
    const ImVec2 from = ImGui::GetCursorScreenPos();
    ImGui::Dummy({width, ui_font(Font::small)->CalcTextSizeA(size, FLT_MAX, wrap, lines.data(), end).y + px(14)});
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 to = ImGui::GetItemRectMax();
    list.AddRectFilled(from, to, styled(with_opacity(color, 0.13F)), px(5));
    list.AddRectFilled(from, {from.x + px(3), to.y}, styled(color), px(2));
    list.AddText(ui_font(Font::small), size, {from.x + px(12), from.y + px(7)}, styled(0), lines.data(), end, wrap);
}

void tooltip(std::string_view text) {
    constexpr double delay = 0.45;
    static ImVec2 corner;
    static double since = 0;
    static int last_frame = 0;
    if (text.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive()) return;
    const ImVec2 item = ImGui::GetItemRectMin();
    if (item.x != corner.x || item.y != corner.y || ImGui::GetFrameCount() > last_frame + 1) since = ImGui::GetTime();
    corner = item;
    last_frame = ImGui::GetFrameCount();
    if (ImGui::GetTime() < since + delay) return;

    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(10), px(7)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(6));
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(px(320));
    label(broken_at_spaces(text, px(308), Font::body));
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar(3);
}

float draw_symbol(ImDrawList& list, ImVec2 corner, ImU32 color, std::string_view symbol, Font font) {
    float x = corner.x;
    const auto put = [&](std::string_view text, float y, Font in) {
        draw_text(list, {x, y}, color, text, in);
        x += text_size(text, in).x;
    };
    while (!symbol.empty()) {
        const std::size_t low = std::min(symbol.find('_'), symbol.size());
        const std::size_t end = std::min(symbol.find(' ', low), symbol.size());
        put(symbol.substr(0, low), corner.y, font);
        if (low < end) put(symbol.substr(low + 1, end - low - 1), corner.y + font_size(font) - px(11), Font::small);
        symbol.remove_prefix(end);
    }
    return x - corner.x;
}

std::string elide(std::string_view text, float width, Font font) {
    const std::size_t line_end = std::min(text.find('\n'), text.size());
    if (text.empty() || (line_end == text.size() && text_size(text, font).x <= width + 0.5F)) return std::string(text);
    const char* cut = text.data();
    const float room = std::max(0.0F, width - text_size("…", font).x);
    ui_font(font)->CalcTextSizeA(font_size(font), room, 0, text.data(), text.data() + line_end, &cut);
    return std::string(text.data(), cut) + "…";
}

void heading(std::string_view text) {
    if (ImGui::GetCursorPosY() > ImGui::GetCursorStartPos().y + ImGui::GetScrollY() + 1) ImGui::Dummy({1, px(2)});
    label(elide(text, width_or_rest(-1), Font::bold), 0, Font::bold);
}

bool section(std::string_view text, bool starts_open) {
    const Control control = place_control(text, {width_or_rest(-1), px(24)});
    push_text_id(text);
    bool& is_open = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("is open"), starts_open);
    ImGui::PopID();
    is_open ^= control.clicked;

    const UiColors& colors = ui_colors();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float y = control.middle_y();
    const std::string shown = elide(text, control.to.x - control.from.x - px(20), Font::bold);
    draw_text_at(control.from.x, y, 0, shown, Font::bold);
    const float rule = control.from.x + text_size(shown, Font::bold).x + px(10);
    if (rule < control.to.x - px(22))
        list.AddRectFilled({rule, y}, {control.to.x - px(22), y + 1}, styled(colors.line));
    draw_icon(list, is_open ? Icon::down : Icon::right, {control.to.x - px(8), y}, px(14),
              styled(control.hovered ? colors.text : colors.muted));
    return is_open;
}

}  // namespace carom
