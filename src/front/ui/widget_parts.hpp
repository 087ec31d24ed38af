// What the widgets of ui/widgets.hpp are built from.
#pragma once

#include "ui/widgets.hpp"

namespace carom {

// An item that has been laid out but not yet drawn.
struct Control {
    ImVec2 from;
    ImVec2 to;
    bool clicked = false;
    bool hovered = false;
    bool held = false;

    float middle_y() const { return (from.y + to.y) / 2; }
    ImVec2 centre() const { return {(from.x + to.x) / 2, middle_y()}; }
};

Control place_control(std::string_view name, ImVec2 size);

// With a line break in place of each space at which a line has to end.
std::string broken_at_spaces(std::string_view text, float width, Font font);

void push_text_id(std::string_view text);

// A negative width is the rest of the line.
float width_or_rest(float width);

// Faded while the control is disabled.
inline ImU32 styled(ImU32 color) { return ImGui::GetColorU32(color == 0 ? ui_colors().text : color); }

// With its left end at x and its middle at y.
void draw_text_at(float x, float y, ImU32 color, std::string_view text, Font font = Font::body);

void draw_outline(ImDrawList& list, ImVec2 from, ImVec2 to, ImU32 color, float rounding);

}  // namespace carom
