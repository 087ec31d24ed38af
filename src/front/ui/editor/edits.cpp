#include "ui/editor/edits.hpp"

#include "text/words.hpp"
#include "view/camera.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

// Arrows are fitted to the scene as it was opened. They are fitted again once edits have left that far behind.
void refit_arrows(Workspace& workspace) {
    constexpr std::size_t most_bodies = 16;  // fitting runs the scene, which must not hold up an edit
    constexpr double most_misfit = 2.2;      // over 2, so that doubling a mass or a speed is seen to double an arrow
    if (!workspace.session.transport().at_start() || workspace.session.scene().bodies.size() > most_bodies) return;
    const SceneFit fit =
        fit_scene(workspace.session.scene(), workspace.view.size, workspace.session.steps_in_background());
    if (fit.gave_up) return;
    const ArrowScales& fitted = fit.scales;
    for (const auto member : {&ArrowScales::impulse, &ArrowScales::force, &ArrowScales::velocity, &ArrowScales::spin}) {
        double& scale = workspace.fit.scales.*member;
        if (fitted.*member > most_misfit * scale || scale > most_misfit * fitted.*member) scale = fitted.*member;
    }
}

// Steps back from new bodies that would be out of sight, or all around the eye.
void bring_into_view(Workspace& workspace, const Bounds& bounds) {
    constexpr double most_view_diagonals = 1.2;  // a group may overflow the view a little before the camera moves
    const Lens lens = workspace.lens();
    const Vec3 middle = (bounds.lower + bounds.upper) / 2.0;
    const Vec2 seen = project(lens, middle).value_or(Vec2(-1));
    const bool is_in_sight = seen.x > 0 && seen.y > 0 && seen.x < lens.size.x && seen.y < lens.size.y;
    if (is_in_sight &&
        glm::distance(bounds.lower, bounds.upper) * lens.zoom < most_view_diagonals * glm::length(lens.size))
        return;
    const Vec3 room(lens.distance / 10);
    frame_bounds(workspace.camera,
                 {glm::min(bounds.lower, lens.target - room), glm::max(bounds.upper, lens.target + room)}, lens.size);
}

std::size_t part_count(const World& world) {
    const auto count = [](const auto& list) {
        return static_cast<std::size_t>(std::ranges::count_if(list, [](const auto& part) { return part.exists; }));
    };
    const Mechanism& parts = world.mechanism();
    return count(parts.joints) + count(parts.forces) + count(parts.bursts);
}

void show_result(Workspace& workspace, const EditResult& result) {
    if (result.refusal) tell(workspace, "Not changed: " + *result.refusal, Tone::warning);
    if (result.added) bring_into_view(workspace, *result.added);
    if (result.changes_impacts) refit_arrows(workspace);
}

}  // namespace

Viewpoint viewpoint_of(const Workspace& workspace) {
    CameraPose squared = workspace.camera;
    squared.side_view = true;
    return {squared.target, squared.distance, zenith_of(squared), lens_of(squared, workspace.view.size).right,
            workspace.lens().forward};
}

std::vector<BodyDef> selected_bodies(const Workspace& workspace) {
    return selected_bodies(workspace.session, workspace.selection);
}

BodyDef new_body(const Workspace& workspace, ShapeKind kind) { return new_body(viewpoint_of(workspace), kind); }

void replace_selected(Workspace& workspace, std::span<const BodyDef> bodies, std::string_view label) {
    show_result(workspace, replace_selected(workspace.session, workspace.selection, bodies, label));
}

void change_selected(Workspace& workspace, std::string_view label, const std::function<void(BodyDef&)>& change) {
    show_result(workspace, change_selected(workspace.session, workspace.selection, label, change));
}

void add_body(Workspace& workspace, ShapeKind kind) {
    show_result(workspace, add_body(workspace.session, workspace.selection, viewpoint_of(workspace), kind));
}

bool add_group(Workspace& workspace, const GroupSpec& spec) {
    const EditResult result = add_group(workspace.session, workspace.selection, viewpoint_of(workspace), spec);
    show_result(workspace, result);
    return result.added.has_value();
}

void duplicate_selected(Workspace& workspace) {
    show_result(workspace, duplicate_selected(workspace.session, workspace.selection, viewpoint_of(workspace)));
}

void delete_selected(Workspace& workspace) {
    const std::size_t parts = part_count(workspace.session.world());
    delete_selected(workspace.session, workspace.selection);
    if (const std::size_t left = part_count(workspace.session.world()); left < parts) {
        tell(workspace, parts - left == 1 ? "Its joint or force was deleted too"
                                          : std::to_string(parts - left) + " joints or forces were deleted too");
    }
    const std::string name = std::exchange(workspace.selected_part, {});
    if (!name.empty())
        workspace.session.editor().edit_part(name, {}, edit_target(workspace.session), "Delete " + in_quotes(name));
}

void put_selected_part(Workspace& workspace, const PartDef& part, std::string_view label) {
    Session& session = workspace.session;
    const std::string name = session.editor().edit_part(workspace.selected_part, part, edit_target(session), label);
    if (!name.empty()) select_part(workspace, name);
}

void set_selected_down(Workspace& workspace) {
    show_result(workspace, set_selected_down(workspace.session, workspace.selection, zenith_of(workspace.camera)));
}

void rename_body(Workspace& workspace, BodyId id, const std::string& name) {
    show_result(workspace, rename_body(workspace.session, id, name));
}

void select_all_bodies(Workspace& workspace) { select_all_bodies(workspace.session, workspace.selection); }

void make_moment_the_start(Workspace& workspace) { show_result(workspace, make_moment_the_start(workspace.session)); }

}  // namespace carom
