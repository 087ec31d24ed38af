// The window's colours, sizes and fonts. Like ImGui's own state, there is one of each at a time.
#pragma once

#include "view/palette.hpp"

#include <imgui.h>

#include <string_view>

namespace carom {

struct UiColors {
    ImU32 bar;    // behind the menus and tabs
    ImU32 panel;  // behind a panel
    ImU32 card;   // a box that stands out of a panel
    ImU32 field;  // behind a typed value; a slider's track
    ImU32 field_hovered;
    ImU32 line;  // borders, rules, a plot's grid
    ImU32 text;
    ImU32 muted;  // units, notes, axes
    ImU32 accent;
    ImU32 on_accent;  // text on the accent colour
    ImU32 selected;   // behind a selected row
    ImU32 good;
    ImU32 warning;
    ImU32 error;
};

const UiColors& ui_colors();
ImU32 ui_color(Color color);
ImU32 ui_color(Quantity quantity);  // in the present theme
ImU32 with_opacity(ImU32 color, float share);

// Points to ImGui's pixels. Every size in the window goes through it.
float px(float points);

// Lines of `small` are 14 points high; of `body`, `bold` and `italic` 16; of `large` 19; of `title` (bold) 21.
enum class Font : std::uint8_t { body, bold, italic, small, large, title, poster, poster_bold, poster_italic };

// A face of the same style that stays sharp at this height in pixels. The poster faces are large only while presenting.
Font sharp_font(Font font, float pixels);

ImFont* ui_font(Font font);  // for ImDrawList::AddText; holds for this frame only
float font_size(Font font);  // in ImGui's pixels
ImVec2 text_size(std::string_view text, Font font = Font::body);
void draw_text(ImDrawList& list, ImVec2 corner, ImU32 color, std::string_view text, Font font = Font::body);

// Uses a font until the end of the scope.
class UseFont {
public:
    explicit UseFont(Font font);
    UseFont(const UseFont&) = delete;
    UseFont& operator=(const UseFont&) = delete;
    ~UseFont();
};

// Has any missing letters loaded for the next frame, from the system's fonts if Inter lacks them. Latin, Greek,
// subscripts, arrows and common signs are always there, and text_size, draw_text and the widgets call this themselves.
void need_glyphs(std::string_view text);

// Call between frames. `density` is the screen's pixels for each of ImGui's. True if the fonts' texture has changed.
bool apply_theme(Theme theme, float scale, float density, bool with_poster_fonts = false);
bool glyphs_are_wanted();

}  // namespace carom
