#include "ui/viewport/viewport.hpp"

#include "render/renderer.hpp"
#include "ui/editor/edits.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/shell/action_list.hpp"
#include "ui/status.hpp"
#include "ui/stopwatch.hpp"
#include "ui/widget_parts.hpp"
#include "view/camera.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

constexpr double mouse_memory = 0.5;                   // s of the mouse's path
constexpr double least_width_for_values_button = 840;  // points

ImVec2 screen_point(const ViewArea& view, const Vec2& place) {
    const Vec2 spot = view.to_screen(place);
    return {static_cast<float>(spot.x), static_cast<float>(spot.y)};
}

// The spring between the held point and the mouse.
void add_hand(Frame& frame, const BodyDrag& drag) {
    frame.lines.push_back({drag.held_point(), drag.target(), frame.backdrop.accent, 2, true});
    frame.dots.push_back({drag.held_point(), frame.backdrop.accent, 4});
}

// Draws the plate for a row of icon buttons, and puts the cursor on it.
void begin_button_plate(ImVec2 from, float buttons) {
    const ImVec2 to{from.x + buttons * (ImGui::GetFrameHeight() + px(2)) + px(4),
                    from.y + ImGui::GetFrameHeight() + px(6)};
    ImGui::GetWindowDrawList()->AddRectFilled(from, to, with_opacity(ui_colors().panel, 0.92F), px(7));
    draw_outline(*ImGui::GetWindowDrawList(), from, to, ui_colors().line, px(7));
    ImGui::SetCursorScreenPos({from.x + px(3), from.y + px(3)});
}

bool has_lost_its_bodies(const Workspace& workspace) {
    constexpr std::size_t most_bodies = 200;
    const Session& session = workspace.session;
    const std::span<const BodyModel> models = session.world().models();
    if (session.transport().at_start() || models.size() > most_bodies) return false;
    const Lens lens = workspace.lens();
    bool any_moves = false;
    for (BodyId id = 0; id < models.size(); ++id) {
        if (!session.exists(id) || !models[id].moves()) continue;
        any_moves = true;
        const Vec3& centre = session.states()[id].position;
        const Vec2 reach = lens.size / 2.0 + models[id].shape.outer_radius() / metres_per_point(lens, centre);
        const std::optional<Vec2> seen = project(lens, centre);
        if (seen && glm::all(glm::lessThan(glm::abs(*seen - lens.size / 2.0), reach))) return false;
    }
    return any_moves;
}

}  // namespace

void Viewport::show_picture() {
    const ViewArea& view = workspace_.view;
    const Frame& frame = workspace_.drawn.frame;
    const double density = ImGui::GetIO().DisplayFramebufferScale.x;
    const Vec2 pixels = glm::max(glm::round(view.size * view.scale * density), 1.0);
    // Moving the mouse over the panels need not draw the same scene again.
    if (!picture_.is_final || pixels != picture_.pixels || frame != picture_.frame) {
        const bool in_motion =
            workspace_.session.transport().playing() || ImGui::IsAnyMouseDown() || ImGui::GetIO().MouseWheel != 0;
        picture_.texture =
            workspace_.renderer->draw(frame, static_cast<int>(pixels.x), static_cast<int>(pixels.y), in_motion);
        picture_.pixels = pixels;
        picture_.is_final = !in_motion;
        if (picture_.is_final) picture_.frame = frame;
        workspace_.profile.draw_calls = workspace_.renderer->draw_calls();
    }
    draw_texture(*ImGui::GetWindowDrawList(), picture_.texture, screen_point(view, Vec2(0)),
                 screen_point(view, view.size));
}

void Viewport::draw_scene() {
    Stopwatch watch;
    const Session& session = workspace_.session;
    Sight& sight = workspace_.sight;
    sight = sight_.gather(session, workspace_.shown, workspace_.selection, workspace_.selected_impact);
    if (hovered_ != no_body) workspace_.hovered = hovered_;
    sight.hovered = workspace_.hovered;
    sight.aiming = !session.transport().playing() && workspace_.selection.size() == 1;
    sight.lit = workspace_.lit;
    for (const auto& feature : workspace_.features) feature->add_to_sight(sight);
    Look look = workspace_.look();
    look.camera.follow.clear();  // the carrier has seen to it, and waits during a drag
    build_frame(sight, look, workspace_.drawn);
    Frame& frame = workspace_.drawn.frame;
    if (drag_ && drag_->is_holding() && session.exists(drag_->body())) add_hand(frame, *drag_);
    for (const auto& feature : workspace_.features) feature->add_to_frame(frame);

    knob_.reset();
    const BodyId aimed = sight.aiming ? workspace_.selection.back() : no_body;
    const bool can_aim = session.exists(aimed) && !Secrets(session.scene()).locks("velocity", aimed);
    if (can_aim && session.world().models()[aimed].moves()) knob_ = aim_knob(workspace_, aimed);
    smooth(workspace_.profile.build, watch.lap());

    if (workspace_.renderer != nullptr) show_picture();
    smooth(workspace_.profile.draw, watch.lap());
}

void Viewport::draw_aim_knob() const {
    if (!knob_ || gesture_ == Gesture::body || gesture_ == Gesture::feature) return;
    const std::optional<Vec2> place = project(workspace_.lens(), knob_->at);
    const bool is_aiming = gesture_ == Gesture::aim;
    if (!place) return;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 at = screen_point(workspace_.view, *place);
    const ImU32 color = ui_color(Quantity::velocity);
    if (knob_->is_on_arrow || !is_aiming) {
        list.AddCircleFilled(at, px(9), with_opacity(color, is_over_knob_ || is_aiming ? 0.5F : 0.2F), 24);
        list.AddCircle(at, px(9), color, 24, px(1.5F));
    }
    if (!knob_->is_on_arrow && !is_aiming) list.AddCircleFilled(at, px(2.5F), color, 12);
    if (knob_->is_on_arrow && !is_over_knob_ && !is_aiming) return;

    const Vec3& velocity = workspace_.session.states()[knob_->body].velocity;
    const std::string words =
        knob_->is_on_arrow || is_aiming ? velocity_in_words(velocity, workspace_.lens().zenith) : "Drag to aim";
    const ImVec2 size = text_size(words, Font::small);
    const ImVec2 corner{std::round(at.x - size.x / 2), std::round(at.y - px(34))};
    list.AddRectFilled({corner.x - px(6), corner.y - px(3)}, {corner.x + size.x + px(6), corner.y + size.y + px(3)},
                       with_opacity(ui_colors().panel, 0.9F), px(5));
    draw_text(list, corner, color, words, Font::small);
}

// A click on a body only offers its panel, since unfolding it would move the body from under a second click or a drag.
void Viewport::draw_values_button(float right, float top) {
    const Session& session = workspace_.session;
    const BodyId id = workspace_.selection.back();
    const bool has_part = !workspace_.selected_part.empty();
    if (workspace_.is_presenting || !(has_part || session.exists(id))) return;
    const std::string text = has_part ? "Its values…" : "Mass, size, velocity…";
    const float width = std::ceil(text_size(text, Font::bold).x) + px(22);
    ImGui::SetCursorScreenPos({right - width, top});
    if (primary_button(text, "Open the values of what is selected. A double-click on it does so too.", width))
        show_panel(workspace_, "Body");
}

void Viewport::draw_buttons() {
    const ImVec2 corner = screen_point(workspace_.view, Vec2(0));
    if (!workspace_.is_presenting && !Secrets(workspace_.session.scene()).is_students_copy()) {
        begin_button_plate({corner.x + px(10), corner.y + px(10)}, 2);
        if (icon_button(Icon::sphere, "Quick sphere", with_keys("Add a sphere ({Add a sphere})")))
            add_body(workspace_, ShapeKind::sphere);
        ImGui::SameLine(0, px(2));
        if (icon_button(Icon::box, "Quick box", with_keys("Add a box ({Add a box})")))
            add_body(workspace_, ShapeKind::box);
    }
    const float right = screen_point(workspace_.view, workspace_.view.size).x - px(10);
    const float width = camera_button_count * (ImGui::GetFrameHeight() + px(2)) + px(4);
    // The editor's tools take the middle of the top edge, so a narrow view has no room beside them.
    if (workspace_.view.size.x > least_width_for_values_button)
        draw_values_button(right - width - px(8), corner.y + px(13));
    begin_button_plate({right - width, corner.y + px(10)}, camera_button_count);
    draw_camera_buttons(workspace_);
}

std::string_view Viewport::usual_hint() const {
    if (has_lost_its_bodies(workspace_))
        return "The bodies have left the view: {Restart} restarts · {Zoom to the selection} finds them";
    if (Secrets(workspace_.session.scene()).is_students_copy())
        return "{Play or pause} plays and pauses · {Restart} restarts · double-click a body for its values";
    if (!workspace_.session.transport().playing()) {
        return "Paused: {Play or pause} plays · drag a body to place it · click an arrow to see it worked out · "
               "{Next impact} goes to the next impact · {Mouse and keys} for all keys";
    }
    return "Drag a body to throw it · click an arrow to see it worked out · drag the background to move the view · "
           "scroll to zoom · {Mouse and keys} for all keys";
}

void Viewport::draw(std::span<const MouseSample> mouse, double seconds) {
    still_for_ = mouse.empty() ? still_for_ + seconds : 0;
    for (const MouseSample& sample : mouse) path_.push_back({sample.time, workspace_.view.to_view(sample.place)});
    while (path_.size() > 2 && path_[1].time < path_.back().time - mouse_memory) path_.erase(path_.begin());

    overlappable_button(
        "scene", ImGui::GetWindowSize(),
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    name_control("view");
    use_mouse(is_item_uncovered(), seconds);
    workspace_.is_dragging_body = gesture_ == Gesture::body || gesture_ == Gesture::feature;
    carrier_.carry(workspace_);
    draw_scene();
    draw_aim_knob();
    if (workspace_.hint.empty()) workspace_.hint = with_keys(usual_hint());
    for (const auto& feature : workspace_.features) feature->draw_over();
    draw_buttons();
}

void Viewport::report(Status& status) const {
    constexpr std::array names{"none", "undecided", "part", "body", "aim", "orbit", "pan", "cancelled"};
    const CameraPose& camera = workspace_.camera;
    status.text("gesture", names[static_cast<std::size_t>(gesture_)]);
    status.vector("camera.target", camera.target);
    status.number("camera.yaw", camera.yaw);
    status.number("camera.pitch", camera.pitch);
    status.number("camera.distance", camera.distance);
    status.flag("camera.side_view", camera.side_view);
    status.flag("camera.top_view", is_top_view(camera));
    status.text("camera.follow", camera.follow);
    status.number("pixels_per_metre", workspace_.lens().zoom * workspace_.view.scale);
    const auto spot = [&](const std::string& name, const Vec3& point) {
        const std::optional<Vec2> place = project(workspace_.lens(), point);
        if (place) status.spot(name, workspace_.view.to_screen(*place).x, workspace_.view.to_screen(*place).y);
    };
    if (knob_) spot("aim", knob_->at);
    for (const ArrowSource& source : workspace_.drawn.sources) {
        if (source.kind != ArrowSource::Kind::impact) continue;
        spot("arrow " + std::to_string(sight_.impact_number(source.index)), glm::mix(source.from, source.to, 0.7));
    }
}

}  // namespace carom
