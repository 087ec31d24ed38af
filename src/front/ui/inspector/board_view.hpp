// A working as the inspector shows it: the cone, the typeset lines and the table of before and after.
#pragma once

#include "ui/inspector/math_layout.hpp"
#include "ui/workspace.hpp"

namespace carom {

class BoardView {
public:
    void show(Working working);
    const Working& working() const { return working_; }

    // Into the present window. The term under the mouse is lit in the scene.
    void draw(Workspace& workspace);

    // How far the widest line reaches past the panel: 0 when all fits.
    float overflow() const { return overflow_; }

private:
    void set_lines(float width);
    void draw_box(const MathBox& box, ImVec2 corner);
    void draw_line(const BoardLine& line, const MathBox& box);
    void draw_changes();
    void draw_school_table(const ChangeTable& table);

    Working working_;
    std::vector<std::vector<MathBox>> boxes_;  // by section and line
    ImVec2 set_for_;                           // the width and the font's size
    float overflow_ = 0;
    Term lit_ = Term::none;
    Term hovered_ = Term::none;
    std::string_view meaning_;
};

// A row of a table with a name and two values, which stand upright where they are too long for their columns.
struct ValuePair {
    Math symbol;
    std::string unit;
    Math first;
    Math second;
};

void draw_pair_heading(std::string_view title, std::string_view first, std::string_view second);
Term draw_value_pair(const ValuePair& row, Term lit);  // gives the term under the mouse

}  // namespace carom
