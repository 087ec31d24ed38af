#include "ui/shell/layout.hpp"

#include "ui/imgui_compat.hpp"
#include "ui/status.hpp"
#include "ui/widget_parts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace carom {
namespace {

double layout_value(const Workspace& workspace, const std::string& key, double otherwise) {
    const auto found = workspace.preferences.layout.find(key);
    return found != workspace.preferences.layout.end() && std::isfinite(found->second) ? found->second : otherwise;
}

}  // namespace

PanelLayout::PanelLayout(Workspace& workspace, std::vector<Panel> panels)
    : workspace_(workspace),
      docks_{{{Place::left, "left", 280, 260, 0.3},
              {Place::bottom, "bottom", 164, 110, 0.55},
              {Place::right, "right", 364, 280, 0.45}}} {
    std::stable_sort(panels.begin(), panels.end(), [](const Panel& a, const Panel& b) { return a.order < b.order; });
    for (const Panel& panel : panels) {
        if (panel.place == Place::top) top_.push_back(panel);
        for (Dock& dock : docks_) {
            if (dock.place == panel.place) dock.panels.push_back(panel);
        }
    }
}

const PanelLayout::Dock& PanelLayout::dock_at(Place place) const {
    return docks_[place == Place::left ? 0 : place == Place::bottom ? 1 : 2];
}

bool PanelLayout::is_open(Place place) const {
    const Dock& dock = dock_at(place);
    return !dock.panels.empty() && layout_value(workspace_, dock.name + "_folded", 0) == 0;
}

void PanelLayout::set_open(const Dock& dock, bool open) {
    if (open != is_open(dock.place)) workspace_.preferences.layout[dock.name + "_folded"] = open ? 0 : 1;
}

void PanelLayout::toggle(Place place) { set_open(dock_at(place), !is_open(place)); }

void PanelLayout::toggle_all() {
    const bool any = is_open(Place::left) || is_open(Place::bottom) || is_open(Place::right);
    for (const Dock& dock : docks_) set_open(dock, !any);
}

void PanelLayout::reset() {
    for (const Dock& dock : docks_) {
        workspace_.preferences.layout.erase(dock.name + "_size");
        set_open(dock, true);
    }
}

float PanelLayout::extent(const Dock& dock, const ScreenRect& area) const {
    if (!is_open(dock.place)) return 0;
    const double room = (dock.place == Place::bottom ? area.size().y : area.size().x) / workspace_.view.scale;
    // Until the user sizes it, a panel takes a little of what a large window has to spare, and gives way in a small
    // one.
    const double design_room = dock.place == Place::bottom ? 680 : 1280;
    const double usual = dock.usual_size * std::clamp(std::sqrt(room / design_room), 0.8, 1.25);
    const double size = std::max(layout_value(workspace_, dock.name + "_size", usual), dock.least_size);
    return static_cast<float>(std::round(std::min(size, room * dock.most_share) * workspace_.view.scale));
}

ScreenRect PanelLayout::view_within(const ScreenRect& area) const {
    return {{area.from.x + extent(dock_at(Place::left), area), area.from.y},
            {area.to.x - extent(dock_at(Place::right), area), area.to.y - extent(dock_at(Place::bottom), area)}};
}

void PanelLayout::bring_to_front(const std::string& title, bool unfolds) {
    for (Dock& dock : docks_) {
        for (std::size_t i = 0; i < dock.panels.size(); ++i) {
            if (dock.panels[i].title != title) continue;
            dock.front = i;
            if (unfolds) set_open(dock, true);
        }
    }
}

void PanelLayout::draw_docks(const ScreenRect& area) {
    // A panel that unfolds in the middle of a drag would move the view under the mouse.
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) bring_to_front(std::exchange(workspace_.panel_to_show, {}), true);
    const ScreenRect view = view_within(area);
    const std::array<ScreenRect, 3> rects{{{area.from, {view.from.x, view.to.y}},
                                           {{area.from.x, view.to.y}, {view.to.x, area.to.y}},
                                           {{view.to.x, area.from.y}, area.to}}};
    for (std::size_t i = 0; i < docks_.size(); ++i) {
        if (is_open(docks_[i].place)) draw_dock(docks_[i], rects[i], area);
    }
}

// Takes its width from the side of `rect` that faces the view.
void PanelLayout::draw_splitter(const Dock& dock, ScreenRect& rect, const ScreenRect& area) {
    const bool is_level = dock.place == Place::bottom;
    const float edge = is_level ? rect.from.y : dock.place == Place::left ? rect.to.x - 1 : rect.from.x;
    ScreenRect grip = rect;
    if (is_level) rect.from.y = grip.to.y = grip.from.y + px(5);
    if (dock.place == Place::left) rect.to.x = grip.from.x = grip.to.x - px(5);
    if (dock.place == Place::right) rect.from.x = grip.to.x = grip.from.x + px(5);

    ImGui::SetCursorScreenPos(grip.from);
    const Control control = place_control(dock.name + " splitter", grip.size());
    const ScreenRect line = is_level ? ScreenRect{{grip.from.x, edge}, {grip.to.x, edge + 1}}
                                     : ScreenRect{{edge, grip.from.y}, {edge + 1, grip.to.y}};
    const bool is_live = control.hovered || control.held;
    ImGui::GetWindowDrawList()->AddRectFilled(line.from, line.to, is_live ? ui_colors().accent : ui_colors().line);
    if (is_live) ImGui::SetMouseCursor(is_level ? ImGuiMouseCursor_ResizeNS : ImGuiMouseCursor_ResizeEW);
    if (control.hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
        workspace_.preferences.layout.erase(dock.name + "_size");
    }
    if (!control.held || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2)) return;

    const ImVec2 mouse = ImGui::GetMousePos();
    const float across = is_level ? area.to.y - mouse.y : dock.place == Place::left ? mouse.x : area.to.x - mouse.x;
    const double size = std::round(across / workspace_.view.scale);
    workspace_.preferences.layout[dock.name + "_size"] = std::max(size, dock.least_size);
    if (size < dock.least_size / 2) set_open(dock, false);
}

void PanelLayout::draw_tabs(Dock& dock, const ScreenRect& strip) {
    const UiColors& colors = ui_colors();
    float words = 0;
    for (const Panel& panel : dock.panels) words += text_size(panel.title, Font::bold).x;
    const float spare = (strip.size().x - px(4) - words) / static_cast<float>(dock.panels.size());
    const float padding = std::floor(std::clamp(spare, px(6), px(20)));

    float x = strip.from.x + (dock.place == Place::left ? px(2) : 0);
    for (std::size_t i = 0; i < dock.panels.size(); ++i) {
        const std::string& title = dock.panels[i].title;
        ImGui::SetCursorScreenPos({x, strip.from.y});
        const Control tab =
            place_control(title + " tab", {std::ceil(text_size(title, Font::bold).x) + padding, strip.size().y});
        if (tab.clicked) dock.front = i;
        const bool is_front = i == dock.front;
        draw_text_at(x + padding / 2, tab.middle_y(), is_front || tab.hovered ? colors.text : colors.muted, title,
                     Font::bold);
        if (is_front) {
            ImGui::GetWindowDrawList()->AddRectFilled({x + padding / 2, tab.to.y - px(2)},
                                                      {tab.to.x - padding / 2, tab.to.y}, colors.accent);
        }
        x = tab.to.x;
    }
}

void PanelLayout::draw_dock(Dock& dock, ScreenRect rect, const ScreenRect& area) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(rect.from, rect.to, ui_colors().panel);
    const bool has_tabs = dock.place != Place::bottom || dock.panels.size() > 1;
    const float tabs_end = rect.from.y + px(32);
    if (has_tabs) list.AddRectFilled({rect.from.x, tabs_end - 1}, {rect.to.x, tabs_end}, ui_colors().line);
    draw_splitter(dock, rect, area);
    if (has_tabs) {
        draw_tabs(dock, {rect.from, {rect.to.x, tabs_end}});
        rect.from.y = tabs_end;
    }
    if (rect.size().x < 1 || rect.size().y < 1) return;

    const Panel& panel = dock.panels[dock.front];
    ImGui::SetCursorScreenPos(rect.from);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(11), px(has_tabs ? 10 : 5)});
    const bool is_seen = begin_child(panel.title.c_str(), rect.size(), true);
    ImGui::PopStyleVar();
    if (is_seen) panel.draw();
    ImGui::EndChild();
}

void PanelLayout::draw_top_row() const {
    for (const Panel& panel : top_) {
        panel.draw();
        ImGui::SameLine();
    }
}

float PanelLayout::fold_buttons_width() { return 3 * px(26); }

void PanelLayout::draw_fold_buttons() {
    const UiColors& colors = ui_colors();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (std::size_t i = 0; i < docks_.size(); ++i) {
        const Dock& dock = docks_[i];
        if (i > 0) ImGui::SameLine(0, 0);
        const Control control = place_control("Fold " + dock.name, {px(26), px(24)});
        if (control.clicked) toggle(dock.place);
        if (control.hovered) list.AddRectFilled(control.from, control.to, colors.field_hovered, px(5));

        const ImVec2 middle = control.centre();
        const ScreenRect window{{middle.x - px(8), middle.y - px(6)}, {middle.x + px(8), middle.y + px(6)}};
        ScreenRect side = window;
        if (dock.place == Place::left) side.to.x = side.from.x + px(6);
        if (dock.place == Place::bottom) side.from.y = side.to.y - px(5);
        if (dock.place == Place::right) side.from.x = side.to.x - px(6);
        list.AddRectFilled(side.from, side.to, with_opacity(colors.muted, is_open(dock.place) ? 1 : 0.25F), px(2));
        draw_outline(list, window.from, window.to, colors.muted, px(2));
        tooltip((is_open(dock.place) ? "Fold the " : "Show the ") + dock.name + " panel (Alt+" + std::to_string(i + 1) +
                ")");
    }
}

void PanelLayout::report(Status& status) const {
    for (const Dock& dock : docks_) {
        status.text("panel." + dock.name, is_open(dock.place) ? dock.panels[dock.front].title : "");
    }
}

}  // namespace carom
