// Sets mathematics in boxes, as TeX does, and draws them.
#pragma once

#include "explain/working.hpp"
#include "ui/theme.hpp"

namespace carom {

// Places count from the box's left edge and from its axis, the height of a fraction's bar.
struct MathMark {
    enum class Kind : std::uint8_t { text, rule, left_bracket, right_bracket, root, spot };

    Kind kind = Kind::text;
    ImVec2 corner;
    ImVec2 size;
    std::string text;
    Font font = Font::body;
    bool is_muted = false;
    Term term = Term::none;
    std::string_view meaning;  // a spot is not drawn: it is where the mouse finds a term
};

struct MathBox {
    float width = 0;
    float above = 0;
    float below = 0;
    std::vector<MathMark> marks;

    float height() const { return above + below; }
};

// No wider than `width`, unless one number alone is.
MathBox set_math(const Math& math, float width, Font font = Font::body);

// On one line if it fits, and otherwise with its equals signs under one another.
MathBox set_line(const BoardLine& line, float width);

MathBox enlarged(MathBox box, float factor);

Quantity quantity_of(Term term);
ImU32 term_color(Term term);

// Draws the box with its top left at `corner`, and `lit` picked out. Gives the spot under the mouse, or null.
const MathMark* draw_math(const MathBox& box, ImVec2 corner, Term lit);

}  // namespace carom
