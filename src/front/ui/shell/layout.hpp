// The fixed places of the panels around the view. Their sizes, and whether they are folded, live in the preferences.
#pragma once

#include "ui/feature.hpp"

#include <imgui.h>

#include <array>

namespace carom {

struct ScreenRect {
    ImVec2 from;
    ImVec2 to;

    ImVec2 size() const { return {to.x - from.x, to.y - from.y}; }
};

class PanelLayout {
public:
    PanelLayout(Workspace& workspace, std::vector<Panel> panels);

    // What the panels leave of an area, in pixels.
    ScreenRect view_within(const ScreenRect& area) const;

    // Into the current window.
    void draw_docks(const ScreenRect& area);
    void draw_top_row() const;
    void draw_fold_buttons();
    static float fold_buttons_width();

    bool is_open(Place place) const;
    void toggle(Place place);
    void toggle_all();
    void reset();
    void bring_to_front(const std::string& title, bool unfolds);

    void report(Status& status) const;

private:
    struct Dock {
        Place place;
        std::string name;
        double usual_size;  // points across
        double least_size;
        double most_share;  // of the window
        std::vector<Panel> panels;
        std::size_t front = 0;
    };

    const Dock& dock_at(Place place) const;
    float extent(const Dock& dock, const ScreenRect& area) const;
    void set_open(const Dock& dock, bool open);
    void draw_dock(Dock& dock, ScreenRect rect, const ScreenRect& area);
    void draw_splitter(const Dock& dock, ScreenRect& rect, const ScreenRect& area);
    static void draw_tabs(Dock& dock, const ScreenRect& strip);

    Workspace& workspace_;
    std::vector<Panel> top_;
    std::array<Dock, 3> docks_;
};

}  // namespace carom
