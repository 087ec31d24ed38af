#include "ui/imgui_compat.hpp"
#include "ui/status.hpp"
#include "ui/widget_parts.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

constexpr int never_drawn = -2;
int last_dialog_frame = never_drawn;

void fill_control(const Control& control, ImU32 color) {
    ImGui::GetWindowDrawList()->AddRectFilled(control.from, control.to, styled(color), px(5));
}

void draw_centred(const Control& control, std::string_view text, ImU32 color, Font font) {
    const std::string shown = elide(text, control.to.x - control.from.x - px(4), font);
    draw_text_at(control.centre().x - text_size(shown, font).x / 2, control.middle_y(), color, shown, font);
}

bool text_button(std::string_view text, std::string_view tip, float width, bool is_primary) {
    const UiColors& colors = ui_colors();
    const Font font = is_primary ? Font::bold : Font::body;
    const float fitted = std::ceil(text_size(text, font).x) + px(22);
    const Control control = place_control(text, {width == 0 ? fitted : width_or_rest(width), ImGui::GetFrameHeight()});
    if (is_primary) {
        fill_control(control, with_opacity(colors.accent, control.held ? 0.7F : control.hovered ? 0.86F : 1));
    } else {
        fill_control(control, control.held ? colors.selected : control.hovered ? colors.field_hovered : colors.field);
    }
    draw_centred(control, text, is_primary ? colors.on_accent : colors.text, font);
    tooltip(tip);
    return control.clicked;
}

}  // namespace

float row_height() { return px(20) + ImGui::GetStyle().ItemSpacing.y; }

bool row(std::string_view text, bool selected, std::string_view detail, ImU32 dot) {
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const float right = from.x + width_or_rest(-1) - px(4);
    push_text_id(text);
    const bool clicked = ImGui::Selectable("##row", selected, 0, {0, px(20)});
    ImGui::PopID();
    if (!ImGui::IsItemVisible()) return clicked;
    name_control(text);

    const float y = from.y + px(10);
    const float x = from.x + px(dot == 0 ? 4 : 20);
    if (dot != 0) ImGui::GetWindowDrawList()->AddCircleFilled({from.x + px(8), y}, px(5), styled(dot));
    const std::string aside =
        elide(detail, std::max((right - x) / 2, right - x - text_size(text).x - px(8)), Font::small);
    const float aside_x = right - text_size(aside, Font::small).x;
    draw_text_at(aside_x, y, ui_colors().muted, aside, Font::small);
    draw_text_at(x, y, 0, elide(text, aside_x - x - (aside.empty() ? 0 : px(8))));
    return clicked;
}

bool menu_item(std::string_view text, std::string_view detail, bool checked, bool enabled) {
    const std::string shown = elide(text, px(420));
    const std::string aside = elide(detail, px(260), Font::small);
    const float aside_width = text_size(aside, Font::small).x;
    const float needed = text_size(shown).x + aside_width + px(aside.empty() && !checked ? 4 : 48);
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const float right = from.x + std::max(needed, width_or_rest(-1));

    // The item spans the menu, but asks only for the width that it needs.
    ImGui::BeginDisabled(!enabled);
    ImGui::Dummy({needed, px(18)});
    ImGui::SetCursorScreenPos(from);
    push_text_id(text);
    const bool clicked = ImGui::Selectable("##item", false, 0, {0, px(18)});
    ImGui::PopID();
    name_control(text);
    const float y = from.y + px(9);
    draw_text_at(from.x, y, 0, shown);
    draw_text_at(right - aside_width, y, ui_colors().muted, aside, Font::small);
    if (checked) {
        const float x = right - aside_width - px(aside.empty() ? 7 : 16);
        draw_icon(*ImGui::GetWindowDrawList(), Icon::check, {x, y}, px(16), styled(ui_colors().accent));
    }
    ImGui::EndDisabled();
    return clicked;
}

bool button(std::string_view text, std::string_view tip, float width) { return text_button(text, tip, width, false); }

bool primary_button(std::string_view text, std::string_view tip, float width) {
    return text_button(text, tip, width, true);
}

bool icon_button(Icon icon, std::string_view name, std::string_view tip, bool is_on) {
    const UiColors& colors = ui_colors();
    const Control control = place_control(name, {ImGui::GetFrameHeight(), ImGui::GetFrameHeight()});
    if (is_on || control.hovered) fill_control(control, is_on || control.held ? colors.selected : colors.field_hovered);
    draw_icon(*ImGui::GetWindowDrawList(), icon, control.centre(), px(16), styled(is_on ? colors.accent : colors.text));
    tooltip(tip.empty() ? name : tip);
    return control.clicked;
}

bool checkbox(std::string_view text, bool& value, std::string_view tip) {
    const UiColors& colors = ui_colors();
    const Control control = place_control(text, {px(24) + text_size(text).x, ImGui::GetFrameHeight()});
    value ^= control.clicked;
    const float y = std::round(control.middle_y());
    const Control box{{control.from.x, y - px(8)}, {control.from.x + px(16), y + px(8)}};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(box.from, box.to, styled(value ? colors.accent : colors.field), px(4));
    if (value) {
        draw_icon(list, Icon::check, box.centre(), px(14), styled(colors.on_accent));
    } else {
        draw_outline(list, box.from, box.to, styled(with_opacity(colors.muted, control.hovered ? 1 : 0.5F)), px(4));
    }
    draw_text_at(control.from.x + px(24), y, 0, text);
    tooltip(tip);
    return control.clicked;
}

bool segments(std::string_view name, int& chosen, std::initializer_list<std::string_view> options, float width) {
    return segments(name, chosen, std::span(options.begin(), options.size()), width);
}

bool segments(std::string_view name, int& chosen, std::span<const std::string_view> options, float width) {
    const UiColors& colors = ui_colors();
    const auto count = static_cast<float>(options.size());
    float words = 0;
    for (const std::string_view option : options) words += text_size(option).x;
    width = width == 0 ? words + count * px(20) : width_or_rest(width);
    const ImVec2 from = ImGui::GetCursorScreenPos();
    fill_control({from, {from.x + width, from.y + ImGui::GetFrameHeight()}}, colors.field);

    const int before = chosen;
    int index = 0;
    push_text_id(name);
    ImGui::BeginGroup();
    for (const std::string_view option : options) {
        if (index > 0) ImGui::SameLine(0, 0);
        const float share = std::floor(text_size(option).x + (width - words) / count);
        const bool is_last = index + 1 == static_cast<int>(options.size());
        const Control control = place_control(
            option, {is_last ? from.x + width - ImGui::GetCursorScreenPos().x : share, ImGui::GetFrameHeight()});
        if (control.clicked) chosen = index;
        if (index == before || control.hovered)
            fill_control(control, index == before ? colors.accent : colors.field_hovered);
        draw_centred(control, option, index == before ? colors.on_accent : colors.text, Font::body);
        ++index;
    }
    ImGui::EndGroup();
    ImGui::PopID();
    return chosen != before;
}

bool dropdown(std::string_view name, int& chosen, std::span<const std::string_view> options, float width) {
    const UiColors& colors = ui_colors();
    const int count = static_cast<int>(options.size());
    const std::string_view text = chosen >= 0 && chosen < count ? options[chosen] : name;
    const Control control =
        place_control(name, {width == 0 ? text_size(text).x + px(36) : width_or_rest(width), ImGui::GetFrameHeight()});
    fill_control(control, control.hovered ? colors.field_hovered : colors.field);
    draw_text_at(control.from.x + px(8), control.middle_y(), chosen < 0 ? colors.muted : colors.text,
                 elide(text, control.to.x - control.from.x - px(30)));
    draw_icon(*ImGui::GetWindowDrawList(), Icon::down, {control.to.x - px(13), control.middle_y()}, px(13),
              styled(colors.muted));

    bool picked = false;
    push_text_id(name);
    if (control.clicked) ImGui::OpenPopup("options");
    if (ImGui::IsPopupOpen("options")) {
        const float height = std::min(px(400), static_cast<float>(count) * px(24) + px(16));
        // It opens where there is room, and scrolls rather than leave the window.
        const float below = ImGui::GetIO().DisplaySize.y - control.to.y;
        const bool opens_down = height < below || below > control.from.y;
        const float tallest = std::min(px(400), (opens_down ? below : control.from.y) - px(4));
        ImGui::SetNextWindowPos({control.from.x, opens_down ? control.to.y + px(2) : control.from.y - px(2)}, 0,
                                {0, opens_down ? 0.0F : 1.0F});
        ImGui::SetNextWindowSizeConstraints({control.to.x - control.from.x, 0}, {FLT_MAX, tallest});
    }
    if (ImGui::BeginPopup("options", ImGuiWindowFlags_NoMove)) {
        for (int i = 0; i < count; ++i) {
            ImGui::PushID(i);
            if (menu_item(options[i], {}, i == chosen)) {
                picked = true;
                chosen = i;
            }
            ImGui::PopID();
        }
        ImGui::EndPopup();
    }
    ImGui::PopID();
    return picked;
}

// Not an ImGui modal, of which only one can be open at a level: here any dialog may open over any other.
bool begin_dialog(std::string_view title, bool& is_open, ImVec2 size) {
    if (!is_open) return false;
    last_dialog_frame = ImGui::GetFrameCount();
    const std::string id = "##dialog " + std::to_string(std::hash<std::string_view>{}(title));
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    constexpr ImGuiWindowFlags plain =
        ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;

    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(screen);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetColorU32(ImGuiCol_ModalWindowDimBg));
    ImGui::Begin((id + " shade").c_str(), nullptr, plain | ImGuiWindowFlags_NoScrollbar);
    ImGui::InvisibleButton("shade", {std::max(screen.x, 1.0F), std::max(screen.y, 1.0F)});
    const bool shade_is_in_front = ImGui::IsWindowFocused();
    ImGui::End();
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();

    if (shade_is_in_front) ImGui::SetNextWindowFocus();
    const ImVec2 most{std::max(px(60), screen.x - px(32)), std::max(px(60), screen.y - px(32))};
    ImGui::SetNextWindowPos({std::floor(screen.x / 2), std::floor(screen.y / 2)}, 0, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(px(size.x), most.x), std::min(px(size.y), most.y)});
    ImGui::SetNextWindowSizeConstraints({0, 0}, most);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(20), px(16)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(10));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    ImGui::Begin(id.c_str(), nullptr, plain);
    ImGui::PopStyleVar(3);

    const float cross = ImGui::GetCursorPosX() + width_or_rest(-1) - ImGui::GetFrameHeight();
    label(elide(title, width_or_rest(-1) - px(32), Font::title), 0, Font::title);
    ImGui::SameLine(cross);
    const bool hears_keys = ImGui::IsWindowFocused(ImGuiFocusedFlags_RootAndChildWindows) &&
                            !ImGui::IsWindowAppearing() && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (icon_button(Icon::close, "Close dialog", "Close (Esc)") || (hears_keys && key_pressed(Key::escape))) {
        is_open = false;
    }
    ImGui::Dummy({1, px(1)});
    return true;
}

void end_dialog() { ImGui::End(); }

bool is_dialog_open() {
    // A new ImGui context counts its frames from 0 again.
    if (last_dialog_frame > ImGui::GetFrameCount()) last_dialog_frame = never_drawn;
    return ImGui::GetFrameCount() <= last_dialog_frame + 1;
}

}  // namespace carom
