#include "ui/theme.hpp"

#include "ui/fonts.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

constexpr ImU32 solid(std::uint32_t hex) { return IM_COL32(hex >> 16, hex >> 8 & 0xff, hex & 0xff, 0xff); }

// Greys with one blue, which leaves every other hue to the quantities.
constexpr UiColors dark_colors{.bar = solid(0x14171c),
                               .panel = solid(0x1c2027),
                               .card = solid(0x252a33),
                               .field = solid(0x2f3540),
                               .field_hovered = solid(0x3c4452),
                               .line = solid(0x323945),
                               .text = solid(0xe6e9ef),
                               .muted = solid(0x9ba5b5),
                               .accent = solid(0x6aa6ff),
                               .on_accent = solid(0x0c1524),
                               .selected = solid(0x2a3f60),
                               .good = solid(0x5fd39a),
                               .warning = solid(0xf2bd5a),
                               .error = solid(0xff7f7a)};

constexpr UiColors light_colors{.bar = solid(0xeceff3),
                                .panel = solid(0xfcfcfd),
                                .card = solid(0xf1f3f7),
                                .field = solid(0xe3e7ee),
                                .field_hovered = solid(0xd3d9e4),
                                .line = solid(0xd5dae2),
                                .text = solid(0x191e27),
                                .muted = solid(0x566173),
                                .accent = solid(0x1f63d6),
                                .on_accent = solid(0xffffff),
                                .selected = solid(0xd3e2fb),
                                .good = solid(0x12794a),
                                .warning = solid(0x96600a),
                                .error = solid(0xc22f2a)};

Theme present_theme = Theme::dark;
float present_scale = 1;
float present_density = 1;
bool has_poster_fonts = false;

void set_style_sizes(ImGuiStyle& style) {
    style.WindowPadding = {px(12), px(10)};
    style.FramePadding = {px(8), px(4)};
    style.ItemSpacing = {px(8), px(6)};
    style.ItemInnerSpacing = {px(6), px(4)};
    style.CellPadding = {px(6), px(3)};
    style.IndentSpacing = px(14);
    style.ScrollbarSize = px(10);
    style.GrabMinSize = px(14);
    style.WindowMinSize = {1, 1};
    style.WindowBorderSize = style.FrameBorderSize = 0;
    style.WindowRounding = 0;
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.ScrollbarRounding = px(5);
    style.PopupRounding = px(7);
    style.ChildRounding = px(6);
    style.DisabledAlpha = 0.42F;
}

void set_style_colors(ImGuiStyle& style, const UiColors& colors) {
    const auto set = [&](ImU32 color, std::initializer_list<int> places) {
        for (const int place : places) style.Colors[place] = ImGui::ColorConvertU32ToFloat4(color);
    };
    set(colors.text, {ImGuiCol_Text});
    set(colors.muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
    set(colors.panel, {ImGuiCol_WindowBg});
    set(present_theme == Theme::dark ? colors.card : colors.panel, {ImGuiCol_PopupBg});
    set(colors.bar, {ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_Tab});
    set(colors.card, {ImGuiCol_TableHeaderBg});
    set(colors.line, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
    set(colors.field, {ImGuiCol_FrameBg, ImGuiCol_FrameBgActive, ImGuiCol_Button});
    set(colors.field_hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_ScrollbarGrab,
                               ImGuiCol_ScrollbarGrabHovered, ImGuiCol_TabHovered});
    set(with_opacity(colors.muted, 0.2F), {ImGuiCol_HeaderHovered});
    set(colors.selected, {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive});
    set(colors.accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram,
                        ImGuiCol_SeparatorHovered, ImGuiCol_SeparatorActive});
    set(with_opacity(colors.accent, 0.35F), {ImGuiCol_TextSelectedBg});
    set(with_opacity(colors.muted, 0.06F), {ImGuiCol_TableRowBgAlt});
    set(IM_COL32(0, 0, 0, 110), {ImGuiCol_ModalWindowDimBg});
    set(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_BorderShadow});
}

}  // namespace

const UiColors& ui_colors() { return present_theme == Theme::dark ? dark_colors : light_colors; }

ImU32 ui_color(Color color) { return IM_COL32(color.r, color.g, color.b, color.a); }

ImU32 ui_color(Quantity quantity) { return ui_color(quantity_color(quantity, present_theme)); }

ImU32 with_opacity(ImU32 color, float share) {
    const float alpha = static_cast<float>(color >> IM_COL32_A_SHIFT & 0xff) * std::clamp(share, 0.0F, 1.0F);
    return (color & ~IM_COL32_A_MASK) | static_cast<ImU32>(alpha) << IM_COL32_A_SHIFT;
}

float px(float points) {
    // Whole sizes stay on whole pixels, which keeps edges sharp at scales such as 125%.
    const float pixels = points * present_scale;
    return points == std::round(points) ? std::round(pixels) : pixels;
}

bool apply_theme(Theme theme, float scale, float density, bool with_poster_fonts) {
    const bool is_first = ImGui::GetIO().FontDefault == nullptr;
    const bool needs_fonts = is_first || scale != present_scale || density != present_density ||
                             with_poster_fonts != has_poster_fonts || glyphs_are_wanted();
    if (!needs_fonts && theme == present_theme) return false;
    present_theme = theme;
    present_scale = scale;
    present_density = density;
    has_poster_fonts = with_poster_fonts;

    ImGuiStyle& style = ImGui::GetStyle();
    if (theme == Theme::dark) {
        ImGui::StyleColorsDark(&style);
    } else {
        ImGui::StyleColorsLight(&style);
    }
    set_style_sizes(style);
    set_style_colors(style, ui_colors());
    if (needs_fonts) load_fonts(scale, density, with_poster_fonts);
    return needs_fonts;
}

}  // namespace carom
