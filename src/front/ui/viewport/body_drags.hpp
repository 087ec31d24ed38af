// What a drag does to a body: holds and throws it while the run plays; places or aims it while it is paused.
#pragma once

#include "dynamics/hand.hpp"
#include "ui/workspace.hpp"
#include "view/drag_plane.hpp"

namespace carom {

class BodyDrag {
public:
    // `local_point` is in the body's own axes, and `seen_at` is where it was when the mouse took it.
    BodyDrag(Workspace& workspace, BodyId body, const Vec3& local_point, const Vec3& seen_at);

    // `path` ends at the mouse, in the view's points. Playing or pausing in the middle changes what the drag does.
    void follow(std::span<const MouseSample> path, double still_for, double notches);
    void release(std::span<const MouseSample> path);

    BodyId body() const { return hand_.body; }
    Vec3 held_point() const;
    const Vec3& target() const { return hand_.target; }
    bool is_holding() const { return is_holding_; }
    bool is_swinging() const { return is_swinging_ && !is_holding_; }

private:
    void place(const Vec2& mouse);

    Workspace& workspace_;
    Hand hand_;
    DragPlane plane_;
    bool is_holding_ = false;
    bool is_swinging_ = false;
    std::optional<Vec3> unblocked_;  // where placing has brought the body, with only static bodies in its way
};

// The handle that aims a body: at the head of its velocity arrow, or beside the body if that arrow is too short.
struct AimKnob {
    BodyId body = no_body;
    Vec3 at{0};
    double metres_per_speed = 1;
    bool is_on_arrow = false;
};

AimKnob aim_knob(const Workspace& workspace, BodyId body);

// Sets the velocity so that the arrow's head is under the mouse.
void aim_at(Workspace& workspace, const AimKnob& knob, const DragPlane& plane, const Vec2& place);

// "4.2 m/s, 30° up"
std::string velocity_in_words(const Vec3& velocity, const Vec3& zenith);

}  // namespace carom
