#include "ui/shell/shell.hpp"

#include "scene/secrets.hpp"
#include "session/session.hpp"
#include "text/files.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/shell/overlays.hpp"
#include "ui/shell/standard_actions.hpp"
#include "ui/status.hpp"
#include "ui/stopwatch.hpp"
#include "ui/timeline/run_plan.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

constexpr std::size_t most_bodies_reported = 200;

float top_row_height() { return font_size(Font::body) + 2 * px(11); }

float top_bar_height(float width) { return (is_upright(width) ? 2.0F : 1.0F) * top_row_height(); }

float hint_line_height() { return px(24); }

ScreenRect below_top_bar(ImVec2 window_size) { return {{0, top_bar_height(window_size.x)}, window_size}; }

std::vector<Panel> panels_of_new_features(Workspace& workspace) {
    add_features(workspace);
    std::vector<Panel> panels;
    for (const auto& feature : workspace.features) {
        for (Panel& panel : feature->panels()) panels.push_back(std::move(panel));
    }
    return panels;
}

std::vector<Action> with_actions_of_features(Workspace& workspace, std::vector<Action> own, std::vector<Action> more) {
    const auto add = [&](std::vector<Action> actions) {
        std::move(actions.begin(), actions.end(), std::back_inserter(own));
    };
    add(std::move(more));
    add(standard_actions(workspace));
    add(camera_actions(workspace));
    for (const auto& feature : workspace.features) add(feature->actions());
    return own;
}

void report_run(const Session& session, Status& status) {
    status.number("time", session.time());
    status.number("end_time", session.transport().end_time());
    status.flag("playing", session.transport().playing());
    status.flag("seeking", session.transport().seeking());
    status.flag("unsaved", session.editor().unsaved());
    status.number("speed", session.transport().speed());
    status.number("impacts", static_cast<double>(session.record().impacts_passed()));
    status.number("predicted_paths", static_cast<double>(session.what_if().prediction().paths.size()));
    const Settings& settings = session.settings();
    const Secrets secrets(session.scene());
    if (!secrets.hides("e")) status.number("e", settings.contact.e);
    if (!secrets.hides("f")) status.number("f", settings.contact.f);
    if (!secrets.hides("mu")) status.number("mu", settings.contact.mu);
    if (!secrets.hides("rotation")) status.flag("rotation", settings.rotation);
    if (!secrets.hides("gravity")) status.vector("gravity", settings.gravity);
    std::string notices;
    for (const RunNotice& notice : run_notices(session)) notices += notice.text + ". ";
    status.text("notices", notices);

    if (session.record().impacts().empty()) return;
    const ImpactRecord& last = session.record().impacts().back().record;
    status.number("last_impact.time", last.time);
    status.vector("last_impact.normal", last.normal);
    for (const ImpactBody& body : {last.a, last.b}) {
        if (!session.exists(body.id) || secrets.hides(Derived::velocity, body.id)) continue;
        const std::string& name = session.world().labels()[body.id].name;
        status.vector("last_impact." + name + ".before", body.before.velocity);
        status.vector("last_impact." + name + ".after", body.velocity_after);
    }
}

void report_bodies(const Workspace& workspace, Status& status) {
    const Session& session = workspace.session;
    const Lens lens = workspace.lens();
    const Secrets secrets(session.scene());
    std::size_t count = 0;
    for (BodyId id = 0; id < session.states().size(); ++id) {
        if (!session.exists(id) || ++count > most_bodies_reported) continue;
        const std::string& name = session.world().labels()[id].name;
        const BodyState& state = session.states()[id];
        if (!secrets.hides(Derived::position, id)) status.vector(name + ".position", state.position);
        if (!secrets.hides(Derived::velocity, id)) status.vector(name + ".velocity", state.velocity);
        if (!secrets.hides(Derived::spin, id)) status.vector(name + ".spin", state.angular_velocity);
        if (const std::optional<Vec2> place = project(lens, state.position)) {
            const Vec2 spot = workspace.view.to_screen(*place);
            status.spot("body " + name, spot.x, spot.y);
        }
    }
    status.number("bodies", static_cast<double>(count));
    status.number("selection", static_cast<double>(workspace.selection.size()));
    const bool has_selection = !workspace.selection.empty() && session.exists(workspace.selection.back());
    status.text("selected", has_selection ? session.world().labels()[workspace.selection.back()].name : "");
}

}  // namespace

Shell::Shell(Workspace& workspace, std::vector<Action> more)
    : workspace_(workspace),
      layout_(workspace, panels_of_new_features(workspace)),
      viewport_(workspace),
      presenter_(workspace),
      actions_(with_actions_of_features(workspace, own_actions(), std::move(more))) {}

std::vector<Action> Shell::own_actions() {
    const auto fold = [this](const char* label, const char* key, Place place) {
        return Action{.menu = Menu::view,
                      .order = 30,
                      .label = label,
                      .key = key,
                      .run = [this, place] { layout_.toggle(place); },
                      .checked = [this, place] { return layout_.is_open(place); }};
    };
    std::vector<Action> actions = presenter_.actions();
    actions.insert(actions.end(), {fold("Left panel", "Alt+1", Place::left),
                                   fold("Plots", "Alt+2", Place::bottom),
                                   fold("Right panel", "Alt+3", Place::right),
                                   {Menu::view, 31, "Hide or show all panels", "H", [this] { layout_.toggle_all(); }},
                                   {Menu::view, 32, "Reset the panels", "", [this] { layout_.reset(); }},
                                   {Menu::help, 10, "Mouse and keys", "F1", [this] { shows_help_ = true; }},
                                   {Menu::none, 10, "Cancel, or select nothing", "Escape", [this] { escape(); }}});
    return actions;
}

void Shell::escape() {
    if (viewport_.cancel()) return;
    if (!std::exchange(workspace_.is_presenting, false)) viewport_.select_nothing();
}

// While presenting there is no line of hints, and its notices lie over the scene.
ScreenRect Shell::view_rect(ImVec2 window_size) const {
    if (workspace_.is_presenting) return presenter_.view_within(below_top_bar(window_size));
    ScreenRect view = layout_.view_within(below_top_bar(window_size));
    view.to.y -= hint_line_height();
    return view;
}

void Shell::fit_view(ImVec2 window_size) {
    layout_.set_window_width(window_size.x);
    const ScreenRect view = view_rect(window_size);
    const Vec2 pixels{view.size().x, view.size().y};
    workspace_.view.corner = {view.from.x, view.from.y};
    workspace_.view.size = glm::max(pixels, Vec2(1)) / workspace_.view.scale;
}

void Shell::take_input(const FrameInput& input) {
    const bool in_menu = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId | ImGuiPopupFlags_AnyPopupLevel);
    for (const KeyPress& press : input.keys) {
        if (shows_help_ && is_key(press, "F1")) {
            shows_help_ = false;
        } else if (in_menu && is_key(press, "Escape")) {
            close_popups();
        } else if (!was_typing_ && !in_menu && !is_dialog_open()) {
            actions_.press(press);
        }
    }
    if (!input.dropped.empty()) request_open(workspace_, input.dropped.front());
    if (input.dropped.size() > 1) tell(workspace_, "One scene can be open at a time, so the first file was taken.");
}

void Shell::welcome_scene() {
    viewport_.scene_opened();
    presenter_.scene_opened();
    names_.scene_opened(workspace_);
    const Scene& scene = workspace_.session.scene();
    std::string panel = std::exchange(workspace_.panel_to_show, {});
    if (panel.empty() && (!scene.description.empty() || scene.lesson != Lesson())) panel = "Lesson";
    // The playground comes before the lessons, and needs no reading.
    using Unfold = PanelLayout::Unfold;
    layout_.bring_to_front(panel, scene.lesson.number == 0 ? Unfold::never : Unfold::unless_hidden);
    const PlotChoice& plot = scene.shown.plot;
    if (plot != PlotChoice() && !plot.in_view) layout_.bring_to_front("Timeline", Unfold::unless_hidden);
}

void Shell::advance(double seconds) {
    Session& session = workspace_.session;
    // A release comes before the last change that it makes, so the gesture is held for that frame too.
    session.editor().hold_gesture(ImGui::IsMouseDown(ImGuiMouseButton_Left) ||
                                  ImGui::IsMouseReleased(ImGuiMouseButton_Left) || ImGui::IsAnyItemActive());
    session.watch(workspace_.selection.back());
    // A click is aimed at the picture that was on the screen, so nothing moves before it has been dealt with.
    play_as_planned(workspace_, ImGui::IsMouseClicked(ImGuiMouseButton_Left) ? 0 : seconds);

    if (std::exchange(workspace_.scene_is_new, false)) welcome_scene();
    names_.follow_renames(workspace_);
    workspace_.selection.forget_missing();
    if (workspace_.selected_impact && session.record().impact(*workspace_.selected_impact) == nullptr &&
        !session.transport().seeking()) {
        workspace_.selected_impact.reset();
    }
    if (const auto at = session.record().impact_at_cursor(); std::exchange(impact_at_cursor_, at) != at && at) {
        select_impact(workspace_, *at);
        layout_.bring_to_front(std::exchange(workspace_.panel_to_show, {}), PanelLayout::Unfold::unless_hidden);
    }
}

void Shell::draw_top_bar(float width) {
    const float height = top_bar_height(width);
    const float menus = workspace_.is_presenting ? px(6) : ActionList::menus_width();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({0, 0}, {width, height}, ui_colors().bar);
    list.AddRectFilled({0, height - 1}, {width, height}, ui_colors().line);

    const float y = std::floor((top_row_height() - ImGui::GetFrameHeight()) / 2);
    ImGui::SetCursorScreenPos({0, y});
    if (!workspace_.is_presenting) {
        begin_child("menus", {menus, ImGui::GetFrameHeight()}, true,
                    ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoScrollbar);
        if (ImGui::BeginMenuBar()) {
            actions_.draw_menus();
            ImGui::EndMenuBar();
        }
        ImGui::EndChild();
    }

    const float buttons = width - presenter_.buttons_width() - px(8);
    const float left = px(4) + (is_upright(width) ? 0 : menus);
    ImGui::SetCursorScreenPos({left, y + height - top_row_height()});
    const ImVec2 row{std::max(1.0F, (is_upright(width) ? width : buttons) - left - px(6)), top_row_height() - y - 1};
    if (begin_child("top row", row, false, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse)) {
        layout_.draw_top_row();
    }
    ImGui::EndChild();
    ImGui::SetCursorScreenPos({buttons, y});
    presenter_.draw_buttons();
}

void Shell::draw(const FrameInput& input) {
    Stopwatch watch;
    FrameProfile& profile = workspace_.profile;
    // A list marks the body under the mouse before the view is drawn, and the view marks it for the next frame's lists.
    workspace_.hovered = viewport_.hovered();
    workspace_.lit.clear();
    workspace_.hint.clear();
    take_input(input);
    advance(input.seconds);
    smooth(profile.advance, watch.lap());

    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(size);
    constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                       ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse |
                                       ImGuiWindowFlags_NoBackground;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::Begin("Carom", nullptr, fixed);
    ImGui::PopStyleVar();
    draw_top_bar(size.x);
    if (workspace_.is_presenting) {
        presenter_.draw_below_view(below_top_bar(size));
    } else {
        layout_.draw_docks(below_top_bar(size));
    }
    ImGui::End();
    for (const auto& feature : workspace_.features) feature->update();
    presenter_.draw_dialog();
    actions_.draw_help(shows_help_);
    smooth(profile.panels, watch.lap());

    fit_view(size);
    ScreenRect view = view_rect(size);
    view.to.y = std::max(view.from.y + 1, view.to.y);
    ImGui::Begin("Carom", nullptr, fixed);
    ImGui::SetCursorScreenPos(view.from);
    if (begin_child("view", view.size(), false, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse)) {
        viewport_.draw(input.mouse, input.seconds);
        draw_messages(workspace_, view);
        // The top edge is free between the camera's buttons and the other corner.
        const float end = view.to.x - px(130);
        if (workspace_.is_presenting)
            draw_run_notices(workspace_, {{view.from.x, view.from.y}, {end, view.from.y + px(50)}});
    }
    ImGui::EndChild();
    if (!workspace_.is_presenting)
        draw_hint_line(workspace_, {{view.from.x, view.to.y}, {view.to.x, view.to.y + hint_line_height()}});
    ImGui::End();

    was_typing_ = is_typing();
    if (workspace_.session.needs_update() || glyphs_are_wanted()) request_frame(workspace_);
}

void Shell::report(Status& status) const {
    status.text("scene", workspace_.session.scene().name);
    status.text("path", path_text(workspace_.scene_path));
    status.flag("dialog", is_dialog_open());
    status.flag("light_theme", workspace_.preferences.light_theme);
    status.number("scale", workspace_.view.scale);
    status.vector("view", {workspace_.view.size * workspace_.view.scale, 0});
    status.text("hint", workspace_.hint);
    status.number("selected_impact", static_cast<double>(workspace_.selected_impact.value_or(0)));
    const std::vector<Message>& messages = workspace_.messages;
    status.text("message", messages.empty() ? "" : messages.back().title + ": " + messages.back().detail);
    report_run(workspace_.session, status);
    report_bodies(workspace_, status);
    layout_.report(status);
    presenter_.report(status);
    viewport_.report(status);
    for (const auto& feature : workspace_.features) feature->report(status);
    report_controls(status);
}

}  // namespace carom
