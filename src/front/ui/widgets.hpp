// The controls that every panel is made of. Text is always drawn as it stands: % and ## mean nothing in it.
// A label is also the control's ImGui id, so wrap controls with the same label in ImGui::PushID.
#pragma once

#include "ui/icons.hpp"
#include "ui/theme.hpp"

#include <initializer_list>
#include <span>
#include <string>

namespace carom {

// A colour of 0 means the usual one for text.
void label(std::string_view text, ImU32 color = 0, Font font = Font::body);
void paragraph(std::string_view text, ImU32 color = 0, Font font = Font::body);  // wraps
void note(std::string_view text);                                                // small, muted, wraps
void callout(std::string_view text, ImU32 color);                                // a tinted box that wraps
void tooltip(std::string_view text);                                             // of the item just drawn

// "j_n" with the n as a subscript, which runs to the next space. Returns the width.
float draw_symbol(ImDrawList& list, ImVec2 corner, ImU32 color, std::string_view symbol, Font font = Font::body);

// Cut short with … to fit a width.
std::string elide(std::string_view text, float width, Font font = Font::body);

void heading(std::string_view text);
bool section(std::string_view text, bool starts_open = true);  // a heading that folds; true while open

// A row of a list, with an optional muted text at its right and a dot of colour at its left. True when clicked.
// Its id is its text, so push an id of your own where two rows may read alike.
bool row(std::string_view text, bool selected, std::string_view detail = {}, ImU32 dot = 0);
float row_height();  // spacing included, for ImGuiListClipper

bool menu_item(std::string_view text, std::string_view detail = {}, bool checked = false, bool enabled = true);

// A width of 0 fits the text, and a negative one fills the line.
bool button(std::string_view text, std::string_view tip = {}, float width = 0);
bool primary_button(std::string_view text, std::string_view tip = {}, float width = 0);
bool icon_button(Icon icon, std::string_view name, std::string_view tip, bool is_on = false);  // a frame high, square
bool checkbox(std::string_view text, bool& value, std::string_view tip = {});

// One of a few, side by side; or one of many, in a list that drops down. `chosen` may be -1 for none.
bool segments(std::string_view name, int& chosen, std::initializer_list<std::string_view> options, float width = -1);
bool segments(std::string_view name, int& chosen, std::span<const std::string_view> options, float width = -1);
bool dropdown(std::string_view name, int& chosen, std::span<const std::string_view> options, float width = -1);

// What a control did in this frame. `began` marks the first change of a drag or of a typed value: one step of undo.
struct Edited {
    bool changed = false;
    bool began = false;
    bool is_active = false;  // still held

    explicit operator bool() const { return changed; }
};

struct NumberSpec {
    std::string_view label;
    std::string_view unit;
    std::string_view tip;
    double lowest = -1e9;  // typed values outside these are refused, with the reason; infinity admits "unlimited"
    double highest = 1e9;
};

struct SliderSpec {
    NumberSpec number;
    double from = 0;  // the ends of the track; a typed value may lie beyond them
    double to = 1;
    double step = 0.01;
    bool logarithmic = false;       // then a drag gives two significant digits
    bool ends_unlimited = false;    // the far end of the track is infinity
    std::string_view symbol;        // before the label, in bold: "e"
    std::string_view left_caption;  // under the ends of the track
    std::string_view right_caption;
    ImU32 color = 0;
    std::string_view middle_caption;
};

// The label and a typed value above a track as wide as the panel. In tests, the track goes by the symbol or else the
// label, and the typed value by that and " value".
Edited slider(const SliderSpec& spec, double& value);

// A label at the left and typed values at the right. A value changes on Enter or on leaving its field, and only if its
// text was changed. A vector's fields are named "LABEL x" and so on.
Edited number_field(const NumberSpec& spec, double& value);
Edited vector_field(const NumberSpec& spec, Vec3& value);

// A typed value alone, with its unit inside.
Edited number_box(const NumberSpec& spec, double& value, float width);

// `changed` on each key; `is_active` while it has the keyboard. A height above 0 allows several lines.
Edited text_field(std::string_view name, std::string& text, std::string_view placeholder = {}, float width = -1,
                  float height = 0);

// A modal dialog in the middle of the window, shown while `is_open`; Escape and its cross clear that. The size is in
// points and shrinks to fit; a height of 0 fits the contents. Call end_dialog only if it returned true.
bool begin_dialog(std::string_view title, bool& is_open, ImVec2 size);
void end_dialog();
bool is_dialog_open();

}  // namespace carom
