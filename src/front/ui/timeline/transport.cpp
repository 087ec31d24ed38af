#include "ui/timeline/transport.hpp"

#include "session/session.hpp"
#include "text/numbers.hpp"
#include "ui/shell/action_list.hpp"
#include "ui/status.hpp"
#include "ui/timeline/run_plan.hpp"
#include "ui/timeline/what_if.hpp"
#include "ui/widgets.hpp"

#include <fmt/format.h>

#include <array>

namespace carom {
namespace {

constexpr std::array<double, 9> listed_speeds{slowest_speed, 1.0 / 30, 0.1, 0.25, 0.5, 1, 2, 4, fastest_speed};
constexpr std::array<std::string_view, 9> speed_names{"1/100×", "1/30×", "1/10×", "1/4×", "1/2×",
                                                      "1×",     "2×",    "4×",    "8×"};

// The row drops its least needed controls, which the Run menu has too, so that the clock always fits.
enum class RowFit : std::uint8_t { least, narrow, full };

RowFit row_fit(float width) {
    return width < px(400) ? RowFit::least : width < px(540) ? RowFit::narrow : RowFit::full;
}

void draw_time_buttons(Workspace& workspace, RowFit fit) {
    Transport& transport = workspace.session.transport();
    const auto next_button = [](Icon icon, std::string_view name, std::string_view tip, bool is_on = false) {
        ImGui::SameLine(0, px(2));
        return icon_button(icon, name, with_keys(tip), is_on);
    };
    if (icon_button(Icon::restart, "Restart", with_keys("Restart, keeping the sliders' values ({Restart})")))
        restart_as_planned(workspace);
    const bool has_steps = fit != RowFit::least;
    if (next_button(Icon::previous_impact, "Previous impact", "Back to the previous impact ({Previous impact})"))
        transport.previous_impact();
    if (has_steps && next_button(Icon::step_back, "Step back", "One step back ({Step back})")) transport.step_back();
    const bool playing = transport.playing();
    if (next_button(playing ? Icon::pause : Icon::play, "Play",
                    playing ? "Pause ({Play or pause})" : "Play ({Play or pause})", true)) {
        playing ? transport.pause() : transport.play();
    }
    if (has_steps && next_button(Icon::step_forward, "Step", "One step forwards ({Step forward})"))
        transport.step_forward();
    const std::string tip = with_keys("Go to the very instant of the next impact, and work it out ({Next impact})");
    ImGui::SameLine(0, px(fit == RowFit::full ? 6.0F : 2.0F));
    if (fit == RowFit::full ? button("Next impact", tip) : icon_button(Icon::next_impact, "Next impact", tip))
        transport.next_impact();
}

void draw_plan_button(Workspace& workspace) {
    const bool is_planned = planned_end(workspace) || workspace.session.transport().pause_on_impact();
    if (icon_button(Icon::loop, "Stop and loop", "Start paused, stop at a time, loop, or pause on impact", is_planned))
        ImGui::OpenPopup("plan");
    if (!ImGui::BeginPopup("plan")) return;
    draw_run_plan(workspace);
    ImGui::EndPopup();
}

void draw_speed(Session& session) {
    const auto distance = [&](std::size_t i) {
        return std::abs(std::log(listed_speeds[i] / session.transport().speed()));
    };
    int chosen = 0;
    for (std::size_t i = 0; i < listed_speeds.size(); ++i) {
        if (distance(i) < distance(chosen)) chosen = static_cast<int>(i);
    }
    if (dropdown("Speed", chosen, speed_names, px(80))) session.transport().set_speed(listed_speeds[chosen]);
    tooltip("Slow motion or fast forward. It never changes the result.");
}

// Each digit gets the same room, so that the running time does not shake.
void draw_clock(const Session& session) {
    const int decimals = session.record().impact_at_cursor() || session.transport().speed() < 0.2 ? 4
                         : session.transport().playing()                                          ? 2
                                                                                                  : 3;
    const std::string text = fmt::format("t = {:.{}f} s", session.time(), decimals);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float digit = text_size("0", Font::bold).x;
    ImVec2 pen(corner.x, corner.y + (ImGui::GetFrameHeight() - font_size(Font::bold)) / 2);
    for (const char& letter : text) {
        const std::string_view one(&letter, 1);
        const float width = text_size(one, Font::bold).x;
        const float room = letter >= '0' && letter <= '9' ? digit : width;
        draw_text(*ImGui::GetWindowDrawList(), {pen.x + (room - width) / 2, pen.y}, ui_colors().text, one, Font::bold);
        pen.x += room;
    }
    ImGui::Dummy({std::max(px(92), pen.x - corner.x), ImGui::GetFrameHeight()});
    name_control("Clock");
    tooltip("Time since the scene's start. One step is " + rounded_text(1000 * session.settings().time_step, 3) +
            " ms.");
}

}  // namespace

void draw_transport(Workspace& workspace) {
    Session& session = workspace.session;
    const RowFit fit = row_fit(ImGui::GetContentRegionAvail().x);
    draw_time_buttons(workspace, fit);
    ImGui::SameLine(0, px(10));
    draw_clock(session);
    ImGui::SameLine(0, px(6));
    draw_speed(session);
    ImGui::SameLine(0, px(6));
    draw_plan_button(workspace);
    if (fit != RowFit::full) return;
    ImGui::SameLine(0, px(2));
    draw_ghost_buttons(workspace);
}

}  // namespace carom
