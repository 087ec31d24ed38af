#include "ui/editor/editor_widgets.hpp"

#include "ui/editor/edits.hpp"

#include <fmt/format.h>
#include "scene/secrets.hpp"

namespace carom {
namespace {

// Where the three boxes of a vector_field begin, so that all values stand in one column.
float value_column() {
    const float width = ImGui::GetContentRegionAvail().x;
    const float box = std::floor(std::min(px(76), (width - px(108)) / 3) - px(3));
    return box >= px(54) ? width - 3 * box - px(6) : px(72);
}

}  // namespace

std::string edit_target_text(const Session& session) {
    if (edit_target(session) == Target::start) return "Editing the scene's start";
    return fmt::format("Editing this moment, {:.2f} s", session.time());
}

ImU32 edit_target_color(const Session& session) {
    return edit_target(session) == Target::start ? ui_colors().accent : ui_colors().warning;
}

void draw_edit_target(Workspace& workspace, bool on_one_line) {
    Session& session = workspace.session;
    const bool is_start = edit_target(session) == Target::start;
    const ImU32 color = edit_target_color(session);
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    // The band is as high in both states, so that what is under it holds still when the run starts.
    const ImVec2 to{from.x + width, from.y + px(on_one_line ? 6 : 32) + ImGui::GetFrameHeight()};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(from, to, with_opacity(color, 0.13F), px(5));
    list.AddRectFilled(from, {from.x + px(3), to.y}, color, px(2));
    const float room = width - px(16);
    const float each = std::max(1.0F, on_one_line ? px(100) : std::floor((room - px(4)) / 2));
    draw_text(list, {from.x + px(11), from.y + px(7)}, ui_colors().text,
              elide(edit_target_text(session), on_one_line && !is_start ? room - each : room, Font::bold), Font::bold);

    if (is_start && !on_one_line) {
        draw_text(list, {from.x + px(11), from.y + px(30)}, ui_colors().muted,
                  elide("Restart and Save keep these edits.", room, Font::small), Font::small);
    } else if (!is_start) {
        ImGui::SetCursorScreenPos(on_one_line ? ImVec2(to.x - each - px(3), from.y + px(3))
                                              : ImVec2(from.x + px(11), from.y + px(27)));
        if (button("Edit the start",
                   "Go back to time 0, where edits change the scene itself. A body that is moved or added later "
                   "stays so only until a restart.",
                   each)) {
            session.transport().pause();
            session.editor().restart();
        }
        ImGui::SameLine(0, px(4));
        if (!on_one_line && button("Start from here", "Make the bodies as they are now the scene's start", each)) {
            make_moment_the_start(workspace);
        }
    }
    ImGui::SetCursorScreenPos(from);
    ImGui::Dummy({width, to.y - from.y});
}

NumberSpec field_within(const Range& range, std::string_view label, std::string_view tip) {
    return {label, range.unit, tip, range.least, range.most};
}

void lead_with_label(std::string_view text) {
    const float column = ImGui::GetCursorPosX() + value_column();
    ImGui::AlignTextToFramePadding();
    label(text);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), column));
}

Edited column_field(const NumberSpec& spec, double& value) {
    lead_with_label(spec.label);
    return number_box(spec, value, -1);
}

void draw_guarded(const Workspace& workspace, std::string_view key, std::string_view title,
                  const std::function<void()>& draw) {
    const Secrets secrets(workspace.session.scene());
    if (secrets.hides(key, workspace.selection.back())) {
        lead_with_label(title);
        label(hidden_text, ui_colors().muted, Font::italic);
        return;
    }
    ImGui::BeginDisabled(secrets.locks(key, workspace.selection.back()));
    draw();
    ImGui::EndDisabled();
}

void draw_axis_letters() {
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const float column = value_column();
    if (column == px(72)) return;
    const float box = (ImGui::GetContentRegionAvail().x - column + px(3)) / 3;
    const float top = from.y - px(7);
    float x = from.x + column + px(6);
    for (const char* letter : {"x", "y", "z"}) {
        draw_text(*ImGui::GetWindowDrawList(), {std::round(x), top}, ui_colors().muted, letter, Font::small);
        x += box;
    }
    ImGui::Dummy({1, px(4)});
}

bool material_dropdown(const Material*& material, std::string_view none, float width) {
    std::vector<std::string_view> titles{none};
    for (const Material& one : materials()) titles.push_back(one.title);
    int chosen = material == nullptr ? 0 : static_cast<int>(material - materials().data()) + 1;
    if (!dropdown("Material", chosen, titles, width)) {
        tooltip("Sets e, f, μ and the colour to typical values");
        return false;
    }
    material = chosen == 0 ? nullptr : &materials()[chosen - 1];
    return true;
}

float shared_width(int count) {
    const float gaps = ImGui::GetStyle().ItemSpacing.x * static_cast<float>(count - 1);
    return std::max(1.0F, std::floor((ImGui::GetContentRegionAvail().x - gaps) / static_cast<float>(count)));
}

}  // namespace carom
