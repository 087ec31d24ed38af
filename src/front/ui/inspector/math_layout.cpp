#include "ui/inspector/math_layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace carom {
namespace {

using MarkKind = MathMark::Kind;

void put_box(MathBox& box, MathBox part, float x, float y) {
    for (MathMark& mark : part.marks) {
        mark.corner = {mark.corner.x + x, mark.corner.y + y};
        box.marks.push_back(std::move(mark));
    }
    box.width = std::max(box.width, x + part.width);
    box.above = std::max(box.above, part.above - y);
    box.below = std::max(box.below, part.below + y);
}

void put_beside(MathBox& box, MathBox part, float space = 0) { put_box(box, std::move(part), box.width + space, 0); }

void put_under(MathBox& box, MathBox part, float x, float space) {
    const float y = box.marks.empty() ? 0 : box.below + space + part.above;
    put_box(box, std::move(part), x, y);
}

MathBox centred_on_axis(MathBox box) {
    MathBox out;
    const float shift = (box.above - box.below) / 2;
    put_box(out, std::move(box), 0, shift);
    return out;
}

MathBox text_box(const std::string& text, Font font, Term term = Term::none, float share = 1) {
    const ImVec2 size(text_size(text, font).x * share, font_size(font) * share);
    return {size.x, size.y / 2, size.y / 2, {{MarkKind::text, {0, -size.y / 2}, size, text, font, false, term}}};
}

MathBox stroke_box(MarkKind kind, float width, float above, float below, Term term = Term::none) {
    return {width, above, below, {{.kind = kind, .corner = {0, -above}, .size = {width, above + below}, .term = term}}};
}

// Inter has no sign for "at right angles", and its star is too faint as a superscript.
MathBox script_box(const std::string& text, Term term) {
    if (text != "⊥") return text_box(text, Font::small, term, text == "*" || text == "′" ? 1 : 0.86F);
    MathBox box = stroke_box(MarkKind::rule, px(7), -px(2), px(3), term);
    put_box(box, stroke_box(MarkKind::rule, px(1), px(4), px(3), term), px(3), 0);
    return box;
}

// Without them, Inter's I reads as an l or a 1.
MathBox with_serifs(MathBox letter, bool is_upright) {
    const float width = letter.width + px(2);
    const float lean = is_upright ? 0 : px(1);
    MathBox box;
    put_box(box, std::move(letter), px(1), 0);
    put_box(box, stroke_box(MarkKind::rule, width, px(5), -px(4)), lean, 0);
    put_box(box, stroke_box(MarkKind::rule, width, -px(4), px(5)), -lean / 2, 0);
    return box;
}

MathBox with_spot(MathBox box, const Math& math) {
    if (math.term == Term::none && math.meaning.empty()) return box;
    box.marks.push_back({.kind = MarkKind::spot,
                         .corner = {-px(2), -box.above},
                         .size = {box.width + px(4), box.height()},
                         .term = math.term,
                         .meaning = math.meaning});
    return box;
}

MathBox bracketed(MathBox inside, Term term = Term::none) {
    const float above = inside.above;
    const float below = inside.below;
    const float width = px(above + below > px(28) ? 6 : 4.5F);
    MathBox box = stroke_box(MarkKind::left_bracket, width, above, below, term);
    put_beside(box, std::move(inside), px(0.5F));
    put_beside(box, stroke_box(MarkKind::right_bracket, width, above, below, term), px(0.5F));
    return box;
}

// Pieces side by side, on as many lines as they need.
MathBox flowed(std::vector<MathBox> pieces, float width, float indent) {
    MathBox all;
    MathBox line;
    float x = 0;
    for (MathBox& piece : pieces) {
        if (line.width > 0 && x + line.width + piece.width > width) {
            put_under(all, std::exchange(line, {}), x, px(3));
            x = std::clamp(width - piece.width, 0.0F, indent);
        }
        put_beside(line, std::move(piece));
    }
    put_under(all, std::move(line), x, px(3));
    return all;
}

class MathSetter {
public:
    explicit MathSetter(Font font) : font_(font) {}

    MathBox set(const Math& math, float width) const {
        switch (math.kind) {
            case Math::Kind::row: return row(math, width);
            case Math::Kind::symbol: return with_spot(symbol(math), math);
            case Math::Kind::number: return with_spot(number(math), math);
            case Math::Kind::word: return unit(math.text);
            case Math::Kind::sign: return spaced(math.text, 4);
            case Math::Kind::times: return math.text.empty() ? MathBox{px(3)} : spaced(math.text, 2.5F);
            case Math::Kind::minus: return text_box("−", font_);
            case Math::Kind::gap: return {px(16)};
            case Math::Kind::fraction: return fraction(math, width);
            case Math::Kind::brackets: return bracketed(centred_on_axis(set(math.parts[0], width - px(14))));
            case Math::Kind::bars: return bars(centred_on_axis(set(math.parts[0], width - px(12))));
            case Math::Kind::root: return root(set(math.parts[0], width - px(14)));
            case Math::Kind::square: return raised(set(math.parts[0], width - px(8)), "2", Term::none);
            case Math::Kind::tuple: return with_spot(tuple(math, width), math);
            case Math::Kind::column: return with_spot(grid(math, 1), math);
            case Math::Kind::matrix: return with_spot(grid(math, 3), math);
        }
        return {};
    }

private:
    MathBox spaced(const std::string& sign, float points) const {
        MathBox box;
        put_beside(box, text_box(sign, font_), px(points));
        box.width += px(points);
        return box;
    }

    MathBox unit(const std::string& text) const {
        MathBox box = text_box(text, font_);
        box.marks[0].is_muted = text.starts_with(' ');
        return box;
    }

    static MathBox raised(MathBox base, const std::string& power, Term term) {
        const float y = px(4) - base.above;
        put_box(base, script_box(power, term), base.width + px(0.5F), y);
        return base;
    }

    MathBox symbol(const Math& math) const {
        const bool is_function = math.text.find(' ') != std::string::npos;
        MathBox box = text_box(math.text,
                               math.is_vector ? Font::bold
                               : is_function  ? Font::body
                                              : Font::italic,
                               math.term);
        if (math.text == "I") box = with_serifs(std::move(box), math.is_vector);
        const float x = box.width + px(0.5F);
        if (!math.sub.empty()) put_box(box, script_box(math.sub, math.term), x, px(4.5F));
        if (!math.sup.empty())
            put_box(box, script_box(math.sup, math.term), x + px(1), math.sup == "−1" ? -px(5) : -px(2.5F));
        return box;
    }

    MathBox number(const Math& math) const {
        if (!math.sup.empty()) return raised(text_box(math.text + "×10", font_, math.term), math.sup, math.term);
        MathBox box = text_box(math.text, font_, math.term);
        if (!math.sub.empty()) put_box(box, script_box(math.sub, math.term), box.width, px(4.5F));
        return box;
    }

    MathBox tuple(const Math& math, float width) const {
        MathBox inside;
        for (const Math& part : math.parts) {
            if (&part != math.parts.data()) put_beside(inside, text_box(", ", font_, math.term));
            put_beside(inside, number(part));
        }
        return inside.width + px(10) > width ? grid(math, 1) : bracketed(std::move(inside), math.term);
    }

    static MathBox grid(const Math& math, std::size_t columns) {
        const MathSetter small(Font::small);
        MathBox inside;
        for (std::size_t column = 0; column < columns; ++column) {
            std::array<MathBox, 3> cells;
            for (std::size_t i = 0; i < 3; ++i) cells[i] = small.number(math.parts[i * columns + column]);
            const float widest = std::max({cells[0].width, cells[1].width, cells[2].width});
            const float x = inside.width + (column > 0 ? px(9) : 0);
            for (std::size_t i = 0; i < 3; ++i) {
                put_box(inside, cells[i], x + (widest - cells[i].width) / 2, (static_cast<float>(i) - 1) * px(14));
            }
        }
        return bracketed(std::move(inside), math.term);
    }

    MathBox fraction(const Math& math, float width) const {
        MathBox top = set(math.parts[0], width - px(8));
        MathBox bottom = set(math.parts[1], width - px(8));
        const float bar = std::max(top.width, bottom.width) + px(6);
        MathBox box;
        put_box(box, stroke_box(MarkKind::rule, bar, 0, px(1)), px(1), 0);
        put_box(box, top, px(1) + (bar - top.width) / 2, -top.below - px(1.5F));
        put_box(box, bottom, px(1) + (bar - bottom.width) / 2, bottom.above + px(2));
        box.width += px(1);
        return box;
    }

    static MathBox bars(const MathBox& inside) {
        const MathBox bar = stroke_box(MarkKind::rule, px(1), inside.above - px(1), inside.below - px(1));
        MathBox box;
        put_beside(box, bar, px(1));
        put_beside(box, inside, px(2.5F));
        put_beside(box, bar, px(2.5F));
        box.width += px(1);
        return box;
    }

    static MathBox root(const MathBox& inside) {
        MathBox box = stroke_box(MarkKind::root, inside.width + px(13), inside.above + px(2), inside.below);
        put_box(box, inside, px(11), 0);
        return box;
    }

    // A line breaks between the items of a list, or else before a sign, or else anywhere.
    MathBox row(const Math& math, float width) const {
        const auto has = [&](Math::Kind kind) {
            return std::any_of(math.parts.begin() + (math.parts.empty() ? 0 : 1), math.parts.end(),
                               [&](const Math& part) { return part.kind == kind; });
        };
        const bool is_list = has(Math::Kind::gap);
        const bool is_sum = has(Math::Kind::sign);
        std::vector<MathBox> pieces;
        if (!is_list && !is_sum) {
            for (const Math& part : math.parts) pieces.push_back(set(part, width - px(18)));
            return flowed(std::move(pieces), width, px(8));
        }
        std::vector<Math> groups(1);
        for (const Math& part : math.parts) {
            if (part.kind == (is_list ? Math::Kind::gap : Math::Kind::sign) && !groups.back().empty())
                groups.emplace_back();
            if (part.kind != Math::Kind::gap) groups.back().parts.push_back(part);
        }
        for (const Math& group : groups) {
            pieces.push_back(row(group, width));
            if (is_list) pieces.back().width += px(14);
        }
        MathBox box = flowed(std::move(pieces), width + (is_list ? px(14) : 0), 0);
        box.width -= is_list ? px(14) : 0;
        return box;
    }

    Font font_;
};

void draw_bracket(ImDrawList& list, ImVec2 from, ImVec2 to, bool is_left, ImU32 color) {
    const float tip = is_left ? to.x - px(0.8F) : from.x + px(0.8F);
    const float back = is_left ? from.x + px(1) : to.x - px(1);
    const float top = from.y + px(1);
    const float bottom = to.y - px(0.5F);
    const float bend = std::min((bottom - top) / 2, px(13));
    list.PathLineTo({tip, top});
    list.PathBezierQuadraticCurveTo({back, top + bend * 0.4F}, {back, top + bend}, 6);
    if (bottom - bend > top + bend + 1) list.PathLineTo({back, bottom - bend});
    list.PathBezierQuadraticCurveTo({back, bottom - bend * 0.4F}, {tip, bottom}, 6);
    list.PathStroke(color, 0, px(1.05F));
}

void draw_mark(ImDrawList& list, const MathMark& mark, ImVec2 from, ImVec2 to) {
    const ImU32 color = mark.is_muted ? ui_colors().muted : term_color(mark.term);
    if (mark.kind == MarkKind::text) {
        list.AddText(ui_font(sharp_font(mark.font, mark.size.y)), mark.size.y, from, color, mark.text.data(),
                     mark.text.data() + mark.text.size());
    } else if (mark.kind == MarkKind::rule) {
        list.AddRectFilled(
            from, {from.x + std::max(1.0F, std::round(mark.size.x)), from.y + std::max(1.0F, std::round(mark.size.y))},
            color);
    } else if (mark.kind == MarkKind::root) {
        const float top = from.y + 0.5F;
        const std::array<ImVec2, 5> stroke{{{from.x, to.y - px(7)},
                                            {from.x + px(2), to.y - px(8)},
                                            {from.x + px(5), to.y - px(1)},
                                            {from.x + px(9), top},
                                            {to.x, top}}};
        list.AddPolyline(stroke.data(), static_cast<int>(stroke.size()), color, 0, px(1));
    } else if (mark.kind != MarkKind::spot) {
        draw_bracket(list, from, to, mark.kind == MarkKind::left_bracket, color);
    }
}

}  // namespace

MathBox set_math(const Math& math, float width, Font font) { return MathSetter(font).set(math, width); }

MathBox set_line(const BoardLine& line, float width) {
    MathBox box = set_math(line.left, width);
    for (const Math& equation : line.restated) put_under(box, set_math(equation, width), 0, px(5));
    const bool aligns = box.width < width / 5;
    const float indent = aligns ? box.width : px(8);
    const MathBox equals = set_math(math_leaf(Math::Kind::sign, "="), width);
    const float room = width - indent - equals.width;
    std::vector<MathBox> steps;
    float all = box.width;
    for (const Math* step : {&line.formula, &line.numbers, &line.terms, &line.result}) {
        if (step->empty()) continue;
        const bool has_unit = step == &line.result && !line.unit.empty();
        const MathBox unit =
            has_unit ? set_math(math_leaf(Math::Kind::word, std::string(" ").append(line.unit)), room) : MathBox();
        steps.push_back(equals);
        put_beside(steps.back(), set_math(*step, room - unit.width));
        put_beside(steps.back(), unit);
        all += steps.back().width;
    }

    // Later steps share a line while they fit, but the numbers stand under their formula.
    MathBox stack;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const float used = (stack.marks.empty() ? 0 : indent) + box.width;
        const bool starts_numbers = i == 1 && !line.formula.empty() && all > width;
        if (starts_numbers || used + steps[i].width > width + 0.5F)
            put_under(stack, std::exchange(box, {}), stack.marks.empty() ? 0 : indent, px(4));
        put_beside(box, std::move(steps[i]));
    }
    put_under(stack, std::move(box), stack.marks.empty() ? 0 : indent, px(4));
    return stack;
}

MathBox enlarged(MathBox box, float factor) {
    for (MathMark& mark : box.marks) {
        mark.corner = {mark.corner.x * factor, mark.corner.y * factor};
        mark.size = {mark.size.x * factor, mark.size.y * factor};
    }
    return {box.width * factor, box.above * factor, box.below * factor, std::move(box.marks)};
}

Quantity quantity_of(Term term) {
    switch (term) {
        case Term::none:
        case Term::point: return Quantity::contact_point;
        case Term::normal: return Quantity::normal;
        case Term::tangent:
        case Term::second_tangent: return Quantity::tangent;
        case Term::arm_a:
        case Term::arm_b: return Quantity::lever_arm;
        case Term::spin_a:
        case Term::spin_b:
        case Term::spin_a_after:
        case Term::spin_b_after: return Quantity::spin;
        case Term::wanted_normal_impulse:
        case Term::normal_impulse: return Quantity::normal_impulse;
        case Term::tangential_impulse:
        case Term::impulse_along_t:
        case Term::impulse_along_s:
        case Term::wanted_impulse: return Quantity::tangential_impulse;
        case Term::total_impulse: return Quantity::total_impulse;
        case Term::force:
        case Term::normal_force:
        case Term::friction_force: return Quantity::force;
        default: return Quantity::velocity;
    }
}

ImU32 term_color(Term term) { return term == Term::none ? ui_colors().text : ui_color(quantity_of(term)); }

const MathMark* draw_math(const MathBox& box, ImVec2 corner, Term lit) {
    if (!ImGui::IsRectVisible(corner, {corner.x + box.width, corner.y + box.height()})) return nullptr;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const MathMark* hovered = nullptr;
    for (const bool spots : {true, false}) {
        for (const MathMark& mark : box.marks) {
            if ((mark.kind == MarkKind::spot) != spots) continue;
            const ImVec2 from(std::round(corner.x + mark.corner.x), std::round(corner.y + box.above + mark.corner.y));
            const ImVec2 to(from.x + mark.size.x, from.y + mark.size.y);
            draw_mark(list, mark, from, to);
            if (!spots) continue;
            if (ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(from, to)) hovered = &mark;
            if (hovered == &mark || (lit != Term::none && mark.term == lit)) {
                list.AddRectFilled(from, to, with_opacity(term_color(mark.term), 0.2F), px(3));
            }
        }
    }
    return hovered;
}

}  // namespace carom
