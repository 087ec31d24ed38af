#include "ui/viewport/body_drags.hpp"

#include "edit/angles.hpp"
#include "edit/edits.hpp"
#include "edit/placing.hpp"
#include "edit/swinging.hpp"
#include "scene/limits.hpp"
#include "session/session.hpp"
#include "text/numbers.hpp"
#include "view/camera.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

// In points of the view.
constexpr double snap_points = 4;             // an aim this near to level or upright is taken as exactly so
constexpr double least_move_points = 1e-3;    // a smaller move is rounding, and must not restart the run
constexpr double least_swing_points = 0.1;    // a swing comes ever nearer to the mouse, and must end
constexpr double shortest_arrow_points = 12;  // a knob on a shorter arrow would cover the body's centre
constexpr double farthest_knob_points = 90;   // from the centre, so that a large body's knob stays in view
constexpr double knob_gap_points = 26;        // beyond that, so that a click on the body does not take the knob

Vec3 clamped_to(const Vec3& value, const Range& range) { return glm::clamp(value, range.least, range.most); }

// That of its arc, unless it is seen nearly edge on. A bob that is free to swing any way keeps to a plane of the axes.
DragPlane plane_of_swing(const Lens& lens, const Swing& swing, const Vec3& held) {
    constexpr double least_facing = 0.3;  // cosine
    if (swing.axis == Vec3(0)) return squared_plane_through(lens, held);
    const double facing = glm::dot(swing.axis, line_of_sight(lens, held));
    if (std::abs(facing) < least_facing) return drag_plane_through(lens, held);
    return {held, facing > 0 ? swing.axis : -swing.axis};
}

}  // namespace

BodyDrag::BodyDrag(Workspace& workspace, BodyId body, const Vec3& local_point, const Vec3& seen_at)
    : workspace_(workspace), hand_{body, local_point, seen_at}, plane_(drag_plane_through(workspace.lens(), seen_at)) {
    plane_.floors = floors_for(workspace.session, body, held_point(), workspace.lens().zenith);
}

Vec3 BodyDrag::held_point() const {
    const BodyState& state = workspace_.session.states()[hand_.body];
    return state.position + state.orientation * hand_.local_point;
}

void BodyDrag::follow(std::span<const MouseSample> path, double still_for, double notches) {
    Session& session = workspace_.session;
    const Lens lens = workspace_.lens();
    if (notches != 0) {
        // From where the point is, which a floor may have brought nearer than the plane.
        plane_.point = point_under(plane_, lens, path.back().place);
        push_drag_plane(plane_, lens, notches);
    }
    hand_.target = clamped_to(point_under(plane_, lens, path.back().place), limits::position);
    if (session.transport().playing()) {
        const Vec3 velocity = recent_velocity(path, path.back().time + still_for, plane_, lens);
        hand_.target_velocity = clamped_to(velocity, limits::velocity);
        session.editor().move_hand(hand_);
        is_holding_ = true;
        unblocked_.reset();
    } else if (!is_holding_) {
        place(path.back().place);
    }
}

void BodyDrag::place(const Vec2& mouse) {
    Session& session = workspace_.session;
    BodyState state = session.states()[hand_.body];
    const Vec3 wanted = hand_.target - state.orientation * hand_.local_point;
    const Lens lens = workspace_.lens();
    const std::optional<Swing> swing = swing_of(session, hand_.body);
    is_swinging_ = swing.has_value();
    if (swing) {
        const Vec3 held = held_point();
        const Vec3 pull = point_under(plane_of_swing(lens, *swing, held), lens, mouse) - held;
        const std::vector<BodyEdit> edits = swung(session, hand_.body, *swing, held, pull);
        const BodyState turned = edits.empty() ? state : edits.front().body.value_or(BodyDef()).state;
        if (glm::distance(point_in_world(turned, hand_.local_point), held) <
            least_swing_points * metres_per_point(lens, held))
            return;
        if (edits.size() == 1) session.editor().set_state(hand_.body, turned, edit_target(session), "Place a body");
        if (edits.size() > 1) session.editor().edit_bodies(edits, edit_target(session), "Place a body");
        return;
    }
    const Placement placed = slide_body(session, hand_.body, unblocked_.value_or(state.position), wanted,
                                        lens.perspective ? Vec3(0) : lens.forward);
    unblocked_ = placed.unblocked;
    if (glm::distance(placed.position, state.position) < least_move_points * metres_per_point(lens, state.position))
        return;
    state.position = clamped_to(placed.position, limits::position);
    session.editor().set_state(hand_.body, state, edit_target(session), "Place a body");
}

void BodyDrag::release(std::span<const MouseSample> path) {
    if (!is_holding_) return;
    // The same stroke gives the same throw in slow motion: a metre in a second of the hand is a metre in one of the
    // run.
    const Vec3 velocity = recent_velocity(path, path.back().time, plane_, workspace_.lens());
    workspace_.session.editor().release_hand(clamped_to(velocity, limits::velocity));
}

AimKnob aim_knob(const Workspace& workspace, BodyId body) {
    const BodyState& state = workspace.session.states()[body];
    AimKnob knob{body, state.position, scales_in_use(workspace.shown, workspace.fit.scales).velocity};
    const Lens lens = workspace.lens();
    const double point = metres_per_point(lens, state.position);
    const double speed = glm::length(state.velocity);
    for (const ArrowSource& source : workspace.drawn.sources) {
        if (source.kind != ArrowSource::Kind::velocity || source.index != body || speed == 0) continue;
        const double length = glm::distance(source.from, source.to);
        if (length < shortest_arrow_points * point) continue;
        // An arrow that was cut short has a scale of its own.
        return {body, state.position + state.velocity * (length / speed), length / speed, true};
    }
    const double reach =
        std::min(workspace.session.world().models()[body].shape.outer_radius(), farthest_knob_points * point);
    knob.at += glm::normalize(lens.right + lens.up) * (reach + knob_gap_points * point);
    return knob;
}

void aim_at(Workspace& workspace, const AimKnob& knob, const DragPlane& plane, const Vec2& place) {
    Session& session = workspace.session;
    const Lens lens = workspace.lens();
    BodyState state = session.states()[knob.body];
    Vec3 arrow = point_under(plane, lens, place) - state.position;
    // Level, upright and nothing at all are what people aim for, and a hand cannot hit them exactly.
    const double snap = snap_points * metres_per_point(lens, state.position);
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(arrow[axis]) < snap) arrow[axis] = 0;
        arrow[axis] = parse_number(rounded_text(arrow[axis] / knob.metres_per_speed, 3)).value_or(0);
    }
    const Vec3 velocity = clamped_to(arrow, limits::velocity);
    if (velocity == state.velocity) return;
    state.velocity = velocity;
    session.editor().set_state(knob.body, state, edit_target(session), "Aim a throw");
}

std::string velocity_in_words(const Vec3& velocity, const Vec3& zenith) {
    const std::string speed = rounded_text(glm::length(velocity), 3) + " m/s";
    const double degrees = std::round(elevation_of(velocity, zenith));
    return degrees == 0 ? speed : fmt::format("{}, {:.0f}° {}", speed, std::abs(degrees), degrees > 0 ? "up" : "down");
}

}  // namespace carom
