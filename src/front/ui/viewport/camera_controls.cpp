#include "ui/viewport/camera_controls.hpp"

#include "session/session.hpp"
#include "ui/shell/action_list.hpp"
#include "ui/widgets.hpp"
#include "view/camera.hpp"
#include "view/frame_history.hpp"

#include <utility>

namespace carom {
namespace {

void toggle_side_view(Workspace& workspace) {
    CameraPose& camera = workspace.camera;
    camera.side_view = !is_side_view(camera);
    if (is_top_view(camera)) camera.pitch = CameraPose().pitch;
}

// Leaving it goes back to the direction of the scene's own view.
void toggle_top_view(Workspace& workspace) {
    CameraPose& camera = workspace.camera;
    if (is_top_view(camera)) {
        const CameraPose home = is_top_view(workspace.fit.camera) ? CameraPose() : workspace.fit.camera;
        camera.side_view = home.side_view;
        camera.pitch = home.pitch;
    } else {
        camera.side_view = true;
        camera.pitch = 90;
    }
}

void draw_follow_choices(Workspace& workspace) {
    constexpr std::size_t most_listed = 12;  // any other body is listed once it is selected
    const Session& session = workspace.session;
    std::string& follow = workspace.camera.follow;
    if (menu_item("Keep the camera still", {}, follow.empty())) follow.clear();
    if (menu_item("Follow the centre of mass", {}, follow == centre_of_mass_word,
                  !Secrets(session.scene()).hides(Derived::centre_of_mass))) {
        follow = centre_of_mass_word;
    }
    std::size_t listed = 0;
    for (BodyId id = 0; id < session.world().body_count(); ++id) {
        if (!session.exists(id) || !session.world().models()[id].moves()) continue;
        const std::string& name = session.world().labels()[id].name;
        if (++listed > most_listed && id != workspace.selection.back() && name != follow) continue;
        if (menu_item("Follow " + name, {}, name == follow)) follow = name;
    }
}

}  // namespace

void draw_camera_buttons(Workspace& workspace) {
    const auto next = [](Icon icon, std::string_view name, std::string_view tip, bool is_on) {
        const bool clicked = icon_button(icon, name, with_keys(tip), is_on);
        ImGui::SameLine(0, px(2));
        return clicked;
    };
    const CameraPose& camera = workspace.camera;
    if (next(Icon::side_view, "Side view", "Side view: flat, as in a textbook ({Side view})", is_side_view(camera)))
        toggle_side_view(workspace);
    if (next(Icon::top_view, "Top view", "Top view: flat, and drags stay level ({Top view})", is_top_view(camera)))
        toggle_top_view(workspace);
    if (next(Icon::follow, "Follow", "Have the camera follow a body or the centre of mass", !camera.follow.empty()))
        ImGui::OpenPopup("follow");
    if (next(Icon::frame, "Frame", "Zoom to the selection, or to everything ({Zoom to the selection})", false))
        frame_selection(workspace);
    if (!ImGui::BeginPopup("follow")) return;
    draw_follow_choices(workspace);
    ImGui::EndPopup();
}

std::vector<Action> camera_actions(Workspace& workspace) {
    const auto go_home = [&] {
        workspace.camera = workspace.fit.camera;
        workspace.camera.target += frame_drift(workspace, workspace.session.scene());
    };
    return {{Menu::view, 10, "Zoom to the selection", "F", [&] { frame_selection(workspace); }},
            {Menu::view, 11, "The scene's own view", "Home", go_home},
            {.menu = Menu::view,
             .order = 12,
             .label = "Side view",
             .key = "V",
             .run = [&] { toggle_side_view(workspace); },
             .checked = [&] { return is_side_view(workspace.camera); }},
            {.menu = Menu::view,
             .order = 13,
             .label = "Top view",
             .key = "Shift+V",
             .run = [&] { toggle_top_view(workspace); },
             .checked = [&] { return is_top_view(workspace.camera); }},
            {.menu = Menu::view, .order = 14, .label = "Follow", .submenu = [&] { draw_follow_choices(workspace); }}};
}

void CameraCarrier::carry(Workspace& workspace) {
    // If the camera went with a held body, the mouse would pull it on for ever.
    if (workspace.is_dragging_body) return;
    const Session& session = workspace.session;
    const ReferenceFrame frame = frame_in_use(workspace.session, workspace.shown);
    const Vec3 origin = frame.motion(session.world(), session.states()).position;
    const Vec3 moved = origin - std::exchange(origin_, origin);
    if (std::exchange(frame_, frame) == frame) workspace.camera.target += moved;

    const ReferenceFrame followed =
        unless_hidden(frame_named(workspace.camera.follow, session.world()), Secrets(session.scene()));
    if (!followed.is_ground()) workspace.camera.target = followed.motion(session.world(), session.states()).position;
}

Vec3 frame_drift(const Workspace& workspace, const Scene& scene) {
    const ReferenceFrame frame = frame_in_use(workspace.session, workspace.shown);
    if (frame.is_ground()) return Vec3(0);
    MassSum then;
    for (const BodyDef& body : scene.bodies) {
        const bool counts = frame.body == no_body ? body.model.moves() : body.label.name == workspace.shown.frame;
        if (counts) then.add(body.model.mass, body.state.position, body.state.velocity);
    }
    if (then.mass() == 0) return Vec3(0);
    return frame.motion(workspace.session.world(), workspace.session.states()).position - then.centre().position;
}

}  // namespace carom
