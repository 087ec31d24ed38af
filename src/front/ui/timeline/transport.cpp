#include "ui/timeline/transport.hpp"

#include "session/session.hpp"
#include "text/numbers.hpp"
#include "ui/timeline/what_if.hpp"
#include "ui/widgets.hpp"

#include <fmt/format.h>

#include <array>

namespace carom {
namespace {

constexpr std::array<double, 9> listed_speeds{slowest_speed, 1.0 / 30, 0.1, 0.25, 0.5, 1, 2, 4, fastest_speed};
constexpr std::array<std::string_view, 9> speed_names{"1/100×", "1/30×", "1/10×", "1/4×", "1/2×",
                                                      "1×",     "2×",    "4×",    "8×"};

void draw_time_buttons(Session& session, bool is_narrow) {
    const auto next_button = [](Icon icon, std::string_view name, std::string_view tip, bool is_on = false) {
        ImGui::SameLine(0, px(2));
        return icon_button(icon, name, tip, is_on);
    };
    if (icon_button(Icon::restart, "Restart", "Restart, keeping the sliders' values (R)")) session.editor().restart();
    if (next_button(Icon::previous_impact, "Previous impact", "Back to the previous impact (Shift+N)"))
        session.transport().previous_impact();
    if (next_button(Icon::step_back, "Step back", "One step back (,)")) session.transport().step_back();
    const bool playing = session.transport().playing();
    if (next_button(playing ? Icon::pause : Icon::play, "Play", playing ? "Pause (Space)" : "Play (Space)", true)) {
        if (playing) {
            session.transport().pause();
        } else {
            session.transport().play();
        }
    }
    if (next_button(Icon::step_forward, "Step", "One step forwards (.)")) session.transport().step_forward();
    constexpr std::string_view tip = "Go to the very instant of the next impact, and work it out (N)";
    ImGui::SameLine(0, px(is_narrow ? 2.0F : 6.0F));
    if (is_narrow ? icon_button(Icon::next_impact, "Next impact", tip) : button("Next impact", tip))
        session.transport().next_impact();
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
    tooltip("Speed: seconds of the run for each real second. It never changes the result.");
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
    tooltip("Time since the scene's start. One step is " + rounded_text(1000 * session.settings().time_step, 3) +
            " ms.");
}

}  // namespace

void draw_transport(Workspace& workspace) {
    Session& session = workspace.session;
    const bool is_narrow = ImGui::GetContentRegionAvail().x < px(720);
    draw_time_buttons(session, is_narrow);
    ImGui::SameLine(0, px(12));
    bool pauses = session.transport().pause_on_impact();
    if (checkbox("Pause on impact", pauses, "Stop at every impact while playing"))
        session.transport().set_pause_on_impact(pauses);
    ImGui::SameLine(0, px(12));
    draw_speed(session);
    ImGui::SameLine(0, px(12));
    draw_clock(session);
    ImGui::SameLine(0, px(4));
    draw_ghost_buttons(workspace);
}

}  // namespace carom
