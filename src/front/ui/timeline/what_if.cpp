#include "ui/timeline/what_if.hpp"

#include "scene/differences.hpp"
#include "session/session.hpp"
#include "text/numbers.hpp"
#include "ui/shell/action_list.hpp"
#include "ui/widgets.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr const char* predict_key = "predict";
constexpr const char* predict_seconds_key = "predict_seconds";
constexpr std::string_view replay_tip =
    "Run again from the start with the present values. Your throws happen again, as they did for the ghost.";

constexpr double usual_predict_seconds = 3;

std::vector<Difference> ghost_differences(const Session& session, const Ghost& ghost) {
    constexpr std::size_t most_listed = 6;  // more would cover the view
    std::vector<Difference> rows = differences(
        {*ghost.world, ghost.start->bodies}, {session.world(), session.scene().bodies},
        [&](BodyId id) { return session.what_if().ghost_body(id); }, most_listed + 1, Secrets(session.scene()));
    if (rows.size() > most_listed) rows.back() = {"and more"};
    return rows;
}

// Three columns, or a line for each value where they are too long for their columns, as vectors are.
void draw_difference_row(const Difference& difference, ImU32 color, Font font) {
    constexpr float name_share = 0.44F;
    constexpr float value_share = (1 - name_share) / 2;
    const float width = ImGui::GetContentRegionAvail().x;
    const float widest = std::max(text_size(difference.then, font).x, text_size(difference.now, font).x);
    const bool is_stacked = widest > width * value_share;
    const float line = is_stacked ? font_size(font) : 0;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto draw_value = [&](const std::string& value, float right, float down, ImU32 value_color) {
        const std::string text = elide(value, width, font);
        draw_text(list, {corner.x + right - text_size(text, font).x, corner.y + down}, value_color, text, font);
    };
    draw_text(list, corner, color, elide(difference.name, is_stacked ? width : width * name_share, font), font);
    draw_value((is_stacked ? "ghost " : "") + difference.then, is_stacked ? width : width * (1 - value_share), line,
               ui_colors().muted);
    draw_value((is_stacked ? "now " : "") + difference.now, width, 2 * line, color);
    ImGui::Dummy({width, font_size(font) + 2 * line});
}

double layout_number(const Workspace& workspace, const char* key, double otherwise) {
    const auto found = workspace.preferences.layout.find(key);
    return found == workspace.preferences.layout.end() ? otherwise : found->second;
}

void draw_prediction_controls(Workspace& workspace) {
    const Session& session = workspace.session;
    heading("Predicted paths");
    note("While paused, dashed lines show where each body will go. They bend as you drag a slider or aim a throw.");
    bool predicts = session.what_if().prediction_seconds() > 0;
    double seconds = layout_number(workspace, predict_seconds_key, usual_predict_seconds);
    bool changed = checkbox("Show predicted paths", predicts, "Draw the paths ahead while paused");
    const SliderSpec spec{
        .number = {"Look ahead", "s", "How far ahead the paths reach", 0.1, 60}, .from = 0.5, .to = 10, .step = 0.5};
    changed = slider(spec, seconds).changed || changed;
    if (changed) {
        workspace.preferences.layout[predict_key] = predicts ? 1 : 0;
        workspace.preferences.layout[predict_seconds_key] = seconds;
        restore_prediction_choice(workspace);
    }
    const double reached = session.what_if().prediction().seconds;
    if (!session.needs_update() && reached > 0 && reached < 0.9 * session.what_if().prediction_seconds())
        note("This scene is heavy, so the paths reach only " + rounded_text(reached, 2) + " s ahead.");
}

void draw_ghost_controls(Workspace& workspace) {
    heading("Ghost");
    const std::optional<Ghost> ghost = workspace.session.what_if().ghost();
    if (!ghost) {
        note("Pin this run as a see-through ghost. Then change a value or the preset, replay, and watch both at once.");
        if (primary_button("Pin this run", with_keys("Keep this run as a ghost ({Pin this run as a ghost})"), -1))
            toggle_ghost(workspace);
        return;
    }
    paragraph(ghost->label);
    const std::vector<Difference> rows = ghost_differences(workspace.session, *ghost);
    if (rows.empty()) {
        note("Its values are the same as yours. Change one, then replay.");
    } else {
        draw_difference_row({"", "ghost", "now"}, ui_colors().muted, Font::small);
        for (const Difference& difference : rows) draw_difference_row(difference, ui_colors().text, Font::body);
    }
    if (primary_button("Replay both", replay_tip, -1)) replay_beside_ghost(workspace);
    if (button("Pin this run instead", "Make the present run the ghost", -1)) workspace.session.what_if().pin_ghost();
    if (button("Remove the ghost", with_keys("Remove the ghost ({Pin this run as a ghost})"), -1))
        workspace.session.what_if().clear_ghost();
}

}  // namespace

void draw_what_if_panel(Workspace& workspace) {
    draw_prediction_controls(workspace);
    ImGui::Spacing();
    draw_ghost_controls(workspace);
}

void draw_ghost_buttons(Workspace& workspace) {
    const bool pinned = workspace.session.what_if().ghost().has_value();
    const std::string tip = (pinned ? "Remove the ghost" : "Pin this run as a ghost, to compare it with other values") +
                            with_keys(" ({Pin this run as a ghost})");
    if (icon_button(Icon::pin, "Ghost", tip, pinned)) toggle_ghost(workspace);
    if (!pinned) return;
    ImGui::SameLine(0, px(4));
    if (button("Replay", replay_tip)) replay_beside_ghost(workspace);
}

void draw_ghost_caption(Workspace& workspace) {
    const std::optional<Ghost> ghost = workspace.session.what_if().ghost();
    if (!ghost) return;
    const float most_width = static_cast<float>(workspace.view.size.x * workspace.view.scale) * 0.4F;
    std::vector<std::string> lines{elide("Ghost: " + ghost->label, most_width, Font::small)};
    for (const Difference& row : ghost_differences(workspace.session, *ghost))
        lines.push_back(elide(row.then == row.now ? row.name : row.name + " = " + row.then + " (now " + row.now + ")",
                              most_width, Font::small));
    float width = 0;
    for (const std::string& line : lines) width = std::max(width, text_size(line, Font::small).x);

    // Below the tag under the handle bar, which it would meet in a narrow view.
    const Vec2 anchor = workspace.view.to_screen({workspace.view.size.x - 10, 72});
    const float right = static_cast<float>(anchor.x);
    const float top = static_cast<float>(anchor.y);
    const float line_height = font_size(Font::small) + px(2);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({right - width - px(16), top},
                       {right, top + line_height * static_cast<float>(lines.size()) + px(8)},
                       with_opacity(ui_colors().panel, 0.88F), px(5));
    for (std::size_t i = 0; i < lines.size(); ++i) {
        draw_text(list, {right - width - px(8), top + px(5) + line_height * static_cast<float>(i)},
                  i == 0 ? ui_colors().muted : ui_colors().text, lines[i], Font::small);
    }
}

void toggle_ghost(Workspace& workspace) {
    if (workspace.session.what_if().ghost()) {
        workspace.session.what_if().clear_ghost();
        return;
    }
    workspace.session.what_if().pin_ghost();
    tell(workspace, "Pinned. Change a value or the preset, then press Replay to watch both runs.");
}

void replay_beside_ghost(Workspace& workspace) {
    workspace.session.what_if().replay();
    workspace.session.transport().play();
}

void restore_prediction_choice(Workspace& workspace) {
    const bool predicts = layout_number(workspace, predict_key, 1) != 0;
    workspace.session.what_if().set_prediction_seconds(
        predicts ? layout_number(workspace, predict_seconds_key, usual_predict_seconds) : 0);
}

}  // namespace carom
