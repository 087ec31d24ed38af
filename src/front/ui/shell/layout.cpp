#include "ui/shell/layout.hpp"

#include "ui/imgui_compat.hpp"
#include "ui/shell/action_list.hpp"
#include "ui/status.hpp"
#include "ui/widget_parts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace carom {
namespace {

// In points.
constexpr float rail_width = 28;
constexpr float strip_height = 34;
constexpr float tabs_height = 32;
constexpr double least_width_for_both_sides = 900;
constexpr float least_width_for_one_side = 640;

constexpr float sheet_share = 0.45F;  // of the height, for a side panel that opens below the view

std::size_t dock_index(Place place) { return place == Place::left ? 0 : place == Place::bottom ? 1 : 2; }

// Reads downwards, as on the spine of a book, from the middle of its top edge.
void draw_spine_text(ImDrawList& list, ImVec2 top, ImU32 color, std::string_view text) {
    // It is set level where nothing clips it, and then turned.
    const int first = list.VtxBuffer.Size;
    const ImVec2 level = list.GetClipRectMin();
    draw_text(list, level, color, text, Font::bold);
    const float right = std::round(top.x + font_size(Font::bold) / 2);
    for (int i = first; i < list.VtxBuffer.Size; ++i) {
        ImVec2& corner = list.VtxBuffer[i].pos;
        corner = {right - (corner.y - level.y), std::round(top.y) + corner.x - level.x};
    }
}

double layout_value(const Workspace& workspace, const std::string& key, double otherwise) {
    const auto found = workspace.preferences.layout.find(key);
    return found != workspace.preferences.layout.end() && std::isfinite(found->second) ? found->second : otherwise;
}

}  // namespace

bool is_upright(float window_width) { return window_width < px(least_width_for_one_side); }

PanelLayout::PanelLayout(Workspace& workspace, std::vector<Panel> panels)
    : workspace_(workspace),
      docks_{{{Place::left, "left", 272, 260, 0.33, true},
              {Place::bottom, "bottom", 196, 110, 0.55, false},
              {Place::right, "right", 364, 280, 0.45, false}}} {
    std::stable_sort(panels.begin(), panels.end(), [](const Panel& a, const Panel& b) { return a.order < b.order; });
    for (const Panel& panel : panels) {
        if (panel.place == Place::top) top_.push_back(panel);
        for (Dock& dock : docks_) {
            if (dock.place == panel.place) dock.panels.push_back(panel);
        }
    }
}

const PanelLayout::Dock& PanelLayout::dock_at(Place place) const { return docks_[dock_index(place)]; }

bool PanelLayout::wants_open(const Dock& dock) const {
    return dock.is_open_for_now || layout_value(workspace_, dock.name + "_folded", dock.starts_open ? 0 : 1) == 0;
}

bool PanelLayout::is_open(Place place) const {
    if (place == Place::left && is_narrow_ && is_open(Place::right)) return false;
    return !dock_at(place).panels.empty() && wants_open(dock_at(place));
}

// A panel that is put back as it starts is forgotten, so that a lesson or an impact may unfold it again.
void PanelLayout::set_open(Dock& dock, bool open) {
    dock.is_open_for_now = false;
    if (open == dock.starts_open) {
        workspace_.preferences.layout.erase(dock.name + "_folded");
    } else {
        workspace_.preferences.layout[dock.name + "_folded"] = open ? 0 : 1;
    }
    if (open && dock.place == Place::left && is_narrow_) set_open(docks_[dock_index(Place::right)], false);
}

void PanelLayout::toggle(Place place) { set_open(docks_[dock_index(place)], !is_open(place)); }

void PanelLayout::toggle_all() {
    const bool any = is_open(Place::left) || is_open(Place::bottom) || is_open(Place::right);
    for (Dock& dock : docks_) {
        set_open(dock, dock.starts_open);
        if (any) workspace_.preferences.layout[dock.name + "_folded"] = 1;
    }
}

void PanelLayout::reset() {
    for (Dock& dock : docks_) {
        workspace_.preferences.layout.erase(dock.name + "_size");
        set_open(dock, dock.starts_open);
    }
}

void PanelLayout::set_window_width(float pixels) {
    is_narrow_ = pixels < least_width_for_both_sides * workspace_.view.scale;
}

float PanelLayout::extent(const Dock& dock, const ScreenRect& area) const {
    if (!is_open(dock.place)) return px(dock.place == Place::bottom ? strip_height : rail_width);
    if (dock.place != Place::bottom && is_upright(area.size().x)) return 0;
    const double room = (dock.place == Place::bottom ? area.size().y : area.size().x) / workspace_.view.scale;
    // Until the user sizes it, a panel takes a little of what a large window has to spare, and gives way in a small
    // one.
    const double design_room = dock.place == Place::bottom ? 680 : 1280;
    const double usual = dock.usual_size * std::clamp(std::sqrt(room / design_room), 0.8, 1.25);
    const double size = std::max(layout_value(workspace_, dock.name + "_size", usual), dock.least_size);
    return static_cast<float>(std::round(std::min(size, room * dock.most_share) * workspace_.view.scale));
}

ScreenRect PanelLayout::above_sheet(ScreenRect area) const {
    if (is_upright(area.size().x) && (is_open(Place::left) || is_open(Place::right)))
        area.to.y -= std::round(sheet_share * area.size().y);
    return area;
}

ScreenRect PanelLayout::view_within(const ScreenRect& area) const {
    return {{area.from.x + extent(dock_at(Place::left), area), area.from.y},
            {area.to.x - extent(dock_at(Place::right), area),
             above_sheet(area).to.y - extent(dock_at(Place::bottom), area)}};
}

void PanelLayout::bring_to_front(const std::string& title, Unfold unfold) {
    for (Dock& dock : docks_) {
        const auto found = std::ranges::find(dock.panels, title, &Panel::title);
        if (found == dock.panels.end()) continue;
        dock.front = static_cast<std::size_t>(found - dock.panels.begin());
        const bool is_hidden = layout_value(workspace_, dock.name + "_folded", 0) != 0;
        if (unfold == Unfold::never || (unfold == Unfold::unless_hidden && is_hidden)) continue;
        if (dock.starts_open) set_open(dock, true);
        dock.is_open_for_now = !dock.starts_open;
    }
}

void PanelLayout::draw_docks(const ScreenRect& area) {
    // A panel that unfolds in the middle of a drag would move the view under the mouse.
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left))
        bring_to_front(std::exchange(workspace_.panel_to_show, {}), Unfold::always);
    const std::string folded = std::exchange(workspace_.panel_to_fold, {});
    for (Dock& dock : docks_) {
        if (std::ranges::find(dock.panels, folded, &Panel::title) != dock.panels.end()) set_open(dock, false);
    }
    const ScreenRect view = view_within(area);
    const ImVec2 end = above_sheet(area).to;
    std::array<ScreenRect, 3> rects{{{area.from, {view.from.x, view.to.y}},
                                     {{area.from.x, view.to.y}, {view.to.x, end.y}},
                                     {{view.to.x, area.from.y}, end}}};
    if (end.y < area.to.y)
        rects[dock_index(is_open(Place::left) ? Place::left : Place::right)] = {{area.from.x, end.y}, area.to};
    // A click on one may fold another, which takes its new place in the next frame.
    const std::array is_rail{!is_open(Place::left), false, !is_open(Place::right)};
    for (std::size_t i = 0; i < docks_.size(); ++i) {
        if (is_rail[i]) {
            draw_rail(docks_[i], rects[i]);
        } else if (!docks_[i].panels.empty()) {
            draw_dock(docks_[i], rects[i], area);
        }
    }
}

// Takes its width from the side of `rect` that faces the view.
void PanelLayout::draw_splitter(Dock& dock, ScreenRect& rect, const ScreenRect& area) {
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
    if (const bool open = size >= dock.least_size / 2; open != is_open(dock.place)) set_open(dock, open);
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
    const float tabs_end = rect.from.y + px(tabs_height);
    if (has_tabs) list.AddRectFilled({rect.from.x, tabs_end - 1}, {rect.to.x, tabs_end}, ui_colors().line);
    if (dock.place == Place::bottom || !is_upright(area.size().x)) {
        draw_splitter(dock, rect, area);
    } else {
        list.AddRectFilled(rect.from, {rect.to.x, rect.from.y + 1}, ui_colors().line);
    }
    if (has_tabs) {
        const float button = rect.to.x - px(rail_width);
        draw_tabs(dock, {rect.from, {button, tabs_end}});
        draw_fold_button(dock, {button + px(2), rect.from.y + px(4)});
        rect.from.y = tabs_end;
    }
    if (rect.size().x < 1 || rect.size().y < 1) return;

    const Panel& panel = dock.panels[dock.front];
    ImGui::SetCursorScreenPos(rect.from);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(11), px(has_tabs ? 10 : 2)});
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

void PanelLayout::draw_fold_button(Dock& dock, ImVec2 corner) {
    const bool open = is_open(dock.place);
    const bool is_left = dock.place == Place::left;
    const std::string tip = std::string(open ? "Fold this panel away" : "Open this panel") +
                            with_keys(is_left ? " ({Left panel})" : " ({Right panel})");
    ImGui::SetCursorScreenPos(corner);
    if (icon_button(open == is_left ? Icon::left : Icon::right, "Fold " + dock.name, tip)) set_open(dock, !open);
}

void PanelLayout::draw_rail(Dock& dock, const ScreenRect& rect) {
    const UiColors& colors = ui_colors();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(rect.from, rect.to, colors.panel);
    const float edge = dock.place == Place::left ? rect.to.x - 1 : rect.from.x;
    list.AddRectFilled({edge, rect.from.y}, {edge + 1, rect.to.y}, colors.line);
    draw_fold_button(dock, {rect.from.x + px(2), rect.from.y + px(4)});

    float y = rect.from.y + px(tabs_height);
    for (std::size_t i = 0; i < dock.panels.size(); ++i) {
        const std::string& title = dock.panels[i].title;
        if (y + text_size(title, Font::bold).x + px(20) > rect.to.y) break;  // the open panel has all its tabs
        ImGui::SetCursorScreenPos({rect.from.x + px(3), y});
        const Control tab =
            place_control(title + " tab", {rect.size().x - px(6), std::ceil(text_size(title, Font::bold).x) + px(20)});
        list.AddRectFilled(tab.from, tab.to, tab.hovered ? colors.field_hovered : colors.card, px(5));
        draw_spine_text(list, {tab.centre().x, y + px(10)}, tab.hovered ? colors.text : colors.muted, title);
        y = tab.to.y + px(4);
        if (!tab.clicked) continue;
        dock.front = i;
        set_open(dock, true);
    }
}

void PanelLayout::report(Status& status) const {
    for (const Dock& dock : docks_) {
        status.text("panel." + dock.name, is_open(dock.place) ? dock.panels[dock.front].title : "");
    }
}

}  // namespace carom
