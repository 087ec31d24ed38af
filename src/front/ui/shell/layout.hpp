// The fixed places of the panels around the view. Their sizes, and whether they are folded, live in the preferences.
// A folded side leaves a rail with its tabs, and the folded bottom leaves a strip for the timeline.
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

// As a phone is held. A side panel then opens below the view, and the top bar takes two rows.
bool is_upright(float window_width);

class PanelLayout {
public:
    PanelLayout(Workspace& workspace, std::vector<Panel> panels);

    // What the panels leave of an area, in pixels.
    ScreenRect view_within(const ScreenRect& area) const;

    // Into the current window.
    void draw_docks(const ScreenRect& area);
    void draw_top_row() const;

    bool is_open(Place place) const;
    void toggle(Place place);
    void toggle_all();
    void reset();

    enum class Unfold : std::uint8_t { never, unless_hidden, always };  // hidden: by the user's wish for no panels
    void bring_to_front(const std::string& title, Unfold unfold);
    void set_window_width(float pixels);

    void report(Status& status) const;

private:
    struct Dock {
        Place place;
        std::string name;
        double usual_size;  // points across
        double least_size;
        double most_share;  // of the window
        bool starts_open;
        std::vector<Panel> panels;
        std::size_t front = 0;
        bool is_open_for_now = false;  // unfolded by a click in the scene or a lesson, which is not remembered
    };

    const Dock& dock_at(Place place) const;
    float extent(const Dock& dock, const ScreenRect& area) const;
    ScreenRect above_sheet(ScreenRect area) const;
    bool wants_open(const Dock& dock) const;
    void set_open(Dock& dock, bool open);
    void draw_fold_button(Dock& dock, ImVec2 corner);
    void draw_rail(Dock& dock, const ScreenRect& rect);
    void draw_dock(Dock& dock, ScreenRect rect, const ScreenRect& area);
    void draw_splitter(Dock& dock, ScreenRect& rect, const ScreenRect& area);
    static void draw_tabs(Dock& dock, const ScreenRect& strip);

    Workspace& workspace_;
    std::vector<Panel> top_;
    std::array<Dock, 3> docks_;
    bool is_narrow_ = false;  // so that only one side can be open
};

}  // namespace carom
