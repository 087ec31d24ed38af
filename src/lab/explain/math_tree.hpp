// Typeset mathematics as a tree, which can be written as text or LaTeX, or drawn.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace carom {

// Which of an impact's quantities a symbol or a number is, for its colour and for lighting it in the scene.
enum class Term : std::uint8_t {
    none,
    point,
    normal,
    tangent,
    second_tangent,
    arm_a,
    arm_b,
    velocity_a,
    velocity_b,
    velocity_a_after,
    velocity_b_after,
    spin_a,
    spin_b,
    spin_a_after,
    spin_b_after,
    relative_velocity,
    relative_velocity_after,
    closing_speed,
    slip,
    normal_impulse,
    tangential_impulse,
    impulse_along_t,
    impulse_along_s,
    wanted_impulse,
    wanted_normal_impulse,
    total_impulse,
    force,
    normal_force,
    friction_force,
};

struct Math {
    enum class Kind : std::uint8_t {
        row,       // parts side by side
        symbol,    // text, with sub and sup
        number,    // text; sup holds a power of ten
        word,      // upright text, such as a unit
        sign,      // + − = > ≤ between two things: a long line breaks before one
        times,     // × or ·, or empty between factors that are written side by side
        minus,     // in front of one thing
        gap,       // between the items of a list
        fraction,  // two parts
        brackets,  // these four have one part
        bars,
        root,
        square,
        tuple,   // a vector on one line
        column,  // a vector upright
        matrix,  // nine parts, row by row
    };

    Kind kind = Kind::row;
    std::string text;
    std::string sub;
    std::string sup;
    bool is_vector = false;
    Term term = Term::none;
    std::string_view meaning;  // always of a literal
    std::vector<Math> parts;

    bool empty() const { return kind == Kind::row && parts.empty(); }
};

inline Math math_leaf(Math::Kind kind, std::string text = {}) { return {.kind = kind, .text = std::move(text)}; }
inline Math math_around(Math::Kind kind, std::vector<Math> parts) { return {.kind = kind, .parts = std::move(parts)}; }

// Rows among the parts are merged into the new one.
Math math_row(std::vector<Math> parts);

std::string math_text(const Math& math);
std::string math_latex(const Math& math);

// Prose or a user's name, for LaTeX's text mode.
std::string latex_escaped(std::string_view text);

}  // namespace carom
