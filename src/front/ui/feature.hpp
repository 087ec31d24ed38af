// How a feature hooks into the window. Derive from Feature, override what you need, and add a line to ui/features.cpp.
#pragma once

#include "collision/ray.hpp"
#include "ui/workspace.hpp"

#include <functional>

namespace carom {

class Status;

// `top` is the rest of the menu bar's row. Panels that share another place are its tabs.
enum class Place : std::uint8_t { top, left, right, bottom };

struct Panel {
    std::string title;
    Place place = Place::right;
    int order = 50;              // tabs stand in rising order
    std::function<void()> draw;  // into the current ImGui window, which scrolls; only while it is in front
};

enum class Menu : std::uint8_t { none, scene, edit, run, view, help };

// A menu item, its key and its row in the list of keys, all in one.
struct Action {
    Menu menu = Menu::none;
    int order = 50;  // items stand in rising order, with a line wherever the tens change
    std::string label;
    std::string key;  // "Ctrl+Shift+S", "Space", ".", "Delete": SDL's key names. "A|B" gives two keys.
    std::function<void()> run;
    std::function<bool()> enabled;  // optional
    std::function<bool()> checked;  // optional
    std::function<void()> submenu;  // in place of `run`: draws the items of a menu that opens from this one
    bool repeats = false;           // while the key is held
};

// The mouse's left button over the view.
struct Pointer {
    Vec2 place{0};  // points from the view's top left corner
    Ray ray;
    bool pressed = false;  // in this frame
    bool down = false;
    bool shift = false;
    bool ctrl = false;
    bool alt = false;
};

// A frame goes: keys; the session advances; panels; update; use_pointer; add_to_sight; add_to_frame; draw_over.
class Feature {
public:
    virtual ~Feature() = default;

    // Asked once, at the start.
    virtual std::vector<Panel> panels() { return {}; }
    virtual std::vector<Action> actions() { return {}; }

    // Once a frame, outside any ImGui window: the place for dialogs.
    virtual void update() {}

    // About once a second, even while no frames are drawn. No ImGui calls. Use request_frame if something changed.
    virtual void tick() {}

    // Asked while the mouse is over the view, before the hand and the camera. Return true to keep it from them. If it
    // was pressed then, only this feature is asked, wherever the mouse goes, up to the frame in which it is not down.
    virtual bool use_pointer(const Pointer& /*pointer*/) { return false; }

    virtual void add_to_sight(Sight& /*sight*/) {}  // ghosts, paths; spans must last until the next frame
    virtual void add_to_frame(Frame& /*frame*/) {}  // arrows, lines and dots in the world
    virtual void add_to_plot(Plot& /*plot*/) {}     // measured points, in the timeline's plot and its picture
    virtual void draw_over() {}                     // inside the view's ImGui window; see Workspace::view

    // Return false to take the request over, and later call open_scene_file or set is_quitting yourself.
    virtual bool before_open(const std::filesystem::path& /*file*/) { return true; }
    virtual bool before_quit() { return true; }

    // Return true to open a file that is not a scene.
    virtual bool open_other_file(const std::filesystem::path& /*file*/) { return false; }

    virtual void scene_opened() {}

    // State for tests that drive the real window; see ui/status.hpp.
    virtual void report(Status& /*status*/) const {}
};

// Every feature of the window. Each keeps the reference to the workspace.
void add_features(Workspace& workspace);

}  // namespace carom
