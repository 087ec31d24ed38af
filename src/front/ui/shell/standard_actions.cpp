#include "ui/shell/standard_actions.hpp"

#include "session/session.hpp"
#include "text/numbers.hpp"
#include "ui/timeline/run_plan.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

constexpr std::array speed_stops{slowest_speed, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, fastest_speed};
constexpr std::array scale_stops{0.75, 1.0, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0};

double stop_above(std::span<const double> stops, double value) {
    return *std::upper_bound(stops.begin(), stops.end() - 1, value * 1.001);
}

double stop_below(std::span<const double> stops, double value) {
    return *(std::lower_bound(stops.begin() + 1, stops.end(), value * 0.999) - 1);
}

Action repeating(Action action) {
    action.repeats = true;
    return action;
}

std::vector<Action> run_actions(Workspace& workspace) {
    Session& session = workspace.session;
    return {
        {Menu::run, 10, "Play or pause", "Space",
         [&] { session.transport().playing() ? session.transport().pause() : session.transport().play(); }},
        {Menu::run, 11, "Restart", "R", [&] { restart_as_planned(workspace); }},
        repeating({Menu::run, 20, "Step forward", ".", [&] { session.transport().step_forward(); }}),
        repeating({Menu::run, 21, "Step back", ",", [&] { session.transport().step_back(); }}),
        repeating({Menu::run, 30, "Next impact", "N", [&] { session.transport().next_impact(); }}),
        repeating({Menu::run, 31, "Previous impact", "Shift+N", [&] { session.transport().previous_impact(); }}),
        {.menu = Menu::run,
         .order = 32,
         .label = "Pause on every impact",
         .run = [&] { session.transport().set_pause_on_impact(!session.transport().pause_on_impact()); },
         .checked = [&] { return session.transport().pause_on_impact(); }},
        {.menu = Menu::run, .order = 33, .label = "Start, stop and loop", .submenu = [&] { draw_run_plan(workspace); }},
        {Menu::run, 40, "Slower", "[",
         [&] { session.transport().set_speed(stop_below(speed_stops, session.transport().speed())); }},
        {Menu::run, 41, "Faster", "]",
         [&] { session.transport().set_speed(stop_above(speed_stops, session.transport().speed())); }},
    };
}

void draw_scale_menu(Workspace& workspace) {
    double& scale = workspace.preferences.ui_scale;
    if (menu_item("As the display", {}, scale == 0)) scale = 0;
    for (const double stop : scale_stops) {
        if (menu_item(rounded_text(stop * 100) + "%", {}, scale == stop)) scale = stop;
    }
}

}  // namespace

std::vector<Action> standard_actions(Workspace& workspace) {
    Preferences& preferences = workspace.preferences;
    std::vector<Action> actions = run_actions(workspace);
    actions.insert(actions.end(),
                   {
                       {Menu::scene, 90, "Quit", "Ctrl+Q", [&] { request_quit(workspace); }},
                       {.menu = Menu::view,
                        .order = 50,
                        .label = "Light theme",
                        .key = "Ctrl+T",
                        .run = [&] { preferences.light_theme = !preferences.light_theme; },
                        .checked = [&] { return preferences.light_theme; }},
                       {.menu = Menu::view,
                        .order = 51,
                        .label = "Size of everything",
                        .submenu = [&] { draw_scale_menu(workspace); }},
                       {Menu::view, 52, "Larger", "Ctrl+=|Ctrl+Shift+=|Ctrl++|Ctrl+Keypad +",
                        [&] { preferences.ui_scale = stop_above(scale_stops, workspace.view.scale); }},
                       {Menu::view, 53, "Smaller", "Ctrl+-|Ctrl+Keypad -",
                        [&] { preferences.ui_scale = stop_below(scale_stops, workspace.view.scale); }},
                       {Menu::view, 54, "Size as the display", "Ctrl+0", [&] { preferences.ui_scale = 0; }},
                   });
    return actions;
}

}  // namespace carom
