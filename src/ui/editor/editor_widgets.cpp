#include "ui/editor/editor_widgets.hpp"

#include "ui/editor/edits.hpp"

#include <fmt/format.h>

namespace carom {

std::string edit_target_text(const Session& session) {
    if (edit_target(session) == Target::start) return "Editing the scene's start";
    return fmt::format("Editing this moment, {:.2f} s", session.time());
}

ImU32 edit_target_color(const Session& session) {
    return edit_target(session) == Target::start ? ui_colors().accent : ui_colors().warning;
}

void draw_edit_target(Workspace& workspace) {
    Session& session = workspace.session;
    const ImU32 color = edit_target_color(session);
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    // The band is as high in both states, so that the fields under it hold still when the run starts.
    const ImVec2 to{from.x + width, from.y + px(32) + ImGui::GetFrameHeight()};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(from, to, with_opacity(color, 0.13F), px(5));
    list.AddRectFilled(from, {from.x + px(3), to.y}, color, px(2));
    const float room = width - px(18);
    draw_text(list, {from.x + px(11), from.y + px(6)}, ui_colors().text,
              elide(edit_target_text(session), room, Font::bold), Font::bold);

    if (edit_target(session) == Target::start) {
        draw_text(list, {from.x + px(11), from.y + px(30)}, ui_colors().muted,
                  elide("Restart and Save keep these edits.", room, Font::small), Font::small);
    } else {
        const float each = std::floor((room - px(4)) / 2);
        ImGui::SetCursorScreenPos({from.x + px(11), from.y + px(26)});
        if (button("Edit the start",
                   "Go back to time 0, where edits change the scene itself. Edits of a later moment last only until a "
                   "restart.",
                   each)) {
            session.seek(0);
            session.finish();
            // The oldest history may have gone, or an edit of the run may stand at time 0.
            if (!session.at_start()) session.restart();
        }
        ImGui::SameLine(0, px(4));
        if (button("Start from here", "Make the bodies as they are now the scene's start", each)) {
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
    const float x = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    label(text);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), x + px(88)));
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
