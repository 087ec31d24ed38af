#include "ui/timeline/what_if.hpp"

#include "session/session.hpp"
#include "text/numbers.hpp"
#include "ui/widgets.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr const char* predict_key = "predict";
constexpr const char* predict_seconds_key = "predict_seconds";
constexpr std::string_view replay_tip =
    "Run again from the start with the present values. Your throws happen again, as they did for the ghost.";

struct GhostDifference {
    std::string name;
    std::string ghost;
    std::string now;
};

std::string law_value_text(double value) { return std::isinf(value) ? "unlimited" : rounded_text(value, 3); }

std::vector<GhostDifference> ghost_differences(const Session& session, const World& ghost) {
    constexpr std::size_t most = 6;
    std::vector<GhostDifference> rows;
    const auto add = [&](std::string name, std::string then, std::string now) {
        if (then != now && rows.size() < most) rows.push_back({std::move(name), std::move(then), std::move(now)});
    };
    const auto add_number = [&](std::string name, std::optional<double> then, std::optional<double> now) {
        if (then == now) return;
        add(std::move(name), then ? law_value_text(*then) : "not set", now ? law_value_text(*now) : "not set");
    };
    const Settings& then = ghost.settings();
    const Settings& now = session.settings();
    add_number("e", then.contact.e, now.contact.e);
    add_number("f", then.contact.f, now.contact.f);
    add_number("μ", then.contact.mu, now.contact.mu);
    add("rotation", then.rotation ? "on" : "off", now.rotation ? "on" : "off");
    add_number("static μ", then.contact.mu_static, now.contact.mu_static);
    add_number("rolling", then.contact.rolling, now.contact.rolling);
    add_number("gravity, m/s²", glm::length(then.gravity), glm::length(now.gravity));

    const std::size_t shared = std::min(ghost.body_count(), session.world().body_count());
    for (BodyId id = 0; id < shared && rows.size() < most; ++id) {
        const BodyModel& a = ghost.models()[id];
        const BodyModel& b = session.world().models()[id];
        const std::string& name = ghost.labels()[id].name;
        if (a == b || name != session.world().labels()[id].name) continue;
        add_number(name + ": e", a.surface.e, b.surface.e);
        add_number(name + ": f", a.surface.f, b.surface.f);
        add_number(name + ": μ", a.surface.mu, b.surface.mu);
        add_number(name + ": mass, kg", a.mass, b.mass);
    }
    return rows;
}

void draw_difference_row(const GhostDifference& difference, ImU32 color, Font font) {
    const float width = ImGui::GetContentRegionAvail().x;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    draw_text(list, corner, color, elide(difference.name, width * 0.44F, font), font);
    draw_text(list, {corner.x + width * 0.72F - text_size(difference.ghost, font).x, corner.y}, ui_colors().muted,
              difference.ghost, font);
    draw_text(list, {corner.x + width - text_size(difference.now, font).x, corner.y}, color, difference.now, font);
    ImGui::Dummy({width, font_size(font)});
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
    double seconds = layout_number(workspace, predict_seconds_key, 3);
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
        if (primary_button("Pin this run", "Keep this run as a ghost (P)", -1)) toggle_ghost(workspace);
        return;
    }
    paragraph(ghost->label);
    const std::vector<GhostDifference> rows = ghost_differences(workspace.session, *ghost->world);
    if (rows.empty()) {
        note("Its values are the same as yours. Change one, then replay.");
    } else {
        draw_difference_row({"", "ghost", "now"}, ui_colors().muted, Font::small);
        for (const GhostDifference& difference : rows) draw_difference_row(difference, ui_colors().text, Font::body);
    }
    if (primary_button("Replay both", replay_tip, -1)) replay_beside_ghost(workspace);
    if (button("Pin this run instead", "Make the present run the ghost", -1)) workspace.session.what_if().pin_ghost();
    if (button("Remove the ghost", "Remove the ghost (P)", -1)) workspace.session.what_if().clear_ghost();
}

}  // namespace

void draw_what_if_panel(Workspace& workspace) {
    draw_prediction_controls(workspace);
    ImGui::Spacing();
    draw_ghost_controls(workspace);
}

void draw_ghost_buttons(Workspace& workspace) {
    const bool pinned = workspace.session.what_if().ghost().has_value();
    const std::string_view tip =
        pinned ? "Remove the ghost (P)" : "Pin this run as a ghost, to compare it with other values (G)";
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
    for (const GhostDifference& row : ghost_differences(workspace.session, *ghost->world))
        lines.push_back(elide(row.name + " = " + row.ghost + " (now " + row.now + ")", most_width, Font::small));
    float width = 0;
    for (const std::string& line : lines) width = std::max(width, text_size(line, Font::small).x);

    const Vec2 anchor = workspace.view.to_screen({workspace.view.size.x - 10, 48});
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
    workspace.session.what_if().set_prediction_seconds(predicts ? layout_number(workspace, predict_seconds_key, 3) : 0);
}

}  // namespace carom
