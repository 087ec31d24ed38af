#include "ui/inspector/board_view.hpp"

#include "ui/inspector/cone_view.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

// In the order of Term, as arrows are labelled.
constexpr std::array<std::string_view, 29> term_labels{
    "",     "p",     "n",   "t",   "s",   "r_a", "r_b", "v_a", "v_b",    "v′_a",   "v′_b", "ω_a", "ω_b", "ω′_a", "ω′_b",
    "v_ab", "v′_ab", "v_n", "v_t", "j_n", "j_t", "j_t", "j_s", "wanted", "wanted", "J",    "F",   "F_n", "F_t"};
static_assert(term_labels.size() == static_cast<std::size_t>(Term::friction_force) + 1);

std::string_view label_of(Term term, const Working& working) {
    if (working.is_school_level && (term == Term::velocity_a || term == Term::velocity_b)) return "u";
    if (working.is_school_level && (term == Term::velocity_a_after || term == Term::velocity_b_after)) return "v";
    return term_labels[static_cast<std::size_t>(term)];
}

float board_margin() { return px(8); }

struct PairColumns {
    float first;
    float second;
    float width;
};

PairColumns pair_columns() {
    const float left = ImGui::GetCursorScreenPos().x + px(70);
    const float width = (ImGui::GetContentRegionAvail().x - px(70)) / 2;
    return {left, left + width, width - px(4)};
}

}  // namespace

void draw_pair_heading(std::string_view title, std::string_view first, std::string_view second) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const PairColumns columns = pair_columns();
    const float width = ImGui::GetContentRegionAvail().x;
    const bool needs_line = text_size(title, Font::bold).x > px(66);
    if (needs_line) label(elide(title, width, Font::bold), 0, Font::bold);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    if (!needs_line) draw_text(list, corner, 0, title, Font::bold);
    draw_text(list, {columns.first, corner.y + px(2)}, ui_colors().muted, first, Font::small);
    draw_text(list, {columns.second, corner.y + px(2)}, ui_colors().muted, second, Font::small);
    list.AddRectFilled({corner.x, corner.y + px(19)}, {corner.x + width, corner.y + px(19) + 1}, ui_colors().line);
    ImGui::Dummy({width, px(18)});
}

Term draw_value_pair(const ValuePair& row, Term lit) {
    const PairColumns columns = pair_columns();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const MathBox symbol = set_math(row.symbol, px(70));
    const MathBox first = set_math(row.first, columns.width, Font::small);
    const MathBox second = set_math(row.second, columns.width, Font::small);
    const float height = std::max({px(16), first.height(), second.height()});
    Term hovered = Term::none;
    for (const auto& [box, x] :
         {std::pair(&symbol, corner.x), std::pair(&first, columns.first), std::pair(&second, columns.second)}) {
        if (const MathMark* spot = draw_math(*box, {x, corner.y + height / 2 - box->above}, lit)) hovered = spot->term;
    }
    draw_text(*ImGui::GetWindowDrawList(),
              {corner.x + std::max(px(15), symbol.width + px(4)),
               std::round(corner.y + (height - font_size(Font::small)) / 2)},
              ui_colors().muted, row.unit, Font::small);
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, height - px(2)});
    return hovered;
}

void BoardView::show(Working working) {
    working_ = std::move(working);
    set_for_ = {};
}

void BoardView::set_lines(float width) {
    if (set_for_.x == width && set_for_.y == font_size(Font::body)) return;
    set_for_ = {width, font_size(Font::body)};
    boxes_.clear();
    overflow_ = 0;
    for (const BoardSection& part : working_.sections) {
        boxes_.emplace_back();
        for (const BoardLine& line : part.lines) {
            boxes_.back().push_back(set_line(line, width));
            overflow_ = std::max(overflow_, boxes_.back().back().width - width);
        }
    }
}

void BoardView::draw_box(const MathBox& box, ImVec2 corner) {
    const MathMark* spot = draw_math(box, corner, lit_);
    if (spot == nullptr) return;
    hovered_ = spot->term;
    meaning_ = spot->meaning;
}

void BoardView::draw_line(const BoardLine& line, const MathBox& box) {
    if (line.left.empty()) return paragraph(line.caption);
    if (!line.caption.empty()) {
        note(line.caption);
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + px(3));
    }
    const float padding = line.is_conclusion ? px(6) : 0;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImGui::GetContentRegionAvail().x, box.height() + 2 * padding);
    if (line.is_conclusion)
        ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, ui_colors().card,
                                                  px(6));
    draw_box(box, {corner.x + board_margin(), corner.y + padding});

    // Tests find a line by the symbol at its left.
    ImGui::SetCursorScreenPos({corner.x + board_margin(), corner.y + padding + box.above - px(6)});
    ImGui::Dummy({px(10), px(12)});
    if (line.left.kind == Math::Kind::symbol) name_control("term " + math_text(line.left));
    ImGui::SetCursorScreenPos(corner);
    ImGui::Dummy({size.x, size.y + px(4)});
}

void BoardView::draw_changes() {
    if (working_.changes.empty() || !section("Before and after")) return;
    for (const ChangeTable& table : working_.changes) {
        draw_pair_heading(table.title, "before", "after");
        for (const ChangeRow& change : table.rows) {
            if (const Term term = draw_value_pair({change.symbol, change.unit, change.before, change.after}, lit_);
                term != Term::none)
                hovered_ = term;
            tooltip(change.name);
        }
        ImGui::Dummy({1, px(2)});
    }
}

// One quantity: a row for each body, with the numbers set flush right in two columns.
void BoardView::draw_school_table(const ChangeTable& table) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    const float column = std::min(px(76), width / 4);
    const std::array<float, 2> rights{corner.x + width - column, corner.x + width};
    draw_text(list, corner, 0, elide(table.title, width - 2 * column + px(24), Font::bold), Font::bold);
    for (const int i : {0, 1}) {
        const std::string_view when = i == 0 ? "before" : "after";
        draw_text(list, {rights[i] - text_size(when, Font::small).x, corner.y + px(2)}, ui_colors().muted, when,
                  Font::small);
    }
    list.AddRectFilled({corner.x, corner.y + px(18)}, {corner.x + width, corner.y + px(18) + 1}, ui_colors().line);
    float y = corner.y + px(21);
    for (const ChangeRow& change : table.rows) {
        const Font font = change.is_total ? Font::bold : Font::body;
        draw_text(list, {corner.x + board_margin(), y}, 0, elide(change.name, width - 2 * column - px(12), font), font);
        for (const int i : {0, 1}) {
            const MathBox value = set_math(i == 0 ? change.before : change.after, width, font);
            draw_box(value, {rights[i] - value.width, y + px(8) - value.above});
        }
        y += px(18);
    }
    ImGui::Dummy({width, y - corner.y});
}

void BoardView::draw(Workspace& workspace) {
    set_lines(ImGui::GetContentRegionAvail().x - 2 * board_margin());
    meaning_ = {};
    note(working_.form);
    for (const std::string& notice : working_.notices) callout(notice, ui_colors().warning);
    if (working_.is_school_level) {
        hovered_ = Term::none;
        for (const ChangeTable& table : working_.changes) draw_school_table(table);
    } else {
        hovered_ = working_.has_cone ? draw_friction_cone(working_.cone, lit_) : Term::none;
    }

    // The groundwork starts folded, so that the first screen reaches the law itself.
    for (std::size_t i = 0; i < working_.sections.size(); ++i) {
        const BoardSection& part = working_.sections[i];
        if (!section(part.title, !part.is_groundwork)) continue;
        for (std::size_t k = 0; k < part.lines.size(); ++k) draw_line(part.lines[k], boxes_[i][k]);
    }
    if (!working_.is_school_level) draw_changes();

    if (std::exchange(lit_, hovered_) != hovered_) request_frame(workspace);
    if (!meaning_.empty()) workspace.hint = meaning_;
    // A lasting contact has no arrow of its own while forces are switched off.
    const Term shown = lit_ == Term::none && working_.cone.of_forces ? Term::force : lit_;
    for (const TermVector& vector : working_.vectors) {
        if (vector.term != shown) continue;
        workspace.lit.push_back({quantity_of(shown), vector.at, vector.value, std::string(label_of(shown, working_))});
    }
}

}  // namespace carom
