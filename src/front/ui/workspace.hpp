// What the window's features share: the run, how it is looked at, and what is selected.
#pragma once

#include "document/preferences.hpp"
#include "edit/selection.hpp"
#include "view/scene_frame.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

class Feature;
class Renderer;
class Session;

enum class Tone : std::uint8_t { info, warning, error };

// Shown over the view. An error stays until it is closed; the others fade.
struct Message {
    Tone tone = Tone::info;
    std::string title;
    std::string detail;
    std::optional<double> shown_at;  // by ImGui's clock
};

// Where the scene is on the screen. A point of the view is `scale` of ImGui's pixels.
struct ViewArea {
    Vec2 corner{0};
    Vec2 size{1280, 720};  // points
    double scale = 1;

    Vec2 to_screen(const Vec2& place) const { return corner + place * scale; }
    Vec2 to_view(const Vec2& screen) const { return (screen - corner) / scale; }
};

// Smoothed milliseconds of this thread's work for one frame.
struct FrameProfile {
    double advance = 0;  // steps and history
    double build = 0;
    double panels = 0;
    double draw = 0;
    double interval = 0;
    int draw_calls = 0;
};

struct Workspace {
    explicit Workspace(Session& run);
    ~Workspace();

    Session& session;
    Renderer* renderer = nullptr;  // null where there is no OpenGL, as in tests of panels
    std::vector<std::unique_ptr<Feature>> features;
    Preferences preferences;  // saved at exit

    std::filesystem::path scene_path;  // empty if the scene has no file

    CameraPose camera;
    Shown shown;
    Staging staging;
    SceneFit fit;  // the home camera and the fitted arrow scales of the open scene
    ViewArea view;
    SceneFrame drawn;  // as last built
    Sight sight;       // what `drawn` was built from; its spans hold until the session next changes

    Selection selection{session};
    BodyId hovered = no_body;                      // under the mouse, in the view or in a list; cleared each frame
    std::optional<std::uint64_t> selected_impact;  // its number in the session
    std::optional<std::uint64_t> flagged_impact;   // the first where the user's function differs from the law
    std::optional<StablePair> selected_contact;
    std::string selected_part;             // a joint, force or burst, by name; never beside selected bodies
    std::string hovered_part;              // cleared each frame
    std::optional<PartDef> part_to_place;  // the kind that the next two clicks in the view will add
    std::vector<LitTerm> lit;              // terms under the mouse; cleared each frame, before the panels are drawn

    bool is_presenting = false;
    bool is_dragging_body = false;
    bool paused_by_scene = false;  // at its start or its stop, and not by the user

    std::vector<Message> messages;
    std::string hint;  // replaces the usual line about the mouse; cleared each frame
    FrameProfile profile;

    // Requests to the window, made through the functions below.
    std::string panel_to_show;
    std::string panel_to_fold;
    double next_frame_in = 0;
    bool scene_is_new = true;  // until the first frame after one is opened
    bool is_quitting = false;

    Theme theme() const { return preferences.light_theme ? Theme::light : Theme::dark; }
    Lens lens() const;
    Look look() const;
};

void tell(Workspace& workspace, std::string text, Tone tone = Tone::info);
void tell_error(Workspace& workspace, std::string title, std::string detail);

// Unfolds the panel of this title and brings it to the front.
void show_panel(Workspace& workspace, std::string_view title);
void fold_panel(Workspace& workspace, std::string_view title);

// While paused and untouched, no frame is drawn. Ask in every frame for as long as you animate or wait for a thread.
void request_frame(Workspace& workspace, double within_seconds = 0);

void select_body(Workspace& workspace, BodyId id);  // it alone; no_body selects nothing

void select_part(Workspace& workspace, std::string name);

// These also show the panel "Impacts".
void select_impact(Workspace& workspace, std::uint64_t number);
void select_contact(Workspace& workspace, const BodyPair& pair);

// Points the camera at the selected impact or bodies, or else at the whole scene.
void frame_selection(Workspace& workspace);

// What a menu, a drop or the command line calls: each feature may step in first (Feature::before_open).
void request_open(Workspace& workspace, const std::filesystem::path& file);
void request_quit(Workspace& workspace);

// Opens the file with no question asked. If it is bad, tells why, keeps the open scene and returns false.
bool open_scene_file(Workspace& workspace, const std::filesystem::path& file);

// Starts a new run of the scene with its camera and what it shows, and clears the selection.
void open_scene(Workspace& workspace, Scene scene, const std::filesystem::path& file = {});

}  // namespace carom
