#include "ui/inspector/comparison_view.hpp"

#include "explain/law_words.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

constexpr double least_shown_gain = 1e-3;  // of the energy before; less would not show in the percentage

void draw_energy_bars(const LawComparison& comparison) {
    // A driven body or a belt can give energy, and then a share of what came in means nothing.
    const double most = std::ranges::max(comparison.outcomes, {}, &LawOutcome::energy_after).energy_after;
    const bool gains = most > (1 + least_shown_gain) * comparison.energy_before;
    const double whole = gains ? most : comparison.energy_before;
    const UiColors& colors = ui_colors();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const float right = from.x + ImGui::GetContentRegionAvail().x;
    const float bottom = from.y + px(34) + px(21) * static_cast<float>(comparison.outcomes.size());
    list.AddRectFilled(from, {right, bottom}, colors.card, px(6));
    draw_text(list, {from.x + px(10), from.y + px(7)}, 0,
              gains ? "Kinetic energy afterwards" : "Kinetic energy that is left", Font::bold);
    float y = from.y + px(30);
    for (const LawOutcome& outcome : comparison.outcomes) {
        const double share = whole > 0 ? outcome.energy_after / whole : 0;
        const Font font = outcome.ran ? Font::bold : Font::body;
        const std::string amount =
            gains ? prefixed_text(outcome.energy_after, "J") : fmt::format("{:.1f}%", 100 * share);
        const float start = from.x + px(76);
        const float end = right - px(64);
        draw_text(list, {from.x + px(10), y}, 0, law_words(outcome.law).title, font);
        list.AddRectFilled({start, y + px(3)}, {end, y + px(13)}, colors.line, px(2));
        list.AddRectFilled({start, y + px(3)},
                           {std::lerp(start, end, static_cast<float>(std::min(share, 1.0))), y + px(13)},
                           outcome.ran ? colors.accent : colors.muted, px(2));
        draw_text(list, {right - px(10) - text_size(amount, font).x, y}, 0, amount, font);
        y += px(21);
    }
    ImGui::Dummy({right - from.x, bottom - from.y});
    name_control("energy under each law");
}

// One line of the table, with each cell flush right in its column.
template <class Cell>
void draw_law_cells(const LawComparison& comparison, Font font, const Cell& cell) {
    const float width = ImGui::GetContentRegionAvail().x / static_cast<float>(comparison.outcomes.size());
    for (std::size_t i = 0; i < comparison.outcomes.size(); ++i) {
        const LawOutcome& outcome = comparison.outcomes[i];
        if (i > 0) ImGui::SameLine(0, 0);
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ImGui::Dummy({width, font_size(font)});
        tooltip(law_words(outcome.law).summary);
        const std::string text = elide(cell(i), width - px(2), font);
        draw_text(*ImGui::GetWindowDrawList(), {std::round(corner.x + width - text_size(text, font).x), corner.y},
                  outcome.ran ? ui_colors().accent : 0, text, font);
    }
}

}  // namespace

void draw_comparison(const LawComparison& comparison, std::span<const ComparedRow> rows) {
    if (!comparison.note.empty()) paragraph(comparison.note);
    draw_energy_bars(comparison);
    draw_law_cells(comparison, Font::bold, [&](std::size_t i) { return law_words(comparison.outcomes[i].law).title; });
    for (const ComparedRow& line : rows) {
        label(elide(line.name, ImGui::GetContentRegionAvail().x, Font::small), ui_colors().muted, Font::small);
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + px(1));
        draw_law_cells(comparison, Font::body, [&](std::size_t i) { return line.cells[i]; });
    }
    for (const LawOutcome& outcome : comparison.outcomes) {
        if (!outcome.note.empty()) note(fmt::format("{}: {}", law_words(outcome.law).title, outcome.note));
    }
    if (!comparison.note.empty()) return;
    note("The law in blue is the one that ran. Choose another under Physics, and its impacts can be seen from inside.");
}

}  // namespace carom
