// The view of the scene, and what the mouse does in it.
#pragma once

#include "ui/feature.hpp"
#include "ui/viewport/body_drags.hpp"
#include "ui/viewport/camera_controls.hpp"
#include "view/session_sight.hpp"

namespace carom {

class Viewport {
public:
    explicit Viewport(Workspace& workspace) : workspace_(workspace) {}

    // Fills the current ImGui window. `mouse` is where the mouse has been since the last frame, in ImGui's pixels.
    void draw(std::span<const MouseSample> mouse, double seconds);

    // Takes back a drag or the placing of a joint, or closes an error. False if there is none of these.
    bool cancel();
    void select_nothing();

    void scene_opened() { carrier_.forget(); }

    BodyId hovered() const { return hovered_; }
    void report(Status& status) const;

private:
    // What the mouse was over when it was pressed. It becomes a click or a drag.
    struct Press {
        Vec2 place{0};
        BodyId body = no_body;
        Vec3 point{0};
        Vec3 local_point{0};
        std::optional<AimKnob> knob;
        std::optional<std::uint64_t> impact;
        std::optional<BodyPair> contact;
        double age = 0;
        bool is_double = false;
        StableId stable_id = StableId::none;  // of held_body(), when it was pressed

        BodyId held_body() const { return knob ? knob->body : body; }
    };

    struct Picture {
        unsigned texture = 0;
        Vec2 pixels{0};
        bool is_final = false;  // drawn at full quality, from `frame`
        Frame frame;
    };

    enum class Gesture : std::uint8_t { none, undecided, feature, body, aim, orbit, pan, cancelled };

    void use_mouse(bool is_over, double seconds);
    bool offer_to_features(const Pointer& pointer);
    Press look_under(const Vec2& place) const;
    std::optional<BodyHit> body_under(const Vec2& place) const;
    void hover(const Press& under);
    void decide(const Pointer& pointer, double seconds);
    void click(const Pointer& pointer);
    void continue_gesture(const Pointer& pointer, double seconds);
    void end_gesture();
    void move_camera(const Pointer& pointer, bool is_over);

    void draw_scene();
    void show_picture();
    void draw_aim_knob() const;
    void draw_buttons();
    void draw_values_button(float right, float top);
    std::string_view usual_hint() const;

    Workspace& workspace_;
    SessionSight sight_;
    CameraCarrier carrier_;
    Picture picture_;
    BodyId hovered_ = no_body;
    bool is_over_knob_ = false;
    std::optional<AimKnob> knob_;  // as drawn

    Gesture gesture_ = Gesture::none;
    Press press_;
    Feature* feature_in_charge_ = nullptr;
    std::optional<BodyDrag> drag_;
    DragPlane aim_plane_;
    Vec2 aim_offset_{0};
    std::vector<MouseSample> path_;  // in the view's points
    double still_for_ = 0;           // s since the last of them
    Vec2 last_place_{0};
};

}  // namespace carom
