#include "ui/viewport/viewport.hpp"

#include "text/numbers.hpp"
#include "ui/shell/action_list.hpp"
#include "ui/widgets.hpp"
#include "view/camera.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

constexpr double least_drag = 4;           // points; less is a click
constexpr double longest_click = 0.25;     // s; a body that is pressed for longer is caught
constexpr double knob_reach = 11;          // points
constexpr double small_body = 9;           // points of radius, below which a near miss still takes a body
constexpr std::size_t many_bodies = 1000;  // beyond this, searching them all in every frame is too slow
constexpr int most_panes = 8;              // see-through bodies that a click passes; two for each of a few nested bins

std::string about_body(const Session& session, BodyId id) {
    const World& world = session.world();
    const Secrets secrets(session.scene());
    std::string text = elide(world.labels()[id].name, px(160), Font::small) + ": ";
    text += secrets.hides("mass", id) ? "mass hidden, " : rounded_text(world.models()[id].mass, 3) + " kg, ";
    const double speed = std::round(glm::length(session.states()[id].velocity) * 1000) / 1000;
    text += secrets.hides(Derived::velocity, id) ? "speed hidden" : rounded_text(speed, 3) + " m/s";
    const bool can_place = !secrets.locks("position", id);
    const bool can_aim = !secrets.locks("velocity", id);
    const bool is_playing = session.transport().playing();
    if (is_playing && can_place && can_aim) text += " · drag to throw it";
    if (!is_playing && can_place) text += " · drag to place it";
    if (!is_playing && can_aim) text += " · click to aim it";
    return text + " · double-click for its values";
}

}  // namespace

std::optional<BodyHit> Viewport::body_under(const Vec2& place) const {
    const Session& session = workspace_.session;
    const Lens lens = workspace_.lens();
    const std::vector<BodyId>& glass = workspace_.drawn.see_through;
    Ray ray = ray_through(lens, place);
    std::optional<BodyHit> hit = session.pick(ray);
    for (int pane = 0; pane < most_panes && hit && std::find(glass.begin(), glass.end(), hit->body) != glass.end();
         ++pane) {
        // A ray that starts inside a body misses it.
        ray.origin =
            hit->hit.point - hit->hit.normal * (session.world().models()[hit->body].shape.inner_radius() / 100);
        hit = session.pick(ray);
    }
    const std::span<const BodyModel> models = session.world().models();
    if ((hit && models[hit->body].moves()) || models.size() > many_bodies) return hit;

    double nearest = small_body;
    const double farthest = hit ? lens.depth_of(hit->hit.point) + lens.distance / 20 : infinity;
    for (BodyId id = 0; id < models.size(); ++id) {
        const Vec3& centre = session.states()[id].position;
        const std::optional<Vec2> seen = project(lens, centre);
        if (!seen || glm::distance(*seen, place) >= nearest || !models[id].moves() || !session.exists(id)) continue;
        if (lens.depth_of(centre) > farthest) continue;
        nearest = glm::distance(*seen, place);
        hit = BodyHit{id, {.point = centre}};
    }
    return hit;
}

Viewport::Press Viewport::look_under(const Vec2& place) const {
    const Session& session = workspace_.session;
    const Lens lens = workspace_.lens();
    Press under{.place = place};
    if (const auto hit = body_under(place); hit && !session.world().models()[hit->body].shape.is_plane()) {
        const BodyState& state = session.states()[hit->body];
        under.body = hit->body;
        // In the side view, a pull on the near surface would turn the body out of the picture's plane.
        under.point =
            lens.perspective ? hit->hit.point : state.position + across(hit->hit.point - state.position, lens.forward);
        under.local_point = glm::inverse(state.orientation) * (under.point - state.position);
    }
    if (knob_ && session.exists(knob_->body) && !session.transport().playing()) {
        const std::optional<Vec2> seen = project(lens, knob_->at);
        if (seen && glm::distance(*seen, place) < knob_reach) under.knob = knob_;
    }
    const std::optional<ArrowSource> arrow = arrow_at(workspace_.drawn, place);
    if (under.knob || !arrow) return under;

    // The drawn arrows are those of the last frame, so what they stand for comes from that frame's lists.
    if (arrow->kind == ArrowSource::Kind::impact) under.impact = sight_.impact_number(arrow->index);
    if (arrow->kind == ArrowSource::Kind::selected_impact) under.impact = workspace_.selected_impact;
    if (arrow->kind == ArrowSource::Kind::contact && arrow->index < workspace_.sight.contacts.size()) {
        const ContactRecord& contact = workspace_.sight.contacts[arrow->index];
        under.contact = {contact.a, contact.b};
    }
    const auto owner = static_cast<BodyId>(arrow->index);
    // Where the arrow lies over its own body, a drag is meant for the body.
    if (arrow->kind == ArrowSource::Kind::velocity && !session.transport().playing() && session.exists(owner) &&
        under.body != owner && !Secrets(session.scene()).locks("velocity", owner)) {
        under.knob = aim_knob(workspace_, owner);
    }
    return under;
}

void Viewport::hover(const Press& under) {
    const Session& session = workspace_.session;
    is_over_knob_ = under.knob.has_value();
    if (under.knob) {
        workspace_.hint = "Drag to aim the throw · the dashed path shows where it will go";
    } else if (under.impact) {
        workspace_.hint = "Click to see impact " + std::to_string(*under.impact) + " worked out";
    } else if (under.contact) {
        workspace_.hint = "Click to see the forces at this contact";
    } else if (under.body != no_body && session.world().models()[under.body].moves()) {
        hovered_ = under.body;
        workspace_.hint = about_body(session, under.body);
    } else {
        return;
    }
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
}

void Viewport::click(const Pointer& pointer) {
    if (press_.impact) {
        select_impact(workspace_, *press_.impact);
    } else if (press_.contact) {
        select_contact(workspace_, *press_.contact);
    } else if (pointer.ctrl || pointer.shift) {
        workspace_.selection.toggle(press_.body);
    } else if (press_.knob || press_.body != no_body) {
        select_body(workspace_, press_.held_body());
        if (press_.is_double) show_panel(workspace_, "Body");
    } else {
        select_part(workspace_, {});
    }
}

void Viewport::decide(const Pointer& pointer, double seconds) {
    const Session& session = workspace_.session;
    const bool on_body = session.exists(press_.body) && session.world().models()[press_.body].moves();
    const bool has_moved = glm::distance(pointer.place, press_.place) > least_drag;
    if (!pointer.pressed) press_.age += std::min(seconds, longest_click / 3);
    const bool is_caught =
        on_body && session.transport().playing() && !pointer.shift && !pointer.ctrl && press_.age > longest_click;
    if (!has_moved && !(is_caught && pointer.down)) {
        if (!pointer.down) click(pointer);
        return;
    }
    const Lens lens = workspace_.lens();
    if (pointer.shift) {
        gesture_ = Gesture::pan;
    } else if (press_.knob && session.exists(press_.knob->body)) {
        gesture_ = Gesture::aim;
        const AimKnob& knob = *press_.knob;
        select_body(workspace_, knob.body);
        aim_plane_ = drag_plane_through(lens, knob.is_on_arrow ? knob.at : session.states()[knob.body].position);
        aim_offset_ = project(lens, knob.at).value_or(press_.place) - press_.place;
    } else if (on_body) {
        gesture_ = Gesture::body;
        if (!session.transport().playing()) select_body(workspace_, press_.body);
        drag_.emplace(workspace_, press_.body, press_.local_point, press_.point);
    } else {
        // A near miss of a ball should not throw a class out of the textbook's picture.
        gesture_ = lens.perspective ? Gesture::orbit : Gesture::pan;
    }
    last_place_ = press_.place;
}

void Viewport::continue_gesture(const Pointer& pointer, double seconds) {
    const Session& session = workspace_.session;
    if (gesture_ == Gesture::undecided) decide(pointer, seconds);
    if (gesture_ == Gesture::feature) feature_in_charge_->use_pointer(pointer);
    if (gesture_ == Gesture::orbit) orbit(workspace_.camera, pointer.place - last_place_);
    if (gesture_ == Gesture::pan) pan(workspace_.camera, pointer.place - last_place_, workspace_.view.size);
    if (gesture_ == Gesture::aim && press_.knob && session.exists(press_.knob->body) &&
        !session.transport().playing()) {
        aim_at(workspace_, *press_.knob, aim_plane_, pointer.place + aim_offset_);
        workspace_.hint = with_keys("{Play or pause} lets it fly · Esc takes the drag back");
    }
    if (drag_ && session.exists(drag_->body())) {
        drag_->follow(path_, still_for_, ImGui::GetIO().MouseWheel);
        if (!pointer.down) drag_->release(path_);
        hovered_ = drag_->body();
        workspace_.hint = std::string(drag_->is_holding() ? "Let go to throw" : "Walls stop it") +
                          (workspace_.camera.side_view ? "" : " · scroll to move it nearer or farther");
        if (drag_->is_swinging()) workspace_.hint = "It swings on its joint · its handles move it freely";
        workspace_.hint += " · Esc takes the drag back";
    }
    if (gesture_ == Gesture::body || gesture_ == Gesture::aim) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (!pointer.down) end_gesture();
}

void Viewport::end_gesture() {
    gesture_ = Gesture::none;
    feature_in_charge_ = nullptr;
    drag_.reset();
}

void Viewport::select_nothing() {
    press_ = {};
    click({});
}

bool Viewport::cancel() {
    if (gesture_ == Gesture::none && !workspace_.messages.empty() && workspace_.messages.back().tone == Tone::error) {
        workspace_.messages.pop_back();
        return true;
    }
    if (gesture_ == Gesture::none) return std::exchange(workspace_.part_to_place, std::nullopt).has_value();
    workspace_.session.editor().cancel_gesture();
    workspace_.session.editor().release_hand();
    if (gesture_ == Gesture::feature)
        feature_in_charge_->use_pointer({.place = last_place_, .ray = ray_through(workspace_.lens(), last_place_)});
    end_gesture();
    gesture_ = Gesture::cancelled;
    return true;
}

bool Viewport::offer_to_features(const Pointer& pointer) {
    for (const auto& feature : workspace_.features) {
        if (!feature->use_pointer(pointer)) continue;
        if (pointer.pressed) {
            gesture_ = Gesture::feature;
            feature_in_charge_ = feature.get();
        }
        return true;
    }
    return false;
}

void Viewport::move_camera(const Pointer& pointer, bool is_over) {
    const ImGuiIO& io = ImGui::GetIO();
    CameraPose& camera = workspace_.camera;
    const Vec2 size = workspace_.view.size;
    if (gesture_ != Gesture::none) return;
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && pointer.place != last_place_) {
        if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || pointer.shift) {
            pan(camera, pointer.place - last_place_, size);
        } else if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
            orbit(camera, pointer.place - last_place_);
        }
    }
    if (!is_over || (io.MouseWheel == 0 && io.MouseWheelH == 0)) return;
    // Two fingers on a touchpad never move quite straight, so only the larger part counts.
    const Vec2 stroke = 30.0 * Vec2(io.MouseWheelH, io.MouseWheel);
    if (pointer.shift) {
        pan(camera, stroke, size);
    } else if (std::abs(stroke.y) >= std::abs(stroke.x)) {
        zoom(camera, io.MouseWheel, pointer.place, size);
    } else if (camera.side_view) {
        pan(camera, {stroke.x, 0}, size);
    } else {
        orbit(camera, {stroke.x / 2, 0});
    }
}

void Viewport::use_mouse(bool is_over, double seconds) {
    const ImGuiIO& io = ImGui::GetIO();
    Pointer pointer{
        .place = ImGui::IsMousePosValid() ? workspace_.view.to_view({io.MousePos.x, io.MousePos.y}) : last_place_,
        .pressed = is_over && ImGui::IsMouseClicked(ImGuiMouseButton_Left),
        .down = ImGui::IsMouseDown(ImGuiMouseButton_Left),
        .shift = io.KeyShift,
        .ctrl = io.KeyCtrl,
        .alt = io.KeyAlt};
    pointer.ray = ray_through(workspace_.lens(), pointer.place);
    if (path_.empty()) path_.push_back({0, pointer.place});
    hovered_ = no_body;
    is_over_knob_ = false;

    // Under a scene that was opened or undone meanwhile, the id would name some other body.
    const bool ids_changed = workspace_.session.stable_id(press_.held_body()) != press_.stable_id;
    if (ids_changed && (gesture_ == Gesture::body || gesture_ == Gesture::aim || gesture_ == Gesture::undecided)) {
        if (drag_ && drag_->is_holding()) workspace_.session.editor().release_hand();
        end_gesture();
    }
    if (gesture_ != Gesture::none) {
        continue_gesture(pointer, seconds);
    } else if (is_over && !offer_to_features(pointer)) {
        // While many bodies run, what passes under a resting mouse is not worth a search in every frame.
        const Session& session = workspace_.session;
        const bool is_idle = pointer.place == last_place_ && !pointer.pressed;
        const bool skips = is_idle && session.transport().playing() && session.states().size() > many_bodies;
        const Press under = skips ? Press{} : look_under(pointer.place);
        hover(under);
        if (pointer.pressed) {
            press_ = under;
            press_.stable_id = session.stable_id(press_.held_body());
            press_.is_double = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
            gesture_ = Gesture::undecided;
            path_.erase(path_.begin(), path_.end() - 1);  // the way to the body is no part of the throw
        }
    }
    move_camera(pointer, is_over);
    last_place_ = pointer.place;
}

}  // namespace carom
